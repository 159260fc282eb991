"""Noticing that a quest's files have been saved."""

import time
from contextlib import suppress
from pathlib import Path

from questml.diagnostics import Location

INTERVAL_SECONDS = 0.2


class Watcher:
    """It polls: a quest has few files, and that works on every file system and with every editor's way of saving."""

    def __init__(self, quest_file: Path) -> None:
        self._seen = {quest_file.absolute(): _stamp(quest_file)}
        self._unsettled = False

    def add_file_of(self, *locations: Location | None) -> None:
        for path in {location.source.path for location in locations if location}:
            if path and path.absolute() not in self._seen:
                self._seen[path.absolute()] = _stamp(path)

    def changed(self) -> bool:
        """True one call after the last change, so that a file is not read while it is half written."""
        stamps = {path: _stamp(path) for path in self._seen}
        was_unsettled, self._unsettled, self._seen = self._unsettled, stamps != self._seen, stamps
        return was_unsettled and not self._unsettled

    def wait(self) -> None:
        while not self.changed():
            time.sleep(INTERVAL_SECONDS)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None
