"""A line of progress on a terminal's stderr, which leaves nothing behind."""

import sys
import time
from typing import TYPE_CHECKING

from questml.diagnostics import printable

if TYPE_CHECKING:
    from rich.live import Live

_SECONDS_BETWEEN = 0.1


class Progress:
    """Use it in a `with`, and call `show` as often as is handy. Where stderr is no terminal, it does nothing."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _SECONDS_BETWEEN if sys.stderr.isatty() else float("inf")
        self._live: Live | None = None

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, text: str, share: float | None = None) -> None:
        """`share` runs from 0 to 1; without it there is no bar."""
        if time.monotonic() < self._due:
            return
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        self._due = time.monotonic() + _SECONDS_BETWEEN
        if self._live is None:
            # Without a thread to refresh it, as `test` forks.
            console = Console(stderr=True)
            self._live = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
            )
            self._live.start()
            console.show_cursor()  # A run that is killed could not bring it back.
        line = Table.grid(padding=(0, 1))
        bar = [] if share is None else [ProgressBar(1, share, width=20)]
        line.add_row(*bar, Text(" ".join(printable(text).split()), no_wrap=True, overflow="ellipsis"))
        self._live.update(line, refresh=True)

    def clear(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None
