import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from questml.files.folders import bundled
from questml.files.source import source_from_text
from questml.gamemaster import limits
from questml.gamemaster.interpreter import Interpreter
from questml.gamemaster.saying import say
from questml.limits import Limit
from tests.gamemaster.duels import opening, spell

DOCS = Path(__file__).parents[2] / "docs/reference/game-master.md"


def output_of(program):
    interpreter = Interpreter()
    output = "".join(step.output for step in interpreter.run(source_from_text(program)))
    assert interpreter.game.over
    return output


def test_hello_world(cli):
    assert cli("game-master", bundled("quests") / "hello.gm") == (0, "Hello, World!\n", "")


def test_an_unfinished_line_is_ended_by_a_query_and_by_an_error(cli, write):
    program = opening() + '> Cast "Count"\n< Turn\n< Turn\n> Cast "Count"\n> Cast "Count" on Max\n> Cast "Count"'
    status, out, err = cli("game-master", write("a.gm", program))
    assert (status, out) == (1, "0\n10\n10\n0\n")
    assert err.startswith(f"a.gm:{program.count(chr(10))}: error:")


def test_a_missing_file_is_status_2(cli):
    status, _, err = cli("game-master", "none.gm")
    assert (status, "none.gm" in err) == (2, True)


def test_output_comes_before_the_next_line_is_read_and_is_utf8_in_any_locale():
    command = [sys.executable, "-m", "questml", "game-master"]
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUNBUFFERED": ""}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
        process.stdin.write(say("λ").partition('> Cast "Final Bow"')[0].encode())
        process.stdin.flush()
        assert process.stdout.read(2) == "λ".encode()
        assert process.communicate(timeout=30)[0] == b"\n"


def test_a_terminal_is_not_sent_control_characters(cli, write, monkeypatch):
    program = write("a.gm", say("\x1b[2J"))
    assert cli("game-master", program).out == "\x1b[2J\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cli("game-master", program).out == "\ufffd[2J\n"


def test_trace_explains_each_clause_and_leaves_the_output_alone(cli, write):
    card = spell("X", "Flash. Deal 6 damage to each player and each creature. Draw a card. Pay 15 life.", cost=2)
    status, out, err = cli("game-master", write("a.gm", opening(card) + '> Summon "Moth"\n> Cast "X"'), "--trace")
    assert (status, out) == (0, "z\n")
    assert [line[10:] for line in err.partition('> Cast "X"\n')[2].splitlines()] == [
        "IDA: mana 10 - 2 = 8",
        '"Flash" is ignored: it has no keyword',
        '"Deal 6 damage to each player and each creature"',
        "  IDA: val 0 + 2^6 = 64",
        "  IDA: val 64 - 6 = 58",
        "  IDA: life 20 - 6 = 14",
        "  IDA: val 58 + 2^6 = 122",
        "  MAX: val 0 - 6 = -6",
        "  MAX: life 20 - 6 = 14",
        '  IDA: "Moth" has 6 damage against toughness 1',
        '  IDA: "Moth" leaves the field',
        '"Draw a card"',
        "  IDA prints 'z'",
        '"Pay 15 life"',
        "  IDA cannot pay 15 life out of 14: the game ends",
    ]


def test_trace_shortens_a_long_val(cli, write):
    program = opening(spell("X", "Gain 20000 life.")) + '> Cast "Jab" on Max\n> Cast "X"'
    assert re.search(r"= \d{6}…\d{4} \(6,021 digits\)", cli("game-master", write("a.gm", program), "--trace").err)


@given(st.text(max_size=20))
@example("")
@example('\0\r\n";\x85\u2028\U0010ffff')
def test_say_writes_a_duel_that_prints_the_text(text):
    assert output_of(say(text)) == text


def test_say_outlasts_the_limit_on_val():
    text = "\U000fffff\U000f0000" * 400
    assert output_of(say(text)) == text


def test_say_writes_to_stdout_or_to_a_new_file(cli):
    assert cli("game-master", "--say", "Hi") == (0, say("Hi"), "")
    assert cli("game-master", "--say", "Hi", "--to", "a.gm").status == 0
    assert cli("game-master", "--say", "Ho", "--to", "a.gm").status == 2
    assert cli("game-master", "a.gm").out == "Hi\n"
    assert cli("game-master", "--say", "Ho", "--to", "a.gm", "--force").status == 0
    assert cli("game-master", "a.gm").out == "Ho\n"


@pytest.mark.parametrize(
    "arguments", [("--say", "two", "words"), ("--say", "a", "--repl"), ("--to", "a.gm"), ("--say", "\udcff")]
)
def test_wrong_calls(cli, arguments):
    status, out, err = cli("game-master", *arguments)
    assert (status, out, "--say" in err or "UTF-8" in err) == (2, "", True)


def test_the_docs_show_what_their_program_does(cli, write):
    page = DOCS.read_text(encoding="utf-8")
    program, trace = re.findall(r"```text\n(.*?)```", page, re.DOTALL)[:2]
    status, out, err = cli("game-master", write("a.gm", program), "--trace")
    assert (status, out) == (0, "Hi\n")
    assert trace in err


def test_the_docs_list_every_limit():
    page = DOCS.read_text(encoding="utf-8")
    for limit in vars(limits).values():
        assert not isinstance(limit, Limit) or f"| `{limit.name}` | {limit.most:,} {limit.unit}" in page
