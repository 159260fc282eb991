"""From a loaded turn back to its move. A save names a choice only by its label, and lacks the rolls of its setters."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from questml.diagnostics import MoveError, TurnError, brief
from questml.engine.checkpoints import RepeatingDice, changes
from questml.engine.clock import Moment
from questml.engine.dice import Dice, Roll, SeededDice, every_outcome
from questml.engine.position import Entry
from questml.engine.snapshot import Arrival, Snapshot
from questml.engine.turn import Engine

# Of the dice in a choice's setters. They are gone through only if the game's generator did not roll them.
_MOST_OUTCOMES = 2000


class _PossibleMove(NamedTuple):
    """A choice by its number, the rolls of its setters, and the position that these lead to."""

    number: int
    rolls: Sequence[Roll]
    entry: Entry


class _NotingDice:
    def __init__(self, seed: int) -> None:
        self.state = seed
        self.rolls: list[Roll] = []

    def roll(self, low: int, high: int) -> int:
        seeded = SeededDice(self.state)
        self.rolls.append(Roll(low, high, seeded.roll(low, high)))
        self.state = seeded.state
        return self.rolls[-1].result


def as_move(engine: Engine, before: Snapshot | None, saved: Arrival) -> Snapshot:
    """The loaded turn, played by a move from `before`, or as a game's first. Raises MoveError or TurnError."""
    if saved.held or (before and not saved.label):
        raise MoveError("a variable was set there, or a station gone to, by hand")
    shown, clock = saved.scene, lambda: saved.scene.moment or Moment()
    if before is None:
        now = Snapshot(engine.start(RepeatingDice(shown.rolls, SeededDice(saved.dice)), clock), saved.dice)
    else:
        number, rolls, _ = _likeliest(engine, before, saved)
        dice = RepeatingDice([*rolls, *shown.rolls], SeededDice(saved.dice))
        offer = before.scene.choices[number - 1]
        typed = saved.typed if offer.input else ""
        now = Snapshot(engine.turn(before.scene, offer, typed, dice, clock), saved.dice, before, number, typed)
    if now.scene.place != shown.place:
        raise MoveError(f'it leads to "{now.scene.station}" now, not to "{shown.station}"')
    return now


def _likeliest(engine: Engine, before: Snapshot, saved: Arrival) -> _PossibleMove:
    """Labels may be alike, reworded or translated, so what a choice does counts as well."""
    choices, wanted = before.scene.choices, saved.entry
    named = [number for number, offer in enumerate(choices, 1) if offer.label == saved.label]
    for numbers, must_lead_there in ((named, True), (range(1, len(choices) + 1), True), (named, False)):
        moves = [
            each
            for number in numbers
            for each in _tried(engine, before, number, saved)
            if not must_lead_there or (each.entry.place, each.entry.at) == (wanted.place, wanted.at)
        ]
        if moves:
            return moves[0] if len(moves) == 1 else min(moves, key=lambda each: len(changes(each.entry, wanted)))
    raise MoveError(f'"{brief(saved.label)}" is not on offer at "{before.scene.station}"')


def _tried(engine: Engine, before: Snapshot, number: int, saved: Arrival) -> Iterator[_PossibleMove]:
    def enter(dice: Dice) -> Entry | None:
        with suppress(TurnError):
            return engine.entry_after(before.scene, before.scene.choices[number - 1], saved.typed, dice, clock)
        return None

    clock, dice = partial(Moment, *saved.scene.moment or ()), _NotingDice(before.dice)
    if entry := enter(dice):
        yield _PossibleMove(number, dice.rolls, entry)
    if dice.rolls and (entry is None or entry.place != saved.entry.place or changes(entry, saved.entry)):
        outcomes = islice(every_outcome(enter), _MOST_OUTCOMES)
        yield from (_PossibleMove(number, rolls, other) for other, rolls in outcomes if other)
