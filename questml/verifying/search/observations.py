"""What a search has seen: the first time of each thing worth reporting, what has run, and what it cannot vouch for."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple, Optional

from questml.diagnostics import Diagnostic, Location, TurnError
from questml.engine.scene import Scene
from questml.walks.endings import dead_end, where_play_stopped
from questml.walks.rules import Rules
from questml.walks.witness import Move

Kind = Literal["error", "dead-end", "rule", "difference", "ending", "goal"]

# A computed target can go wrong in endless ways, which all have one cure.
_ERRORS_A_LINE = 3


class RollHistory(NamedTuple):
    """The rolls of a turn, which share those before its last pause with other ways for it to go."""

    rolls: tuple[int, ...] = ()
    before: Optional["RollHistory"] = None

    def all_rolls(self) -> tuple[int, ...]:
        pieces, history = [self.rolls], self.before
        while history:
            pieces.append(history.rolls)
            history = history.before
        return tuple(roll for piece in reversed(pieces) for roll in piece)


class Observation(NamedTuple):
    """A turn, from the position with this number. The first turn of a game has no move.

    With a `screen`, that is shown after the turn, and its rolls come last.
    """

    position: int
    move: Move | None
    history: RollHistory
    screen: str = ""


class Observations:
    """The search is breadth-first, so the first observation of a thing is among the nearest.

    `ran` has the `id()` of each node that ran, and `offered` that of each choice in a finished scene.
    """

    def __init__(self) -> None:
        self.ran: set[int] = set()
        self.offered: set[int] = set()
        self.ranges: dict[str, tuple[float, float]] = {}
        self.inexact_numbers: set[str] = set()
        self.doubts: dict[Diagnostic, None] = {}
        # Play has done what no analysis of the core foresees, so that reasoning about it proves nothing either.
        self.is_surprised = False
        self.position = 0
        self.move: Move | None = None
        self._first: dict[Kind, dict[Hashable, Observation]] = {}
        self._errors: Counter[Location | None] = Counter()

    def of(self, kind: Kind) -> dict[Hashable, Observation]:
        return self._first.setdefault(kind, {})

    def faults(self) -> Iterator[Observation]:
        for kind in ("error", "dead-end", "rule", "difference"):
            yield from self.of(kind).values()

    def note(self, kind: Kind, cause: Hashable, history: RollHistory, screen: str = "") -> None:
        """The turn in hand, which `position` and `move` tell, shows this."""
        if cause not in (first := self.of(kind)):
            first[cause] = Observation(self.position, self.move, history, screen)

    def note_error(self, error: TurnError, history: RollHistory, screen: str = "") -> None:
        cause = error.location, error.message
        if cause not in self.of("error") and self._errors[error.location] < _ERRORS_A_LINE:
            self._errors[error.location] += 1
            self.note("error", cause, history, screen)

    def note_scene(self, scene: Scene, rules: Rules, history: RollHistory) -> None:
        self.offered.update([id(offer.step) for offer in scene.choices])
        if scene.ended:
            self.note("ending", (scene.place, scene.ending or ""), history)
            if why := dead_end(scene):
                self.note("dead-end", (why, where_play_stopped(scene)), history)
        for key, value in scene.recent.items():
            if type(value) is float and key[:1] != " ":
                low, high = self.ranges.setdefault(key, (value, value))
                if not low <= value <= high:
                    self.ranges[key] = min(low, value), max(high, value)
        if rules:
            self._judge(scene, rules, history)

    def _judge(self, scene: Scene, rules: Rules, history: RollHistory) -> None:
        for rule, message in rules.broken_at(scene):
            self.note("rule", (rule.location, message), history)
        reached = self.of("goal")
        for goal in rules.goals:
            if goal.location not in reached and goal.is_reached(scene):
                self.note("goal", goal.location, history)

    def doubt(self, message: str, location: Location | None) -> None:
        self.doubts[Diagnostic(message, location, "note", "not-covered")] = None
