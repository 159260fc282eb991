from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questml import TurnError
from questml.expressions import (
    ExpressionError,
    escape_template,
    parse_expression,
    parse_template,
    placeholder_spans,
    plain_text,
)
from questml.expressions.grammar import parse_shape
from questml.expressions.nodes import Literal
from tests.playing import printed

PIECES = [*"[]{}()<>'\"‘’,!=&+-# 1a", "<random", "{if ", "{visits(", "not ", " verbose", "number ", "lower", "true"]
noise = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("text", "marked", "cure"),
    [
        ("silver coins + 1", "silver coins", "[silver coins]"),
        ("[a] = yes and [b]", "yes", "'yes'"),
        ("3 *", "*", "a value is missing"),
        ("[a] grater 1", "grater", '"greater"'),
        ("[a] [b]", "[b]", "an operator"),
        ("(1 + 2", "2", "add )"),
        ("1 + 2)", ")", "pairs"),
        ("1,5", ",", "point"),
        ("[a + 1", "[", "end it with ]"),
        ("'a", "'", "end it with '"),
        ("{rendom 1, 2}", "rendom", "did you mean random"),
        ("{random 6}", "random", "takes 2 arguments, not 1"),
        ("{random(1, 6)}", ",", "no round brackets"),
        ("1,5 + {random", ",", "point"),
        ("random 1, 6", "random", "in braces"),
        ("1 + #", "#", "a value such as"),
        ("(" * 33 + "1" + ")" * 33, "(", "limit: brackets"),
        ("[" * 40 + "a" + "]" * 40, "[", "limit: brackets"),
        ("1" + " + 1" * 201, "+", "limit: operators"),
    ],
)
def test_an_error_marks_the_fault_and_names_the_cure(text, marked, cure):
    with pytest.raises(ExpressionError) as caught:
        parse_expression(text)
    assert text[caught.value.start : caught.value.end] == marked
    assert cure in caught.value.message


@pytest.mark.parametrize("prose", ["{if only}", "{lower deck's rats}", "{upper}"])
def test_prose_that_starts_like_a_call_is_told_how_to_stay_prose(prose):
    with pytest.raises(ExpressionError, match=r"write \{\{"):
        parse_template(prose)


def test_spelling_does_not_count_but_kind_does():
    assert parse_expression("![a]&&[b]=>1") == parse_expression("NOT [a] and ([b] greater equal 1.0)")
    assert parse_expression("true") != parse_expression("1")


def test_expressions_of_one_shape_are_parsed_once():
    parse_expression("[a] * 2 - 3 * [b] mod 7")
    before = parse_shape.cache_info().misses
    assert parse_expression("1 * 'x' - [y] * 4 mod [z]").operator == "-"
    assert parse_shape.cache_info().misses == before


def test_threads_can_parse_at_once():
    texts = ["1" + " - 1" * count for count in range(1, 40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(parse_expression, texts)) == [parse_expression(text) for text in texts]


@given(noise)
def test_any_text_is_parsed_or_refused_at_a_place_in_it(text):
    for parse in (parse_expression, parse_template):
        try:
            assert parse(text) == parse(text)
        except ExpressionError as error:
            assert 0 <= error.start <= error.end <= len(text)
    edges = [edge for span in placeholder_spans(text) for edge in span]
    assert edges == sorted(edges)


@given(noise)
def test_escaped_text_prints_itself(text):
    assert parse_template(escape_template(text)) == Literal(text)
    assert plain_text(escape_template(text)) == text


@pytest.mark.parametrize("template", ["{if true, N}", "{upper N}", "{lower 'code ' & N}", "{lower N & ''}"])
def test_a_number_too_large_to_be_exact_is_never_printed(template):
    assert printed(template.replace("N", "9007199254740992")).endswith("9007199254740992")
    with pytest.raises(TurnError, match="too large"):
        printed(template.replace("N", "12345678901234567890"))


def test_a_number_too_large_to_be_exact_still_serves_as_a_bound():
    setup = '<number name="n" value="5" max="99999999999999999999"/>'
    assert printed("{if [n] < 99999999999999999999, [n]}", setup) == "5"


@given(
    st.lists(st.sampled_from(["[gold]", "[n verbose]", "[qmlDay ]", "[visits(a)]", "[", "]", " ", "a"])).map("".join)
)
def test_names_are_read_alike_with_and_without_a_call_before_them(text):
    alone, after_call = parse_template(f"-{text}"), parse_template(f"{{upper 'a'}}-{text}")
    assert after_call.parts[1:] == getattr(alone, "parts", (alone,))
