"""One player's way through a quest, with undo."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from copy import copy
from operator import index
from typing import TYPE_CHECKING

from questml.diagnostics import MoveError, did_you_mean
from questml.engine.clock import Clock, in_whole_seconds, running_clock, stopped_clock
from questml.engine.dice import Dice, SeededDice, SuppliedDice
from questml.engine.scene import Scene
from questml.engine.snapshot import Snapshot as Snapshot
from questml.engine.turn import Engine
from questml.expressions.values import Value, is_true, name_key
from questml.model.quest import Chapter, Quest
from questml.model.screens import linked_chapters, screens_in

if TYPE_CHECKING:
    from questml.engine.saves_format import Save


class Game:
    """A game, begun at the quest's start. Raises TurnError if the first turn fails.

    The same `seed` and moves give the same game. `rolls` gives the dice their results instead, and stops the clock.
    """

    def __init__(
        self,
        quest: Quest,
        *,
        seed: int | None = None,
        rolls: Iterable[int] | None = None,
        clock: Clock | None = None,
    ) -> None:
        self.quest = quest
        self._engine = Engine.of(quest)
        self._keeps_time = clock is None and rolls is None
        self._clock = in_whole_seconds(clock) if clock else running_clock() if rolls is None else stopped_clock
        # The compiled engine takes only a true int, and a caller's numbers may be NumPy's.
        seed = fresh_seed() if seed is None else index(seed)
        self._dice: Dice = SeededDice(seed) if rolls is None else SuppliedDice(map(index, rolls))
        self._now = Snapshot(self._engine.start(self._dice, self._clock), self._dice.state)

    def __deepcopy__(self, memo: object) -> Game:
        """Only the dice are a game's own. All else is shared, as it never changes."""
        twin = copy(self)
        twin._dice = self._copy_of_dice()
        return twin

    def _copy_of_dice(self) -> Dice:
        dice: Dice = SuppliedDice(self._dice.results) if isinstance(self._dice, SuppliedDice) else SeededDice(0)
        dice.state = self._now.dice
        return dice

    @property
    def scene(self) -> Scene:
        return self._now.scene

    @property
    def variables(self) -> dict[str, Value]:
        """A copy of all that are set, by their names in lower case."""
        return self._now.scene.position.variables()

    def value(self, name: str) -> Value:
        """A variable's value: True, a float or a string, or None if it is not set."""
        return self._now.scene.position.get(name_key(name))

    @property
    def achievements(self) -> tuple[str, ...]:
        """The texts of those whose states are true in this game, in the order of their declarations."""
        position, declared = self.scene.position, self._engine.program.declared
        earned = (each.achievement for key, each in declared.items() if each.achievement and is_true(position.get(key)))
        return tuple(self.quest.shown_name("achievement", each) for each in earned)

    @property
    def screens(self) -> tuple[str, ...]:
        """Their names. This reads the quest's other chapters, as they may have some."""
        screens = screens_in(self._chapters()).values()
        return tuple(self.quest.shown_name("screen", found.station.screen) for found in screens)

    def screen(self, name: str) -> Scene:
        """What the screen of this name shows. It changes nothing. Raises MoveError or TurnError."""
        for chapter in self._chapters():
            screens = screens_in([chapter])
            shown = {name_key(self.quest.shown_name("screen", each.station.screen)): each for each in screens.values()}
            if found := (screens | shown).get(name_key(name)):
                routine = self._engine.program.routine(chapter, found.station)
                try:
                    return self._engine.screen(self.scene, routine, self._copy_of_dice(), self._clock)
                except MoveError:  # The given rolls were meant for the moves.
                    return self._engine.screen(self.scene, routine, SeededDice(self._now.dice), self._clock)
        names = self.screens
        cure = did_you_mean(name, names) or f"; this quest has {', '.join(names) or 'none'}"
        raise MoveError(f'there is no screen "{name[:60]}"{cure}')

    def _chapters(self) -> Iterator[Chapter]:
        return linked_chapters(self.quest, self.quest.chapter_or_main(self.scene.place.chapter))

    def choose(self, number: int) -> Scene:
        """Take the choice with this number, counted from 1. After a MoveError or TurnError nothing has changed."""
        self._now = now = self._now.after(self._engine, index(number), None, self._dice, self._clock)
        return now.scene

    def answer(self, number: int, text: str) -> Scene:
        """Type text into the input with this number."""
        self._now = now = self._now.after(self._engine, index(number), text, self._dice, self._clock)
        return now.scene

    @property
    def can_undo(self) -> bool:
        return self._now.before is not None

    def undo(self) -> Scene:
        """Take back the last move, and its rolls: the same move will roll the same again."""
        if self._now.before is None:
            raise MoveError("there is no move to undo")
        return self.restore(self._now.before)

    def snapshot(self) -> Snapshot:
        """This moment, to come back to with `restore`. It costs nothing."""
        return self._now

    def restore(self, snapshot: Snapshot) -> Scene:
        """Go on from a snapshot of this game, or of another seeded game of the same loaded quest."""
        if snapshot.scene.quest is not self.quest:
            raise MoveError("this snapshot is of another loaded quest; carry a game over with save() and load()")
        self._now = snapshot
        return snapshot.scene

    def save(self) -> str:
        """The whole game as JSON text. It still loads after the quest has been edited."""
        from questml.engine import saves, saves_format

        recorder = saves.Recorder(self._engine)
        recorder.catch_up(self._now)
        title = self.quest.original.title
        return saves_format.save_text(saves_format.Save(title, self._clock().seconds, recorder.turns))

    def load(self, text: str) -> str | None:
        """Go on from a save, with its undo, dice and clock. Raises ReadError if it is damaged.

        If an edit has removed its station, the game goes back to the latest turn that still plays, and the result is
        a sentence that tells the player so.
        """
        from questml.engine import saves_format

        return self._resume(saves_format.read_save(text))

    def _resume(self, save: Save) -> str | None:
        from questml.engine import saves

        clock = running_clock(save.seconds) if self._keeps_time else self._clock
        self._now, note = saves.restore(save, self._engine, clock)
        self._clock, self._dice = clock, SeededDice(self._now.dice)
        return note


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(8))
