"""A save changes one chapter of a long game, so the others are neither read nor encoded again."""

from questml.core.program import Program
from questml.diagnostics import Source
from questml.formats import read_document
from questml.model import Chapter, build_chapter
from questml.web.publishing.encoding import encode_routines


class ChapterCache:
    """It holds the latest of each chapter, by name, with all that went into it."""

    def __init__(self) -> None:
        self._chapters: dict[str, tuple[object, Chapter]] = {}
        self._routines: dict[str, tuple[object, dict[str, object]]] = {}

    def read(self, source: Source, format: str | None, name: str) -> Chapter:
        given = source.name, source.text, [each.message for each in source.warnings]
        kept = self._chapters.get(name)
        if not kept or kept[0] != given or kept[1].source.included:
            kept = self._chapters[name] = given, build_chapter(read_document(source, format), name)
            self._routines.pop(name, None)
        return kept[1]

    def encode(self, program: Program, chapter: Chapter) -> dict[str, object]:
        """The former names of other chapters' stations may be out of date, which only a reader's save would need."""
        main = program.quest.main
        holders = [(at, each.id, each.includes) for at, each in enumerate(main.stations) if each.includes]
        given = main.declarations, holders
        kept = self._routines.get(chapter.name)
        if not kept or kept[0] != given:
            kept = self._routines[chapter.name] = given, encode_routines(program, chapter)
        return kept[1]
