"""A line of progress on a terminal's stderr, which leaves nothing behind."""

import os
import shutil
import sys
import time

from questml.diagnostics import printable

_BAR_WIDTH = 20
_SECONDS_BETWEEN = 0.1


class Progress:
    """Use it in a `with`, and call `show` as often as is handy. Where stderr is no terminal, it does nothing."""

    def __init__(self) -> None:
        self._enabled = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._due = time.monotonic() + _SECONDS_BETWEEN
        self._width = 0

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, text: str, share: float | None = None) -> None:
        """`share` runs from 0 to 1; without it there is no bar."""
        if not self._enabled or time.monotonic() < self._due:
            return
        from wcwidth import wcswidth

        self._due = time.monotonic() + _SECONDS_BETWEEN
        bar = "" if share is None else f"[{'#' * round(min(share, 1) * _BAR_WIDTH):-<{_BAR_WIDTH}}] "
        line, columns = bar + " ".join(printable(text).split()), shutil.get_terminal_size().columns
        while line and wcswidth(line) >= columns:
            line = line[:-1]
        width = wcswidth(line)
        print(f"\r{line}{' ' * (self._width - width)}", end="", file=sys.stderr, flush=True)
        self._width = width

    def clear(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0
