"""The state of a turn while it runs. It is thrown away if the turn fails, which makes a turn all or nothing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from questml import limits
from questml.diagnostics import ReadError
from questml.engine.clock import DAYS, Clock, Moment
from questml.engine.position import ALL_VISITS, MAXIMUM, MINIMUM, NOTHING, Position, merged, visits_key
from questml.expressions.nodes import CLOCK_BUILT_INS
from questml.expressions.values import Fault, Value, as_number
from questml.model.quest import About, Chapter, Place, Quest

if TYPE_CHECKING:
    from questml.engine.dice import Dice
    from questml.engine.parts import Part
    from questml.engine.scene import Event, Offer


def language_of(chapter: Chapter, quest: Quest) -> str:
    """A chapter that does not say otherwise speaks the language of the first."""
    return quest.main.language if chapter.language == "english" else chapter.language


class Run:
    """The scope of the expressions of one turn, and what the turn has shown so far."""

    __slots__ = (
        *("quest", "dice", "clock", "place", "last", "recent", "older", "carried"),
        *("parts", "offers", "rolls", "trace", "moment", "jumps", "loop", "shown_length", "made_length"),
    )

    def __init__(self, quest: Quest, position: Position, dice: Dice, clock: Clock) -> None:
        self.quest = quest
        self.dice = dice
        self.clock = clock
        self.place = position.place
        self.last = position.last
        self.recent = position.recent.copy()
        self.older = position.older
        self.carried = position.carried
        self.parts: list[Part] = []
        self.offers: list[Offer] = []
        self.rolls: list[tuple[int, int, int]] = []
        self.trace: list[Event] = []
        self.moment: Moment | None = None
        self.loop: tuple[str, ...] = ()  # Where the last jumps led, once they near the limit.
        self.jumps = self.shown_length = self.made_length = 0

    def get(self, key: str) -> Value:
        return self.recent[key] if key in self.recent else self.older.get(key)

    def set_state(self, key: str, value: bool) -> None:
        if not value:
            if key in self.older:
                self.recent[key] = None
            else:
                self.recent.pop(key, None)
        elif self.get(key) is not True:
            self.recent.pop(key, None)  # So that it comes last among the true states.
            self.recent[key] = True

    def clamped(self, key: str, number: float) -> float:
        low, high = self.get(MINIMUM + key), self.get(MAXIMUM + key)
        number = number if low is None else max(number, as_number(low))
        return number if high is None else min(number, as_number(high))

    def count_visit(self, key: str) -> None:
        recent, older = self.recent, self.older
        recent[key] = (recent.get(key) or older.get(key) or 0.0) + 1.0  # type: ignore[operator]
        recent[ALL_VISITS] = (recent.get(ALL_VISITS) or older.get(ALL_VISITS) or 0.0) + 1.0  # type: ignore[operator]

    def forget(self) -> None:
        self.recent, self.older = {}, NOTHING

    def note_made(self, length: int) -> None:
        self.made_length += length
        if self.made_length > limits.TURN_TEXT.most:
            raise Fault(limits.TURN_TEXT.exceeded_by("this turn"))

    def roll(self, low: int, high: int) -> float:
        result = self.dice.roll(low, high)
        self.rolls.append((low, high, result))
        return result + 0.0

    def true_states(self) -> Iterable[str]:
        return [key for key, value in merged(self.older, self.recent).items() if value is True]

    def visits(self, station: str, chapter: str) -> float:
        if station.strip() == "*":
            return as_number(self.get(ALL_VISITS))
        try:
            found = self.quest.resolve(station, self._chapter(chapter))
        except ReadError:
            found = None  # Nobody has been to a chapter that cannot be read.
        return as_number(self.get(visits_key(Place(found[0].name, found[1].id)))) if found else 0.0

    def built_in(self, name: str, chapter: str) -> Value:
        if name in CLOCK_BUILT_INS:
            return self._time(name, chapter)
        if name in ("qmlStation", "qmlLastStation"):
            place = self.place if name == "qmlStation" else self.last
            return self.quest.target_for(place, chapter) if place else ""
        if name == "qmlTitle":
            title = self._chapter(chapter).about.title
            return self.quest.title if title == About().title else title
        return {"qmlVersion": "2.032", "qmlServer": "false"}[name]

    def _time(self, name: str, chapter: str) -> Value:
        seconds, time, weekday = self.moment = self.moment or self.clock()
        if name == "qmlDay":
            return DAYS[language_of(self._chapter(chapter), self.quest)][weekday]
        return time if name == "qmlTime" else float(seconds if name == "qmlSeconds" else seconds // 60)

    def _chapter(self, name: str) -> Chapter:
        return self.quest.chapter(name) or self.quest.main
