import pytest
from hypothesis import given
from hypothesis import strategies as st

from questml import ReadError, loads
from questml.formats import FORMATS
from tests.formats.helpers import convert, model
from tests.generated import HOSTILE, SPACES, WORDS, long_quests, moves, plain_quests, quests, transcript


@pytest.mark.parametrize("strategy", [quests, long_quests])
@given(st.data(), moves)
def test_a_quest_survives_the_way_through_ql(strategy, data, moves):
    qml = data.draw(strategy())
    ql = convert(qml, "qml", "ql")
    back = convert(ql, "ql", "qml")

    assert model(ql, "ql") == model(qml, "qml") == model(back, "qml")
    assert transcript(loads(back, "qml"), moves) == transcript(loads(qml, "qml"), moves)
    assert convert(back, "qml", "ql") == ql
    for text, format in ((qml, "qml"), (ql, "ql")):
        formatted = convert(text, format, format)
        assert model(formatted, format) == model(qml, "qml")
        assert convert(formatted, format, format) == formatted


@pytest.mark.parametrize("format", ["plot", "gamebook"])
@given(plain_quests(), moves)
def test_a_plain_quest_plays_the_same_in_a_plain_format(format, qml, moves):
    written = convert(qml, "qml", format)

    assert transcript(loads(written, format), moves) == transcript(loads(qml, "qml"), moves)
    assert convert(written, format, format) == written
    assert model(convert(written, format, "ql"), "ql") == model(written, format)


PIECES = [
    *HOSTILE,
    *WORDS,
    *SPACES,
    "\n",
    "\n    ",
    "\n        ",
    "start",
    "+ ",
    "<>",
    "{first ",
    "{if ",
    ":",
    "<quest>",
    "</quest>",
    "<about/>",
    "\0",
]


@pytest.mark.parametrize("format", FORMATS)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_is_read_or_refused_with_a_position(format, text):
    try:
        assert model(text, format).stations
    except ReadError as error:
        for diagnostic in error.diagnostics:
            assert 1 <= diagnostic.location.line <= sum(map(text.count, "\n\r\v\u2028\u2029")) + 1
            assert diagnostic.location.column >= 1
            assert diagnostic.message
