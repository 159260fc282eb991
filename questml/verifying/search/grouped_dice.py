"""Every way in which the dice of a turn can fall, with faces that no question tells apart taken as one."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from questml.engine.dice import Dice, every_outcome
from questml.expressions.values import as_number
from questml.verifying.reduction.dependencies import DiceUses

Result = TypeVar("Result")


class GroupedDice:
    """Shows the lowest face of each group. `chance` is that of the groups so far, and `results` has the faces."""

    def __init__(self, uses: DiceUses) -> None:
        self._uses = uses
        self._groups: dict[tuple[int, int], Sequence[int]] = {}
        self._picker: Dice | None = None
        self.state = 0
        self.chance = 1.0
        self.results: list[int] = []

    def another(self) -> "GroupedDice":
        """For what is tried in the middle of one fall of these."""
        return GroupedDice(self._uses)

    def every_fall(self, action: Callable[[], Result]) -> Iterator[Result]:
        """Run an action that rolls these dice, once for each way in which they can fall."""

        def once(picker: Dice) -> Result:
            self._picker, self.chance, self.results = picker, 1.0, []
            return action()

        return (result for result, _ in every_outcome(once))

    def roll(self, low: int, high: int) -> int:
        if (starts := self._groups.get((low, high))) is None:
            starts = self._groups[low, high] = self._starts(low, high)
        group = self._picker.roll(0, len(starts) - 1) if self._picker and len(starts) > 1 else 0
        end = starts[group + 1] if group + 1 < len(starts) else high + 1
        self.chance *= (end - starts[group]) / (high + 1 - low)
        self.results.append(starts[group])
        return starts[group]

    def _starts(self, low: int, high: int) -> Sequence[int]:
        questions = self._uses.written.get((low, high), ())
        if any(least <= low and high <= most for least, most in self._uses.computed) or not all(
            each.kind in ("equal", "order", "truth") and math.isfinite(each.high - each.low) for each in questions
        ):
            return range(low, high + 1)
        numbers = {as_number(constant) for each in questions for constant in each.constants or (0.0,)}
        cuts = {cut for number in numbers for cut in (math.ceil(number), math.floor(number) + 1)}
        return [low, *sorted(cut for cut in cuts if low < cut <= high)]
