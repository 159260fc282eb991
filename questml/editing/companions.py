"""A quest's rules and walks, and where they name something. Their lines need not be right."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from questml.diagnostics import Source
from questml.expressions.placing import place_names
from questml.files.belonging import rules_file, walk_files
from questml.files.names import RULES, WALK, extension_of
from questml.walks import rules, walk_format
from questml.walks.notation.keyword_lines import Words, keyword_lines

_AIMED_CHOICE = re.compile(r".*--> (.+?)(?: \([0-9]+\))?")

Test = Callable[[str], bool]


class CompanionName(NamedTuple):
    """A `scene` is the target at which a walk stands. An `aim` follows the arrow in the name of a choice."""

    kind: Literal["variable", "target", "scene", "aim"]
    text: str
    start: int


def is_companion(path: Path) -> bool:
    """Whether it holds rules or a walk."""
    return extension_of(path) in (RULES, WALK)


def companions_of(first: Path) -> list[Path]:
    """The real paths of a quest's rules and walks. Raises ReadError."""
    return [path.resolve() for path in (rules_file(first), *walk_files(first)) if path]


def companion_lines(source: Source) -> list[tuple[Words, Words]]:
    """Raises ReadError for a version that is too new."""
    if extension_of(source.name) == RULES:
        return list(keyword_lines(source, "rules", rules.VERSION))
    return list(keyword_lines(source, "walk", walk_format.VERSION))


def names_in_companion(source: Source, is_target: Test, is_variable: Test) -> Iterator[CompanionName]:
    """`is_variable` takes a key. Raises ReadError."""
    is_rules = extension_of(source.name) == RULES
    for keyword, rest in companion_lines(source):
        if is_rules:
            yield from _in_rule(keyword.text, rest, is_target, is_variable)
        elif keyword.text == "at" and rest.text:
            yield CompanionName("scene", rest.text, rest.location.offset)
        elif keyword.text in ("choose", "try") and (aimed := _AIMED_CHOICE.fullmatch(rest.text)):
            yield CompanionName("aim", aimed[1], rest.after(aimed.start(1)).location.offset)
        elif keyword.text == "expect":
            yield from _in_condition(rest, is_variable)
        elif keyword.text == "rule" and (kind := re.match(r"(\w+):?", rest.text)):
            yield from _in_rule(kind[1].lower(), rest.after(kind.end()), is_target, is_variable)


def _in_rule(kind: str, words: Words, is_target: Test, is_variable: Test) -> Iterator[CompanionName]:
    text = words.text
    if kind not in rules.EXAMPLES or not text:
        return
    if kind == "at":
        colons = [each.start() for each in re.finditer(":", text)] or [len(text)]
        colon = next((at for at in reversed(colons) if is_target(text[:at])), colons[0])
        yield CompanionName("target", text[:colon], words.location.offset)
        yield from _in_condition(words.after(colon + 1), is_variable)
    elif kind != "always" and (is_target(text) or not re.search(r"[\[{<>=*]", text)):
        yield CompanionName("target", text, words.location.offset)
    elif kind != "ending":
        yield from _in_condition(words, is_variable)


def _in_condition(words: Words, is_variable: Test) -> Iterator[CompanionName]:
    for kind, start, end in place_names(words.text, "expression", is_variable):
        if kind in ("variable", "station"):
            own: Literal["variable", "target"] = "variable" if kind == "variable" else "target"
            yield CompanionName(own, words.text[start:end], words.location.offset + start)
