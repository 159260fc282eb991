"""Rules on marks."""

from collections.abc import Iterator
from contextlib import suppress

from questml.analysis.stations import written_text
from questml.checking.context import CheckContext, Finding
from questml.core import operations as ops
from questml.diagnostics import ReadError, brief
from questml.expressions.nodes import Visits
from questml.model.mentions import locate_attribute
from questml.model.steps import Mark


def unused_mark(context: CheckContext) -> Iterator[Finding]:
    marks = [(station, mark) for station, mark in context.all(Mark) if mark.id]
    stations = context.survey.stations if marks else []
    used = {id(mark) for station in stations for link in station.links for _, mark in link.marks}
    for use in context.survey.built_ins.get("qmlVisits", ()) if marks else ():
        if isinstance(use.expression, Visits) and use.station:
            if (target := written_text(use.expression.station)) is None:
                return  # It may count any mark.
            with suppress(ReadError):
                found = context.quest.resolve(target, use.station.chapter, use.station.authored)
                used.add(id(found and found.mark))
    for station, mark in marks:
        # A link that leads nowhere has its own finding, and may have meant this mark.
        if id(mark) not in used and not any(link.missing for link in station.links):
            cause = f'nothing leads to the mark "{brief(mark.id)}" or counts its visits'
            cure = "lead there with ->, or delete its name"
            yield Finding(mark.location, f"{cause}; {cure}", locate_attribute(mark.location, "id"))


def runs_past_choice(context: CheckContext) -> Iterator[Finding]:
    courses = context.survey.courses
    for station in context.survey.stations:
        if not any(link.is_offer and link.mark for link in station.links):
            continue
        course = courses.of(station)
        for at, op in course.running():
            spot = courses.written_spot(op) if isinstance(op, ops.OfferOp) else None
            if spot and spot[0] is station and spot[1] in course.default_way(at + 1):
                line = course.code[spot[1]].origin.location.line
                cause = f"play does not wait here, but runs on past the mark on line {line}"
                cure = "only a menu with a + or * option waits, so add one, or move what follows the mark to a station"
                yield Finding(op.origin.location, f"{cause}; {cure}")
