"""The files that a computed name may mean."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from questml.analysis.values.shapes import ANYTHING, VISITED, fits
from questml.expressions.values import name_key
from questml.files.folders import Root
from questml.files.names import extension_of, is_hidden, stem_of
from questml.formats import CHAPTER_EXTENSIONS, is_quest
from questml.model.quest import Chapter


class Neighbours:
    """The files around some chapters.

    A quest may lie in a home folder, and what a player types fits anything. So the search enters only folders whose
    names stand in the text of these chapters, or fit a folder of the shape.
    """

    def __init__(self, root: Root | None, chapters: Iterable[Chapter]) -> None:
        self._root = root
        self._chapters = list(chapters)
        self._references: dict[tuple[str, Path | None], list[str]] = {}

    def files_fitting(self, shape: str, asker: Chapter, extensions: Collection[str]) -> list[str]:
        """The names of the files with these extensions that fit a shape, as the chapter would write them."""
        shape = _as_path(shape)
        return sorted({name for name, _ in self._files(shape, asker, extensions) if fits(shape, name_key(name))})

    def chapters_fitting(self, shape: str, asker: Chapter) -> list[str]:
        """The same for the `file` of a `file:id` target."""
        if (key := (shape, asker.source.path and asker.source.path.parent)) not in self._references:
            self._references[key] = self._find_chapters(_as_path(shape), asker)
        return self._references[key]

    def _find_chapters(self, shape: str, asker: Chapter) -> list[str]:
        found = self._files(shape, asker, CHAPTER_EXTENSIONS)
        files = ((name.removesuffix(path.name) + stem_of(path), path) for name, path in found)
        fitting = [(name, path) for name, path in files if fits(shape, name_key(name))]
        # A shape that is all gap would take in every draft and every other quest.
        if not shape.strip(ANYTHING + VISITED):
            fitting = [(name, path) for name, path in fitting if self._mentions(stem_of(path))]
        return sorted({name for name, path in fitting if is_quest(path)})

    def _files(self, shape: str, asker: Chapter, extensions: Collection[str]) -> Iterator[tuple[str, Path]]:
        """Each file under both of its names: from the chapter's folder, and from the root."""
        if self._root is None or asker.source.path is None:
            return
        beside = asker.source.path.parent
        for folder, below, names in os.walk(self._root.path):
            below[:] = [name for name in below if self._may_enter(Path(folder, name), shape, beside)]
            for path in (Path(folder, name) for name in names if not is_hidden(name)):
                if extension_of(path) in extensions:
                    for start in {beside, self._root.path}:
                        yield Path(os.path.relpath(path, start)).as_posix(), path

    def _may_enter(self, folder: Path, shape: str, beside: Path) -> bool:
        name = name_key(folder.name)
        if is_hidden(name):
            return False
        is_spelt = f"{name}/" in self._text or f"{name}\\" in self._text or ("/" in shape and name in self._text)
        written_folders = (each for each in shape.split("/")[:-1] if each.strip(ANYTHING))
        return beside.is_relative_to(folder) or is_spelt or any(fits(each, name) for each in written_folders)

    def _mentions(self, word: str) -> bool:
        return re.search(rf"(?<!\w){re.escape(name_key(word))}(?!\w)", self._text) is not None

    @cached_property
    def _text(self) -> str:
        return " ".join(chapter.source.text for chapter in self._chapters).lower()


def _as_path(shape: str) -> str:
    return name_key(shape).replace("\\", "/").removeprefix("./").lstrip("/")
