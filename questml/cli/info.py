"""`questml info`."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from questml.analysis import Name, Survey, SurveyedStation, Use, survey
from questml.analysis.overview import count, ending_titles
from questml.analysis.stations import kind_of
from questml.cli.output import Status, paint, print_json, report, say
from questml.diagnostics import Location, QuestError, ReadError, brief, counted, did_you_mean
from questml.expressions.values import name_key
from questml.loading import load
from questml.model.quest import StyleClass
from questml.terminal.lines import byline
from questml.translating.opening import binding_of, catalogs_of
from questml.translating.progress import TranslationProgress, progress_of

_MOST_STATIONS = 6
_MOST_ROWS = 40

Item = TypeVar("Item")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quest", metavar="QUEST", help="a quest in any format")
    parser.add_argument("--all", action="store_true", help="shorten no list")
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--variable", metavar="NAME", help="show only the lines that set and read this variable")
    style.add_argument("--json", action="store_true", help="print everything as one JSON object")
    parser.epilog = """examples:
  questml info cave.ql                   stations, choices, options, words, endings and variables
  questml info cave.ql --variable gold   each line that sets or reads [gold]"""


def run(options: argparse.Namespace) -> Status:
    found = survey(load(options.quest))
    if options.json:
        print_json(_as_json(found))
    elif options.variable is not None:
        _print_uses(_find_name(found, options.variable))
    else:
        _print_overview(found, shorten=not options.all)
    report(*found.faults)
    return Status.REFUSED if found.unreadable else Status.OK


def _by_file(found: Survey) -> dict[str, list[SurveyedStation]]:
    stations = defaultdict(list)
    for station in found.stations:
        stations[station.chapter.source.name].append(station)
    return stations


def _unreachable(found: Survey) -> list[SurveyedStation]:
    return [station for station in found.stations if station not in found.reachable]


def _translations(found: Survey) -> list[TranslationProgress]:
    progress = []
    for tag in catalogs_of(found.quest):
        try:
            progress.append(progress_of(binding_of(found.quest, tag)))
        except ReadError as error:
            report(*(each._replace(severity="warning") for each in error.diagnostics))
    return progress


def _sorted_names(found: Survey) -> list[Name]:
    return sorted(found.names.values(), key=lambda name: name.key)


def _kinds(name: Name) -> list[str]:
    return list(dict.fromkeys(map(kind_of, name.setters)))


def _as_json(found: Survey) -> dict[str, object]:
    def placed(station: SurveyedStation | None, at: Location) -> dict[str, object]:
        return {"station": station and str(station.place), "file": at.file, "line": at.line}

    def uses(each: list[Use]) -> list[dict[str, object]]:
        return [placed(use.station, use.location) | {"computed": not use.written} for use in _once_a_line(each)]

    return {
        "title": found.quest.title,
        "author": found.quest.author,
        **count(found.stations)._asdict(),
        "chapters": [{"file": file, **count(stations)._asdict()} for file, stations in _by_file(found).items()],
        "endings": [
            placed(station, station.authored.location) | {"always": sure, "titles": ending_titles(station)}
            for station, sure in found.endings.items()
        ],
        "translations": [each._asdict() | {"percent": each.percent} for each in _translations(found)],
        "unreachable": [placed(station, station.authored.location) for station in _unreachable(found)],
        "variables": [
            {"name": name.spelling, "kinds": _kinds(name), "set": uses(name.setters), "read": uses(name.readers)}
            for name in _sorted_names(found)
        ],
    }


def _print_overview(found: Survey, *, shorten: bool) -> None:
    heading = ", ".join(filter(None, (found.quest.heading, byline(found.quest))))
    print(paint(heading, "strong", sys.stdout))
    endings = sum(len(ending_titles(station)) or 1 for station in found.endings)
    figures = [*_figures(found.stations), counted(endings, "ending"), counted(len(found.names), "variable")]
    say(", ".join(figures))
    print_list = partial(_print_list, shorten=shorten)
    if len(files := _by_file(found)) > 1:
        print_list("Chapters", list(files), lambda file: f"{file}: {', '.join(_figures(files[file]))}")
    print_list("Translations", _translations(found), lambda each: f"{each.language}: {each}, in {each.file}")
    print_list("Endings", list(found.endings.items()), lambda ending: _ending(*ending))
    print_list("Cannot be reached", _unreachable(found), _named)
    print_list("Variables", _sorted_names(found), partial(_variable, shorten=shorten))


def _figures(stations: list[SurveyedStation]) -> list[str]:
    counts = count(stations)._asdict()
    always = ("words",) if counts["options"] else ("choices", "words")
    return [counted(number, noun[:-1]) for noun, number in counts.items() if number or noun in always]


def _ending(station: SurveyedStation, always: bool) -> str:
    if titles := ending_titles(station):
        return f"{', '.join(map(brief, titles))}, in {_named(station)}"
    return _named(station) + ("" if always else ", in some cases")


def _named(station: SurveyedStation) -> str:
    file = f"{station.chapter.source.name}, " if station.chapter.name else ""
    return f"{brief(str(station.place))} ({file}line {station.authored.location.line})"


def _print_list(heading: str, items: Sequence[Item], describe: Callable[[Item], str], *, shorten: bool) -> None:
    shown = items[:_MOST_ROWS] if shorten else items
    if items:
        print("\n" + paint(heading, "strong", sys.stdout))
        say("\n".join(f"  {describe(item)}" for item in shown))
    if len(shown) < len(items):
        say(f"  and {len(items) - len(shown):,} more; --all lists them")


def _variable(name: Name, *, shorten: bool) -> str:
    def place(use: Use) -> str:
        if use.station:
            return str(use.station.place)
        return "a class's style" if isinstance(use.node, StyleClass) else "its declaration"

    def stations(verb: str, uses: list[Use]) -> str:
        places = list(dict.fromkeys(map(place, uses)))
        shown = places[:_MOST_STATIONS] if shorten else places
        more = f" and {len(places) - len(shown):,} more" if len(shown) < len(places) else ""
        return f"{verb} in {', '.join(map(brief, shown))}{more}" if places else f"never {verb}"

    kinds = f" ({', '.join(_kinds(name))})" if name.is_set else ""
    return f"{brief(name.spelling)}{kinds}\n    {stations('set', name.setters)}\n    {stations('read', name.readers)}"


def _find_name(found: Survey, written: str) -> Name:
    if name := found.names.get(name_key(written.strip("[] "))):
        return name
    cure = did_you_mean(written, (name.spelling for name in found.names.values()))
    raise QuestError(f'the quest has no variable "{written}"{cure}')


def _print_uses(name: Name) -> None:
    for verb, uses in (("set", name.setters), ("read", name.readers)):
        for use in _once_a_line(uses):
            at, perhaps = use.location, "" if use.written else "may be "
            where = f" in {brief(str(use.station.place))}" if use.station else ""
            say(f"{at.file}:{at.line}: {perhaps}{verb}{where}: {brief(at.source.line(at.line))}")


def _once_a_line(uses: list[Use]) -> list[Use]:
    lines: dict[tuple[str, int], Use] = {}
    for use in uses:
        lines.setdefault((use.location.file, use.location.line), use)
    return list(lines.values())
