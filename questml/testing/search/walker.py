"""The guided walker: short runs from rare positions, toward what has not been seen."""

from itertools import islice

from questml.analysis import SurveyedStation, survey
from questml.model.quest import Place
from questml.testing.search.archive import Archive, Ladder
from questml.testing.search.boundary_faces import BoundaryFaces
from questml.testing.search.objectives import DistanceMeasure, Objective, aims_of_checks, aims_of_edits, aims_of_rules
from questml.testing.search.player import SearchEdge, SearchNode, SearchPlayer
from questml.walks.dice import FittingDice
from questml.walks.witness import Move

# A run ends after so many moves without news, or so many in all. No way grows longer than _DEEPEST.
_PATIENCE = 12
_LONGEST_RUN = 120
_DEEPEST = 20_000

# The share of runs that begin a new game.
_RESTARTS, _RESTARTS_TO_ROLL = 0.03, 0.1


class _Route:
    """A way that has led somewhere, to follow from another spot. It may lead there again with more in hand."""

    def __init__(self, end: SearchNode, *, direct: bool) -> None:
        self._strides = end.strides[-_LONGEST_RUN:]
        self._direct = direct
        self._moves_left = len(self._strides)

    def next_from(self, spot: SearchNode) -> SearchEdge | None:
        """The first move still to come that is on offer; or, to go direct, the last one."""
        offered = {id(offer.step) for offer in spot.offers}
        indexes = [index for index, stride in enumerate(self._strides) if stride.choice in offered]
        if not indexes or not self._moves_left:
            return None
        self._moves_left -= 1
        stride = self._strides[indexes[-1 if self._direct else 0]]
        if stride is self._strides[-1]:
            self._moves_left = 0
        elif not self._direct:
            del self._strides[: indexes[0] + 1]
        return stride


class Walker:
    """Each `run` goes on from a spot of the archive, or from one that is near to an aim."""

    def __init__(self, player: SearchPlayer) -> None:
        self.archive = Archive(player)
        self._player = player
        self._random = player.random
        self._measure = DistanceMeasure(player.quest)
        self._boundary_faces = BoundaryFaces(player.quest)
        self._ladders: dict[Objective, Ladder] = {}
        # What the writer has asked about gets as much effort as all the checks together.
        self._asked = list(aims_of_rules(player))
        self._asked += aims_of_edits(survey(player.quest), survey(player.against.old)) if player.against else ()
        self._checks: list[Objective] = []
        self._sites = {id(site.authored): site for site in survey(player.quest).stations}
        self._sites_run: list[SurveyedStation] = []
        self._events_known = 0
        self._restarts = 1.0

    def run(self) -> None:
        random = self._random
        self._take_in_new_stations()
        aim = self._pick_aim() if random.random() < 0.6 else None
        if aim and (aim not in self._ladders or self._ladders[aim].is_stuck):
            self._ladders[aim] = Ladder(random)
        ladder = aim and self._ladders[aim]
        route = self._route(aim) if random.random() < 0.4 else None
        spot = ladder.pick(evenly=bool(route)) if ladder and random.random() < 0.7 else self.archive.pick()
        if spot is None or spot.depth > _DEEPEST or random.random() < self._restarts:
            spot = self._player.begin(FittingDice((), self._player.faces.some_way()))
            self.archive.note(spot)
            # What the opening turn rolls can be rolled otherwise only in a new game.
            self._restarts = _RESTARTS_TO_ROLL if spot.last and spot.last.rolls else _RESTARTS
        self._walk(spot, aim, route)

    def _route(self, aim: Objective | None) -> _Route | None:
        """To the aim's station, or else to any that has run."""
        site = aim.site if aim else self._random.choice(self._sites_run) if self._sites_run else None
        event = site and self._player.events.get((id(site.authored), True))
        return _Route(self._player.first[id(event)], direct=self._random.random() < 0.6) if event else None

    def _walk(self, spot: SearchNode, aim: Objective | None, route: _Route | None) -> None:
        player, random = self._player, self._random
        # A run with habits does at each station what it did there before, which is how loops get ground out.
        habit_strength, habits = random.choice((0, 0, 0.7, 0.97)), dict[Place, SearchEdge]()
        pick_face = player.faces.some_way()
        distance = self._measure.distance(aim, spot.scene.position) if aim and spot.scene else (0.0, 0)
        patience = _PATIENCE
        for _ in range(_LONGEST_RUN):
            if not (patience and spot.scene and spot.offers):
                return
            place = spot.scene.position.place
            model = route.next_from(spot) if route else None
            if model is None:
                patience -= 1
                model = habits.pop(place, None) if random.random() < habit_strength else None
            move, rolls = self._move(spot, model)
            reached = player.turn(spot, move, FittingDice(rolls, pick_face))
            if self.archive.note(reached):
                patience = _PATIENCE
            if not (reached.scene and reached.offers and reached.last) or (spot.old and not reached.old):
                continue  # A dead end: try something else from the same spot.
            if aim:
                after = self._measure.distance(aim, reached.scene.position)
                if self._ladders[aim].offer(after, reached):
                    patience = _PATIENCE
                if after[0] > distance[0] and random.random() < 0.7:
                    continue
                distance = after
            spot, habits[place] = reached, reached.last

    def _move(self, spot: SearchNode, model: SearchEdge | None) -> tuple[Move, tuple[int, ...]]:
        if model and (move := spot.move_like(model)):
            return move, model.rolls
        hits = [self._player.hits[id(offer.step)] for offer in spot.offers]
        fewest = min(hits)
        index = hits.index(fewest) if not fewest or self._random.random() < 0.2 else self._random.randrange(len(hits))
        typed = self._random.choice(self._player.answers(spot, index + 1)) if spot.offers[index].input else ""
        return Move(index + 1, typed), ()

    def _pick_aim(self) -> Objective | None:
        aims = self._asked if self._asked and (not self._checks or self._random.random() < 0.5) else self._checks
        while aims:
            index = self._random.randrange(len(aims))
            if aims[index].is_open():
                return aims[index]
            self._ladders.pop(aims[index], None)
            aims[index] = aims[-1]
            aims.pop()
        return None

    def _take_in_new_stations(self) -> None:
        """A station's checks become aims once it has run."""
        events = self._player.events
        for node, _ in islice(reversed(events), len(events) - self._events_known):
            if site := self._sites.pop(node, None):
                self._sites_run.append(site)
                self._checks += aims_of_checks(self._player, site)
                for low, high, face in self._boundary_faces.at(site):
                    self._player.faces.note_boundary(low, high, face)
        self._events_known = len(events)
