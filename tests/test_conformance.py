import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

SUITES = "play expressions ql convert corpus check tolerance limits test verify plot gamebook game-master mending"
SUITES += " ink long-games languages"
FORKING = Path(__file__).resolve().parent / "forking"


@pytest.fixture(scope="module")
def command():
    """Starts questml as a fork of a process that has imported it, which is most of the time that a case takes."""
    if sys.platform != "linux":
        yield [sys.executable, "-m", "questml"]
        return
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        # Each server has its own hash seed, so output that depends on the order of a set still differs between calls.
        servers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, FORKING / "server.py", Path(folder, name)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,  # All three are pipes, as those that replace them will be.
                    env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # A fork has no threads.
                )
            )
            for name in "ab"
        ]
        assert [server.stdout.readline() for server in servers] == [b"ready\n"] * 2
        yield [sys.executable, "-I", "-S", str(FORKING / "client.py"), folder]


@pytest.mark.parametrize("suite", SUITES.split())
def test_suite(shared, command, suite):
    runner = [sys.executable, shared / "tools" / "conformance.py", "--command", shlex.join(command), suite]
    result = subprocess.run(runner, capture_output=True, encoding="utf-8", errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("arguments", [["play", "café.ql", "--json"], ["check", "lost.ql"], ["--nonsense"]])
def test_the_command_acts_as_a_new_process_does(command, write, arguments):
    write("café.ql", "start\n    --> end\n        Olé\nend\n")
    forked, new = (
        subprocess.run([*each, *arguments], input=b"1\n", capture_output=True)
        for each in (command, [sys.executable, "-m", "questml"])
    )
    assert (forked.returncode, forked.stdout, forked.stderr) == (new.returncode, new.stdout, new.stderr)
