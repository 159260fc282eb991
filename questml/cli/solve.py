"""`questml solve`."""

import argparse
from pathlib import Path

from questml.cli.arguments import any_whole_number
from questml.cli.budget_flags import add_budget_flags, budget_from
from questml.cli.failures import print_way
from questml.cli.output import Status, print_json, say
from questml.cli.progress import Progress
from questml.diagnostics import counted
from questml.files.belonging import walk_files
from questml.loading import load
from questml.verifying.solving import solve
from questml.walks.replaying import recorded_ways
from questml.walks.rules import parse_rule
from questml.walks.witness import Witness

_EXAMPLES = """examples:
  questml solve cave.ql vault             a short way to a station, a mark or an ending
  questml solve cave.ql "[gold] > 20"     or to a scene at which a check is true

exit status: 0 there is a way, 1 there is none, 2 a wrong call or file, 3 not all was covered"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("quest", metavar="QUEST", help="a quest in any format")
    parser.add_argument("goal", metavar="STATION", help="a station, a mark, an ending's title, or a check")
    parser.add_argument(
        "--seed", type=any_whole_number, default=0, metavar="N", help="for guessing, if the quest is too large"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    add_budget_flags(parser)


def run(options: argparse.Namespace) -> Status:
    quest = load(options.quest)
    goal = parse_rule(quest, "reach", options.goal, name="solve")
    walks = recorded_ways(quest, walk_files(Path(options.quest)))
    with Progress() as progress:
        witness, is_proved, states = solve(
            quest, goal, budget=budget_from(options), seed=options.seed, watcher=progress.show, walks=walks
        )
    there = f"a scene with `{goal.text}`" if goal.expression else f'"{goal.text}"'
    if options.json:
        way = (witness or Witness()).as_json()
        file = quest.main.source.name
        print_json({"file": file, "found": witness is not None, "proved": is_proved, "states": states, **way})
    elif witness is not None:
        moves = counted(len(witness.moves), "move")
        if is_proved:
            say(f"The shortest way to {there} takes {moves}.")
        else:
            say(f"This way to {there} takes {moves}. Not all could be searched, so there may be a shorter one.")
        print_way(quest, witness)
    elif is_proved:
        say(f"There is no way to {there}, however the game is played.")
    else:
        say(f"No way to {there} was found, but not all could be searched; `questml verify` says why.")
    return Status.OK if witness is not None else Status.FAULT if is_proved else Status.INCOMPLETE
