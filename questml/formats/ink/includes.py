"""Which files are parts of another's story, as far as that can be told without parsing."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from questml.diagnostics import ReadError
from questml.files.folders import entries
from questml.files.names import extension_of
from questml.files.source import peek

_FOLDERS_ABOVE = 3


def files_including(path: Path) -> Iterator[Path]:
    """Those in its folder and in the few above it."""
    if extension_of(path) != ".ink":
        return
    include = re.compile(rf"(?m)^[ \t]*INCLUDE[ \t]+(?:.*[/\\])?(?i:{re.escape(path.name)})[ \t]*(?://|$)")
    folders = (Path(os.path.normpath(path.parent.joinpath(*[".."] * up))) for up in range(_FOLDERS_ABOVE + 1))
    for other in (each for folder in folders for each in entries(folder) if extension_of(each) == ".ink"):
        with suppress(ReadError):
            if other != path and include.search(peek(other)):
                yield other
