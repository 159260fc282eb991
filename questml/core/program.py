"""A quest in the core. Each station is lowered when it is first asked for."""

from questml.core.keys import ALL_VISITS, own_key
from questml.core.lowering import lower_declarations, lower_include, lower_station
from questml.core.routine import Point, Routine
from questml.core.stable_names import mark_name
from questml.diagnostics import Location, ReadError
from questml.expressions.nodes import Variable
from questml.expressions.values import name_key
from questml.model.passage_layout import PassageLayout
from questml.model.quest import BACK, Chapter, Place, Quest
from questml.model.steps import Station


class Program:
    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        self.layout = quest.translation.layout if quest.translation else PassageLayout()
        # The asker of what is written outside all stations, such as a rule.
        self.outside = Routine(quest.main, Station(Location(quest.main.source), "", False, (), ()))
        self.declarations = lower_declarations(self.outside.chapter, self.outside.station)
        # By the key of the name.
        self.declared = {Variable(each.setter.name).key or "": each for each in quest.main.declarations}
        self._by_station: dict[int, Routine] = {}
        self._by_place: dict[Place, Routine] = {}
        self._points: dict[tuple[str, str | int], Point] = {}
        self._counters: dict[tuple[str, Routine], str | None] = {}
        self._includes: dict[tuple[int, ...], Routine] = {}

    @staticmethod
    def of(quest: Quest) -> "Program":
        return quest.derive(Program, lambda: Program(quest))

    def routine(self, chapter: Chapter, station: Station) -> Routine:
        if id(station) not in self._by_station:
            lowered = lower_station(chapter, station, self.quest.main.declarations, self.layout)
            self._by_station.setdefault(id(station), lowered)  # If two threads lower it at once, both get the same.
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
        """`back` always does; `Back` only where no station or mark has that name."""
        return asker.chapter.means_back(target) and (target.strip() == BACK or BACK not in self._marks(asker))

    def point(self, target: str, asker: Routine) -> Point | None:
        """Where a target other than `back` leads. Raises ReadError if that is a chapter which cannot be read."""
        asking = asker.station if self._marks(asker) else None
        point = self._points.get(key := (target, asker.chapter.name if asking is None else id(asking)))
        if point is None and (found := self.quest.resolve(target, asker.chapter, asking)):
            routine = self.routine(found.chapter, found.station)
            point = Point(routine, routine.marks[name_key(found.mark.id)], True) if found.mark else Point(routine)
            self._points[key] = point
        return point

    def _marks(self, asker: Routine) -> dict[str, int]:
        """The check of an include sees the marks of its station."""
        return asker.marks or self.routine(asker.chapter, asker.station).marks

    def counter(self, target: str, asker: Routine) -> str | None:
        """The key that `[visits(target)]` reads. None where it names nothing, and so is 0."""
        if (key := (target, asker)) not in self._counters:
            self._counters[key] = ALL_VISITS if target.strip() == "*" else self._counter(target, asker)
        return self._counters[key]

    def _counter(self, target: str, asker: Routine) -> str | None:
        try:
            point = self.point(target, asker)
        except ReadError:
            return None
        if point and point.is_mark:
            key = next(key for key, at in point.routine.marks.items() if at == point.at)
            return own_key(point.routine.place, mark_name(key))
        return point.routine.visits_key if point else None

    def includes_at(self, host: Routine) -> tuple[Routine, ...]:
        """A routine for each include that may fire at a station, in order. Stations that match alike share them."""
        found = []
        for holder, include, patterns in self.quest.includes_at(host.chapter, host.station):
            if (key := tuple(map(id, patterns))) not in self._includes:
                self._includes[key] = lower_include(holder.chapter, holder.station, include, patterns)
            found.append(self._includes[key])
        return tuple(found)
