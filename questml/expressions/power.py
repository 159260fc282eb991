"""Powers in whole-number arithmetic.

The last bit of `pow` differs between C libraries and browsers, and a quest can compare it. This gives the nearest
double everywhere; the published page takes the same steps.
"""

import math

_BITS = 160
_ONE = 1 << _BITS


def _logarithm(fixed: int) -> int:
    """Of a number from 1 to 2, by the series of artanh."""
    term = ((fixed - _ONE) << _BITS) // (fixed + _ONE)
    square, total, odd = term * term >> _BITS, 0, 1
    while term:
        total, term, odd = total + term // odd, term * square >> _BITS, odd + 2
    return 2 * total


_LOG_2 = _logarithm(2 * _ONE)


def positive_power(base: float, exponent: float) -> float:
    """For a base above 0. A result above 2^64 is infinite, and one below 2^-1000 is 0."""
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
