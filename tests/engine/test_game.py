import gc
import weakref
from contextlib import suppress
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from questml import Game, Moment, MoveError, TurnError, loads
from tests.generated import quests
from tests.playing import played, ql

DICE = "start\n    % n = {random 1, 1000000}\n    --> start\n    ==> start"


def play_on(game, picks):
    """Everything that can be seen of the game after each pick, failed turns included."""
    seen = []
    for pick in picks:
        if choices := game.scene.choices:
            index = pick % len(choices)
            with suppress(TurnError):
                game.answer(index + 1, str(pick)) if choices[index].input else game.choose(index + 1)
        seen.append((game.scene.position, game.scene.blocks, game.scene.rolls))
    return seen


picks = st.lists(st.integers(0, 9), min_size=1, max_size=8)


@given(quests(), picks, picks)
def test_undo_and_restore_give_back_the_same_game(qml, first, second):
    try:
        game = Game(loads(qml, "qml"), seed=3)
    except TurnError:
        assume(False)
    past, middle = play_on(game, first), game.snapshot()
    future = play_on(game, second)
    game.restore(middle)
    assert play_on(game, second) == future
    while game.can_undo:
        game.undo()
    assert play_on(game, first + second) == past + future


def test_games_of_one_quest_do_not_disturb_each_other():
    one = ql(DICE, 1, seed=1)
    other = Game(one.quest, seed=2)
    other.choose(1)
    one.choose(1)
    assert one.variables == ql(DICE, 1, 1, seed=1).variables != other.variables
    other.restore(one.snapshot())
    assert other.choose(1).position == one.choose(1).position


@pytest.mark.parametrize(
    ("mistake", "says"),
    [
        (lambda game: game.choose(0), "from 1 to 2"),
        (lambda game: game.choose(3), "from 1 to 2"),
        (lambda game: game.answer(1, "text"), "takes no text"),
        (lambda game: game.undo(), "no move to undo"),
    ],
)
def test_a_wrong_move_is_refused(mistake, says):
    with pytest.raises(MoveError, match=says):
        mistake(ql(DICE))


def test_a_callers_numbers_may_be_numpys_and_its_clock_may_count_fractions():
    quest = loads("start\n    ---\n        {random 1, 6} after [qmlSeconds]\n    --> start")
    game = Game(quest, rolls=np.array([3, 4]), clock=lambda: Moment(2.75))
    assert game.choose(np.int64(1)).text == "4 after 2"
    assert Game(quest, seed=np.int64(7), clock=Moment).scene.text == Game(quest, seed=7, clock=Moment).scene.text


def test_a_long_game_and_a_long_station_are_freed_without_overflowing_the_stack():
    game = played(loads("start\n" + "    _ seen\n" * 30_000 + "    --> loop\nloop\n    --> loop"), *[1] * 30_000)
    quest = weakref.ref(game.quest)
    del game
    gc.collect()
    assert quest() is None


def test_a_deep_copy_goes_its_own_way_with_the_same_dice():
    for game in (ql(DICE, *[1] * 2000, seed=3), ql(DICE, 1, rolls=[5, 6, 7])):
        twin, scene, snapshot = deepcopy([game, game.scene, game.snapshot()])
        assert twin.choose(1).rolls != scene.rolls
        assert game.scene is scene is snapshot.scene
        assert game.choose(1).rolls == twin.scene.rolls
        assert deepcopy(scene.choices) == scene.choices


def test_a_snapshot_of_another_loaded_quest_is_refused():
    game = ql(DICE)
    scene = game.scene
    with pytest.raises(MoveError, match="another loaded quest"):
        game.restore(ql(DICE).snapshot())
    assert game.scene is scene
