"""The operators: how each is spelt, how tightly it binds, and what the arithmetic ones compute."""

import math
import operator
from collections.abc import Callable
from typing import Literal

from questml.expressions import decimals
from questml.expressions.values import Fault, checked, whole

# Whatever gives operators a meaning matches on these, so that mypy names each place that a new one is missing from.
ArithmeticOperator = Literal["+", "-", "*", "/", "\\", "mod", "^"]
BinaryOperator = ArithmeticOperator | Literal["&", "=", "<>", "<", ">", "<=", ">=", "and", "or", "xor"]
UnaryOperator = Literal["negate", "plus", "not"]

# From the loosest to the tightest. `negate` and `plus` are the signs.
_LEVELS = ("xor", "or", "and", "not", "= <> < > <= >=", "&", "+ -", "mod", "\\", "* /", "negate plus", "^")
PRECEDENCE = {name: level for level, names in enumerate(_LEVELS) for name in names.split()}

PREFIXES = {"-": "negate", "+": "plus", "not": "not", "!": "not"}
RELATIONS = {
    **dict.fromkeys(("=", "==", "equal"), "="),
    **dict.fromkeys(("<", "lower", "below"), "<"),
    **dict.fromkeys((">", "greater", "above"), ">"),
}
# Two relations side by side, in either order, make one.
RELATION_PAIRS = {"<=": "<=", "=<": "<=", ">=": ">=", "=>": ">=", "<>": "<>", "><": "<>", "==": "="}
INFIXES = {
    **{name: name for name in ("xor", "or", "and", "&", "+", "-", "mod", "\\", "*", "/", "^")},
    "&&": "and",
    "||": "or",
    "!=": "<>",
}

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


def _divisor(number: float) -> float:
    if number == 0:
        raise Fault("division by zero; check that the right side is not 0 before dividing by it")
    return number


def _divide(left: float, right: float) -> float:
    return decimals.divide(left, _divisor(right))


def _remainder(left: float, right: float) -> float:
    return math.fmod(whole(left), _divisor(whole(right)))


def _divide_whole(left: float, right: float) -> float:
    return (whole(left) - _remainder(left, right)) / whole(right)


def _power(base: float, exponent: float) -> float:
    if checked(base) == 0 and checked(exponent) < 0:
        _divisor(base)
    if checked(exponent) == 0 or base == 0:
        return 1.0 if exponent == 0 else 0.0
    if base < 0 and not exponent.is_integer():
        raise Fault("a negative number to a fractional power is not a real number")
    size = decimals.power(abs(base), exponent)
    return -size if base < 0 and exponent % 2 else size


DIVISIONS = ("/", "\\", "mod")

# The caller checks the range of the result.
ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": decimals.add,
    "-": lambda left, right: decimals.add(left, -right),
    "*": decimals.multiply,
    "/": _divide,
    "\\": _divide_whole,
    "mod": _remainder,
    "^": _power,
}
