"""Every chapter that play can come to, also those whose names are computed."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress

from questml.analysis import Site, survey
from questml.analysis.shapes import ANYTHING, UNSET, is_open
from questml.analysis.strings import Strings
from questml.diagnostics import Diagnostic, Location, ReadError
from questml.loading import CHAPTER_EXTENSIONS
from questml.model.quest import Chapter, Quest
from questml.model.steps import Include, Setter
from questml.web.publishing.neighbours import names_fitting


class Chapters:
    """`references` has, for each chapter, what it calls the others."""

    def __init__(self, quest: Quest) -> None:
        surveyed = survey(quest)
        self.quest = quest
        self.by_name = dict(surveyed.chapters)
        self.sites = list(surveyed.sites)
        self.strings = surveyed.strings
        self.references: dict[str, dict[str, Chapter]] = defaultdict(dict)
        self.findings: list[Diagnostic] = []
        # A new chapter's setters may give a computed target more to lead to.
        while True:
            count = len(self.by_name)
            for (name, shape), location in dict(self._file_shapes()).items():
                self._follow(shape, self.by_name[name], location)
            if len(self.by_name) == count:
                return
            self.strings = Strings(self.sites, set(self.sites))

    def names_fitting(self, shape: str, asker: Chapter, extensions: Collection[str]) -> list[str]:
        """The files that fit a shape, in the folders that any chapter mentions."""
        if self.quest.root is None:
            return []
        words = " ".join(chapter.source.text for chapter in self.by_name.values()).lower()
        return names_fitting(shape, asker, self.quest.root, extensions, words)

    def _file_shapes(self) -> Iterator[tuple[tuple[str, str], Location]]:
        """The chapter that asks, and what may stand before the colon of one of its targets."""
        unknown: dict[str, Location] = {}
        for site in self.sites:
            for node in (link.node for link in site.links if not isinstance(link.node, Include)):
                for target in sorted(self.strings.printed(node.target, site)):
                    if ":" in target and not site.chapter.find(target):
                        yield (site.chapter.name, target.partition(":")[0].strip()), node.location
                    elif ANYTHING in target:
                        unknown.setdefault(site.chapter.name, node.location)
        # Of a target that cannot be told, the best guess is any string that the quest sets.
        stored = self._stored_references() if unknown else []
        yield from (((name, each), location) for name, location in unknown.items() for each in stored)

    def _stored_references(self) -> list[str]:
        setters = ((node, site) for site in self.sites for node in site.nodes if isinstance(node, Setter))
        texts = {text for node, site in setters for text in self.strings.printed(node.value, site) if ":" in text}
        return sorted(each for each in {text.partition(":")[0].strip() for text in texts} if not is_open(each))

    def _follow(self, shape: str, asker: Chapter, location: Location) -> None:
        if not is_open(shape):
            with suppress(ReadError):  # `check` reports it.
                self._open(shape.replace(UNSET, "0"), asker)
        else:
            for extension in CHAPTER_EXTENSIONS:
                for name in self.names_fitting(shape + extension, asker, [extension]):
                    self._open_fitting(name[: -len(extension)], asker, location)

    def _open_fitting(self, reference: str, asker: Chapter, location: Location) -> None:
        try:
            if chapter := self._open(reference, asker):
                message = f"this target may lead into {chapter.source.name}, so that file is in the page"
                self.findings.append(Diagnostic(message, location, "note"))
        except ReadError as error:
            message = f"{error.message}; a computed target may lead into this file, which is left out"
            self.findings.append(Diagnostic(message, error.location or location, "warning"))

    def _open(self, reference: str, asker: Chapter) -> Chapter | None:
        """The chapter, if it is a new one."""
        chapter = self.quest.find_chapter(reference, asker) if reference else None
        if chapter is None:
            return None
        self.references[asker.name][reference] = chapter
        if chapter.name in self.by_name:
            return None
        self.by_name[chapter.name] = chapter
        self.sites += [Site(chapter, station) for station in chapter.stations]
        return chapter
