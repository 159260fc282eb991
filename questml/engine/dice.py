"""Dice: seeded, supplied by the caller, or gone through one outcome after another."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple, Protocol, TypeVar

from questml.diagnostics import MoveError

_SPAN: Final = 1 << 64
_MASK: Final = _SPAN - 1

Result = TypeVar("Result")


class Roll(NamedTuple):
    low: int
    high: int
    result: int


class Dice(Protocol):
    """Setting `state` back to an earlier value makes the same rolls come again."""

    state: int

    def roll(self, low: int, high: int) -> int: ...


class SeededDice:
    """SplitMix64, whose state starts as the seed modulo 2^64.

    A die with n faces shows `low + draw mod n`. A draw among the last `2^64 mod n` would favour the low faces, and
    is drawn again.
    """

    __slots__ = ("state",)

    def __init__(self, seed: int) -> None:
        self.state = seed & _MASK

    def roll(self, low: int, high: int) -> int:
        faces = high - low + 1
        while True:
            draw = self.state = (self.state + 0x9E3779B97F4A7C15) & _MASK
            draw = ((draw ^ (draw >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
            draw = ((draw ^ (draw >> 27)) * 0x94D049BB133111EB) & _MASK
            draw ^= draw >> 31
            face = draw % faces
            if draw - face <= _SPAN - faces:
                return low + face


class SuppliedDice:
    """Shows the given results in order; `state` counts those used."""

    def __init__(self, results: Iterable[int]) -> None:
        self.results = tuple(results)
        self.state = 0

    def roll(self, low: int, high: int) -> int:
        if self.state >= len(self.results):
            raise MoveError(f"the rolls have run out after {self.state}; give one more, from {low} to {high}")
        result = self.results[self.state]
        if not low <= result <= high:
            raise MoveError(f"roll {self.state + 1} is {result}, but that die shows {low} to {high}")
        self.state += 1
        return result


class _Odometer:
    """Repeats the rolls that it holds, and shows the lowest face of any die beyond them."""

    def __init__(self) -> None:
        self.rolls: list[Roll] = []
        self.state = 0

    def roll(self, low: int, high: int) -> int:
        if self.state == len(self.rolls):
            self.rolls.append(Roll(low, high, low))
        self.state += 1
        return self.rolls[self.state - 1].result

    def advance(self) -> bool:
        while self.rolls and self.rolls[-1].result == self.rolls[-1].high:
            self.rolls.pop()
        if self.rolls:
            self.rolls[-1] = self.rolls[-1]._replace(result=self.rolls[-1].result + 1)
        self.state = 0
        return bool(self.rolls)


def every_outcome(action: Callable[[Dice], Result]) -> Iterator[tuple[Result, tuple[Roll, ...]]]:
    """Run an action once for each way its dice can fall, also where one roll decides which dice follow."""
    dice = _Odometer()
    while True:
        yield action(dice), tuple(dice.rolls)
        if not dice.advance():
            return
