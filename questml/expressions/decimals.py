"""Arithmetic in which short decimals come out as on paper: 0.3 - 0.1 is 0.2, which it is not in binary.

A number is short if it is the double nearest to a decimal of up to 15 digits. Short operands are scaled to whole
numbers, on which doubles are exact, so only the result is rounded. For others, such as 1 / 3, plain doubles are kept.
The published page takes the same steps.
"""

from questml.expressions.power import positive_power

_SHORT = 1e15
_LARGEST_EXACT_SCALE = 1e22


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
        digits, unit = (positive_power(each, abs(exponent)) for each in (round(base * scale), scale))
        if max(digits, unit) <= _SHORT:
            return digits / unit if exponent > 0 else unit / digits
    return positive_power(base, exponent)
