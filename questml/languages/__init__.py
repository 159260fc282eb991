"""The words that the players show of their own accord: one JSON file for each language, named by its BCP 47 tag."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

_TAGS_OF_QML_NAMES = {"english": "en", "german": "de"}


class Language(NamedTuple):
    """`default_label` is that of a choice without one. `weekdays` start on Monday. `words` are buttons and notices."""

    tag: str
    default_label: str
    weekdays: list[str]
    words: dict[str, str]


@cache
def language_named(name: str) -> Language:
    """By its tag, or by QML's name for it. A file is read when it is first asked for."""
    tag = _TAGS_OF_QML_NAMES.get(name, name)
    data = json.loads(Path(__file__).with_name(f"{tag}.json").read_bytes())
    return Language(tag, data["defaultLabel"], data["weekdays"], data["words"])
