"""Choosing edits of a way by their expected effects, without playing them.

It is a local search in the manner of WalkSAT: take a condition that is not met, and make the edit that helps it while
doing least harm to the others.
"""

import math
from collections.abc import Sequence
from itertools import product
from random import Random
from typing import Final

from questml.engine.run import Run
from questml.testing.search.guided.detours import Effect, WayEdit, number_in
from questml.testing.search.guided.distance import Requirement

_MOST_EDITS: Final = 400
_PATIENCE: Final = 6
_FEW_COMPARED: Final = 3
_MOST_COMPARED: Final = 12
_MOST_WORK: Final = 2000


class Planner:
    """`run` holds the values as they are expected to be. `work` counts how often a requirement was worked out."""

    def __init__(self, run: Run, requirements: Sequence[Requirement], random: Random) -> None:
        self._run = run
        self._requirements = requirements
        self._random = random
        self.work = 0
        self.gap = sum(map(self._gap, requirements))

    def plan(self, edits: Sequence[WayEdit]) -> list[WayEdit]:
        """The edits after which the least is missing; `gap` then tells how much."""
        chosen, best, values = list[WayEdit](), 0, self._run.recent
        while len(chosen) < min(best + _PATIENCE, _MOST_EDITS):
            if not (unmet := [each for each in self._requirements if self._gap(each)]):
                break
            self._random.shuffle(unmet)
            helpful: list[WayEdit] = []
            for requirement in unmet:
                helpful = helpful or self._helping(requirement, edits)
            if not (helpful := helpful or self._any(unmet[0], edits)):
                break
            gap, edit = self._least_harmful(helpful, sum(map(self._gap, unmet)))
            values |= self._values_with(edit.effect)
            chosen.append(edit)
            edits = [each for each in edits if not each.overlaps(edit)] if edit.stop > edit.start else edits
            if gap < self.gap:
                self.gap, best = gap, len(chosen)
        return chosen[:best]

    def can_be_met(self) -> bool:
        """Whether it finds values that would do, if the variables could hold any."""
        return all(self._can_meet(each) for each in self._requirements)

    def _can_meet(self, requirement: Requirement) -> bool:
        """By itself. Each variable in turn is moved by steps that double while they help, and then begin anew."""
        values, gap, before = self._run.recent, self._gap(requirement), math.inf
        while 0 < gap < before and self.work < _MOST_WORK:
            before = gap
            for key, step in product(requirement.keys, (1.0, -1.0, True, None)):
                while gap and (after := self._gap_with({key: step}, [requirement])) < gap:
                    values |= self._values_with({key: step})
                    gap, step = after, step * 2 if type(step) is float else step
        return not gap

    def _helping(self, requirement: Requirement, edits: Sequence[WayEdit]) -> list[WayEdit]:
        """Those that bring it nearest and, of equals, change least."""
        values, now, keys = self._run.recent, self._gap(requirement), requirement.keys
        before = {key: self._run.get(key) for key in keys}
        ranked: list[tuple[float, float, float, int]] = []
        gaps: dict[tuple[object, ...], float] = {}
        for index, edit in enumerate(edits):
            effect = edit.effect
            if any(key in effect for key in keys):
                if (gap := gaps.get(same := tuple([effect.get(key, 0) for key in keys]))) is None:
                    values |= self._values_with({key: effect[key] for key in keys if key in effect})
                    gap = gaps[same] = self._gap(requirement)
                    values |= before
                if gap < now:
                    ranked.append((gap, sum(map(abs, map(number_in, same))), self._random.random(), index))
        return [edits[each[3]] for each in sorted(ranked)[:_MOST_COMPARED]]

    def _least_harmful(self, edits: list[WayEdit], now: float) -> tuple[float, WayEdit]:
        """The best of the first few, or of more if none of those is a gain."""
        best = math.inf, edits[0]
        for count, edit in enumerate(edits, 1):
            if (gap := self._gap_with(edit.effect, self._requirements)) < best[0]:
                best = gap, edit
            if count >= _FEW_COMPARED and best[0] < now:
                break
        return best

    def _any(self, requirement: Requirement, edits: Sequence[WayEdit]) -> list[WayEdit]:
        """Where no edit helps by itself, two may together: 5 up and 4 down make 1."""
        edits = [edit for edit in edits if not edit.effect.keys().isdisjoint(requirement.keys)]
        return self._random.sample(edits, min(len(edits), 2))

    def _values_with(self, effect: Effect) -> Effect:
        get = self._run.get
        return {key: number_in(get(key)) + step if type(step) is float else step for key, step in effect.items()}

    def _gap_with(self, effect: Effect, requirements: Sequence[Requirement]) -> float:
        values, before = self._run.recent, {key: self._run.get(key) for key in effect}
        values |= self._values_with(effect)
        gap = sum(map(self._gap, requirements))
        values |= before
        return gap

    def _gap(self, requirement: Requirement) -> float:
        self.work += 1
        return requirement.gap(self._run)
