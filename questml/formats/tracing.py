"""Text that knows where in its source each character was written.

A reader cuts what it needs out of `builder.text` and hands the pieces to the builder. Slices, `+`, `strip`, `split`
and the functions here keep the origin of each character; anything else, such as `str(piece)`, gives text that counts
as generated. All of it works on a plain `str` too, which is what a reader gets unless ranges were asked for.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import SupportsIndex

from questml.diagnostics import Source, SourceRange

_GENERATED = -1


class TracedText(str):
    """Character `n` was written from `starts[n]` to `ends[n]` of the source: more than one wide if it was escaped."""

    __slots__ = ("ends", "starts")
    starts: Sequence[int]
    ends: Sequence[int]

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        text = str.__getitem__(self, key)
        return _traced(text, self.starts[key], self.ends[key]) if isinstance(key, slice) else text

    def __add__(self, other: str) -> str:
        return join("", (self, other))

    def __radd__(self, other: str) -> str:
        return join("", (other, self))

    def lstrip(self, chars: str | None = None) -> str:
        return self[len(self) - len(str.lstrip(self, chars)) :]

    def rstrip(self, chars: str | None = None) -> str:
        return self[: len(str.rstrip(self, chars))]

    def strip(self, chars: str | None = None) -> str:
        start = len(self) - len(str.lstrip(self, chars))
        return self[start : start + len(str.strip(self, chars))]

    def removeprefix(self, prefix: str) -> str:
        return self[len(prefix) :] if self.startswith(prefix) else self

    def split(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        pieces, at = [], 0
        for piece in str.split(self, sep, maxsplit):
            at = self.index(piece, at)  # Only white space, if anything, is passed over.
            pieces.append(self[at : at + len(piece)])
            at += len(piece) + len(sep or "")
        return pieces


def _traced(text: str, starts: Sequence[int], ends: Sequence[int]) -> TracedText:
    traced = TracedText(text)
    traced.starts, traced.ends = starts, ends
    return traced


def trace(source: Source) -> str:
    """The whole text of a source."""
    return _traced(source.text, range(len(source.text)), range(1, len(source.text) + 1))


def join(separator: str, pieces: Sequence[str]) -> str:
    if len(pieces) == 1:
        return pieces[0]
    text = separator.join(pieces)
    if TracedText not in map(type, pieces):
        return text
    starts, ends = array("i"), array("i")
    for piece in [each for one in pieces for each in (separator, one)][1:]:
        starts.extend(piece.starts if isinstance(piece, TracedText) else [_GENERATED] * len(piece))
        ends.extend(piece.ends if isinstance(piece, TracedText) else [_GENERATED] * len(piece))
    return _traced(text, starts, ends)


def group(found: re.Match[str], name: int | str = 0) -> str:
    """A group of a match; empty if it took no part."""
    return found.string[found.start(name) : found.end(name)]


def in_place_of(written: str, meaning: str) -> str:
    """`meaning`, with each of its characters standing for all of `written`, unless they have origins of their own."""
    if isinstance(meaning, TracedText) or not (spans := list(_spans(written))):
        return meaning
    return _traced(meaning, [spans[0][0]] * len(meaning), [spans[-1][1]] * len(meaning))


def sub(pattern: str, replace: Callable[[re.Match[str]], str], text: str) -> str:
    """`re.sub`, with each replacement `in_place_of` its match."""
    if not isinstance(text, TracedText):
        return re.sub(pattern, replace, text)
    pieces, at = [], 0
    for found in re.finditer(pattern, text):
        pieces += [text[at : found.start()], in_place_of(group(found), replace(found))]
        at = found.end()
    return join("", [*pieces, text[at:]]) if pieces else text


def range_of(text: str, source: Source) -> SourceRange | None:
    """From the first character that was written to the last. None if all are generated."""
    spans = list(_spans(text))
    return source.range(spans[0][0], max(end for _, end in spans)) if spans else None


def is_in_one_piece(text: str, source: Source) -> bool:
    """Whether its range spells all of this text and nothing else, apart from white space."""
    if isinstance(text, TracedText) and isinstance(text.starts, range):  # A plain slice of the source.
        return True
    if not isinstance(text, TracedText) or any(
        start == _GENERATED and not each.isspace() for start, each in zip(text.starts, text, strict=True)
    ):
        return False
    return all(
        one == other or (one[1] <= other[0] and not source.text[one[1] : other[0]].strip())
        for one, other in pairwise(_spans(text))
    )


def _spans(text: str) -> Iterator[tuple[int, int]]:
    if isinstance(text, TracedText):
        yield from (span for span in zip(text.starts, text.ends, strict=True) if span[0] != _GENERATED)
