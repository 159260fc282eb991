from itertools import islice

import pytest
from scipy.stats import binomtest

from questml.walks import sampling
from questml.walks.sampling import GameSample, random_games, wilson_interval
from questml.walks.witness import play_witness
from tests.walks.quests import ql

BRIDGE = """
start
    + Cross
        -> gone ? {random 1, 4} = 1
        === Across
    + Wait
        -> start
    + Turn back
        === Home
"""


def sample_games(quest, games, seed=0):
    sample = GameSample()
    for game in islice(random_games(quest, seed), games):
        sample.add(game)
    return sample


def test_the_margin_holds_the_true_chance_in_about_19_samples_of_20():
    quest = ql(BRIDGE)
    samples = [sample_games(quest, 60, seed) for seed in range(100)]
    estimates = [sample.estimate(sample.endings["start", "Across"]) for sample in samples]
    assert 88 <= sum(each.low <= 3 / 8 <= each.high for each in estimates) < 100
    assert sum(sample.failed for sample in samples) / 6000 == pytest.approx(1 / 8, abs=0.02)


@pytest.mark.parametrize(("count", "games"), [(0, 1), (0, 50), (1, 1000), (17, 40), (40, 40)])
def test_the_interval_is_wilsons(count, games):
    assert wilson_interval(count, games) == pytest.approx(binomtest(count, games).proportion_ci(method="wilson"))


def test_a_seed_gives_one_sample_whose_ways_replay():
    quest = ql(BRIDGE)
    sample = sample_games(quest, 50, seed=3)
    assert sample == sample_games(quest, 50, seed=3) != sample_games(quest, 50, seed=4)
    ways = {title: play_witness(quest, way) for (_, title), way in sample.ways.items()}
    assert {title: (len(turns), turns[-1].outcome.ending) for title, turns in ways.items()} == {
        "Across": (2, "Across"),
        "Home": (2, "Home"),
    }


def test_a_game_that_is_given_up_might_have_come_to_any_ending(monkeypatch):
    monkeypatch.setattr(sampling, "LONGEST_GAME", 1)
    sample = sample_games(ql("start\n    --> start\n    --> home\nhome\n"), 200)
    estimate = sample.estimate(sample.endings["home", ""])
    assert (sample.games, estimate.high) == (200, 1)
    assert estimate.share == pytest.approx(0.5, abs=0.1)


def test_no_riddle_is_solved_by_chance():
    quest = ql("start\n    ==> door\n        @ name = word\ndoor\n    === In ? [word] = 'Wrong'\n    === Out\n")
    assert sample_games(quest, 5).endings == {("door", "Out"): 5}
