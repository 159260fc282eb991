"""`questml play` in a pipe."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from questml.terminal.shelf import bundled_quests

INN = """\
"The Inn", A. Writer
    @ intro = One night only.
start
    % gold = 3
    ---
        You have [gold] gold.
    --> dice
        Gamble
    ==> bed
        Sign
    --> cellar
        Snoop
dice
    % gold = [gold] + {random 1, 6}
    ---
        Now [gold].
    --> dice
        Again
    <--
bed
    ---
        Sleep well, [qmlInput].
"""


@pytest.fixture(autouse=True)
def inn(write, monkeypatch):
    monkeypatch.setenv("QUESTML_SAVES", "saves")
    write("inn.ql", INN)


@pytest.fixture
def texts(cli):
    def texts(*arguments, stdin=""):
        result = cli("play", "inn.ql", "--json", *arguments, stdin=stdin)
        assert result.status == 0, result.err
        return [json.loads(line)["text"] for line in result.out.splitlines()]

    return texts


def test_plain_text(cli):
    assert cli("play", "inn.ql", stdin="2 Ann\r\n").out == (
        "The Inn\nby A. Writer\n\nOne night only.\n\nYou have 3 gold.\n\n"
        "1. Gamble\n2. Sign (type 2, a space and your text)\n3. Snoop\n\n"
        "> Sign: Ann\n\nSleep well, Ann.\n\nThe End\n\n"
    )
    assert not Path("saves").exists()


@pytest.mark.parametrize("flags", [(), ("--transcript", "log.txt")], ids=["alone", "in a session"])
@pytest.mark.parametrize(
    ("stdin", "status", "message"),
    [("3\n", 1, "inn.ql:11"), ("4\n", 2, "1 to 3"), ("go\n", 2, "no move"), ("1\n1\n", 2, "run out"), ("", 0, "")],
)
def test_statuses(cli, flags, stdin, status, message):
    result = cli("play", "inn.ql", "--json", "--rolls", "2", *flags, stdin=stdin)
    assert result.status == status and message in result.err
    assert ("error" in json.loads(result.out.splitlines()[-1])) == (status == 1)


def test_a_seed_gives_the_same_game_in_a_session(texts):
    assert texts("--seed", 5, stdin="1\n" * 9) == texts("--seed", 5, "--debug", stdin="1\n" * 9)


def test_moves_come_in_the_order_given_and_before_stdin(texts):
    assert texts("--move", 1, "--moves", 2, "--move", "2 Ann, Bo", "--rolls", 6)[-1] == "Sleep well, Ann, Bo."
    assert texts("--moves", "1,1", "--rolls", "1,2,3", stdin="1\n")[1:] == ["Now 4.", "Now 6.", "Now 9."]


def test_set_outlasts_the_start_and_start_follows_it(texts, cli):
    assert texts("--set", "Gold=2*5") == ["You have 10 gold."]
    assert texts("--start", "dice", "--rolls", 1) == ["Now 4."]
    assert texts("--start", "dice", "--set", "gold=50", "--rolls", 1) == ["Now 51."]
    assert texts("--start", "bed", "--set", "qmlInput=Ann Lee") == ["Sleep well, Ann Lee."]
    assert 'did you mean "dice"' in cli("play", "inn.ql", "--start", "dise").err


def test_save_and_load_when_asked(texts):
    whole = texts("--seed", 1, stdin="1\n" * 4)
    texts("--seed", 1, "--save", "game.json", stdin="1\n1\n")
    assert texts("--load", "game.json", "--save", "game.json", stdin="1\n") == whole[2:4]
    assert texts("--load", "game.json", stdin="1\n") == whole[3:]
    assert texts("--load", "game.json", "--set", "gold=0", "--rolls", 6, stdin="1\n") == ["Now 0.", "Now 6."]


def test_a_set_variable_is_saved(texts):
    texts("--set", "gold=9", "--save", "game.json")
    assert texts("--load", "game.json") == ["You have 9 gold."]


def test_a_fallback_is_reported_on_stderr(cli, texts, write):
    texts("--save", "game.json", stdin="1\n")
    write("inn.ql", INN.replace("dice", "cards"))
    assert '"dice" is gone' in cli("play", "inn.ql", "--load", "game.json").err


def test_a_save_that_falls_back_is_not_replaced_before_a_move(texts, write):
    texts("--save", "game.json", stdin="1\n")
    saved = Path("game.json").read_bytes()
    write("inn.ql", INN.replace("dice", "cards"))
    texts("--load", "game.json", "--save", "game.json")
    texts("--load", "game.json", "--save", "other.json")
    assert Path("game.json").read_bytes() == saved and Path("other.json").exists()


def test_a_recorded_walk_replays_and_hands_over(texts):
    first = texts("--record", "inn.walks/a.walk", stdin="1\n1\n")
    again = texts("--walk", "inn.walks/a.walk", stdin="1\n")
    assert again[:3] == first and len(again) == 4


def test_transcript_is_the_game_as_text(cli):
    out = cli("play", "inn.ql", "--transcript", "log.txt", stdin="1\n2\n2 Ann\n").out
    assert Path("log.txt").read_text(encoding="utf-8") == out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--transcript old.txt", "--overwrite"),
        ("--record inn.ql --force", "the quest itself"),
        ("--save old.txt/game.json", "cannot write"),
        ("--save a --record a", "file of their own"),
        ("--record a --start dice", "--start"),
        ("--load old.txt", "damaged"),
        ("--load gone.json", "no file"),
        ("--watch", "terminal"),
        ("--set =1", "names no variable"),
        ("--moves 1,x", "no move"),
    ],
)
def test_refusals_change_nothing(cli, write, flags, message):
    write("old.txt", "Mine")
    result = cli("play", "inn.ql", *flags.split(), stdin="1\n")
    assert result.status == 2 and message in result.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"inn.ql": INN, "old.txt": "Mine"}


def test_bundled_quests_by_menu_and_by_name(cli, write):
    assert next(iter(bundled_quests())) == "ebb" and "voyage" in bundled_quests()
    menu = cli("play").out
    assert menu.startswith("1. Notice to the Sea (ebb)\nThe tide")
    assert cli("play", stdin="1\n").out == menu + cli("play", "ebb").out
    assert cli("play", stdin="99\n").status == cli("play", "--json").status == 2
    write("ebb", INN)
    assert "The Inn" in cli("play", "ebb").out


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_piped_play_imports_no_player(flags):
    code = f"import sys, questml.cli; questml.cli.main({['play', 'inn.ql', *flags]}); print(*sys.modules)"
    out = subprocess.run([sys.executable, "-c", code], input="1\n", capture_output=True, text=True, check=True).stdout
    heavy = ("prompt_toolkit", "platformdirs", "wcwidth", "questml.terminal.", "questml.engine.saves")
    assert [name for name in out.splitlines()[-1].split() if name.startswith(heavy)] == ["questml.terminal.lines"]


def test_a_bundled_quest_is_never_taken_for_the_writers_own(cli, write):
    assert cli("play", "dragon").status == 0
    assert 'there is no file "dragon.ql"' in cli("play", "dragon.ql").err
    write("dragon.ql", INN)
    status, out, err = cli("play", "dragon")
    assert (status, out) == (2, "")
    assert 'give "dragon.ql" for yours' in err


def test_a_misspelt_variable_is_warned_of(cli):
    assert cli("play", "inn.ql", "--set", "Gold=9", "--set", "qmlInput=Ann").err == ""
    result = cli("play", "inn.ql", "--set", "gld=9")
    assert result.status == 0
    assert result.err == 'questml: warning: the quest names no variable "gld"; did you mean "gold"?\n'
