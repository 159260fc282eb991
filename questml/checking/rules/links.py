"""Rules on stations and the ways between them."""

from collections.abc import Iterator
from functools import cached_property

from questml.analysis.endings import Courses, Spot
from questml.analysis.stations import StationLink, SurveyedStation, written_text
from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import shown
from questml.checking.context import CheckContext, Finding
from questml.checking.mistyping import is_unindented_step, may_be_unindented_text, meant_targets, target_before_check
from questml.checking.spelling import Speller, is_typo
from questml.core import operations as ops
from questml.diagnostics import Location, ReadError, brief
from questml.expressions.nodes import Expression, Literal, Template, Variable, Visits, is_station_name, walk
from questml.expressions.values import name_key
from questml.formats import CHAPTER_EXTENSIONS
from questml.loading import require_start
from questml.model.mentions import locate_attribute, locate_name, locate_text, mentions_in
from questml.model.quest import INK_ENDS, START, Chapter, Place
from questml.model.steps import EndStep, Option, Pattern, ReturnStep

# What authors put in a string to say that it names no station yet.
_STAND_INS = {"", "0", "-", "no", "none", "nothing", "nowhere", "false", "unknown"}
_MOST_SHOWN = 5
_JUMPS = ("jump", "goto")
# To stay fast, the rules on going back do not look into a station that has more links.
_FEW_LINKS = 8


class _Stations:
    """Says why a target leads nowhere. Unlike `Quest.why_missing`, it stays fast for thousands of them."""

    def __init__(self, context: CheckContext) -> None:
        self.quest = context.quest
        self.survey = context.survey
        self._spellers: dict[str, Speller] = {}

    def speller(self, chapter: Chapter) -> Speller:
        if chapter.name not in self._spellers:
            self._spellers[chapter.name] = Speller(station.id for station in chapter.stations)
        return self._spellers[chapter.name]

    def locate(self, node: Location, target: str, asker: Chapter) -> Location:
        """The part of a target that is missing: its chapter, or else its station."""
        reference, colon, station_id = (each.strip() for each in target.partition(":"))
        if not (colon and reference):
            return locate_name(node, target, "station")
        has_chapter = self.quest.find_chapter(reference, asker) is not None
        return locate_name(node, station_id, "station") if has_chapter else locate_name(node, reference, "chapter")

    def why_missing_in(self, target: str, station: SurveyedStation) -> str:
        """It also thinks of marks: the station's own, those of `station.mark`, and one that lacks its station."""
        holder, dot, name = target.rpartition(".")
        place = self.quest.place_of(holder.strip(), station.chapter) if dot and holder.strip() else None
        named = place and self.survey.at(place)
        marks = Speller(mark.id for mark in (named or station).marks.values())
        if named:
            cure = marks.cure(name.strip(), "add it there, or correct the name")
            return f'there is no mark "{brief(name.strip())}" in "{brief(named.authored.id)}"; {cure}'
        if close := marks.suggestion(target):
            return f'there is no station or mark "{brief(target)}"; did you mean "{close}"?'
        if (other := self._mark_holders.get(name_key(target))) and name_key(target) not in self._places:
            meant = f"{self.quest.target_for(other.place, station.chapter.name)}.{target}"
            return f'there is no station "{brief(target)}", nor such a mark in this one; did you mean "{brief(meant)}"?'
        return self.why_missing(target, station.chapter)

    @cached_property
    def _mark_holders(self) -> dict[str, SurveyedStation]:
        return {key: station for station in reversed(self.survey.stations) for key in station.marks}

    def why_missing(self, target: str, asker: Chapter) -> str:
        if target in INK_ENDS or self.quest.overlong_target(target, asker):
            return self.quest.why_missing(target, asker)
        reference, colon, station_id = (each.strip() for each in target.partition(":"))
        if chapter := self.quest.find_chapter(reference, asker) if colon and reference else None:
            cure = self.speller(chapter).cure(station_id, "add it there, or correct the name")
            return f'there is no station "{brief(station_id)}" in {chapter.source.name}; {cure}'
        if colon and reference.lower().endswith(CHAPTER_EXTENSIONS):
            return self.quest.why_missing(target, asker)
        if place := self._places.get(name_key(target)):
            meant = self.quest.target_for(place, asker.name)
            return f'there is no station "{brief(target)}" in this file; did you mean "{meant}"?'
        also = f', and no chapter "{brief(reference)}" in the quest\'s folder' if colon else ""
        cure = self.speller(asker).cure(target, self._chapter_cure(target, asker) or "add it, or correct the name")
        return f'there is no station "{brief(target)}"{also}; {cure}'

    def _chapter_cure(self, target: str, asker: Chapter) -> str | None:
        """For `island`, `island.ql` and `island.jetty`, where `island:jetty` was meant."""
        name, _, rest = target.partition(".")
        root, path = self.quest.root, asker.source.path
        if not (name and root and path and root.find_chapter(name, path)):
            return None
        station = "STATION" if not rest or f".{rest.lower()}" in CHAPTER_EXTENSIONS else rest
        return f'to go to a station of the chapter "{brief(name)}", write {brief(name)}:{brief(station)}'

    @cached_property
    def _places(self) -> dict[str, Place]:
        return {name_key(station.authored.id): station.place for station in reversed(self.survey.stations)}


def missing_start(context: CheckContext) -> Iterator[Finding]:
    try:
        require_start(context.quest)
    except ReadError as error:
        if error.location and (context.is_whole or (context.quest.main.stations and not context.may_be_unread(START))):
            yield Finding(error.location, error.message)


def missing_station(context: CheckContext) -> Iterator[Finding]:
    stations = _Stations(context)
    for station in context.survey.stations:
        for link in station.links:
            if target_before_check(link, station):
                cause = "this leads nowhere, as its check is read as a part of the target"
                written = mentions_in(station.chapter.source).attribute(link.node.location, "station")
                at = locate_text(link.node.location, written[written.find("?") :])
                yield Finding(link.node.location, f'{cause}; put a space on both sides of the "?"', at)
            elif link.how == "written" and link.missing and not context.may_be_left_out(target := link.missing[0]):
                at = stations.locate(link.node.location, target, station.chapter)
                yield Finding(link.node.location, stations.why_missing_in(target, station), at)


def missing_target(context: CheckContext) -> Iterator[Finding]:
    stations, seen = _Stations(context), set()
    for station in context.survey.stations:
        for link in station.links:
            if link.how != "computed" or target_before_check(link, station):
                continue
            at, template = link.node.location, link.target
            if missing := _missing_in_host(link, template, station, context):
                host, target = missing
                cause = f'where this is included in "{brief(host.authored.id)}", its target comes to "{brief(target)}"'
                why = stations.why_missing(target, station.chapter)
                yield Finding(at, f"{cause}, but {why}", locate_attribute(at, "station"))
            elif link.unknown and not (link.targets or link.returns):
                target = shown(outline(template))
                overlong = context.quest.overlong_target(target, station.chapter)
                cure = overlong[1] if overlong else "add one, or correct the name"
                message = f'no station has a name like "{brief(target)}", so this leads nowhere; {cure}'
                yield Finding(at, message, locate_attribute(at, "station"))
            elif link.missing and (case := (id(link.missing), link.conditional)) not in seen:
                seen.add(case)
                for target in _likely_missing(link, template, station, stations):
                    why = stations.why_missing(target, station.chapter)
                    yield Finding(
                        at, f'this target can come to "{brief(target)}", but {why}', locate_attribute(at, "station")
                    )


def _missing_in_host(
    link: StationLink, target: Expression, station: SurveyedStation, context: CheckContext
) -> tuple[SurveyedStation, str] | None:
    """A station that includes this one, and the name of no station that `[qmlStation]` makes of the target there."""
    parts, survey = target.parts if isinstance(target, Template) else (target,), context.survey
    if not all(isinstance(part, Literal) or is_station_name(part) for part in parts):
        return None
    first, is_found = None, False
    for include in station.authored.includes:
        for pattern in include.patterns:
            is_checked = link.conditional or include.check or pattern.check
            for host in survey.inclusions.matching(pattern):
                if host is station or host not in survey.visitable or _always_jumps(host, survey.courses):
                    continue
                name = "".join(written_text(part) or host.authored.id for part in parts)
                if context.quest.place_of(name, station.chapter):
                    is_found = True
                elif not is_checked:
                    return host, name
                else:
                    first = first or (host, name)
    return None if is_found else first


def _likely_missing(
    link: StationLink, target: Expression, station: SurveyedStation, stations: _Stations
) -> Iterator[str]:
    # Where only an include jumps to this station, `[qmlStation]` is never its own name.
    if station not in stations.survey.visitable and link.unknown and any(map(is_station_name, walk(target))):
        return
    is_sure = _takes_every_value(link, target)
    for name in link.missing:
        close = "" if is_sure else stations.speller(station.chapter).nearest(name) or ""
        if name_key(name) not in _STAND_INS and (is_sure or is_typo(name_key(name), name_key(close))):
            yield name


def _takes_every_value(link: StationLink, target: Expression) -> bool:
    """A check may rule a value out, and a variable that is only a part of a target may have other uses."""
    if not any(isinstance(each, Variable) for each in walk(target)):
        return True
    return not (link.targets or link.returns or link.unknown) or (isinstance(target, Variable) and not link.conditional)


def unknown_visits(context: CheckContext) -> Iterator[Finding]:
    stations = _Stations(context)
    for use in context.survey.built_ins.get("qmlVisits", ()):
        target = written_text(use.expression.station) if isinstance(use.expression, Visits) else None
        if target is None or target == "*" or use.station is None or context.may_be_left_out(target):
            continue
        try:
            if context.quest.resolve(target, use.station.chapter, use.station.authored) is None:
                why = stations.why_missing_in(target, use.station)
                at = stations.locate(use.node.location, target, use.station.chapter)
                yield Finding(use.node.location, f"these visits are always 0, as {why}", at)
        except ReadError:
            continue  # A link to that chapter would report it.


def duplicate_station(context: CheckContext) -> Iterator[Finding]:
    for station in context.survey.stations:
        authored, first = station.authored, station.chapter.find(station.authored.id)
        if first and first is not authored and not is_unindented_step(station):
            cause = f'the id "{brief(authored.id)}" is already used on line {first.location.line}, and links lead there'
            yield Finding(
                authored.location,
                f"{cause}; rename one of the two, or join them",
                locate_attribute(authored.location, "id"),
            )
    screens: dict[str, SurveyedStation] = {}
    for station in (each for each in context.survey.stations if each.authored.screen):
        name, here = station.authored.screen, station.authored.location
        if (other := screens.setdefault(name_key(name), station).place) != station.place:
            cause = f'"{brief(str(other))}" is a screen named "{brief(name)}" too, and players get only one of the two'
            yield Finding(here, f"{cause}; rename one, or join them", locate_attribute(here, "screen"))


def unreachable_station(context: CheckContext) -> Iterator[Finding]:
    survey = context.survey
    if survey.start is None or context.may_have_lost_a_way:
        return
    # A chapter's own start lets it be played alone, so that is no leftover.
    roots = [station for name in survey.chapters if (station := survey.at(Place(name, START)))]
    roots += [station for station in survey.stations if context.may_be_unread(station.authored.id)]
    meant = (
        context.quest.place_of(each, station.chapter)
        for station in survey.stations
        for each in meant_targets(station, context.quest)
    )
    roots += [station for place in meant if place and (station := survey.at(place))]
    reached = {station for station, _ in survey.runs_from(roots)}
    unreached = [station for station in survey.stations if station not in reached]
    ways = {id(link.targets): (station, link.targets) for station in unreached for link in station.links}
    comes_from = {target: station for station, targets in ways.values() for target in targets if target is not station}
    for station in unreached:
        if station.chapter.find(station.authored.id) is station.authored or is_unindented_step(station):
            here = station.authored.location
            yield Finding(here, _why_unreachable(station, comes_from.get(station)), locate_attribute(here, "id"))


def _why_unreachable(station: SurveyedStation, comes_from: SurveyedStation | None) -> str:
    name = f'"{brief(station.authored.id)}"'
    if station.authored.includes:
        return f"{name} is included in no station that can be reached; correct its patterns, or delete it"
    if comes_from:
        way = f'only stations such as "{brief(comes_from.authored.id)}", which cannot be reached either, lead to it'
        return f"{name} cannot be reached: {way}; add a way there from the rest of the quest"
    if is_unindented_step(station):
        return "this step is not indented, so it is read as the name of a new station; indent it"
    if may_be_unindented_text(station):
        return f"nothing leads to {name}, which is read as the name of a station; if it is text, indent it"
    return f"nothing leads to {name}; add a choice that does, or delete the station"


def unmatched_include(context: CheckContext) -> Iterator[Finding]:
    stations = _Stations(context)
    for station, pattern in context.all(Pattern):
        hosts, core = context.survey.inclusions.matching(pattern), pattern.pattern.strip("*")
        if any(host is not station for host in hosts) or context.may_be_left_out(core):
            continue
        if hosts:
            cure = "a station is never included in itself, so name the ones that it should be added to"
        elif "*" in core:
            cure = "a * stands for any text only at the start or the end of a pattern"
        elif ":" in core and not any(each.everywhere for each in station.authored.includes):
            cure = "an include works only in its own file, unless it stands in the first and has @ scope = quest"
        else:
            cure = stations.speller(station.chapter).cure(core, "correct the pattern, or delete it")
        other = "other " if hosts else ""
        message = f'no {other}station of this file matches "{brief(pattern.pattern)}"; {cure}'
        yield Finding(pattern.location, message, locate_attribute(pattern.location, "station"))


def endless_jumps(context: CheckContext) -> Iterator[Finding]:
    courses, done = context.survey.courses, set[Spot]()
    for first in context.survey.stations:
        marks = courses.of(first).routine.marks.values() if first.has_marks else ()
        for start in (0, *marks):
            path: dict[Spot, ops.Operation] = {}
            spot: Spot | None = (first, start)
            while spot and spot not in done and (jump := _sure_jump(spot, courses)):
                done.add(spot)
                path[spot] = jump
                spot = courses.written_spot(jump)
            if spot in path:
                names = [brief(each.authored.id) for each, _ in list(path)[list(path).index(spot) :]]
                loop = " → ".join([*names[:_MOST_SHOWN], names[0] if len(names) <= _MOST_SHOWN else "…"])
                message = f"these jumps go round for ever: {loop}; give one of them a check, or make it a choice"
                yield Finding(path[spot].origin.location, message)


def _sure_jump(spot: Spot, courses: Courses) -> ops.GoOp | None:
    has_jump = any(link.kind in _JUMPS and (spot[1] or not link.conditional) for link in spot[0].links)
    return op if has_jump and isinstance(op := courses.of(spot[0]).sure_control(spot[1]), ops.GoOp) else None


def _always_jumps(station: SurveyedStation, courses: Courses) -> bool:
    running = (op for _, op in courses.of(station).running())
    return not any(isinstance(op, ops.ControlOp) and not isinstance(op, ops.GoOp) for op in running)


def back_from_start(context: CheckContext) -> Iterator[Finding]:
    for station in context.survey.stations:
        for link in station.links:
            if link.how == "back" and link.node.location in context.sample.first_links:
                cure = "name a station instead, or give it the check [qmlLastStation] <> ''"
                yield Finding(
                    link.node.location, f"when play begins there is nowhere to go back to, so this fails; {cure}"
                )


def back_loop(context: CheckContext) -> Iterator[Finding]:
    for station in context.survey.stations:
        back = next((link for link in station.links if link.how == "back" and link.is_offer), None)
        if back is None:
            continue
        name, cure = brief(station.authored.id), "name the station that it should lead to"
        onward = [link for link in station.links if link.how != "back"]
        if loop := next((link for link in onward if link.is_offer and _stays(link, station, context)), None):
            line = loop.node.location.line
            message = f'once the choice on line {line} has led from "{name}" to itself, going back stays there too'
            yield Finding(back.node.location, f"{message}; {cure}")
        elif onward and not station.authored.includes and all(map(_only_comes_back, onward)):
            other = brief(onward[0].targets[0].authored.id)
            message = f'after a visit to "{other}", going back from "{name}" leads there again, and never out'
            yield Finding(back.node.location, f"{message}; {cure}")


def _stays(link: StationLink, station: SurveyedStation, context: CheckContext) -> bool:
    """Whether the next scene is always at the same station."""
    if len(link.targets) != 1 or link.unknown or link.marks:
        return False
    if (target := link.targets[0]) is station:
        return True
    if len(target.links) > _FEW_LINKS or not _always_jumps(target, context.survey.courses):
        return False
    return all(each.how == "back" or each.targets == (station,) for each in target.links if each.kind in _JUMPS)


def _only_comes_back(link: StationLink) -> bool:
    links = link.targets[0].links if link.how == "written" and link.targets and link.is_offer and not link.mark else []
    if not links or any(isinstance(node, EndStep | ReturnStep | Option) for node in link.targets[0].nodes):
        return False
    return len(links) <= _FEW_LINKS and all(each.how == "back" and each.is_offer for each in links)
