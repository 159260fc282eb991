"""The chance of an ending: for a player who picks at random, and for one who does all to get there."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from questml.verifying.budget import Meter
from questml.verifying.odds.markov_chains import winning_chances
from questml.verifying.search.breadth_first import ROOT
from questml.verifying.search.graph import Chances, Flags, Numbers, PositionGraph

# Finding who is sure to win only saves work, so it is not worth more than this.
_SURE_ROUNDS = 20
_SWEEPS = 50


class Odds:
    """For the graph of a complete search. An ending is the numbers of its positions. Raises OutOfBudgetError."""

    def __init__(self, graph: PositionGraph, meter: Meter) -> None:
        self._graph = graph
        self._meter = meter

    def at_random(self, ending: Numbers) -> float:
        self._meter.check()
        graph = self._graph
        edges = graph.is_plain[graph.moves]
        may_win = graph.toward(ending, edges) >= 0
        may_lose = graph.toward(np.flatnonzero(~may_win).astype(np.int32), edges) >= 0
        if not (may_win[ROOT] and may_lose[ROOT]):
            return float(may_win[ROOT])
        nodes = np.flatnonzero(may_win & may_lose).astype(np.int32)
        return float(self._chances(self._random_steps[nodes], nodes, ~may_lose)[0][ROOT])

    def at_best(self, ending: Numbers) -> float:
        """Starts with the moves that may lead there soonest, and swaps in better ones until there are none."""
        graph = self._graph
        onward = graph.toward(ending)
        is_sure = self._sure_of(ending, onward >= 0)
        if is_sure[ROOT]:
            return 1.0
        nodes = np.flatnonzero((onward >= 0) & ~is_sure).astype(np.int32)
        plan = np.zeros(graph.size, np.int32)
        leading_on = graph.targets == onward[graph.sources]
        plan[graph.sources[leading_on]] = graph.moves[leading_on]
        while True:
            chances, error = self._chances(graph.outcomes[plan[nodes]], nodes, is_sure)
            if not self._improve(plan, chances.copy(), 4 * error + 1e-14):
                return float(chances[ROOT])

    @cached_property
    def _random_steps(self) -> Any:
        graph = self._graph
        moves = np.flatnonzero(graph.is_plain)
        owners = graph.owners[moves]
        shares = 1 / np.bincount(owners)[owners]
        return csr_array((shares, (owners, moves)), shape=(graph.size, len(graph.owners))) @ graph.outcomes

    def _chances(self, steps: Any, nodes: Numbers, is_won: Flags) -> tuple[Chances, float]:
        """`steps` has a row for each of `nodes`. All other positions are won or lost already."""
        is_lost = ~is_won
        is_lost[nodes] = False
        chances = is_won.astype(np.float64)
        chances[nodes], error = winning_chances(steps[:, nodes], steps @ is_won, steps @ is_lost, self._meter)
        return chances, error

    def _sure_of(self, ending: Numbers, is_hopeful: Flags) -> Flags:
        """Positions from which the ending can be reached by moves that risk nothing."""
        graph = self._graph
        for _ in range(_SURE_ROUNDS):
            self._meter.check()
            is_risky = np.zeros(len(graph.owners), np.bool_)
            is_risky[graph.moves[~is_hopeful[graph.targets]]] = True
            is_left = graph.toward(ending, ~is_risky[graph.moves]) >= 0
            if np.array_equal(is_left, is_hopeful):
                return is_left
            is_hopeful = is_left
        is_ending: Flags = np.isin(np.arange(graph.size), ending)
        return is_ending

    def _improve(self, plan: Numbers, chances: Chances, noise: float) -> bool:
        """Only a clear gain counts: a move that is merely as good may go round in a circle."""
        graph, has_changed = self._graph, False
        for _ in range(_SWEEPS):
            self._meter.check()
            prospects = graph.outcomes @ chances
            better = np.flatnonzero(prospects > chances[graph.owners] + noise)
            if not len(better):
                break
            better = better[np.argsort(prospects[better], kind="stable")]
            owners, last = np.unique(graph.owners[better[::-1]], return_index=True)
            best = better[::-1][last]
            has_changed = has_changed or not np.array_equal(plan[owners], best)
            plan[owners], chances[owners] = best, prospects[best]
        return has_changed
