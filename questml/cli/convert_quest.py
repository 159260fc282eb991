"""`questml convert` of one quest, alone or in a folder, and the files that the result still needs."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from questml.cli.output import report
from questml.diagnostics import Diagnostic, Location, QuestError, ReadError, Source, WriteError
from questml.expressions import plain_text
from questml.files.folders import Root, is_same_file, is_url
from questml.files.names import stem_of
from questml.files.source import read_source, source_from_text, warnings_to
from questml.formats import (
    FORMATS,
    Document,
    format_of,
    read_document,
    read_leniently,
    require_readable,
    write_document,
)
from questml.formats.document import Element
from questml.loading import collector_paused
from questml.model import build_leniently


class Reference(NamedTuple):
    """A medium or a chapter that a quest names, and the file that it leads to."""

    written: str
    is_chapter: bool
    file: Path
    location: Location


class Converted(NamedTuple):
    text: str
    references: list[Reference]


def default_output(formats: Iterable[str]) -> str:
    return "ql" if set(formats) == {"qml"} else "qml"


def renamed(path: Path, output: str) -> Path:
    return path.with_name(stem_of(path) + FORMATS[output][0])


def root_of(folder: Path) -> Root:
    """That of a quest at the top of this folder."""
    return Root(folder / "any.ql")


def convert(source: Source, output: str, folder: Path) -> Converted:
    """Reports what the output leaves out. Raises a ReadError or a WriteError."""
    with collector_paused():
        document, faults = read_leniently(source)
        if faults := faults + build_leniently(document)[1]:
            raise ReadError.of(faults)
        written = write_document(document, output)
        report(*(each for each in document.warnings if each not in source.warnings), *written.notes)
        references = list(_references(document, _Finder(Path(source.name), folder)))
        document.discard()  # Or the next step would double the memory needed.
        require_readable(source_from_text(written.text, f"{source.name} as {output}"), output)
    return Converted(written.text, references)


def refuse_to_replace(target: Path, source: Source, converted: Converted, output: str) -> None:
    """For a target that is a source itself. Raises WriteError unless it says what `source` says."""
    with warnings_to(None):
        old = read_source(target)
    if old.warnings:
        cure = "save it as UTF-8 first, or convert it to another file"
        raise WriteError(f'"{target}" is not replaced, as its letters may have been misread; {cure}')
    if old.text == converted.text or (source.path and is_same_file(target, source.path)):
        return
    with suppress(QuestError):
        # QL keeps the writer's spelling of operators, so the same quest may have two texts in it.
        if any(_as_format(old, format) == _as_format(source, format) for format in ("qml", output)):
            return
    cure = "delete or move the one that is out of date"
    raise WriteError(f'"{target}" says something else than "{source.name}", and is not replaced; {cure}')


def _as_format(source: Source, format: str) -> str:
    return write_document(read_document(source, format_of(source)), format).text


def broken_references(converted: Converted, target: Path, folder: Path) -> Iterator[Diagnostic]:
    """A warning for each file that the source found and that the result, at `target`, does not."""
    finder = _Finder(target, folder)
    for written, is_chapter, file, location in converted.references:
        if not finder.find(written, is_chapter):
            cure = f'copy "{os.path.relpath(file)}" to where it leads'
            if is_chapter:
                cure += ", or convert a folder that holds both"
            yield Diagnostic(f'from "{target}", "{written}" is not found; {cure}', location, "warning")


class _Finder:
    """A quest in a folder may be played on its own, or as a chapter of one at the folder's top."""

    def __init__(self, quest: Path, folder: Path) -> None:
        self.quest = quest
        self.own_root = Root(quest)
        self.top_root = root_of(folder)

    def find(self, written: str, is_chapter: bool) -> Path | None:
        find = Root.find_chapter if is_chapter else Root.find
        return find(self.own_root, written, self.quest) or find(self.top_root, written, self.quest)


def _references(document: Document, finder: _Finder) -> Iterator[Reference]:
    """Each that is found, at its first place. What is computed in play cannot be looked for."""
    seen = set()
    for element, template, is_chapter in _file_names(document.root):
        if (template, is_chapter) in seen:
            continue
        seen.add((template, is_chapter))
        written = plain_text(template)
        if written and not is_url(written) and (file := finder.find(written, is_chapter)):
            yield Reference(written, is_chapter, file, document.locate(element))


def _file_names(root: Element) -> Iterator[tuple[Element, str, bool]]:
    """Each element that names a file, that name, and whether it is a chapter's."""
    for medium in root.iter("image", "music", "embed", "cover", "background"):
        yield medium, medium.get("source") or medium.get("image", ""), False
    for link in root.iter("choice", "input", "choose"):
        chapter, colon, _ = link.get("station", "").partition(":")
        if colon:
            yield link, chapter, True
