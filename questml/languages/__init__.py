"""The words that the players show of their own accord: one JSON file for each language, named by its BCP 47 tag."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from questml.languages.tags import Direction, broader_tags, direction_of, locale_of, tag_of

FOLDER = Path(__file__).parent
# What the first release prints in both of its languages.
_WITH_ENGLISH_ORDINALS = ("english", "german")


class Language:
    """`name` is the tag, or QML's name if the quest uses that. `data` is as in a file, and may lack anything.

    `default_label` is that of a choice without one. `words` are buttons and notices, in English where `data` has none.
    """

    def __init__(self, name: str, tag: str, data: Mapping[str, Any]) -> None:
        english = _shipped("en")
        self.name = name
        self.tag = tag
        self.data = data
        self.default_label: str = data.get("defaultLabel", english["defaultLabel"])
        self.words: dict[str, str] = english["words"] | data.get("words", {})

    @cached_property
    def direction(self) -> Direction:
        return direction_of(self.tag)

    @cached_property
    def weekdays(self) -> list[str]:
        """From Monday."""
        if "weekdays" not in self.data and (locale := locale_of(self.tag)):
            return [locale.days["stand-alone"]["wide"][day] for day in range(7)]
        return list(self.data.get("weekdays") or _shipped("en")["weekdays"])

    @cached_property
    def list_patterns(self) -> dict[str, str]:
        """CLDR's: how `{0}` and `{1}` join if they are only `two`, or at the `start`, `middle` and `end` of more."""
        if "list" not in self.data and (locale := locale_of(self.tag)):
            patterns = locale.list_patterns["standard"]
            return {"two": patterns["2"], **{key: patterns[key] for key in ("start", "middle", "end")}}
        return dict(self.data.get("list") or _shipped("en")["list"])

    def listed(self, items: Sequence[str]) -> str:
        """Such as `bread, salt and tea`."""
        text = items[-1]
        for at in reversed(range(len(items) - 1)):
            key = "two" if len(items) == 2 else "end" if at == len(items) - 2 else "middle" if at else "start"
            text = self.list_patterns[key].format(items[at], text)
        return text

    def ordinal(self, number: int) -> str:
        """Such as `3rd`."""
        return self.ordinal_pattern(abs(number)).format(number)

    def ordinal_pattern(self, size: int) -> str:
        patterns: dict[str, str] = self.data.get("ordinals", {"other": "{0}"})
        if len(patterns) == 1:
            category = "other"
        elif patterns is _shipped("en")["ordinals"]:
            category = "other" if size % 100 in (11, 12, 13) else {1: "one", 2: "two", 3: "few"}.get(size % 10, "other")
        else:
            category = locale.ordinal_form(size) if (locale := locale_of(self.tag)) else "other"
        return patterns.get(category, patterns["other"])


@cache
def language_named(name: str) -> Language:
    """By any tag, or by QML's name for it. Raises ValueError if `tag_of` knows no such name."""
    tag = tag_of(name)
    if tag is None:
        raise ValueError(f"{name!r} is no language tag")
    data = next((_shipped(each) for each in broader_tags(tag) if each in shipped_tags()), {})
    if name in _WITH_ENGLISH_ORDINALS:
        return Language(name, tag, data | {"ordinals": _shipped("en")["ordinals"]})
    return Language(tag, tag, data)


@cache
def shipped_tags() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.json"))


@cache
def _shipped(tag: str) -> dict[str, Any]:
    return dict(json.loads((FOLDER / f"{tag}.json").read_bytes()))
