"""A comparison on generated quests says nothing of a kind of node that they lack."""

import random
from typing import get_args

import pytest

import questml
from questml.expressions import nodes
from questml.model import steps
from tests.generated import _Author, _LongAuthor
from tests.verifying.small_long_games import LongGameWriter
from tests.verifying.small_quests import writer_for


def kinds_of(base):
    return {kind for each in base.__subclasses__() for kind in (each.__name__, *kinds_of(each))}


@pytest.mark.parametrize(
    ("write", "format_name"),
    [
        (lambda chance: chance.choice([_Author, _LongAuthor])(chance.randbytes(1500)).quest(), "qml"),
        (lambda chance: chance.choice([writer_for, LongGameWriter])(chance).quest(), "ql"),
    ],
    ids=["generated", "small_quests"],
)
def test_every_kind_of_node_is_made(write, format_name):
    missing = kinds_of(steps.Node) | {kind.__name__ for kind in get_args(nodes.Expression)}
    for seed in range(300):
        chapter = questml.loads(write(random.Random(seed)), format_name).main
        for node in steps.walk((*chapter.declarations, *chapter.stations)):
            inside = [each for expression in steps.expressions_of(node) for each in nodes.walk(expression)]
            missing -= {type(each).__name__ for each in (node, *inside)}
        if not missing:
            break
    assert missing == set()
