"""`verify`: one search through a quest, and all that can be drawn from it."""

import math
from collections.abc import Iterator
from contextlib import suppress

from questml.diagnostics import Diagnostic
from questml.model.quest import Quest
from questml.verifying.budget import Budget, Meter, OutOfBudgetError, Watcher
from questml.verifying.copies import is_copy
from questml.verifying.details import Details
from questml.verifying.graph import Graph
from questml.verifying.growth import explain_growth
from questml.verifying.liveness import Focus
from questml.verifying.odds import Odds
from questml.verifying.report import Ending, Report
from questml.verifying.search import Search
from questml.verifying.traps import find_traps
from questml.walks.comparing import Against
from questml.walks.judging import diagnose
from questml.walks.rules import Rules
from questml.walks.witness import Failure

# Unseen branches and ranges may each take twice as long as all before them did, and at least this many seconds.
_SECONDS_FOR_A_DETAIL = 3.0


def verify(
    quest: Quest,
    rules: Rules | None = None,
    against: Against | None = None,
    *,
    endless: bool = False,
    budget: Budget | None = None,
    watcher: Watcher | None = None,
) -> Report:
    """With `endless`, it is no fault if a player can no longer finish. Ctrl-C ends it with what is known so far."""
    meter, report = Meter(budget or Budget(), watcher), Report()
    try:
        if against:
            _compare(quest, against, meter.part(meter.left / 2), report)
        search, graph = _find_faults(quest, rules or Rules(), meter, report, endless=endless)
        if search.is_complete and (against is None or report.same is not None):
            _describe(quest, search, graph, meter, report)
    except (OutOfBudgetError, KeyboardInterrupt) as error:
        report.shortage = error.resource if isinstance(error, OutOfBudgetError) else "patience"
        report.depth = report.depth if report.complete else -1
    report.failures.sort(key=lambda failure: len(failure.witness.moves) if failure.witness else math.inf)
    report.notes = list(dict.fromkeys(report.notes))
    return report


def _find_faults(quest: Quest, rules: Rules, meter: Meter, report: Report, *, endless: bool) -> tuple[Search, Graph]:
    search = Search(quest, Focus(rules), meter.part(meter.left))
    search.run("searching", outlasts_interrupt=True)
    report.states = search.explored
    report.failures += _confirmed(quest, search, rules)
    report.endings = {str(place): Ending(search.witness(at)) for place, at in search.sightings.of("ending").items()}
    _note_limits(search, report)
    graph = Graph(search)
    report.failures += [] if endless else find_traps(search, graph)
    report.failures += _unreached(search, rules) if search.is_complete else []
    return search, graph


def _describe(quest: Quest, search: Search, graph: Graph, meter: Meter, report: Report) -> None:
    """Add what only a complete search can tell."""
    details = Details(quest, search)
    report.unreachable = [str(site.place) for site in details.unreachable()]
    report.complete = True
    _add_odds(search, graph, meter.part(max(meter.left, meter.budget.seconds / 4)), report)
    seconds = min(max(meter.left, meter.budget.seconds / 10) / 2, max(_SECONDS_FOR_A_DETAIL, 2 * meter.spent))
    for finding in details.unseen([ending.witness for ending in report.endings.values()], meter.part(seconds)):
        (report.notes if finding.severity == "note" else report.unseen).append(finding)
    report.ranges = details.ranges(meter.part(seconds))


def _note_limits(search: Search, report: Report) -> None:
    """Of two searches that fall short, the shallower says how far the report goes."""
    if not report.shortage:
        report.depth = search.depth
    elif search.shortage:
        report.depth = min(report.depth, search.depth)
    report.notes += search.sightings.doubts
    if search.shortage:
        report.shortage = search.shortage
        report.notes += explain_growth(search)


def _confirmed(quest: Quest, search: Search, rules: Rules, against: Against | None = None) -> list[Failure]:
    """Each is played again in the whole quest, so it is the engine that words it, and bears it out."""
    kinds = ("difference",) if against else ("error", "rule")
    found: dict[object, Failure] = {}
    for sighting in sorted(search.sightings.faults(), key=lambda sighting: sighting.position):
        failures = [each for each in diagnose(quest, search.witness(sighting), rules, against) if each.kind in kinds]
        for failure in failures:
            found.setdefault(failure.cause, failure)
        if not failures:
            message = "the search met a fault that play does not bear out, so it cannot vouch for this quest"
            search.sightings.doubt(message, None)
    return list(found.values())


def _unreached(search: Search, rules: Rules) -> Iterator[Failure]:
    for goal in rules.goals:
        if goal.location not in search.sightings.of("goal"):
            never = f"`{goal.text}` can never come true" if goal.expression else f'"{goal.text}" can never be reached'
            yield Failure("unreached", f"{never}, however the game is played", None, goal.location, goal.location)


def _add_odds(search: Search, graph: Graph, meter: Meter, report: Report) -> None:
    odds, meter.activity = Odds(graph, meter), "working out the odds"
    numbers = {str(search.stepper.stop_at(search.packed[number]).place): number for number in graph.endings.tolist()}
    with suppress(OutOfBudgetError):
        for station, number in numbers.items():
            report.endings[station] = report.endings[station]._replace(odds=_rounded(odds.at_random(number)))
        for station, number in numbers.items():
            report.endings[station] = report.endings[station]._replace(best_odds=_rounded(odds.at_best(number)))
        return
    message = "the budget ran out before all the odds were worked out; give more with --time or --memory"
    report.notes.append(Diagnostic(message, None, "note", "not-settled"))


def _rounded(chance: float) -> float:
    return float(f"{chance:.10g}")


def _compare(quest: Quest, against: Against, meter: Meter, report: Report) -> None:
    if is_copy(quest, against.old):
        report.same = True
        return
    try:
        search = Search(quest, Focus(text=not against.ignore_text), meter, against)
    except OutOfBudgetError as error:
        report.shortage = error.resource
        return
    search.run("comparing", until=lambda: search.sightings.of("difference"))
    if differences := _confirmed(quest, search, Rules(), against):
        report.same, report.failures = False, differences
    elif search.is_complete:
        report.same = True
    else:
        _note_limits(search, report)
