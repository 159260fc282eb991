"""How `test`, `verify` and `solve` print a failure, and the way to it."""

import os
import shlex
import subprocess
import sys
from itertools import groupby

from questml.cli.output import paint, render, say
from questml.diagnostics import Diagnostic
from questml.engine.scene import Scene
from questml.model.quest import Quest
from questml.testing.witness import Failure, Witness, play_witness

_LABEL_WIDTH = 70
_STATION_WIDTH = 24


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_failure(quest: Quest, failure: Failure) -> None:
    """The message at its line, the details, the way there and the command that goes it; then an empty line."""
    severity = "warning" if failure.kind == "hidden-choices" else "error"
    print(render(Diagnostic(failure.message, failure.location, severity), sys.stdout))  # type: ignore[arg-type]
    if failure.rule and failure.rule != failure.location and failure.rule.source.path:
        say(f"  The rule stands at {failure.rule.file}:{failure.rule.line}.")
    for line in failure.details:
        role = {"- ": "error", "+ ": "good"}.get(line[:2])
        print(f"  {paint(line, role, sys.stdout)}") if role else say(f"  {line}")
    if failure.witness is not None:
        print_way(quest, failure.witness)
    say()


def print_way(quest: Quest, witness: Witness) -> None:
    """A line for each move, and the command that opens the game after them."""
    moves, rolls = len(witness.moves), len(witness.rolls)
    things = [
        f"this {noun}" if count == 1 else f"these {counted(count, noun)}"
        for count, noun in ((moves, "choice"), (rolls, "roll"))
        if count
    ]
    say(f"  After {' and '.join(things)}:" if things else "  At the very start.")
    for line in way_lines(quest, witness):
        say(f"    {line}")
    print(f"  {paint('See it:', 'faint', sys.stdout)} ", end="")
    say(play_command(quest.main.source.name, witness))


def way_lines(quest: Quest, witness: Witness) -> list[str]:
    """Where each move is made, what is chosen, typed and rolled. Moves that repeat share a line."""
    rows, before = [], None
    for move, rolls, outcome in play_witness(quest, witness):
        rolled = f"(rolls {', '.join(map(str, rolls))})" if rolls else ""
        if move and isinstance(before, Scene):
            offer = before.choices[move.number - 1]
            typed = f'and type "{_cut(move.typed, _LABEL_WIDTH)}"' if move.typed else "and type nothing" * offer.input
            words = f"{move.number}. {_cut(offer.label, _LABEL_WIDTH)}", typed, rolled
            rows.append((_cut(before.station, _STATION_WIDTH), " ".join(filter(None, words))))
        elif rolls:
            rows.append(("", f"the game begins {rolled}"))
        before = outcome
    width = max((len(station) for station, _ in rows), default=0)
    repeats = [(*row, len(list(same))) for row, same in groupby(rows)]
    return [f"{station:{width}}  {words}{f', {times} times' * (times > 1)}" for station, words, times in repeats]


def play_command(path: str, witness: Witness) -> str:
    """Quoted for the shell of this system."""
    words = ["questml", "play", os.path.join(os.curdir, path) if path.startswith("-") else path]  # noqa: PTH118
    for is_typed, moves in groupby(witness.moves, lambda move: bool(move.typed)):
        if is_typed:
            words += [word for move in moves for word in ("--move", str(move))]
        else:
            words += ["--moves", ",".join(map(str, moves))]
    words += [f"--rolls={','.join(map(str, witness.rolls))}"] if witness.rolls else []
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _cut(text: str, width: int) -> str:
    text = text.replace("\n", " ")
    return text if len(text) <= width else text[: width - 1] + "…"
