"""`questml convert`: a quest, or a folder of them, in another format."""

import argparse
import os
import sys
from pathlib import Path

from questml.cli.convert_folder import convert_folder
from questml.cli.convert_quest import Converted, broken_references, convert, default_output, refuse_to_replace, renamed
from questml.cli.output import Status, report, tell
from questml.cli.protection import refuse_by_kind, refuse_parts
from questml.diagnostics import ReadError, Source, WriteError, printable
from questml.files.folders import is_same_file
from questml.files.names import ADDED, QUEST_EXTENSIONS, WRITTEN_FORMATS, extension_of, folded, stem_of
from questml.files.source import read_source, write_atomically
from questml.formats import FORMATS, format_named_by, format_of

_SCRIPT = "script"
_DOCUMENTS = (".doc", ".docx", ".epub", ".htm", ".html", ".json", ".md", ".odt", ".pages", ".pdf", ".rtf")
_EXAMPLES = """examples:
  questml convert cave.xml                           show it as QL
  questml convert cave.ql --to cave.qml              write it as QML
  questml convert cave.ql --to cave.ql --overwrite   tidy its layout
  questml convert saga --output ql --to saga-ql      a folder of chapters, with its media
  questml convert cave.ql --output script --to cave-script.html
                                                     all its prose, for a proofreader"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quest", metavar="FILE", type=Path, help="a quest, or a folder of quests")
    parser.add_argument(
        "--output",
        choices=[*WRITTEN_FORMATS, _SCRIPT],
        help="the format to write (default: that of --to, else ql for QML and qml for the rest)",
    )
    parser.add_argument(
        "--to", metavar="PATH", help="where to write (default: stdout; for a folder, beside each quest)"
    )
    parser.add_argument("--overwrite", "--force", action="store_true", help="replace files that exist")
    parser.epilog = _EXAMPLES


def run(options: argparse.Namespace) -> Status:
    if options.output == _SCRIPT:
        return _write_script(options.quest, options.to, overwrite=options.overwrite)
    if options.quest.is_dir():
        return convert_folder(
            options.quest, Path(options.to or options.quest), options.output, overwrite=options.overwrite
        )
    _convert_file(options.quest, options.to, options.output, overwrite=options.overwrite)
    return Status.OK


def _write_script(path: Path, to: str | None, *, overwrite: bool) -> Status:
    from questml.analysis import survey
    from questml.editing.script import script_of
    from questml.loading import collector_paused, load
    from questml.web.generated_marker import is_unedited, with_marker

    if path.is_dir():
        raise WriteError("a script is of one quest, with all its chapters; name its first file, not a folder")
    target = None if not to else Path(to, f"{stem_of(path)}-script.html") if _is_folder(to) else Path(to)
    if target and extension_of(target) not in (".html", ".htm"):
        raise WriteError(f'a script is an HTML file, which Word opens too; end "{target}" with .html')
    with collector_paused():
        quest = load(path)
        if faults := survey(quest).faults:
            raise ReadError.of(faults)
        script = with_marker(script_of(quest), _SCRIPT)
    if target is None:
        sys.stdout.write(printable(script) if sys.stdout.isatty() else script)
        return Status.OK
    refuse_parts([target], [path])
    write_atomically(target, script, replace=overwrite or is_unedited(target, _SCRIPT))
    tell(f"Wrote {target}. Open it in a browser or in Word.")
    return Status.OK


def _convert_file(path: Path, to: str | None, output: str | None, *, overwrite: bool) -> None:
    named = format_named_by(to) if to and not _is_folder(to) else None
    if named and named not in WRITTEN_FORMATS:
        raise WriteError(f"{named} is read, and never written; convert to ql or qml")
    if named and output and named != output:
        raise WriteError(f'"{to}" would be read as {named}; end its name with {FORMATS[output][0]}')
    if to and not named and not _is_folder(to):
        _refuse_other_format(to, output)
    source = read_source(path)
    output = output or named or default_output([format_of(source)])
    converted = convert(source, output, path.parent)
    if not to:
        sys.stdout.write(printable(converted.text) if sys.stdout.isatty() else converted.text)
        return
    target = renamed(Path(to, path.name), output) if _is_folder(to) else Path(to)
    refuse_by_kind(target, (*QUEST_EXTENSIONS, ADDED))
    if overwrite and target.is_file():
        _protect(target, source, converted, output)
    write_atomically(target, converted.text, replace=overwrite)
    tell(f"Wrote {target}.")
    report(*broken_references(converted, target, target.parent))


def _refuse_other_format(to: str, output: str | None) -> None:
    """With --output, a name such as `cave.old` is the writer's own business."""
    extension = extension_of(to)
    if extension in _DOCUMENTS or (extension not in ("", ADDED) and not output):
        written = ", ".join(each for format in WRITTEN_FORMATS for each in FORMATS[format])
        prose = ", or write its prose as .html with --output script" * (extension in _DOCUMENTS)
        raise WriteError(f"convert writes no {extension} files of a quest; end the name with one of {written}{prose}")


def _protect(target: Path, source: Source, converted: Converted, output: str) -> None:
    """--overwrite replaces an earlier conversion. But the same quest beside the source may have been edited since."""
    path = Path(source.name)
    is_twin = is_same_file(target.parent, path.parent) and folded(stem_of(target)) == folded(stem_of(path))
    if is_same_file(target, path) or (is_twin and target.stat().st_mtime_ns >= path.stat().st_mtime_ns):
        refuse_to_replace(target, source, converted, output)
    elif not is_twin:
        refuse_parts([target], [path])


def _is_folder(name: str) -> bool:
    """A slash at its end, which a Path would forget, makes it one even before it exists."""
    return name.endswith(("/", os.sep)) or Path(name).is_dir()
