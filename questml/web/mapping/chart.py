"""What a map shows, wherever it will stand: stations, the links between them, and the arrows drawn for those."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase

from questml.analysis import StationLink, SurveyedStation, survey
from questml.diagnostics import Location
from questml.engine.run import language_of
from questml.expressions.values import name_key
from questml.languages import language_named
from questml.model.quest import Quest
from questml.model.steps import Choice, Include, Jump, Station
from questml.web.mapping.station_text import Passage, StationText, spell_template, under

# More arrows than this for one link or include would bury the map. The page lights those stations up instead.
_MOST_TARGETS = 8
_MOST_HOSTS = 3


@dataclass(eq=False, slots=True)
class MapStation:
    """A station, or a missing one that a link names.

    `traits` are among start, ending, may-end, include, unreachable, missing, back and anywhere.
    """

    number: int
    id: str
    location: Location
    traits: list[str]
    passages: Sequence[Passage] = ()
    links: list["MapLink"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class MapLink:
    """A choice, an input, a jump, or one pattern of an include, whose `targets` are the stations that include it.

    `target` is as written, unless that is just the id of its one target.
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


@dataclass(eq=False, slots=True)
class Arrow:
    """All the links of one kind from one station to another. `kind` is choice, jump, computed or include."""

    source: MapStation
    target: MapStation
    kind: str
    links: list[MapLink]

    @property
    def conditional(self) -> bool:
        return all(link.condition for link in self.links)


def letters_of(choices: Sequence[Choice]) -> list[str]:
    """Each choice's own letter, else that of its position, else one that is free. There is none after Z."""
    letters = [choice.letter for choice in choices]
    for index, letter in enumerate(ascii_uppercase[: len(letters)]):
        if not letters[index] and letter not in letters:
            letters[index] = letter
    free = iter([letter for letter in ascii_uppercase if letter not in letters])
    return [letter or next(free, "") for letter in letters]


class Chart:
    """`is_lettered` if every choice has a letter that does not depend on the course of play."""

    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        self.survey = survey(quest)
        self.title = quest.heading
        self.stations: list[MapStation] = []
        self.links: list[MapLink] = []
        self.is_lettered = True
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
        for site in sites:
            self._stations[id(site.authored)] = self._add_station(
                str(site.place), site.authored.location, self._traits(site)
            )
        self.start = self._stations[id(self._first.authored)]
        for site in sites:
            self._fill(site, self._stations[id(site.authored)])
        self.arrows = list(self._arrows.values())

    def station_of(self, authored: Station) -> MapStation | None:
        """None for a start that is left out."""
        return self._stations.get(id(authored))

    def link_of(self, step: Choice | Jump) -> MapLink | None:
        return self._links.get(id(step))

    def _add_station(self, name: str, location: Location, traits: list[str]) -> MapStation:
        self.stations.append(station := MapStation(len(self.stations), name, location, traits))
        return station

    def _traits(self, site: SurveyedStation) -> list[str]:
        always_ends = self.survey.endings.get(site)
        traits = {
            "start": site is self._first,
            "ending": always_ends is True,
            "may-end": always_ends is False,
            "include": bool(site.authored.includes),
            "unreachable": site not in self.survey.reachable,
            "missing": site.authored.location in self._unwritten,
            "back": any(link.returns for link in site.links),
            "anywhere": any(_leads_anywhere(link) for link in site.links),
        }
        return [trait for trait, holds in traits.items() if holds]

    def _fill(self, site: SurveyedStation, station: MapStation) -> None:
        text = StationText(site.authored)
        station.passages = text.passages
        for include in site.authored.includes:
            self._add_include(site, station, include)
        if sum(len(link.targets) for link in station.links) <= _MOST_HOSTS:
            for link in station.links:
                for host in (each for each in link.targets if each is not station):
                    self._add_arrow(host, station, "include", link)
        letters = self._letters(site)
        for found in site.links:
            self._add_link(site, station, found, text).letter = letters.get(id(found.node), "")

    def _letters(self, site: SurveyedStation) -> dict[int, str]:
        choices = [link.node for link in site.links if isinstance(link.node, Choice)]
        if all(choice.letter for choice in choices) or not self._may_shift(site):
            return dict(zip(map(id, choices), letters_of(choices), strict=True))
        self.is_lettered = False
        return {id(choice): choice.letter for choice in choices}

    def _may_shift(self, site: SurveyedStation) -> bool:
        """Whether its choices may stand at other positions than in the file."""
        includes = (link for group in self.survey.inclusions.groups_at.get(site, ()) for link in group)
        return (
            bool(site.authored.includes)
            or any(link.conditional for link in site.links)
            or any(isinstance(link.node, Include) and link.node.process != "after" for link in includes)
        )

    def _add_link(self, site: SurveyedStation, station: MapStation, found: StationLink, text: StationText) -> MapLink:
        step = found.node
        assert not isinstance(step, Include)
        label = text.labels.get(id(step), "")
        if isinstance(step, Choice) and not label:
            label = language_named(language_of(site.chapter, self.quest)).default_label
        condition = text.conditions[id(step)] or ("unless a jump comes first" if found.conditional else "")
        targets = self._targets_of(site, found.targets, found.missing, step.location)
        link = MapLink(len(self.links), station, found.kind, label, condition, step.location.line, targets)
        if found.how != "written" or not targets:
            link.target = spell_template(step.target)
        self._links[id(step)] = self._register(link)
        kind = "computed" if found.how == "computed" else "jump" if found.kind == "jump" else "choice"
        for target in () if _leads_anywhere(found) else targets:
            self._add_arrow(station, target, kind, link)
        return link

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
