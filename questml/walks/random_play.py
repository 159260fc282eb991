"""One game played at random, for `test`, `check` and the map. The same state of `random` gives the same game."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING

from questml.engine.offer import Offer
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.walks.dice import FittingDice
from questml.walks.witness import Move, Outcome, Turn, take_turn

if TYPE_CHECKING:
    from questml.walks.heuristics.answers import Answers


def random_game(
    engine: Engine, random: Random, choose: Callable[[Scene], Move], most_moves: int, start: Scene | None = None
) -> Iterator[Turn]:
    """With fair dice, up to an ending or a failed turn. Without a scene to start from, it plays the opening too."""

    def play(scene: Scene | None) -> Turn:
        move, dice = choose(scene) if scene else None, FittingDice((), random.randint)
        outcome = take_turn(engine, scene.position if scene else None, move, dice)
        return Turn(move, tuple(dice.shown), outcome)

    outcome: Outcome | None = start
    if outcome is None:
        yield (turn := play(None))
        outcome = turn.outcome
    for _ in range(most_moves):
        if not isinstance(outcome, Scene) or outcome.ended:
            return
        yield (turn := play(outcome))
        outcome = turn.outcome


def any_move(random: Random, offers: Sequence[Offer], answers: Callable[[int], Sequence[str]]) -> Move:
    """Each choice is as likely as any other. `answers` gives what may be typed into the input of that number."""
    number = random.randrange(len(offers)) + 1
    return Move(number, random.choice(answers(number)) if offers[number - 1].input else "")


def answering_at_random(random: Random, answers: "Answers") -> Callable[[Scene], Move]:
    """A player who takes any move, and types one of the answers that `test` would try."""

    def choose(scene: Scene) -> Move:
        return any_move(random, scene.choices, lambda number: answers.at(scene.position, scene.choices[number - 1]))

    return choose
