#!/usr/bin/env python3
"""Run questml from a checkout. The first call installs what it needs into .venv, and nothing anywhere else.

python3 run.py play        any questml command
python3 run.py --tests     the test suite; further arguments go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
ENVIRONMENT = CHECKOUT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(*extras: str) -> None:
    """Install the checkout with these extras, unless that was done since pyproject.toml last changed."""
    wanted = hashlib.sha256((CHECKOUT / "pyproject.toml").read_bytes() + os.fsencode(CHECKOUT)).hexdigest()
    stamp = ENVIRONMENT / "-".join(("installed", *extras))
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up questml in {ENVIRONMENT}. This takes a minute, once.", file=sys.stderr)
    if not PYTHON.exists() or not any(ENVIRONMENT.glob("installed*")):
        try:
            venv.create(ENVIRONMENT, with_pip=True, clear=not PYTHON.exists())
        except (OSError, subprocess.CalledProcessError, SystemExit) as error:
            sys.exit(f"cannot make {ENVIRONMENT}: {error}\nOn Debian and Ubuntu, install python3-venv first.")
    # Graphviz has no wheel for some machines, and maps are drawn more plainly without it.
    if not (pip_install("map", *extras) or pip_install(*extras)):
        sys.exit("the installation failed; pip's messages are above. It needs a network connection.")
    stamp.write_text(wanted)


def pip_install(*extras: str) -> bool:
    project = f".[{','.join(extras)}]" if extras else "."
    flags = ["--quiet", "--disable-pip-version-check", "--only-binary=pygraphviz", "--editable", project]
    pip = [str(PYTHON), "-m", "pip", "install", *flags]
    return subprocess.call(pip, cwd=CHECKOUT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def run(command: list[str], folder: Path | None = None) -> int:
    """Ctrl-C reaches the command too, which decides whether to end."""
    signal.signal(signal.SIGINT, lambda *_: None)  # The command would inherit SIG_IGN.
    return subprocess.call(command, cwd=folder)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("questml needs Python 3.11 or newer")
    if arguments[:1] == ["--tests"]:
        install("test")
        return run([str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]], CHECKOUT)
    install()
    # -P keeps the files of the current folder from being imported in place of libraries.
    command = [str(PYTHON), "-P", "-m", "questml", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return run(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
