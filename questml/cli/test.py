"""`questml test`."""

import argparse
import os
import random
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from questml.checking.files import file_to_play, quests_among
from questml.cli import test_output
from questml.cli.arguments import above_zero, any_whole_number, no_quest_in, number_between, zero_or_more
from questml.cli.language_flag import add_language_flag
from questml.cli.output import Status, print_json, report
from questml.cli.progress import Progress
from questml.cli.rule_flags import add_rule_flags, rule_flags
from questml.diagnostics import Diagnostic, QuestError, WriteError
from questml.files.belonging import is_walk, quests_of
from questml.files.names import RULES, extension_of
from questml.files.source import write_atomically
from questml.files.translations import quests_translated_by
from questml.testing.junit import junit_xml
from questml.testing.parallel import search_all
from questml.testing.search.phases import DEFAULT_RUNS, MOVES_IN_A_RUN
from questml.testing.trial import Findings, Plan, Trial, TrialReport
from questml.verifying.for_tests import settle
from questml.walks.old_versions import GIT, NoOldVersion, OldFile, old_file
from questml.walks.witness import Failure

_MOST_JOBS = 60  # Windows cannot wait for many more processes.

_EPILOG = """examples:
  questml test cave.ql                          look for turns that fail, and replay cave.walks/
  questml test cave.ql --always "[gold] >= 0"   check a rule; keep your rules in cave.rules
  questml test cave.ql --cover                  write walks that show the whole story
  questml test cave.ql --update                 accept what has changed in those walks
  questml test cave.ql --against git:HEAD       find a short way to see your edit
  questml test cave.ql --games 10000            tell how often each ending comes, to within 1%
  questml test . --seed 1 --junit report.xml    test every quest here and below

exit status: 0 no failure was found, 1 there is one, 2 a wrong call or file"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quests", nargs="+", type=Path, metavar="QUEST", help="a file, or a folder of them")
    parser.add_argument("--endless", action="store_true", help="do not warn if no game comes to an ending")
    add_rule_flags(parser)
    add_language_flag(parser, "also test a translation and its riddles")
    upgrade = "carry saves over from an older version, and play on: a file, a folder, or git:REV"
    parser.add_argument("--upgrade-from", metavar="OLD", help=upgrade)

    effort = parser.add_argument_group("effort")
    add = effort.add_mutually_exclusive_group().add_argument
    runs = f"play N times {MOVES_IN_A_RUN} moves (default: {DEFAULT_RUNS}); 0 replays only the walks"
    add("--runs", type=zero_or_more, metavar="N", help=runs)
    add("--time", type=above_zero(float), metavar="SECONDS", help="search each quest for so long instead")
    add = effort.add_argument
    add("--games", type=above_zero(int), metavar="N", help="estimate the odds of the endings from N random games")
    add("--seed", type=any_whole_number, metavar="N", help="the same seed and flags give the same report")
    add("--jobs", type=number_between(int, 0, _MOST_JOBS), default=1, metavar="N", help="use N cores; 0 uses all")

    add = parser.add_argument_group("walks", "They are kept in the folder QUEST.walks.").add_argument
    add("--save-walks", "--save", dest="save", action="store_true", help="keep each failure as a walk")
    add("--cover", action="store_true", help="add walks until they show all that the search has reached")
    add("--update", action="store_true", help="where the story has changed, rewrite the walks to match it")

    add = parser.add_argument_group("reports").add_argument
    add("--all", action="store_true", help="list every difference, missed line and ending, however many")
    add("--min-coverage", type=_percent, default=0, metavar="PERCENT", help="fail if less is covered")
    add("--json", action="store_true", help="print a line of JSON for each quest")
    add("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")
    add("--lcov", type=Path, metavar="FILE", help="write the coverage as an LCOV file")
    add(
        "--overwrite",
        "--force",
        action="store_true",
        help="let --junit and --lcov replace a file that is no such report",
    )
    parser.epilog = _EPILOG


def _percent(text: str) -> float:
    return number_between(float, 0, 100)(text.removesuffix("%"))


def run(options: argparse.Namespace) -> Status:
    quests = _quests(options.quests)
    _check_outputs(options)
    done: list[tuple[Trial, TrialReport]] = []
    unreadable: list[tuple[str, QuestError]] = []
    with ExitStack() as scratch, Progress() as progress:
        trials = list(_prepare(quests, options, scratch, unreadable))

        def tick(trial: Trial, used: float) -> None:
            progress.show(f"{trial.plan.path}: {'playing' if used < 0.9 else 'finishing'}", used)

        for trial, searches in search_all(trials, options.jobs or min(os.cpu_count() or 1, _MOST_JOBS), tick):
            result = _conclude(options, trial, searches, progress)
            progress.clear()
            if options.json:
                print_json(test_output.as_json(trial, result))
            else:
                test_output.print_report(trial, result, everything=options.all, first=not done)
            done.append((trial, result))
    if len(done) + len(unreadable) > 1 and not options.json:
        test_output.print_total([result for _, result in done], len(unreadable))
    if options.junit:
        write_atomically(options.junit, junit_xml(done, unreadable), replace=True)
    if options.lcov:
        write_atomically(options.lcov, "".join(result.coverage.as_lcov() for _, result in done), replace=True)
    if len(done) < len(trials) or any(result.interrupted for _, result in done):
        return Status.INTERRUPTED
    return Status.REFUSED if unreadable else Status.FAULT if any(result.errors for _, result in done) else Status.OK


def _check_outputs(options: argparse.Namespace) -> None:
    """An earlier report may be replaced, as CI writes one on every run. Anything else may be somebody's work."""
    if options.junit and options.lcov and options.junit.resolve() == options.lcov.resolve():
        raise WriteError("--junit and --lcov each need a file of their own")
    for path, sign in ((options.junit, b"<testsuite"), (options.lcov, b"SF:")):
        if not path or not path.exists():
            continue
        if not path.is_file():
            raise WriteError(f'cannot write "{path}": it is not a file')
        with path.open("rb") as file:
            start = file.read(200)
        if start and sign not in start and not options.overwrite:
            raise WriteError(f'"{path}" exists, and is no such report; add --overwrite to replace it')


def _prepare(
    quests: dict[Path, Path | None],
    options: argparse.Namespace,
    scratch: ExitStack,
    unreadable: list[tuple[str, QuestError]],
) -> Iterator[Trial]:
    """Each quest that can be read, with its walks replayed. The others are reported, and noted in `unreadable`."""
    seed = random.randrange(1, 100_000) if options.seed is None else options.seed
    flags = rule_flags(options)
    for flag, reference in (("--against", options.against), ("--upgrade-from", options.upgrade_from)):
        if len(quests) > 1 and reference and not (reference.startswith(GIT) or Path(reference).is_dir()):
            raise QuestError(f"one file cannot be the old version of several quests; give {flag} a folder or git:REV")

    def find_old(reference: str | None, path: Path) -> OldFile | None:
        try:
            return scratch.enter_context(old_file(reference, path, quests[path])) if reference else None
        except NoOldVersion as error:
            if len(quests) == 1:
                raise
            report(Diagnostic(f"{path} is tested alone: {error.message}", None, "note"))
            return None

    for path in quests:
        try:
            old, upgrade_from = find_old(options.against, path), find_old(options.upgrade_from, path)
            plan = Plan(path, seed, options.runs, options.time, options.rules, flags, old, options.ignore_text)
            plan = plan._replace(cover=options.cover, endless=options.endless, upgrade_from=upgrade_from)
            trial = Trial(plan._replace(games=options.games, solver=settle, language=options.language))
            trial.replay_walks(update=options.update)
        except QuestError as error:
            report(*error.diagnostics)
            unreadable.append((str(path), error))
        else:
            yield trial


def _quests(paths: list[Path]) -> dict[Path, Path | None]:
    """Each quest, with the folder in which it was found. Its other files stand for it, as in `story.*`."""
    quests: dict[Path, Path | None] = {}
    for path in paths:
        if owners := quests_of(path) or quests_translated_by(path):
            quests.update({owner: None for owner in owners if owner not in quests})
            continue
        if is_walk(path) or (extension_of(path) == RULES and path.is_file()):
            raise QuestError(f'no quest goes with "{path}": story.ql has story.rules, and its walks in story.walks')
        found = quests_among([path]) if path.is_dir() else [file_to_play(path)]
        if not found:
            raise no_quest_in(path)
        quests.update(dict.fromkeys(found, path if path.is_dir() else None))
    return quests


def _conclude(options: argparse.Namespace, trial: Trial, searches: list[Findings], progress: Progress) -> TrialReport:
    result = trial.report(searches)
    if trial.upgrade_from and not result.interrupted:
        trial.carry_over(trial.upgrade_from, result, lambda _: progress.show(f"{trial.plan.path}: carrying saves over"))
    if result.coverage.percent < options.min_coverage and not result.interrupted:
        message = f"only {result.coverage.percent:g}% is covered, and --min-coverage asks for {options.min_coverage:g}%"
        result.failures.append(Failure("coverage", f"{trial.plan.path}: {message}", None))
    if options.save:
        result.written += trial.save(result)
    if options.cover and not result.interrupted:
        try:
            result.written += trial.cover(searches, lambda _: progress.show(f"{trial.plan.path}: choosing walks"))
        except KeyboardInterrupt:
            result.interrupted = True
    return result
