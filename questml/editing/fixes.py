"""Edits that cure a finding."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from questml.diagnostics import nearest
from questml.editing.former_names import in_xml
from questml.editing.sections import SectionedText
from questml.editing.symbols import Occurrence, SymbolIndex
from questml.editing.written_text import Edit

# A name, an element, or a function with an example.
_SUGGESTION = re.compile(r'did you mean (?:"(.+)"\?|<(\w+)>|\{?(\w+)[ ,])')
_UNKNOWN_IN_INK = re.compile(r'there is no (?P<what>[a-z, ]+) "(?P<name>[^"]+)"(?:.*did you mean "(?P<meant>.+)"\?)?')
# The findings that underline just the name for which they suggest another.
_MISSPELLINGS = (
    "missing-station", "unknown-visits", "never-set", "never-read", "unknown-class", "unmatched-include",
    "missing-media",
)  # fmt: skip


class Fix(NamedTuple):
    title: str
    file: SectionedText
    edits: list[Edit]


def fixes(index: SymbolIndex, file: SectionedText, start: int, end: int, message: str, code: str) -> Iterator[Fix]:
    """For the finding with this range."""
    underlined = (each for each in index.in_file(file.path) if each.start < end and start < each.end)
    named = next((each for each in underlined if each.symbol.kind != "chapter" and each.exact), None)
    if file.format == "ink" and (unknown := _UNKNOWN_IN_INK.match(message)):
        yield from _ink_fixes(file, start, unknown)
        return
    is_mark = "there is no mark" in message
    if suggestion := _SUGGESTION.search(message):
        meant = suggestion[suggestion.lastindex or 0]
        if code in _MISSPELLINGS or message.startswith(("there is no station", "there is no mark", "the quest")):
            edits = [_respelt_name(named, meant, is_mark=is_mark)] if named else []
        else:
            edits = _respelt_word(file, start, message[: suggestion.start()], meant)
        if edits:
            yield Fix(f'Change to "{meant}"', file, edits)
    if code == "braced-name" and (braced := re.fullmatch(r"\{(.*)\}", file.text[start:end])):
        yield Fix(f"Change to [{braced[1]}]", file, [Edit(start, end, f"[{braced[1]}]")])
    if code == "missing-station" and named and named.symbol.kind == "station" and not (is_mark or ":" in named.name):
        home = index.files.get(named.symbol.file or file.path)
        if home and named.symbol.key not in home.stations and (edit := _new_station(home, named.name)):
            yield Fix(f'Create the station "{named.name}"', home, [edit])


def _ink_fixes(file: SectionedText, start: int, unknown: re.Match[str]) -> Iterator[Fix]:
    what, name, meant = unknown.groups()
    written = re.compile(rf"(?<![\w.]){re.escape(name)}(?![\w.])")
    line_start = start - len(file.line_before(start))
    found = written.search(file.text, start, file.end_of_line(start)) or written.search(file.text, line_start)
    if meant and found:
        yield Fix(f'Change to "{meant}"', file, [Edit(*found.span(), meant)])
    if what.startswith("knot") and "." not in name:
        end = len(file.text.rstrip("\n"))
        yield Fix(f'Create the knot "{name}"', file, [Edit(end, end, f"\n\n=== {name} ===\n-> END")])


def _respelt_name(named: Occurrence, meant: str, *, is_mark: bool) -> Edit:
    """A mark is suggested without its station."""
    file = named.file
    start = max(named.start, file.text.rfind(".", named.start, named.end) + 1) if is_mark else named.start
    return Edit(start, named.end, in_xml(meant) if file.format == "qml" else meant.replace(" ? ", r" \? "))


def _respelt_word(file: SectionedText, start: int, cause: str, meant: str) -> list[Edit]:
    """A function, an element, an attribute, its value or a keyword: one that the cause quotes, or else the first."""
    words = list(re.compile(r"[\w-]+").finditer(file.text, start, file.end_of_line(start)))
    quoted = [each for each in words if f'"{each[0]}"' in cause or f"<{each[0]}>" in cause] or words[:1]
    slip = nearest(meant, (each[0] for each in quoted if each[0] != meant))
    edits = [Edit(*each.span(), meant) for each in quoted if each[0] == slip][:1]
    if edits and f"<{slip}>" in cause:
        following = re.compile(rf"<(/?){slip}(?![\w-])").search(file.text, edits[0].end)
        edits += [Edit(following.end(1), following.end(), meant)] if following and following[1] else []
    return edits


def _new_station(file: SectionedText, name: str) -> Edit | None:
    """After the last."""
    if file.format == "qml":
        end = len(file.text[: max(0, file.text.rfind("</quest"))].rstrip())
        indent = file.indent_at(file.text.rfind("<station"))
        lines = f'<station id="{in_xml(name)}">\n{indent}{file.indent_step}<text></text>\n{indent}</station>'
        return Edit(end, end, f"\n\n{indent}{lines}") if end else None
    end = len(file.text.rstrip("\n"))
    return Edit(end, end, f"\n\n{name}") if file.format == "ql" else None
