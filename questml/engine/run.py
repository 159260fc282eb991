"""The state of a turn while it runs. It is thrown away if the turn fails, which makes a turn all or nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from questml import limits
from questml.engine.clock import Clock, Moment
from questml.engine.position import ALL_VISITS, FEW_CHANGES, NOTHING, Situation, merged, visits_key
from questml.expressions.nodes import CLOCK_BUILT_INS
from questml.expressions.scope import Scope
from questml.expressions.values import Fault, Value, as_number
from questml.languages import language_named
from questml.model.quest import About, Chapter, Place, Quest

if TYPE_CHECKING:
    from questml.engine.dice import Dice
    from questml.engine.parts import Part
    from questml.engine.scene import Event, Offer

_SCENE_LENGTH: Final = limits.SCENE_LENGTH.most


def language_of(chapter: Chapter, quest: Quest) -> str:
    """A chapter that does not say otherwise speaks the language of the first."""
    return quest.main.language if chapter.language == "english" else chapter.language


class Run(Scope):
    """The scope of the expressions of one turn, and what the turn has shown so far.

    `on_jump` is told the target of each jump outside an include. A search stops the turn there by raising.
    """

    __slots__ = (
        *("quest", "dice", "clock", "place", "last", "carried", "on_jump"),
        *("parts", "offers", "rolls", "trace", "moment", "jumps", "loop", "shown_length", "made_length"),
    )

    def __init__(self, quest: Quest, start: Situation, dice: Dice, clock: Clock) -> None:
        self.quest = quest
        self.dice = dice
        self.clock = clock
        self.place = start.place
        self.last = start.last
        self.recent = start.recent.copy()
        self.older = start.older
        self.carried = start.carried
        self.on_jump: Callable[[Run, Place], None] | None = None
        self.parts: list[Part] = []
        self.offers: list[Offer] = []
        self.rolls: list[tuple[int, int, int]] = []
        self.trace: list[Event] = []
        self.moment: Moment | None = None
        self.loop: tuple[str, ...] = ()  # Where the last jumps led, once they near the limit.
        self.jumps = self.shown_length = self.made_length = 0

    def set_state(self, key: str, value: bool) -> None:
        if not value:
            if key in self.older:
                self.recent[key] = None
            else:
                self.recent.pop(key, None)
        elif self.get(key) is not True:
            self.recent.pop(key, None)  # So that it comes last among the true states.
            self.recent[key] = True

    def set_number(self, key: str, number: float, minimum_key: str, maximum_key: str) -> None:
        low, high = self.get(minimum_key), self.get(maximum_key)
        number = number if low is None else max(number, as_number(low))
        number = number if high is None else min(number, as_number(high))
        self.recent[key] = number + 0.0  # That makes a plain zero of -0.0.

    def count_visit(self, key: str) -> None:
        self.recent[key] = self.number(key) + 1.0
        self.recent[ALL_VISITS] = self.number(ALL_VISITS) + 1.0

    def forget(self) -> None:
        self.recent, self.older = {}, NOTHING

    def settle(self) -> None:
        """Merging costs as much as `older` is long, and a turn as much as `recent` is: a square root balances them."""
        changes = len(self.recent)
        if changes > FEW_CHANGES and changes * changes > len(self.older):
            self.recent, self.older = {}, merged(self.older, self.recent)

    def shown(self, text: str) -> str:
        """Count a text of the scene towards its limit."""
        self.shown_length += len(text)
        if self.shown_length > _SCENE_LENGTH:
            raise Fault(limits.SCENE_LENGTH.exceeded_by("this scene"))
        return text

    def made(self, text: str) -> str:
        """Count a computed string or name towards the turn's limit."""
        self.made_length += len(text)
        if self.made_length > limits.TURN_TEXT.most:
            raise Fault(limits.TURN_TEXT.exceeded_by("this turn"))
        return text

    def roll(self, low: int, high: int) -> float:
        result = self.dice.roll(low, high)
        self.rolls.append((low, high, result))
        return result + 0.0

    def true_states(self) -> list[str]:
        return [key for key, value in merged(self.older, self.recent).items() if value is True]

    def visits(self, station: str, chapter: str) -> float:
        if station.strip() == "*":
            return self.number(ALL_VISITS)
        place = self.quest.place_of(station, self.quest.chapter_or_main(chapter))
        return self.number(visits_key(place)) if place else 0.0

    def built_in(self, name: str, chapter: str) -> Value:
        if name in CLOCK_BUILT_INS:
            return self._time(name, chapter)
        if name in ("qmlStation", "qmlLastStation"):
            place = self.place if name == "qmlStation" else self.last
            return self.quest.target_for(place, chapter) if place else ""
        if name == "qmlTitle":
            title = self.quest.chapter_or_main(chapter).about.title
            return self.quest.title if title == About().title else title
        return {"qmlVersion": "2.032", "qmlServer": "false"}[name]

    def _time(self, name: str, chapter: str) -> Value:
        seconds, time, weekday = self.moment = self.moment or self.clock()
        if name == "qmlDay":
            return language_named(language_of(self.quest.chapter_or_main(chapter), self.quest)).weekdays[weekday]
        return time if name == "qmlTime" else float(seconds if name == "qmlSeconds" else seconds // 60)
