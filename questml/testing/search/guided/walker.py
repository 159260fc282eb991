"""The guided walker: short runs from rare positions, toward what has not been seen."""

from collections.abc import Hashable
from itertools import islice
from typing import Final

from questml.analysis import SurveyedStation, survey
from questml.testing.search.guided.archive import Archive, RankedPool
from questml.testing.search.guided.boundary_faces import BoundaryFaces
from questml.testing.search.guided.distance import DistanceMeasure
from questml.testing.search.guided.objectives import (
    Objective,
    StationObjectives,
    objectives_of_edits,
    objectives_of_rules,
)
from questml.testing.search.guided.rewriter import Rewriter
from questml.testing.search.guided.route import Route
from questml.testing.search.nodes import SearchEdge, SearchNode
from questml.testing.search.player import SearchPlayer
from questml.walks.dice import FittingDice
from questml.walks.witness import Move

# A run ends after so many moves without news, or so many in all. No way grows longer than _DEEPEST.
_PATIENCE: Final = 12
_LONGEST_RUN: Final = 120
_DEEPEST: Final = 20_000
_MOST_OFFERS: Final = 12

# The share of runs that begin a new game.
_RESTARTS: Final = 0.03
_RESTARTS_TO_ROLL: Final = 0.1


class Walker:
    """Each `run` goes on from a node of the archive, or from one that is near to an objective."""

    def __init__(self, player: SearchPlayer) -> None:
        self.archive = Archive(player)
        self._player = player
        self._random = player.random
        self._measure = DistanceMeasure(player.quest)
        self._boundary_faces = BoundaryFaces(player.quest)
        self._ranked: dict[Objective, RankedPool] = {}
        # What the writer has asked about gets as much effort as all the checks together.
        self._asked = list(objectives_of_rules(player))
        self._asked += objectives_of_edits(survey(player.quest), survey(player.against.old)) if player.against else ()
        self._checks: list[Objective] = []
        self._stations = {id(station.authored): station for station in survey(player.quest).stations}
        self._stations_run: list[SurveyedStation] = []
        self._events_known = 0
        self._restarts = 1.0
        self._rewriter = Rewriter(player, self.archive, self._measure)
        self._rewriter.add(self._asked)
        self._moves_forward = 0

    def run(self) -> None:
        self._take_in_new_stations()
        if self._rewriter.is_due(self._moves_forward):
            if node := self._rewriter.run():
                self.look_around(node)
        else:
            spent = self._player.budget.spent
            self._go_forward()
            self._moves_forward += self._player.budget.spent - spent

    def look_around(self, node: SearchNode) -> None:
        """At a node that was hard to come to: take each of its choices, and walk on."""
        for number, _ in enumerate(node.offers[:_MOST_OFFERS], 1):
            self.archive.note(self._player.turn(node, self._player.any_move(node, number), FittingDice()))
        self._walk(node, None, None)

    def _go_forward(self) -> None:
        random = self._random
        objective = self._pick_objective() if random.random() < 0.6 else None
        if objective and (objective not in self._ranked or self._ranked[objective].is_stuck):
            self._ranked[objective] = RankedPool(random)
        ranked = objective and self._ranked[objective]
        route = self._route(objective) if random.random() < 0.4 else None
        node = ranked.pick(evenly=bool(route)) if ranked and random.random() < 0.7 else self.archive.pick()
        if node is None or node.depth > _DEEPEST or random.random() < self._restarts:
            node = self._player.begin(FittingDice((), self._player.faces.some_way()))
            self.archive.note(node)
            # What the opening turn rolls can be rolled otherwise only in a new game.
            self._restarts = _RESTARTS_TO_ROLL if node.last and node.last.rolls else _RESTARTS
        self._walk(node, objective, route)

    def _route(self, objective: Objective | None) -> Route | None:
        """To the objective's station, or else to any that has run."""
        station = (
            objective.station if objective else self._random.choice(self._stations_run) if self._stations_run else None
        )
        event = station and self._player.events.get((id(station.authored), True))
        if not event:
            return None
        return Route(self._player.first[id(event)].edges[-_LONGEST_RUN:], direct=self._random.random() < 0.6)

    def _walk(self, node: SearchNode, objective: Objective | None, route: Route | None) -> None:
        player, random = self._player, self._random
        # A run with habits does at each station or menu what it did there before, which is how loops get ground out.
        habit_strength, habits = random.choice((0, 0, 0.7, 0.97)), dict[Hashable, SearchEdge]()
        pick_face = player.faces.some_way()
        distance = self._measure.distance(objective, node) if objective and node.scene else (0.0, 0)
        patience = _PATIENCE
        for _ in range(_LONGEST_RUN):
            if not (patience and node.scene and node.offers):
                return
            place = habit_strength and node.waiting_point
            model = route.next_from(node) if route else None
            if model is None:
                patience -= 1
                model = habits.pop(place, None) if place and random.random() < habit_strength else None
            move, rolls = self._move(node, model)
            reached = player.turn(node, move, FittingDice(rolls, pick_face))
            if self.archive.note(reached):
                patience = _PATIENCE
            if not (reached.scene and reached.offers and reached.last) or (node.old and not reached.old):
                continue  # This led nowhere: try something else from the same node.
            if objective:
                after = self._measure.distance(objective, reached, distance[0])
                if self._ranked[objective].offer(after, reached):
                    patience = _PATIENCE
                if after[0] > distance[0] and random.random() < 0.7:
                    continue
                distance = after
            node, habits[place] = reached, reached.last

    def _move(self, node: SearchNode, model: SearchEdge | None) -> tuple[Move, tuple[int, ...]]:
        if model and (move := node.move_like(model)):
            return move, model.rolls
        taken, luck, offers = self._player.taken, self._random.random(), node.offers
        times = [taken.get(id(offer.op.origin), 0) for offer in offers]
        index = times.index(min(times)) if luck < 0.2 or 0 in times else int(self._random.random() * len(offers))
        return self._player.any_move(node, index + 1), ()

    def _pick_objective(self) -> Objective | None:
        objectives = self._asked if self._asked and (not self._checks or self._random.random() < 0.5) else self._checks
        while objectives:
            index = self._random.randrange(len(objectives))
            if objectives[index].is_open():
                return objectives[index]
            self._ranked.pop(objectives[index], None)
            objectives[index] = objectives[-1]
            objectives.pop()
        return None

    def _take_in_new_stations(self) -> None:
        """A station's checks become objectives once it has run. Other parts of the search may have come there."""
        events = self._player.events
        for (node, _), event in islice(reversed(events.items()), len(events) - self._events_known):
            if (first := self._player.first[id(event)]).depth >= self._player.origin.depth:
                self.archive.note(first)
            self._rewriter.note_step(node)
            if station := self._stations.pop(node, None):
                self._stations_run.append(station)
                found = StationObjectives(self._player, station)
                self._checks += found.checks
                self._rewriter.add([*found.checks, *found.risks])
                self._rewriter.guards |= found.guards
                for low, high, face in self._boundary_faces.at(station):
                    self._player.faces.note_boundary(low, high, face)
        self._events_known = len(events)
