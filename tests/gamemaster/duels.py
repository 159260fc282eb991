"""Small duels for the tests."""

import pytest

from questml.files.source import source_from_text
from questml.gamemaster.errors import GameError
from questml.gamemaster.interpreter import Interpreter


def spell(name, effect="", cost=0):
    return f'"{name}"\nType: spell\nCost: {cost}\nEffect: {effect}\n'


def creature(name, stats, effect="", cost=0):
    return f'"{name}"\nType: creature\nCost: {cost}\nStats: {stats}\nEffect: {effect}\n'


CARDS = [
    creature("Moth", "1/1", "Flying"),
    creature("Boar", "3/4", cost=4),
    creature("Keg", "0/1", "Sacrifice Keg: It deals 2 damage to any target."),
    spell("Jab", "Jab deals 1 damage to any target."),
    spell("Bolt", "Bolt deals 6 damage to any target.", cost=1),
    spell("Count", "Discard a card."),
    spell("Speak", "Draw a card."),
]


def opening(*cards, players=("IDA", "MAX")):
    """Everything up to the first player's turn 10."""
    return "\n".join(["PLAYERS", *players, "_", "CARDS", *CARDS, *cards, "_", "TURN 10", players[0], ""])


class Duel:
    def __init__(self, *cards, **players):
        self.interpreter = Interpreter()
        self.game = self.interpreter.game
        self.run(opening(*cards, **players))

    def run(self, text):
        return "".join(step.output for step in self.interpreter.run(source_from_text(text)))

    def play(self, *actions):
        return self.run("\n".join(f"> {action}" for action in actions))

    def refusal(self, action):
        with pytest.raises(GameError) as caught:
            self.play(action)
        return caught.value.message

    def all(self, quantity):
        return [getattr(player, quantity) for player in self.game.players]

    @property
    def fields(self):
        return [[each.card.name for each in field] for field in self.all("field")]
