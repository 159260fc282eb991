"""What a search has left open, and handing that to a solver. The solver lies in a later layer, so it is passed in."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Protocol

from questml.model.quest import Quest
from questml.model.steps import Node
from questml.testing.search.covering import counts_of
from questml.testing.search.nodes import TurnFinding
from questml.testing.search.phases import Search
from questml.walks.coverage import Coverage
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Witness

# A step that is to run or be offered, a rule that is to be reached or broken, or a kind of failure.
Target = Node | Rule | str

_MOST_MISSED = 12


class Solver(Protocol):
    def __call__(
        self, quest: Quest, rules: Rules, targets: Sequence[Target], seconds: float, seed: int, tick: Callable[[], None]
    ) -> Iterator[tuple[Target, Witness | None]]:
        """Each target that it settles, with a way there, or None if there provably is none. `tick` may raise."""


def hand_over(search: Search, solver: Solver, seconds: float, seed: int, *, goals_only: bool) -> list[int]:
    """The search goes on from each way that is found. Gives the numbers of the goals that cannot be met."""
    player = search.player
    goals = [goal for number, goal in enumerate(player.rules.goals) if TurnFinding("goal", number) not in player.best]
    targets = [*goals, *(() if goals_only or search.is_played_out else _others(search))]
    impossible = []
    for target, way in (
        solver(player.quest, player.rules, targets, seconds, seed, player.budget.tick) if targets else ()
    ):
        if way is not None:
            search.go_on_from(way)
        elif isinstance(target, Rule) and target.kind == "reach":
            impossible.append(player.rules.goals.index(target))
    return impossible


def _others(search: Search) -> Iterator[Target]:
    """If any steps never ran: each kind of failure and each rule for which none was found, and the first of those."""
    player = search.player
    if not (missed := list(islice(Coverage(player.quest, [counts_of(player)]).missed(), _MOST_MISSED))):
        return
    kinds = {finding.kind for finding in player.best}
    yield from (kind for kind in ("error", "dead-end") if kind not in kinds)
    yield from (rule for rule in (*player.rules.checks, *player.rules.endings[:1]) if rule not in player.broken_rules)
    yield from (item.node for item in missed)
