"""A turn as it stood before its station ran: working that out, and running the station from there once more."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from questml.engine.clock import Clock, Moment
from questml.engine.dice import Dice, Roll, SeededDice
from questml.engine.position import Entry, Memory, Position
from questml.engine.scene import Scene
from questml.engine.snapshot import Arrival, Snapshot
from questml.engine.turn import Engine
from questml.expressions.values import Value


class Checkpoint(NamedTuple):
    """All that it takes to show a turn's scene again. `rolls` fell after `position`."""

    position: Entry
    rolls: tuple[Roll, ...] = ()
    moment: Moment | None = None
    held: tuple[str, ...] = ()


class RepeatingDice:
    """Each die shows what one of its size showed before, so an edit that adds a die does not change the others.

    That die comes from `others`. `state` counts all that fell.
    """

    def __init__(self, rolls: Iterable[Roll], others: Dice) -> None:
        self.state = 0
        self._others = others
        self._results: defaultdict[tuple[int, int], deque[int]] = defaultdict(deque)
        for low, high, result in rolls:
            self._results[low, high].append(result)

    def roll(self, low: int, high: int) -> int:
        self.state += 1
        results = self._results[low, high]
        return results.popleft() if results else self._others.roll(low, high)


def checkpoint_of(snapshot: Snapshot, engine: Engine) -> Checkpoint:
    """A game does not keep checkpoints, which would slow each move. Leaving the scene before once more gives them."""
    scene = snapshot.scene
    if isinstance(snapshot, Arrival):
        return Checkpoint(snapshot.entry, scene.rolls, scene.moment, snapshot.held)
    if snapshot.before is None:
        return Checkpoint(engine.beginning, scene.rolls, scene.moment)
    left, rolls = snapshot.before.scene.position, scene.rolls
    dice = RepeatingDice(rolls, SeededDice(0))
    offer = left.offers[snapshot.number - 1]
    position = engine.entry_after(left, offer, snapshot.typed, dice, lambda: scene.moment or Moment())
    return Checkpoint(position, rolls[dice.state :], scene.moment)


def show_again(checkpoint: Checkpoint, engine: Engine, dice: Dice, clock: Clock) -> Scene:
    """The scene behind a checkpoint. `dice` gives the rolls that it lacks. Raises TurnError."""
    position = checkpoint.position
    held = {key: position.get(key) for key in checkpoint.held}
    if held:
        position = position.with_recent(_Holding(position.recent | held, held))
    scene = engine.resume(position, RepeatingDice(checkpoint.rolls, dice), lambda: checkpoint.moment or clock())
    if held:
        scene.recent = {**scene.recent, **held}
    return scene


def changes(before: Position, after: Position) -> Memory:
    """What `merged` must add to one memory to get the other. It skips the part that they share."""
    if before.older is after.older:
        old, new = before.recent, after.recent
    else:
        old, new = before.memory(), after.memory()
    found = {key: after.get(key) for key in old if key not in new and _differ(old[key], after.get(key))}
    # States keep their order, so from the first that is out of its old order, each is put in anew.
    old_states = (key for key, value in old.items() if value is True)
    for key, value in new.items():
        if value is True:
            if key not in old_states:
                found[key] = value
        # An untouched value is the very same object, and that test is the fast one.
        elif value is not old.get(key, False) and _differ(before.get(key), value):
            found[key] = value
    return {key: value for key, value in found.items() if value is not None or before.get(key) is not None}


def _differ(one: Value, other: Value) -> bool:
    return one != other or type(one) is not type(other)


class _Holding(Memory):
    """A memory in which some variables cannot be changed, so that ordinary turns need not ask whether one is."""

    def __init__(self, memory: Memory, held: Memory) -> None:
        super().__init__(memory)
        self.held = held

    def copy(self) -> _Holding:
        return _Holding(self, self.held)

    def __setitem__(self, key: str, value: Value) -> None:
        if key not in self.held:
            super().__setitem__(key, value)

    def pop(self, key: str, *default: Any) -> Any:
        return self[key] if key in self.held else super().pop(key, *default)
