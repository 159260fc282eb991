"""`questml convert`: a quest, or a folder of them, in another format."""

import argparse
import filecmp
import gc
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from questml.cli.output import Status, report
from questml.diagnostics import Diagnostic, Location, QuestError, ReadError, WriteError, printable
from questml.expressions import plain_text
from questml.folders import Root, is_url
from questml.formats import FORMATS, format_named_by, format_of, quest_files, read_leniently, write_document
from questml.formats.document import Document
from questml.loading import CHAPTER_EXTENSIONS, collector_paused
from questml.model.building import build_leniently
from questml.source import read_bytes, read_source, source_from_text, write_atomically

_EXAMPLES = """examples:
  questml convert cave.xml                       show it as QL
  questml convert cave.ql --to cave.qml          write it as QML
  questml convert cave.ql --to cave.ql --force   tidy its layout
  questml convert saga --output ql --to saga-ql  a folder of chapters, with its media"""


class _Reference(NamedTuple):
    """A medium or a chapter that a quest names, and the file that it leads to."""

    written: str
    extensions: tuple[str, ...]
    file: Path
    location: Location


class _Converted(NamedTuple):
    text: str
    references: list[_Reference]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quest", metavar="FILE", type=Path, help="a quest, or a folder of quests")
    parser.add_argument(
        "--output",
        choices=FORMATS,
        help="the format to write (default: that of --to, else ql for QML and qml for the rest)",
    )
    parser.add_argument(
        "--to", metavar="PATH", type=Path, help="where to write (default: stdout; for a folder, beside each quest)"
    )
    parser.add_argument("--force", action="store_true", help="replace files that exist")
    parser.epilog = _EXAMPLES


def run(options: argparse.Namespace) -> Status:
    if options.quest.is_dir():
        return _convert_folder(options.quest, options.to or options.quest, options.output, force=options.force)
    _convert_file(options.quest, options.to, options.output, force=options.force)
    return Status.OK


def _convert_file(path: Path, to: Path | None, output: str | None, *, force: bool) -> None:
    named = format_named_by(to.name) if to and not to.is_dir() else None
    if named and output and named != output:
        raise WriteError(f'"{to}" would be read as {named}; end its name with {FORMATS[output][0]}')
    output = output or named or _default_output([path])
    converted = _convert(path, output, path.parent)
    if to is None:
        sys.stdout.write(printable(converted.text) if sys.stdout.isatty() else converted.text)
        return
    target = _renamed(to / path.name, output) if to.is_dir() else to
    write_atomically(target, converted.text, replace=force)
    report(*_broken_references(converted, target, target.parent))


def _default_output(paths: list[Path]) -> str:
    formats = {format_named_by(path.name) or format_of(read_source(path)) for path in paths}
    return "ql" if formats == {"qml"} else "qml"


def _renamed(path: Path, output: str) -> Path:
    if path.suffix.lower() == ".txt" and format_named_by(path.name):
        path = path.with_suffix("")
    return path.with_suffix(FORMATS[output][0])


def _convert(path: Path, output: str, folder: Path) -> _Converted:
    with collector_paused():
        converted = _read_and_write(path, output, folder)
        gc.collect(0)  # A writer's cycles hold the first tree, which would double the memory needed.
        # What was written must pass the DTD itself.
        _, faults = read_leniently(source_from_text(converted.text, f"{path} as {output}"), output)
    if faults:
        raise ReadError.of(faults)
    return converted


def _read_and_write(path: Path, output: str, folder: Path) -> _Converted:
    document, faults = read_leniently(read_source(path))
    if faults := faults + build_leniently(document)[1]:
        raise ReadError.of(faults)
    written = write_document(document, output)
    report(*document.warnings, *written.notes)
    return _Converted(written.text, list(_references(document, path, folder)))


def _find(written: str, extensions: tuple[str, ...], quest: Path, folder: Path) -> Path | None:
    """A quest in a folder may be played on its own, or as a chapter of one at the folder's top."""
    return Root(quest).find(written, quest, extensions) or Root(folder / "any").find(written, quest, extensions)


def _references(document: Document, path: Path, folder: Path) -> Iterator[_Reference]:
    seen = set()
    for element in document.root.iter("image", "music", "embed", "cover", "background", "choice", "input", "choose"):
        is_link = "station" in element.attrib
        template = (
            element.get("station", "").partition(":")[0] if is_link else element.get("source") or element.get("image")
        )
        if not template or (is_link and ":" not in element.get("station", "")) or template in seen:
            continue
        seen.add(template)
        written, extensions = plain_text(template), CHAPTER_EXTENSIONS if is_link else ("",)
        if written and not is_url(written) and (file := _find(written, extensions, path, folder)):
            yield _Reference(written, extensions, file, document.locate(element))


def _broken_references(converted: _Converted, target: Path, folder: Path) -> Iterator[Diagnostic]:
    for written, extensions, file, location in converted.references:
        if not _find(written, extensions, target, folder):
            is_medium = extensions == ("",)
            cure = f'copy "{os.path.relpath(file)}" to where it leads'
            cure += "" if is_medium else ", or convert a folder that holds both"
            yield Diagnostic(f'from "{target}", "{written}" is not found; {cure}', location, "warning")


def _convert_folder(folder: Path, to: Path, output: str | None, *, force: bool) -> Status:
    """Nothing is written unless every quest converts and no file is in the way."""
    in_place = to.resolve() == folder.resolve()
    quests = [path for path in quest_files(folder) if in_place or not _is_within(path, to, folder)]
    if not quests:
        raise ReadError(f'there is no quest in "{folder}"')
    if to.exists() and not to.is_dir():
        raise WriteError(f'"{to}" is a file; a folder converts to a folder')
    output = output or _default_output(quests)
    targets = _targets(quests, folder, to, output, in_place=in_place, force=force)
    results: dict[Path, _Converted] = {}
    faults: list[Diagnostic] = []
    for target, path in targets.items():
        try:
            results[target] = _convert(path, output, folder)
        except QuestError as error:
            faults += error.diagnostics
    copies = {} if in_place else _copies(folder, to, set(quests), results)
    if not force:
        faults += (
            Diagnostic(f'"{path}" exists; add --force to replace it') for path in [*targets, *copies] if path.exists()
        )
    if faults:
        report(*faults, Diagnostic("nothing was written", severity="note"))
        return Status.REFUSED
    for target, path in copies.items():
        write_atomically(target, read_bytes(path), replace=force)
    for target, converted in results.items():
        write_atomically(target, converted.text, replace=force)
        print(printable(f"wrote {target}"), file=sys.stderr)
    for target, converted in results.items():
        report(*_broken_references(converted, target, to))
    return Status.OK


def _is_within(path: Path, to: Path, folder: Path) -> bool:
    """Whether a file lies in an output folder inside the input folder, and so is the result of an earlier run."""
    return to.resolve().is_relative_to(folder.resolve()) and path.resolve().is_relative_to(to.resolve())


def _targets(
    quests: list[Path], folder: Path, to: Path, output: str, *, in_place: bool, force: bool
) -> dict[Path, Path]:
    """The quest for each file to write. Of two with one name, the one that a chapter link finds keeps it."""
    if in_place:
        others = [path for path in quests if format_named_by(path.name) != output]
        replaced = {_renamed(path, output) for path in others}
        quests = [path for path in quests if path in others or ((force or not others) and path not in replaced)]
    order = {extension: rank for rank, extension in enumerate(CHAPTER_EXTENSIONS)}
    targets: dict[Path, Path] = {}
    for path in sorted(quests, key=lambda path: order.get(path.suffix.lower(), len(order))):
        same = to / path.relative_to(folder)
        target = same if in_place and format_named_by(path.name) == output else _renamed(same, output)
        if target in targets:
            first, target = targets[target], same.with_name(same.name + FORMATS[output][0])
            report(Diagnostic(f'"{path}" has the name of "{first}", so it becomes "{target}"', severity="note"))
        targets[target] = path
    return dict(sorted(targets.items()))


def _copies(folder: Path, to: Path, quests: set[Path], results: dict[Path, _Converted]) -> dict[Path, Path]:
    """The source of each file to copy: all that is no quest, and what the quests use from above a `quest` folder."""
    root = Root(folder / "any").path
    copies = {
        to / path.relative_to(base): path
        for base, inside in ((root, root / "media"), (folder, folder))
        for path in _files(inside)
        if path not in quests and path.resolve().is_relative_to(root) and not _is_within(path, to, folder)
    }
    for reference in (each for converted in results.values() for each in converted.references):
        if reference.extensions == ("",) and not reference.file.is_relative_to(folder.resolve()):
            copies.setdefault(to / reference.file.relative_to(root), reference.file)
    return {target: path for target, path in copies.items() if target not in results and not _is_same(target, path)}


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from filter(Path.is_file, (Path(parent, name) for name in files if not name.startswith(".")))


def _is_same(target: Path, source: Path) -> bool:
    return target.is_file() and filecmp.cmp(target, source, shallow=False)
