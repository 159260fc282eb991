"""Rules on play that runs into nothing: dead ends, menus that run out, and calls and returns that do not pair."""

from collections.abc import Iterator

from questml.analysis.flow import Course
from questml.analysis.stations import SurveyedStation
from questml.checking.context import CheckContext, Finding, line_of
from questml.core import operations as ops
from questml.diagnostics import Location, brief
from questml.model.steps import CallStep, Mark, Menu, Option, ReturnStep


def dead_end(context: CheckContext) -> Iterator[Finding]:
    survey, has_calls = context.survey, bool(context.all(CallStep))
    if not (survey.has_end_steps or has_calls):
        return
    hubs = {station for station, _ in context.shared(_running_out)}
    called = {spot[0] for spot in context.calls.holds if spot in context.calls.inside} if has_calls else set()
    for station in survey.stations if survey.has_end_steps else filter(called.__contains__, survey.stations):
        if station in hubs or not survey.may_stop(station):
            continue
        place = _sure_stop(station, context)
        is_called = has_calls and (station, 0) in context.calls.inside and (station, 0) not in context.calls.outside
        if not (place and (survey.has_end_steps or is_called)):
            stop = context.sample.stops.get(station)
            if stop is None or not (survey.has_end_steps or stop.in_call):
                continue
            place, is_called = place or station.authored.location, stop.in_call
        way = "after this option" if place is not station.authored.location else "here"
        cause = f'{way}, play can run off the end of "{brief(station.authored.id)}" with nothing on offer'
        cure = "it is inside a call, so return with <-" if is_called else "lead on with ->, or end the game with ==="
        yield Finding(place, f"{cause}; {cure}")


def _sure_stop(station: SurveyedStation, context: CheckContext) -> Location | None:
    """The station or the option from which play comes to the end without an offer, whatever the checks say."""
    courses = context.survey.courses
    course, silences = courses.of(station), courses.silences(station)
    if courses.may_be_offered_for(station) or any(link.kind == "shared" for link in station.links):
        return None
    if any(isinstance(step, Mark) and step.location.is_implied for step in station.authored.steps[-1:]):
        return None  # Reading ink adds this mark after any menu, whether or not its options can run out.
    for _, op in course.running():
        if isinstance(op, ops.OfferOp) and isinstance(op.origin, Option) and op.then and silences[op.then] == ():
            return op.origin.location
    is_sure = any(silences[at] == () and not course.may_have_offers(at) for at in course.entries)
    return station.authored.location if is_sure else None


def options_run_out(context: CheckContext) -> Iterator[Finding]:
    return (finding for _, finding in context.shared(_running_out))


def _running_out(context: CheckContext) -> Iterator[tuple[SurveyedStation, Finding]]:
    survey = context.survey
    for station in dict.fromkeys(station for station, _ in context.all(Menu)):
        if not survey.is_visited_by_itself(station):
            continue
        course = survey.courses.of(station)
        for start, op in course.running():
            if isinstance(op, ops.MenuOp) and (effect := _effect_of_running_out(course, start, context)):
                cure = "add a + option without a check, or a * without a label for when the others are gone"
                yield (
                    station,
                    Finding(op.origin.location, f"the options of this menu can run out, and {effect}; {cure}"),
                )


def _effect_of_running_out(course: Course, start: int, context: CheckContext) -> str | None:
    after, courses, menu = course.routine.after_menu(start), context.survey.courses, course.code[start].origin
    if not course.runs(after):
        return None
    way = [course.code[at] for at in course.default_way(after)]
    loops = _leads_back(course, after, start, context)
    stops = way[-1] is course.code[course.end] and not any(isinstance(op, ops.SayOp | ops.ShowOp) for op in way)
    if not (loops or (stops and context.survey.may_stop(course.station))):
        return None
    offers = [op for op in course.code[start:after] if isinstance(op, ops.OfferOp | ops.IncludeOp)]
    is_sure = course.sure_control(after) and (loops or not courses.may_be_offered_for(course.station))
    is_sure = is_sure and all(
        isinstance(op, ops.OfferOp)
        and isinstance(op.origin, Option)
        and op.origin.once
        and op.kind != "fallback"
        and (op.then is None or _leads_back(course, op.then, start, context))
        for op in offers
    )
    if loops and (is_sure or way[-1].origin.location in context.sample.failures):
        return f"the jump on line {way[-1].origin.location.line} then goes round for ever"
    stop = None if loops or is_sure else context.sample.stops.get(course.station)
    return "the game then just stops" if not loops and (is_sure or (stop and id(menu) in stop.ran)) else None


def _leads_back(course: Course, at: int, menu: int, context: CheckContext) -> bool:
    """Whether play comes from here straight to the menu again if every check fails."""
    *_, last = course.default_way(at)
    spot = context.survey.courses.written_spot(op) if isinstance(op := course.code[last], ops.GoOp) else None
    return spot is not None and spot[0] is course.station and menu in course.default_way(spot[1])


def return_without_call(context: CheckContext) -> Iterator[Finding]:
    for spot, held in context.calls.holds.items() if context.all(ReturnStep) else ():
        for op in held if spot in context.calls.outside else ():
            if isinstance(op, ops.ReturnOp):
                place, is_called = op.origin.location, spot in context.calls.perhaps_inside
                if not is_called or (op.target is None and place in context.sample.failures):
                    cause = "play can also come here without a call" if is_called else "no call leads here"
                    cure = "come here with <->, or leave with ->; a choice that leads back is written <--"
                    yield Finding(place, f"{cause}, so this return fails; {cure}")


def call_without_return(context: CheckContext) -> Iterator[Finding]:
    if not context.all(CallStep):
        return
    calls, courses = context.calls, context.survey.courses
    for spot, held in calls.holds.items():
        for op in held:
            target = courses.written_spot(op)
            if target is None or target in calls.may_return or isinstance(op, ops.ReturnOp | ops.IncludeOp):
                continue
            name = brief(target[0].authored.id)
            # A way that only leads to the end of the game need not return, and a dead end has its own finding.
            goes_on = target in calls.may_call or target not in calls.may_stop
            if isinstance(op, ops.CallOp) and goes_on:
                cause = f'this call never returns, as no <- can be reached from "{name}"'
                yield Finding(op.origin.location, f"{cause}; add one, or go there with ->")
            elif goes_on and spot in calls.inside and spot in calls.may_return and spot not in calls.outside:
                cause = f'this leaves a call for "{name}", from where it never returns'
                yield Finding(op.origin.location, f"{cause}; return with <-, which may name where to go next")


def menu_in_include(context: CheckContext) -> Iterator[Finding]:
    for holder in (each for each in context.survey.stations if each.authored.includes and context.all(Menu)):
        for menu in context.survey.courses.as_guest((holder, 0)).menus:
            where = line_of(holder.authored.includes[0].location, menu.location)
            cause = f"the include on {where} comes to this menu and cannot wait at it, so the turn fails"
            yield Finding(menu.location, f"{cause}; offer choices with -->, or share the options with +>")
