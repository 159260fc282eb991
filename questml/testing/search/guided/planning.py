"""Choosing edits of a way by their expected effects, without playing them.

It is a local search in the manner of WalkSAT: take a condition that is not met, and make the edit that helps it while
doing least harm to the others.
"""

from collections.abc import Sequence
from random import Random

from questml.engine.run import Run
from questml.expressions.values import Fault
from questml.testing.search.guided.detours import Effect, WayEdit, number_in
from questml.testing.search.guided.objectives import FAR, Requirement

_MOST_EDITS = 400
_PATIENCE = 6
_COMPARED = 4
_FREE_STEPS = [sign * 4.0**power for power in range(7) for sign in (1, -1)]


class Planner:
    """`run` holds the values as they are expected to be. `work` counts how often a requirement was worked out."""

    def __init__(self, run: Run, requirements: Sequence[Requirement], random: Random) -> None:
        self._run = run
        self._requirements = requirements
        self._random = random
        self.work = 0
        self.gap = sum(map(self._gap, requirements))

    def plan(self, edits: Sequence[WayEdit]) -> list[WayEdit]:
        """The edits after which the least is missing; `gap` then tells how much. None, if none help."""
        chosen, best, values = list[WayEdit](), 0, self._run.recent
        while self.gap and len(chosen) < min(best + _PATIENCE, _MOST_EDITS):
            unmet = [each for each in self._requirements if self._gap(each)]
            self._random.shuffle(unmet)
            helpful = next(filter(None, (self._helping(each, edits) for each in unmet)), None)
            if not (helpful := helpful or self._any(unmet[0], edits)):
                break
            gap, _, edit = min([(self._gap_with(each.effect), rank, each) for rank, each in enumerate(helpful)])
            values |= self._values_with(edit.effect)
            chosen.append(edit)
            edits = [each for each in edits if not each.overlaps(edit)] if edit.stop > edit.start else edits
            if gap < self.gap:
                self.gap, best = gap, len(chosen)
        return chosen[:best]

    def can_be_met(self) -> bool:
        """Whether it finds values that would do, if the variables could hold any."""
        keys = dict.fromkeys(key for each in self._requirements for key in each.keys)
        self.plan([WayEdit(0, 0, (), {key: step}) for key in keys for step in (True, None, *_FREE_STEPS)])
        return not self.gap

    def _helping(self, requirement: Requirement, edits: Sequence[WayEdit]) -> list[WayEdit]:
        """The few that bring it nearest and, of equals, change least."""
        values, now, keys = self._run.recent, self._gap(requirement), requirement.keys
        before, ranked = {key: self._run.get(key) for key in keys}, []
        gaps: dict[tuple[object, ...], float] = {}
        for edit in edits:
            effect = edit.effect
            if not effect.keys().isdisjoint(keys):
                if (gap := gaps.get(same := tuple([effect.get(key, 0) for key in keys]))) is None:
                    values |= self._values_with({key: effect[key] for key in keys if key in effect})
                    gap = gaps[same] = self._gap(requirement)
                    values |= before
                if gap < now:
                    ranked.append((gap, sum(map(abs, map(number_in, same))), self._random.random(), edit))
        return [each[-1] for each in sorted(ranked, key=lambda each: each[:3])[:_COMPARED]]

    def _any(self, requirement: Requirement, edits: Sequence[WayEdit]) -> list[WayEdit]:
        """Where no edit helps by itself, two may together: 5 up and 4 down make 1."""
        edits = [edit for edit in edits if not edit.effect.keys().isdisjoint(requirement.keys)]
        return self._random.sample(edits, min(len(edits), 2))

    def _values_with(self, effect: Effect) -> Effect:
        get = self._run.get
        return {key: number_in(get(key)) + step if type(step) is float else step for key, step in effect.items()}

    def _gap_with(self, effect: Effect) -> float:
        values, before = self._run.recent, {key: self._run.get(key) for key in effect}
        values |= self._values_with(effect)
        gap = sum(map(self._gap, self._requirements))
        values |= before
        return gap

    def _gap(self, requirement: Requirement) -> float:
        self.work += 1
        try:
            return requirement.gap(self._run)
        except Fault:
            return FAR
