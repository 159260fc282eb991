"""Print the oldest and the newest supported Python that can be found, on PATH or in pyenv."""

import os
import re
import subprocess
from pathlib import Path

pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
found = {}
for folder in [*map(Path, os.get_exec_path()), *pyenv.glob("versions/*/bin")]:
    for python in folder.glob("python3.*"):
        minor = re.fullmatch(r"python3\.(\d+)", python.name)
        if minor and int(minor[1]) >= 11:
            works = subprocess.run([python, "-c", "import ensurepip, ssl, venv"], capture_output=True).returncode == 0
            if works:
                found.setdefault(int(minor[1]), python)
print(found[min(found)], found[max(found)], sep="\n")
