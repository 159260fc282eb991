"""Searching a version for the moments at which a save is worth trying."""

from collections.abc import Hashable, Iterable

from questml.core.keys import ALL_VISITS, VISITS
from questml.model.quest import Quest
from questml.testing.search.breadth_first import BreadthFirst
from questml.testing.search.guided.walker import Walker
from questml.testing.search.nodes import ROOT, SearchNode
from questml.testing.search.player import Budget, SearchPlayer
from questml.testing.upgrading.reading import Readings
from questml.walks.dice import FittingDice
from questml.walks.rules import Rules
from questml.walks.witness import Witness

_BREADTH = 0.4  # Its share of the budget.
_VALUES_OF_A_NAME = 12


class Sampler:
    """`read_unset` has the variables that some game read while they were unset."""

    def __init__(self, quest: Quest, seed: int, budget: Budget) -> None:
        self.player = SearchPlayer(quest, Rules(), None, seed, budget)
        self.player.on_turn = self._note
        self.read_unset: set[str] = set()
        self._readings = Readings()
        self._values: dict[str, set[object]] = {}
        # The nearest spot with each way to stop, with each value of a name, and with each name at each station.
        self._nearest: tuple[dict[Hashable, SearchNode], ...] = ({}, {}, {})

    def explore(self, known: Iterable[Witness] = ()) -> None:
        """`known` ways may be those of another version, and are followed as far as they fit."""
        player, budget = self.player, self.player.budget
        walker, breadth = Walker(player), BreadthFirst(player)
        for witness in known:
            spot, dice = ROOT, FittingDice(witness.rolls)
            for move in (None, *witness.moves):
                if move and move.number > len(spot.offers):
                    break
                dice = FittingDice(dice.results[dice.state :])
                walker.archive.note(spot := player.turn(spot, move, dice))
        budget.refill()
        for spot in breadth:
            walker.archive.note(spot)
            if budget.used > _BREADTH:
                break
        else:
            budget.moves = min(budget.moves, 10 * budget.spent + 100)
        while budget.used < 1:
            walker.run()

    def ways(self, most: int) -> list[Witness]:
        """The shortest first. If there are too many, those with a new way to stop are kept before the others."""
        spots = {id(spot): spot for table in self._nearest for spot in table.values()}
        ways = dict.fromkeys(spot.witness for spot in list(spots.values())[:most])
        return sorted(ways, key=lambda way: way.cost)

    def _note(self, spot: SearchNode, reached: SearchNode) -> None:
        if (scene := reached.scene) is None or reached.last is None:
            return
        move = reached.last.move
        before = spot.scene.position if spot.scene else self.player.engine.beginning
        typed = spot.offers[move.number - 1].input_key if move else None
        read = self._readings.of(scene.trace)[0]
        self.read_unset.update(key for key in read if before.get(key) is None and key != typed)
        stops, values, names = self._nearest
        calls = tuple((frame.routine, frame.at) for frame in scene.calls)
        _keep(stops, (scene.place, scene.menu, calls, reached.last.choice), reached)
        for key, value in scene.position.memory().items():
            if not key.startswith((VISITS, ALL_VISITS)):
                seen = self._values.setdefault(key, set())
                if value in seen or len(seen) < _VALUES_OF_A_NAME:
                    seen.add(value)
                    _keep(values, (key, value), reached)
                _keep(names, (key, scene.place), reached)


def _keep(nearest: dict[Hashable, SearchNode], feature: Hashable, spot: SearchNode) -> None:
    if feature not in nearest or spot.depth < nearest[feature].depth:
        nearest[feature] = spot
