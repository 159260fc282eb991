"""What `questml test` prints for a quest: its failures, then what was played, as text or as JSON."""

import math
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from questml.cli.failures import print_failure
from questml.cli.output import paint, say
from questml.diagnostics import counted
from questml.testing.trial import Ending, Trial, TrialReport
from questml.walks.coverage import KINDS
from questml.walks.sampling import CONFIDENCE, LONGEST_GAME, GameSample

# One edit or one rule can show in hundreds of places, so of these kinds only the first few are printed.
_MOST_OF_A_KIND = {"difference": 5, "walk": 10, "upgrade": 10, "translation": 10, "hidden-choices": 5, "rule": 10}
_MOST_ROWS = 10
_GAMES_FOR_A_DECIMAL = 2000


def as_json(trial: Trial, report: TrialReport) -> dict[str, object]:
    return {
        "file": str(trial.plan.path),
        "seed": trial.plan.seed,
        "checked": {"rules": len(trial.rules), "walks": len(trial.walks)},
        "failures": [failure.as_json() for failure in report.errors],
        "warnings": [failure.as_json() for failure in report.failures if failure.is_warning],
        "walks": [
            {"file": str(walk.path), "passed": all(each.is_warning for each in walk.failures), "updated": walk.updated}
            for walk in trial.walks
        ],
        "written": [str(path) for path in report.written],
        "moves": report.moves,
        "games": report.sample.games,
        "estimates": report.sample.as_json() if report.sample.games else None,
        "endings": _endings_as_json(report),
        "coverage": report.coverage.as_json(),
        "interrupted": report.interrupted,
        **({"saves": report.saves} if trial.upgrade_from else {}),
    }


def _endings_as_json(report: TrialReport) -> dict[str, object]:
    by_station: dict[str, list[Ending]] = {}
    for ending in report.endings:
        by_station.setdefault(ending.station, []).append(ending)
    return {
        station: {
            "games": sum(each.games for each in endings),
            **min((each.witness for each in endings), key=lambda witness: witness.cost).as_json(),
            "titles": sorted(each.title for each in endings if each.title),
        }
        for station, endings in by_station.items()
    }


def print_report(trial: Trial, report: TrialReport, *, everything: bool, first: bool) -> None:
    if not first:
        say()
    seen, left_out = Counter[object](), 0
    for failure in report.failures:
        seen[like := failure.cause if failure.kind == "rule" else failure.kind] += 1
        if everything or seen[like] <= _MOST_OF_A_KIND.get(failure.kind, math.inf):
            print_failure(trial.shown, failure)
        else:
            left_out += 1
    if left_out:
        say(f"… and {left_out:,} more like those; --all lists them.\n")
    print(paint(f"{trial.plan.path}:", "strong", sys.stdout), _verdict(report))
    for title, rows in _sections(trial, report):
        if len(rows) > _MOST_ROWS + 1 and not everything:
            rows = [*rows[:_MOST_ROWS], f"… and {len(rows) - _MOST_ROWS:,} more; --all lists them"]
        for number, row in enumerate(rows):
            say(f"  {'' if number else title:9} {row}")


def print_total(reports: Sequence[TrialReport], unreadable: int) -> None:
    failing = sum(bool(report.errors) for report in reports)
    parts = [f"{failing:,} with failures" if failing else "no failure found"]
    parts += [f"{unreadable:,} that cannot be read"] if unreadable else []
    role = "error" if failing or unreadable else "good"
    print(f"\n{counted(len(reports) + unreadable, 'quest')}: {paint(', '.join(parts), role, sys.stdout)}")


def _verdict(report: TrialReport) -> str:
    errors, warnings = len(report.errors), len(report.failures) - len(report.errors)
    words = paint(
        counted(errors, "failure") if errors else "no failure found", "error" if errors else "good", sys.stdout
    )
    words += f", {paint(counted(warnings, 'warning'), 'warning', sys.stdout)}" if warnings else ""
    return f"{words} so far; interrupted" if report.interrupted else words


def _sections(trial: Trial, report: TrialReport) -> Iterator[tuple[str, list[str]]]:
    played = [counted(report.moves, "move"), f"seed {trial.plan.seed}"]
    played += [counted(len(trial.rules), "rule"), counted(len(trial.walks), "walk")]
    played += [f"against {trial.plan.old.name}"] if trial.plan.old else []
    yield "Played", [", ".join(played)]
    if old := trial.plan.upgrade_from:
        yield "Upgrade", [f"{counted(report.saves, 'save')} carried over from {old.name}"]
    yield "Walks", list(_walk_rows(trial))
    tallies = ((report.coverage.tally(kind), kind, plural) for kind, plural in KINDS.items())
    parts = [
        f"{covered:,} of {total:,} {kind if total == 1 else plural}"
        for (covered, total), kind, plural in tallies
        if total
    ]
    yield "Covered", [f"{report.coverage.percent:g}%: {', '.join(parts)}"]
    yield (
        "Missed",
        [f"{item.node.location.file}:{item.node.location.line}: {item}" for item in report.coverage.missed()],
    )
    yield "Endings", list(_ending_rows(report.sample, report.endings, None if report.interrupted else trial.plan.games))
    yield "Wrote", [str(path) for path in report.written]


def _walk_rows(trial: Trial) -> Iterator[str]:
    if trial.walks:
        yield f"{len(trial.walks):,} replayed"
    for walk in trial.walks:
        dropped = f", without its last {counted(walk.dropped, 'move')}, which no longer fit" if walk.dropped else ""
        if walk.updated:
            yield f"{walk.path} is updated{dropped}"
        if not all(failure.is_warning for failure in walk.failures):
            yield f"{walk.path} fails"


def _ending_rows(sample: GameSample, endings: Sequence[Ending], asked: int | None) -> Iterator[str]:
    by_name: Counter[str] = Counter()
    for ending in endings:
        by_name[ending.title or ending.station] += ending.games
    if not sample.games:
        yield from by_name
        return
    games = f"{counted(sample.games, 'game')} played at random"
    yield f"in {games}; the margins are {CONFIDENCE:.0%} sure" if endings else f"in {games}, none"
    for name, count in by_name.most_common():
        yield f"{_odds(sample, count)}  {name}{'' if count else ' (reached only by the search)'}"
    if endings and sample.failed:
        yield f"{_odds(sample, sample.failed)}  (a failed turn)"
    if endings and sample.unfinished:
        yield f"{_odds(sample, sample.unfinished, has_margin=False)}  (went on and on, which widens the margins)"
    if asked and sample.games < asked and sample.unfinished:
        yield f"the other games were left out, as {sample.unfinished:,} had not ended after {LONGEST_GAME:,} moves"


def _odds(sample: GameSample, games: int, *, has_margin: bool = True) -> str:
    """In percent, with a decimal if there are games enough for it. The margin is rounded up."""
    digits = int(sample.games >= _GAMES_FOR_A_DECIMAL)
    estimate, least = sample.estimate(games), 1 / 10 ** (digits + 2)
    share = f"<{least:.{digits}%}" if 0 < estimate.share < least else f"{estimate.share:.{digits}%}"
    margin = f"± {math.ceil(estimate.margin / least) * least:.{digits}%}" if has_margin else ""
    return f"{share:>{5 + digits}} {margin:{5 + digits}}"
