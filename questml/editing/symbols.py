"""What each name in a quest's chapters, rules and walks means, and where else that is named."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from questml.diagnostics import Location, ReadError
from questml.editing.companions import is_companion, names_in_companion
from questml.editing.sections import Named, SectionedText
from questml.expressions.values import name_key
from questml.files.folders import Root
from questml.files.names import stem_of
from questml.model.mentions import Kind, Role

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
        """A variable that nothing defines has its setters."""
        found = [each for each in self.of(symbol) if each.is_definition]
        return [each for each in found if each.role == "defines"] or found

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
    @lru_cache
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

    def _in_companion(self, file: SectionedText) -> Iterator[Occurrence]:
        if not (main := self.files.get(self.first)):
            return
        scene = Symbol("station", "", self.first)
        with suppress(ReadError):
            for kind, text, start in names_in_companion(file.source, self._is_target, self._is_variable):
                end = start + len(text)
                if kind == "variable":
                    yield Occurrence(self.variable(text), "reads", text, file, start, end)
                elif kind == "aim":
                    yield from self._in_aim(file, text, start, scene)
                else:
                    yield from (found := list(self._in_target(file, text, start, end, main)))
                    scene = found[-1].symbol if kind == "scene" and found else scene

    def _is_target(self, text: str) -> bool:
        return bool(self.meaning(text, self.files[self.first]))

    def _is_variable(self, key: str) -> bool:
        return key in self.variables

    def variable(self, name: str) -> Symbol:
        """The one that a rule means by this name."""
        return Symbol("variable", name_key(name))

    def _in_aim(self, file: SectionedText, aim: str, start: int, scene: Symbol) -> Iterator[Occurrence]:
        """An option's id, or a choice's target as its own station writes it. That is most often the scene's."""
        here, key = self.files.get(scene.file or self.first, self.chapters[0]), name_key(aim)
        marks = [
            Symbol("mark", key, each.path, own) for each in self.chapters for own in each.mark_holders.get(key, ())
        ]
        nearest = [each for each in marks if (each.file, each.station) == (here.path, scene.key)]
        asker = here if self.meaning(aim, here) else self._only_chapter_with(aim) or self.chapters[0]
        if not nearest and self.meaning(aim, asker):
            yield from self._in_target(file, aim, start, start + len(aim), asker)
        elif len(marks := nearest or marks) == 1:
            yield Occurrence(marks[0], "reads", aim, file, start, start + len(aim))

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
