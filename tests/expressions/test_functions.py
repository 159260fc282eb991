"""Each row of the table is true of its function, and is known wherever it has to be."""

import re
from pathlib import Path
from random import Random
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questml import Game, loads
from questml.analysis import survey
from questml.expressions import nodes, parse_template
from questml.expressions.functions import CALLABLE, FUNCTIONS
from questml.expressions.intervals import SAFE_LENGTH, SAFE_SIZE, arithmetic, constant
from questml.expressions.operators import ARITHMETIC, PRECEDENCE, BinaryOperator, UnaryOperator
from questml.expressions.values import Fault, as_number, as_text, caseless, checked
from questml.languages import language_named
from questml.model.steps import expressions_of
from tests.generated import _Author
from tests.verifying.small_quests import Writer

NUMBERS = st.integers(-5000, 5000).map(lambda cents: cents / 100) | st.floats(-99, 99) | st.sampled_from([1e9, 1e17])
VALUES = NUMBERS | st.sampled_from([None, True, "", "a Key", "key", "has", " 2.5"])


class Bag:
    def true_states(self):
        return ["has key", "lit"]

    def label(self, key):
        return ""

    def language(self):
        return language_named("en")


def holds_value(bounds, value):
    number = as_number(value)
    is_listed = not isinstance(value, str) or bounds.texts is None or value in bounds.texts
    return bounds.low <= number <= bounds.high and (number.is_integer() or not bounds.whole) and is_listed


@given(st.lists(VALUES, min_size=3, max_size=3))
def test_each_function_gives_and_fails_as_its_row_says(values):
    for name, row in FUNCTIONS.items():
        assert (row.compute is None) == (row.form in ("die", "branch"))
        if row.compute is None:
            continue
        arguments = [values[0], 2.0, 1.0] if name == "format" else values[: min(row.most, 3)]
        ranges = [constant(each) for each in arguments]
        try:
            result = row.compute(*[Bag()] * (row.form in ("states", "language")), *arguments)
        except Fault:
            is_long = row.lengthens and row.gives(*ranges).length > SAFE_LENGTH
            assert is_long or any(each.size > SAFE_SIZE for each in ranges[row.numbers]), name
        else:
            assert holds_value(row.gives(*ranges), result), name
            assert row.text_use != "case" or caseless(result) == caseless(as_text(arguments[0]))


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        ("{round 2.675, 2} {round 1.005, 2} {round 2.5} {round -2.5} {round -0.4}", "2.68 1.01 3 -3 0"),
        ("{round 9.96, 1} {round 55, -1} {round 55, -2} {round 55, -9} {round 1.5, 999}", "10 60 100 0 1.5"),
        ("{min 3, '1', 2} {max -3, [unset]}", "1 0"),
        ("{capital 'élan vital'} {capital '«oui»'} {capital '3 keys'}{capital ''}", "Élan vital «Oui» 3 keys"),
        ("{count 'HAS'}: {list 'has '}; {list 'has a'}", "3: rope, a lamp and map; lamp"),
        ("{count 'ha'}{list 'ha'} {list 'ha', 'nothing'}", "0 nothing"),
    ],
)
def test_what_calls_show(call, shown):
    states = "".join(f"    _ {name}\n" for name in ("has rope", "hasty", "has a lamp", "has map"))
    assert Game(loads(f"start\n{states}    ---\n        {call}\n")).scene.text == shown


@pytest.mark.parametrize(("number", "shown"), [(2.675, "02.68"), (7.0, "07.00"), (-0.001, "00.00"), (-9.999, "-10.00")])
def test_format_with_decimals(number, shown):
    assert FUNCTIONS["format"].compute(number, 2.0, 2.0) == shown


@given(st.lists(NUMBERS, min_size=4, max_size=4))
def test_arithmetic_stays_within_its_range(numbers):
    for operator, compute in ARITHMETIC.items():
        for others in (numbers[:2], numbers[2:]):
            left, right = (constant(one).joined(constant(other)) for one, other in zip(numbers, others, strict=False))
            try:
                result = checked(compute(*numbers[:2]))
            except Fault:
                continue
            assert holds_value(arithmetic(operator, left, right), result), operator


def functions_in(expressions):
    return {node.function for each in expressions for node in nodes.walk(each) if isinstance(node, nodes.Call)}


def expressions_in(sources, kind):
    stations = (station for source in sources for station in survey(loads(source, kind)).stations)
    return [each for station in stations for node in station.nodes for each in expressions_of(node)]


def test_generated_quests_use_every_function_operator_and_kind_of_node():
    found = expressions_in((_Author(Random(seed).randbytes(1000)).quest() for seed in range(150)), "qml")
    parts = [node for each in found for node in nodes.walk(each)]
    assert functions_in(found) == set(FUNCTIONS)
    assert set(map(type, parts)) == set(get_args(nodes.Expression))
    assert {node.operator for node in parts if isinstance(node, nodes.Unary | nodes.Binary)} == set(PRECEDENCE)


def test_small_quests_use_every_function():
    writers = [Writer(Random(seed)) for seed in range(40)]
    for writer in writers:
        writer.features.add("functions")
    assert functions_in(expressions_in(map(Writer.quest, writers), "ql")) == set(CALLABLE)


def test_the_types_of_operators_name_all_that_are_parsed():
    binary = {name for group in get_args(BinaryOperator) for name in get_args(group)}
    assert binary | set(get_args(UnaryOperator)) == set(PRECEDENCE)


@pytest.mark.parametrize("name", CALLABLE)
def test_each_function_has_an_example_and_is_in_the_manual(name):
    manual = (Path(__file__).parents[2] / "docs/reference/expressions.md").read_text(encoding="utf-8")
    assert functions_in([parse_template(CALLABLE[name].example)]) == {name}
    assert re.search(rf"^\| `[^`]*\{{{name} ", manual, re.MULTILINE)
