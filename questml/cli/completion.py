"""`questml completion`."""

import argparse

import shtab

from questml.cli import COMMANDS, build_parser
from questml.cli.output import Status

_EXAMPLES = """examples:
  eval "$(questml completion bash)"     in ~/.bashrc
  eval "$(questml completion zsh)"      in ~/.zshrc, after compinit
  questml completion fish | source      in ~/.config/fish/config.fish"""

_PATHS = {"QUEST", "FILE", "PATH", "OLD"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(options: argparse.Namespace) -> Status:
    parser = build_parser(list(COMMANDS))
    _complete_paths(parser)
    print(shtab.complete(parser, options.shell))
    return Status.OK


def _complete_paths(parser: argparse.ArgumentParser) -> None:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _complete_paths(command)
        elif action.metavar in _PATHS:
            vars(action)["complete"] = shtab.FILE
