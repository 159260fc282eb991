"""What all commands share when they speak: exit statuses, colours, messages, tables and JSON."""

import json
import os
import sys
from collections.abc import Sequence
from enum import IntEnum
from typing import TextIO

from questml.diagnostics import Diagnostic, printable


class Status(IntEnum):
    OK = 0
    FAULT = 1  # The quest has one.
    REFUSED = 2  # The call is wrong, or a file cannot be read or written.
    INCOMPLETE = 3  # A search ran out of budget.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "good": "1;32", "strong": "1", "faint": "2"}
_WIDEST_COLUMN = 40


def paint(text: str, role: str, stream: TextIO) -> str:
    """The text, made safe, in the colour of its role where the stream shows colour."""
    if _shows_colour(stream):
        return f"\x1b[{_COLOURS[role]}m{printable(text)}\x1b[0m"
    return printable(text)


def _shows_colour(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Windows's old console prints the codes as they are. The terminals there that obey them make themselves known.
    return sys.platform != "win32" or any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))


def render(diagnostic: Diagnostic, stream: TextIO) -> str:
    """`file:line:column: severity: text`, then the source line with a caret."""
    location = diagnostic.location
    where = paint(f"{location or 'questml'}:", "strong", stream)
    heading = f"{where} {paint(diagnostic.severity + ':', diagnostic.severity, stream)} {printable(diagnostic.message)}"
    excerpt = location.excerpt() if location else ""
    return f"{heading}\n{excerpt}" if excerpt else heading


def report(*diagnostics: Diagnostic) -> None:
    for diagnostic in diagnostics:
        print(render(diagnostic, sys.stderr), file=sys.stderr)


def say(text: str = "") -> None:
    """Print a result that may hold a quest's words."""
    print(printable(text), flush=True)


def tell(text: str) -> None:
    """Print a remark that is no part of the result."""
    print(printable(text), file=sys.stderr)


def print_table(heading: Sequence[str], rows: Sequence[Sequence[str]], *, numbers: bool = False) -> None:
    """And an empty line; or nothing, without rows. With `numbers`, all columns but the first are set to the right."""
    from wcwidth import ljust, rjust, width

    if not rows:
        return
    cells = [[printable(cell) for cell in row] for row in (heading, *rows)]
    widths = [min(_WIDEST_COLUMN, max(map(width, column))) for column in zip(*cells, strict=True)]
    justify = rjust if numbers else ljust
    first, *others = (
        "  ".join([ljust(row[0], widths[0]), *map(justify, row[1:], widths[1:])]).rstrip() for row in cells
    )
    print(paint(first, "strong", sys.stdout))
    say("\n".join(others) + "\n")


def print_json(value: object) -> None:
    """One line of JSON. It is ASCII, and so UTF-8 in any locale and harmless on a terminal."""
    print(json.dumps(value), flush=True)
