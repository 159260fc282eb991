"""The `questml` command. Each subcommand is a module with `configure(parser)` and `run(options)`, imported on use."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from questml import __version__
from questml.cli.output import Status, report
from questml.diagnostics import QuestError, TurnError, did_you_mean

COMMANDS = {
    "play": "play a quest",
    "new": "write a small quest to start from",
    "check": "find mistakes by reading a quest",
    "info": "count a quest's stations and words, and list its variables",
    "test": "find bugs by playing a quest thousands of times",
    "verify": "prove that a quest cannot go wrong, and give its odds",
    "solve": "find the shortest way to a station",
    "map": "draw a quest, with readers' paths",
    "publish": "write one HTML file that plays a quest",
    "convert": "convert between QL, QML, plot files and gamebooks",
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
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        "questml",
        description="Play, convert, test and prove branching stories.",
        epilog=_EXAMPLES,
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"questml {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in ({name: COMMANDS[name] for name in commands if name in COMMANDS} or COMMANDS).items():
        # An abbreviated flag would stop working when a later release adds one that starts alike.
        subparser = subparsers.add_parser(name, help=summary, formatter_class=layout, allow_abbrev=False)
        if name in commands:
            module = import_module(f"questml.cli.{name.replace('-', '_')}")
            subparser.description = f"{summary[0].upper()}{summary[1:]}."
            subparser.set_defaults(run=module.run)
            module.configure(subparser)
    return parser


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
    _use_utf8_in_pipes()
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.PIPE_CLOSED
    except (OSError, MemoryError) as error:
        report(*QuestError(str(error) or "out of memory").diagnostics)
        return Status.REFUSED
    return status


def _run(arguments: Sequence[str]) -> int:
    parser = build_parser(arguments[:1])
    try:
        if arguments and arguments[0] not in COMMANDS and not arguments[0].startswith("-"):
            raise QuestError(_no_such_command(arguments[0]))
        options = parser.parse_args(arguments)
        if "run" not in options:
            parser.print_help()
            return Status.OK
        return int(options.run(options))
    except QuestError as error:
        report(*error.diagnostics)
        return Status.FAULT if isinstance(error, TurnError) else Status.REFUSED


def _no_such_command(word: str) -> str:
    if "." in word:
        return f'a command comes first, as in "questml play {word}"'
    return f'there is no command "{word}"{did_you_mean(word, COMMANDS) or "; questml --help lists them"}'


def _use_utf8_in_pipes() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
