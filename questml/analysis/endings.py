"""Where a scene may offer nothing. It counts what guests add: stations that an include or a shared menu runs."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from questml.analysis.flow import Course, PathCondition
from questml.analysis.inclusions import Inclusions
from questml.analysis.stations import StationLink, SurveyedStation
from questml.analysis.values.conditions import Conditions
from questml.core import operations as ops
from questml.core.program import Program
from questml.expressions.values import name_key
from questml.model.steps import Include, Mark, Node, Option

_KEEPS_SCENE = ("goto", "call", "return")
# A station, and an index into its routine.
Spot = tuple[SurveyedStation, int]


class Added(NamedTuple):
    """Whether guests always add an offer or end the game, whether they may add one,
    and whether they may leave a scene with none. `menus` are the first that they come to.
    """

    must_offer: bool = False
    may_offer: bool = False
    may_clear: bool = False
    menus: tuple[Node, ...] = ()


class Courses:
    """A station is lowered when it is first asked about."""

    def __init__(
        self, program: Program, stations: list[SurveyedStation], conditions: Conditions, inclusions: Inclusions
    ) -> None:
        self._program = program
        self._stations = stations
        self._conditions = conditions
        self._inclusions = inclusions
        self._courses: dict[SurveyedStation, Course] = {}
        self._silences: dict[SurveyedStation, list[PathCondition]] = {}
        self._guests: dict[Spot, Added] = {}
        self._groups: dict[int, Added] = {}

    def of(self, station: SurveyedStation) -> Course:
        if station not in self._courses:
            routine = self._program.routine(station.chapter, station.authored)
            self._courses[station] = Course(station, routine, self._conditions)
        return self._courses[station]

    def link_of(self, op: ops.Operation) -> StationLink | None:
        return self._links.get(id(op.origin)) if isinstance(op, ops.OfferOp | ops.ControlOp) else None

    def spot(self, station: SurveyedStation, mark: Mark | Option | None) -> Spot:
        return station, self.of(station).routine.marks[name_key(mark.id)] if mark else 0

    def written_spot(self, op: ops.Operation) -> Spot | None:
        """Where an operation leads, if its target is written out and exists."""
        link = self.link_of(op)
        return self.spot(link.targets[0], link.mark) if link and link.how == "written" and link.targets else None

    def silences(self, station: SurveyedStation) -> list[PathCondition]:
        """For each operation, when play runs from there to the station's end without an offer."""
        if station not in self._silences:
            self._silences[station] = self.of(station).conditions_to(self._is_silent_end)
        return self._silences[station]

    def may_stop(self, station: SurveyedStation) -> bool:
        """Whether a scene at the station's end may offer nothing."""
        course, added = self.of(station), self.added_at(station)
        if not course.runs(course.end):
            return False
        silences = self.silences(station)
        shares = (at for at, op in course.running() if isinstance(op, ops.IncludeOp) and self._may_come_back(op))
        entries = [*course.entries, *map(course.routine.after_menu, shares)]
        return added.may_clear or (not added.must_offer and any(course.may_hold(silences[at], at) for at in entries))

    def never_offers(self, station: SurveyedStation) -> bool:
        """Whether no scene there has an offer."""
        waits = (at for at, op in self.of(station).running() if isinstance(op, ops.WaitOp))
        return not (any(map(self.of(station).may_have_offers, waits)) or self.may_be_offered_for(station))

    def may_be_offered_for(self, station: SurveyedStation) -> bool:
        """Whether its scene may have the offers of an include, or of a station that ran earlier in the turn."""
        return self.added_at(station).may_offer or station in self._inheriting

    def added_at(self, station: SurveyedStation) -> Added:
        if station.authored.includes:  # It is never included in itself, so its groups may say too much.
            return self._added_by(self._inclusions.at(station))
        groups = self._inclusions.groups_at.get(station, ())
        for group in groups:
            if id(group) not in self._groups:
                self._groups[id(group)] = self._added_by(group)
        added = [self._groups[id(group)] for group in groups]
        return Added(any(a.must_offer for a in added), any(a.may_offer for a in added), any(a.may_clear for a in added))

    def as_guest(self, spot: Spot) -> Added:
        """What running from here adds, up to the first menu or the end."""
        if spot not in self._guests:
            self._guests[spot] = Added(may_offer=True)  # For a guest that includes itself.
            stops = list(self._guest_stops(spot))
            offered = {each for each, _ in stops}
            menus = tuple({id(menu): menu for _, menu in stops if menu}.values())
            self._guests[spot] = Added(False not in offered, True in offered, menus=menus)
        return self._guests[spot]

    def _guest_stops(self, start: Spot) -> Iterator[tuple[bool, Node | None]]:
        """Whether it has offered something by then, and the menu at which it stops."""
        seen = set(waiting := [(*start, False)])
        while waiting:
            station, at, offered = waiting.pop()
            course = self.of(station)
            op, onward = course.code[at], [(station, each) for each in course.onward(at)]
            if isinstance(op, ops.OfferOp):
                onward, offered = onward[:1], offered or op.kind == "plain"
            elif isinstance(op, ops.WaitOp):
                onward = []
                yield offered, op.origin if op.ends_menu else None
            elif isinstance(op, ops.ControlOp) and (spot := self.written_spot(op)):
                onward.append(spot)
                offered &= not isinstance(op, ops.GoOp) or op.keeps_scene
            elif isinstance(op, ops.ControlOp) and not isinstance(op, ops.EndOp):
                yield from [(offered, None)] if op.target is None else [(False, None), (True, None)]
            waiting += (fresh := {(*each, offered) for each in onward} - seen)
            seen |= fresh

    def _added_by(self, includes: list[StationLink]) -> Added:
        must_offer = may_offer = may_clear = False
        for link in includes:
            assert isinstance(link.node, Include)
            added = self.as_guest((link.targets[0], 0))
            must_offer |= added.must_offer and not link.conditional
            may_offer |= added.may_offer
            may_clear |= not added.must_offer and link.node.process == "exclusive"
        return Added(must_offer, may_offer, may_clear)

    def _may_come_back(self, op: ops.IncludeOp) -> bool:
        """Whether play may go on after this menu, by an option of the shared one."""
        if (shared := self.written_spot(op)) is None:
            return True
        if not self.as_guest(shared).menus:
            return False
        course = self.of(shared[0])
        return course.runs(course.end) or bool(shared[0].links)

    def _is_silent_end(self, op: ops.Operation) -> bool | None:
        if isinstance(op, ops.WaitOp):
            return None if op.ends_menu else True
        if isinstance(op, ops.OfferOp):
            return None if op.kind == "greyed" else False
        if isinstance(op, ops.IncludeOp):
            added = self.as_guest(spot) if (spot := self.written_spot(op)) else Added()
            return False if added.must_offer else None
        return False if isinstance(op, ops.GoOp | ops.ReturnOp | ops.EndOp) else None

    @cached_property
    def _links(self) -> dict[int, StationLink]:
        return {id(link.node): link for station in self._stations for link in station.links}

    @cached_property
    def _inheriting(self) -> set[SurveyedStation]:
        """The stations that play may enter, or return to, with offers in the scene."""
        keeping = [(each, link) for each in self._stations for link in each.links if link.kind in _KEEPS_SCENE]
        callers = {station for station, link in keeping if link.kind == "call"}
        offering = (each for each in self._stations if keeping and any(link.is_offer for link in each.links))
        waiting = [each for each in offering if any(map(self.of(each).may_have_offers, self._keeps_scene(each)))]
        found: set[SurveyedStation] = set()
        while waiting:
            course = self.of(station := waiting.pop())
            for at in self._keeps_scene(station):
                if station in found or course.may_have_offers(at):
                    link, returns = self.link_of(course.code[at]), isinstance(course.code[at], ops.ReturnOp)
                    fresh = {*(link.targets if link else ()), *(callers if returns else ())} - found
                    found |= fresh
                    waiting += fresh
        return found

    def _keeps_scene(self, station: SurveyedStation) -> list[int]:
        return [
            at
            for at, op in self.of(station).running()
            if isinstance(op, ops.CallOp | ops.ReturnOp) or (isinstance(op, ops.GoOp) and op.keeps_scene)
        ]
