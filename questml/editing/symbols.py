"""What each name in a quest's chapters, rules and walks means, and where else that is named."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from questml.diagnostics import Location, ReadError
from questml.editing.sections import Named, SectionedText
from questml.expressions.placing import place_names
from questml.expressions.values import name_key
from questml.files.folders import Root
from questml.files.names import RULES, WALK, extension_of, stem_of
from questml.model.mentions import Kind, Role
from questml.walks import rules, walk_format
from questml.walks.keyword_lines import Words, keyword_lines

_AIMED_CHOICE = re.compile(r".*--> (.+?)(?: \([0-9]+\))?")
_IN_EXPRESSION = ("(", "'", '"', "‘", "“")


class Symbol(NamedTuple):
    """A station has the `file` that holds it, and a mark also the key of its `station`."""

    kind: Kind
    key: str
    file: Path | None = None
    station: str = ""


class Occurrence(NamedTuple):
    """`exact` is as in a Mention."""

    symbol: Symbol
    role: Role
    name: str
    file: SectionedText
    start: int
    end: int
    exact: bool = True

    @property
    def is_definition(self) -> bool:
        return self.role in ("defines", "sets")

    @property
    def location(self) -> Location:
        return self.file.source.range(self.start, self.end)


def is_companion(path: Path) -> bool:
    """Whether it holds rules or a walk."""
    return extension_of(path) in (RULES, WALK)


class SymbolIndex:
    """`paths` are real ones, with the quest's first file first. `read` may raise ReadError."""

    def __init__(self, paths: Sequence[Path], read: Callable[[Path], SectionedText]) -> None:
        self.first = paths[0]
        self.root = Root(self.first)
        self.files: dict[Path, SectionedText] = {}
        self._read = read
        self._chapters: dict[tuple[str, Path], SectionedText | None] = {}
        self._in: dict[Path, list[Occurrence]] = {}
        for path in paths:
            with suppress(ReadError):
                self.files[path] = read(path)

    @cached_property
    def chapters(self) -> list[SectionedText]:
        return [file for path, file in self.files.items() if not is_companion(path)]

    def __iter__(self) -> Iterator[Occurrence]:
        return (each for path in self.files for each in self.in_file(path))

    def of(self, symbol: Symbol) -> list[Occurrence]:
        return [each for each in self if each.symbol == symbol and each.role != "was"]

    def definitions(self, symbol: Symbol) -> list[Occurrence]:
        return [each for each in self.of(symbol) if each.is_definition]

    def at(self, path: Path, offset: int) -> Occurrence | None:
        """The one under a cursor, or just before it."""
        return next((each for each in self.in_file(path) if each.start <= offset <= each.end), None)

    def in_file(self, path: Path) -> list[Occurrence]:
        if path not in self._in and (file := self.files.get(path)):
            found = self._in_companion(file) if is_companion(path) else self._in_chapter(file)
            self._in[path] = list(found)
        return self._in.get(path, [])

    def chapter(self, reference: str, asker: Path) -> SectionedText | None:
        """The file that the `file` of a `file:id` means."""
        if (key := (reference, asker)) not in self._chapters:
            is_first = name_key(reference) == name_key(self.reference(self.first, asker))
            self._chapters[key] = None
            if path := self.first if is_first else self.root.find_chapter(reference, asker):
                with suppress(ReadError):
                    self._chapters[key] = self.files.get(path) or self._read(path)
        return self._chapters[key]

    @staticmethod
    def reference(chapter: Path, asker: Path) -> str:
        return Path(os.path.relpath(chapter.with_name(stem_of(chapter)), asker.parent)).as_posix()

    def target(self, symbol: Symbol, name: str, asker: Path | None = None) -> str:
        """How the first file, or else the `asker`, writes a target that leads to a station or a mark."""
        asker, home = asker or self.first, symbol.file or self.first
        if symbol.kind == "mark" and home in self.files:
            name = f"{self.files[home].stations.get(symbol.station, symbol.station)}.{name}"
        return name if home == asker else f"{self.reference(home, asker)}:{name}"

    def meaning(self, target: str, asker: SectionedText) -> list[Symbol]:
        """The station that a target leads to, and after it the mark. Nothing if it leads nowhere."""
        reference, colon, rest = target.partition(":")
        found = _meaning_in(asker, target)
        if not found and colon and reference.strip() and (home := self.chapter(reference.strip(), asker.path)):
            return _meaning_in(home, rest)
        return found

    def _in_chapter(self, file: SectionedText) -> Iterator[Occurrence]:
        for shift, section in file.sections:
            for each in section.names:
                start, end = shift + each.start, shift + each.end
                if each.kind == "station" and each.role not in ("defines", "was"):
                    asker = self._asker(file, each, start)
                    yield from self._in_target(file, each.name, start, end, asker, each.role, exact=each.exact)
                else:
                    home = file.path if each.kind in ("station", "mark") else None
                    symbol = Symbol(each.kind, each.key, home, each.station and name_key(each.station))
                    yield Occurrence(symbol, each.role, each.name, file, start, end, each.exact)

    def _asker(self, file: SectionedText, named: Named, start: int) -> SectionedText:
        """A pattern of an include in the first file may name a station of any chapter."""
        if named.role != "reads" or file.path != self.first or named.key in file.stations:
            return file
        is_pattern = not file.line_before(start).rstrip().removesuffix('="').endswith(_IN_EXPRESSION)
        return (self._only_chapter_with(named.name) if is_pattern else None) or file

    def _only_chapter_with(self, target: str) -> SectionedText | None:
        homes = [each for each in self.chapters if _meaning_in(each, target)]
        return homes[0] if len(homes) == 1 else None

    def _in_target(
        self,
        file: SectionedText,
        target: str,
        start: int,
        end: int,
        asker: SectionedText,
        role: Role = "reads",
        *,
        exact: bool = True,
    ) -> Iterator[Occurrence]:
        """One that leads nowhere means the station that would have to be added."""

        def part(symbol: Symbol, name: str, start: int, end: int) -> Occurrence:
            written = file.text[start:end]
            start += len(written) - len(written.lstrip())
            return Occurrence(symbol, role, name.strip(), file, start, start + len(written.strip()), exact)

        symbols = _meaning_in(asker, target)
        reference, colon, rest = target.partition(":")
        if not symbols and colon and reference.strip() and (home := self.chapter(reference.strip(), asker.path)):
            at = max(start, file.text.find(":", start, end))
            yield part(Symbol("chapter", "", home.path), reference, start, at)
            asker, target, start, symbols = home, rest, at + 1, _meaning_in(home, rest)
        if len(symbols) == 2:
            at = max(start, file.text.rfind(".", start, end))
            yield part(symbols[0], target.rpartition(".")[0], start, at)
            yield part(symbols[1], target.rpartition(".")[2], at + 1, end)
        else:
            yield part(Symbol("station", name_key(target), asker.path), target, start, end)

    def _in_companion(self, file: SectionedText) -> Iterator[Occurrence]:
        if not (main := self.files.get(self.first)):
            return
        with suppress(ReadError):
            if extension_of(file.path) == RULES:
                for keyword, rest in keyword_lines(file.source, "rules", rules.VERSION):
                    yield from self._in_rule(file, keyword.text, rest, main)
            else:
                yield from self._in_walk(file, main)

    def _in_walk(self, file: SectionedText, main: SectionedText) -> Iterator[Occurrence]:
        here = main  # The targets of choices are written as from the scene's chapter.
        for keyword, rest in keyword_lines(file.source, "walk", walk_format.VERSION):
            if keyword.text == "at" and rest.text:
                yield from (found := list(self._in_words(file, rest, main)))
                here = self.files.get(found[-1].symbol.file or self.first, main)
            elif keyword.text in ("choose", "try") and (aimed := _AIMED_CHOICE.fullmatch(rest.text)):
                asker = here if self.meaning(aimed[1], here) else self._only_chapter_with(aimed[1]) or main
                if self.meaning(aimed[1], asker):
                    yield from self._in_words(file, Words(aimed[1], rest.after(aimed.start(1)).location), asker)
            elif keyword.text == "expect":
                yield from self._in_condition(file, rest, main)
            elif keyword.text == "rule" and (kind := re.match(r"(\w+):?", rest.text)):
                yield from self._in_rule(file, kind[1].lower(), rest.after(kind.end()), main)

    def _in_rule(self, file: SectionedText, kind: str, words: Words, main: SectionedText) -> Iterator[Occurrence]:
        text = words.text
        if kind not in rules.EXAMPLES or not text:
            return
        if kind == "at":
            colons = [each.start() for each in re.finditer(":", text)] or [len(text)]
            colon = next((at for at in reversed(colons) if self.meaning(text[:at], main)), colons[0])
            yield from self._in_words(file, Words(text[:colon], words.location), main)
            yield from self._in_condition(file, words.after(colon + 1), main)
        elif kind != "always" and (self.meaning(text, main) or not re.search(r"[\[{<>=*]", text)):
            yield from self._in_words(file, words, main)
        elif kind != "ending":
            yield from self._in_condition(file, words, main)

    def _in_words(self, file: SectionedText, words: Words, asker: SectionedText) -> Iterator[Occurrence]:
        start = words.location.offset
        return self._in_target(file, words.text, start, start + len(words.text), asker)

    def _in_condition(self, file: SectionedText, words: Words, main: SectionedText) -> Iterator[Occurrence]:
        shift = words.location.offset
        for kind, start, end in place_names(words.text, "expression", self.variables.__contains__):
            name = words.text[start:end]
            if kind == "variable":
                yield Occurrence(Symbol(kind, name_key(name)), "reads", name, file, shift + start, shift + end)
            elif kind == "station":
                yield from self._in_target(file, name, shift + start, shift + end, main)

    @cached_property
    def variables(self) -> dict[str, str]:
        """The spelling of each that is set, by key."""
        setters = [each for file in self.chapters for _, each in file.definitions if each.kind == "variable"]
        return {each.key: each.name for each in reversed(setters)}


def _meaning_in(file: SectionedText, target: str) -> list[Symbol]:
    if (key := name_key(target)) in file.stations:
        return [Symbol("station", key, file.path)]
    station, _, mark = map(name_key, target.rpartition("."))
    if (station, mark) in file.marks:
        return [Symbol("station", station, file.path), Symbol("mark", mark, file.path, station)]
    return []
