import os
import shutil
import signal
import subprocess
import sys

import pytest

import questml
from questml.cli import COMMANDS

QUESTML = [sys.executable, "-m", "questml"]
ENDLESS = "start\n    ---\n        Grüße, 森.\n    --> start\n"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_version_and_help(cli):
    assert cli("--version").out == f"questml {questml.__version__}\n"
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


def test_pipes_are_utf8_in_an_ascii_locale(write):
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run([*QUESTML, "play", write("a.ql", ENDLESS)], input=b"", capture_output=True, env=ascii_only)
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
