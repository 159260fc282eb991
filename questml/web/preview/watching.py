"""Noticing that something has been saved which bears on a quest."""

import mimetypes
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing, suppress
from pathlib import Path

from watchfiles import awatch

from questml.files.folders import entries
from questml.files.names import CATALOG, QUEST_EXTENSIONS, RULES, WALK, WORDS, extension_of, is_hidden

# An editor saves in several steps, which are over when so many milliseconds pass without one.
_QUIET_MS = 20
_LONGEST_BURST_MS = 200
# Some drives report nothing, and a folder that was away is not watched any more.
_LOOK_ANYWAY_MS = 1000

_Stamp = tuple[int, int, int] | None


async def saves(folder: Path, known: Callable[[], Collection[Path]]) -> AsyncGenerator[None, None]:
    """Yields at once, and then after each change. `known` gives the files that the quest has read.

    A quest may lie in a huge folder, so only the folders directly in it are watched, and those of known files.
    """
    while True:
        # A new folder may have come with files in it.
        seen = _stamps(known())
        yield
        seen = _stamps(known()) | seen
        folders = _folders(folder, known())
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
                async for changes in watcher:
                    if _folders(folder, known()) != folders:
                        break
                    others = {Path(name) for _, name in changes} - seen.keys()
                    if (stamps := _stamps(seen)) != seen or any(map(_may_matter, others)):
                        yield
                        seen = {path: stamps.get(path, stamp) for path, stamp in _stamps(known()).items()}


def _folders(folder: Path, known: Collection[Path]) -> dict[Path, int]:
    """Each with its number on the disk, as one that has been replaced needs a new watch."""
    found = _stamps([each for each in {folder, *entries(folder), *(path.parent for path in known)} if each.is_dir()])
    found = found or _stamps([next(each for each in folder.parents if each.is_dir())])
    return {path: stamp[0] for path, stamp in found.items() if stamp}


def _stamps(paths: Collection[Path]) -> dict[Path, _Stamp]:
    stamps: dict[Path, _Stamp] = dict.fromkeys(paths)
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_ino, status.st_mtime_ns, status.st_size
    return stamps


def _may_matter(path: Path) -> bool:
    """It may be the chapter or the picture that has been missing."""
    is_medium = (mimetypes.guess_type(path.name)[0] or "").startswith(("image/", "audio/", "video/"))
    is_text = extension_of(path) in (*QUEST_EXTENSIONS, RULES, WALK, CATALOG) or path.name.lower().endswith(WORDS)
    return not is_hidden(path.name) and (is_medium or is_text)
