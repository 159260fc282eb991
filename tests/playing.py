"""Short ways to write a quest and play it."""

from textwrap import dedent
from xml.sax.saxutils import escape, quoteattr

import questml

ABOUT = "<about><title>Trial</title><author>Anonymous</author></about>"


def ql(source, *moves, **options):
    """A game of this QL after these moves; a move is a number, or a number and typed text."""
    return played(questml.loads(dedent(source).lstrip("\n"), "ql"), *moves, **options)


def qml(steps, *moves, more="", head="", **options):
    """A game whose start holds these QML steps."""
    source = f"<quest>{ABOUT}{head}<station id='start'>{steps}</station>{more}</quest>"
    return played(questml.loads(source, "qml"), *moves, **options)


def played(quest, *moves, **options):
    game = questml.Game(quest, **options)
    for move in moves:
        game.choose(move) if isinstance(move, int) else game.answer(*move)
    return game


def labels(game):
    return [choice.label for choice in game.scene.choices]


def printed(template, setup="", **options):
    return qml(f"{setup}<text>{escape(template)}</text>", **options).scene.text


def holds(check, setup="", **options):
    return qml(f"{setup}<state name='result' value={quoteattr(check)}/>", **options).value("result") is True
