"""`questml verify`."""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from questml.cli.arguments import any_whole_number, zero_or_more
from questml.cli.budget_flags import FLAGS, add_budget_flags, budget_from
from questml.cli.estimates import print_estimates
from questml.cli.failures import print_failure
from questml.cli.language_flag import add_language_flag, in_chosen_language
from questml.cli.output import Status, paint, print_json, print_table, render, say, tell
from questml.cli.progress import Progress
from questml.cli.rule_flags import add_rule_flags, against_from, rules_from
from questml.diagnostics import Diagnostic, QuestError, brief, counted
from questml.expressions.values import as_text
from questml.files.belonging import walk_files, walks_folder
from questml.files.source import warnings_to
from questml.loading import load
from questml.model.quest import Quest
from questml.verifying.claims import Claim
from questml.verifying.verdict import ReachedEnding, Verdict
from questml.walks.describing import way_lines
from questml.walks.replaying import recorded_ways
from questml.walks.rules import Rules

_CLAIM_WIDTH = 70
_EXAMPLES = """examples:
  questml verify cave.ql                           prove it, and give the odds of its endings
  questml verify cave.ql --always "[gold] >= 0"    prove a rule too
  questml verify cave.ql --against git:HEAD        prove that an edit changed nothing
  questml verify cave.ql --start mine --set gold=5 prove only what follows a station
  questml verify cave.ql --walkthroughs            print a way to each ending

exit status: 0 proved, 1 a failure was found, 2 a wrong call or file, 3 a claim is open"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("quest", metavar="QUEST", help="a quest in any format")
    parser.add_argument("--endless", action="store_true", help="it is no failure if a player can no longer finish")
    parser.add_argument("--walkthroughs", action="store_true", help="print a way to each ending")
    parser.add_argument("--save-walks", "--save", dest="save", action="store_true", help="keep each failure as a walk")
    parser.add_argument(
        "--games", type=zero_or_more, metavar="N", help="estimate odds that cannot be counted from so many games"
    )
    parser.add_argument("--start", metavar="STATION", help="prove only the games from this station or station.mark")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="with --start: set a variable; may be repeated"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    parser.add_argument("--seed", type=any_whole_number, default=0, metavar="N", help="for guessing, in a large quest")
    add_rule_flags(parser)
    add_language_flag(parser, "also check a translation and its riddles, and give the ways in its words")
    add_budget_flags(parser)


def run(options: argparse.Namespace) -> Status:
    quest = _begun(load(options.quest), options)
    with warnings_to(None):  # They will be failures.
        shown = in_chosen_language(quest, options)
    rules, walks = rules_from(options, quest), walk_files(Path(options.quest))
    if quest.midway:  # The file's goals and the walks are about whole games.
        rules, walks = Rules(rule for rule in rules if rule.kind != "reach" or not rule.is_lasting), []
    with against_from(options, options.quest) as against:
        # The odds gain nothing from threads, which wait for each other for long on a busy machine.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from questml.verifying.proving import verify

        with Progress() as progress:
            budget = budget_from(options)
            report = verify(
                quest,
                rules,
                against,
                endless=options.endless,
                budget=budget,
                watcher=progress.show,
                games=options.games,
                seed=options.seed,
                walks=recorded_ways(quest, walks),
            )
        if shown.translation:
            from questml.walks.translated import written_failures

            report.failures += written_failures(shown, {})
        if options.json:
            print_json(
                {"file": quest.main.source.name, "checked": {"rules": len(rules), "walks": 0}, **report.as_json()}
            )
        else:
            _print_report(shown, report, options, len(rules), len(walks))
        if options.save and report.failures:
            from questml.walks.saving import save_failures

            for path in save_failures(quest, report.failures, walks_folder(Path(options.quest)), against, rules):
                tell(f"Wrote {path}.")
    if report.shortage == "patience":
        return Status.INTERRUPTED
    return Status.FAULT if report.failures else Status.OK if report.proved else Status.INCOMPLETE


def _begun(quest: Quest, options: argparse.Namespace) -> Quest:
    if options.start is None:
        if options.set:
            raise QuestError("--set gives the values at a station; name that with --start")
        return quest
    if options.against or options.save:
        raise QuestError("--against and --save-walks are for games from the start; leave out --start")
    from questml.debugging.inspecting import unknown_names
    from questml.debugging.midway import begun_midway

    for warning in unknown_names(options.set, quest):
        print(render(warning, sys.stderr), file=sys.stderr)
    return begun_midway(quest, options.start, options.set)


def _print_report(quest: Quest, report: Verdict, options: argparse.Namespace, rule_count: int, walk_count: int) -> None:
    for failure in report.failures:
        print_failure(quest, failure)
    for finding in (*report.unseen, *report.notes):
        print(render(finding, sys.stdout), end="\n\n")
    for claim in report.claims:
        _print_obstacle(claim)
    for name, ending in _named_endings(report) if options.walkthroughs else ():
        way = "The shortest way" if ending.is_shortest else "A way"
        say("\n    ".join([f'{way} to "{name}":', *way_lines(quest, ending.witness)]) + "\n")
    _print_endings(report)
    if report.sample:
        print_estimates(report.sample)
    _print_ranges(report)
    _print_claims(report)
    left = f"; `questml test` replays the {counted(walk_count, 'walk')} of this quest" if walk_count else ""
    say(f"Checked {counted(rule_count, 'rule')} and 0 walks{left}.")
    if quest.midway:
        say(f'This is only about games that begin at "{options.start}", and leaves out the reach rules of the file.')
    role = "error" if report.failures else "good" if report.proved else "warning"
    heading, rest = _verdict(report, options, rule_count)
    print(paint(heading, role, sys.stdout), rest)


def _print_obstacle(claim: Claim) -> None:
    """One without a line says no more than the verdict does."""
    if claim.obstacle and claim.obstacle.location:
        reason, location, rule = claim.obstacle
        print(render(Diagnostic(f"`{claim.text}` is open: {reason}", location, "note", "open"), sys.stdout))
        say(f"  If it is true, this rule would probably settle it: {rule}\n" if rule else "")


def _print_claims(report: Verdict) -> None:
    """Where all are proved, the last line says so."""
    if not report.proved:
        print_table(("Claim", "Verdict"), [(brief(claim.text, _CLAIM_WIDTH), claim.status) for claim in report.claims])


def _named_endings(report: Verdict) -> list[tuple[str, ReachedEnding]]:
    """By title, or else by station. Equal titles are told apart by their stations."""
    endings = [(title, at, ending) for at, titles in report.titles.items() for title, ending in titles.items()]
    uses = Counter(title or at for title, at, _ in endings)
    return [(f"{title} ({at})" if title and uses[title] > 1 else title or at, each) for title, at, each in endings]


def _print_endings(report: Verdict) -> None:
    endings = _named_endings(report)
    rows = [
        (name, f"{len(witness.moves):,}", *(map(_percent, chances) if report.complete else ()))
        for name, (witness, *chances, _) in endings
    ]
    known = [ending.odds for _, ending in endings if ending.odds is not None]
    if report.complete and rows and len(known) == len(rows) and sum(known) < 1 - 1e-6:
        rows.append(("(none)", "", _percent(1 - sum(known)), ""))
    heading = ("Ending", "Fewest moves", "At random", "At best") if report.complete else ("Ending found", "Moves")
    print_table(heading, rows, numbers=True)


def _print_ranges(report: Verdict) -> None:
    rows = []
    for name, (low, high, exact) in report.ranges.items():
        span = f"{as_text(low)} to {as_text(high)}" if low < high else as_text(low)
        rows.append((name, span, "" if exact else "and maybe beyond"))
    print_table(("Number", "Range", ""), rows)


def _percent(chance: float | None) -> str:
    """Only what is sure shows as 0% or 100%."""
    if chance is None:
        return "?"
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance < 0.001:
        return f"1 in {1 / chance:,.0f}" if chance > 1e-9 else f"1 in {1 / chance:.0e}".replace("e+", "e")
    return f"{chance:.1%}" if chance < 0.9995 else ">99.9%"


def _verdict(report: Verdict, options: argparse.Namespace, rule_count: int) -> tuple[str, str]:
    positions = counted(report.states, "position")
    if report.shortage == "patience":
        limit = f"Stopped after {positions}."
    elif report.shortage:
        cure = f"A larger {FLAGS[report.shortage]} takes it further, and `questml test` samples longer games."
        limit = f"The search gave up after {positions}.\n{cure}"
    elif not report.notes:
        limit = "See the claims above."
    else:
        limit = f"{positions} {'was' if report.states == 1 else 'were'} searched, but see the notes above."
    if report.failures:
        rest = f"All was covered, in {positions}." if report.complete else f"There may be more. {limit}"
        if not report.complete and all(claim.status != "open" for claim in report.claims):
            rest = "Every claim is settled, but a broken one may break in more places."
        return f"{counted(len(report.failures), 'failure')}.", rest
    if not report.proved:
        within = f"No failure within {counted(report.depth, 'move')}" if report.shortage else "No failure"
        tried = ", among all that was tried" if any(note.code == "not-covered" for note in report.notes) else ""
        return "Not proved.", f"{within}{tried}. {limit}" if report.depth >= 0 else limit
    claims = ["no turn can fail"]
    claims += [] if options.endless else ["every game can be finished"]
    claims += ["the rule holds" if rule_count == 1 else f"all {rule_count} rules hold"] if rule_count else []
    apart = ", apart from its words, styles and media" if options.ignore_text else ""
    claims += [f"it plays as the old version did{apart}"] if report.same else []
    listed = " and ".join(filter(None, (", ".join(claims[:-1]), claims[-1])))
    return "Proved:", f"{listed} ({positions if report.complete else 'by reasoning, without counting every position'})."
