"""The functions that a quest can call, in one table. No other module knows one by its name."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from questml.expressions.intervals import (
    INFINITY,
    LINE_LENGTH,
    NUMBER_LENGTH,
    TRUTH_RANGE,
    ValueRange,
    any_text,
    constant,
    rounded_up,
    times,
)
from questml.expressions.values import Value, as_number, as_text, caseless, checked, checked_length, prefix_key, whole

_WORD_END = re.compile(r"""[\s.!?,;:"'()\[\]{}]+""")


class Function(NamedTuple):
    """All that the parser, the engine and the analyses know of a function."""

    example: str
    fewest: int
    most: float  # INFINITY for any number of arguments.
    # The range of its result, from those of its arguments.
    gives: Callable[..., ValueRange]
    # Its result, from the values of its arguments. It raises a Fault only as `numbers` and `lengthens` say.
    compute: Callable[..., Value] | None = None
    # `values`: `compute` needs nothing else. `states`: it first gets the keys of the true states, in their order, and
    # looks only at those that start with its first argument. `die`: a roll between its two arguments. `branch`: the
    # first argument picks the one other that is worked out. The last two have no `compute`.
    form: Literal["values", "states", "die", "branch"] = "values"
    # The arguments that fail the turn if, as numbers, they are too large.
    numbers: slice = slice(0)
    # Whether short arguments can make a string that passes the limit.
    lengthens: bool = False
    # What becomes of text in its first argument, if it can be followed: it comes out in another `case`, or it is
    # searched for the second argument as a `part` or as a `word`.
    text_use: Literal["case", "part", "word"] | None = None

    @property
    def searches(self) -> bool:
        return self.text_use in ("part", "word")

    @property
    def takes(self) -> str:
        """For a message."""
        more = "" if self.most == self.fewest else " or more" if self.most == INFINITY else f" or {self.most}"
        return f"{self.fewest}{more} argument{'' if self.most == 1 else 's'}"


def _states(true_states: list[str], prefix: Value) -> str:
    start = prefix_key(as_text(prefix))
    return ", ".join(filter(None, [name[len(start) :].strip() for name in true_states if name.startswith(start)]))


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


def _roll_range(one: ValueRange, other: ValueRange) -> ValueRange:
    ends = one.joined(other)
    return ValueRange(-rounded_up(-ends.low), rounded_up(ends.high), True, ends.size)


def _branch_range(check: ValueRange, then: ValueRange, otherwise: ValueRange | None = None) -> ValueRange:
    return then.joined(otherwise or constant(""))


def _search(example: str, compute: Callable[[Value, Value], bool], text_use: Literal["part", "word"]) -> Function:
    return Function(example, 2, 2, lambda *_: TRUTH_RANGE, compute, text_use=text_use)


def _recasing(example: str, change: Callable[[str], str]) -> Function:
    return Function(
        example, 1, 1, lambda text: any_text(text.length), lambda text: change(as_text(text)), text_use="case"
    )


_ALL = slice(None)

# What a quest may write between braces.
CALLABLE = {
    "random": Function("{random 1, 6}", 2, 2, _roll_range, form="die", numbers=_ALL),
    "states": Function("{states 'has'}", 1, 1, lambda _: any_text(5 * LINE_LENGTH), _states, form="states"),
    "if": Function("{if [gold] > 0, 'rich', 'poor'}", 2, 3, _branch_range, form="branch"),
    "contains": _search("{contains [answer], 'key'}", _contains, "part"),
    "containsWord": _search("{containsWord [answer], 'key'}", _contains_word, "word"),
    "verbose": Function("{verbose [day]}", 1, 1, lambda _: any_text(NUMBER_LENGTH), _verbose, numbers=_ALL),
    "lower": _recasing("{lower [name]}", str.lower),
    "upper": _recasing("{upper [name]}", str.upper),
    "repeatString": Function(
        "{repeatString '*', [stars]}",
        2,
        2,
        lambda text, count: any_text(times(text.length, count.size + 1)),
        _repeat,
        numbers=slice(1, 2),
        lengthens=True,
    ),
}
FUNCTIONS = {
    **CALLABLE,
    "format": Function(
        "[day format 00]", 2, 2, lambda _, width: any_text(NUMBER_LENGTH + width.size), _format, numbers=_ALL
    ),
}
