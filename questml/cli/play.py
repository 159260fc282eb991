"""`questml play`."""

import argparse
import re
import sys

from questml.cli.output import Status, print_json, say
from questml.diagnostics import MoveError, TurnError
from questml.engine.game import Game
from questml.engine.scene import Scene
from questml.loading import load

_MOVE = re.compile(r"\s*([0-9]{1,9})(?:\s(.*))?", re.DOTALL)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quest", metavar="QUEST")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each scene")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed and moves give the same game")
    parser.add_argument("--rolls", type=_rolls, metavar="3,1,6", help="the results of the dice, in order")


def _rolls(text: str) -> list[int]:
    try:
        return [int(roll) for roll in text.split(",") if roll.strip()]
    except ValueError:
        raise argparse.ArgumentTypeError("give whole numbers with commas between them, as in 3,1,6") from None


def run(options: argparse.Namespace) -> Status:
    quest = load(options.quest)
    show = _show_json if options.json else _show_text
    try:
        game = Game(quest, seed=options.seed, rolls=options.rolls)
        show(game.scene)
        while not game.scene.ended and (line := sys.stdin.readline()):
            move = _MOVE.fullmatch(line.rstrip())
            if not move:
                raise MoveError(f'"{line.strip()[:60]}" is no move; give the number of a choice')
            show(game.answer(int(move[1]), move[2]) if move[2] else game.choose(int(move[1])))
    except TurnError as error:
        if options.json:
            print_json({"error": {"message": error.message, "file": error.file, "line": error.line}})
        raise
    return Status.OK


def _show_json(scene: Scene) -> None:
    choices = [{"label": offer.label, "input": offer.input} for offer in scene.choices]
    print_json({"station": scene.station, "text": scene.text, "choices": choices, "ended": scene.ended})


def _show_text(scene: Scene) -> None:
    say("\n".join([scene.text, "", *(f"{number}. {offer.label}" for number, offer in enumerate(scene.choices, 1)), ""]))
