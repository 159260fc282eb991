"""The open documents, and the protocol's places in them."""

import asyncio
import os
from bisect import bisect_right
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from io import StringIO
from itertools import accumulate
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote
from weakref import WeakKeyDictionary

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from questml.editing.written_text import Edit, WrittenText
from questml.files.names import FORMATS
from questml.files.source import unsaved_texts, warnings_to

Result = TypeVar("Result")

# A document that was never saved is taken to lie in this folder, which does not exist.
_NOWHERE = Path(os.path.realpath(os.sep), "questml-unsaved")
# For each way to count columns: an encoding, and the bytes in a unit.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_line_starts: WeakKeyDictionary[WrittenText, list[int]] = WeakKeyDictionary()


class OpenDocuments:
    """As they were when this was made, so that another thread can work on them."""

    def __init__(self, workspace: Workspace) -> None:
        self.texts: dict[Path, str] = {}
        self.versions: dict[Path, int | None] = {}
        self._uris: dict[Path, str] = {}
        self._paths: dict[str, Path] = {}
        self._is_cancelled = False
        counting = workspace.position_encoding or "utf-16"
        self._encoding, self._unit = _UNITS[getattr(counting, "value", counting)]
        for document in workspace.text_documents.values():
            extension = FORMATS.get((document.language_id or "").removeprefix("questml-"), FORMATS["ql"])[0]
            path = self._paths[document.uri] = _path_of(document.uri, extension)
            self.texts[path], self.versions[path], self._uris[path] = document.source, document.version, document.uri

    async def run(self, thread: Executor, work: Callable[[], Result]) -> Result:
        """While it works, these texts stand in for their files."""

        def reading() -> Result:
            with unsaved_texts(self.texts), warnings_to(None):
                return work()

        try:
            return await asyncio.wrap_future(thread.submit(reading))
        except asyncio.CancelledError:
            self._is_cancelled = True
            raise

    def path(self, uri: str) -> Path:
        return self._paths.get(uri) or _path_of(uri)

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or self._uris.setdefault(path, path.as_uri())

    def position(self, file: WrittenText, offset: int) -> types.Position:
        if self._is_cancelled:  # Every long answer comes by here often, so it ends soon.
            raise asyncio.CancelledError
        starts, written_offset = _starts_in(file), file.written_offset(offset)
        line = bisect_right(starts, written_offset) - 1
        before = file.written[starts[line] : written_offset]
        if line == 0 and file.path not in self.texts:  # An editor that opens it will not count a byte order mark.
            before = before.removeprefix("\ufeff")
        return types.Position(line, len(before.encode(self._encoding, "surrogatepass")) // self._unit)

    def offset(self, file: WrittenText, position: types.Position) -> int:
        starts = [*_starts_in(file)[position.line : position.line + 2], len(file.written), len(file.written)]
        line = file.written[starts[0] : starts[1]].rstrip("\r\n").encode(self._encoding, "replace")
        return file.source_offset(
            starts[0] + len(line[: position.character * self._unit].decode(self._encoding, "ignore"))
        )

    def range(self, file: WrittenText, start: int, end: int) -> types.Range:
        return types.Range(self.position(file, start), self.position(file, end))

    def location(self, file: WrittenText, start: int, end: int) -> types.Location:
        return types.Location(self.uri(file.path), self.range(file, start, end))

    def workspace_edit(self, edits: Iterable[tuple[WrittenText, list[Edit]]]) -> types.WorkspaceEdit:
        return types.WorkspaceEdit(
            {
                self.uri(file.path): [
                    types.TextEdit(self.range(file, each.start, each.end), file.as_written(each).text) for each in own
                ]
                for file, own in edits
            }
        )


def _path_of(uri: str, extension: str = "") -> Path:
    found = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(found)) if found else _NOWHERE / (quote(uri, safe="")[-200:] + extension)


def _starts_in(file: WrittenText) -> list[int]:
    """Only these three end a line for an editor."""
    if file not in _line_starts:
        lines = StringIO(file.written + " ", newline="").readlines()[:-1]
        _line_starts[file] = [0, *accumulate(map(len, lines))]
    return _line_starts[file]
