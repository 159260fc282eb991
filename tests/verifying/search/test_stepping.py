"""Naive search cannot go deep, so here long random games are held against the positions that a search would make."""

from random import Random

import pytest
from hypothesis import given, note, settings

from questml import Game, TurnError, limits, loads
from questml.verifying.budget import Meter, ProofBudget
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.search.graph import PositionGraph
from questml.verifying.search.stepping import FAILED, UNBEGUN
from tests.verifying.small_long_games import LongGameWriter, long_game_writers
from tests.verifying.small_quests import TYPED, writers

_MOST_POSSIBLE = 12


def after(stepper, possible, number):
    """All the packed positions that this choice may lead to."""
    return {
        reached
        for packed in possible
        for own, action in zip(stepper.point_at(packed).numbers, stepper.point_at(packed).actions, strict=True)
        if own == number
        for reached, _ in stepper.outcomes(action, packed, 0)
    }


def follow_a_game(quest, search, random):
    stepper, game, number, possible = search.stepper, None, 0, {UNBEGUN}
    for _ in range(40):
        possible = after(stepper, possible, number)
        if search.observations.doubts:
            return
        try:
            if game is None:
                game = Game(quest, seed=random.getrandbits(32))
            elif game.scene.choices[number - 1].input:
                game.answer(number, random.choice(TYPED))
            else:
                game.choose(number)
        except TurnError:
            assert FAILED in possible
            return
        shown = game.scene.position.place, len(game.scene.choices)
        points = {packed: stepper.point_at(packed) for packed in possible if packed >= 0}
        possible = {packed for packed, point in points.items() if (point.place, len(set(point.numbers))) == shown}
        assert possible, game.scene.position
        staying = [number for number, offer in enumerate(game.scene.choices, 1) if offer.target not in ("end", "exit")]
        if not staying or len(possible) > _MOST_POSSIBLE:
            return
        number = random.choice(staying)


def follow_games(source, random):
    quest = loads(source, "ql")
    search = BreadthFirstSearch(quest, Focus(), Meter(ProofBudget(seconds=600)))
    for _ in range(4):
        follow_a_game(quest, search, random)


@settings(max_examples=settings().max_examples * 3)
@given(writers | long_game_writers)
def test_all_that_happens_in_play_can_happen_in_the_search(writer):
    note(source := writer.quest())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "JUMPS", limits.JUMPS._replace(most=5))
        follow_games(source, writer.random)


def check_remembered_moves(source, positions=600):
    """Gives how many positions there were. The last ones are compared, as most of their moves were looked up."""
    search = BreadthFirstSearch(loads(source, "ql"), Focus(), Meter(ProofBudget(positions, seconds=600)))
    search.run("searching")
    graph, stepper = PositionGraph(search), search.stepper
    for number in range(search.done)[3:][-40:]:
        packed = search.packed[number]
        effects = [stepper.play(action, packed, number) for action in stepper.point_at(packed).actions]
        played = {packed & kept.mask | put for effect in effects for kept, put in effect.changes}
        assert {search.packed[target] for target in graph.targets[graph.sources == number]} == played, source
    return search.explored


def game_of_stats(seed):
    writer = LongGameWriter(Random(seed))
    writer.features |= {"stats"}
    tests = "\n".join(f"    -> nowhere ? [{name}] = 13" for name in "nm")
    return writer.quest().replace("@ max = 2", "@ max = 12").replace("\nend\n", f"\nend\n{tests}\n")


def test_a_move_that_is_looked_up_leads_where_playing_it_does(monkeypatch):
    monkeypatch.setattr(limits, "JUMPS", limits.JUMPS._replace(most=5))
    assert sum(check_remembered_moves(game_of_stats(seed)) for seed in range(16, 24)) > 500
