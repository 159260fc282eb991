from hypothesis import assume, given, settings
from hypothesis import strategies as st

from questml.expressions.functions import FUNCTIONS
from questml.expressions.values import compare, is_true
from questml.verifying.reduction.facts import TRUTH, Question
from questml.verifying.search.answers import answers, first_uncovered

texts = st.lists(st.sampled_from(["a", "B", "ab", " ", ".", "0", "1", "-", "false", "true", "~"]), max_size=5).map(
    "".join
)
numbers = st.sampled_from([0.0, 1.0, 10.0, -1.0, 0.1, 1.1, 1e15, 1e-9])
constants = st.lists(st.one_of(texts, numbers, st.sampled_from([None, True])), min_size=1, max_size=2).map(tuple)
comparisons = st.one_of(
    st.builds(Question, st.just("equal"), constants),
    st.builds(Question, st.just("order"), st.tuples(numbers | st.sampled_from([None, True, "1.0"]))),
    st.just(TRUTH),
)
searches = st.builds(Question, st.sampled_from(["contains", "containsWord", "equal"]), st.tuples(texts))


def replies(text, questions):
    ask = {
        "equal": lambda constant: compare(text, constant) == 0,
        "order": lambda constant: compare(text, constant),
        "contains": lambda constant: FUNCTIONS["contains"].compute(text, constant),
        "containsWord": lambda constant: FUNCTIONS["containsWord"].compute(text, constant),
    }
    return [is_true(text) if each is TRUTH else [*map(ask[each.kind], each.constants)] for each in questions]


@settings(max_examples=settings().max_examples * 2)
@given(st.lists(comparisons, max_size=4) | st.lists(searches, max_size=4), st.lists(texts, min_size=15, max_size=15))
def test_whatever_is_typed_plays_like_one_of_the_answers(questions, typed):
    assume(first_uncovered(questions) is None)
    covered = [replies(answer, questions) for answer in answers(questions)]
    for text in typed:
        assert replies(text.strip(), questions) in covered, text


def test_the_first_answer_is_wrong_even_if_that_is_the_password():
    assert answers([Question("equal", ("Wrong",))]) == ["xyzzy", "Wrong"]
