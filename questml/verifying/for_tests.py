"""The solver as `questml test` uses it, for what its search has left open."""

from collections.abc import Callable, Iterator, Sequence

from questml.model.quest import Quest
from questml.testing.leftovers import Target
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Witness


def settle(
    quest: Quest, rules: Rules, targets: Sequence[Target], seconds: float, seed: int, tick: Callable[[], None]
) -> Iterator[tuple[Target, Witness | None]]:
    """Each gets one short try. A goal that is still open then gets all that `solve` can do."""
    from questml.verifying.budget import Meter, ProofBudget
    from questml.verifying.solving import solve
    from questml.verifying.ways import find_ways

    def watcher(_activity: str, _used: float) -> None:
        tick()

    meter = Meter(ProofBudget(seconds=seconds))
    goals = [each for each in targets if isinstance(each, Rule) and each.kind == "reach"]
    for target, way in find_ways(quest, rules, targets, seconds=seconds / 2, seed=seed, watcher=watcher, rounds=1):
        goals = [goal for goal in goals if goal is not target]
        yield target, way
    for number, goal in enumerate(goals):
        if meter.left > 0:
            budget = ProofBudget(seconds=meter.left / min(len(goals) - number, 2))
            way, is_proved, _ = solve(quest, goal, budget=budget, seed=seed, watcher=watcher)
            if way is not None or is_proved:
                yield goal, way
