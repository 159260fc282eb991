"""Noticing that a quest's files have been saved."""

import time
from pathlib import Path

from questml.diagnostics import Location
from questml.files.folders import entries
from questml.files.names import extension_of
from questml.formats import CHAPTER_EXTENSIONS
from questml.terminal.files import stamp

INTERVAL_SECONDS = 0.2


class Watcher:
    """It polls: a quest has few files, and that works on every file system and with every editor's way of saving."""

    def __init__(self, quest_file: Path) -> None:
        self._seen = {quest_file.absolute(): stamp(quest_file)}
        self._folder = quest_file.absolute().parent
        self._neighbours = self._possible_chapters()
        self._unsettled = False

    def add_file_of(self, *locations: Location | None) -> None:
        for path in {location.source.path for location in locations if location}:
            if path and path.absolute() not in self._seen:
                self._seen[path.absolute()] = stamp(path)

    def changed(self) -> bool:
        """True one call after the last change, so that a file is not read while it is half written."""
        stamps, neighbours = {path: stamp(path) for path in self._seen}, self._possible_chapters()
        was_unsettled = self._unsettled
        self._unsettled = stamps != self._seen or not neighbours <= self._neighbours
        self._seen, self._neighbours = stamps, neighbours
        return was_unsettled and not self._unsettled

    def wait(self) -> None:
        while not self.changed():
            time.sleep(INTERVAL_SECONDS)

    def _possible_chapters(self) -> set[Path]:
        """A new one may be the chapter that a turn has missed. Hidden files are editors' locks and drafts."""
        return {path for path in entries(self._folder) if extension_of(path) in CHAPTER_EXTENSIONS}
