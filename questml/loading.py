"""From a path or a string to a quest."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from questml.diagnostics import Diagnostic, Location, ReadError, Source, nearest
from questml.files.belonging import rival_chapters
from questml.files.folders import Root, as_on_disk
from questml.files.names import stem_of
from questml.files.source import read_source, source_from_text, warn
from questml.formats import read_document
from questml.model import Chapter, Quest, build_chapter
from questml.model.quest import START, About

# Given a source, its format if that is known, and the name of the chapter.
ChapterReader = Callable[[Source, str | None, str], Chapter]


def load(path: str | os.PathLike[str]) -> Quest:
    """Read a quest in any format. Raises ReadError."""
    return require_start(open_quest(read_source(path)))


def loads(text: str, format: str | None = None) -> Quest:
    """Read a quest from a string: `ql`, `qml`, `plot`, `gamebook`, `ink`, or whichever it looks like. Raises ReadError.

    It has no folder, and so no other chapters and no media files.
    """
    return require_start(open_quest(source_from_text(text), format))


def _read_chapter(source: Source, format: str | None, name: str) -> Chapter:
    return build_chapter(read_document(source, format), name)


def open_quest(source: Source, format: str | None = None, read: ChapterReader = _read_chapter) -> Quest:
    """A quest that may lack a start. Chapters and media are looked for around `source.path`."""
    with collector_paused():
        main = read(source, format, "")
    if source.path is None:
        return Quest(main)
    files = _ChapterFiles(main, source.path, read)
    quest = Quest(main, files.open, files.root)
    quest.language_of(main)  # A fault in the author's words shows now, and not in a turn.
    return quest


def require_start(quest: Quest) -> Quest:
    main = quest.main
    if main.find(START):
        return quest
    close_id = nearest(START, (station.id for station in main.stations))
    close = main.find(close_id) if close_id else next(iter(main.stations), None)
    cure = f'; rename "{close.id}" to start, or add one' if close else ""
    if close and not close_id and close.id.endswith((".", "!", "?", ",")):
        cure = "; write start on a line above this one, and indent the story below it"
    elif close and not close_id and quest.root and quest.title == About().title:
        cure += ". If this file is a chapter, give the quest's first file instead"
    location = close.location if close else Location(main.source)
    raise ReadError(f'there is no station "start", where play begins{cure}', location)


class _ChapterFiles:
    """Reads each file beside or below a quest once, however it is referred to."""

    def __init__(self, main: Chapter, path: Path, read: ChapterReader) -> None:
        self.root = Root(path)
        self.read = read
        self.folder = as_on_disk(path.parent)
        self.shown_folder = path.parent
        # Absolute, so that a program which changes its directory still finds them.
        main.source.path = self.folder / self.root.name_on_disk(self.folder, path.name)
        self.chapters = {stem_of(main.source.path): main}

    def open(self, reference: str, asker: Chapter) -> Chapter | None:
        path = asker.source.path and self.root.find_chapter(reference, asker.source.path)
        if path is None:
            return None
        relative = Path(os.path.relpath(path, self.folder))
        name = relative.with_name(stem_of(path)).as_posix()
        if name not in self.chapters:
            source = read_source(path, os.path.normpath(self.shown_folder / relative))
            for rival in rival_chapters(path):
                message = f'the chapter "{name}" is ambiguous: this file is read, and "{rival.name}" is not; keep one'
                source.warnings.append(Diagnostic(message, Location(source), "warning", "ambiguous-chapter"))
                warn(source.warnings[-1])
            with collector_paused():
                self.chapters[name] = self.read(source, None, name)
        return self.chapters[name]


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes millions of objects and no cycles, which the collector would go through again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
