"""The flags with which `verify` and `solve` are told when to give up."""

import argparse

from questml.cli.arguments import above_zero
from questml.verifying.budget import ProofBudget

FLAGS = {"positions": "--max-states", "seconds": "--time", "megabytes": "--memory"}


def add_budget_flags(parser: argparse.ArgumentParser) -> None:
    usual, flags = ProofBudget(), parser.add_argument_group("when to give up")
    flags.add_argument("--max-states", type=above_zero(int), metavar="N", help="after so many positions")
    for flag, metavar, default, meaning in (
        ("--time", "SECONDS", usual.seconds, "after so long"),
        ("--memory", "MB", usual.megabytes, "when the search holds about so many megabytes"),
    ):
        meaning += f" (default: {default:g})"
        flags.add_argument(flag, type=above_zero(float), default=default, metavar=metavar, help=meaning)


def budget_from(options: argparse.Namespace) -> ProofBudget:
    return ProofBudget(options.max_states, options.time, options.memory)
