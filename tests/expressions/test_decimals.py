import operator
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questml.expressions import parse_expression
from questml.expressions.compiling import Compiler
from questml.expressions.operators import ARITHMETIC
from questml.expressions.scope import Scope
from tests.playing import holds, printed

ON_PAPER = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def decimals(digits):
    whole = st.integers(1 - 10**digits, 10**digits - 1).filter(bool)
    return st.builds(lambda number, places: Decimal(number).scaleb(-places), whole, st.integers(0, digits))


def number(text):
    return Compiler("").compile(parse_expression(text)).number(Scope())


@given(decimals(7), decimals(7))
def test_short_decimals_come_out_as_on_paper(one, other):
    for sign, compute in ON_PAPER.items():
        right = float(compute(Fraction(one), Fraction(other)))
        assert number(f"({one:f}) {sign} ({other:f})") == ARITHMETIC[sign](float(one), float(other)) == right


@given(st.lists(st.integers(-(10**13), 10**13), min_size=1, max_size=50))
def test_cents_never_drift(cents):
    assert number(" + ".join(f"{Decimal(each).scaleb(-2):f}" for each in cents)) == sum(cents) / 100


@given(decimals(3), st.integers(-5, 5))
def test_whole_powers_come_out_as_on_paper(base, exponent):
    assert number(f"({base:f}) ^ {exponent}") == float(Fraction(base) ** exponent)


@given(st.integers(-(2**52), 2**52), st.integers(-(2**52), 2**52))
def test_whole_numbers_stay_exact(one, other):
    assert (number(f"{one} + {other}"), number(f"{one} - {other}")) == (one + other, one - other)
    assert number(f"{one >> 26} * {other >> 26}") == (one >> 26) * (other >> 26)


@pytest.mark.parametrize(
    "check",
    ["1 / 3 * 3 = 1", "1 / 3 + 2 / 3 = 1", "1 / 3 <> 0.333333333333333", "0.3 / 0.1 = 3", "1.15 * 10 \\ 1 = 12"],
)
def test_true_check(check):
    assert holds(check)


def test_three_sweets_use_up_the_purse():
    buy = "<if check='[purse] >= 0.10'><number name='purse' value='[purse] - 0.10'/></if><else/>"
    assert (
        printed("[purse] {if [purse], 'left', 'spent'}", "<number name='purse' value='0.30'/>" + buy * 3) == "0 spent"
    )
