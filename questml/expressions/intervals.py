"""Bounds on a value, and what arithmetic makes of them. The table of functions says in these terms what each gives."""

import math
from typing import NamedTuple, assert_never

from questml import limits
from questml.expressions.operators import ArithmeticOperator
from questml.expressions.values import Value, as_number, as_text

INFINITY = math.inf

# What passes a limit only by repeated adding is no fault, so sizes and lengths assume no more repeats than these.
ADDITIONS = 1e6
APPENDINGS = 20
# Up to these, nothing fails. Both leave room for sizes and lengths being rough.
SAFE_SIZE = 1e15
SAFE_LENGTH = limits.TURN_TEXT.most / limits.JUMPS.most
NUMBER_LENGTH = 25
LINE_LENGTH = 200
MOST_LISTED = 1000


class ValueRange(NamedTuple):
    """As a number, the value is from `low` to `high`. `texts` has the strings that it may be; None stands for any.

    `size` and `length` are how large and how long it gets, short of repeated adding.
    """

    low: float
    high: float
    whole: bool
    size: float
    length: float = NUMBER_LENGTH
    texts: frozenset[str] | None = frozenset()

    def joined(self, other: "ValueRange") -> "ValueRange":
        texts = None if self.texts is None or other.texts is None else self.texts | other.texts
        return ValueRange(
            min(self.low, other.low),
            max(self.high, other.high),
            self.whole and other.whole,
            max(self.size, other.size),
            max(self.length, other.length),
            texts if texts is None or len(texts) <= MOST_LISTED else None,
        )

    def as_number(self) -> "ValueRange":
        return ValueRange(self.low, self.high, self.whole, self.size)

    def negated(self) -> "ValueRange":
        return ValueRange(-self.high, -self.low, self.whole, self.size)

    def plus(self, other: "ValueRange") -> "ValueRange":
        whole = self.whole and other.whole
        one, two = (self, other) if whole else (self.loosened(), other.loosened())
        return ValueRange(one.low + two.low, one.high + two.high, whole, self.size + other.size)

    def loosened(self) -> "ValueRange":
        """With room for the last bits, in which arithmetic on short decimals differs from that on doubles."""
        low, high = (end * (1 + math.copysign(1e-15, end) * way) for end, way in ((self.low, -1), (self.high, 1)))
        return self._replace(low=low, high=high)


UNSET_RANGE = ValueRange(0, 0, True, 0)
TRUTH_RANGE = ValueRange(0, 1, True, 1)
COUNT_RANGE = ValueRange(0, INFINITY, True, ADDITIONS)
ANY_NUMBER = ValueRange(-INFINITY, INFINITY, False, INFINITY)


def any_text(length: float) -> ValueRange:
    return ANY_NUMBER._replace(length=length, texts=None)


def constant(value: Value) -> ValueRange:
    number, texts = as_number(value), frozenset([value] if isinstance(value, str) else [])
    result = ValueRange(number, number, number.is_integer(), abs(number)) if math.isfinite(number) else ANY_NUMBER
    return result._replace(length=len(as_text(value)), texts=texts)


def times(one: float, other: float) -> float:
    return one * other if one and other else 0.0


def arithmetic(operator: ArithmeticOperator, left: ValueRange, right: ValueRange) -> ValueRange:
    whole = left.whole and right.whole
    loose = left if whole else left.loosened()
    reach, is_positive = max(-loose.low, loose.high), left.low >= 0 and (right.low >= 0 or operator == "mod")
    match operator:
        case "+" | "-":
            return left.plus(right if operator == "+" else right.negated())
        case "*":
            corners = [times(one, other) for one in loose[:2] for other in right[:2]]
            return ValueRange(min(corners), max(corners), whole, times(left.size, right.size))
        case "^":
            is_small = right.low == right.high and right.whole and 0 <= right.low <= 8 and left.size <= SAFE_SIZE
            return ANY_NUMBER._replace(size=max(left.size, 1) ** right.low) if is_small else ANY_NUMBER
        case "/":
            nearest_zero = max(right.low, -right.high, 1 if right.whole else 0)
            reach, size = (reach / nearest_zero, left.size / nearest_zero) if nearest_zero else (INFINITY, INFINITY)
        case "mod":
            reach, size = rounded_up(max(-right.low, right.high)), right.size
        case "\\":
            reach, size = rounded_up(reach), left.size
        case _:
            assert_never(operator)
    return ValueRange(0 if is_positive else -reach, reach, operator != "/", size)


def rounded_up(number: float) -> float:
    return float(math.ceil(number)) if math.isfinite(number) else number
