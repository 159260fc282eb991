"""The functions that a quest can call, in one table."""

import re
from collections.abc import Callable
from typing import NamedTuple

from questml.expressions.values import Value, as_number, as_text, caseless, checked, checked_length, whole

_WORD_END = re.compile(r"""[\s.!?,;:"'()\[\]{}]+""")


class Function(NamedTuple):
    """`compute` is None for those that need the game or skip an argument; the compiler builds them."""

    example: str
    fewest: int
    most: int
    compute: Callable[..., Value] | None = None


def _contains(text: Value, part: Value) -> bool:
    return caseless(as_text(part)) in caseless(as_text(text))


def _contains_word(text: Value, word: Value) -> bool:
    wanted = caseless(as_text(word).strip())
    return wanted != "" and wanted in _WORD_END.split(caseless(as_text(text)))


def _verbose(value: Value) -> str:
    number = whole(as_number(value))
    last_digit = 0 if abs(number) % 100 in (11, 12, 13) else abs(number) % 10
    return f"{number}{('th', 'st', 'nd', 'rd')[last_digit if last_digit < 4 else 0]}"


def _repeat(value: Value, count: Value) -> str:
    text, times = as_text(value), max(0, whole(as_number(count)))
    checked_length(len(text) * times)
    return text * times


def _format(value: Value, width: Value) -> str:
    number = checked(as_number(value))
    digits, point, fraction = as_text(abs(number)).partition(".")
    return f"{'-' if number < 0 else ''}{digits.zfill(whole(as_number(width)))}{point}{fraction}"


# What a quest may write between braces.
CALLABLE = {
    "random": Function("{random 1, 6}", 2, 2),
    "states": Function("{states 'has'}", 1, 1),
    "if": Function("{if [gold] > 0, 'rich', 'poor'}", 2, 3),
    "contains": Function("{contains [answer], 'key'}", 2, 2, _contains),
    "containsWord": Function("{containsWord [answer], 'key'}", 2, 2, _contains_word),
    "verbose": Function("{verbose [day]}", 1, 1, _verbose),
    "lower": Function("{lower [name]}", 1, 1, lambda value: as_text(value).lower()),
    "upper": Function("{upper [name]}", 1, 1, lambda value: as_text(value).upper()),
    "repeatString": Function("{repeatString '*', [stars]}", 2, 2, _repeat),
}
FUNCTIONS = {**CALLABLE, "format": Function("[day format 00]", 2, 2, _format)}
