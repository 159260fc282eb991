"""A position as one whole number, in which each thing that can matter has a few bits.

Nobody knows beforehand which names and values will come up, so a slot is given more bits when it runs out of them.
They are taken from the top, where older numbers have zeros, which leaves those valid.
"""

import math
import sys
from collections.abc import Hashable, Sequence
from typing import Any

from questml.verifying.reduction.facts import Question

_BYTES_A_VALUE = 250


class BitAllocator:
    """Hands out bits. Masks that were put together at a smaller `width` are out of date."""

    def __init__(self) -> None:
        self.width = 0
        self.bytes_held = 0

    def take(self, count: int) -> list[int]:
        self.width += count
        return [1 << bit for bit in range(self.width - count, self.width)]


class BitSlot:
    """The bits of one variable. `values` has a value for each pattern of them; no bit at all means unset.

    `facts` are those that keep it alive. It `is_inexact` once it has taken one number for another.
    """

    __slots__ = ("_bits", "_high", "_layout", "_low", "_patterns", "_period", "facts", "is_inexact", "mask", "values")

    def __init__(self, layout: BitAllocator, facts: int = 0, questions: Sequence[Question] = (Question(),)) -> None:
        self.facts = facts
        self.mask = 0
        self.values: dict[int, Any] = {0: None}
        self.is_inexact = False
        self._layout = layout
        self._bits: list[int] = []
        self._patterns: dict[Hashable, int] = {None: 0}
        self._low = min(question.low for question in questions)
        self._high = max(question.high for question in questions)
        self._period = math.lcm(*(question.period for question in questions))

    def pattern(self, value: Hashable) -> int:
        kind = self._kind(value) if type(value) is float else value
        if (pattern := self._patterns.get(kind)) is None:
            pattern = self._patterns[kind] = self._next_pattern()
            self.values[pattern] = value
            self._layout.bytes_held += _BYTES_A_VALUE + sys.getsizeof(value)
        elif type(value) is float and self.values[pattern] != value:
            self.is_inexact = True
        return pattern

    def _kind(self, number: float) -> Hashable:
        """The same for numbers that answer all questions alike, and never equal to True, as 1.0 is."""
        if number > self._high:
            return "above", number % self._period if self._period > 1 else 0
        return ("below", 0) if number < self._low else ("exactly", number)

    def _next_pattern(self) -> int:
        number = len(self.values)
        if number >> len(self._bits):
            self._bits += self._layout.take(min(max(len(self._bits), 1), 4))
            self.mask = sum(self._bits)
        return sum(bit for place, bit in enumerate(self._bits) if number >> place & 1)
