"""The shape of a file: its stations with their marks, what can be folded, and what gets which colour."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from questml.editing.companions import is_companion
from questml.editing.sections import SectionedText
from questml.editing.symbols import SymbolIndex
from questml.expressions.functions import CALLABLE
from questml.expressions.nodes import BUILT_INS
from questml.expressions.variations import VARIATION_NAMES
from questml.formats.ql.prose import SURE_SIGNS

Colour = Literal["namespace", "class", "enumMember", "variable", "type", "function", "keyword", "property", "comment"]

_COLOURS: dict[str, Colour] = {
    "chapter": "namespace", "station": "class", "mark": "enumMember", "variable": "variable", "class": "type",
}  # fmt: skip
_SIGNS = "|".join(map(re.escape, sorted(SURE_SIGNS, key=len, reverse=True)))
_CALLS = rf"(?<![\\{{])\{{\s*(?P<function>(?i:{'|'.join([*CALLABLE, *VARIATION_NAMES])}))\b"
_CALLS += rf"|\[(?P<type>(?i:{'|'.join(BUILT_INS)}|(?:qml)?visits(?=\s*\()))\b"
# For an editor without a grammar. Each group is named after its colour.
_SYNTAX = {
    "ql": rf"(?m)^[^\S\n]*(?P<comment>-?//.*)|^[^\S\n]+(?:(?P<keyword>{_SIGNS}|\*(?! \*)|\.\.\.$)(?=\s|\Z)"
    rf"|(?P<property>@ *\w+)(?= *=))|{_CALLS}",
    "qml": _CALLS,
    "ink": r"(?m)(?P<comment>//.*)|^[^\S\n]*(?P<keyword>(?:[*+][^\S\n]*)+|(?:-(?!>)[^\S\n]*)+|~|=+|(?:VAR|CONST|LIST"
    r"|INCLUDE|EXTERNAL)\b)|(?P<property>#.*)|(?P<type>->->|->(?: *(?:END|DONE)\b)?|<-|<>)",
    "rules": rf"(?m)^[^\S\n]*(?:(?P<comment>//.*)|\|.*|(?P<keyword>\w+))|{_CALLS}",
}
_ASIDE = re.compile(r"\s*(?:-?//.*|<!--.*-->|</quest>|=*)\s*")


class Heading(NamedTuple):
    """A station, a mark or a declared variable. `start` and `end` are of its name, and `extent` of all its lines."""

    kind: str
    name: str
    start: int
    end: int
    extent: tuple[int, int]
    words: int
    marks: list["Heading"]


def headings(file: SectionedText) -> list[Heading]:
    found: list[Heading] = []
    for shift, each in () if is_companion(file.path) else file.definitions:
        start, end = shift + each.start, shift + each.end
        extent = start - len(file.line_before(start)), file.end_of_line(end)
        summary = file.summaries.get(each.key) if each.kind == "station" else None
        name = each.key if file.format == "ink" else each.name
        heading = Heading(each.kind, name, start, end, extent, summary.words if summary else 0, [])
        is_in_station = bool(found) and found[-1].kind == "station"
        if each.kind == "mark" and is_in_station:
            found[-1].marks.append(heading)
        elif each.kind == "station" or (each.kind == "variable" and not is_in_station):
            found.append(heading)
    ends = [*(each.extent[0] for each in found[1:]), len(file.text)]
    return [
        _extended(file, each, end) if each.kind == "station" else each for each, end in zip(found, ends, strict=False)
    ]


def _extended(file: SectionedText, station: Heading, end: int) -> Heading:
    """Up to the next one, without the blank lines and comments above that."""
    lines = file.text[station.extent[0] : end].split("\n")
    while lines and _ASIDE.fullmatch(lines[-1]):
        lines.pop()
    ends = [station.extent[0] + len("\n".join(lines)), *(each.extent[1] for each in (station, *station.marks))]
    return station._replace(extent=(station.extent[0], max(ends)))


def folds(file: SectionedText) -> list[tuple[int, int]]:
    """From the end of a first line to that of a last: each station, and each line with the deeper ones below it."""
    found = {file.end_of_line(each.extent[0]): each.extent[1] for each in headings(file) if each.kind == "station"}
    opened: list[tuple[int, int]] = []
    last = 0
    for line in [*re.finditer(r"(?m)^([^\S\n]*+)(?!//)\S.*", file.text), None]:
        depth = len(line[1].expandtabs(4)) if line else -1
        while opened and opened[-1][0] >= depth:
            found.setdefault(opened.pop()[1], last)
        if line:
            opened.append((depth, last := line.end()))
    return sorted((start, end) for start, end in found.items() if start < end)


class Coloured(NamedTuple):
    start: int
    end: int
    colour: str
    is_definition: bool = False


def colours(index: SymbolIndex, file: SectionedText) -> Iterator[Coloured]:
    """In order, each on one line, and none over another."""
    names = [
        Coloured(each.start, min(each.end, file.end_of_line(each.start)), colour, each.is_definition)
        for each in index.in_file(file.path)
        if each.exact and (colour := _COLOURS.get(each.symbol.kind))
    ]
    pattern = _SYNTAX.get("rules" if is_companion(file.path) else file.format)
    signs = (each for each in re.finditer(pattern, file.text)) if pattern else ()
    at = 0
    for each in sorted(
        [*names, *(Coloured(*each.span(each.lastgroup), each.lastgroup) for each in signs if each.lastgroup)]
    ):
        if at <= each.start < each.end:
            yield each
            at = each.end
