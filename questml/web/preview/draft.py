"""One saved state of a quest, with all that the pages are told about it. The messages are in page/messages.d.ts."""

from pathlib import Path
from typing import Any

from questml.analysis import survey
from questml.diagnostics import Diagnostic, Location, ReadError, Source
from questml.files.folders import as_on_disk, is_same_file
from questml.files.source import read_source
from questml.loading import collector_paused, open_quest, require_start
from questml.translating.opening import in_language
from questml.web.preview.catalog_lines import CatalogLines
from questml.web.preview.chapter_cache import ChapterCache
from questml.web.publishing.media import MediaFiles
from questml.web.publishing.publication import allowed_sources
from questml.web.publishing.story import story_data
from questml.web.publishing.translations import PageTranslations

MEDIA_FOLDER = "media"
Message = dict[str, object]


class Draft:
    """Raises ReadError, also for a chapter, as a game without that would stop short.

    `quest` is in the language that was asked for, and `survey` is that of the original.
    """

    def __init__(self, path: Path, cache: ChapterCache, language: str | None = None) -> None:
        with collector_paused():
            self.quest = require_start(open_quest(read_source(path), None, cache.read))
            self.survey = survey(self.quest)
            if faults := self.survey.faults:
                raise ReadError.of(faults)
            self.media = MediaFiles(self.survey, MEDIA_FOLDER)
            self.sources = [chapter.source for chapter in self.survey.chapters.values()]
            self.sources += self.quest.main.source.included
            self.quest = in_language(self.quest, language) if language else self.quest
            self.catalog: CatalogLines | None = None
            self.story: dict[str, Any]
            if self.quest.translation:
                translations = PageTranslations(self.quest.original, [self.quest.translation.language.tag])
                self.story = story_data(self.survey, self.media, translations.encode_routines) | translations.data()
                self.catalog = CatalogLines(translations.bindings[0])
                self.sources.append(self.catalog.source)
            else:
                self.story = story_data(self.survey, self.media, cache.encode)
        self.allowed = allowed_sources(self.media)

    @property
    def paths(self) -> set[Path]:
        return self.media.paths | {source.path for source in self.sources if source.path}

    def holds(self, path: Path) -> bool:
        """Whether it lies in the quest's root, wherever links lead."""
        return self.quest.root is not None and as_on_disk(path).is_relative_to(self.quest.root.path)

    def source_of(self, file: str) -> Source | None:
        """By the name that messages use, or by any path to it."""
        return next((each for each in self.sources if each.path and is_same_file(each.path, Path(file))), None)

    def line_in_quest(self, file: str, line: int) -> Location | None:
        """For a line of the PO file, the one that it translates."""
        source = self.source_of(file)
        if self.catalog and source is self.catalog.source:
            return self.catalog.translated_at(line)
        return Location(source, line) if source else None

    def as_message(self, earlier: "Draft | None") -> Message:
        """A chapter or a file is None if it is as in the `earlier` draft, which the page has."""
        chapters = _changed(self.story["chapters"], earlier.story["chapters"] if earlier else [])
        sources = _changed(self.sources, earlier.sources if earlier else [])
        stations = sorted(self.survey.stations, key=lambda each: each.authored.location.line)
        return {
            "type": "draft",
            "story": self.story | {"chapters": chapters},
            "policy": repr(self.allowed),
            "files": [source and file_data(source) for source in sources],
            "chapters": [{"name": name, "file": each.source.name} for name, each in self.survey.chapters.items()],
            "stations": [{"id": str(each.place), **line_data(each.authored.location)} for each in stations],
        }


def _changed(now: list[Any], before: list[Any]) -> list[Any]:
    return [None if [each] == before[at : at + 1] else each for at, each in enumerate(now)]


def file_data(source: Source) -> Message:
    return {"name": source.name, "path": str((source.path or Path(source.name)).absolute()), "text": source.text}


def line_data(location: Location | None) -> Message:
    return {"file": location.file, "line": location.line} if location else {}


def finding_data(finding: Diagnostic) -> Message:
    return {"message": finding.message, "severity": finding.severity, **line_data(finding.location)}
