"""A quest in the core. Each station is lowered when it is first asked for."""

from typing import cast

from questml.core.keys import ALL_VISITS
from questml.core.lowering import lower_include, lower_station
from questml.core.routine import Point, Routine
from questml.diagnostics import Location, ReadError
from questml.expressions.values import name_key
from questml.model.quest import Chapter, Place, Quest
from questml.model.steps import Station


class Program:
    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        # The asker of what is written outside all stations, such as a rule.
        self.outside = Routine(quest.main, Station(Location(quest.main.source), "", False, (), ()))
        self.declarations = Routine(self.outside.chapter, self.outside.station)
        self._by_station: dict[int, Routine] = {}
        self._by_place: dict[Place, Routine] = {}
        self._points: dict[tuple[str, str], Point] = {}
        self._includes: dict[tuple[int, ...], Routine] = {}

    @staticmethod
    def of(quest: Quest) -> "Program":
        if Program not in quest.derived:
            quest.derived[Program] = Program(quest)
        return cast(Program, quest.derived[Program])

    def routine(self, chapter: Chapter, station: Station) -> Routine:
        if id(station) not in self._by_station:
            self._by_station[id(station)] = lower_station(chapter, station)
        return self._by_station[id(station)]

    def at(self, place: Place) -> Routine | None:
        """Raises ReadError if its chapter cannot be read."""
        routine = self._by_place.get(place)
        if routine is None:
            chapter = self.quest.chapter(place.chapter)
            if chapter and (station := chapter.find(place.station)):
                routine = self._by_place[place] = self.routine(chapter, station)
        return routine

    def means_back(self, target: str, asker: Routine) -> bool:
        return asker.chapter.means_back(target)

    def point(self, target: str, asker: Routine) -> Point | None:
        """Where a target other than `back` leads. Raises ReadError if that is a chapter which cannot be read."""
        point = self._points.get(key := (target, asker.chapter.name))
        if point is None and (found := self.quest.resolve(target, asker.chapter)):
            point = self._points[key] = Point(self.routine(*found))
        return point

    def counter(self, target: str, asker: Routine) -> str | None:
        """The key that `[visits(target)]` reads. None where it names nothing, and so is 0."""
        if target.strip() == "*":
            return ALL_VISITS
        try:
            point = self.point(target, asker)
        except ReadError:
            return None
        return point.routine.visits_key if point else None

    def includes_at(self, host: Routine) -> tuple[Routine, ...]:
        """A routine for each include that may fire at a station, in order. Stations that match alike share them."""
        station_key, found = name_key(host.station.id), []
        for holder, include in host.chapter.includes:
            patterns = [pattern for pattern in include.patterns if pattern.matches(station_key)]
            if patterns and holder is not host.station:
                if (key := tuple(map(id, patterns))) not in self._includes:
                    self._includes[key] = lower_include(host.chapter, holder, include, patterns)
                found.append(self._includes[key])
        return tuple(found)
