import json
import re
import subprocess
from pathlib import Path

import pytest
from lxml import etree

from questml.cli import main

TITLE = '"Town", Anonymous\n'
OLD = f"""{TITLE}start
    % pence = 9
    --> square
square
    = top
    * Ask the way
        North, she says.
        -> top
    * Buy a lamp
        _ has lamp
        -> top
    + Leave
    --> gate
gate
    You have [pence] pence{{if [has lamp]: and a lamp}}.
    --> square
"""
COINS = ("% pence", "% coins", "[pence]", "[coins]")


@pytest.fixture
def upgrade(write, capsys):
    def run(*pairs, flags=("--json",), old="old.ql"):
        new = OLD
        for before, after in zip(pairs[::2], pairs[1::2], strict=True):
            assert before in new
            new = new.replace(before, after)
        write("old.ql", OLD)
        write("town.ql", new)
        status = main(["test", "town.ql", "--upgrade-from", old, "--runs", "20", "--seed", "1", "--endless", *flags])
        printed = capsys.readouterr().out
        return status, json.loads(printed) if "--json" in flags else printed

    return run


@pytest.mark.parametrize(
    "pairs",
    [
        (),
        ("North, she says.", "Go north.", "You have", "You own"),
        (
            "    * Ask",
            "    * Sing\n        _ sang\n        -> top\n    * Ask",
            "You have",
            "{if [sang]:Hoarse.} You have",
        ),
        ("    * Ask the way\n        North, she says.\n", "    * Whistle\n        A dog comes.\n"),
        (*COINS, TITLE, TITLE + "    % coins = 0\n        @ was = pence\n"),
        ("square", "market", "\nmarket\n", "\nmarket\n    @ was = square\n"),
        ("* Ask the way\n", "* Ask her the way\n        @ was = Ask the way\n"),
        (TITLE, TITLE + "    % days = 7\n", "= 9\n", "= 9\n    % days -= 1\n", "You have", "[days] days. You have"),
        ("    % pence = 9\n", "", "[pence] pence", "nothing"),
    ],
)
def test_a_harmless_edit_passes(upgrade, pairs):
    status, report = upgrade(*pairs)
    assert (status, report["failures"]) == (0, []) and report["saves"] > 5


@pytest.mark.parametrize(
    ("pairs", "problem", "words", "line", "moves"),
    [
        (
            ("gate", "door"),
            "goes-back",
            '"@ was = gate" under the station that takes its place, such as "door"',
            15,
            "14",
        ),
        (COINS, "value-lost", '"pence" (9); if "coins" is its new name, write "@ was = pence"', 16, "14"),
        ((*COINS, TITLE, TITLE + "    % coins = 0\n"), "value-lost", "under its declaration", 2, "14"),
        (("has lamp", "lamp"), "value-lost", '"@ was = has lamp"', 16, "123"),
        (("= 9\n", "= 9\n    % days = 7\n", "You have", "[days] days."), "value-unset", '"% days = 0"', 17, "14"),
        (("Ask the way", "Ask her the way"), "option-returns", '"@ was = Ask the way"', 7, "11"),
    ],
)
def test_each_harm_has_its_line_its_cure_and_a_short_way(upgrade, pairs, problem, words, line, moves):
    status, report = upgrade(*pairs)
    (failure,) = report["failures"]
    assert (status, failure["kind"], failure["problem"], failure["line"]) == (1, "upgrade", problem, line)
    assert words in failure["message"]
    assert "".join(failure["old"]["moves"] + failure["moves"]) == moves


def test_a_rule_that_only_old_saves_break(upgrade):
    status, text = upgrade("= 9", "= 5", flags=("--always", "[pence] <= 5", "--junit", "report.xml"))
    assert status == 1 and "with an old save" in text and "[pence] is 9 in this save, and 5 in a new game." in text
    assert 'In the old version, saved after 1 choice, at "square":' in text and "saves carried over from old.ql" in text
    assert [case.get("name") for case in etree.parse("report.xml").iterfind(".//failure/..")] == ["old saves play on"]


def test_a_failure_that_new_games_meet_too_is_reported_once(upgrade):
    _, report = upgrade("= 9", "= 5", flags=("--json", "--never", "[has lamp]"))
    assert [failure["kind"] for failure in report["failures"]] == ["rule"]


def test_the_old_version_may_be_in_git(upgrade, write):
    write("town.ql", OLD)
    for command in ("init -q", "add town.ql", "-c user.name=A -c user.email=a@example.org commit -qm Town"):
        subprocess.run(["git", *command.split()], check=True)
    assert upgrade(*COINS, old="git:HEAD")[1]["failures"][0]["problem"] == "value-lost"


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("+ Listen", "+ Hark", 'the saved menu in "gossip" is gone; write "@ was = Listen" under the option'),
        ("<-> gossip", "Yes.", 'the saved call in "talk" is gone; keep that step'),
        ("* Eat", "* Eat up", 'the saved menu in "snacks" is gone; write "@ was = Eat"'),
        ("* Rain", "* Sleet", 'the saved call in "talk" is gone; write "@ was = Rain"'),
        ("+ Bye", "+ Farewell", 'the saved option in "talk" is gone; write "@ was = Bye"'),
    ],
)
def test_a_menu_or_a_call_that_is_gone(write, capsys, before, after, words):
    inn = (Path(__file__).parents[1] / "engine" / "samples" / "inn.ql").read_text(encoding="utf-8")
    write("old/inn.ql", inn)
    write("inn.ql", inn.replace(before, after))
    assert main(["test", "inn.ql", "--upgrade-from", "old", "--runs", "60", "--seed", "1"]) == 1
    assert words in capsys.readouterr().out


NESTED = f"""{TITLE}start
    = top
    * Ask about the ship
        He looks out to sea.
        * Ask about the ship's cargo
            Salt, he says.
        * Ask about the ship's captain
            Drowned, he says.
        -> top
    + Talk of the weather
        It looks like rain.
        * Agree
            He nods.
        + Shrug
        -> top
    + Haggle
        @ id = haggle
        * Offer a penny
            He laughs.
        + Give up
        -> top
"""
AGREE = "        * Agree\n            He nods.\n"


def nested_failures(write, capsys, new):
    write("old.ql", NESTED)
    write("town.ql", new)
    main(["test", "town.ql", "--upgrade-from", "old.ql", "--runs", "20", "--seed", "1", "--endless", "--json"])
    return [each for each in json.loads(capsys.readouterr().out)["failures"] if each["problem"] == "option-returns"]


@pytest.mark.parametrize(
    ("edits", "cures"),
    [
        ({"about the ship\n": "about the boat\n"}, {4: "Ask about the ship"}),
        (
            {"the ship": "the boat"},
            {4: "Ask about the ship", 6: "Ask about the ship's cargo", 8: "Ask about the ship's captain"},
        ),
        ({"ship\n": "boat\n", "ship's cargo": "hold"}, {4: "Ask about the ship", 6: "Ask about the ship's cargo"}),
        (
            {"ship\n": "boat\n", "ship's cargo": "hold\n            @ was = Ask about the ship's cargo"},
            {4: "Ask about the ship"},
        ),
        ({"Talk of the weather": "Chat"}, {11: "Talk of the weather"}),
        ({"Haggle": "Bargain"}, {}),
        ({"Haggle": "Bargain", "a penny": "a coin"}, {19: "Offer a penny"}),
        ({"id = haggle": "id = bargain"}, {17: "haggle"}),
        ({"        @ id = haggle\n": ""}, {17: "haggle"}),
    ],
)
def test_following_the_cures_for_nested_options_is_enough(write, capsys, edits, cures):
    new = NESTED
    for edit in edits.items():
        new = new.replace(*edit)
    found = nested_failures(write, capsys, new)
    told = sorted((each["line"], re.search('"@ was = (.*?)"', each["message"])[1]) for each in found)
    assert told == list(cures.items())
    lines = new.splitlines()
    for number, former in reversed(told):
        lines.insert(number, re.match(" *", lines[number - 1])[0] + f"    @ was = {former}")
    write("town.ql", "\n".join(lines))
    assert main(["test", "town.ql", "--upgrade-from", "old.ql", "--runs", "20", "--seed", "1", "--endless"]) == 0


@pytest.mark.parametrize(
    ("before", "moved"),
    [("        + Give up", AGREE), ("    + Haggle", "    * Agree\n        He nods.\n        -> top\n")],
)
def test_no_former_name_is_advised_for_an_option_that_has_moved(write, capsys, before, moved):
    (failure,) = nested_failures(write, capsys, NESTED.replace(AGREE, "").replace(before, moved + before))
    assert "put it back as at old.ql:13" in failure["message"]
