"""Ways that play is unlikely to come upon, found by the solver, for `solve`, `test` and the preview."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from questml.engine.scene import Scene
from questml.model.quest import Quest
from questml.model.steps import Choice, Option
from questml.testing.leftovers import Target
from questml.verifying.budget import Meter, OutOfBudgetError, ProofBudget, Watcher
from questml.verifying.claims import breaks
from questml.walks.judging import failures_at
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Turn, Witness, witness_of

if TYPE_CHECKING:
    from questml.verifying.reasoning.prover import QuestProver


def find_ways(
    quest: Quest,
    rules: Rules,
    targets: Sequence[Target],
    *,
    seconds: float,
    seed: int = 0,
    watcher: Watcher | None = None,
    rounds: int = 3,
) -> Iterator[tuple[Target, Witness | None]]:
    """Each target that is settled, with a way that the engine has played, or None if there provably is none.

    The rules among them must be in `rules`. Each of the `rounds` takes five times the effort of the one before.
    The watcher may raise to cancel.
    """
    from questml.verifying.reasoning.prover import EFFORTS, QuestProver

    with suppress(OutOfBudgetError):
        prover, left = QuestProver(quest, rules, Meter(ProofBudget(seconds=seconds), watcher)), list(targets)
        for effort in EFFORTS[:rounds]:
            waiting, left = left, []
            for target in waiting:
                spots = prover.spots_of(target)
                way = _way_to(prover, rules, target, effort // 4, seed)
                if way is None:
                    spots = prover.guesser.refute(spots, effort // 2)
                    way = _way_to(prover, rules, target, effort, seed)
                if way is not None or not (spots or prover.lost):
                    yield target, way
                else:
                    left.append(target)


def _way_to(prover: "QuestProver", rules: Rules, target: Target, effort: int, seed: int) -> Witness | None:
    for turns in prover.games_to(prover.spots_of(target), effort, seed):
        for end in range(1, len(turns) + 1):
            if (way := _arrival(prover.quest, rules, target, turns[:end])) is not None:
                return way
    return None


def _arrival(quest: Quest, rules: Rules, target: Target, turns: Sequence[Turn]) -> Witness | None:
    scene = turns[-1].outcome
    if isinstance(target, str) or (isinstance(target, Rule) and target.kind != "reach"):
        return next((each.witness for each in failures_at(quest, turns, rules) if breaks(each, target)), None)
    if not isinstance(scene, Scene):
        return None
    if isinstance(target, Rule):
        has_arrived = target.is_reached(scene)
    elif isinstance(target, Choice | Option):
        has_arrived = any(offer.step is target for offer in scene.choices)
    else:
        has_arrived = any(node is target and ran for node, ran in scene.trace)
    return witness_of(turns) if has_arrived else None
