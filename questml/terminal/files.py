"""Files that change while a game is played: adding to one, and telling whether someone else has touched it."""

import os
from pathlib import Path

from questml.diagnostics import WriteError

Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    """It changes when the file is written or replaced. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def append(path: Path, text: str) -> None:
    """Raises WriteError. It never makes the file, which would then lack its beginning."""
    try:
        with path.open("r+b") as file:
            file.seek(0, os.SEEK_END)
            file.write(text.encode())
    except OSError as error:
        raise WriteError(f'cannot write "{path}": {error.strerror}') from None
