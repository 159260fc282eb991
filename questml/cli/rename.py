"""`questml rename`."""

import argparse
import difflib
from pathlib import Path

from questml.checking.files import first_file_of
from questml.cli.output import Status, report
from questml.diagnostics import counted, printable
from questml.editing.renaming import KINDS, Renamer
from questml.files.source import source_from_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quest", type=Path, metavar="QUEST", help="its first file, or any chapter")
    parser.add_argument("old", metavar="OLD", help="a variable, a station, a mark or an option's id")
    parser.add_argument("new", metavar="NEW", help="the new name alone, without a chapter or a station before it")
    parser.add_argument("--kind", choices=KINDS, help="which is meant, if several have that name")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and write nothing")
    parser.epilog = """examples:
  questml rename cave.ql gold coins --dry-run      see what would change
  questml rename cave.ql "cellar:dark room" vault  a station of the chapter cellar
  questml rename cave.ql inn.topics gossip         a mark of the station inn
  questml rename cave.ql lamp lantern --kind variable

exit status: 0 renamed, 2 refused, with no file changed"""


def run(options: argparse.Namespace) -> Status:
    renamer = Renamer(first_file_of(options.quest))
    renaming = renamer.plan(renamer.find(options.old, options.kind), options.new)
    if options.dry_run:
        for file, edits in renaming.edits.items():
            old, new = (source_from_text(each).text.split("\n") for each in (file.written, file.edited(edits)))
            lines = difflib.unified_diff(old, new, file.source.name, file.source.name, n=0, lineterm="")
            print(printable("\n".join(lines)))
    else:
        renaming.write()
    report(*renaming.warnings)
    extent = f"{counted(renaming.mentions, 'place')} in {counted(len(renaming.edits), 'file')}"
    verb = "Would rename" if options.dry_run else "Renamed"
    print(printable(f'{verb} the {renaming.symbol.kind} "{options.old}" to "{options.new}": {extent}.'))
    return Status.OK
