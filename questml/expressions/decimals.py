"""Arithmetic in which short decimals come out as on paper: 0.3 - 0.1 is 0.2, which it is not in binary.

A number is short if it is the double nearest to a decimal of up to 15 digits. Short operands are scaled to whole
numbers, on which doubles are exact, so only the result is rounded. For others, such as 1 / 3, plain doubles are kept.
The published page takes the same steps.
"""

import math

_SHORT = 1e15
_LARGEST_EXACT_SCALE = 1e22
# Powers are worked out in whole numbers, with so many bits after the point.
_BITS = 160
_ONE = 1 << _BITS


def _scale(one: float, other: float = 0.0) -> float:
    """The least power of ten that makes both whole and leaves them short; 0 if there is none."""
    size, scale = max(abs(one), abs(other), 0.1), 1.0
    while size * scale < _SHORT:
        if round(one * scale) / scale == one and round(other * scale) / scale == other:
            return scale
        scale *= 10
    return 0.0


def add(one: float, other: float) -> float:
    scale = _scale(one, other)
    return (round(one * scale) + round(other * scale)) / scale if scale else one + other


def divide(one: float, other: float) -> float:
    scale = _scale(one, other)
    return round(one * scale) / round(other * scale) if scale else one / other


def multiply(one: float, other: float) -> float:
    first, second = _scale(one), _scale(other)
    if (
        0 < first * second <= _LARGEST_EXACT_SCALE
        and abs(digits := round(one * first) * round(other * second)) < _SHORT
    ):
        return digits / (first * second)
    return one * other


def power(base: float, exponent: float) -> float:
    """For a base above 0."""
    if exponent.is_integer() and (scale := _scale(base)) > 1:
        digits, unit = (_nearest_power(each, abs(exponent)) for each in (round(base * scale), scale))
        if max(digits, unit) <= _SHORT:
            return digits / unit if exponent > 0 else unit / digits
    return _nearest_power(base, exponent)


def _logarithm(fixed: int) -> int:
    """Of a number from 1 to 2, by the series of artanh."""
    term = ((fixed - _ONE) << _BITS) // (fixed + _ONE)
    square, total, odd = term * term >> _BITS, 0, 1
    while term:
        total, term, odd = total + term // odd, term * square >> _BITS, odd + 2
    return 2 * total


_LOG_2 = _logarithm(2 * _ONE)


def _nearest_power(base: float, exponent: float) -> float:
    """The nearest double, where the last bit of `pow` differs between C libraries and browsers.

    A result above 2^64 is infinite, and one below 2^-1000 is 0.
    """
    top, bottom = base.as_integer_ratio()
    size = top.bit_length()
    logarithm = _logarithm((top << _BITS) >> (size - 1)) + (size - bottom.bit_length()) * _LOG_2
    top, bottom = exponent.as_integer_ratio()
    twos, rest = divmod(logarithm * top // bottom, _LOG_2)
    if not -1000 <= twos < 64:
        return 0.0 if twos < 0 else math.inf
    total, term, count = 0, _ONE, 1
    while term:
        total, term, count = total + term, (term * rest >> _BITS) // count, count + 1
    return math.ldexp(total / _ONE, twos)
