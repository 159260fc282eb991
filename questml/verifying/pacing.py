"""How far to count positions before reasoning about them, and whether to go on after. No clock has a say in it."""

import math

from questml.verifying.search.breadth_first import BreadthFirstSearch

# Work is counted in moves that are looked up. About a million take a second.
_WORK_OF_A_PLAYED_MOVE = 60
_WORK_A_SECOND = 1_000_000
# Of the budget.
_FIRST_SHARE, _SECOND_SHARE, _THIRD_SHARE = 0.015, 0.025, 0.25
_LAYERS = 3
_FAR_BEYOND = 1000
_BEYOND_RANDOM_GAMES = 1.25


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

    def may_finish(self, distance: int, longest_game: int) -> bool:
        """Some station is `distance` moves away, and no game played at random was longer than `longest_game`.

        Where those tell nothing, the search is taken to be half-way down.
        """
        depth, ends = self._search.depth, (longest_game, math.ceil(_BEYOND_RANDOM_GAMES * longest_game))
        end = min(each for each in (*ends, 2 * abs(depth)) if each >= depth)
        return not self.is_in_vain(max(distance, end))

    def is_in_vain(self, depth: int) -> bool:
        """Whether it is unlikely to get to this depth within the budget."""
        work = self._work()
        room = self._allowed / max(work, 1) * len(self._search.packed)
        if len(self._totals) <= 3 * _LAYERS:
            return work > _THIRD_SHARE * self._allowed
        most = room if work > _SECOND_SHARE * self._allowed else _FAR_BEYOND * room
        return self._foreseen(depth - self._search.depth) > most

    def _foreseen(self, layers: int) -> float:
        """The positions after so many more layers, if these grow as the latest have, or their growth keeps slowing."""
        stride = max(_LAYERS, len(self._totals) // 5)
        ends = self._totals[-3 * stride - 1 :: stride]
        oldest, older, size = (math.log(max(ends[at + 1] - ends[at], 1)) for at in range(3))
        growth, total = size - older, float(ends[-1])
        slowing = min(0, growth - (older - oldest))
        for _ in range(layers // stride):
            growth += slowing
            size += growth
            total += math.exp(min(size, 100))
        return total
