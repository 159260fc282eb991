"""A failure and the way to it, in words."""

from collections.abc import Sequence
from itertools import groupby

from questml.analysis import survey
from questml.diagnostics import Diagnostic, brief, counted, printable
from questml.engine.scene import Scene
from questml.expressions.nodes import CLOCK_BUILT_INS
from questml.files.shell import command_line, file_argument
from questml.model.quest import Quest
from questml.walks.witness import Failure, Turn, Witness, play_witness, rolls_note, screen_rolls

_LABEL_WIDTH = 70
_STATION_WIDTH = 24
_MOST_LINES = 40


def as_diagnostic(failure: Failure) -> Diagnostic:
    return Diagnostic(failure.message, failure.location, "warning" if failure.is_warning else "error", failure.kind)


def describe(quest: Quest, failure: Failure) -> str:
    """All of it as plain text."""
    return printable("\n".join([str(as_diagnostic(failure)), *explanation(quest, failure)]))


def explanation(quest: Quest, failure: Failure) -> list[str]:
    """The lines that belong below the message. A walk shows its own way, so it gets only the command."""
    lines = [f"  {line}" for line in failure.details]
    if failure.rule and failure.rule != failure.location and failure.rule.source.path:
        lines.append(f"  The rule stands at {failure.rule.file}:{failure.rule.line}.")
    if failure.witness is None:
        return lines
    return lines + way_to(quest, failure.witness)[-1 if failure.kind == "walk" else 0 :]


def way_to(quest: Quest, witness: Witness) -> list[str]:
    """A line for each move, and the command that opens the game after them."""
    things = [
        f"this {noun}" if count == 1 else f"these {counted(count, noun)}"
        for count, noun in ((len(witness.moves), "choice"), (len(witness.rolls), "roll"))
        if count
    ]
    moves = way_lines(quest, witness)
    if len(moves) > _MOST_LINES:
        moves[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["…"]
    return [
        f"  After {' and '.join(things)}:" if things else "  At the very start" + (":" if moves else "."),
        *(f"    {line}" for line in moves),
        f"  See it: {play_command(quest, witness)}",
    ]


def way_lines(quest: Quest, witness: Witness) -> list[str]:
    return turn_lines(play_witness(quest, witness), witness)


def turn_lines(turns: Sequence[Turn], witness: Witness) -> list[str]:
    """Where each move is made, what is chosen, typed and rolled. Moves that repeat share a line."""
    rows, before = [], None
    for move, rolls, outcome in turns:
        rolled = rolls_note(rolls)
        if move and isinstance(before, Scene):
            offer = before.choices[move.number - 1]
            typed = f'and type "{brief(move.typed, _LABEL_WIDTH)}"' if move.typed else "and type nothing" * offer.input
            words = f"{move.number}. {brief(offer.label, _LABEL_WIDTH)}", typed, rolled
            rows.append((brief(before.station, _STATION_WIDTH), " ".join(filter(None, words))))
        elif rolls:
            rows.append(("", f"the game begins {rolled}"))
        before = outcome
    if witness.screen and isinstance(before, Scene):
        opened = f'open the screen "{witness.screen}" {rolls_note(screen_rolls(witness, turns))}'
        rows.append((brief(before.station, _STATION_WIDTH), opened.rstrip()))
    width = max((len(station) for station, _ in rows), default=0)
    repeats = [(*row, len(list(same))) for row, same in groupby(rows)]
    return [f"{station:{width}}  {words}{f', {times} times' * (times > 1)}" for station, words, times in repeats]


def play_command(quest: Quest, witness: Witness) -> str:
    """Quoted for the shell of this system."""
    words = ["questml", "play", file_argument(quest.main.source.name), *(quest.midway.flags if quest.midway else ())]
    words += ["--language", quest.translation.language.tag] if quest.translation else []
    for is_typed, moves in groupby(witness.moves, lambda move: bool(move.typed)):
        if is_typed:
            words += [word for move in moves for word in ("--move", str(move))]
        else:
            words += ["--moves", ",".join(map(str, moves))]
    # Even with no rolls, the flag stops the clock, as it stood in the search.
    if witness.rolls or quest.midway or not survey(quest.original).built_ins.keys().isdisjoint(CLOCK_BUILT_INS):
        words.append(f"--rolls={','.join(map(str, witness.rolls))}")
    return command_line([*words, "--screen", witness.screen] if witness.screen else words)
