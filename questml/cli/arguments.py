"""How all commands read their arguments, and refuse wrong ones in the form of every other message."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from questml.diagnostics import QuestError, nearest
from questml.files.names import QUEST_EXTENSIONS
from questml.files.shell import expanded

Number = TypeVar("Number", int, float)

# A word processor turns two hyphens into a dash.
_DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")
_HUGE = 10**12


class Parser(argparse.ArgumentParser):
    """It raises QuestError for a wrong call."""

    def __init__(self, **settings: Any) -> None:
        # An abbreviated flag would stop working when a later release adds one that starts alike.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(formatter_class=formatter, allow_abbrev=False, exit_on_error=False, **settings)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """Left to itself, a command would pass its spare arguments up to a parser that does not know its flags."""
        try:
            options, spare = super().parse_known_args(args, namespace)
        except argparse.ArgumentError as error:
            message = f"{error.argument_name}: {error.message}" if error.argument_name else error.message
            if isinstance(error.__context__, argparse.ArgumentTypeError):
                raise QuestError(message) from None  # A flag's own reader names the cure.
            self.error(message)
        if spare:
            raise QuestError(self._why_spare(spare))
        return options, []

    def error(self, message: str) -> NoReturn:
        raise QuestError(f"{message}; see {self.prog} --help")

    def _why_spare(self, words: list[str]) -> str:
        flags = [word.partition("=")[0] for word in words if word.startswith(_DASHES)]
        if not flags:
            return f'"{words[0]}" is one argument too many; put double quotes around a name or check that has spaces'
        # All flags start with two hyphens, which would make any two seem alike.
        known = [flag.removeprefix("--") for flag in self._option_string_actions if flag.startswith("--")]
        close = nearest(flags[0].lstrip("".join(_DASHES)), known)
        cure = f'did you mean "--{close}"?' if close else f"see {self.prog} --help"
        return f'there is no flag "{flags[0]}"; {cure}'


def expand_patterns(options: argparse.Namespace) -> None:
    """Only in the names of files to read: a check may hold a `*` too."""
    for name in ("quests", "paths"):
        if given := getattr(options, name, None):
            setattr(options, name, [type(each)(found) for each in given for found in expanded(str(each))])
    if quest := getattr(options, "quest", None):
        first, *others = expanded(str(quest))
        if others:
            raise QuestError(f'"{quest}" fits several files, such as "{first}" and "{others[0]}"; name one')
        options.quest = type(quest)(first)


def number_between(kind: type[Number], low: int, high: int) -> Callable[[str], Number]:
    return _number(kind, lambda number: low <= number <= high, f"from {low} to {high}")


def above_zero(kind: type[Number]) -> Callable[[str], Number]:
    return _number(kind, lambda number: 0 < number < _HUGE, "above 0, as in 100")


def zero_or_more(text: str) -> int:
    return _number(int, lambda number: 0 <= number < _HUGE, "that is 0 or more")(text)


def any_whole_number(text: str) -> int:
    return _number(int, lambda number: True, "such as 7")(text)


def _number(kind: type[Number], fits: Callable[[Number], bool], which: str) -> Callable[[str], Number]:
    """The `type` of a flag that takes a number."""

    def read(text: str) -> Number:
        with suppress(ValueError):
            if fits(number := kind(text)):
                return number
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"give {noun} {which}")

    return read


def no_quest_in(folder: Path) -> QuestError:
    *others, last = QUEST_EXTENSIONS
    return QuestError(f'there is no quest in "{folder}"; their names end in {", ".join(others)} or {last}')
