"""Finding stations by target or by place, and compiling each when it is first reached."""

from __future__ import annotations

import sys

from questml.diagnostics import Location, ReadError, TurnError
from questml.engine.actions import Action
from questml.engine.position import visits_key
from questml.engine.run import language_of
from questml.engine.scene import Event, Exit
from questml.engine.steps import StepCompiler
from questml.expressions.evaluators import Evaluator
from questml.expressions.values import name_key
from questml.model.quest import Chapter, Place, Quest
from questml.model.steps import Include, Pattern, Station


class Room:
    """A station, compiled: `first` is its first action. Its `inclusions` are found when it is first visited."""

    __slots__ = ("chapter", "entered", "first", "inclusions", "place", "resets", "station", "visits_key")

    def __init__(self, chapter: Chapter, station: Station, first: Action | None) -> None:
        self.chapter = chapter
        self.station = station
        self.first = first
        self.resets = station.resets
        self.place = Place(chapter.name, station.id)
        self.visits_key = sys.intern(visits_key(self.place))
        self.entered = Event(station, True)
        self.inclusions: tuple[Inclusion, ...] | None = None


class Inclusion:
    """An include of the station `holder`. It fires if one of the patterns' guards holds, and then its own."""

    __slots__ = ("guard", "holder", "include", "patterns")

    def __init__(
        self,
        holder: Station,
        include: Include,
        guard: Evaluator | None,
        patterns: list[tuple[Pattern, Evaluator | None]],
    ) -> None:
        self.holder = holder
        self.include = include
        self.guard = guard
        self.patterns = patterns


class Rooms:
    def __init__(self, quest: Quest, *, traced: bool) -> None:
        self.quest = quest
        self.traced = traced
        self._compilers: dict[str, StepCompiler] = {}
        self._by_station: dict[int, Room] = {}
        self._by_place: dict[Place, Room] = {}
        self._by_target: dict[tuple[str, str], Room] = {}
        self._inclusions: dict[str, list[Inclusion]] = {}

    def of(self, chapter: Chapter, station: Station) -> Room:
        if id(station) not in self._by_station:
            self._by_station[id(station)] = Room(chapter, station, self._compiler(chapter).sequence(station.steps))
        return self._by_station[id(station)]

    def at(self, place: Place, location: Location | None = None) -> Room:
        room = self._by_place.get(place)
        if room is None:
            chapter = self.quest.chapter(place.chapter)
            station = chapter.find(place.station) if chapter else None
            if chapter is None or station is None:
                raise TurnError(self.quest.why_missing(str(place), self.quest.main), location)
            room = self._by_place[place] = self.of(chapter, station)
        return room

    def behind(self, way: Exit, last: Place | None) -> Room:
        """Where a choice or a jump leads. Unless that is back to `last`, the exit remembers it."""
        room = self._by_target.get((way.target, way.chapter))
        if room is None:
            asker = self.quest.chapter_or_main(way.chapter)
            if asker.means_back(way.target):
                if last is None:
                    raise TurnError("there is no station to go back to yet; name a station here instead", way.location)
                return self.at(last, way.location)
            room = self._by_target[way.target, way.chapter] = self._resolve(way, asker)
        way.room = room
        return room

    def inclusions_at(self, room: Room) -> tuple[Inclusion, ...]:
        """The includes that may fire at a station, each with those of its patterns that match."""
        key, found = name_key(room.station.id), []
        for each in self._inclusions_in(room.chapter):
            matching = [(pattern, guard) for pattern, guard in each.patterns if pattern.matches(key)]
            if matching and each.holder is not room.station:
                found.append(Inclusion(each.holder, each.include, each.guard, matching))
        return tuple(found)

    def _resolve(self, way: Exit, asker: Chapter) -> Room:
        try:
            found = self.quest.resolve(way.target, asker)
        except ReadError as error:
            raise TurnError(error.message, error.location or way.location) from None
        if found is None:
            raise TurnError(self.quest.why_missing(way.target, asker), way.location)
        return self.of(found[0], found[1])

    def _inclusions_in(self, chapter: Chapter) -> list[Inclusion]:
        if chapter.name not in self._inclusions:
            guard = self._compiler(chapter).guard
            self._inclusions[chapter.name] = [
                Inclusion(holder, include, guard(include), [(each, guard(each)) for each in include.patterns])
                for holder, include in chapter.includes
            ]
        return self._inclusions[chapter.name]

    def _compiler(self, chapter: Chapter) -> StepCompiler:
        if chapter.name not in self._compilers:
            language = language_of(chapter, self.quest)
            self._compilers[chapter.name] = StepCompiler(chapter.name, language, traced=self.traced)
        return self._compilers[chapter.name]
