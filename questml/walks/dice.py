"""Dice for testing: they show what they are told to, or the faces that a quest is likely to care about."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random
from typing import Final

# A die with more faces than this is sampled, not gone through.
FEW_FACES: Final = 20


class FittingDice:
    """Shows the given results in order, each moved to the nearest face of its die; after those, `otherwise` picks."""

    __slots__ = ("otherwise", "results", "shown", "state")

    def __init__(self, results: Sequence[int] = (), otherwise: Callable[[int, int], int] = min) -> None:
        self.results = results
        self.otherwise = otherwise
        self.shown: list[int] = []
        self.state = 0

    def roll(self, low: int, high: int) -> int:
        if self.state < len(self.results):
            result = min(max(self.results[self.state], low), high)
        else:
            result = self.otherwise(low, high)
        self.shown.append(result)
        self.state += 1
        return result


class Faces:
    """Picks among a die's faces, favouring its ends and those at or beside the quest's constants."""

    def __init__(self, constants: Iterable[float], random: Random) -> None:
        self._marked = sorted({round(constant) + step for constant in constants for step in (-1, 0, 1)})
        self._random = random
        self._boundary_faces: dict[tuple[int, int], list[int]] = {}

    def note_boundary(self, low: int, high: int, face: int) -> None:
        """Some check turns on this face."""
        if face not in (known := self._boundary_faces.setdefault((low, high), [])):
            known.append(face)

    def at_boundary(self, low: int, high: int) -> int:
        known = self._boundary_faces.get((low, high))
        if not known:
            return self.loaded(low, high)
        beside = self._random.choice((-1, 1)) if self._random.random() < 0.15 else 0
        return min(max(self._random.choice(known) + beside, low), high)

    def fair(self, low: int, high: int) -> int:
        return self._random.randint(low, high)

    def loaded(self, low: int, high: int) -> int:
        luck = self._random.random()
        if luck < 0.25:
            return low if luck < 0.125 else high
        if luck < 0.6 and high - low >= FEW_FACES:
            first, last = bisect_left(self._marked, low), bisect_right(self._marked, high)
            if first < last:
                return self._marked[self._random.randrange(first, last)]
        return self._random.randint(low, high)

    def leaning(self, end: Callable[[int, int], int], low: int, high: int) -> int:
        """Mostly one end, which takes a sum of many dice to where fair ones never bring it."""
        return end(low, high) if self._random.random() < 0.8 else self.fair(low, high)

    def some_way(self) -> Callable[[int, int], int]:
        """One of the ways to roll, to keep to for a while."""
        if self._random.random() < 0.1:
            return partial(self.leaning, self._random.choice((min, max)))
        return self._random.choice((self.fair, self.loaded, self.at_boundary))

    def worth_trying(self, low: int, high: int) -> Sequence[int]:
        if high - low < FEW_FACES:
            return range(low, high + 1)
        marked = self._marked[bisect_left(self._marked, low) : bisect_right(self._marked, high)]
        if len(marked) > FEW_FACES:
            marked = self._random.sample(marked, FEW_FACES)
        return sorted({low, high, self.fair(low, high), *marked})
