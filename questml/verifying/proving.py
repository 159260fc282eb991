"""`verify`: a search through a quest, reasoning where that falls short, and all that can be drawn from both."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from operator import itemgetter
from typing import cast

import numpy as np

from questml.diagnostics import Diagnostic
from questml.model.quest import Place, Quest
from questml.verifying.budget import Meter, OutOfBudgetError, ProofBudget, Watcher
from questml.verifying.claims import Obstacle, Subject, claims_of, subjects_of
from questml.verifying.copies import is_copy
from questml.verifying.details import Details
from questml.verifying.growth import explain_growth
from questml.verifying.odds.endings import Odds
from questml.verifying.odds.estimates import add_estimates
from questml.verifying.pacing import SearchPace
from questml.verifying.reasoning.evidence import Evidence
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.search.graph import PositionGraph
from questml.verifying.search.observations import Observation
from questml.verifying.traps import find_traps
from questml.verifying.verdict import ReachedEnding, Verdict
from questml.walks.comparing import Against
from questml.walks.judging import diagnose, impossible_goal
from questml.walks.rules import Rules
from questml.walks.witness import Failure, Witness, play_witness

# Unseen branches and ranges may each take twice as long as all before them did, and at least this many seconds.
_SECONDS_FOR_A_DETAIL = 3.0
_SHARE_FOR_REASONING = 0.8
_RANDOM_MOVES = 500
_NO_TIME = Obstacle("it was not settled in the time; give more with --time")


def verify(
    quest: Quest,
    rules: Rules | None = None,
    against: Against | None = None,
    *,
    endless: bool = False,
    budget: ProofBudget | None = None,
    watcher: Watcher | None = None,
    games: int | None = 0,
    seed: int = 0,
    walks: Sequence[Witness] = (),
    reasons: bool = True,
) -> Verdict:
    """With `endless`, it is no fault if a player can no longer finish. Ctrl-C ends it with what is known so far.

    Where the positions are too many, it `reasons` about them, and looks for ways from the `walks` too.
    Odds that cannot be worked out are estimated from so many `games`; with None, from a few seconds' worth.
    """
    meter, verdict, rules = Meter(budget or ProofBudget(), watcher), Verdict(), rules or Rules()
    subjects = [*subjects_of(rules, endless=endless), *(["difference"] if against else [])]
    obstacles = dict.fromkeys(subjects, _NO_TIME)
    evidence = Evidence(quest, rules, meter, seed)
    try:
        if against:
            _compare(quest, against, meter.part(meter.left / 2), verdict)
        search = BreadthFirstSearch(quest, Focus(rules), meter.part(meter.left))
        pace = SearchPace(search, meter.budget.seconds)
        search.run("searching", until=pace.has_had_first_try if reasons else bool, outlasts_interrupt=True)
        if reasons and not search.is_complete and search.shortage != "patience":
            _reason(search, pace, evidence, walks, obstacles, verdict)
        graph = _take_findings(quest, search, rules, verdict, endless=endless)
        if search.observations.is_surprised:
            obstacles = dict.fromkeys(subjects, Obstacle("play does what verify cannot follow"))
        if search.is_complete:
            obstacles = {each: it for each, it in obstacles.items() if each == "difference"}
            if against is None or verdict.same is not None:
                _describe(quest, search, graph, meter, verdict)
        add_estimates(quest, rules, games, meter, verdict)
    except (OutOfBudgetError, KeyboardInterrupt) as error:
        verdict.shortage = error.resource if isinstance(error, OutOfBudgetError) else "patience"
        verdict.depth = verdict.depth if verdict.complete else -1
    _add_evidence(evidence, verdict)
    if quest.midway:  # What cannot be seen from there may be seen from the start.
        verdict.unseen = []
    if against:
        obstacles["difference"] = Obstacle("not all positions of the two versions could be compared")
        obstacles = {each: it for each, it in obstacles.items() if each != "difference" or not verdict.same}
    verdict.claims = list(claims_of(subjects, rules, verdict.failures, obstacles))
    # Why positions are many matters only if a claim is open, or they were to be counted.
    is_settled = meter.budget.positions is None and all(claim.status != "open" for claim in verdict.claims)
    needless = ("growth", "not-covered") if verdict.proved else ("growth",) if is_settled else ()
    verdict.notes = [note for note in dict.fromkeys(verdict.notes) if note.code not in needless]
    return verdict


def _reason(
    search: BreadthFirstSearch,
    pace: SearchPace,
    evidence: Evidence,
    walks: Sequence[Witness],
    obstacles: dict[Subject, Obstacle],
    verdict: Verdict,
) -> None:
    """Then the search goes on: while it may finish or, if a claim is open and no fault known, as long as it can."""
    from questml.verifying.reasoning.settling import Settler

    quest, rules, whole, depths = evidence.quest, evidence.rules, evidence.meter, (0, 0)
    evidence.meter = whole.part(whole.left * _SHARE_FOR_REASONING)
    try:
        settler = Settler(evidence, obstacles)
        depths = settler.greatest_distance(), max(map(len, evidence.random_games(_RANDOM_MOVES)))
        # A search that can finish tells more, and must not lose its time to reasoning that may be in vain.
        search.run("searching", until=lambda: not pace.may_finish(*depths) or whole.left < whole.spent)
        if search.is_complete:
            return
        evidence.note_failures(_confirmed(quest, search, rules))
        evidence.ran |= search.observations.ran
        evidence.offered |= search.observations.offered
        for walk in (*walks, *map(search.witness, search.observations.of("goal").values())):
            evidence.note(play_witness(quest, walk))
        settler.settle(walks, whole.budget.seconds / ProofBudget().seconds)
        verdict.unseen = settler.unseen()
        settler.find_endings()
    except OutOfBudgetError:
        pass
    except KeyboardInterrupt:
        search.shortage = "patience"
    is_settled = evidence.failures or obstacles.keys() <= {"difference"}
    may_stop = is_settled and whole.budget.positions is None
    search.run("searching", until=lambda: may_stop and not pace.may_finish(*depths), outlasts_interrupt=True)
    for goal in rules.goals:
        if goal.location in search.observations.of("goal"):
            obstacles.pop(goal, None)


def _take_findings(
    quest: Quest, search: BreadthFirstSearch, rules: Rules, verdict: Verdict, *, endless: bool
) -> PositionGraph:
    verdict.states = search.explored
    verdict.failures += _confirmed(quest, search, rules)
    for (place, title), at in cast("dict[tuple[Place, str], Observation]", search.observations.of("ending")).items():
        ending = ReachedEnding(search.witness(at), is_shortest=not search.observations.doubts)
        verdict.titles.setdefault(str(place), {})[title] = ending
        verdict.endings.setdefault(str(place), ending)
    _note_limits(search, verdict)
    graph = PositionGraph(search)
    verdict.failures += [] if endless else find_traps(search, graph)
    if search.is_complete:
        verdict.failures += [
            impossible_goal(it) for it in rules.goals if it.location not in search.observations.of("goal")
        ]
    return graph


def _add_evidence(evidence: Evidence, verdict: Verdict) -> None:
    """A complete search has found all of it, by ways that are no longer."""
    if not verdict.complete:
        trapped = {failure.location for failure in verdict.failures if failure.kind == "trap"}
        found = [each for each in evidence.failures.values() if each.kind != "trap" or each.location not in trapped]
        verdict.failures += found
        for (station, title), way in sorted(evidence.endings.items(), key=lambda each: each[1].cost):
            ending = verdict.titles.setdefault(station, {}).setdefault(title, ReachedEnding(way, is_shortest=False))
            verdict.endings.setdefault(station, ending)
    shortest: dict[object, Failure] = {}
    for failure in sorted(verdict.failures, key=lambda each: len(each.witness.moves) if each.witness else math.inf):
        shortest.setdefault(failure.cause, failure)
    verdict.failures = list(shortest.values())


def _describe(quest: Quest, search: BreadthFirstSearch, graph: PositionGraph, meter: Meter, verdict: Verdict) -> None:
    """Add what only a complete search can tell."""
    details = Details(quest, search)
    verdict.unreachable = [str(site.place) for site in details.unreachable()]
    verdict.complete, verdict.unseen = True, []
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
            message = "the search met a failure that play does not bear out, so it cannot vouch for this quest"
            search.observations.doubt(message, None)
    return list(found.values())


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
