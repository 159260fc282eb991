"""The survey: all that reading a quest tells about how it can be played."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, cast

from questml.analysis.flow import Outcome, may_offer_nothing, outcomes
from questml.analysis.inclusions import Inclusions
from questml.analysis.linking import Linker
from questml.analysis.stations import StationLink, SurveyedStation, Use
from questml.analysis.values.conditions import Conditions
from questml.analysis.values.shapes import UNSET, is_open
from questml.analysis.variables import Name, Variables
from questml.expressions.values import name_key
from questml.loading import collector_paused
from questml.model.quest import START, Place, Quest
from questml.model.steps import EndStep, Include, Option, Station


def survey(quest: Quest) -> "Survey":
    """The quest's survey, made once and in linear time. It reads every chapter that a link may lead to."""
    if Survey not in quest.derived:
        with collector_paused():
            quest.derived[Survey] = Survey(quest)
    return cast(Survey, quest.derived[Survey])


class Survey:
    """It errs on the side of more, so whatever it rules out cannot happen in play. Links are followed unchecked.

    `chapters`: by name, the first one first.
    `references`: for each chapter by name, what its targets call the others.
    `guessed`: the chapters that only fit a target such as `part[n]:start`, by name, with where that stands.
    `unreadable`: by file name, the error of each chapter that a link may lead to and that cannot be read.
    `neighbours`: the files around the chapters.
    `stations`: every station of those chapters, in the order of the files.
    `start`: None if the quest lacks one.
    `strings` and `conditions`: what any template can print, and what any check can come to.
    """

    def __init__(self, quest: Quest) -> None:
        linker = Linker(quest)
        self.quest = quest
        self.chapters = linker.chapters
        self.references = linker.references
        self.guessed = linker.guessed
        self.unreadable = linker.unreadable
        self.neighbours = linker.neighbours
        self.stations = linker.stations
        self.strings = linker.strings
        self.conditions = Conditions(linker.strings)
        self._by_station = linker.by_station
        self.start = self.at(Place("", START))

    def station(self, station: Station) -> SurveyedStation:
        return self._by_station[id(station)]

    def at(self, place: Place) -> SurveyedStation | None:
        chapter = self.chapters.get(place.chapter)
        station = chapter and chapter.find(place.station)
        return self.station(station) if station else None

    def includes_at(self, station: SurveyedStation) -> list[StationLink]:
        """A link for each include that may fire here, in order. Its target is the station that holds the include."""
        return self.inclusions.at(station)

    @property
    def names(self) -> dict[str, Name]:
        """Every variable whose name is written out, or can be listed from a setter's computed name, by `name_key`."""
        return self.variables.names

    @property
    def built_ins(self) -> dict[str, list[Use]]:
        """Who reads each built-in that is read at all, `qmlVisits` among them."""
        return dict(self.variables.built_ins)

    def values(self, name: str) -> frozenset[str] | None:
        """All that a variable can print while it is set; None if that cannot be listed, being typed or counted."""
        shapes = self.strings.held_while_set(name_key(name))
        return None if any(map(is_open, shapes)) else frozenset(shape.replace(UNSET, "0") for shape in shapes)

    @cached_property
    def has_end_steps(self) -> bool:
        """Whether there is a `===` anywhere, which makes a dead end of every other scene that offers nothing."""
        return any(isinstance(node, EndStep) for station in self.stations for node in station.nodes)

    @cached_property
    def screens(self) -> list[SurveyedStation]:
        return [station for station in self.stations if station.authored.screen]

    @cached_property
    def reachable(self) -> frozenset[SurveyedStation]:
        """The stations that may run, if only as an include or a screen."""
        return frozenset(station for station, _ in self._runs)

    @cached_property
    def visitable(self) -> frozenset[SurveyedStation]:
        """The stations that the player may come to, if only to jump on."""
        return frozenset(station for station, is_guest in self._runs if not is_guest)

    @cached_property
    def endings(self) -> dict[SurveyedStation, bool]:
        """The visitable stations whose scene may offer nothing, in order; True for those where it never offers any."""
        endings = {}
        by_group = {id(group): _what_they_add(group) for group in self.inclusions.groups.values()}
        for station in filter(self.visitable.__contains__, self.stations):
            own = outcomes(station.authored.steps)
            if station.authored.includes:  # It is never included in itself, so its groups may say too much.
                added = [_what_they_add(self.includes_at(station))]
            else:
                added = [by_group[id(group)] for group in self.inclusions.groups_at.get(station, ())]
            lacks_offer = Outcome.NO_OFFER in own and not any(each.must_offer for each in added)
            may_be_cleared = own is not Outcome.JUMP and any(each.may_clear for each in added)
            if may_be_cleared or (lacks_offer and may_offer_nothing(station, self.conditions)):
                endings[station] = Outcome.OFFERS not in own and not any(each.may_offer for each in added)
        return endings

    @cached_property
    def inclusions(self) -> Inclusions:
        with collector_paused():
            return Inclusions(self.quest, self.stations)

    @cached_property
    def variables(self) -> Variables:
        with collector_paused():
            return Variables(self.chapters.values(), self.stations, self.strings)

    @cached_property
    def _runs(self) -> set[tuple[SurveyedStation, bool]]:
        return self.runs_from([self.start] if self.start else [])

    def runs_from(self, stations: Iterable[SurveyedStation]) -> set[tuple[SurveyedStation, bool]]:
        """Each station that may run from these on, and whether as a guest: an include, or where an include jumps."""
        waiting = [(station, False) for station in stations] + [(screen, True) for screen in self.screens]
        runs = set(waiting)
        followed: set[tuple[int, bool]] = set()
        while waiting:
            station, is_guest = waiting.pop()
            found = []
            has_options = is_guest and any(isinstance(node, Option) for node in station.nodes)
            for link in station.links:
                stays_guest = is_guest and not link.is_offer and not has_options
                if (id(link.targets), stays_guest) not in followed:
                    followed.add((id(link.targets), stays_guest))
                    found += [(target, stays_guest) for target in link.targets]
            for group in () if is_guest else self.inclusions.groups_at.get(station, ()):
                if (id(group), True) not in followed:
                    followed.add((id(group), True))
                    found += [(link.targets[0], True) for link in group]
            waiting += (fresh := set(found) - runs)
            runs |= fresh
        return runs


class _Added(NamedTuple):
    """Whether some includes always add an offer, whether they may, and whether they may leave a scene with none."""

    must_offer: bool
    may_offer: bool
    may_clear: bool


def _what_they_add(includes: list[StationLink]) -> _Added:
    must_offer = may_offer = may_clear = False
    for link in includes:
        assert isinstance(link.node, Include)
        added = outcomes(link.targets[0].authored.steps)
        must_offer |= added is Outcome.OFFERS and not link.conditional
        may_offer |= added is not Outcome.NO_OFFER
        may_clear |= added is not Outcome.OFFERS and link.node.process == "exclusive"
    return _Added(must_offer, may_offer, may_clear)
