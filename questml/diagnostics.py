"""Where something stands in a file, what is wrong with it, and the exceptions that carry both."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

_EXCERPT_WIDTH = 100
# C0 and C1 controls, lone surrogates, and the marks that reorder a terminal's line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with everything that a terminal would obey replaced by a mark. Tabs and line feeds stay."""
    return _UNSAFE.sub("\ufffd", text)


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` is most likely a slip for, if any is close."""
    from rapidfuzz import fuzz, process

    def letters(text: str) -> str:
        return "".join(text[:200].lower().split())

    found = process.extractOne(name, list(candidates), scorer=fuzz.ratio, processor=letters, score_cutoff=60)
    return found[0] if found else None


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    """`; did you mean "x"?`, to end a message with, or nothing."""
    close = nearest(name, candidates)
    return "" if close is None else f'; did you mean "{close}"?'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def brief(text: str, most: int = 80) -> str:
    """Text short enough to quote, on one line."""
    text = " ".join(text[: 4 * most].split())
    return text if len(text) <= most else text[: most - 1] + "…"


class Source:
    """The text of one file, with `\\n` for every line end. `name` is what messages call it."""

    def __init__(self, text: str, name: str = "<string>", path: Path | None = None) -> None:
        self.text = text
        self.name = name
        self.path = path
        self.warnings: list[Diagnostic] = []  # About the file as a whole, such as its encoding.
        self.format: str | None = None  # What it was read as.
        self.phrases: dict[str, str] = {}  # Patterns in messages, and what the writers of its format say for each.
        self.included: list[Source] = []  # The other files of the ink story that starts here.
        self.included_by: Source | None = None  # The first file of the ink story that it is part of.
        # What later stages have worked out from this text and keep for as long as it lives.
        self.derived: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"derived": {}}

    def worded(self, message: str) -> str:
        """A message about QL, in the terms of this source's format. What it quotes stays as it is."""
        for pattern, phrase in self.phrases.items():
            message = re.sub(rf'(?:{pattern})(?=[^"]*(?:"[^"]*"[^"]*)*$)', phrase, message)
        return message

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def line(self, number: int) -> str:
        starts = self.line_starts
        return self.text[starts[number - 1] : starts[number] - 1] if 0 < number < len(starts) else ""

    def line_and_column(self, offset: int) -> tuple[int, int]:
        starts = self.line_starts
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    def range(self, start: int, end: int) -> SourceRange:
        """That of `text[start:end]`."""
        return Location(self, *self.line_and_column(start)).spanning(end - start)


class Location(NamedTuple):
    """A place in a source. Lines and columns count from 1."""

    source: Source
    line: int = 1
    column: int = 1

    @property
    def file(self) -> str:
        return self.source.name

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @property
    def is_implied(self) -> bool:
        return isinstance(self, ImpliedLocation)

    def implied(self) -> Location:
        return ImpliedLocation(*self)

    @property
    def offset(self) -> int:
        """Its index in the text of the source."""
        return self.source.line_starts[self.line - 1] + self.column - 1

    @property
    def end(self) -> Location:
        """The place after the last character of a range. Any other location ends where it starts."""
        return self

    def spanning(self, length: int) -> SourceRange:
        found = SourceRange(*self)
        found.length = length
        return found

    def excerpt(self) -> str:
        """The source line, and carets under the range, or one under the column."""
        from wcwidth import wcswidth

        line = self.source.line(self.line)
        if not line.strip():
            return ""
        at = min(self.column - 1, len(line))
        first = at - _EXCERPT_WIDTH // 2 if at > _EXCERPT_WIDTH else 0
        last = max(first + _EXCERPT_WIDTH, at + _EXCERPT_WIDTH // 4)
        before = printable(("…" if first else "") + line[first:at]).expandtabs(4)
        after = printable(line[at:last] + ("…" if last < len(line) else "")).expandtabs(4)
        stop = min(last, self.end.column - 1) if self.end.line == self.line else last
        carets = "^" * max(1, wcswidth(printable(line[at:stop]).expandtabs(4)))
        margin = f"{self.line:5}"
        return f"{margin} | {before}{after}\n{' ' * len(margin)} | {' ' * wcswidth(before)}{carets}"


class ImpliedLocation(Location):
    """Where a reader has added something that the writer did not write. No report asks whether that is ever seen."""


class SourceRange(Location):
    """A location with a length in characters, which may run over lines. It compares as its start does."""

    length = 0

    @property
    def end(self) -> Location:
        return Location(self.source, *self.source.line_and_column(self.offset + self.length)) if self.length else self

    @property
    def text(self) -> str:
        return self.source.text[self.offset : self.offset + self.length]


class Diagnostic(NamedTuple):
    """One finding. The message names the cause and, where there is one, the cure."""

    message: str
    location: Location | None = None
    severity: Severity = "error"
    code: str = "syntax"

    def __str__(self) -> str:
        return f"{self.location or 'questml'}: {self.severity}: {self.message}"


class QuestError(Exception):
    """Base of all that questml raises. `str()` gives `file:line:column: error: message`."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    @property
    def file(self) -> str | None:
        return self.location.file if self.location else None

    @property
    def line(self) -> int | None:
        return self.location.line if self.location else None

    @property
    def column(self) -> int | None:
        return self.location.column if self.location else None

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return (Diagnostic(self.message, self.location),)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class ReadError(QuestError):
    """A file cannot be opened or parsed. It describes the first fault; `diagnostics` has all that were found."""

    _all: tuple[Diagnostic, ...] = ()

    @classmethod
    def of(cls, diagnostics: Iterable[Diagnostic]) -> ReadError:
        found = sorted(diagnostics, key=lambda each: each.location[1:] if each.location else ())
        error = cls(found[0].message, found[0].location)
        error._all = tuple(found)
        return error

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self._all or super().diagnostics


class WriteError(QuestError):
    """A file cannot be written, or a format cannot hold the quest. Nothing was changed on disk."""


class TurnError(QuestError):
    """The quest has a fault that made a turn fail. The game is still at the scene before."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(location.source.worded(message) if location else message, location)


class TurnLimitError(TurnError):
    """The turn went past one of the limits. It has done much work on the way, which a search pays for."""


class MoveError(QuestError):
    """The caller asked for a move that is not on offer, or gave rolls that do not fit the dice."""
