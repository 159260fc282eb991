"""Edits that cure a finding."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from questml.editing.former_names import in_xml
from questml.editing.sections import SectionedText
from questml.editing.symbols import SymbolIndex
from questml.editing.written_text import Edit

_SUGGESTION = re.compile(r'did you mean "([^"]+)"\?')
# The findings that underline just the name for which they suggest another.
_MISSPELLINGS = ("missing-station", "unknown-visits", "never-set", "never-read", "unknown-class", "unmatched-include")


class Fix(NamedTuple):
    title: str
    file: SectionedText
    edit: Edit


def fixes(index: SymbolIndex, file: SectionedText, start: int, end: int, message: str, code: str) -> Iterator[Fix]:
    """For the finding with this range."""
    underlined = (each for each in index.in_file(file.path) if each.start < end and start < each.end)
    named = next((each for each in underlined if each.symbol.kind != "chapter"), None)
    if suggestion := _SUGGESTION.search(message):
        meant = in_xml(suggestion[1]) if file.format == "qml" else suggestion[1]
        if (
            named
            and named.exact
            and (code in _MISSPELLINGS or message.startswith(("there is no station", "the quest")))
        ):
            yield Fix(f'Change to "{suggestion[1]}"', file, Edit(named.start, named.end, meant))
        elif code == "unknown-function" and file.text[start:end].isalpha():
            yield Fix(f'Change to "{meant}"', file, Edit(start, end, meant))
    if code == "missing-station" and named and named.symbol.kind == "station" and ":" not in named.name:
        home = index.files.get(named.symbol.file or file.path)
        if home and named.symbol.key not in home.stations and (edit := _new_station(home, named.name)):
            yield Fix(f'Create the station "{named.name}"', home, edit)


def _new_station(file: SectionedText, name: str) -> Edit | None:
    """After the last."""
    if file.format == "qml":
        end = len(file.text[: max(0, file.text.rfind("</quest"))].rstrip())
        indent = file.indent_at(file.text.rfind("<station"))
        lines = f'<station id="{in_xml(name)}">\n{indent}{file.indent_step}<text></text>\n{indent}</station>'
        return Edit(end, end, f"\n\n{indent}{lines}") if end else None
    end = len(file.text.rstrip("\n"))
    heading = {"ql": name, "ink": f"=== {name} ==="}.get(file.format)
    return Edit(end, end, f"\n\n{heading}") if heading else None
