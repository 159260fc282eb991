"""The graph that a search leaves, as NumPy arrays."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from questml.verifying.search.breadth_first import ROOT, BreadthFirstSearch

Numbers = NDArray[np.int32]
Flags = NDArray[np.bool_]
Chances = NDArray[np.float64]


class PositionGraph:
    """A position has moves, and a move has edges: one for each position that its dice may lead to.

    `sources` and `targets` have the two ends of each edge, and `owners` the position of each move.
    """

    def __init__(self, search: BreadthFirstSearch) -> None:
        self.size = len(search.packed)
        self.done = search.done
        self._distributions = list(search.stepper.distributions)
        self._widths = np.array([len(distribution.chances) for distribution in self._distributions], np.int32)
        ends = np.asarray(search.move_ends, np.int32)
        move_counts = np.concatenate([ends[:1], ends[1:] - ends[:-1]])
        # A search that was cut short may have begun on one more position.
        self._kinds = np.asarray(search.distributions, np.int32)[: search.move_ends[-1]]
        self.owners = np.repeat(np.arange(self.done, dtype=np.int32), move_counts)
        self.sources = np.repeat(self.owners, self._widths[self._kinds])
        self.targets = np.asarray(search.targets, np.int32)[: len(self.sources)]
        self.endings = (np.flatnonzero(move_counts[ROOT:] == 0) + ROOT).astype(np.int32)

    @cached_property
    def moves(self) -> Numbers:
        """The move of each edge."""
        return np.repeat(np.arange(len(self.owners), dtype=np.int32), self._widths[self._kinds])

    @cached_property
    def is_plain(self) -> Flags:
        """For each move, whether a player who picks at random may make it."""
        return np.array([distribution.plain for distribution in self._distributions], np.bool_)[self._kinds]

    @cached_property
    def outcomes(self) -> Any:
        """A sparse matrix with the chance that each move leads to each position."""
        chances = np.array([chance for distribution in self._distributions for chance in distribution.chances])
        widths = self._widths[self._kinds]
        ends, distribution_ends = np.cumsum(widths, dtype=np.int32), np.cumsum(self._widths, dtype=np.int32)
        own = np.arange(len(self.targets), dtype=np.int32) + np.repeat(distribution_ends[self._kinds] - ends, widths)
        starts = np.concatenate([np.zeros(1, np.int32), ends])
        return csr_array((chances[own], self.targets.copy(), starts), shape=(len(self.owners), self.size))

    def toward(self, goals: Numbers, edges: Flags | None = None) -> Numbers:
        """For each position, the next on a shortest way to a goal along these edges; negative if there is no way."""
        sources, targets = (each if edges is None else each[edges] for each in (self.sources, self.targets))
        return ways_toward(goals, sources, targets, self.size)


def ways_toward(goals: Numbers, sources: Numbers, targets: Numbers, size: int) -> Numbers:
    """A goal itself has `size`, which is the number of an added node that all goals lead to."""
    rows = np.concatenate([targets, np.full(len(goals), size, np.int32)], dtype=np.int32)
    columns = np.concatenate([sources, goals], dtype=np.int32)
    backward = csr_array((np.ones(len(rows), np.bool_), (rows, columns)), shape=(size + 1, size + 1))
    del rows, columns
    onward: Numbers = breadth_first_order(backward, size)[1]
    return onward[:size]
