"""How far to count positions before reasoning about them, and whether to go on after. No clock has a say in it."""

import math

from questml.verifying.search.breadth_first import BreadthFirstSearch

# Work is counted in moves that are looked up. About a million take a second.
_WORK_OF_A_PLAYED_MOVE = 60
_WORK_A_SECOND = 1_000_000
# Of the budget.
_FIRST_SHARE, _SECOND_SHARE, _THIRD_SHARE = 0.015, 0.08, 0.2
_LAYERS = 3
_FAR_BEYOND = 1000


class SearchPace:
    """Its questions are for `until`. `totals` has the number of positions that were known after each layer."""

    def __init__(self, search: BreadthFirstSearch, seconds: float) -> None:
        self._search = search
        self._allowed = seconds * _WORK_A_SECOND
        self._totals: list[int] = []

    def _work(self) -> int:
        search = self._search
        self._totals += [len(search.packed)] * (search.depth + 1 - len(self._totals))
        return len(search.targets) + _WORK_OF_A_PLAYED_MOVE * search.moves_played

    def has_had_first_try(self) -> bool:
        return self._work() > _FIRST_SHARE * self._allowed

    def is_in_vain(self, depth: int, *, goes_deeper: bool = True) -> bool:
        """Whether it is unlikely to get to this depth, and if it `goes_deeper` to the end, within the budget."""
        work = self._work()
        room = self._allowed / max(work, 1) * len(self._search.packed)
        if self._foreseen(depth - self._search.depth) > _FAR_BEYOND * room:
            return True
        layers = 100 * max(self._search.depth, 1) if goes_deeper else depth - self._search.depth
        # The longer it has gone on, the less it may count on its growth slowing down.
        foreseen = self._foreseen(layers, slows_down=work < _THIRD_SHARE * self._allowed)
        return work > _SECOND_SHARE * self._allowed and foreseen > room / 2

    def _foreseen(self, layers: int, *, slows_down: bool = False) -> float:
        """The positions after so many more layers, if these grow as the latest have, or their growth keeps slowing."""
        stride = max(_LAYERS, len(self._totals) // 5)
        if len(self._totals) <= 3 * stride:
            return math.inf if slows_down else 0
        ends = self._totals[-3 * stride - 1 :: stride]
        oldest, older, size = (math.log(max(ends[at + 1] - ends[at], 1)) for at in range(3))
        growth, total = size - older, float(ends[-1])
        slowing = min(0, growth - (older - oldest)) if slows_down else 0
        for _ in range(layers // stride):
            growth += slowing
            size += growth
            total += math.exp(min(size, 100))
        return total
