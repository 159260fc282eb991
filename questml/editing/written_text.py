"""A file's text as it is written, beside the `Source` that readers get, which has plain line ends."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from questml.files.names import CATALOG, WALK, extension_of
from questml.files.source import source_from_text


class Edit(NamedTuple):
    """Puts `text` in place of `source.text[start:end]`."""

    start: int
    end: int
    text: str


class WrittenText:
    def __init__(self, path: Path, written: str, name: str | None = None) -> None:
        self.path = path
        self.written = written
        self._verbatim = extension_of(path) in (WALK, CATALOG)
        self.source = source_from_text(written, name or str(path), path, verbatim=self._verbatim)
        self.text = self.source.text

    @cached_property
    def _dropped(self) -> list[int]:
        """The written offset of each character that the source lacks."""
        if len(self.written) == len(self.text):
            return []
        marks = "\\A\ufeff" if self._verbatim else "\ufeff"
        found = re.finditer(f"(?<=\r)\n|{marks}|\\Aï»¿", self.written)
        return [offset for each in found for offset in range(*each.span())]

    def written_offset(self, offset: int) -> int:
        dropped = self._dropped
        return offset + bisect_right(range(len(dropped)), offset, key=lambda index: dropped[index] - index)

    def source_offset(self, written_offset: int) -> int:
        return written_offset - bisect_right(self._dropped, written_offset - 1)

    @cached_property
    def line_end(self) -> str:
        found = re.search("\r\n?|\n", self.written)
        return found[0] if found else "\n"

    def as_written(self, edit: Edit) -> Edit:
        """With written offsets, and this file's line ends."""
        return Edit(
            self.written_offset(edit.start), self.written_offset(edit.end), edit.text.replace("\n", self.line_end)
        )

    def edited(self, edits: Iterable[Edit]) -> str:
        """The written text after these edits, which are in order and do not overlap."""
        pieces, at = [], 0
        for start, end, text in map(self.as_written, edits):
            pieces += [self.written[at:start], text]
            at = end
        return "".join([*pieces, self.written[at:]])

    def line_before(self, offset: int) -> str:
        return self.text[self.text.rfind("\n", 0, offset) + 1 : offset]

    def end_of_line(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def indent_at(self, offset: int) -> str:
        line = self.line_before(self.end_of_line(offset))
        return line[: len(line) - len(line.lstrip())]

    @cached_property
    def indent_step(self) -> str:
        found = re.search(r"(?m)^([^\S\n]+)[^\s/]", self.text)
        return found[1] if found else "    "
