"""Wrapping, tables and colours."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from questml.engine.layout import Cell, Line, Span, Table
from questml.terminal.screen.colours import style_of_css
from questml.terminal.screen.rows import Piece, wrap
from questml.terminal.screen.tables import table_rows


def texts(rows):
    return ["".join(piece.text for piece in row) for row in rows]


def table(rows, width):
    cells = tuple(tuple(Cell(Line((Span(text),)), False, *spans) for text, *spans in row) for row in rows)
    return texts(table_rows(Table(Line(()), cells), width, lambda line: [Piece(line.text)]))


def test_wide_and_combining_characters_are_measured():
    assert texts(wrap([Piece("猫である。名前")], 8)) == ["猫であ", "る。名前"]
    assert texts(wrap([Piece("cafe\u0301 ole\u0301 no")], 8)) == ["cafe\u0301 ole\u0301", "no"]


def test_a_word_in_two_styles_stays_whole():
    assert wrap([Piece("an un"), Piece("likely", "bold")], 9) == [[Piece("an")], [Piece("un"), Piece("likely", "bold")]]


@given(st.lists(st.text(st.sampled_from("ab -猫。é"), max_size=20), max_size=5), st.integers(2, 20))
def test_wrapping_fits_and_keeps_each_letter_with_its_style(parts, width):
    def letters(pieces):
        return [(letter, piece.style) for piece in pieces for letter in piece.text if letter != " "]

    pieces = [Piece(part, str(at)) for at, part in enumerate(parts)]
    rows = wrap(pieces, width)
    assert all(wcswidth(text) <= width for text in texts(rows))
    assert letters(piece for row in rows for piece in row) == letters(pieces)


def test_joined_cells():
    assert table([[("a", 2, 1), ("b", 1, 1), ("c", 1, 1)], [("wide", 1, 2)]], 40) == [
        "┌───┬───┬───┐",
        "│ a │ b │ c │",
        "│   ├───┴───┤",
        "│   │ wide  │",
        "└───┴───────┘",
    ]


_SPANS = st.sampled_from([1, 1, 2, 3, 1000])


@given(st.lists(st.lists(st.tuples(st.text("x猫 ", max_size=30), _SPANS, _SPANS), max_size=6), max_size=4))
def test_any_table_fits_and_loses_nothing(rows):
    lines = table(rows, 38)
    assert all(wcswidth(line) <= 38 for line in lines)
    assert "".join(lines).count("x") == sum(text.count("x") for row in rows for text, *_ in row)
    assert not lines or not lines[0].startswith("┌") or len(set(map(wcswidth, lines))) == 1


@pytest.mark.parametrize(
    ("css", "style"),
    [
        ("color: #fff", ""),
        ("color: black; font-style: italic", "italic"),
        ("color: white; background: url(red.gif) navy", "fg:#ffffff bg:#000080"),
        ("color: #eee; background-color: white", ""),
        ("color: blue; COLOR: rgb(255, 0, 0); font-weight: 700", "bold fg:#ff0000"),
        ("color: [ZeroWidthEscape]; text-decoration: underline", "underline"),
        ("color: navy", "fg:#4545ff"),
    ],
)
def test_css_is_used_where_it_stays_readable(css, style):
    assert style_of_css(css) == style


def test_emoji_lose_what_terminals_measure_differently_and_scripts_keep_their_joiners():
    assert texts(wrap([Piece("👩\u200d🚀 ❤\ufe0f 👍🏽 क्\u200dष")], 40)) == ["👩🚀 ❤ 👍 क्\u200dष"]
