"""Texts of which only a part is known.

A shape is a string in which a few control characters, which no quest can hold, are wildcards.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from questml.expressions.nodes import Expression, Literal, Template, written_key
from questml.expressions.values import as_text, name_key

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
    if is_exact(one) or is_exact(other):
        return fits(other, one) if is_exact(one) else fits(one, other)
    first, second = (_WILDCARD.split(shape.replace(UNSET, "0")) for shape in (one, other))
    starts = first[0].startswith(second[0]) or second[0].startswith(first[0])
    return starts and (first[-1].endswith(second[-1]) or second[-1].endswith(first[-1]))


def shape_of(name: Expression) -> str:
    """A written name's key. Of a computed one, only the written ends are known."""
    if (key := written_key(name)) is not None:
        return key
    parts = name.parts if isinstance(name, Template) else (name,)
    first, last = (as_text(part.value) if isinstance(part, Literal) else "" for part in (parts[0], parts[-1]))
    # A letter that touches a value may combine with it, or change its lower case.
    start = name_key(first)[: None if first[-1:].isspace() else -1]
    end = name_key(last)[0 if last[:1].isspace() else 1 :]
    return start.strip() + ANYTHING + end.strip()


class ShapeIndex:
    """A growing set of shapes. Each is filed under its longest known piece, so a text need not be tried on all."""

    def __init__(self, shapes: Iterable[str] = ()) -> None:
        self._shapes: set[str] = set()
        self._by_anchor: dict[str, list[str]] = defaultdict(list)
        self._lengths: list[int] = []
        self._overlapping: dict[str, list[str]] = {}
        for shape in shapes:
            self.add(shape)

    def add(self, shape: str) -> None:
        if shape not in self._shapes:
            self._shapes.add(shape)
            self._overlapping.clear()
            if not is_exact(shape):
                anchor = max(_WILDCARD.split(shape), key=len)[-_ANCHOR_LENGTH:]
                self._by_anchor[anchor].append(shape)
                self._lengths = sorted({*self._lengths, len(anchor)} - {0})

    def fitting(self, text: str) -> list[str]:
        found = [text] if text in self._shapes and is_exact(text) else []
        if self._by_anchor:
            pieces = [text[at : at + length] for length in self._lengths for at in range(len(text) - length + 1)]
            for anchor in dict.fromkeys(filter(self._by_anchor.__contains__, ["", *pieces])):
                found += [shape for shape in self._by_anchor[anchor] if shape == ANYTHING or fits(shape, text)]
        return found

    def overlapping(self, shape: str) -> list[str]:
        """Those that may stand for the same key as this one. No name is one of the engine's own keys."""
        if shape not in self._overlapping:
            found = self.fitting(shape) if is_exact(shape) else [it for it in self._shapes if may_overlap(shape, it)]
            self._overlapping[shape] = sorted(it for it in found if it.startswith(" ") == shape.startswith(" "))
        return self._overlapping[shape]
