"""How `test`, `verify` and `solve` print a failure, and the way to it."""

import sys

from questml.cli.output import paint, render, say
from questml.diagnostics import printable
from questml.model.quest import Quest
from questml.walks.describing import as_diagnostic, explanation, way_to
from questml.walks.witness import Failure, Witness

_DIFF_ROLES = {"  - ": "error", "  + ": "good"}


def print_failure(quest: Quest, failure: Failure) -> None:
    """The message at its line, the details, the way there and the command that goes it; then an empty line."""
    print(render(as_diagnostic(failure), sys.stdout))
    for line in explanation(quest, failure):
        role = _DIFF_ROLES.get(line[:4])
        print(paint(line, role, sys.stdout) if role else printable(line))
    say()


def print_way(quest: Quest, witness: Witness) -> None:
    say("\n".join(way_to(quest, witness)))
