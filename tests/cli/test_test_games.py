"""`questml test --games`."""

import json

DIE = "start\n    --> roll\nroll\n    ->> win ? {random 1, 4} = 1\n    ->> lose\nwin\nlose\n"


def report(cli, path, *flags):
    return json.loads(cli("test", path, "--json", "--seed", 1, "--runs", 0, *flags).out)


def test_the_margin_holds_the_true_odds_and_narrows_with_more_games(cli, write):
    path = write("die.ql", DIE)
    few, many = (report(cli, path, "--games", games) for games in (100, 2500))
    assert (few["games"], many["games"], many["estimates"]["games"]) == (100, 2500, 2500)
    rough, fine = (each["estimates"]["endings"][1] for each in (few, many))
    assert fine["station"] == "win"
    assert fine["low"] < 0.25 < fine["high"]
    assert fine["margin"] < 0.02 < 0.08 < rough["margin"]
    assert "% ± 1.8%  win" in cli("test", path, "--seed", 1, "--runs", 0, "--games", 2500).out


def test_jobs_share_out_the_games(cli, write):
    assert report(cli, write("die.ql", DIE), "--games", 7, "--jobs", 2)["games"] == 7


def test_the_games_are_held_to_the_rules(cli, write):
    (failure,) = report(cli, write("die.ql", DIE), "--games", 50, "--never", "win")["failures"]
    assert (failure["kind"], failure["rolls"]) == ("rule", [1])


def test_the_player_knows_no_answer(cli, write):
    path = write("riddle.ql", "start\n    ==> door\ndoor\n    ->> in ? [qmlInput] = 'sesame'\nin\n")
    assert list(report(cli, path, "--games", 50)["endings"]) == ["door"]


def test_games_that_never_end_are_given_up(cli, write, monkeypatch):
    monkeypatch.setattr("questml.testing.search.phases.LONGEST_GAME", 20)
    out = cli("test", write("loop.ql", "start\n    --> start\n"), "--runs", 0, "--games", 1000).out
    assert "the other games were left out, as 11 had not ended" in out
