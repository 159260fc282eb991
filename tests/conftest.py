import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from questml.cli import main

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.register_profile("deep", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def shared():
    """The folder of real quests and conformance cases beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("there is no folder of real quests beside the checkout")
    return SHARED


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file into a scratch folder, which is also the current one."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in this process, in the scratch folder."""
    monkeypatch.chdir(tmp_path)

    def cli(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return cli
