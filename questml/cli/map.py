"""`questml map`: a picture of a quest, and the numbers of a book club."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from questml.cli.arguments import any_whole_number
from questml.cli.output import Status, print_json, print_table, report, say
from questml.diagnostics import Diagnostic, Location, QuestError, WriteError, brief, counted
from questml.files.source import read_source, write_atomically
from questml.web.generated_marker import is_unedited, with_marker

if TYPE_CHECKING:
    from questml.web.mapping.chart import Chart
    from questml.web.mapping.coverage import RandomVisits
    from questml.web.mapping.journeys import Journey
    from questml.web.mapping.paths import ReaderPath
    from questml.web.mapping.tally import Tally
    from questml.web.mapping.testers import SentFile

_FORMATS = {".html": "html", ".htm": "html", ".svg": "svg", ".dot": "dot", ".gv": "dot"}
_PATHS_HELP = """lines like "Ann: ABBA", a spreadsheet as CSV, or a tester's file, save, walk or folder of those"""
_LONGEST_PATH_SHOWN = 40
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("quest", metavar="QUEST", help="a quest in any format")
    add("--paths", action="append", default=[], metavar="FILE", help=_PATHS_HELP)
    add("--path", action="append", default=[], metavar="LETTERS", help='one more reader: ABBA, or "Ann: ABBA"')
    add("--to", type=Path, metavar="PATH", help="a .html, .svg or .dot file to write (default: QUEST-map.html)")
    add("--overwrite", "--force", action="store_true", help="replace a file that is not an unedited map")
    add("--coverage", action="store_true", help="shade each station by how often random play comes by")
    add("--seed", type=any_whole_number, default=0, metavar="N", help="the dice for paths and --coverage (default: 0)")
    add("--plain-layout", action="store_true", help="lay the map out without Graphviz")
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--table", action="store_true", help="print the readers' numbers; write a map only with --to")
    style.add_argument("--json", action="store_true", help="the same as one JSON object")
    parser.epilog = """examples:
  questml map cave.ql                             write cave-map.html, to open in a browser
  questml map cave.ql --coverage --to cave.svg    a picture of where random play gets to
  questml map book.gamebook --paths club.txt      with a line for each reader
  questml map book.gamebook --path ABBA --table   where these letters lead
  questml map cave.ql --paths testers             where the files in that folder went, and their notes

exit status: 0 all is well, 1 a turn failed on a reader's path, 2 a wrong call or file"""


def run(options: argparse.Namespace) -> Status:
    from questml.loading import collector_paused, load
    from questml.web.mapping.chart import Chart
    from questml.web.mapping.journeys import follow
    from questml.web.mapping.tally import Tally
    from questml.web.mapping.testers import journeys_of

    quest, (files, readers) = load(options.quest), _readers(options)
    if options.table and not (files or readers):
        raise QuestError("there are no readers to make a table of; add --paths FILE or --path LETTERS")
    target = _target(options)
    with collector_paused():
        chart = Chart(quest)
    tally = Tally(chart, [*journeys_of(chart, files), *(follow(chart, reader, options.seed) for reader in readers)])
    coverage = _coverage(chart, options)
    if target:
        with collector_paused():
            content = _content(_FORMATS[target.suffix.lower()], chart, tally, coverage, options)
        write_atomically(target, content, replace=_may_replace(target, options))
    _report_problems(chart, tally)
    if options.json:
        shares = coverage and {station.id: coverage.visits[station] for station in reversed(chart.stations)}
        print_json(tally.as_json() | ({"coverage": {"games": coverage.games, "stations": shares}} if coverage else {}))
    else:
        _print_results(chart, tally, target)
    if chart.survey.unreadable:
        return Status.REFUSED
    return Status.FAULT if any(journey.fault for journey in tally.journeys) else Status.OK


def _readers(options: argparse.Namespace) -> tuple[list[SentFile], list[ReaderPath]]:
    from questml.web.mapping.paths import read_path, read_paths, with_names
    from questml.web.mapping.testers import holds_a_game, read_folder, read_sent_file

    files, readers = [], []
    for name in options.paths:
        if (is_folder := os.path.isdir(name)) or holds_a_game(Path(name)):  # noqa: PTH112 (Path raises for a long name)
            files += read_folder(Path(name)) if is_folder else [read_sent_file(Path(name))]
            continue
        if Path(name).suffix.lower() in _SPREADSHEETS:
            raise QuestError(f'"{name}" is not plain text; save it as CSV, and give that file')
        source = read_source(name)
        readers += (found := read_paths(source))
        if not found:
            report(
                Diagnostic('there is no path here; write one a line, as in "Ann: ABBA"', Location(source), "warning")
            )
    return files, with_names(readers + [read_path(text) for text in options.path])


def _target(options: argparse.Namespace) -> Path | None:
    """Checked before the work that would be lost."""
    if options.to is None and (options.json or options.table):
        return None
    quest = Path(options.quest)
    usual = quest.with_name(f"{quest.stem}-map.html")
    target: Path = usual if options.to is None else options.to / usual.name if options.to.is_dir() else options.to
    if target.suffix.lower() not in _FORMATS:
        raise WriteError(f'cannot tell what to write into "{target}"; end its name with .html, .svg or .dot')
    if target.exists() and any(map(target.samefile, [quest, *options.paths])):
        raise WriteError(f'the map is made from "{target}"; give it another name with --to')
    if os.path.lexists(target) and not _may_replace(target, options):
        raise WriteError(f'"{target}" exists, and is not a map as questml wrote it; add --overwrite to replace it')
    return target


def _may_replace(target: Path, options: argparse.Namespace) -> bool:
    return options.overwrite or is_unedited(target, "map")


def _coverage(chart: Chart, options: argparse.Namespace) -> RandomVisits | None:
    if not options.coverage:
        return None
    from questml.web.mapping.coverage import play_at_random

    return play_at_random(chart, options.seed)


def _content(
    format: str, chart: Chart, tally: Tally, coverage: RandomVisits | None, options: argparse.Namespace
) -> str:
    from questml.web.mapping import dot, svg, webpage
    from questml.web.mapping.drawing import MapDrawing
    from questml.web.mapping.layout import graphviz

    if format == "dot":
        return with_marker(dot.write_dot(chart, tally, coverage), "map", "// {}")
    drawing = MapDrawing(chart, coverage, plain=options.plain_layout)
    if drawing.layout.method != "graphviz" and not options.plain_layout:
        if graphviz.is_installed():
            why = "the quest is too large or too tangled for Graphviz"
        else:
            why = "`pip install pygraphviz` gives one with fewer crossings"
        report(Diagnostic(f"this map has the plain layout; {why}", severity="note"))
    markup = svg.write_svg(drawing, tally) if format == "svg" else webpage.write_page(drawing, tally, options.seed)
    return with_marker(markup, "map")


def _report_problems(chart: Chart, tally: Tally) -> None:
    report(*chart.survey.faults)
    for journey in tally.journeys:
        message = f"{journey.reader.name}: {journey.problem}"
        if journey.fault:
            report(Diagnostic(message, journey.fault.location))
        elif journey.problem:
            kept = "the rest is kept" if journey.is_recorded else "the path is kept up to there"
            report(Diagnostic(f"{message}; {kept}", journey.reader.location, "warning"))


def _print_results(chart: Chart, tally: Tally, target: Path | None) -> None:
    if tally.journeys:
        print_table(("Reader", "Path", "Outcome"), list(map(_row, tally.journeys)))
        reached = sorted((each for each in tally.endings.items() if each[1]), key=lambda each: -len(each[1]))
        rows = [(station.id, str(len(names)), ", ".join(names)) for station, names in reached]
        print_table(("Ending", "Readers", "Who"), rows)
        say(f"They reached {len(reached):,} of {counted(len(tally.endings), 'ending')}.")
    if parting := tally.parting:
        groups = "; ".join(f"{', '.join(names)} took {letter}" for letter, names in parting.names.items())
        shared = f", after {counted(parting.position - 1, 'letter')} in common" if parting.position > 1 else ""
        say(f'They first parted at "{parting.at.id}"{shared}: {groups}.')
    for journey in tally.journeys:
        for number, station, name, text in journey.notes:
            place = f"{station.location.file}:{station.location.line}: " if station else ""
            say(f'{place}{journey.reader.name}, note {number}, at "{name}":\n{indent(text, "    ")}')
    if target:
        is_page = _FORMATS[target.suffix.lower()] == "html"
        say(f'Wrote the map of "{chart.title}" to {target}.{" Open it in a browser." if is_page else ""}')


def _row(journey: Journey) -> tuple[str, str, str]:
    name, letters, _ = journey.reader
    return name, brief(letters, _LONGEST_PATH_SHOWN) if journey.is_recorded else letters, _outcome(journey)


def _outcome(journey: Journey) -> str:
    if journey.problem:
        return journey.problem
    return f'{"ended" if journey.ended else "under way"} at "{journey.hops[-1].station.id}"'
