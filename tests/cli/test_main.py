import io
import os
import shutil
import signal
import subprocess
import sys

import pytest

import questml
from questml.cli import COMMANDS, main, output

QUESTML = [sys.executable, "-m", "questml"]
ENDLESS = "start\n    ---\n        Grüße, 森.\n    --> start\n"
ASCII_ONLY = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_version_and_help(cli):
    assert cli("--version").out.startswith(f"questml {questml.__version__} (")
    assert all(command in cli().out for command in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_examples_and_refuses_an_unknown_flag(cli, command):
    assert f"questml {command}" in cli(command, "--help").out.partition("examples:")[2]
    assert cli(command, "--no-such-flag").status == 2


@pytest.mark.parametrize("command", ["play", "check", "info", "test", "verify", "map", "publish", "convert"])
def test_every_command_refuses_a_missing_file_alike(cli, write, command):
    write("cave.ql", ENDLESS)
    result = cli(command, "cvae.ql")
    assert result.status == 2
    assert 'error: there is no file "cvae.ql"; did you mean "cave.ql"?' in result.err


def test_a_misspelt_command_gets_the_nearest(cli):
    result = cli("paly", "cave.ql")
    assert (result.status, result.err) == (2, 'questml: error: there is no command "paly"; did you mean "play"?\n')


def test_help_is_also_a_word(cli):
    assert cli("help") == cli("--help")
    assert cli("help", "solve") == cli("solve", "--help")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("test a.ql --sed 1", 'there is no flag "--sed"; did you mean "--seed"?'),
        ("play a.ql \N{EN DASH}plain", 'there is no flag "\N{EN DASH}plain"; did you mean "--plain"?'),
        ("info a.ql --zzz=1", 'there is no flag "--zzz"; see questml info --help'),
        ("play My Cave.ql", '"Cave.ql" is one argument too many; put double quotes around'),
        ("--json check a.ql", 'the command comes first: put "--json" after "check"'),
        ("slove a.ql map", 'there is no command "slove"; did you mean "solve"?'),
        ("--vers", 'there is no flag "--vers" without a command'),
        ("check", "the following arguments are required: QUEST; see questml check --help"),
        *((f"{each} a.ql --seed x", "--seed: give a whole number") for each in ("play", "test", "map", "solve")),
        *((f"{each} a.ql --time 5%", "--time: give a number above 0") for each in ("test", "verify", "solve")),
    ],
)
def test_a_wrong_call_gets_one_line_like_any_other_error(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"questml: error: {message}")


def test_a_wrong_call_cannot_steer_the_terminal(cli):
    assert "\x1b" not in cli("info", "a.ql", "\x1b[2J").err


def test_check_counts_no_file_that_is_not_there(cli):
    assert cli("check", "cave.ql").out == ""


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--junit a.ql --force", "is the quest itself"),
        ("--lcov .", "it is not a file"),
        ("--junit out --lcov ./out", "a file of their own"),
    ],
)
def test_a_report_that_would_do_harm_is_refused_before_the_search(cli, write, flags, cause):
    quest = write("a.ql", ENDLESS)
    status, out, err = cli("test", quest, *flags.split())
    assert (status, out, quest.read_text(encoding="utf-8")) == (2, "", ENDLESS)
    assert cause in err


def test_a_quest_without_a_title_is_called_as_in_play(cli, write):
    assert cli("info", write("cave.ql", ENDLESS)).out.startswith("cave\n")


def test_tables_line_up_whatever_the_letters(capsys):
    output.print_table(("Name", "N"), [("森", "1"), ("cafe\u0301", "20")], numbers=True)
    assert capsys.readouterr().out == "Name   N\n森     1\ncafe\u0301  20\n\n"


def test_a_cell_is_never_markup_and_stays_whole_in_a_pipe(capsys):
    cell = "[bold]a[/bold] :smile: " + "long " * 40 + "end"
    output.print_table(("Name", "N"), [(cell, "1")])
    assert capsys.readouterr().out.splitlines()[1] == f"{cell}  1"


@pytest.mark.parametrize(
    ("variables", "is_old_windows", "painted"),
    [
        ({}, False, "\x1b[1;31m[b]oh\x1b[0m"),
        ({"NO_COLOR": "1"}, False, "[b]oh"),
        ({"TERM": "dumb"}, False, "[b]oh"),
        ({}, True, "[b]oh"),
    ],
)
def test_colour_goes_only_where_it_shows(monkeypatch, variables, is_old_windows, painted):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_old_windows)
    for name, value in ({"NO_COLOR": "", "TERM": "xterm"} | variables).items():
        monkeypatch.setenv(name, value)
    assert output.paint("[b]oh", "error", terminal) == painted


@pytest.mark.parametrize("stream", ["stdin", "stdout", "stderr"])
@pytest.mark.parametrize("arguments", ["info a.ql", "play a.ql --plain", "game-master"])
def test_a_stream_may_be_closed(write, monkeypatch, stream, arguments):
    write("a.ql", ENDLESS)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    monkeypatch.setattr(sys, stream, None)
    assert main(arguments.split()) == 0
    getattr(sys, stream).close()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
@pytest.mark.parametrize(("arguments", "status"), [("--help", 0), ("info a.ql", 141)])
def test_buffered_output_to_a_closed_pipe_is_dropped_quietly(write, monkeypatch, arguments, status):
    write("a.ql", ENDLESS)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*QUESTML, *arguments.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (status, b"")


@pytest.mark.skipif(sys.getfilesystemencoding() != "utf-8", reason="needs file names in UTF-8")
def test_pipes_are_utf8_in_an_ascii_locale(write):
    result = subprocess.run([*QUESTML, "play", write("a.ql", ENDLESS)], input=b"", capture_output=True, env=ASCII_ONLY)
    assert "Grüße, 森." in result.stdout.decode()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("status", [130, 141])
def test_ctrl_c_and_a_closed_pipe_end_quietly(write, status):
    def hear_ctrl_c():  # A shell's background job ignores it.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*QUESTML, "play", write("a.ql", ENDLESS), "--json"], preexec_fn=hear_ctrl_c, **PIPES
    ) as game:
        game.stdout.readline()
        if status == 130:
            game.send_signal(signal.SIGINT)
        else:
            game.stdout.close()
            game.stdin.write(b"1\n")
            game.stdin.flush()
        assert (game.wait(60), game.stderr.read()) == (status, b"")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(("words", "offered"), [("ver", "verify"), ("play --wat", "--watch"), ("check ca", "cave.ql")])
def test_bash_completes(cli, write, words, offered):
    write("cave.ql", ENDLESS)
    ask = f"COMP_WORDS=(questml {words}); COMP_CWORD={len(words.split())}; _shtab_questml; echo ${{COMPREPLY[*]}}"
    result = subprocess.run(["bash"], input=f"{cli('completion', 'bash').out}\n{ask}", capture_output=True, text=True)
    assert result.stdout.split() == [offered]
