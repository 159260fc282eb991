"""The folder that a quest may read from, and the folders that come with questml."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

_URL = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


def is_url(reference: str) -> bool:
    return _URL.match(reference.strip()) is not None


def bundled(name: str) -> Path:
    """`dtd` or `quests`: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def visible_files(folder: Path) -> Iterator[Path]:
    """The files in a folder and below it, except what is hidden."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from filter(Path.is_file, (Path(parent, name) for name in files if not name.startswith(".")))


class Root:
    """A quest's folder, or its parent if it is called `quest`. Nothing outside it is found, by link or by `..`."""

    def __init__(self, quest_file: Path) -> None:
        folder = quest_file.parent.resolve()
        self.path = folder.parent if folder.name.lower() == "quest" else folder
        self._listings: dict[Path, dict[str, str]] = {}

    def find(self, reference: str, beside: Path, extensions: tuple[str, ...] = ("",)) -> Path | None:
        """The real path of the file that the file `beside` means: next to it, or else from the root.

        As on Windows, backslashes separate folders and letter case does not matter.
        """
        for folder in (beside.parent.resolve(), self.path):
            for extension in extensions:
                try:
                    found = self._follow(folder, re.split(r"[/\\]", reference.strip() + extension))
                except (OSError, ValueError, RuntimeError):
                    continue  # No file can have that name, or links lead in a circle.
                if found:
                    return found
        return None

    def _follow(self, path: Path, names: list[str]) -> Path | None:
        for name in filter(None, names):
            if not os.path.lexists(path / name):
                name = self._listing(path).get(_folded(name), "")
                if not name:
                    return None
            path = (path / name).resolve()
            if not path.is_relative_to(self.path):
                return None
        return path if path.is_file() else None

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            self._listings[folder] = {_folded(each.name): each.name for each in sorted(folder.iterdir(), reverse=True)}
        return self._listings[folder]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.lower())
