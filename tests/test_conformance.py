import shlex
import subprocess
import sys

import pytest

SUITES = "play expressions ql convert corpus check tolerance limits test verify plot gamebook game-master mending"


@pytest.mark.parametrize("suite", SUITES.split())
def test_suite(shared, suite):
    command = shlex.join([sys.executable, "-m", "questml"])
    runner = [sys.executable, shared / "tools" / "conformance.py", "--command", command, suite]
    result = subprocess.run(runner, capture_output=True, encoding="utf-8", errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
