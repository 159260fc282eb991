from hypothesis import given
from hypothesis import strategies as st

import questml
from questml.core.keys import MINIMUM
from questml.engine.dice import SeededDice
from questml.engine.position import Entry
from questml.engine.turn import Engine
from questml.model.quest import Place
from tests.playing import played

FLAGS = questml.loads("""
start
    ---
        {states 'flag'}
    ==> set
    ==> unset
    --> many
set
    _ flag [qmlInput]
    ->> start
unset
    _ flag [qmlInput] = false
    ->> start
many
    % filler [n] = 1
    % n = [n] + 1
    ->> many ? [n] mod 30
    ->> start
""")


@given(st.lists(st.tuples(st.sampled_from([1, 2]), st.sampled_from("abc")) | st.just(3), max_size=30))
def test_memory_behaves_as_one_ordered_table_however_often_it_is_merged(moves):
    game, flags, seen = played(FLAGS), {}, []
    for move in moves:
        seen.append((game.scene.position, game.variables))
        if move == 3:
            game.choose(3)
        else:
            game.answer(*move)
            flags.setdefault(move[1], True) if move[0] == 1 else flags.pop(move[1], None)
        assert game.scene.text == ", ".join(flags)
    assert all(position.variables() == variables for position, variables in seen)


def test_a_turn_copies_little_of_a_large_memory():
    game = played(FLAGS, *[3] * 200)
    assert len(game.variables) > 6000
    assert len(game.scene.position.recent) < 120


def test_a_bound_that_was_unset_lately_no_longer_holds():
    engine = Engine(questml.loads("start\n    % n = -5"))
    entry = Entry(Place("", "start"), None, {MINIMUM + "n": None}, {MINIMUM + "n": 1.0})
    assert engine.resume(entry, SeededDice(0)).position.get("n") == -5
