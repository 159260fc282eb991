"""The survey: all that reading a quest tells about how it can be played."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, cast

from questml.analysis.endings import Courses
from questml.analysis.inclusions import Inclusions
from questml.analysis.linking import Linker
from questml.analysis.stations import StationLink, SurveyedStation, Use
from questml.analysis.values.conditions import Conditions
from questml.analysis.values.shapes import UNSET, is_open
from questml.analysis.variables import Name, Variables
from questml.core.program import Program
from questml.expressions.values import name_key
from questml.loading import collector_paused
from questml.model.quest import START, Place, Quest
from questml.model.steps import Choice, EndStep, Station

# A guest is an include or a screen, and a shared station is the target of a `+>`. Where they jump, the role stays.
Role = Literal["visit", "guest", "shared"]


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
    `faults`: all that those errors say.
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
        self.faults = [each for error in self.unreadable.values() for each in error.diagnostics]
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
        """The stations that the player may come to, if only to jump on, or to end the game from an include."""
        return frozenset(
            station for station, role in self._runs if _is_visit(station, role) or self._has_end_step(station)
        )

    @cached_property
    def endings(self) -> dict[SurveyedStation, bool]:
        """The stations with a `===`, or whose scene may offer nothing, in order; True where it never offers any."""
        with collector_paused():
            ends = (each for each in self.stations if self.may_stop(each) or self._has_end_step(each))
            return {station: self.courses.never_offers(station) for station in ends}

    def may_stop(self, station: SurveyedStation) -> bool:
        """Whether a game may end there without a `===`."""
        # Most stations have a choice that nothing can hide, and those need not be lowered.
        has_offer = any(
            isinstance(each, Choice) and not (each.check or each.needs or each.once) for each in station.authored.steps
        )
        may_pass_it = station.has_marks or station.has_options or any(link.kind == "call" for link in station.links)
        if has_offer and not (may_pass_it or self.courses.added_at(station).may_clear):
            return False
        return self.is_visited_by_itself(station) and self.courses.may_stop(station)

    def is_visited_by_itself(self, station: SurveyedStation) -> bool:
        """Not only by an option that it shares with another station's menu."""
        return (station, "visit") in self._runs

    def _has_end_step(self, station: SurveyedStation) -> bool:
        return station in self.reachable and any(isinstance(node, EndStep) for node in station.nodes)

    @cached_property
    def courses(self) -> Courses:
        return Courses(Program.of(self.quest), self.stations, self.conditions, self.inclusions)

    @cached_property
    def inclusions(self) -> Inclusions:
        with collector_paused():
            return Inclusions(self.quest, self.stations)

    @cached_property
    def variables(self) -> Variables:
        with collector_paused():
            return Variables(self.chapters.values(), self.stations, self.strings)

    @cached_property
    def _runs(self) -> set[tuple[SurveyedStation, Role]]:
        return self.runs_from([self.start] if self.start else [])

    def runs_from(self, stations: Iterable[SurveyedStation]) -> set[tuple[SurveyedStation, Role]]:
        """Each station that may run from these on, and in which role."""
        waiting: list[tuple[SurveyedStation, Role]] = [(station, "visit") for station in stations]
        waiting += [(screen, "guest") for screen in self.screens]
        runs = set(waiting)
        followed: set[tuple[int, Role]] = set()
        while waiting:
            station, role = waiting.pop()
            found: list[tuple[SurveyedStation, Role]] = []
            for link in station.links:
                if (key := (id(link.targets), _role_after(link, station, role))) not in followed:
                    followed.add(key)
                    found += [(target, key[1]) for target in link.targets]
            for group in self.inclusions.groups_at.get(station, ()) if _is_visit(station, role) else ():
                if (id(group), "guest") not in followed:
                    followed.add((id(group), "guest"))
                    found += [(link.targets[0], "guest") for link in group]
            waiting += (fresh := set(found) - runs)
            runs |= fresh
        return runs


def _is_visit(station: SurveyedStation, role: Role) -> bool:
    return role == "visit" or (role == "shared" and station.has_options)


def _role_after(link: StationLink, station: SurveyedStation, role: Role) -> Role:
    if link.kind == "shared" or (role == "shared" and link.targets == (station,)):
        return "shared"
    return "visit" if link.is_offer or _is_visit(station, role) else role
