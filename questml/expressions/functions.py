"""The functions that a quest can call, in one table. No other module knows one by its name."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from questml.expressions.intervals import (
    COUNT_RANGE,
    INFINITY,
    LINE_LENGTH,
    NUMBER_LENGTH,
    TRUTH_RANGE,
    UNSET_RANGE,
    ValueRange,
    any_text,
    constant,
    rounded_up,
    times,
)
from questml.expressions.scope import Scope
from questml.expressions.values import (
    Value,
    as_number,
    as_text,
    caseless,
    checked,
    checked_length,
    name_key,
    prefix_key,
    whole,
)

_WORD_END = re.compile(r"[\s.!?,;:()\[\]{}]+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Function(NamedTuple):
    """All that the parser, the engine and the analyses know of a function."""

    example: str
    fewest: int
    most: float  # INFINITY for any number of arguments.
    # The range of its result, from those of its arguments.
    gives: Callable[..., ValueRange]
    # Its result, from the values of its arguments. It raises a Fault only as `numbers` and `lengthens` say.
    compute: Callable[..., Value] | None = None
    # `values`: `compute` needs nothing else. `states`: it first gets the Scope, and of all that changes there looks
    # only at the true states that start with its first argument. `language`: it first gets the Scope, for its
    # language alone. `die`: a roll between its two arguments. `branch`: the first argument picks the one other that is
    # worked out. The last two have no `compute`.
    form: Literal["values", "states", "language", "die", "branch"] = "values"
    # The arguments that fail the turn if, as numbers, they are too large.
    numbers: slice = slice(0)
    # Whether short arguments can make a string that passes the limit.
    lengthens: bool = False
    # What becomes of text in its first argument, if it can be followed: it comes out in another `case`, or it is
    # searched for the second argument as a `part` or as a `word`.
    text_use: Literal["case", "part", "word"] | None = None
    # Whether its result is its first argument over again, so that a translation of that one serves.
    passes_text: bool = False
    # The prover has a formula for these. Of any other function of unknown values, it knows only what that `gives`.
    formula: Literal["min", "max", "round", "count"] | None = None

    @property
    def searches(self) -> bool:
        return self.text_use in ("part", "word")

    @property
    def takes(self) -> str:
        """For a message."""
        more = "" if self.most == self.fewest else " or more" if self.most == INFINITY else f" or {self.most}"
        return f"{self.fewest}{more} argument{'' if self.most == 1 else 's'}"


def _states(scope: Scope, prefix: Value) -> str:
    start = prefix_key(as_text(prefix))
    return ", ".join(
        filter(None, [name[len(start) :].strip() for name in scope.true_states() if name.startswith(start)])
    )


def _labels_after(scope: Scope, word: Value) -> list[str]:
    start = f"{name_key(as_text(word))} ".lstrip()
    return [scope.label(name) or name[len(start) :] for name in scope.true_states() if name.startswith(start)]


def _list(scope: Scope, word: Value, otherwise: Value = "") -> str:
    return scope.language().listed(_labels_after(scope, word) or [as_text(otherwise)])


def _capital(value: Value) -> str:
    return _LETTER_OR_DIGIT.sub(lambda first: first[0].upper(), as_text(value), count=1)


def _contains(text: Value, part: Value) -> bool:
    return caseless(as_text(part)) in caseless(as_text(text))


def _contains_exactly(text: Value, part: Value) -> bool:
    return as_text(part) in as_text(text)


def _contains_word(text: Value, word: Value) -> bool:
    """Quotes end a word too, but the wanted one may hold some, as O'Neil does."""
    words, wanted = (caseless(each).replace('"', "'") for each in (as_text(text), as_text(word).strip()))
    return wanted.strip("'") != "" and any(f"'{wanted}'" in f"'{each}'" for each in _WORD_END.split(words))


def _verbose(scope: Scope, value: Value) -> str:
    return scope.language().ordinal(whole(as_number(value)))


def _repeat(value: Value, count: Value) -> str:
    text, times = as_text(value), max(0, whole(as_number(count)))
    checked_length(len(text) * times)
    return text * times


def _round(value: Value, places: Value = 0.0) -> float:
    """By the digits that it prints with, as 2.675 is a little less in binary."""
    number = checked(as_number(value))
    before, _, fraction = as_text(abs(number)).partition(".")
    kept = min(whole(as_number(places)), len(fraction))
    digits, end = f"0{before}{fraction}0", 1 + len(before) + kept
    size = float(f"{int(digits[:end]) + (digits[end] >= '5')}e{-kept}") if end > 0 else 0.0
    return checked(0.0 - size if number < 0 else size)


def _format(value: Value, width: Value, places: Value = None) -> str:
    number = checked(as_number(value)) if places is None else _round(value, places)
    digits, _, fraction = as_text(abs(number)).partition(".")
    fraction = fraction.ljust(whole(as_number(places)), "0")
    return f"{'-' if number < 0 else ''}{digits.zfill(whole(as_number(width)))}{fraction and '.'}{fraction}"


def _round_range(value: ValueRange, places: ValueRange = UNSET_RANGE) -> ValueRange:
    low, high = -rounded_up(-value.low), rounded_up(value.high)
    if places.low < 0:  # To tens or more, a number can vanish or double.
        low, high = min(0, 2 * low), max(0, 2 * high)
    return ValueRange(low, high, value.whole or places.high <= 0, (value.size + 1) * (2 if places.low < 0 else 1))


def _extreme(example: str, pick: Callable[..., float]) -> Function:
    def gives(*ranges: ValueRange) -> ValueRange:
        low, high = pick(each.low for each in ranges), pick(each.high for each in ranges)
        return ValueRange(low, high, all(each.whole for each in ranges), max(each.size for each in ranges))

    return Function(
        example,
        2,
        INFINITY,
        gives,
        lambda *values: checked(pick(map(as_number, values))),
        numbers=_ALL,
        formula="min" if pick is min else "max",
    )


def _roll_range(one: ValueRange, other: ValueRange) -> ValueRange:
    ends = one.joined(other)
    return ValueRange(-rounded_up(-ends.low), rounded_up(ends.high), True, ends.size)


def _branch_range(check: ValueRange, then: ValueRange, otherwise: ValueRange | None = None) -> ValueRange:
    return then.joined(otherwise or constant(""))


def _search(example: str, compute: Callable[[Value, Value], bool], text_use: Literal["part", "word"]) -> Function:
    return Function(example, 2, 2, lambda *_: TRUTH_RANGE, compute, text_use=text_use)


def _recasing(example: str, change: Callable[[str], str]) -> Function:
    row = Function(example, 1, 1, lambda text: any_text(text.length), lambda text: change(as_text(text)))
    return row._replace(text_use="case", passes_text=True)


_ALL = slice(None)

# What a quest may write between braces.
CALLABLE = {
    "random": Function("{random 1, 6}", 2, 2, _roll_range, form="die", numbers=_ALL),
    "states": Function("{states 'has'}", 1, 1, lambda _: any_text(5 * LINE_LENGTH), _states, form="states"),
    "if": Function("{if [gold] > 0, 'rich', 'poor'}", 2, 3, _branch_range, form="branch"),
    "contains": _search("{contains [answer], 'key'}", _contains, "part"),
    "containsWord": _search("{containsWord [answer], 'key'}", _contains_word, "word"),
    "containsExactly": Function("{containsExactly [answer], 'Key'}", 2, 2, lambda *_: TRUTH_RANGE, _contains_exactly),
    "verbose": Function("{verbose [day]}", 1, 1, lambda _: any_text(NUMBER_LENGTH), _verbose, "language", _ALL),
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
        passes_text=True,
    ),
    "round": Function("{round [price], 2}", 1, 2, _round_range, _round, numbers=_ALL, formula="round"),
    "min": _extreme("{min [health], 10}", min),
    "max": _extreme("{max [health], 0}", max),
    "count": Function(
        "{count 'has'}",
        1,
        1,
        lambda _: COUNT_RANGE,
        lambda *given: float(len(_labels_after(*given))),
        form="states",
        formula="count",
    ),
    "list": Function(
        "{list 'has', 'nothing'}",
        1,
        2,
        lambda _, otherwise=UNSET_RANGE: any_text(max(5 * LINE_LENGTH, otherwise.length)),
        _list,
        form="states",
    ),
    "capital": Function("{capital [name]}", 1, 1, lambda text: any_text(text.length + 2), _capital, passes_text=True),
}
FUNCTIONS = {
    **CALLABLE,
    "format": Function(
        "[day format 00]",
        2,
        3,
        lambda _, *lengths: any_text(NUMBER_LENGTH + sum(each.size for each in lengths)),
        _format,
        numbers=_ALL,
    ),
}
