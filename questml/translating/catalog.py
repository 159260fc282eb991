"""A PO file: reading it, and finding the entry of a unit in it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import polib

from questml.diagnostics import Diagnostic, Location, ReadError, Source
from questml.files.source import read_bytes, read_source, source_from_text, warn, warnings_to
from questml.model.quest import Place
from questml.translating.notation import BrokenTranslation, read_passage, write_passage
from questml.translating.units import Unit

Entry = polib.POEntry
Key = tuple[str | None, str]

_LINE = re.compile(r'(#~\s+)?(?:(msgctxt|msgid_plural|msgid|msgstr(?:\[\d\])?)\s*)?("(?:[^"\\]++|\\.)*+")')
_BYTES = re.compile(r"\\\\|((?:\\[0-3][0-7]{2}|\\x[0-9a-fA-F]{2})+)")
_CHARSET = re.compile(r'(?i)Content-Type:[^\n"]*charset=([\w.-]+)')
# polib loses the last entry if a comment follows it. With this one at the end, it also never takes the text for a path.
_LAST_ID = "\0"


class _EntryLines(NamedTuple):
    first: int
    msgstr: int
    last: int


class _PlainLines(str):
    """polib would also end a line at the separators of Unicode."""

    __slots__ = ()

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.split("\n")


class Catalog:
    """`entries` has one for each context and msgid. Raises ReadError."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._charset = found[1] if (found := _CHARSET.search(source.text)) else "utf-8"
        self._lines: list[_EntryLines] = []
        lines = [self._checked(number, line.strip()) for number, line in enumerate(source.text.split("\n"), 1)]
        try:
            self.po = polib.pofile(
                _PlainLines("\n".join([*lines, f'msgid "{_LAST_ID}"', 'msgstr ""'])), encoding="utf-8"
            )
        except OSError as error:
            line = min(int(found[1]) if (found := re.search(r"line (\d+)", str(error))) else 1, len(lines))
            message = (
                "an entry is a msgctxt, a msgid and a msgstr, in this order; one of them is missing or out of place"
            )
            raise ReadError(message, Location(source, line)) from None
        last = self.po.pop()
        self.po.header = "\n".join(filter(None, (self.po.header, last.tcomment)))
        self.entries: dict[Key, Entry] = {}
        # Entries that say something else than an earlier one with their key.
        self.duplicates: list[Entry] = []
        for entry in sorted(self.po, key=lambda each: (not has_translation(each), bool(each.obsolete), each.fuzzy)):
            first = self.entries.setdefault(key_of_entry(entry), entry) if entry.msgid else entry
            if first is not entry and (entry.tcomment or wordings_of(entry) not in ([], wordings_of(first))):
                self.duplicates.append(entry)

    def _checked(self, number: int, line: str) -> str:
        """polib would cut a letter off a text that is not closed."""
        if not line or (line[0] == "#" and not line.startswith("#~ ")):
            return _as_polib_takes_comment(line)
        if not (found := _LINE.fullmatch(line)):
            cure = 'put its text between straight quotes, as in msgstr "Oui", and write \\" for a quote inside'
            if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
                cure = "settle this conflict of a merge"
            raise ReadError(f"this line of the translation cannot be read; {cure}", Location(self.source, number))
        obsolete, keyword, text = found.groups("")
        if not self._lines or (keyword in ("msgctxt", "msgid") and self._lines[-1].msgstr):
            self._lines.append(_EntryLines(number, 0, number))
        first, msgstr, _ = self._lines[-1]
        if not msgstr and keyword.startswith("msgstr"):
            msgstr = number
        self._lines[-1] = _EntryLines(first, msgstr, number)
        return " ".join(filter(None, (obsolete.strip(), keyword, _BYTES.sub(self._decoded, text))))

    def _decoded(self, found: re.Match[str]) -> str:
        """polib does not know the numbered escapes that `msgcat --escape` writes."""
        with suppress(LookupError, ValueError):
            if found[1]:
                return polib.escape(found[1].encode().decode("unicode_escape").encode("latin-1").decode(self._charset))
        return found[0]

    def locate(self, entry: Entry, culprit: str = "") -> Location:
        """Its msgstr, or these words in it."""
        first, msgstr, _ = self._lines_of(entry)
        start = self.source.line_starts[(msgstr or first) - 1]
        at = self.source.text.find(culprit, start, self.span_of(entry)[1]) if culprit else -1
        return self.source.range(at, at + len(culprit)) if at >= 0 else Location(self.source, msgstr or first)

    def span_of(self, entry: Entry) -> tuple[int, int]:
        """The offsets of its lines, without the comments above them."""
        first, _, last = self._lines_of(entry)
        return self.source.line_starts[first - 1], self.source.line_starts[last] - 1

    def _lines_of(self, entry: Entry) -> _EntryLines:
        return self._lines[min(bisect_left(self._lines, (entry.linenum or 0,)), len(self._lines) - 1)]

    def find(self, unit: Unit) -> Entry | None:
        """Its own entry, or one that differs only in spelling or by a former name. It may be fuzzy or obsolete."""
        if entry := self.entries.get((unit.context, unit.text)):
            return entry
        if not (by_context := self._by_text.get(unit.text)):
            return None
        if unit.station is None:
            return by_context.get(None) or next(iter(by_context.values()))
        return next((by_context[each] for each in _contexts(unit) if each in by_context), None)

    def usable(self, unit: Unit) -> Entry | None:
        entry = self.find(unit)
        return entry if entry and entry.msgstr.strip() and not entry.fuzzy and not entry.obsolete else None

    @cached_property
    def _by_text(self) -> dict[str, dict[str | None, Entry]]:
        found: dict[str, dict[str | None, Entry]] = {}
        for (context, text), entry in self.entries.items():
            spellings = [text]
            if re.search(r"[*|\\<{\n]|\[[^\]]*\s|  |\A | \Z", text):
                with suppress(BrokenTranslation):
                    spellings.append(write_passage(read_passage(text)))
            for each in spellings:
                found.setdefault(each, {}).setdefault(context, entry)
        return found


def _as_polib_takes_comment(line: str) -> str:
    """gettext also allows a bare `#~`, and a comment without a space after its `#`."""
    if line == "#~":
        return ""
    return line if line[1:2] in " .:,|~" else f"# {line[1:]}"


def _contexts(unit: Unit) -> Iterator[str | None]:
    """An entry without a context serves every station."""
    if unit.station:
        chapter, station = unit.station.place
        yield from (str(Place(chapter, each)) for each in (station, *unit.station.authored.was))
    yield None


def key_of_entry(entry: Entry) -> Key:
    return entry.msgctxt or None, entry.msgid


def wordings_of(entry: Entry) -> list[str]:
    return [each for each in (entry.msgstr, *entry.msgstr_plural.values()) if each.strip()]


def has_translation(entry: Entry) -> bool:
    return bool(wordings_of(entry))


def read_catalog(path: Path, name: str) -> Catalog:
    """`name` is what messages call it. A file that is not Unicode is in the charset of its header. Raises ReadError."""
    warnings: list[Diagnostic] = []
    with warnings_to(warnings.append):
        source = read_source(path, name, verbatim=True)
    if warnings and (charset := _CHARSET.search(source.text)):
        with suppress(LookupError, ValueError):
            return Catalog(source_from_text(read_bytes(path).decode(charset[1]), name, path, verbatim=True))
    warn(*warnings)
    return Catalog(source)
