from random import Random

from questml.engine.turn import Engine
from questml.walks.random_play import any_move, random_game
from questml.walks.witness import play_witness, witness_of
from tests.walks.quests import MARKET, ql


def game(quest, seed, most_moves=50, start=None):
    random = Random(seed)

    def choose(scene):
        return any_move(random, scene.choices, lambda number: ["a pony"])

    return list(random_game(Engine.of(quest), random, choose, most_moves, start))


def test_a_seed_gives_one_game_which_can_be_played_again():
    quest = ql(MARKET)
    games = [game(quest, seed) for seed in range(10)]
    witnesses = [witness_of(turns) for turns in games]
    assert witnesses == [witness_of(game(quest, seed)) for seed in range(10)]
    assert {move.typed for witness in witnesses for move in witness.moves} == {"", "a pony"}
    for turns, witness in zip(games, witnesses, strict=True):
        assert [turn.outcome.text for turn in play_witness(quest, witness)] == [turn.outcome.text for turn in turns]


def test_a_game_stops_at_its_length_or_at_a_failed_turn():
    opening, *moves = game(loop := ql("start\n    --> start\n"), 1, most_moves=3)
    assert (opening.move, len(moves), len(game(loop, 1, 3, opening.outcome))) == (None, 3, 3)
    assert "no station" in game(ql("start\n    --> gone\n"), 1)[-1].outcome.message
