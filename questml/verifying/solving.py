"""`solve`: a short way to a station, or to a scene at which a check holds."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from questml.model.quest import Quest
from questml.verifying.budget import Meter, OutOfBudgetError, ProofBudget, Watcher
from questml.verifying.pacing import SearchPace
from questml.verifying.reasoning.evidence import Evidence
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.ways import find_ways
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Witness, play_witness

_GUIDED_MOVES, _MOST_GUIDED_MOVES = 20_000, 500_000


class Solution(NamedTuple):
    """If it `is_proved`, no way is shorter than `witness` or, without one, there is no way at all."""

    witness: Witness | None
    is_proved: bool
    states: int


def solve(
    quest: Quest,
    goal: Rule,
    *,
    budget: ProofBudget | None = None,
    seed: int = 0,
    watcher: Watcher | None = None,
    walks: Sequence[Witness] = (),
) -> Solution:
    """`goal` is a `reach` rule. `walks` are games to start from."""
    meter = Meter(budget or ProofBudget(), watcher)
    evidence = Evidence(quest, Rules([goal]), meter, seed)
    for walk in walks:
        evidence.note(play_witness(quest, walk))
    try:
        search = BreadthFirstSearch(quest, Focus(evidence.rules), meter.part(meter.left))
    except OutOfBudgetError:
        return Solution(evidence.goals.get(goal), False, 0)
    goals, pace = search.observations.of("goal"), SearchPace(search, meter.budget.seconds)
    search.run("searching", until=lambda: goals or pace.has_had_first_try())
    if not goals and not search.is_complete:
        with suppress(OutOfBudgetError):
            if _is_ruled_out(evidence, goal, walks):
                return Solution(None, True, search.explored)
        way = evidence.goals.get(goal)
        depth = len(way.moves) - 1 if way else None

        def is_done() -> bool:
            return depth is not None and (search.depth >= depth or pace.is_in_vain(depth))

        search.run("searching", until=lambda: goals or is_done() or (way is None and meter.left < meter.spent / 2))
    is_sure = not search.observations.doubts
    if goals:
        return Solution(search.witness(goals[goal.location]), is_sure, search.explored)
    if search.is_complete:
        return Solution(None, True, search.explored)
    if goal not in evidence.goals:
        with suppress(OutOfBudgetError):
            evidence.explore(goal, _MOST_GUIDED_MOVES, walks)
            evidence.shorten(list(evidence.goals.values()))
    way = evidence.goals.get(goal)
    return Solution(way, way is not None and is_sure and len(way.moves) <= search.depth + 1, search.explored)


def _is_ruled_out(evidence: Evidence, goal: Rule, walks: Sequence[Witness]) -> bool:
    """If it is not, the evidence may have gained a way. The solver and the guided walker take turns."""
    quest, meter = evidence.quest, evidence.meter
    for rounds in (1, 3):
        if goal not in evidence.goals:
            settled = find_ways(
                quest,
                evidence.rules,
                [goal],
                seconds=meter.left / 2,
                seed=evidence.seed,
                watcher=meter.watcher,
                rounds=rounds,
            )
            for _, way in settled:
                if way is None:
                    return True
                evidence.note(play_witness(quest, way))
        if goal not in evidence.goals and rounds == 1:
            evidence.explore(goal, _GUIDED_MOVES, walks)
    evidence.shorten(list(evidence.goals.values()))
    return False
