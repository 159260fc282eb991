import os
import subprocess
import sys
import tomllib
from importlib import util
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from questml.engine import turn

CHECKOUT = Path(__file__).resolve().parents[1]


def test_the_engine_under_test_is_compiled_only_if_that_was_asked_for(cli):
    """Otherwise a run that is meant for one build could pass on the other."""
    is_wanted = os.environ.get("QUESTML_COMPILE") == "always"
    assert turn.__file__.endswith(".py") != is_wanted
    assert cli("--version").out.endswith("(compiled)\n" if is_wanted else "(pure Python)\n")


@pytest.fixture
def hatch_build():
    spec = util.spec_from_file_location("hatch_build", CHECKOUT / "hatch_build.py")
    spec.loader.exec_module(module := util.module_from_spec(spec))
    return module


@pytest.fixture
def build(hatch_build, monkeypatch, tmp_path):
    """Runs the build's hook, with a compiler on PATH, and gives what it adds to the wheel."""
    monkeypatch.setenv("CC", sys.executable)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(hatch_build, "TOOLS", ["mypy==0.0.0"])

    def build(wish):
        monkeypatch.setenv("QUESTML_COMPILE", wish)
        hook = hatch_build.CompilingHook(str(CHECKOUT), {}, None, None, str(tmp_path), "wheel")
        assert hook.dependencies() == []
        wheel = {"force_include": {}, "pure_python": True}
        try:
            hook.initialize("standard", wheel)
        finally:
            hook.finalize("standard", wheel, "")
        return wheel

    return build


def test_the_wheel_is_pure_where_mypy_cannot_be_had(build, capfd):
    assert build("") == {"force_include": {}, "pure_python": True}
    assert "could not be compiled" in "".join(capfd.readouterr())


def test_a_failing_compiler_is_fatal_only_if_compiling_was_demanded(build, hatch_build, monkeypatch):
    monkeypatch.setattr(hatch_build, "python_with_tools", lambda _: [sys.executable])
    monkeypatch.setattr(hatch_build, "SETUP", "raise SystemExit(1)")
    assert build("")["pure_python"]
    with pytest.raises(subprocess.CalledProcessError):
        build("always")


@pytest.mark.parametrize(("system", "machine", "is_wanted"), [("Windows", "ARM64", False), ("Windows", "AMD64", True)])
def test_graphviz_is_left_out_where_it_has_no_wheel(system, machine, is_wanted):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    [graphviz] = map(Requirement, project["optional-dependencies"]["map"])
    assert graphviz.marker.evaluate({"platform_system": system, "platform_machine": machine}) == is_wanted


@pytest.mark.skipif(os.name != "posix", reason="it signals a group of processes")
def test_run_py_leaves_ctrl_c_to_the_command():
    command = "import os, signal, time\ntry: os.killpg(0, signal.SIGINT); time.sleep(60)\nexcept BaseException: exit(7)"
    launcher = f"import run, sys; sys.exit(run.run([sys.executable, '-c', {command!r}]))"
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
    done = subprocess.run([sys.executable, "-c", launcher], env=environment, capture_output=True, process_group=0)
    assert (done.returncode, done.stderr) == (7, b"")
