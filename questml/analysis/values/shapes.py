"""Texts of which only a part is known.

A shape is a string in which a few control characters, which no quest can hold, are wildcards.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

ANYTHING = "\x00"
NUMBER = "\x01"
VISITED = "\x02"  # The id of a station where the player has been.
UNSET = "\x03"  # Prints as 0, but nobody wrote that.

_WILDCARD = re.compile("[\x00-\x03]")
_ANCHOR_LENGTH = 32
_MOST_NUMBERS = 3


def is_exact(shape: str) -> bool:
    return _WILDCARD.search(shape) is None


def is_open(shape: str) -> bool:
    """Whether it stands for more texts than can be listed."""
    return ANYTHING in shape or NUMBER in shape or VISITED in shape


def shown(shape: str) -> str:
    return _WILDCARD.sub("…", shape)


@lru_cache(maxsize=4096)
def _pattern(shape: str) -> re.Pattern[str]:
    # Atomic groups and few numbers keep a match from backtracking for ever.
    if shape.count(NUMBER) > _MOST_NUMBERS:
        shape = shape.replace(NUMBER, ANYTHING)
    first, *rest = (
        re.escape(piece).replace(NUMBER, r"-?[0-9.]{1,24}")
        for piece in shape.replace(UNSET, "0").replace(VISITED, ANYTHING).split(ANYTHING)
    )
    tail = "".join(f"(?>.*?{piece})" for piece in rest[:-1]) + "".join(f".*{piece}" for piece in rest[-1:])
    return re.compile(first + tail, re.DOTALL)


def fits(shape: str, text: str) -> bool:
    return _pattern(shape).fullmatch(text) is not None


def may_overlap(one: str, other: str) -> bool:
    """False only if no text fits both. It goes by their known ends."""
    first, second = (_WILDCARD.split(shape.replace(UNSET, "0")) for shape in (one, other))
    starts = first[0].startswith(second[0]) or second[0].startswith(first[0])
    return starts and (first[-1].endswith(second[-1]) or second[-1].endswith(first[-1]))


class ShapeIndex:
    """Finds the shapes that a text fits without trying each: a shape is filed under its longest known piece."""

    def __init__(self, shapes: Iterable[str]) -> None:
        self._exact: set[str] = set()
        self._by_anchor: dict[str, list[str]] = defaultdict(list)
        for shape in dict.fromkeys(shapes):
            if is_exact(shape):
                self._exact.add(shape)
            else:
                self._by_anchor[max(_WILDCARD.split(shape), key=len)[-_ANCHOR_LENGTH:]].append(shape)
        self._lengths = sorted({len(anchor) for anchor in self._by_anchor} - {0})

    def fitting(self, text: str) -> list[str]:
        found = [text] if text in self._exact else []
        if self._by_anchor:
            pieces = [text[at : at + length] for length in self._lengths for at in range(len(text) - length + 1)]
            for anchor in dict.fromkeys(filter(self._by_anchor.__contains__, ["", *pieces])):
                found += [shape for shape in self._by_anchor[anchor] if shape == ANYTHING or fits(shape, text)]
        return found
