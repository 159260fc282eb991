"""Where the target of an operation may lead."""

from functools import cached_property
from typing import NamedTuple

from questml.analysis.surveying import Survey
from questml.analysis.values.shapes import UNSET, fits, is_open
from questml.core.operations import CallOp, GoOp, IncludeOp, OfferOp, ReturnOp
from questml.core.program import Program
from questml.core.routine import Point, Routine
from questml.diagnostics import ReadError
from questml.expressions.nodes import Literal
from questml.expressions.values import as_text, name_key
from questml.model.quest import BACK

LeadingOp = OfferOp | GoOp | CallOp | ReturnOp | IncludeOp


class Destinations(NamedTuple):
    """The starts of `stations`, `marks`, and perhaps `back`. Operations with one computed target share `stations`.

    Unless they are `certain`, play may find another way, as a name has more spellings than can be listed.
    """

    stations: dict[Routine, None]
    marks: tuple[Point, ...] = ()
    back: bool = False
    certain: bool = False

    def points(self) -> list[Point]:
        return [*map(Point, self.stations), *self.marks]

    def has(self, point: Point) -> bool:
        return point in self.marks if point.is_mark else point.routine in self.stations


class Targets:
    """`routines` are those of all surveyed stations. No destination lies outside them."""

    def __init__(self, survey: Survey) -> None:
        self.program = Program.of(survey.quest)
        self.routines = dict.fromkeys(self.program.routine(each.chapter, each.authored) for each in survey.stations)
        self._survey = survey
        self._known: dict[int, Destinations] = {}
        self._shared: dict[int, dict[Routine, None]] = {}

    def of(self, op: LeadingOp, asker: Routine) -> Destinations:
        if id(op) not in self._known:
            is_written = isinstance(op.target, Literal)
            self._known[id(op)] = self._written(op, asker) if is_written else self._computed(op, asker)
        return self._known[id(op)]

    def find(self, target: str, asker: Routine) -> Point | None:
        """None where the turn will fail. The target is not `back`."""
        try:
            return self.program.point(target, asker)
        except ReadError:
            return None

    def _written(self, op: LeadingOp, asker: Routine) -> Destinations:
        assert isinstance(op.target, Literal)
        back = self.program.means_back(target := as_text(op.target.value), asker)
        point = None if back else self.find(target, asker)
        if point is None or point.routine not in self.routines:
            return Destinations({}, back=back, certain=point is None)
        return Destinations({} if point.is_mark else {point.routine: None}, (point,) * point.is_mark, certain=True)

    def _computed(self, op: LeadingOp, asker: Routine) -> Destinations:
        assert op.target is not None
        link = self._survey.courses.link_of(op)
        if link is None:
            return Destinations(self.routines, self._marks, back=True)
        shapes = self._survey.strings.printed(op.target, self._survey.station(asker.station))
        marks = self._marks
        if marks and not any(map(is_open, shapes)):
            points = (self.find(shape.replace(UNSET, "0"), asker) for shape in sorted(shapes))
            marks = tuple(point for point in points if point and point.is_mark and point.routine in self.routines)
        if link.returns:  # As `[qmlLastStation]` kept in a variable does: to any station where the player has been.
            return Destinations(self.routines, marks, back=True)
        if id(link.targets) not in self._shared:
            routines = (self.program.routine(each.chapter, each.authored) for each in link.targets)
            self._shared[id(link.targets)] = dict.fromkeys(routines)
        back = link.unknown and any(fits(name_key(shape), BACK) for shape in shapes)
        return Destinations(self._shared[id(link.targets)], marks, back)

    @cached_property
    def _marks(self) -> tuple[Point, ...]:
        return tuple(Point(routine, at, True) for routine in self.routines for at in routine.marks.values())
