"""Commands and file names as they are typed at this system's prompt."""

import glob
import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from questml.files.names import is_hidden

# Within double quotes, cmd or PowerShell still acts on these.
_SPECIAL_IN_QUOTES = r'["“”„$`]|%.*%'


def file_argument(path: str | os.PathLike[str]) -> str:
    """So that it is not taken for a flag."""
    text = os.fspath(path)
    return f"{os.curdir}{os.sep}{text}" if text.startswith("-") else text


def command_line(words: Sequence[str]) -> str:
    """On Windows it suits both cmd and PowerShell. Where no spelling does, there is one for each."""
    if sys.platform != "win32":
        return shlex.join(words)
    if not any(re.search(_SPECIAL_IN_QUOTES, word) for word in words):
        return " ".join(map(_for_cmd, words))
    return f"in cmd: {' '.join(map(_for_cmd, words))}    in PowerShell: {' '.join(map(_for_powershell, words))}"


def _is_plain(word: str) -> bool:
    return re.fullmatch(r"[\w.:\\/-]+", word) is not None


def _for_cmd(word: str) -> str:
    if _is_plain(word):
        return word
    # A percent sign can be escaped only outside the quotes. Backslashes count double before a quote.
    pieces = word.split("%") if word.count("%") > 1 else [word]
    return "^%".join('"' + re.sub(r'(\\+)(?="|$)', r"\1\1", piece).replace('"', '""') + '"' for piece in pieces)


def _for_powershell(word: str) -> str:
    return word if _is_plain(word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def expanded(pattern: str) -> list[str]:
    """Windows leaves `*` and `?` to the program. A pattern that fits nothing stays, for its reader to report."""
    found = glob.glob(pattern.replace("[", "[[]")) if sys.platform == "win32" and {*pattern} & {*"*?"} else []  # noqa: PTH207
    return sorted(name for name in found if not is_hidden(Path(name).name)) or [pattern]
