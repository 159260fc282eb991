"""The files that a computed name may mean."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from questml.analysis.shapes import ANYTHING, fits
from questml.expressions.values import name_key
from questml.folders import Root
from questml.model.quest import Chapter


def path_in_root(chapter: Chapter, root: Root | None) -> str:
    """What the page calls a chapter's file. It gives away nothing of the author's disk."""
    path = chapter.source.path
    if root is None or path is None:
        return Path(chapter.source.name).name
    return (path.relative_to(root.path) if path.is_relative_to(root.path) else Path(path.name)).as_posix()


def names_fitting(shape: str, asker: Chapter, root: Root, extensions: Collection[str], words: str) -> list[str]:
    """The names of the files with these extensions that fit a shape, as the chapter would write them.

    A quest may lie in a home folder, and what a player types fits anything. So the search enters only folders whose
    names stand in `words`, the text of the quest, or fit a folder of the shape.
    """
    assert asker.source.path is not None
    beside = asker.source.path.parent
    shape = name_key(shape).replace("\\", "/").removeprefix("./").lstrip("/")
    written_folders = [each for each in shape.split("/")[:-1] if each.strip(ANYTHING)]

    def is_named(folder: Path) -> bool:
        name = name_key(folder.name)
        spelt = f"{name}/" in words or f"{name}\\" in words or ("/" in shape and name in words)
        return beside.is_relative_to(folder) or spelt or any(fits(each, name) for each in written_folders)

    def files() -> Iterator[Path]:
        for folder, below, names in os.walk(root.path):
            below[:] = [name for name in below if not name.startswith(".") and is_named(Path(folder, name))]
            yield from (Path(folder, name) for name in names if not name.startswith("."))

    paths = [path for path in files() if path.suffix.lower() in extensions]
    names = {Path(os.path.relpath(path, start)).as_posix() for path in paths for start in (beside, root.path)}
    return sorted(name for name in names if fits(shape, name_key(name)))
