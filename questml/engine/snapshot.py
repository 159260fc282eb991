"""A game's history: a chain of snapshots, each of which knows the one before."""

from __future__ import annotations

from questml.diagnostics import MoveError
from questml.engine.clock import Clock
from questml.engine.dice import Dice
from questml.engine.position import Entry
from questml.engine.scene import Scene
from questml.engine.turn import Engine


class Snapshot:
    """A moment of a game, and through `before` all that led to it. It never changes.

    `number` and `typed` are the move that led here, and `dice` is the state of the dice after it.
    """

    __slots__ = ("before", "dice", "number", "scene", "typed")

    def __init__(
        self, scene: Scene, dice: int, before: Snapshot | None = None, number: int = 0, typed: str = ""
    ) -> None:
        self.scene = scene
        self.dice = dice
        self.before = before
        self.number = number
        self.typed = typed

    def __deepcopy__(self, memo: object) -> Snapshot:
        return self  # It never changes.

    @property
    def label(self) -> str:
        """That of the choice which led here."""
        return self.before.scene.choices[self.number - 1].label if self.before else ""

    def after(self, engine: Engine, number: int, typed: str | None, dice: Dice, clock: Clock) -> Snapshot:
        """The moment that a move leads to. Raises MoveError or TurnError."""
        offers = self.scene.choices
        if not 0 < number <= len(offers):
            raise MoveError(not_on_offer(number, len(offers)))
        offer = offers[number - 1]
        if typed is not None and offer.input_key is None:
            raise MoveError(f'choice {number}, "{offer.label}", takes no text; give its number alone')
        if typed and (translation := engine.quest.translation):
            from questml.engine.translating.phrases import accepted_at, understood

            typed = understood(accepted_at(translation, str(offer.routine.place), offer.input_key or ""), typed)
        dice.state = self.dice
        scene = engine.turn(self.scene, offer, typed or "", dice, clock)
        return Snapshot(scene, dice.state, self, number, typed or "")

    def history(self) -> list[Snapshot]:
        """From the first turn to this one."""
        chain = [self]
        while before := chain[-1].before:
            chain.append(before)
        return chain[::-1]


class Arrival(Snapshot):
    """A moment that no move of this game led to, so `number` is 0: it was loaded, or an author went there.

    `entry` is the position before its station ran, and `held` names variables that the station could not change.
    An author's has no label.
    """

    __slots__ = ("_label", "entry", "held")

    def __init__(
        self,
        scene: Scene,
        dice: int,
        before: Snapshot | None,
        entry: Entry,
        label: str,
        typed: str = "",
        held: tuple[str, ...] = (),
    ) -> None:
        super().__init__(scene, dice, before, 0, typed)
        self.entry = entry
        self.held = held
        self._label = label

    @property
    def label(self) -> str:
        return self._label


def not_on_offer(number: int, count: int) -> str:
    cure = ["the game has ended", "the only one is 1", f"give a number from 1 to {count}"][min(count, 2)]
    return f"there is no choice {number}; {cure}"
