"""Rules on stations and the ways between them."""

from collections.abc import Iterator
from functools import cached_property

from questml.analysis.flow import always_jumps
from questml.analysis.mistyping import is_unindented_step, may_be_unindented_text, meant_targets, target_before_check
from questml.analysis.review import Finding, Review
from questml.analysis.sites import Link, Site, written_text
from questml.analysis.spelling import Speller, is_slip
from questml.diagnostics import ReadError, brief
from questml.expressions.nodes import Expression, Variable, Visits, walk
from questml.expressions.values import name_key
from questml.formats import CHAPTER_EXTENSIONS
from questml.loading import require_start
from questml.model.quest import START, Chapter, Place
from questml.model.steps import Include, Pattern

# What authors put in a string to say that it names no station yet.
_STAND_INS = {"", "0", "-", "no", "none", "nothing", "nowhere", "false", "unknown"}
_MOST_SHOWN = 5
# A station with more is no mere detour, and is not gone through for each link that leads to it.
_FEW_LINKS = 8


class _Stations:
    """Says why a target leads nowhere. Unlike `Quest.why_missing`, it stays fast for thousands of them."""

    def __init__(self, review: Review) -> None:
        self.quest = review.quest
        self.survey = review.survey
        self._spellers: dict[str, Speller] = {}

    def speller(self, chapter: Chapter) -> Speller:
        if chapter.name not in self._spellers:
            self._spellers[chapter.name] = Speller(station.id for station in chapter.stations)
        return self._spellers[chapter.name]

    def why_missing(self, target: str, asker: Chapter) -> str:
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
        cure = self.speller(asker).cure(target, "add it, or correct the name")
        return f'there is no station "{brief(target)}"{also}; {cure}'

    @cached_property
    def _places(self) -> dict[str, Place]:
        return {name_key(site.station.id): site.place for site in reversed(self.survey.sites)}


def missing_start(review: Review) -> Iterator[Finding]:
    try:
        require_start(review.quest)
    except ReadError as error:
        if error.location and (review.is_whole or (review.quest.main.stations and not review.may_be_unread(START))):
            yield Finding(error.location, error.message)


def missing_station(review: Review) -> Iterator[Finding]:
    stations = _Stations(review)
    for site in review.survey.sites:
        for link in site.links:
            if target_before_check(link, site):
                cause = "this leads nowhere, as its check is read as a part of the target"
                yield Finding(link.node.location, f'{cause}; put a space on both sides of the "?"', "?")
            elif link.how == "written" and link.missing and not review.may_be_left_out(target := link.missing[0]):
                yield Finding(link.node.location, stations.why_missing(target, site.chapter), target)


def missing_target(review: Review) -> Iterator[Finding]:
    stations, seen = _Stations(review), set()
    for site in review.survey.sites:
        for link in site.links:
            if link.how != "computed" or not link.missing or isinstance(link.node, Include):
                continue
            if (case := (id(link.missing), link.conditional)) in seen or target_before_check(link, site):
                continue
            seen.add(case)
            is_sure = _takes_every_value(link, link.node.target)
            for target in link.missing:
                close = "" if is_sure else stations.speller(site.chapter).nearest(target) or ""
                if name_key(target) not in _STAND_INS and (is_sure or is_slip(name_key(target), name_key(close))):
                    why = stations.why_missing(target, site.chapter)
                    yield Finding(link.node.location, f'this target can come to "{brief(target)}", but {why}')


def _takes_every_value(link: Link, target: Expression) -> bool:
    """A check may rule a value out, and a variable that is only a part of a target may have other uses."""
    if not any(isinstance(each, Variable) for each in walk(target)):
        return True
    return not (link.targets or link.returns or link.unknown) or (isinstance(target, Variable) and not link.conditional)


def unknown_visits(review: Review) -> Iterator[Finding]:
    stations = _Stations(review)
    for use in review.survey.built_ins.get("qmlVisits", ()):
        target = written_text(use.expression.station) if isinstance(use.expression, Visits) else None
        if target is None or target == "*" or use.site is None or review.may_be_left_out(target):
            continue
        try:
            if review.quest.resolve(target, use.site.chapter) is None:
                why = stations.why_missing(target, use.site.chapter)
                yield Finding(use.node.location, f"these visits are always 0, as {why}", target)
        except ReadError:
            continue  # A link to that chapter would report it.


def duplicate_station(review: Review) -> Iterator[Finding]:
    for site in review.survey.sites:
        station, first = site.station, site.chapter.find(site.station.id)
        if first and first is not station and not is_unindented_step(site):
            cause = f'the id "{brief(station.id)}" is already used on line {first.location.line}, and links lead there'
            yield Finding(station.location, f"{cause}; rename one of the two, or join them")


def unreachable_station(review: Review) -> Iterator[Finding]:
    survey = review.survey
    if survey.start is None or review.may_have_lost_a_way:
        return
    # A chapter's own start lets it be played alone, so that is no leftover.
    roots = [site for name in survey.chapters if (site := survey.at(Place(name, START)))]
    roots += [site for site in survey.sites if review.may_be_unread(site.station.id)]
    meant = (site.chapter.find(target) for site in survey.sites for target in meant_targets(site))
    roots += [survey.site(station) for station in meant if station]
    reached = {site for site, _ in survey.runs_from(roots)}
    strays = [site for site in survey.sites if site not in reached]
    ways = {id(link.targets): (site, link.targets) for site in strays for link in site.links}
    comes_from = {target: site for site, targets in ways.values() for target in targets if target is not site}
    for site in strays:
        if site.chapter.find(site.station.id) is site.station or is_unindented_step(site):
            yield Finding(site.station.location, _why_unreachable(site, comes_from.get(site)))


def _why_unreachable(site: Site, comes_from: Site | None) -> str:
    name = f'"{brief(site.station.id)}"'
    if site.station.includes:
        return f"{name} is included in no station that can be reached; correct its patterns, or delete it"
    if comes_from:
        way = f'only stations such as "{brief(comes_from.station.id)}", which cannot be reached either, lead to it'
        return f"{name} cannot be reached: {way}; add a way there from the rest of the quest"
    if is_unindented_step(site):
        return "this step is not indented, so it is read as the name of a new station; indent it"
    if may_be_unindented_text(site):
        return f"nothing leads to {name}, which is read as the name of a station; if it is text, indent it below a ---"
    return f"nothing leads to {name}; add a choice that does, or delete the station"


def unmatched_include(review: Review) -> Iterator[Finding]:
    stations = _Stations(review)
    for site, pattern in review.all(Pattern):
        hosts, core = review.survey.inclusions.matching(pattern, site), pattern.pattern.strip("*")
        if any(host is not site for host in hosts) or review.may_be_left_out(core):
            continue
        if hosts:
            cure = "a station is never included in itself, so name the ones that it should be added to"
        elif "*" in core:
            cure = "a * stands for any text only at the start or the end of a pattern"
        elif ":" in core:
            cure = "an include works only in its own file, so put a copy in that chapter"
        else:
            cure = stations.speller(site.chapter).cure(core, "correct the pattern, or delete it")
        other = "other " if hosts else ""
        yield Finding(pattern.location, f'no {other}station of this file matches "{brief(pattern.pattern)}"; {cure}')


def endless_jumps(review: Review) -> Iterator[Finding]:
    done: set[Site] = set()
    for first in review.survey.sites:
        path: dict[Site, Link] = {}
        site: Site | None = first
        while site and site not in done and (jump := _sure_jump(site)):
            done.add(site)
            path[site] = jump
            site = jump.targets[0] if jump.how == "written" and jump.targets else None
        if site in path:
            names = [brief(each.station.id) for each in list(path)[list(path).index(site) :]]
            loop = " → ".join([*names[:_MOST_SHOWN], names[0] if len(names) <= _MOST_SHOWN else "…"])
            message = f"these jumps go round for ever: {loop}; give one of them a check, or make it a choice"
            yield Finding(path[site].node.location, message)


def _sure_jump(site: Site) -> Link | None:
    return next((link for link in site.links if link.kind == "jump" and not link.conditional), None)


def back_from_start(review: Review) -> Iterator[Finding]:
    for site in review.survey.sites:
        for link in site.links:
            if link.how == "back" and link.node.location in review.sample.first_links:
                cure = "name a station instead, or give it the check [qmlLastStation] <> ''"
                yield Finding(
                    link.node.location, f"when play begins there is nowhere to go back to, so this fails; {cure}"
                )


def back_loop(review: Review) -> Iterator[Finding]:
    for site in review.survey.sites:
        back = next((link for link in site.links if link.how == "back" and link.kind != "jump"), None)
        if back is None:
            continue
        name, cure = brief(site.station.id), "name the station that it should lead to"
        onward = [link for link in site.links if link.how != "back"]
        if loop := next((link for link in onward if link.kind != "jump" and _stays(link, site)), None):
            line = loop.node.location.line
            message = f'once the choice on line {line} has led from "{name}" to itself, going back stays there too'
            yield Finding(back.node.location, f"{message}; {cure}")
        elif onward and not site.station.includes and all(map(_only_comes_back, onward)):
            other = brief(onward[0].targets[0].station.id)
            message = f'after a visit to "{other}", going back from "{name}" leads there again, and never out'
            yield Finding(back.node.location, f"{message}; {cure}")


def _stays(link: Link, site: Site) -> bool:
    """Whether the next scene is always at the same station."""
    if len(link.targets) != 1 or link.unknown:
        return False
    if (target := link.targets[0]) is site:
        return True
    if len(target.links) > _FEW_LINKS or not any(map(always_jumps, target.station.steps)):
        return False
    return all(each.how == "back" or each.targets == (site,) for each in target.links if each.kind == "jump")


def _only_comes_back(link: Link) -> bool:
    links = link.targets[0].links if link.how == "written" and link.targets and link.kind != "jump" else []
    return 0 < len(links) <= _FEW_LINKS and all(each.how == "back" and each.kind != "jump" for each in links)
