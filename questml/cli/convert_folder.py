"""`questml convert` of a folder: which files are written and copied, and where."""

import filecmp
from pathlib import Path

from questml.cli.arguments import no_quest_in
from questml.cli.convert_quest import (
    Converted,
    broken_references,
    convert,
    default_output,
    refuse_to_replace,
    renamed,
    root_of,
)
from questml.cli.output import Status, report, tell
from questml.diagnostics import Diagnostic, QuestError, WriteError
from questml.files.folders import is_same_file, visible_files
from questml.files.names import RULES, WALK, extension_of
from questml.files.source import read_source, refuse_broken_link, write_atomically
from questml.formats import CHAPTER_EXTENSIONS, FORMATS, format_named_by, format_of, quest_files
from questml.formats.ink.includes import files_including


def convert_folder(folder: Path, to: Path, output: str | None, *, overwrite: bool) -> Status:
    """Nothing is written unless every quest converts and no file is in the way."""
    in_place = to.resolve() == folder.resolve()
    quests = [path for path in quest_files(folder) if in_place or not _is_within(path, to, folder)]
    quests = [path for path in quests if not any(each in quests for each in files_including(path))]
    if not quests:
        raise no_quest_in(folder)
    if to.exists() and not to.is_dir():
        raise WriteError(f'"{to}" is a file; a folder converts to a folder')
    output = output or default_output(map(_format_of_file, quests))
    targets = _targets(quests, folder, to, output, in_place=in_place, overwrite=overwrite)
    results: dict[Path, Converted] = {}
    faults: list[Diagnostic] = []
    for target, path in targets.items():
        try:
            results[target] = convert(source := read_source(path), output, folder)
            if overwrite and target.exists() and any(is_same_file(target, quest) for quest in quests):
                refuse_to_replace(target, source, results[target], output)
        except QuestError as error:
            faults += error.diagnostics
    copies = {} if in_place else _copies(folder, to, set(quests), results)
    # Rules and walks that differ may have been edited where they are.
    faults += (
        Diagnostic(f'"{target}" differs from "{path}", and is newer; delete the one that is out of date')
        for target, path in copies.items()
        if overwrite and extension_of(path) in (RULES, WALK) and target.is_file()
        if target.stat().st_mtime_ns > path.stat().st_mtime_ns
    )
    if not overwrite:
        faults += (
            Diagnostic(f'"{path}" exists; add --overwrite to replace it')
            for path in [*targets, *copies]
            if path.exists()
        )
    if faults:
        report(*faults, Diagnostic("nothing was written", severity="note"))
        return Status.REFUSED
    for target, path in copies.items():
        write_atomically(target, path.read_bytes(), replace=overwrite)
    for target, converted in results.items():
        write_atomically(target, converted.text, replace=overwrite)
        tell(f"Wrote {target}.")
    for target, converted in results.items():
        report(*broken_references(converted, target, to))
    return Status.OK


def _format_of_file(path: Path) -> str:
    return format_named_by(path.name) or format_of(read_source(path))


def _is_within(path: Path, to: Path, folder: Path) -> bool:
    """Whether a file lies in an output folder inside the input folder, and so is the result of an earlier run."""
    return to.resolve().is_relative_to(folder.resolve()) and path.resolve().is_relative_to(to.resolve())


def _targets(
    quests: list[Path], folder: Path, to: Path, output: str, *, in_place: bool, overwrite: bool
) -> dict[Path, Path]:
    """The quest for each file to write. Of two with one name, the one that a chapter link finds keeps it."""
    if in_place:
        others = [path for path in quests if format_named_by(path.name) != output]
        replaced = {renamed(path, output) for path in others}
        quests = [path for path in quests if path in others or ((overwrite or not others) and path not in replaced)]
    order = {extension: rank for rank, extension in enumerate(CHAPTER_EXTENSIONS)}
    targets: dict[Path, Path] = {}
    for path in sorted(quests, key=lambda path: order.get(path.suffix.lower(), len(order))):
        same = to / path.relative_to(folder)
        target = same if in_place and format_named_by(path.name) == output else renamed(same, output)
        if target in targets:
            first, target = targets[target], same.with_name(same.name + FORMATS[output][0])
            report(Diagnostic(f'"{path}" has the name of "{first}", so it becomes "{target}"', severity="note"))
        targets[target] = path
    return dict(sorted(targets.items()))


def _copies(folder: Path, to: Path, quests: set[Path], results: dict[Path, Converted]) -> dict[Path, Path]:
    """The source of each file to copy: all that is no quest, and what the quests use from above a `quest` folder."""
    root = root_of(folder).path
    copies = {
        to / path.relative_to(base): path
        for base, inside in ((root, root / "media"), (folder, folder))
        for path in visible_files(inside)
        if path not in quests and path.resolve().is_relative_to(root) and not _is_within(path, to, folder)
    }
    for path in copies.values():
        refuse_broken_link(path)
    for reference in (each for converted in results.values() for each in converted.references):
        if not reference.is_chapter and not reference.file.is_relative_to(folder.resolve()):
            copies.setdefault(to / reference.file.relative_to(root), reference.file)
    return {target: path for target, path in copies.items() if target not in results and not _is_same(target, path)}


def _is_same(target: Path, source: Path) -> bool:
    return target.is_file() and filecmp.cmp(target, source, shallow=False)
