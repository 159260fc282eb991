"""A saved fault fails on replay until it is mended."""

from pathlib import Path

import pytest

from tests.walks.quests import MARKET

QUICK = ("--seed", 1, "--runs", 20)
HOME = "        That was the market.\n"
PIT = "start\n    --> pit\n        Jump\n    --> home\n        Leave\npit\n    --> pit\n        Wait\nhome\n"
ATTIC = "start\n    ->> attic\nattic\n    ->> home\nhome\n"


def replay(cli):
    return cli("test", "story.ql", "--runs", 0)


@pytest.mark.parametrize("command", [("test", *QUICK), ("verify",)], ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("good", "bad", "flags"),
    [
        ("{random 1, 6}", "{random 7, 12}", ()),
        ("{random 1, 6}", "{random 1, 8}", ("--ignore-text",)),
        ("{random 1, 6}", "1", ()),
        ("% coins = 7", "% coins = {random 7, 7}", ()),
        ("That was the", "That was *the*", ()),
        (HOME, f"{HOME}    ( dog.png )\n", ()),
        (HOME, f"{HOME}    --> stall\n", ("--ignore-text",)),
        ("--> stall\n        Walk back", "==> stall\n        Walk back", ()),
        ("--> stall\n        Walk back", "==> stall\n        Walk back", ("--ignore-text",)),
        (
            "--> fountain\n        Make a wish\n    --> home\n        Go home",
            "--> home\n        Go home\n    --> fountain\n        Make a wish",
            (),
        ),
    ],
)
def test_a_difference(cli, write, command, good, bad, flags):
    write("old.ql", MARKET)
    write("story.ql", MARKET.replace(good, bad))
    assert cli(*command, "story.ql", "--against", "old.ql", "--save", "--endless", *flags).status == 1
    assert replay(cli).status == 1
    write("story.ql", MARKET)
    assert replay(cli).status == 0


def test_a_turn_that_failed_only_in_the_old_version_fails_until_it_is_accepted(cli, write):
    write("old.ql", MARKET.replace("--> home", "--> gone"))
    cli("test", write("story.ql", MARKET), "--against", "old.ql", "--save", *QUICK)
    assert '- shows (fails: there is no station "gone"' in replay(cli).out
    assert cli("test", "story.ql", "--runs", 0, "--update").status == 0
    assert "shows That was the market." in next(Path("story.walks").iterdir()).read_text("utf-8")


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        (PIT, PIT.replace("        Wait\n", "        Wait\n    --> home\n")),
        (PIT, PIT.replace("    --> pit\n        Jump\n", "")),
        (PIT, PIT.replace("        Wait\n", "        Wait\n        % n = [n] + 1\n    --> home ? [n] > 40\n")),
        (PIT, PIT.replace("    --> pit\n        Wait\n", "")),
        ("start\n    --> start\n", "start\n    --> start\n    --> home\nhome\n"),
    ],
)
def test_a_trap(cli, write, bad, good):
    assert cli("verify", write("story.ql", bad), "--save-walks").status == 1
    status, out, _ = replay(cli)
    assert (status, "no way to an ending was found" in out) == (1, True)
    assert cli("test", "story.ql", "--runs", 0, "--update").status == 1
    write("story.ql", good)
    assert replay(cli).status == 0


def test_a_trap_in_which_a_number_grows_is_not_left_by_starting_anew(cli, write, monkeypatch):
    monkeypatch.setattr("questml.testing.trial.DEFAULT_RUNS", 20)
    write("story.ql", PIT.replace("Wait\n", "Wait\n        % n = [n] + 1\n    --> home ? [n] < 0\n"))
    write("story.walks/pit.walk", "try Jump\ncan end\n")
    assert replay(cli).status == 1


@pytest.mark.parametrize(
    ("flags", "good"),
    [
        (("--ending", "start", "--ending", "attic"), ATTIC.replace("    ->> home\n", "")),
        (("--never", "attic"), ATTIC.replace("->> attic", "->> home")),
        (("--rules", "strict.rules"), ATTIC.replace("->> attic", "->> home")),
    ],
)
def test_a_rule_that_the_next_run_is_not_given(cli, write, flags, good):
    write("strict.rules", "never attic\n")
    assert cli("test", write("story.ql", ATTIC), *flags, "--save", *QUICK).status == 1
    assert replay(cli).status == 1
    write("story.ql", good)
    assert replay(cli).status == 0
