"""A place in the text of an ink file, from which the comments are taken out first, as ink does."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from questml import limits
from questml.diagnostics import Location, ReadError, Source, brief
from questml.formats.ink.tree import InkComment
from questml.formats.tracing import group, join

# ink takes all letters and marks of the scripts from Latin to Arabic.
LETTER = r"[\w\u0100-\u06ff]"
NAME = rf"(?![0-9]+(?!{LETTER})){LETTER}++"
_COMMENT = re.compile(r"//([^\n]*)|/\*(.*?)(?:\*/|\Z)", re.DOTALL)
_pattern = cache(re.compile)


class InkSyntaxError(Exception):
    def __init__(self, message: str, at: Location) -> None:
        super().__init__(message)
        self.at = at


class InkScanner:
    def __init__(self, source: Source, text: str) -> None:
        self.source = source
        self.offset = self._depth = 0
        self._latest = -1, Location(source)
        self._comments: deque[tuple[int, InkComment]] = deque()
        # From each of these offsets on, so many characters have been taken out before it.
        self._cuts, self._shifts = [0], [0]
        pieces, end = [], 0
        for found in _COMMENT.finditer(text):
            line_ends = "\n" * found[0].count("\n")
            pieces += [text[end : found.start()], line_ends]
            start, end = found.start() - self._shifts[-1], found.end()
            at = Location(source, *source.line_and_column(found.start()))
            self._comments.append((start, InkComment(at, found[1] or found[2] or "")))
            self._cuts.append(start + len(line_ends))
            self._shifts.append(end - self._cuts[-1])
        self.text = join("", [*pieces, text[end:]])

    @property
    def here(self) -> Location:
        """It is asked for several times at most offsets."""
        if self._latest[0] != self.offset:
            shift = self._shifts[bisect_right(self._cuts, self.offset) - 1]
            self._latest = self.offset, Location(self.source, *self.source.line_and_column(self.offset + shift))
        return self._latest[1]

    def comments(self) -> list[InkComment]:
        """Those that have been passed since this was last asked."""
        passed = []
        while self._comments and self._comments[0][0] <= self.offset:
            passed.append(self._comments.popleft()[1])
        return passed

    def sees(self, pattern: str) -> re.Match[str] | None:
        return _pattern(pattern).match(self.text, self.offset)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := _pattern(pattern).match(self.text, self.offset):
            self.offset = found.end()
        return found

    def skip_spaces(self) -> Location:
        self.take(r"[ \t]*")
        return self.here

    def expect(self, pattern: str, wanted: str) -> str:
        """Spaces may come first."""
        self.take(r"[ \t]*")
        if found := self.take(pattern):
            return group(found)
        raise self.missing(wanted)

    def missing(self, wanted: str) -> InkSyntaxError:
        rest = self.sees(r"[^\n]+")
        instead = f'"{brief(rest[0], 30)}"' if rest else "the end of the line"
        return InkSyntaxError(f"ink needs {wanted} here, and not {instead}", self.here)

    def path(self) -> list[str]:
        names = [self.expect(NAME, "a name")]
        while self.take(rf"[ \t]*\.(?=[ \t]*{NAME})"):
            names.append(self.expect(NAME, "a name"))
        return names

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > limits.BRACKETS.most:
            raise ReadError(limits.BRACKETS.exceeded_by("this part of the story"), self.here)
        try:
            yield
        finally:
            self._depth -= 1
