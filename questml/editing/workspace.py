"""The quests that an editor has open, with what was worked out about the parts that have not changed since."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import RLock

from questml.checking.files import Opened, first_file_of, open_leniently, read_chapter_leniently
from questml.diagnostics import Diagnostic, ReadError, Source
from questml.editing.companions import companions_of, is_companion
from questml.editing.ink.symbols import index_of
from questml.editing.sections import SectionedText
from questml.editing.symbols import SymbolIndex
from questml.files.belonging import quests_of
from questml.files.source import read_text
from questml.formats import format_of
from questml.model.quest import START, Chapter


class KeptChapters:
    """Reads a chapter again only if its text has changed, or if it may include other files."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], tuple[str, tuple[Chapter, list[Diagnostic]]]] = {}

    def read(self, source: Source, format: str | None, name: str) -> tuple[Chapter, list[Diagnostic]]:
        kept = self._kept.get((source.name, name))
        if kept is None or kept[0] != source.text or format_of(source) == "ink":
            kept = self._kept[source.name, name] = source.text, read_chapter_leniently(source, format, name)
        return kept[1]


class Workspace:
    """All paths are real ones. Its methods may be called from several threads, each with its own `unsaved_texts`."""

    def __init__(self) -> None:
        self._files: dict[Path, SectionedText] = {}
        self._first_files: dict[Path, Path] = {}
        self._opened: dict[Path, Opened] = {}
        self._indexes: dict[Path, SymbolIndex] = {}
        self._chapters = KeptChapters()
        self._opening = RLock()

    def find_first_files(self, paths: Iterable[Path]) -> None:
        """For when files may have come, gone, or been linked. As that takes long, the old answers hold meanwhile."""
        found: dict[Path, Path] = {}
        for path in paths:
            found[path] = self._find_first_file(path, set(found.values()))
        self._first_files = found

    def first_file(self, path: Path) -> Path:
        """That of the quest to which a chapter, a rules file or a walk belongs; or else the file itself."""
        known = self._first_files
        if path not in known:
            known[path] = self._find_first_file(path, set(known.values()))
        return known[path]

    def _find_first_file(self, path: Path, likely: set[Path]) -> Path:
        for first in sorted(likely):
            if (opened := self._opened.get(first)) and opened.quest.main.find(START) and path in opened.files:
                return first
        found = next(iter(quests_of(path)), path) if is_companion(path) else first_file_of(path)
        return Path(os.path.realpath(found))

    def file(self, path: Path) -> SectionedText:
        """Raises ReadError."""
        written, earlier = read_text(path), self._files.get(path)
        if earlier is None or earlier.written != written:
            earlier = self._files[path] = SectionedText(path, written, earlier, whole=is_companion(path))
        return earlier

    def opened(self, first: Path) -> Opened:
        """The quest as it is now, with all its chapters. Raises ReadError."""
        with self._opening:
            opened = open_leniently(first, self._chapters.read)
            opened.files  # noqa: B018 (it opens the chapters)
            self._opened[first] = opened
            return opened

    def last_opened(self, first: Path) -> Opened | None:
        """At once, if it ever was, but perhaps not as it is now."""
        if first not in self._opened and not is_companion(first):
            with self._opening, suppress(ReadError):
                return self._opened.get(first) or self.opened(first)
        return self._opened.get(first)

    def index(self, path: Path) -> SymbolIndex:
        """That of the quest to which a file belongs."""
        first = self.first_file(path)
        opened, companions = self.last_opened(first), []
        with suppress(ReadError):
            companions = companions_of(first)
        paths = list(dict.fromkeys([first, *sorted(opened.files if opened else ()), *companions, path]))
        index, earlier = index_of(paths, self.file), self._indexes.get(first)
        if earlier is None or earlier.files != index.files:
            earlier = self._indexes[first] = index
        return earlier
