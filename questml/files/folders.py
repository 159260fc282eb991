"""The folder that a quest may read from, and the folders that come with questml."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from questml.diagnostics import ReadError
from questml.files.names import ADDED, CHAPTER_EXTENSIONS, folded, is_hidden

_URL = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


def is_url(reference: str) -> bool:
    return _URL.match(reference.strip()) is not None


def bundled(name: str) -> Path:
    """`dtd` or `quests`: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def visible_files(folder: Path, *, follow_links: bool = False) -> Iterator[Path]:
    """The files in a folder and below it, except what is hidden. A broken link is one, for its reader to report."""

    def refuse(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            raise ReadError(f'cannot read "{error.filename}": {error.strerror}')

    seen = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=follow_links):
        seen.add(os.path.realpath(parent))
        folders[:] = [
            name for name in folders if not is_hidden(name) and os.path.realpath(Path(parent, name)) not in seen
        ]
        paths = (Path(parent, name) for name in files if not is_hidden(name))
        yield from (path for path in paths if path.is_file() or not path.exists())


def entries(folder: Path) -> list[Path]:
    """What is in a folder and not hidden, sorted."""
    return [folder / name for name in _names_in(folder) if not is_hidden(name)]


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(each.name for each in folder.iterdir())
    except OSError:
        return []


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def as_on_disk(path: Path) -> Path:
    """The real path, in one spelling however it was typed where the file system ignores case."""
    real = path.resolve()
    if real == real.parent:
        return real
    folder = as_on_disk(real.parent)
    return folder / _name_on_disk(folder, real.name, _names_in(folder))


def _name_on_disk(folder: Path, name: str, names: list[str]) -> str:
    alike = [each for each in names if folded(each) == folded(name)]
    same = [each for each in alike if is_same_file(folder / each, folder / name)]
    return same[-1] if same else name if name in alike or not alike else alike[0]


class Root:
    """A quest's folder, or its parent if it is called `quest`. Nothing outside it is found, by link or by `..`."""

    def __init__(self, quest_file: Path) -> None:
        folder = as_on_disk(quest_file.parent)
        self.path = folder.parent if folder.name.lower() == "quest" else folder
        self._folders: dict[Path, Path] = {}
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, reference: str, beside: Path) -> Path | None:
        """The real path of the file that the file `beside` means: next to it, or else from the root.

        As on Windows, backslashes separate folders and letter case does not matter.
        """
        return next(filter(os.path.isfile, self._candidates(reference, beside, [""])), None)

    def find_chapter(self, reference: str, beside: Path) -> Path | None:
        """The same for a name without its extension. It may be a broken link, for its reader to report."""
        plain = self._candidates(reference, beside, CHAPTER_EXTENSIONS)
        added = self._candidates(reference, beside, [extension + ADDED for extension in CHAPTER_EXTENSIONS])
        return next((path for path in chain(plain, added) if path.is_file() or path.is_symlink()), None)

    def name_on_disk(self, folder: Path, name: str) -> str:
        if folder not in self._listings:
            self._listings[folder] = {}
            for each in _names_in(folder):
                self._listings[folder].setdefault(folded(each), []).append(each)
        return _name_on_disk(folder, name, self._listings[folder].get(folded(name), []))

    def _candidates(self, reference: str, beside: Path, extensions: Sequence[str]) -> Iterator[Path]:
        if beside.parent not in self._folders:
            self._folders[beside.parent] = as_on_disk(beside.parent)
        for folder in (self._folders[beside.parent], self.path):
            for extension in extensions:
                # No file can have that name, or links lead in a circle.
                with suppress(OSError, ValueError, RuntimeError):
                    if found := self._follow(folder, re.split(r"[/\\]", reference.strip() + extension)):
                        yield found

    def _follow(self, path: Path, names: list[str]) -> Path | None:
        entry = path
        for name in filter(None, names):
            entry = path / self.name_on_disk(path, name)
            if not os.path.lexists(entry) or not (path := entry.resolve()).is_relative_to(self.path):
                return None
        return path if path.exists() else entry
