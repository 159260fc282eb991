"""A file cut before each station, so that after a keystroke only one section has to be read again."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from html import unescape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from questml.analysis.overview import word_count, wording
from questml.checking.files import read_chapter_leniently
from questml.diagnostics import ReadError, Source
from questml.editing.ink.piece import InkPiece
from questml.editing.written_text import WrittenText
from questml.expressions.values import name_key
from questml.formats import format_of, read_traced
from questml.model.mentions import Kind, Mentions, Role

_WORDING_KEPT = 400


class _Cutting(NamedTuple):
    """`cuts` passes over what may hide a station, and finds the line end before one, with the group `id`.

    `before` and `after` make a file of one station. `empty` is a station with only its id.
    """

    cuts: re.Pattern[str]
    before: str
    after: str
    empty: str


_CUTTINGS = {
    "ql": _Cutting(
        re.compile(r"(?s)\n(?=\S)(?:<(\w+)[^<>]*(?<!/)>.*?</\1>|(?!//|-//|<)(?P<id>[^\n]*))"),
        '"T", A\n',
        "",
        "{}",
    ),
    "qml": _Cutting(
        re.compile(r"""(?s)<!--.*?-->|\n[ \t]*+<station\s[^<>\n]*?\bid=(?P<id>"[^"\n]*"|'[^'\n]*')"""),
        "<quest><about/>\n",
        "</quest>",
        "<station id={}/>",
    ),
    "ink": _Cutting(re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)|\n[ \t]*+(?P<id>==[= \t]*+\w[\w \t]*)"), "", "", ""),
}


class Named(NamedTuple):
    """A mention, at offsets into its section. A station's name is the whole target, with any `chapter:`."""

    kind: Kind
    role: Role
    name: str
    key: str
    start: int
    end: int
    exact: bool
    station: str


class Summary(NamedTuple):
    words: int
    opening: str


class Section:
    """The same text gives the same section, wherever it has moved to. `id` is empty unless it is just one station."""

    def __init__(self, text: str, path: Path, format: str, written_id: str = "", *, is_last: bool = True) -> None:
        self.text = text
        self.id = written_id
        self.key = name_key(unescape(written_id[1:-1]) if format == "qml" else re.sub(r"\\(\W)", r"\1", written_id))
        # Without it, the rest of the file cannot be read.
        self.is_needed = not written_id or (is_last and format == "qml")
        self.may_silence = "check:" in text.lower()
        self._path = path
        self._format = format
        cutting = _CUTTINGS.get(format)
        self._before = cutting.before if cutting and written_id else ""
        self._after = cutting.after if cutting and not is_last else ""

    def _source(self) -> Source:
        source = Source(self._before + self.text + self._after, str(self._path), self._path)
        source.format = self._format
        return source

    @cached_property
    def ink(self) -> InkPiece:
        return InkPiece(self._source())

    @cached_property
    def names(self) -> list[Named]:
        """In ink only the definitions, as what any other name means depends on the whole story."""
        if self._format == "ink":
            return [
                Named(kind, "defines", word.text, key, word.start, word.end, True, scope)
                for kind, word, key, scope, _ in self.ink.definitions
            ]
        found, shift, chapter = [], len(self._before), None
        mentions = Mentions(read_traced(self._source()))
        for each in mentions:
            if each.range.source is not mentions.source:
                continue
            if each.kind == "chapter":
                chapter = each
                continue
            name, start = each.name, each.range.offset
            end = start + each.range.length
            if each.chapter and chapter:
                name = chapter.name + mentions.source.text[chapter.range.offset + chapter.range.length : start] + name
                start = chapter.range.offset
            found.append(
                Named(each.kind, each.role, name, name_key(name), start - shift, end - shift, each.exact, each.station)
            )
        return [each for each in found if each.start >= 0]

    @cached_property
    def definitions(self) -> list[Named]:
        return [each for each in self.names if each.role in ("defines", "sets")]

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        """By the key of each station."""
        if self._format == "ink":
            wordings = self.ink.wordings().items()
            return {key: Summary(len(re.findall(r"\w\S*", text)), text[:_WORDING_KEPT]) for key, text in wordings}
        with suppress(ReadError):
            stations = read_chapter_leniently(self._source(), self._format, "")[0].stations
            return {name_key(each.id): Summary(word_count(each), wording(each)[:_WORDING_KEPT]) for each in stations}
        return {}

    @property
    def emptied(self) -> str:
        return _CUTTINGS[self._format].empty.format(self.id) + "\n"


class SectionedText(WrittenText):
    """`sections` has each with its offset. Those that the `earlier` text had too are taken over, with all they know.

    A section is read without the rest of its file, so only a `whole` one is sure to be read as play reads it.
    """

    def __init__(
        self, path: Path, written: str, earlier: "SectionedText | None" = None, *, whole: bool = False
    ) -> None:
        super().__init__(path, written)
        self.format = format_of(self.source)
        known = {section.text: section for _, section in earlier.sections[1:-1]} if earlier else {}
        cuts = [(0, ""), *(() if whole else self._cuts()), (len(self.text), "")]
        self.sections: list[tuple[int, Section]] = []
        for (start, written_id), (end, _) in pairwise(cuts):
            text, is_last = self.text[start:end], end == len(self.text)
            section = None if is_last or not start else known.get(text)
            self.sections.append((start, section or Section(text, path, self.format, written_id, is_last=is_last)))

    def _cuts(self) -> Iterator[tuple[int, str]]:
        """The first section goes up to the second line at the margin, as the first may be a title."""
        if (cutting := _CUTTINGS.get(self.format)) and "<!ENTITY" not in self.text:
            stations = (each for each in cutting.cuts.finditer("\n" + self.text) if each["id"])
            if self.format != "ink":
                next(stations, None)
            yield from ((each.start(), each["id"]) for each in stations if each.start())

    @cached_property
    def keys(self) -> dict[str, None]:
        """Of the sections, in order. Unlike `stations`, they take no reading."""
        return dict.fromkeys(section.key for _, section in self.sections)

    @cached_property
    def definitions(self) -> list[tuple[int, Named]]:
        """Each station, mark, class and setter, after the offset of its section."""
        return [(offset, each) for offset, section in self.sections for each in section.definitions]

    @cached_property
    def stations(self) -> dict[str, str]:
        """Their ids by key."""
        return {each.key: each.name for _, each in self.definitions if each.kind == "station"}

    @cached_property
    def marks(self) -> dict[tuple[str, str], Named]:
        """By the keys of the station and of the mark."""
        return {(name_key(each.station), each.key): each for _, each in self.definitions if each.kind == "mark"}

    @cached_property
    def mark_holders(self) -> dict[str, list[str]]:
        """By the key of a mark, those of the stations that have one."""
        holders = defaultdict(list)
        for station, mark in self.marks:
            holders[mark].append(station)
        return holders

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        return {key: each for _, section in reversed(self.sections) for key, each in section.summaries.items()}

    def section_at(self, offset: int) -> tuple[int, Section]:
        return self.sections[bisect_right(self.sections, offset, key=lambda each: each[0]) - 1]

    @cached_property
    def _station_starts(self) -> list[tuple[int, str]]:
        starts = ((shift + each.start, each.key) for shift, each in self.definitions if each.kind == "station")
        return [(-1, ""), *starts]

    def station_at(self, offset: int) -> str:
        """The key of the station that starts last before this offset."""
        return self._station_starts[bisect_right(self._station_starts, offset, key=lambda each: each[0]) - 1][1]
