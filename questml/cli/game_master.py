"""`questml game-master`."""

import argparse
import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from questml.cli.output import Status, paint, report, tell
from questml.diagnostics import QuestError, printable
from questml.files.source import read_source, write_atomically
from questml.gamemaster.errors import GameError
from questml.gamemaster.events import describe
from questml.gamemaster.interpreter import Interpreter, Step
from questml.gamemaster.repl import Outcome, Repl
from questml.gamemaster.saying import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the program; without one, lines are typed or piped in")
    parser.add_argument("--repl", action="store_true", help="go on at the prompt from the end of FILE")
    parser.add_argument("--trace", action="store_true", help="show what each action does to life, field and val")
    parser.add_argument("--say", metavar="TEXT", help="write a program that prints TEXT")
    parser.add_argument("--to", type=Path, metavar="PATH", help="the file for --say to write (default: stdout)")
    parser.add_argument("--overwrite", "--force", action="store_true", help="replace that file if it exists")
    parser.epilog = """A Game-master program is the record of a card duel, whose moves compute and print.

examples:
  questml game-master --say "Hi!" --to hi.gm    write a duel that prints Hi!
  questml game-master hi.gm                     run it
  questml game-master hi.gm --trace             see how it works
  questml game-master                           type a duel, line by line

exit status: 0 the game or the input has ended, 1 the program failed, 2 a wrong call or file"""


def run(options: argparse.Namespace) -> Status:
    if options.say is not None:
        return _write_duel(options)
    if options.to or options.overwrite:
        raise QuestError("--to and --overwrite belong to --say; to keep a program's output, add > FILE")
    interpreter, screen = Interpreter(), _Screen(options.trace)
    try:
        if options.file is not None:
            screen.show(interpreter.run(read_source(options.file)))
        if options.file is None or options.repl:
            _converse(Repl(interpreter), screen)
    except GameError as error:
        screen.end_line()
        report(*error.diagnostics)
        return Status.FAULT
    finally:
        screen.end_line()
    return Status.OK


def _write_duel(options: argparse.Namespace) -> Status:
    if options.file is not None or options.repl or options.trace:
        raise QuestError("--say writes a program and runs none; put its text in quotes, and name a file with --to")
    program = say(options.say)
    if options.to:
        write_atomically(options.to, program, replace=options.overwrite)
        tell(f"Wrote the duel to {options.to}.")
    else:
        sys.stdout.write(program)
    return Status.OK


class _Screen:
    """The program's output on stdout, and all else on stderr."""

    def __init__(self, trace: bool) -> None:
        self._trace = trace
        self._is_terminal = sys.stdout.isatty()
        self._is_shared = _share_a_file()
        self._mid_line = False
        if isinstance(sys.stdout, io.TextIOWrapper) and not self._is_terminal:
            sys.stdout.reconfigure(newline="\n")  # Or Windows would add to what the program prints.

    def show(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            if isinstance(outcome, Step):
                self._show_step(outcome)
            elif isinstance(outcome, GameError):
                self.make_room()
                report(*outcome.diagnostics)
            else:
                self.remark(outcome)

    def remark(self, text: str, role: str = "") -> None:
        self.make_room()
        print(paint(text, role, sys.stderr) if role else printable(text), file=sys.stderr, flush=True)

    def end_line(self) -> None:
        if self._mid_line:
            self._write("\n")

    def _show_step(self, step: Step) -> None:
        if self._trace and step.events:
            self.remark(f"{step.place.line:5} | {step.place.text.strip()}", "strong")
            self.remark("\n".join(f"{'':10}{line}" for line in describe(step.events)))
        if step.is_query:
            self.end_line()
        if step.output:
            self._write(step.output)

    def _write(self, text: str) -> None:
        self._mid_line = not text.endswith("\n")
        print(printable(text) if self._is_terminal else text, end="", flush=True)

    def make_room(self) -> None:
        """Start a message on a line of its own where it would run into the output."""
        if self._is_shared:
            self.end_line()


def _share_a_file() -> bool:
    """Whether stdout and stderr go to one place, as on a terminal or after `2>&1`."""
    try:
        out, err = os.fstat(sys.stdout.fileno()), os.fstat(sys.stderr.fileno())
    except OSError:
        return False
    # Windows gives every pipe and console the number 0.
    return os.path.samestat(out, err) if out.st_ino else sys.stdout.isatty() and sys.stderr.isatty()


def _converse(repl: Repl, screen: _Screen) -> None:
    is_typed = sys.stdin.isatty()
    if not repl.finished:
        for entry in _typed_entries(repl, screen) if is_typed else sys.stdin:
            screen.show(repl.enter(entry))
            if repl.finished:
                break
        screen.show(repl.close())
    if is_typed and repl.interpreter.game.over:
        screen.remark("The game is over.")


def _typed_entries(repl: Repl, screen: _Screen) -> Iterable[str]:
    from prompt_toolkit.output import create_output

    from questml.gamemaster.prompt import Prompt

    screen.remark("Game-master. Type help to see the moves, and quit to leave.", "faint")
    # The prompt stays on the terminal when the output goes to a file.
    output = None if sys.stdout.isatty() else create_output(sys.stderr)
    for entry in Prompt(repl.interpreter, output).entries():
        yield entry
        screen.make_room()
