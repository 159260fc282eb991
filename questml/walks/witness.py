"""The moves and rolls that lead to something, and a failure that they lead to."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple, get_args

from questml.diagnostics import Location, MoveError, TurnError
from questml.engine.clock import Clock, Moment
from questml.engine.dice import Dice, SuppliedDice
from questml.engine.position import Position
from questml.engine.scene import Scene
from questml.engine.snapshot import not_on_offer
from questml.engine.turn import Engine
from questml.model.quest import Quest

# What a turn comes to.
Outcome = Scene | TurnError
WarningKind = Literal["hidden-choices", "idle-rule", "no-ending", "not-reached", "stale-walk"]


class Move(NamedTuple):
    """A choice by its number, counted from 1, and what is typed if it is an input."""

    number: int
    typed: str = ""

    def __str__(self) -> str:
        return f"{self.number} {self.typed}" if self.typed else str(self.number)


@cache
def plain_move(number: int) -> Move:
    """One without typed text. A search makes these by the million."""
    return Move(number)


class Witness(NamedTuple):
    """A game from its start: every move, and the result of every die in the order in which they fell.

    It may end by showing a `screen`, whose rolls then come last.
    """

    moves: tuple[Move, ...] = ()
    rolls: tuple[int, ...] = ()
    screen: str = ""

    def as_json(self) -> dict[str, object]:
        screen = {"screen": self.screen} if self.screen else {}
        return {"moves": [str(move) for move in self.moves], "rolls": list(self.rolls), **screen}

    @property
    def cost(self) -> tuple[int, int, int]:
        """Of two witnesses, the one that costs less is the easier to follow."""
        return len(self.moves), len(self.rolls), sum(len(move.typed) for move in self.moves)


class Carried(NamedTuple):
    """What befalls a save that is made after the `old` way, if the new version goes on from it by the `new` one."""

    problem: str
    old: Witness
    new: Witness

    def as_json(self) -> dict[str, object]:
        return {"problem": self.problem, "old": self.old.as_json(), **self.new.as_json()}


class Failure(NamedTuple):
    """Something wrong, and the way to see it.

    `location` is in the quest or, for a walk, in that; `rule` is where the broken rule stands. `details` are lines
    to show below the message, such as a diff. There is no witness for what is wrong because it never happens.
    """

    kind: (
        Literal[
            "error", "dead-end", "rule", "difference", "trap", "walk", "unreached", "coverage", "upgrade", "translation"
        ]
        | WarningKind
    )
    message: str
    witness: Witness | None
    location: Location | None = None
    rule: Location | None = None
    details: tuple[str, ...] = ()
    carried: Carried | None = None

    @property
    def is_warning(self) -> bool:
        return self.kind in get_args(WarningKind)

    @property
    def cause(self) -> Hashable:
        """The same for two failures that one edit would mend."""
        if self.kind == "error":
            return self.kind, self.location, gist(self.message)
        if self.kind in ("hidden-choices", "dead-end"):
            return self.kind, self.message, self.location if self.kind == "dead-end" else None
        return self.kind, self.message, self.rule or self.location

    def as_json(self) -> dict[str, object]:
        return {
            "kind": self.kind,
            "message": self.message,
            **(self.witness or Witness()).as_json(),
            "file": self.location.file if self.location else None,
            "line": self.location.line if self.location else None,
            "details": list(self.details),
            **(self.carried.as_json() if self.carried else {}),
        }


def gist(message: str) -> str:
    """An error without its particulars: one line can fail with many messages, as when its target is typed."""
    return re.split(r'[";]|, in the loop', message, maxsplit=1)[0]


class Turn(NamedTuple):
    """A turn that was played. The first of a game has no move."""

    move: Move | None
    rolls: tuple[int, ...]
    outcome: Outcome


def witness_of(turns: Iterable[Turn]) -> Witness:
    turns = list(turns)
    return Witness(
        tuple(turn.move for turn in turns if turn.move), tuple(roll for turn in turns for roll in turn.rolls)
    )


def screen_rolls(witness: Witness, turns: Iterable[Turn]) -> tuple[int, ...]:
    """The rolls of a witness that its turns leave over."""
    return witness.rolls[sum(len(turn.rolls) for turn in turns) :]


def rolls_note(rolls: tuple[int, ...]) -> str:
    return f"(rolls {', '.join(map(str, rolls))})" if rolls else ""


def take_turn(engine: Engine, position: Position | None, move: Move | None, dice: Dice) -> Outcome:
    """A move that is on offer at a position or, without those, the first turn of a game."""
    try:
        if position is None or move is None:
            return engine.start(dice)
        return engine.turn(position, position.offers[move.number - 1], move.typed, dice)
    except TurnError as error:
        return error


def untranslated(turns: Iterable[Turn]) -> Iterator[Turn]:
    """The turns of a game from its start, with the scenes that the source shows."""
    before: Scene | None = None
    for move, rolls, scene in turns:
        if isinstance(scene, Scene) and scene.quest.translation:
            engine, dice, clock = Engine.of(scene.quest.original), SuppliedDice(rolls), _stopped_at(scene.moment)
            if before and move:
                scene = engine.turn(before, before.choices[move.number - 1], move.typed, dice, clock)
            else:
                scene = engine.start(dice, clock)
            before = scene
        yield Turn(move, rolls, scene)


def _stopped_at(moment: Moment | None) -> Clock:
    return lambda: moment or Moment()


def play_witness(quest: Quest, witness: Witness) -> list[Turn]:
    """The turns of a witness, traced, up to one that fails. Raises MoveError if its moves or rolls do not fit."""
    engine, dice = Engine.of(quest, traced=True), SuppliedDice(witness.rolls)
    turns: list[Turn] = []
    position: Position | None = None
    for move in (None, *witness.moves):
        if position and move and not 0 < move.number <= len(position.offers):
            raise MoveError(not_on_offer(move.number, len(position.offers)))
        used = dice.state
        outcome = take_turn(engine, position, move, dice)
        turns.append(Turn(move, dice.results[used : dice.state], outcome))
        if isinstance(outcome, TurnError):
            break
        position = outcome.position
    return turns
