"""The test of one quest: replay its walks, search, and put what was found into a report."""

from __future__ import annotations

import gc
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from questml.engine.scene import Scene
from questml.files.belonging import walk_files, walks_folder
from questml.files.source import warnings_to, write_atomically
from questml.loading import load
from questml.model.quest import START, Quest
from questml.testing.leftovers import Solver, hand_over
from questml.testing.search.covering import counts_of, first_way, tours
from questml.testing.search.nodes import TurnFinding
from questml.testing.search.phases import DEFAULT_RUNS, FAILURES, Search, budget_for, finds_ending
from questml.testing.search.player import Budget, SearchPlayer
from questml.testing.upgrading.carrying import Upgrade
from questml.translating.opening import in_language
from questml.walks.comparing import Against
from questml.walks.coverage import Count, Coverage, items_of
from questml.walks.judging import diagnose, impossible_goal
from questml.walks.old_versions import OldFile, load_old
from questml.walks.replaying import Followed, check_walk, follow, updated
from questml.walks.rules import gather_rules
from questml.walks.sampling import GameSample
from questml.walks.saving import save_failures, save_tours
from questml.walks.translated import played_failures, written_failures
from questml.walks.walk_format import Walk, load_walk, write_walk
from questml.walks.witness import Failure, Witness, witness_of

Tick = Callable[[float], None]
Key = TypeVar("Key")

_SHORTENING_WHEN_INTERRUPTED = 5000
_SOLVER_SECONDS, _FEWEST_SOLVER_SECONDS = 15, 5
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_GAMES_IN_TRANSLATION = 50


class Plan(NamedTuple):
    """What to test and how hard, as plain data that another process can take. No `runs` at all leave only the walks."""

    path: Path
    seed: int = 0
    runs: int | None = None
    seconds: float | None = None
    rules_file: Path | None = None
    rule_flags: Sequence[tuple[str, str]] = ()
    old: OldFile | None = None
    ignore_text: bool = False
    cover: bool = False
    endless: bool = False
    upgrade_from: OldFile | None = None
    games: int | None = None
    solver: Solver | None = None
    shares: int = 1  # How many searches there are, each with so many `runs`.
    language: str | None = None


class Findings(NamedTuple):
    """What one search found, as plain data. `covering` leads to each covered item, if the plan asks to cover.

    `impossible` has the numbers of the goals that provably cannot be met.
    """

    ways: dict[TurnFinding, Witness]
    counts: list[Count]
    covering: dict[int, Witness]
    sample: GameSample
    moves: int
    interrupted: bool
    impossible: list[int]


class Replayed(NamedTuple):
    """A walk after its replay. `dropped` counts the moves that an update had to leave out."""

    path: Path
    witness: Witness
    failures: list[Failure]
    updated: bool = False
    dropped: int = 0


class Ending(NamedTuple):
    """How many of the games that were played at random ended so, and the shortest way found. `title` may be empty."""

    station: str
    title: str
    games: int
    witness: Witness


@dataclass
class TrialReport:
    """`failures` holds the warnings too. The `sample` was played at random, and `saves` were carried over."""

    failures: list[Failure]
    coverage: Coverage
    endings: list[Ending]
    sample: GameSample
    moves: int
    interrupted: bool
    written: list[Path] = field(default_factory=list)
    saves: int = 0

    @property
    def errors(self) -> list[Failure]:
        return [failure for failure in self.failures if not failure.is_warning]


class Trial:
    """Raises ReadError if the quest, its rules or its old version cannot be read."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.quest = load(plan.path)
        self.shown = self.quest  # In the plan's language. The search needs none of its words.
        if plan.language is not None:
            with warnings_to(None):  # They will be failures.
                self.shown = in_language(self.quest, plan.language)
        self.rules = gather_rules(self.quest, plan.rules_file, plan.rule_flags)
        self.against = plan.old and Against(load_old(plan.old), ignore_text=plan.ignore_text)
        self.upgrade_from = plan.upgrade_from and load_old(plan.upgrade_from)
        self.folder = walks_folder(plan.path)
        self.walks: list[Replayed] = []

    @property
    def known(self) -> list[Witness]:
        """The ways of its walks."""
        return [walk.witness for walk in self.walks]

    def replay_walks(self, *, update: bool = False) -> None:
        """Raises ReadError for a walk that cannot be read."""
        self.walks = [self.replay(path, update=update) for path in walk_files(self.plan.path)]

    def replay(self, path: Path, *, update: bool = False) -> Replayed:
        walk = before = load_walk(path)
        followed = follow(self.quest, walk)
        failures = list(check_walk(self.quest, walk, followed, self.rules))
        failures += self._traps(walk, followed)
        if update and (walk := updated(walk, followed)) != before:
            write_atomically(path, write_walk(walk), replace=True)
            return self.replay(path)._replace(updated=True, dropped=len(before) - len(walk))
        return Replayed(path, witness_of(followed.turns), failures)

    def search(self, known: Sequence[Witness], tick: Tick | None = None) -> Findings:
        """Go on from the known ways. After Ctrl-C it gives what it has found so far."""
        with _rare_collections():  # Until the search has been freed, or the collector would go through all of it.
            return self._search(known, tick)

    def _search(self, known: Sequence[Witness], tick: Tick | None) -> Findings:
        plan, interrupted, impossible = self.plan, False, list[int]()
        search = Search(self.quest, self.rules, self.against, plan.seed, budget_for(plan.runs, plan.seconds, tick))
        player = search.player
        try:
            search.go_along(known)
            if plan.runs != 0:
                search.explore()
                impossible = self._ask_solver(search)
            if plan.games is not None:
                search.play_games(plan.games, tick)
            if plan.runs != 0 or plan.games:
                search.shorten()
        except KeyboardInterrupt:
            interrupted, player.budget = True, Budget(math.inf)
            search.shorten(moves=_SHORTENING_WHEN_INTERRUPTED)
        firsts = (first_way(player, item) for item in items_of(self.quest)) if plan.cover or plan.language else ()
        covering = {index: node.witness for index, node in enumerate(firsts) if node}
        ways = {finding: node.witness for finding, node in player.best.items()}
        return Findings(ways, counts_of(player), covering, search.sample, player.moves, interrupted, impossible)

    def report(self, searches: Sequence[Findings]) -> TrialReport:
        ways = _shortest([findings.ways for findings in searches])
        interrupted = any(findings.interrupted for findings in searches)
        failures = [
            failure for walk in self.walks for failure in walk.failures if failure.kind in ("walk", "stale-walk")
        ]
        failures += self._diagnosed({finding: way for finding, way in ways.items() if finding.kind in FAILURES})
        if self.plan.runs != 0 and not interrupted:
            failures += self._never_met(ways, {number for findings in searches for number in findings.impossible})
        if self.shown.translation and not interrupted:
            failures += self._in_translation(_shortest([findings.covering for findings in searches]))
        sample = GameSample()
        for findings in searches:
            sample.add_counts(findings.sample)
        ends = {cast(tuple[str, str], found.which): way for found, way in ways.items() if found.kind == "ending"}
        endings = [Ending(*end, sample.endings[end], way) for end, way in ends.items()]
        return TrialReport(
            sorted(failures, key=lambda failure: failure.is_warning),
            Coverage(self.quest, [findings.counts for findings in searches]),
            sorted(endings, key=lambda ending: (-ending.games, ending.station, ending.title)),
            sample,
            sum(findings.moves for findings in searches),
            interrupted,
        )

    def carry_over(self, old: Quest, report: TrialReport, tick: Tick | None = None) -> None:
        """Add what befalls the saves of an old version. After Ctrl-C, that is what has been found so far."""
        plan, runs = self.plan, self.plan.runs or DEFAULT_RUNS
        budget = partial(budget_for, math.ceil(runs / 2), plan.seconds and plan.seconds / 2, tick)
        upgrade = Upgrade(old, self.quest, self.rules, (each.cause for each in report.failures), plan.seed, budget)
        try:
            upgrade.run(self.known, runs)
        except KeyboardInterrupt:
            report.interrupted = True
        report.failures[:0], report.saves = upgrade.failures, upgrade.saves

    def save(self, report: TrialReport) -> list[Path]:
        """Keep each failure as a walk, unless a walk meets it already."""
        flags = {rule.location for rule in self.rules if not rule.is_lasting}
        # A walk that breaks a flag's rule will pass as soon as the flag is left out.
        failures = [failure for walk in self.walks for failure in walk.failures]
        failures += [failure for way in self.known for failure in diagnose(self.quest, way, self.rules)]
        met = {_cause_and_step(failure) for failure in failures if failure.rule not in flags}
        fresh = [failure for failure in report.failures if _cause_and_step(failure) not in met]
        return save_failures(self.quest, fresh, self.folder, self.against, self.rules)

    def cover(self, searches: Sequence[Findings], tick: Tick | None = None) -> list[Path]:
        """Add walks for all that the searches covered and no walk shows yet."""
        player = SearchPlayer(self.quest, self.rules, None, self.plan.seed, Budget(math.inf, None, tick))
        recorded = [walk.witness for walk in self.walks if any(entry.text for entry in load_walk(walk.path))]
        found = tours(player, _shortest([findings.covering for findings in searches]), recorded)
        return save_tours(self.quest, found, self.folder)

    def _ask_solver(self, search: Search) -> list[int]:
        """A quick search asks only for its goals."""
        plan, effort = self.plan, (self.plan.runs or DEFAULT_RUNS) * self.plan.shares / DEFAULT_RUNS
        seconds = max(plan.seconds / 4 if plan.seconds else _SOLVER_SECONDS * effort, _FEWEST_SOLVER_SECONDS)
        is_quick = seconds == _FEWEST_SOLVER_SECONDS if plan.seconds else effort < 1
        return hand_over(search, plan.solver, seconds, plan.seed, goals_only=is_quick) if plan.solver else []

    def _in_translation(self, covering: dict[int, Witness]) -> list[Failure]:
        items, games = items_of(self.quest), 0 if self.plan.runs == 0 else _GAMES_IN_TRANSLATION
        written = written_failures(self.shown, {id(items[index].node): way for index, way in covering.items()})
        return written + played_failures(self.shown, [*covering.values(), *self.known], games, self.plan.seed)

    def _traps(self, walk: Walk, followed: Followed) -> Iterator[Failure]:
        """Each `can end` from which neither the walk itself nor a search comes to an ending."""
        turns = followed.turns[: followed.misfits[0].entry if followed.misfits else None]
        if turns and isinstance(last := turns[-1].outcome, Scene) and last.ended:
            return
        for count, (entry, (_, _, scene)) in enumerate(zip(walk, turns, strict=False), 1):
            if entry.can_end and isinstance(scene, Scene):
                witness, budget = witness_of(turns[:count]), budget_for(max(self.plan.runs or 0, DEFAULT_RUNS), None)
                # The seed is fixed, so that a walk passes or fails alike on every run.
                if not finds_ending(self.quest, witness, 0, budget):
                    message = (
                        f'no way to an ending was found from "{scene.station}"; give the player a way out or, '
                        "if there is one, add its moves to this walk"
                    )
                    yield Failure("walk", message, witness, entry.can_end)

    def _diagnosed(self, ways: dict[TurnFinding, Witness]) -> list[Failure]:
        """A rule is told once for each setter that breaks it, and not for a turn that finds it broken already."""
        breaches = {
            (cast(tuple[str, ...], found.which)[:2], way) for found, way in ways.items() if found.kind == "rule"
        }
        failures: dict[object, Failure] = {}
        for way in sorted(dict.fromkeys(ways.values()), key=lambda way: way.cost):
            for failure in diagnose(self.quest, way, self.rules, self.against):
                if failure.kind != "rule" or ((str(failure.rule), failure.message), way) in breaches:
                    failures.setdefault(_cause_and_step(failure), failure)
        return list(failures.values())

    def _never_met(self, ways: dict[TurnFinding, Witness], impossible: set[int]) -> Iterator[Failure]:
        cure = "it may still be possible, so record a walk that gets there, raise --runs, or ask questml verify"
        for number, goal in enumerate(self.rules.goals):
            if TurnFinding("goal", number) in ways:
                continue
            if number in impossible:
                yield impossible_goal(goal)
            else:
                subject = f"`{goal.text}` did not come true" if goal.expression else f'"{goal.text}" was not reached'
                yield Failure("not-reached", f"{subject}; {cure}", None, goal.location, goal.location)
        # An ending may lie behind a turn that fails.
        if not self.plan.endless and not any(finding.kind in ("ending", "error") for finding in ways):
            message = "no game came to an ending; add a station without choices or, if no end is meant, give --endless"
            start = self.quest.main.find(START)
            yield Failure("no-ending", message, None, start.location if start else None)
        for rule in self.rules.checks:
            if rule.kind == "at" and TurnFinding("applied", str(rule.location)) not in ways:
                place = min(rule.places, default=rule.target)
                message = f'this rule was never tried, as no game stopped at "{place}" to show a scene'
                yield Failure("idle-rule", message, None, rule.location, rule.location)


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A search keeps many objects and makes few cycles, so the collector would mostly look in vain."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _cause_and_step(failure: Failure) -> Hashable:
    return failure.cause, failure.location if failure.kind == "rule" else None


def _shortest(tables: list[dict[Key, Witness]]) -> dict[Key, Witness]:
    shortest: dict[Key, Witness] = {}
    for table in tables:
        for key, way in table.items():
            shortest[key] = min(shortest.get(key, way), way, key=lambda each: each.cost)
    return shortest
