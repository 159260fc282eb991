"""What the survey and `check` rule out never happens in play, on quests with menus, marks and calls."""

from itertools import chain
from random import Random

from hypothesis import given, settings

from questml.analysis import survey
from questml.checking.checker import check_quest
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.loading import loads
from questml.model.steps import Station
from questml.walks.random_play import random_game
from questml.walks.witness import Move
from tests.generated import long_quests


@settings(max_examples=25, derandomize=True, deadline=None)
@given(long_quests())
def test_play_keeps_within_the_survey(text):
    quest, random = loads(text, "qml"), Random(0)
    found, engine = survey(quest), Engine(quest, traced=True)
    dead = {each.location for each in check_quest(quest) if each.code == "dead-step"}
    games = (
        random_game(engine, random, lambda scene: Move(random.randint(1, len(scene.choices))), 8) for _ in range(3)
    )
    for scene in (outcome for _, _, outcome in chain.from_iterable(games) if isinstance(outcome, Scene)):
        station = found.at(scene.position.place)
        assert station in found.visitable
        if scene.ending is None:
            assert not found.endings.get(station) if scene.choices else found.may_stop(station)
        for node, _ in scene.trace:
            assert found.station(node) in found.reachable if isinstance(node, Station) else node.location not in dead
