"""What all commands share when they speak: exit statuses, colours, messages, tables and JSON."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import TextIO

from questml.diagnostics import Diagnostic, printable
from questml.files.source import warnings_to


class Status(IntEnum):
    OK = 0
    FAULT = 1  # The quest has one.
    REFUSED = 2  # The call is wrong, or a file cannot be read or written.
    INCOMPLETE = 3  # A search ran out of budget.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


_STYLES = {
    "error": "bold red",
    "warning": "bold yellow",
    "note": "bold cyan",
    "good": "bold green",
    "strong": "bold",
    "faint": "dim",
}
_file_warnings: set[tuple[str, str]] = set()


def paint(text: str, role: str, stream: TextIO) -> str:
    """The text, made safe, in the colour of its role where the stream shows colour."""
    if not stream.isatty():
        return printable(text)
    from rich.console import Console
    from rich.style import Style

    console = Console(file=stream)
    # Windows's old console prints the codes as they are.
    is_plain = console.no_color or console.legacy_windows or console.color_system is None
    return printable(text) if is_plain else Style.parse(_STYLES[role]).render(printable(text))


def render(diagnostic: Diagnostic, stream: TextIO) -> str:
    """`file:line:column: severity: text`, then the source line with a caret."""
    location = diagnostic.location
    where = paint(f"{location or 'questml'}:", "strong", stream)
    heading = f"{where} {paint(diagnostic.severity + ':', diagnostic.severity, stream)} {printable(diagnostic.message)}"
    excerpt = location.excerpt() if location else ""
    return f"{heading}\n{excerpt}" if excerpt else heading


def report(*diagnostics: Diagnostic) -> None:
    for diagnostic in diagnostics:
        if _identity(diagnostic) not in _file_warnings:
            print(render(diagnostic, sys.stderr), file=sys.stderr)


@contextmanager
def reporting_file_warnings(show: Callable[[Diagnostic], object] = report) -> Iterator[None]:
    """Each is shown once, however often its file is read, and `report` does not repeat it."""

    def show_once(warning: Diagnostic) -> None:
        if _identity(warning) not in _file_warnings:
            show(warning)
            _file_warnings.add(_identity(warning))

    try:
        with warnings_to(show_once):
            yield
    finally:
        _file_warnings.clear()


def _identity(diagnostic: Diagnostic) -> tuple[str, str]:
    return os.path.normpath(diagnostic.location.file) if diagnostic.location else "", diagnostic.message


def say(text: str = "") -> None:
    """Print a result that may hold a quest's words."""
    print(printable(text), flush=True)


def tell(text: str) -> None:
    """Print a remark that is no part of the result."""
    print(printable(text), file=sys.stderr)


def print_table(heading: Sequence[str], rows: Sequence[Sequence[str]], *, numbers: bool = False) -> None:
    """And an empty line; or nothing, without rows. With `numbers`, all columns but the first are set to the right."""
    if not rows:
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for number, name in enumerate(heading):
        table.add_column(Text(name), justify="right" if numbers and number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    # In a pipe, a row stays one line.
    console = Console(width=None if sys.stdout.isatty() else sys.maxsize)
    first, *others = ("".join(each.text for each in line).rstrip() for line in console.render_lines(table, pad=False))
    print(paint(first, "strong", sys.stdout))
    say("\n".join(others) + "\n")


def print_json(value: object) -> None:
    """One line of JSON. It is ASCII, and so UTF-8 in any locale and harmless on a terminal."""
    print(json.dumps(value), flush=True)
