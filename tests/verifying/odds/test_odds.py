import numpy as np
import pytest
from scipy.sparse import csr_array

from questml import loads
from questml.verifying.budget import Meter, OutOfBudgetError, ProofBudget
from questml.verifying.odds import markov_chains as chains
from questml.verifying.proving import verify


def odds_in(source):
    report = verify(loads(source, "ql"), endless=True, budget=ProofBudget(seconds=600))
    return {station: ending[1:3] for station, ending in report.endings.items()}


def test_best_play_is_not_lured_by_waiting_or_by_the_shortest_way():
    odds = odds_in("""
start
    --> start
    --> leap
    --> path
leap
    ->> top ? {random 1, 4} = 1
path
    --> start
    --> ledge
ledge
    ->> top ? {random 1, 10} <= 9
top
""")
    assert odds["top"] == pytest.approx((2 / 3 * 0.25 + 1 / 3 * 0.9, 0.9))


def test_a_long_walk_between_two_endings():
    odds = odds_in("""
start
    % n = 100
    ->> walk
walk
    ->> left ? [n] = 0
    ->> right ? [n] = 400
    --> walk
        % n = [n] + 2 * {random 0, 1} - 1
left
right
""")
    assert odds["right"] == pytest.approx((0.25, 0.25), abs=1e-8)


def test_odds_stay_right_where_a_random_game_lasts_for_ages():
    odds = odds_in("""
start
    ->> gold ? [n] = 60 and {random 1, 3} = 1
    ->> lead ? [n] = 60
    --> start
        % n = [n] + 1
    --> start
        % n = 0
    --> start
        % n = 0
gold
lead
""")
    assert odds["gold"] == pytest.approx((1 / 3, 1 / 3), abs=1e-9)


def random_chain(size):
    random = np.random.default_rng(0)
    chances = random.dirichlet([1, 1, 1, 0.05, 0.05], size)
    steps = csr_array((chances[:, :3].ravel(), (np.repeat(range(size), 3), random.integers(size, size=3 * size))))
    return steps, chances[:, 3], chances[:, 4]


@pytest.mark.parametrize("way", ["factoring", "iterating", "eliminating"])
def test_each_way_of_solving_agrees_with_dense_algebra(way, monkeypatch):
    if way == "iterating":
        monkeypatch.setattr(chains, "_MOST_FILL", 0)
        monkeypatch.setattr(chains, "_MOST_FACTORED", 0)
    monkeypatch.setattr(chains, *(("TOLERANCE", 0) if way == "eliminating" else ("_eliminated", None)))
    steps, wins, losses = random_chain(120)
    chances, error = chains.winning_chances(steps, wins, losses, Meter(ProofBudget()))
    assert np.abs(chances - np.linalg.solve(np.eye(120) - steps.toarray(), wins)).max() <= error <= 1e-8


def test_solving_keeps_to_the_budget():
    with pytest.raises(OutOfBudgetError):
        chains.winning_chances(*random_chain(50), Meter(ProofBudget(seconds=0)))
