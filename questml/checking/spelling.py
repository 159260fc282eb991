"""Names that are typos for one another, found in time that grows linearly with their number."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from questml.diagnostics import nearest
from questml.expressions.values import name_key

_MOST_COMPARISONS = 300_000
_NEIGHBOURS = 6
_LONGEST = 60
_WORD = re.compile(r"[^\W_]+")
# Letters that number things, as in `playerAScore` and `enemyXPos`.
_SERIES = ("abc", "xyz")


def squeezed(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.lower())


class Speller:
    """Suggests the nearest of some names. Once that has cost much, it looks only at those that start or end alike."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(dict.fromkeys(names))
        self._comparisons = 0
        self._answers: dict[str, str | None] = {}

    def knows(self, name: str) -> bool:
        return name_key(name) in self._keys

    def nearest(self, name: str) -> str | None:
        if name not in self._answers:
            is_cheap = self._comparisons < _MOST_COMPARISONS
            self._comparisons += len(self._names)
            self._answers[name] = nearest(name, self._names if is_cheap else self._neighbours(name))
        return self._answers[name]

    def suggestion(self, name: str) -> str | None:
        """The nearest name, if an author could have written this one for it."""
        close = self.nearest(name)
        return close if close and _is_plausible(name, close) else None

    def cure(self, name: str, otherwise: str) -> str:
        close = self.suggestion(name)
        return otherwise if close is None else f'did you mean "{close}"?'

    @cached_property
    def _keys(self) -> set[str]:
        return set(map(name_key, self._names))

    @cached_property
    def _sorted(self) -> dict[int, list[tuple[str, str]]]:
        return {way: sorted((squeezed(name)[::way], name) for name in self._names) for way in (1, -1)}

    def _neighbours(self, name: str) -> Iterator[str]:
        for way, entries in self._sorted.items():
            at = bisect_left(entries, (squeezed(name)[::way], ""))
            yield from (each for _, each in entries[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS])


def _is_plausible(one: str, other: str) -> bool:
    """The words that they do not share are only missing from one, or are misspelt. Another number is no typo."""
    from rapidfuzz.distance import OSA

    ours, theirs = (_WORD.findall(name[:_LONGEST].lower()) for name in (one, other))
    first, second = ("".join(w for w in own if w not in rest) for own, rest in ((ours, theirs), (theirs, ours)))
    if not first or not second or squeezed(one) == squeezed(other):
        return True
    length = max(len(first), len(second))
    same_numbers = re.findall(r"\d", first) == re.findall(r"\d", second)
    return same_numbers and OSA.distance(first, second) <= length // 3


def near_pairs(keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each name with a few earlier ones that are the same but for spaces, or for a letter dropped from either."""
    filed: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        letters = squeezed(key)[:_LONGEST]
        variants = [letters, *(letters[:at] + letters[at + 1 :] for at, each in enumerate(letters) if each.isalpha())]
        earlier: dict[str, None] = {}
        for variant in dict.fromkeys(variants):
            earlier |= dict.fromkeys(filed[variant][:_NEIGHBOURS])
            filed[variant].append(key)
        yield from ((key, other) for other in earlier)


def differ_by_spaces(one: str, other: str) -> bool:
    """`room 1 12` and `room 11 2` differ by more."""
    return squeezed(one) == squeezed(other) and re.findall(r"\d+", one) == re.findall(r"\d+", other)


def is_typo(one: str, other: str, *, surely: bool = False) -> bool:
    """Whether two names differ by spaces, by a letter, or by two letters swapped.

    `surely` leaves out the differences that commonly make another word: `cat` and `hat`, `plane` and `planet`.
    """
    if differ_by_spaces(one, other):
        return True
    start = _common_length(one, other)
    end = _common_length(one[start:][::-1], other[start:][::-1])
    first, second = one[start : len(one) - end], other[start : len(other) - end]
    is_swap = len(first) == 2 and first == second[::-1]
    if not (is_swap or max(len(first), len(second)) == 1) or not (first + second).isalpha():
        return False
    before, after = (len(re.split(r"[\W\d_]", side)[0]) for side in (one[:start][::-1], one[len(one) - end :]))
    if not surely:
        return before + after >= 2
    if len(first) == len(second) == 1 and any(first in series and second in series for series in _SERIES):
        return False
    return before > 0 and (is_swap or after > 0) and before + after >= (2 if is_swap else 6 if first and second else 5)


def _common_length(one: str, other: str) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
