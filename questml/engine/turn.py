"""The turn: a position and a move go in; a scene, which holds the next position, comes out."""

from collections.abc import Callable
from typing import NamedTuple, cast

from questml import limits
from questml.diagnostics import Location, ReadError, TurnError
from questml.engine.clock import Clock, stopped_clock
from questml.engine.dice import Dice
from questml.engine.parts import Box
from questml.engine.position import Position, merged, visits_key
from questml.engine.run import Run, language_of
from questml.engine.scene import Event, Offer, Scene
from questml.engine.steps import Action, Leap, StepCompiler, failed_at
from questml.expressions.values import Fault, name_key
from questml.model.quest import START, Chapter, Place, Quest
from questml.model.steps import Include, Pattern, Station

# How many of the last jumps an endless loop is named by.
_LOOP_SHOWN = 50
_FEW_CHANGES = 48

Guard = Callable[[Run], bool] | None


class _Room:
    """A station, compiled. Its includes are found when it is first visited."""

    __slots__ = ("block", "chapter", "inclusions", "place", "resets", "station", "visits_key")

    def __init__(self, chapter: Chapter, station: Station, block: Action) -> None:
        self.chapter = chapter
        self.station = station
        self.block = block
        self.resets = station.resets
        self.place = Place(chapter.name, station.id)
        self.visits_key = visits_key(self.place)
        self.inclusions: list[tuple[_Inclusion, list[tuple[Pattern, Guard]]]] | None = None


class _Inclusion(NamedTuple):
    holder: Station
    include: Include
    guard: Guard
    patterns: list[tuple[Pattern, Guard]]


class Engine:
    """Plays one quest, compiling each station when it is first reached. It holds no game's state.

    The scenes of a `traced` engine list the nodes that their turn came to, for coverage and debugging. A position
    goes back to the engine that made it.
    """

    def __init__(self, quest: Quest, *, traced: bool = False) -> None:
        self.quest = quest
        self.traced = traced
        self._compilers: dict[str, StepCompiler] = {}
        self._compiled: dict[int, _Room] = {}
        self._rooms: dict[Place, _Room] = {}
        self._targets: dict[tuple[str, str], _Room] = {}
        self._inclusions: dict[str, list[_Inclusion]] = {}

    @classmethod
    def of(cls, quest: Quest, *, traced: bool = False) -> "Engine":
        """The engine that all games of this quest share."""
        if (cls, traced) not in quest.derived:
            quest.derived[cls, traced] = cls(quest, traced=traced)
        return cast(Engine, quest.derived[cls, traced])

    def start(self, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        return self.arrive(Position(Place("", START), None, {}), dice, clock)

    def turn(self, position: Position, offer: Offer, typed: str, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        """Take one of the position's offers; `typed` counts only for an input. Raises TurnError."""
        run = Run(self.quest, position, dice, clock)
        return self._visit(run, self._leave(run, offer, typed))

    def depart(
        self, position: Position, offer: Offer, typed: str, dice: Dice, clock: Clock = stopped_clock
    ) -> Position:
        """The first half of a turn: the position on the threshold of the offer's target, none of which has run."""
        run = Run(self.quest, position, dice, clock)
        room = self._leave(run, offer, typed)
        return Position(room.place, run.last, run.recent, run.older, (), run.carried)

    def arrive(self, threshold: Position, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        """The second half of a turn: visit `threshold.place`."""
        return self._visit(Run(self.quest, threshold, dice, clock), self._room_at(threshold.place, None))

    def station_at(self, place: Place) -> Station:
        return self._room_at(place, None).station

    def jumped(self, run: Run, place: Place | None) -> None:
        """Called after each jump with its target, or None inside an include. A search may stop the turn here."""

    def _leave(self, run: Run, offer: Offer, typed: str) -> _Room:
        if offer.input_key is not None:
            if len(typed) > limits.STRING_LENGTH.most:
                raise TurnError(limits.STRING_LENGTH.exceeded_by("the typed text"), offer.step.location)
            run.recent[offer.input_key] = typed.strip()
        elif offer.setters:
            offer.setters(run)
        here = run.place
        run.count_visit((self._rooms.get(here) or self._room_at(here, None)).visits_key)
        room = self._targets.get((offer.target, offer.chapter))
        room = room or self._look_up(run, Leap(offer.target, offer.chapter, offer.step.location))
        run.last = here
        return room

    def _visit(self, run: Run, room: _Room) -> Scene:
        while True:
            run.place = room.place
            if room.resets:
                run.forget()
            leap = room.block(run)
            if leap is None:
                break
            run.count_visit(room.visits_key)
            room = self._jump(run, leap, 0)
            self.jumped(run, room.place)
        if room.inclusions is None:
            room.inclusions = self._inclusions_at(room)
        for inclusion, patterns in room.inclusions:
            if any(_passes(run, *pattern) for pattern in patterns) and _passes(run, inclusion.include, inclusion.guard):
                self._include(run, self._room(room.chapter, inclusion.holder), inclusion.include.process)
        recent, older = run.recent, run.older
        # Merging costs as much as `older` is long, and a turn as much as `recent` is: a square root balances them.
        if len(recent) > _FEW_CHANGES and len(recent) ** 2 > len(older):
            recent, older = {}, merged(older, recent)
        return Scene(Position(room.place, run.last, recent, older, tuple(run.offers), run.carried), run)

    def _include(self, run: Run, room: _Room, process: str) -> None:
        parts, offers, shown_length = run.parts, run.offers, run.shown_length
        run.parts, run.offers = [], []
        while leap := room.block(run):
            room = self._jump(run, leap, shown_length)
            self.jumped(run, None)
        if process == "exclusive":
            parts, offers = [], []
        added = [Box("include", "", tuple(run.parts))] if run.parts else []
        if process == "before":
            parts[:0], offers[:0] = added, run.offers
        else:
            parts += added
            offers += run.offers
        run.parts, run.offers = parts, offers

    def _jump(self, run: Run, leap: Leap, kept_length: int) -> _Room:
        room = self._targets.get(leap[:2]) or self._look_up(run, leap)
        run.parts, run.offers = [], []
        # Text that is dropped was work too, which a loop of jumps would repeat for many minutes.
        run.made_length += run.shown_length - kept_length
        run.shown_length = kept_length
        if run.made_length > limits.TURN_TEXT.most:
            raise TurnError(limits.TURN_TEXT.exceeded_by("this turn"), leap.location)
        run.jumps += 1
        if run.jumps > limits.JUMPS.most - _LOOP_SHOWN:
            run.loop += (str(room.place),)
            if run.jumps > limits.JUMPS.most:
                raise TurnError(_endless(run.loop), leap.location)
        return room

    def _look_up(self, run: Run, leap: Leap) -> _Room:
        asker = self.quest.chapter(leap.chapter) or self.quest.main
        if asker.means_back(leap.target):
            if run.last is None:
                raise TurnError("there is no station to go back to yet; name a station here instead", leap.location)
            return self._room_at(run.last, leap.location)
        try:
            found = self.quest.resolve(leap.target, asker)
        except ReadError as error:
            raise TurnError(error.message, error.location or leap.location) from None
        if found is None:
            raise TurnError(self.quest.why_missing(leap.target, asker), leap.location)
        room = self._targets[leap[:2]] = self._room(*found)
        return room

    def _room_at(self, place: Place, location: Location | None) -> _Room:
        if place not in self._rooms:
            chapter = self.quest.chapter(place.chapter)
            station = chapter.find(place.station) if chapter else None
            if chapter is None or station is None:
                raise TurnError(self.quest.why_missing(str(place), self.quest.main), location)
            self._rooms[place] = self._room(chapter, station)
        return self._rooms[place]

    def _room(self, chapter: Chapter, station: Station) -> _Room:
        if id(station) not in self._compiled:
            block = self._compiler(chapter).block(station.steps)
            self._compiled[id(station)] = _Room(chapter, station, _noting(station, block) if self.traced else block)
        return self._compiled[id(station)]

    def _compiler(self, chapter: Chapter) -> StepCompiler:
        if chapter.name not in self._compilers:
            language = language_of(chapter, self.quest)
            self._compilers[chapter.name] = StepCompiler(chapter.name, language, traced=self.traced)
        return self._compilers[chapter.name]

    def _inclusions_at(self, room: _Room) -> list[tuple[_Inclusion, list[tuple[Pattern, Guard]]]]:
        """The includes that may fire at a station, each with those of its patterns that match."""
        if room.chapter.name not in self._inclusions:
            guard = self._compiler(room.chapter).guard
            self._inclusions[room.chapter.name] = [
                _Inclusion(holder, include, guard(include), [(each, guard(each)) for each in include.patterns])
                for holder, include in room.chapter.includes
            ]
        key = name_key(room.station.id)
        return [
            (inclusion, matching)
            for inclusion in self._inclusions[room.chapter.name]
            if inclusion.holder is not room.station
            and (matching := [each for each in inclusion.patterns if each[0].matches(key)])
        ]


def _passes(run: Run, node: Include | Pattern, guard: Guard) -> bool:
    try:
        return guard is None or guard(run)
    except Fault as fault:
        raise failed_at(node.location, fault) from None


def _noting(station: Station, block: Action) -> Action:
    event = Event(station, True)

    def noting(run: Run) -> Leap | None:
        run.trace.append(event)
        return block(run)

    return noting


def _endless(latest: tuple[str, ...]) -> str:
    names = list(dict.fromkeys(latest))
    loop = " → ".join([*names[:8], names[0] if len(names) <= 8 else "…"])
    return f"{limits.JUMPS.exceeded_by('this turn')}, in the loop {loop}; give a jump in it a check that ends it"
