"""Compiles the busiest modules with mypyc when a wheel is built. The wheel holds their source too.

Where that is not possible, the wheel is pure Python and behaves the same. So is an editable install, whose compiled
modules would hide each edit. QUESTML_COMPILE=never skips compiling, and QUESTML_COMPILE=always makes a failure fatal.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from importlib import metadata
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMPILED = {
    "expressions": ("values", "scope", "evaluators"),
    "model": ("attributes", "content_building", "building"),
    "core": ("routine", "program"),
    "engine": ("dice", "position", "run", "offer", "plain_parts", "scene", "actions", "compiling", "turn", "snapshot"),
    "walks": ("dice",),
    "walks/heuristics": ("branch_distance",),
    "testing/search": ("nodes", "relevance", "rule_watch", "player", "breadth_first"),
    "testing/search/guided": ("archive", "route", "distance", "walker", "detours", "planning", "rewriter"),
}

# Exactly the version that the tests have run with, as a fault in a compiler is a crash, not an exception.
TOOLS = ["mypy==2.5.0", "setuptools>=77"]

SETUP = """
import sys
from mypyc.build import mypycify
from setuptools import setup

flags = ["--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
modules = mypycify([*flags, *sys.argv[1:]], group_name="questml._engine", debug_level="0")
setup(name="questml", packages=[], ext_modules=modules, script_args=["build_ext", "--build-lib", "built"])
"""


def wish() -> str:
    return os.environ.get("QUESTML_COMPILE", "")


def is_worth_trying() -> bool:
    if wish() in ("always", "never"):
        return wish() == "always"
    if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return False
    # On Windows no compiler is named, and setuptools looks for one.
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "").split()
    return not compiler or shutil.which(compiler[0]) is not None


def python_with_tools(folder: Path) -> list[str]:
    """The command for a Python that has TOOLS. As requirements of the build, they would stop it if they are missing."""
    installed = {f"{each.name}=={each.version}" for each in metadata.distributions()}
    if TOOLS[0] in installed and any(each.startswith("setuptools==") for each in installed):
        return [sys.executable, "-P"]
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    # -I undoes the PYTHONPATH by which pip isolates a build.
    python = [str(folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")), "-I"]
    flags = ["--quiet", "--disable-pip-version-check", "--no-input", "--retries=1", "--only-binary=:all:"]
    subprocess.run([*python, "-m", "pip", "install", *flags, *TOOLS], check=True)
    return python


class CompilingHook(BuildHookInterface):  # type: ignore[type-arg]  # Its parameters differ by version.
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable" or not is_worth_trying():
            return
        folder = Path(self.scratch.name)
        shutil.copytree(Path(self.root, "questml"), folder / "questml")
        sources = [f"questml/{package}/{module}.py" for package, modules in COMPILED.items() for module in modules]
        try:
            subprocess.run([*python_with_tools(folder / "tools"), "-c", SETUP, *sources], cwd=folder, check=True)
        except (OSError, subprocess.CalledProcessError, SystemExit):  # Debian exits if it lacks python3-venv.
            if wish() == "always":
                raise
            self.app.display_warning("The engine could not be compiled. questml will work, but more slowly.")
            return
        built = folder / "built"
        files = {str(path): path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
        build_data["force_include"].update(files)
        build_data.update(infer_tag=True, pure_python=False)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
