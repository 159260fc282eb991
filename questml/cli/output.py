"""What all commands share when they speak: exit statuses, colours, messages and JSON."""

import json
import os
import sys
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


def paint(text: str, role: str, stream: TextIO) -> str:
    """The text, made safe, in the colour of its role where the stream shows colour."""
    if stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        return f"\x1b[{_COLOURS[role]}m{printable(text)}\x1b[0m"
    return printable(text)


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


def print_json(value: object) -> None:
    """One line of JSON. It is ASCII, and so UTF-8 in any locale and harmless on a terminal."""
    print(json.dumps(value), flush=True)
