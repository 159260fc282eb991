"""The state of a turn while it runs. It is thrown away if the turn fails, which makes a turn all or nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from questml import limits
from questml.core.keys import ALL_VISITS
from questml.core.program import Program
from questml.core.routine import Calls, Point, Routine
from questml.engine.clock import Clock, Moment
from questml.engine.dice import Dice
from questml.engine.offer import Offer
from questml.engine.parts import Part
from questml.engine.position import FEW_CHANGES, NOTHING, Entry, Situation, merged
from questml.expressions.nodes import CLOCK_BUILT_INS
from questml.expressions.scope import Scope
from questml.expressions.values import LimitFault, Value, as_number
from questml.languages import Language
from questml.model.quest import About
from questml.model.steps import Node

_SCENE_LENGTH: Final = limits.SCENE_LENGTH.most


class Event(NamedTuple):
    """A station, include, branch or step that a traced turn came to, and whether its check let it run."""

    node: Node
    ran: bool


class OpenBox:
    """A box that is being filled. That of a label has what its offer has worked out so far."""

    __slots__ = ("classes", "input_key", "outer", "parts_before", "target")

    def __init__(
        self, outer: OpenBox | None, parts_before: list[Part], classes: str, target: str, input_key: str | None
    ) -> None:
        self.outer = outer
        self.parts_before = parts_before
        self.classes = classes
        self.target = target
        self.input_key = input_key


class Run(Scope):
    """The scope of the expressions of one turn, and what the turn has shown so far.

    `place` is the station being visited, and `routine` the one whose code runs, which may be a guest. `on_jump` is told
    where each jump of a visit has led. A search stops the turn there by raising.
    """

    __slots__ = (
        *("program", "dice", "clock", "place", "last", "was_shown", "calls", "routine", "guests", "carried", "on_jump"),
        *("parts", "box", "offers", "has_inactive_offers", "menu_start", "menu", "ending"),
        *("rolls", "trace", "moment", "jumps", "loop", "shown_length", "made_length", "translated_length"),
    )

    def __init__(self, program: Program, start: Situation, dice: Dice, clock: Clock) -> None:
        self.program = program
        self.dice = dice
        self.clock = clock
        self.place = start.place
        self.last = start.last
        self.was_shown = True
        self.calls: Calls = ()
        if isinstance(start, Entry):
            self.was_shown, self.calls = start.was_shown, start.calls
        self.routine = program.outside
        self.recent = start.recent.copy()
        self.older = start.older
        self.carried = start.carried
        self.on_jump: Callable[[Run, Point], None] | None = None
        self.parts: list[Part] = []
        self.box: OpenBox | None = None
        self.offers: list[Offer] = []
        self.has_inactive_offers = False
        self.menu: int | None = None
        self.ending: str | None = None
        self.rolls: list[tuple[int, int, int]] = []
        self.trace: list[Event] = []
        self.moment: Moment | None = None
        self.loop: tuple[str, ...] = ()  # Where the last jumps led, once they near the limit.
        self.guests = self.menu_start = self.jumps = self.shown_length = self.made_length = self.translated_length = 0

    def entry(self, point: Point) -> Entry:
        """This run as a value, about to go on at a point of the station being visited."""
        return Entry(self.place, self.last, self.recent, self.older, self.carried, point.at, self.calls, self.was_shown)

    def entry_here(self) -> Entry:
        return self.entry(Point(self.routine))

    def begin_visit(self, routine: Routine) -> None:
        if self.was_shown:
            self.last = self.place
        self.place, self.was_shown = routine.place, False

    def drop_scene(self, kept_length: int) -> None:
        self.parts, self.offers = [], []
        # Text that is dropped was work too, which a loop of jumps would repeat for many minutes.
        self.made_length += self.shown_length - kept_length
        self.shown_length = kept_length

    def put(self, key: str, value: Value) -> None:
        if value is None and key not in self.older:
            self.recent.pop(key, None)
        elif value is not True:
            self.recent[key] = value
        elif self.get(key) is not True:
            self.recent.pop(key, None)  # So that it comes last among the true states.
            self.recent[key] = True

    def set_number(self, key: str, number: float, minimum_key: str, maximum_key: str) -> None:
        recent, older = self.recent, self.older
        if minimum_key in older or maximum_key in older or minimum_key in recent or maximum_key in recent:
            low, high = self.get(minimum_key), self.get(maximum_key)
            if low is not None and number < (bound := low if isinstance(low, float) else as_number(low)):
                number = bound
            if high is not None and number > (bound := high if isinstance(high, float) else as_number(high)):
                number = bound
        recent[key] = number + 0.0  # That makes a plain zero of -0.0.

    def count_visit(self, key: str) -> None:
        self.recent[key] = self.number(key) + 1.0
        self.recent[ALL_VISITS] = self.number(ALL_VISITS) + 1.0

    def forget(self) -> None:
        self.recent, self.older, self.calls = {}, NOTHING, ()

    def settle(self) -> None:
        """Merging costs as much as `older` is long, and a turn as much as `recent` is: a square root balances them."""
        changes = len(self.recent)
        if changes > FEW_CHANGES and changes * changes > len(self.older):
            self.recent, self.older = {}, merged(self.older, self.recent)

    def shown(self, text: str) -> str:
        """Count a text of the scene towards its limit."""
        self.shown_length += len(text)
        if self.shown_length > _SCENE_LENGTH:
            raise LimitFault(limits.SCENE_LENGTH.exceeded_by("this scene"))
        return text

    def made(self, text: str) -> str:
        """Count a computed string or name towards the turn's limit."""
        self.made_length += len(text)
        if self.made_length > limits.TURN_TEXT.most:
            raise LimitFault(limits.TURN_TEXT.exceeded_by("this turn"))
        return text

    def roll(self, low: int, high: int) -> float:
        result = self.dice.roll(low, high)
        self.rolls.append((low, high, result))
        return result + 0.0

    def true_states(self) -> list[str]:
        return [key for key, value in merged(self.older, self.recent).items() if value is True]

    def label(self, key: str) -> str:
        declaration = self.program.declared.get(key)
        return declaration.label if declaration else ""

    def language(self) -> Language:
        return self.program.quest.language_of(self.routine.chapter)

    def visits(self, station: str, chapter: str) -> float:
        key = self.program.counter(station, self.routine)
        return 0.0 if key is None else self.number(key)

    def built_in(self, name: str, chapter: str) -> Value:
        if name in CLOCK_BUILT_INS:
            return self._time(name, chapter)
        if name in ("qmlStation", "qmlLastStation"):
            place = self.place if name == "qmlStation" else self.last
            return self.program.quest.target_for(place, chapter) if place else ""
        if name == "qmlTitle":
            title = self.program.quest.chapter_or_main(chapter).about.title
            return self.program.quest.original.title if title == About().title else title
        return {"qmlVersion": "2.032", "qmlServer": "false"}[name]

    def _time(self, name: str, chapter: str) -> Value:
        seconds, time, weekday = self.moment = self.moment or self.clock()
        if name == "qmlDay":
            return self.program.quest.language_of(self.program.quest.chapter_or_main(chapter)).weekdays[weekday]
        return time if name == "qmlTime" else float(seconds if name == "qmlSeconds" else seconds // 60)
