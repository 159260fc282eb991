import json
from pathlib import Path

import pytest

from questml import loads
from questml.verifying.budget import ProofBudget
from questml.verifying.proving import verify
from tests.verifying.ticking import ticking_clock  # noqa: F401

CELLAR = """start
    % steps += {random 1, 2}
    === Deep ? [steps] > 8
    + Down
        -> start
    + Further
        -> start
    + Up
        === Daylight
"""
FEW = ProofBudget(positions=2)


def test_estimates_hold_the_exact_odds_and_never_take_their_place():
    quest = loads(CELLAR, "ql")
    counted, sampled = verify(quest, games=500), verify(quest, budget=FEW, reasons=False, games=500).as_json()
    assert counted.as_json()["estimates"] is None
    assert (sampled["complete"], sampled["estimates"]["games"]) == (False, 500)
    assert not {"odds", "best_odds"} & sampled["endings"]["start"].keys()
    assert [each["title"] for each in sampled["estimates"]["endings"]] == ["Daylight", "Deep"]
    for each in sampled["estimates"]["endings"]:
        assert each["low"] < counted.titles["start"][each["title"]].odds < each["high"]
        assert each["share"] == pytest.approx(each["games"] / 500) and each["margin"] < 0.04
    assert sampled == verify(quest, budget=FEW, reasons=False, games=500).as_json()


@pytest.mark.parametrize(("step", "kind"), [("-> gone", "error"), ("-> pit", "dead-end")])
def test_a_fault_that_a_random_game_meets_is_reported(step, kind):
    quest = loads(CELLAR.replace("=== Deep", step) + "pit\n", "ql")
    assert [failure.kind for failure in verify(quest, budget=FEW, reasons=False, games=100).failures] == [kind]


def test_it_says_when_time_was_too_short_for_the_games():
    verdict = verify(loads(CELLAR, "ql"), budget=ProofBudget(positions=2, seconds=0.1), reasons=False, games=100_000)
    assert f"only {verdict.sample.games:,} of the 100,000 games" in verdict.notes[-1].message


def test_the_command_marks_estimates_as_such(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cellar.ql").write_text(CELLAR)
    out = cli("verify", "cellar.ql", "--max-states", "2", "--games", "200").out
    assert "Estimate at random" in out and "These are estimates from 200 games" in out and "At best" not in out
    assert "stimate" not in cli("verify", "cellar.ql").out
    monkeypatch.setattr("questml.verifying.odds.estimates._FEWEST_MOVES", 100)
    assert 20 < json.loads(cli("verify", "cellar.ql", "--max-states", "2", "--json").out)["estimates"]["games"] < 100
