"""What a map shows, wherever it will stand: stations, the links between them, and the arrows drawn for those."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from string import ascii_uppercase
from typing import assert_never

from questml.analysis import StationLink, SurveyedStation, survey
from questml.diagnostics import Location, counted
from questml.expressions.values import name_key
from questml.expressions.writing import spell_template
from questml.model.quest import Chapter, Quest
from questml.model.steps import (
    CallStep,
    Choice,
    EndStep,
    Include,
    Jump,
    Mark,
    Menu,
    Node,
    Option,
    ReturnStep,
    SharedMenu,
    Station,
)
from questml.web.mapping.station_text import ListedStep, OutlineRow, Passage, StationText, under

# More arrows than this for one link or include would bury the map. The page lights those stations up instead.
_MOST_TARGETS = 8
_MOST_HOSTS = 3
_ARROW_KINDS = {"input": "choice", "return": "goto"}


@dataclass(eq=False, slots=True)
class MapStation:
    """A station, or a missing one that a link names.

    `traits` are among start, ending, may-end, include, screen, unreachable, missing, back, returns, anywhere and
    chapter. `screen` is its name as a screen.
    """

    number: int
    id: str
    location: Location
    traits: list[str]
    passages: Sequence[Passage] = ()
    links: list["MapLink"] = field(default_factory=list)
    screen: str = ""

    @property
    def titles(self) -> list[str]:
        """Those of its endings."""
        return list(dict.fromkeys(link.label for link in self.links if link.kind == "end" and link.label))


@dataclass(eq=False, slots=True)
class MapLink:
    """A row of a station's outline, or one pattern of an include, whose `targets` are the stations that include it.

    `kind` is a StationLink's, or option, end or mark. `target` is as written, unless that is just the id of its one
    target. `within` is the option that holds it, and `passages` is an option's text.
    """

    number: int
    source: MapStation
    kind: str
    label: str
    condition: str
    line: int
    targets: tuple[MapStation, ...]
    target: str = ""
    letter: str = ""
    within: "MapLink | None" = None
    passages: Sequence[Passage] = ()

    @property
    def conditional(self) -> bool:
        return bool(self.condition or (self.within and self.within.conditional))


@dataclass(eq=False, slots=True)
class Arrow:
    """All the links of one kind between two stations: choice, jump, goto, call, shared, computed or include."""

    source: MapStation
    target: MapStation
    kind: str
    links: list[MapLink]

    @property
    def conditional(self) -> bool:
        return all(link.conditional for link in self.links)


def letters_of(choices: Sequence[Choice | Option]) -> list[str]:
    """Each choice's own letter, else that of its position, else one that is free. There is none after Z."""
    letters = [choice.letter for choice in choices]
    for index, letter in enumerate(ascii_uppercase[: len(letters)]):
        if not letters[index] and letter not in letters:
            letters[index] = letter
    free = iter([letter for letter in ascii_uppercase if letter not in letters])
    return [letter or next(free, "") for letter in letters]


class Chart:
    """`is_lettered` if every choice has a letter that does not depend on the course of play.

    `has_long_steps` if the quest has a menu, a mark, a call, an ending or a jump that keeps the scene.
    Each chapter named in `folded` is one box.
    """

    def __init__(self, quest: Quest, folded: Collection[str] = ()) -> None:
        self.quest = quest
        self.survey = survey(quest)
        self.title = quest.heading
        self.stations: list[MapStation] = []
        self.links: list[MapLink] = []
        self.is_lettered = True
        self.has_long_steps = any(_is_long_step(node) for site in self.survey.stations for node in site.nodes)
        self._stations: dict[int, MapStation] = {}
        self._links: dict[int, MapLink] = {}
        self._missing: dict[tuple[str, str], MapStation] = {}
        self._targets: dict[tuple[object, ...], tuple[MapStation, ...]] = {}
        self._arrows: dict[tuple[MapStation, MapStation, str], Arrow] = {}
        start = self.survey.start
        assert start, "a loaded quest has a start"
        self._first = _stepped_to(start) or start
        self._left_out = None if self._first is start else start
        self._unwritten = {
            warning.location
            for chapter in self.survey.chapters.values()
            for warning in chapter.warnings
            if warning.code == "missing-event"
        }
        sites = [site for site in self.survey.stations if site is not self._left_out]
        boxes = {name: self._add_chapter(chapter) for name, chapter in self.survey.chapters.items() if name in folded}
        for site in sites:
            box = boxes.get(site.chapter.name)
            self._stations[id(site.authored)] = box or self._add_station(
                str(site.place), site.authored.location, self._traits(site)
            )
        self.start = self._stations[id(self._first.authored)]
        for site in sites:
            self._fill(site, self._stations[id(site.authored)])
        self.arrows = list(self._arrows.values())

    def station_of(self, authored: Station) -> MapStation | None:
        """None for a start that is left out."""
        return self._stations.get(id(authored))

    def owner_of(self, node: Node) -> MapStation | None:
        """The station that holds this node, or is it."""
        return self._owners.get(id(node))

    @cached_property
    def _owners(self) -> dict[int, MapStation | None]:
        sites = self.survey.stations
        return {id(node): self.station_of(site.authored) for site in sites for node in (site.authored, *site.nodes)}

    def link_of(self, step: Node) -> MapLink | None:
        return self._links.get(id(step))

    def _add_station(self, name: str, location: Location, traits: list[str]) -> MapStation:
        self.stations.append(station := MapStation(len(self.stations), name, location, traits))
        return station

    def _add_chapter(self, chapter: Chapter) -> MapStation:
        box = self._add_station(PurePath(chapter.source.name).name, Location(chapter.source), ["chapter"])
        box.passages = [Passage("", counted(len(chapter.stations), "station"))]
        return box

    def _traits(self, site: SurveyedStation) -> list[str]:
        always_ends = self.survey.endings.get(site)
        traits = {
            "start": site is self._first,
            "ending": always_ends is True,
            "may-end": always_ends is False,
            "include": bool(site.authored.includes),
            "screen": bool(site.authored.screen),
            "unreachable": site not in self.survey.reachable,
            "missing": site.authored.location in self._unwritten,
            "back": any(link.returns for link in site.links),
            "returns": any(isinstance(node, ReturnStep) for node in site.nodes),
            "anywhere": any(_leads_anywhere(link) for link in site.links),
        }
        return [trait for trait, holds in traits.items() if holds]

    def _fill(self, site: SurveyedStation, station: MapStation) -> None:
        text = StationText(site.authored)
        if "chapter" not in station.traits:
            station.passages, station.screen = text.passages, site.authored.screen
        for include in site.authored.includes:
            self._add_include(site, station, include)
        if "chapter" not in station.traits and sum(len(link.targets) for link in station.links) <= _MOST_HOSTS:
            for link in station.links:
                for host in (each for each in link.targets if each is not station):
                    self._add_arrow(host, station, "include", link)
        letters = self._letters(site)
        for row in text.rows:
            self._add_link(site, station, row).letter = letters.get(id(row.step), "")
        for found in site.links:
            self._lead_on(site, self._links[id(found.node)], found)

    def _letters(self, site: SurveyedStation) -> dict[int, str]:
        choices = [node for node in site.nodes if isinstance(node, Choice | Option)]
        if all(choice.letter for choice in choices) or not self._may_shift(site):
            return dict(zip(map(id, choices), letters_of(choices), strict=True))
        self.is_lettered = False
        return {id(choice): choice.letter for choice in choices}

    def _may_shift(self, site: SurveyedStation) -> bool:
        """Whether its choices may stand at other positions than in the file."""
        includes = (link for group in self.survey.inclusions.groups_at.get(site, ()) for link in group)
        return (
            self.has_long_steps
            or bool(site.authored.includes)
            or any(link.conditional for link in site.links)
            or any(isinstance(link.node, Include) and link.node.process != "after" for link in includes)
        )

    def _add_link(self, site: SurveyedStation, station: MapStation, row: OutlineRow) -> MapLink:
        step = row.step
        link = MapLink(len(self.links), station, _kind_of(step), row.label, row.condition, step.location.line, ())
        link.within, link.passages = self._links.get(id(row.within)), row.passages
        if isinstance(step, Choice) and not link.label:
            link.label = self.quest.language_of(site.chapter).default_label
        self._links[id(step)] = self._register(link)
        return link

    def _lead_on(self, site: SurveyedStation, link: MapLink, found: StationLink) -> None:
        if found.conditional and not link.condition and not self.has_long_steps:
            link.condition = "unless a jump comes first"
        link.targets = self._targets_of(site, found.targets, found.missing, found.node.location)
        if found.how != "written" or not link.targets or found.mark:
            link.target = spell_template(found.target)
        if found.mark and link.targets == (link.source,):
            return
        kind = "computed" if found.how == "computed" else _ARROW_KINDS.get(found.kind, found.kind)
        for target in () if _leads_anywhere(found) else link.targets:
            self._add_arrow(link.source, target, kind, link)

    def _add_include(self, site: SurveyedStation, station: MapStation, include: Include) -> None:
        for pattern in include.patterns:
            hosts = self._targets_of(site, self.survey.inclusions.matching(pattern), (), pattern.location)
            condition = under(under("", pattern.check), include.check)
            line = pattern.location.line
            link = MapLink(
                len(self.links), station, "include", include.process, condition, line, hosts, pattern.pattern
            )
            self._register(link)

    def _register(self, link: MapLink) -> MapLink:
        self.links.append(link)
        link.source.links.append(link)
        return link

    def _add_arrow(self, source: MapStation, target: MapStation, kind: str, link: MapLink) -> None:
        if source is not target or "chapter" not in source.traits:
            self._arrows.setdefault((source, target, kind), Arrow(source, target, kind, [])).links.append(link)

    def _targets_of(
        self, asker: SurveyedStation, sites: Sequence[SurveyedStation], missing: Sequence[str], at: Location
    ) -> tuple[MapStation, ...]:
        """Links with the same targets share one tuple, as a thousand may each lead to every station."""
        key = (id(sites) if sites else None, id(missing), asker.chapter.name)
        if key not in self._targets:
            stations = [self.station_of(site.authored) or self.start for site in sites]
            stations += [self._missing_station(name, asker, at) for name in missing[:_MOST_TARGETS]]
            self._targets[key] = tuple(dict.fromkeys(stations))
        return self._targets[key]

    def _missing_station(self, name: str, asker: SurveyedStation, at: Location) -> MapStation:
        if (key := (asker.chapter.name, name_key(name))) not in self._missing:
            self._missing[key] = self._add_station(name, at, ["missing"])
        return self._missing[key]


def _stepped_to(start: SurveyedStation) -> SurveyedStation | None:
    """Where the start leads, if all that it does is to jump there."""
    if len(start.authored.steps) != 1 or start.authored.includes or not start.links:
        return None
    link = start.links[0]
    is_plain = link.node is start.authored.steps[0] and link.kind == "jump" and link.how == "written"
    return link.targets[0] if is_plain and not link.conditional and link.targets else None


def _leads_anywhere(link: StationLink) -> bool:
    return len(link.targets) > _MOST_TARGETS or (link.unknown and not link.targets)


def _kind_of(step: ListedStep) -> str:
    match step:
        case Choice():
            return "choice" if step.input_name is None else "input"
        case Jump():
            return "goto" if step.keeps_scene else "jump"
        case Option():
            return "option"
        case CallStep():
            return "call"
        case ReturnStep():
            return "return"
        case SharedMenu():
            return "shared"
        case EndStep():
            return "end"
        case Mark():
            return "mark"
        case _:
            assert_never(step)


def _is_long_step(node: Node) -> bool:
    """Whether it lets a scene hold the offers of several stations, or only some of one station's."""
    is_goto = isinstance(node, Jump) and node.keeps_scene
    return is_goto or isinstance(node, Menu | Mark | CallStep | ReturnStep | EndStep)
