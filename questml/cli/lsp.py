"""`questml lsp`."""

import argparse
import sys
from contextlib import redirect_stdout

from questml.cli.output import Status
from questml.diagnostics import QuestError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors add it")
    parser.epilog = """examples:
  questml lsp      the command to give your editor, which talks to it through standard input and output"""


def run(_: argparse.Namespace) -> Status:
    if sys.stdin.isatty():
        raise QuestError(
            'an editor starts this command, as editors.md tells; to find mistakes here, use "questml check"'
        )
    import logging

    from questml.lsp.server import make_server

    # pygls logs each refused rename with a traceback. The editor is told of every failure anyway.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # Or else, beside a long check, each look at a file would cost a short answer 5 ms.
    sys.setswitchinterval(0.0005)
    # A stream of its own, which pygls closes, and which no stray print can reach.
    with open(sys.stdout.fileno(), "wb", closefd=False) as protocol, redirect_stdout(sys.stderr):
        make_server().start_io(sys.stdin.buffer, protocol)
    return Status.OK
