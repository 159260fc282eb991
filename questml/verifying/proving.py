"""`verify`: one search through a quest, and all that can be drawn from it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from operator import itemgetter
from typing import cast

import numpy as np

from questml.diagnostics import Diagnostic
from questml.model.quest import Place, Quest
from questml.verifying.budget import Meter, OutOfBudgetError, ProofBudget, Watcher
from questml.verifying.copies import is_copy
from questml.verifying.details import Details
from questml.verifying.growth import explain_growth
from questml.verifying.odds.endings import Odds
from questml.verifying.odds.estimates import add_estimates
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.search.graph import PositionGraph
from questml.verifying.search.observations import Observation
from questml.verifying.traps import find_traps
from questml.verifying.verdict import ReachedEnding, Verdict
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
    budget: ProofBudget | None = None,
    watcher: Watcher | None = None,
    games: int | None = 0,
) -> Verdict:
    """With `endless`, it is no fault if a player can no longer finish. Ctrl-C ends it with what is known so far.

    Odds that cannot be worked out are estimated from so many `games`; with None, from a few seconds' worth.
    """
    meter, verdict = Meter(budget or ProofBudget(), watcher), Verdict()
    try:
        if against:
            _compare(quest, against, meter.part(meter.left / 2), verdict)
        search, graph = _find_faults(quest, rules or Rules(), meter, verdict, endless=endless)
        if search.is_complete and (against is None or verdict.same is not None):
            _describe(quest, search, graph, meter, verdict)
        add_estimates(quest, rules or Rules(), games, meter, verdict)
    except (OutOfBudgetError, KeyboardInterrupt) as error:
        verdict.shortage = error.resource if isinstance(error, OutOfBudgetError) else "patience"
        verdict.depth = verdict.depth if verdict.complete else -1
    verdict.failures.sort(key=lambda failure: len(failure.witness.moves) if failure.witness else math.inf)
    verdict.notes = list(dict.fromkeys(verdict.notes))
    return verdict


def _find_faults(
    quest: Quest, rules: Rules, meter: Meter, verdict: Verdict, *, endless: bool
) -> tuple[BreadthFirstSearch, PositionGraph]:
    search = BreadthFirstSearch(quest, Focus(rules), meter.part(meter.left))
    search.run("searching", outlasts_interrupt=True)
    verdict.states = search.explored
    verdict.failures += _confirmed(quest, search, rules)
    for (place, title), at in cast("dict[tuple[Place, str], Observation]", search.observations.of("ending")).items():
        verdict.titles.setdefault(str(place), {})[title] = ending = ReachedEnding(search.witness(at))
        verdict.endings.setdefault(str(place), ending)
    _note_limits(search, verdict)
    graph = PositionGraph(search)
    verdict.failures += [] if endless else find_traps(search, graph)
    verdict.failures += _unreached(search, rules) if search.is_complete else []
    return search, graph


def _describe(quest: Quest, search: BreadthFirstSearch, graph: PositionGraph, meter: Meter, verdict: Verdict) -> None:
    """Add what only a complete search can tell."""
    details = Details(quest, search)
    verdict.unreachable = [str(site.place) for site in details.unreachable()]
    verdict.complete = True
    _add_odds(search, graph, meter.part(max(meter.left, meter.budget.seconds / 4)), verdict)
    seconds = min(max(meter.left, meter.budget.seconds / 10) / 2, max(_SECONDS_FOR_A_DETAIL, 2 * meter.spent))
    for finding in details.unseen([ending.witness for ending in verdict.endings.values()], meter.part(seconds)):
        (verdict.notes if finding.severity == "note" else verdict.unseen).append(finding)
    verdict.ranges = details.ranges(meter.part(seconds))


def _note_limits(search: BreadthFirstSearch, verdict: Verdict) -> None:
    """Of two searches that fall short, the shallower says how far the verdict goes."""
    if not verdict.shortage:
        verdict.depth = search.depth
    elif search.shortage:
        verdict.depth = min(verdict.depth, search.depth)
    verdict.notes += search.observations.doubts
    if search.shortage:
        verdict.shortage = search.shortage
        verdict.notes += explain_growth(search)


def _confirmed(quest: Quest, search: BreadthFirstSearch, rules: Rules, against: Against | None = None) -> list[Failure]:
    """Each is played again in the whole quest, so it is the engine that words it, and bears it out."""
    kinds = ("difference",) if against else ("error", "dead-end", "rule")
    found: dict[object, Failure] = {}
    for observation in sorted(search.observations.faults(), key=lambda observation: observation.position):
        failures = [each for each in diagnose(quest, search.witness(observation), rules, against) if each.kind in kinds]
        for failure in failures:
            found.setdefault(failure.cause, failure)
        if not failures:
            message = "the search met a fault that play does not bear out, so it cannot vouch for this quest"
            search.observations.doubt(message, None)
    return list(found.values())


def _unreached(search: BreadthFirstSearch, rules: Rules) -> Iterator[Failure]:
    for goal in rules.goals:
        if goal.location not in search.observations.of("goal"):
            never = f"`{goal.text}` can never come true" if goal.expression else f'"{goal.text}" can never be reached'
            yield Failure("unreached", f"{never}, however the game is played", None, goal.location, goal.location)


def _add_odds(search: BreadthFirstSearch, graph: PositionGraph, meter: Meter, verdict: Verdict) -> None:
    odds, meter.activity = Odds(graph, meter), "working out the odds"
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    for number in graph.endings.tolist():
        point = search.stepper.point_at(search.packed[number])
        numbers[str(point.place)][point.title] = number
    rows = [(verdict.endings, station, tuple(titles.values())) for station, titles in numbers.items()]
    rows += [(verdict.titles[at], title, (number,)) for at in numbers for title, number in numbers[at].items()]
    at_random, at_best = (
        cache(lambda ending, chance=chance: _rounded(chance(np.array(ending, np.int32))))
        for chance in (odds.at_random, odds.at_best)
    )
    with suppress(OutOfBudgetError):
        for endings, key, ending in sorted(rows, key=itemgetter(2)):
            endings[key] = endings[key]._replace(odds=at_random(ending))
        for endings, key, ending in sorted(rows, key=itemgetter(2)):
            endings[key] = endings[key]._replace(best_odds=at_best(ending))
        return
    message = "the budget ran out before all the odds were worked out; give more with --time or --memory"
    verdict.notes.append(Diagnostic(message, None, "note", "not-settled"))


def _rounded(chance: float) -> float:
    return float(f"{chance:.10g}")


def _compare(quest: Quest, against: Against, meter: Meter, verdict: Verdict) -> None:
    if is_copy(quest, against.old):
        verdict.same = True
        return
    try:
        search = BreadthFirstSearch(quest, Focus(text=not against.ignore_text), meter, against)
    except OutOfBudgetError as error:
        verdict.shortage = error.resource
        return
    search.run("comparing", until=lambda: search.observations.of("difference"))
    if differences := _confirmed(quest, search, Rules(), against):
        verdict.same, verdict.failures = False, differences
    elif search.is_complete:
        verdict.same = True
    else:
        _note_limits(search, verdict)
