"""The `questml` command. Each subcommand is a module with `configure(parser)` and `run(options)`, imported on use."""

import argparse
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn

from questml import __version__
from questml.cli import streams
from questml.cli.arguments import Parser, expand_patterns
from questml.cli.output import Status, report, reporting_file_warnings
from questml.cli.protection import protect_inputs
from questml.diagnostics import Diagnostic, QuestError, TurnError, brief, did_you_mean

COMMANDS = {
    "play": "play a quest",
    "new": "write a small quest to start from",
    "preview": "play a quest in the browser while you write it",
    "check": "find mistakes by reading a quest",
    "info": "count a quest's stations and words, and list its variables",
    "test": "find bugs by playing a quest thousands of times",
    "verify": "prove that a quest cannot go wrong, and give its odds",
    "solve": "find a way to a station",
    "map": "draw a quest, with readers' paths",
    "publish": "write one HTML file that plays a quest",
    "convert": "convert between QL, QML, plot files and gamebooks",
    "rename": "rename a variable, a station or a mark everywhere",
    "translate": "write or renew the PO file of a translation",
    "lsp": "serve an editor, which starts this itself",
    "game-master": "run a Game-master program",
    "completion": "print a script with which a shell completes commands and flags",
}

_EXAMPLES = """examples:
  questml play                 pick one of the quests that come with questml
  questml new cave             write cave.ql, to edit
  questml play cave.ql         play it
  questml test cave.ql         look for its bugs
  questml COMMAND --help       more on one command"""


def build_parser(commands: Sequence[str]) -> argparse.ArgumentParser:
    """A parser that knows the flags of the commands named. If that is none of them, it lists all."""
    parser = Parser(prog="questml", description="Play, convert, test and prove branching stories.", epilog=_EXAMPLES)
    parser.add_argument("--version", action="version", version=f"questml {__version__} ({_build()})")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in ({name: COMMANDS[name] for name in commands if name in COMMANDS} or COMMANDS).items():
        subparser = subparsers.add_parser(name, help=summary)
        if name in commands:
            module = import_module(f"questml.cli.{name.replace('-', '_')}")
            subparser.description = f"{summary[0].upper()}{summary[1:]}."
            subparser.set_defaults(run=module.run)
            module.configure(subparser)
    return parser


def _build() -> str:
    """Which of the two this is. The name is that which hatch_build.py gives to the compiled modules."""
    return "compiled" if find_spec("questml._engine__mypyc") else "pure Python"


def program() -> NoReturn:
    """`main` in a process of its own.

    A large quest is millions of objects that live to the end. Python would search them for cycles far too often, and
    once more as it exits.
    """
    gc.set_threshold(100_000, 50, 10)
    status = main()
    gc.freeze()
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    streams.prepare_streams()
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except MemoryError:
        report(Diagnostic("out of memory"))
        return Status.REFUSED
    except UnicodeEncodeError as error:
        report(Diagnostic(f'this system cannot spell "{brief(error.object)}"; set the variable PYTHONUTF8 to 1'))
        return Status.REFUSED
    except OSError as error:
        if streams.is_closed_pipe(error):
            return Status.PIPE_CLOSED
        file = f' ("{error.filename}")' if error.filename else ""
        report(Diagnostic(f"{error.strerror or error}{file}"))
        return Status.REFUSED
    finally:
        streams.drop_unwritable_output()
    return status


def _run(arguments: Sequence[str]) -> int:
    if not arguments or arguments[0] == "help":
        arguments = [*arguments[1:2], "--help"]
    try:
        if arguments[0] not in (*COMMANDS, "-h", "--help", "--version"):
            raise QuestError(_no_such_command(arguments))
        options = build_parser(arguments[:1]).parse_args(arguments)
        expand_patterns(options)
        protect_inputs(options)
        with reporting_file_warnings():
            return int(options.run(options))
    except QuestError as error:
        report(*error.diagnostics)
        return Status.FAULT if isinstance(error, TurnError) else Status.REFUSED


def _no_such_command(arguments: Sequence[str]) -> str:
    word = arguments[0]
    command = next((each for each in arguments if each in COMMANDS), None)
    if command and (word.startswith("-") or "." in word):
        return f'the command comes first: put "{word}" after "{command}"'
    if "." in word:
        return f'a command comes first, as in "questml play {word}"'
    if word.startswith("-"):
        return f'there is no flag "{word}" without a command, only --help and --version'
    return f'there is no command "{word}"{did_you_mean(word, COMMANDS) or "; questml --help lists them"}'
