"""Playthroughs as a strategy for Hypothesis."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st

from questml.diagnostics import TurnError
from questml.engine.game import Game
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions.values import Value, name_key
from questml.loading import load
from questml.model.quest import Quest
from questml.walks.dice import FittingDice
from questml.walks.heuristics.answers import Answers
from questml.walks.walk_format import walk_of_witness, write_walk
from questml.walks.witness import Move, Witness

Draw = Callable[[st.SearchStrategy[Any]], Any]

_LETTERS = "abcxyzAZ0123456789 -.,'\"[]{}<>&\\:*éß語"
# A list of letters, because `st.text` first works out a table of all Unicode, which takes a second.
_FREE_TEXT = st.lists(st.sampled_from(_LETTERS), max_size=12).map("".join) | st.integers().map(str)


def as_quest(quest: Quest | str | os.PathLike[str]) -> Quest:
    return quest if isinstance(quest, Quest) else load(quest)


def draw_move(draw: Draw, scene: Scene, answers: Callable[[int], Sequence[str]]) -> Move:
    """`answers` gives those worth typing into the input with a number."""
    number = draw(st.integers(1, len(scene.choices)))
    if not scene.choices[number - 1].input:
        return Move(number)
    return Move(number, draw(st.sampled_from(answers(number)) | _FREE_TEXT).strip())


def drawn_dice(draw: Draw) -> FittingDice:
    return FittingDice((), lambda low, high: draw(st.integers(low, high)))


def goes_on(draw: Draw) -> bool:
    """Mostly true. Drawn before each move, it lets Hypothesis drop a move together with its rolls."""
    return bool(draw(st.integers(0, 63)))


class DrawnGame:
    """A game whose moves and rolls Hypothesis draws."""

    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        self.scenes: list[Scene] = []
        self.witness = Witness()

    def play(self, draw: Draw) -> None:
        """One more turn. One that raises TurnError is in the witness all the same."""
        engine, dice, moves = Engine.of(self.quest), drawn_dice(draw), self.witness.moves
        try:
            if not self.scenes:
                self.scenes.append(engine.start(dice))
                return
            scene, answers = self.scenes[-1], Answers.of(self.quest)
            move = draw_move(draw, scene, lambda number: answers.at(scene.position, scene.choices[number - 1]))
            moves += (move,)
            self.scenes.append(engine.turn(scene.position, scene.choices[move.number - 1], move.typed, dice))
        finally:
            self.witness = Witness(moves, (*self.witness.rolls, *dice.shown))

    def so_far(self, error: TurnError | None = None) -> Playthrough:
        moves = tuple(map(str, self.witness.moves))
        return Playthrough(self.quest, moves, self.witness.rolls, tuple(self.scenes), error)


@dataclass(frozen=True, repr=False)
class Playthrough:
    """A game that has been played. `moves` and `rolls` are as `questml play` takes them.

    `scenes` has all that were shown. If the last turn failed, it showed none, and `error` says why.
    """

    quest: Quest
    moves: tuple[str, ...]
    rolls: tuple[int, ...]
    scenes: tuple[Scene, ...]
    error: TurnError | None

    @property
    def ended(self) -> bool:
        return self.error is None and self.scenes[-1].ended

    def values(self, name: str) -> list[Value]:
        """A variable's value in each scene."""
        return [scene.position.get(name_key(name)) for scene in self.scenes]

    def walk(self) -> str:
        """The text of a walk file that plays it again."""
        return write_walk(walk_of_witness(self.quest, self._witness))

    def replay(self) -> Game:
        """A new game, played up to the last scene. Raises TurnError if there is none."""
        game = Game(self.quest, rolls=self.rolls)
        for number, typed in self._witness.moves[: max(len(self.scenes) - 1, 0)]:
            game.answer(number, typed) if typed else game.choose(number)
        return game

    @property
    def _witness(self) -> Witness:
        parts = (move.partition(" ") for move in self.moves)
        return Witness(tuple(Move(int(number), typed) for number, _, typed in parts), self.rolls)

    def __repr__(self) -> str:
        end = f"error={self.error.message!r}" if self.error else f"station={self.scenes[-1].station!r}"
        return f"Playthrough(moves={list(self.moves)}, rolls={list(self.rolls)}, {end})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would otherwise print every field."""
        printer.text(repr(self))


def playthroughs(quest: Quest | str | os.PathLike[str], *, max_moves: int = 50) -> st.SearchStrategy[Playthrough]:
    """Games of a quest, or of the one at a path. They shrink toward fewer moves, earlier choices and lower rolls."""
    loaded = as_quest(quest)

    @st.composite
    def playthrough(draw: st.DrawFn) -> Playthrough:
        game = DrawnGame(loaded)

        @st.composite
        def turn(draw: st.DrawFn) -> bool:
            if plays := goes_on(draw):
                game.play(draw)
            return plays

        try:
            game.play(draw)
            while len(game.scenes) <= max_moves and not game.scenes[-1].ended and draw(turn()):
                pass
        except TurnError as error:
            return game.so_far(error)
        return game.so_far()

    return playthrough()
