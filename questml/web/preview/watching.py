"""Noticing that something has been saved which bears on a quest."""

import mimetypes
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import aclosing, suppress
from pathlib import Path

from watchfiles import awatch

from questml.files.folders import entries
from questml.files.names import QUEST_EXTENSIONS, RULES, WALK, extension_of

# An editor saves in several steps, which are over when so many milliseconds pass without one.
_QUIET_MS = 25
_LONGEST_BURST_MS = 200
# Some drives report nothing, and a folder that was away is not watched any more.
_LOOK_ANYWAY_MS = 1000


async def saves(folder: Path, known: Callable[[], Collection[Path]]) -> AsyncIterator[None]:
    """Yields at once, and then after each change. `known` gives the files that the quest has read.

    A quest may lie in a huge folder, so only the folders directly in it are watched, and those of known files.
    """
    seen = None
    while True:
        folders = _folders(folder, known())
        if (stamps := _stamps(folders, known())) != seen:
            seen = stamps
            yield
        watcher = awatch(
            *folders,
            watch_filter=None,
            step=_QUIET_MS,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=_LOOK_ANYWAY_MS,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        )
        with suppress(FileNotFoundError):
            async with aclosing(watcher):
                async for _ in watcher:
                    if _folders(folder, known()) != folders:
                        break
                    if (stamps := _stamps(folders, known())) != seen:
                        seen = stamps
                        yield


def _folders(folder: Path, known: Collection[Path]) -> set[Path]:
    found = {each for each in (folder, *entries(folder), *(path.parent for path in known)) if each.is_dir()}
    return found or {next(each for each in folder.parents if each.is_dir())}


def _stamps(folders: set[Path], known: Collection[Path]) -> dict[Path, tuple[int, int, int]]:
    stamps = {}
    for path in {*known, *(each for folder in folders for each in entries(folder) if _may_matter(each))}:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


def _may_matter(path: Path) -> bool:
    """It may be the chapter or the picture that has been missing."""
    is_medium = (mimetypes.guess_type(path.name)[0] or "").startswith(("image/", "audio/", "video/"))
    return is_medium or extension_of(path) in (*QUEST_EXTENSIONS, RULES, WALK)
