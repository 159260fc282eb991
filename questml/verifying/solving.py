"""`solve`: the shortest way to a station, or to a scene at which a check holds."""

from contextlib import suppress
from typing import NamedTuple

from questml.model.quest import Quest
from questml.verifying.budget import Meter, OutOfBudgetError, ProofBudget, Watcher
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Witness

# Of the time. The rest is kept for the guided walker.
_SHARE_FOR_SEARCH = 0.6


class Solution(NamedTuple):
    """If it `is_proved`, no way is shorter than `witness` or, without one, there is no way at all."""

    witness: Witness | None
    is_proved: bool
    states: int


def solve(
    quest: Quest, goal: Rule, *, budget: ProofBudget | None = None, seed: int = 0, watcher: Watcher | None = None
) -> Solution:
    """`goal` is a `reach` rule."""
    meter, states, depth = Meter(budget or ProofBudget(), watcher), 0, -1
    with suppress(OutOfBudgetError):
        search = BreadthFirstSearch(quest, Focus(Rules([goal])), meter.part(meter.left * _SHARE_FOR_SEARCH))
        goals = search.observations.of("goal")
        search.run("searching", until=lambda: goals)
        states, is_sure = search.explored, not search.observations.doubts
        if goals:
            return Solution(search.witness(goals[goal.location]), is_sure, states)
        if search.is_complete:
            return Solution(None, True, states)
        depth = search.depth if is_sure else -1

    from questml.testing.search.phases import find_way

    witness = find_way(quest, goal, seed=seed, seconds=max(meter.left, meter.budget.seconds * (1 - _SHARE_FOR_SEARCH)))
    return Solution(witness, witness is not None and len(witness.moves) <= depth + 1, states)
