"""A comparison on generated quests says nothing of a kind of node that they lack."""

import random
from typing import get_args

import pytest

import questml
from questml.expressions import nodes
from questml.model import steps
from tests.generated import _Author
from tests.verifying.small_quests import writer_for


def kinds_of(base):
    return {kind for each in base.__subclasses__() for kind in (each.__name__, *kinds_of(each))}


@pytest.mark.parametrize(
    ("write", "format_name"),
    [
        (lambda chance: _Author(chance.randbytes(1000)).quest(), "qml"),
        (lambda chance: writer_for(chance).quest(), "ql"),
    ],
    ids=["generated", "small_quests"],
)
def test_every_kind_of_node_is_made(write, format_name):
    missing = kinds_of(steps.Node) | {kind.__name__ for kind in get_args(nodes.Expression)}
    for seed in range(300):
        for node in steps.walk(questml.loads(write(random.Random(seed)), format_name).main.stations):
            inside = [each for expression in steps.expressions_of(node) for each in nodes.walk(expression)]
            missing -= {type(each).__name__ for each in (node, *inside)}
        if not missing:
            break
    assert missing == set()
