"""Styled text as rows of a given width. All text that reaches the screen is made safe here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from prompt_toolkit.utils import get_cwidth
from wcwidth import iter_graphemes, iter_line_breaks

from questml.diagnostics import printable

_SPACES = str.maketrans(dict.fromkeys("\t\n\u2028\u2029", " ") | {"\xad": ""})
# What joins, tints or widens an emoji. Terminals disagree on the width of the result, and a wrong width garbles rows.
_EMOJI_MODIFIERS = re.compile("\\u200d(?=[\\u2190-\\u2bff\\U0001f000-\\U0001faff])|[\\ufe0f\\U0001f3fb-\\U0001f3ff]")


class Piece(NamedTuple):
    """`option` is the number of the page's option that a click on it takes, or 0."""

    text: str
    style: str = ""
    option: int = 0


Row = list[Piece]


def width_of(row: Iterable[Piece]) -> int:
    return sum(get_cwidth(piece.text) for piece in row)


def wrap(pieces: Sequence[Piece], width: int, first: Sequence[Piece] = (), rest: Sequence[Piece] = ()) -> list[Row]:
    """At least one row. `first` goes before the first row, and `rest`, which is as wide or empty, before the others."""
    pieces = [piece._replace(text=_paintable(piece.text)) for piece in pieces]
    indent = width_of(first)
    rest = rest or ([Piece(" " * indent)] if indent else [])
    text = "".join(piece.text for piece in pieces)
    rows: list[Row] = []
    index = offset = 0  # The first piece that is not used up, and where it starts in the text.
    for start, end in _lines(text, max(width - indent, 1)):
        rows.append(row := list(rest if rows else first))
        while index < len(pieces) and offset < end:
            piece = pieces[index]
            if part := piece.text[max(start - offset, 0) : end - offset]:
                row.append(piece._replace(text=part.replace("\xa0", " ")))
            if offset + len(piece.text) > end:
                break
            index, offset = index + 1, offset + len(piece.text)
    return rows


def _paintable(text: str) -> str:
    return _EMOJI_MODIFIERS.sub("", printable(text).translate(_SPACES))


def _lines(text: str, width: int) -> Iterator[tuple[int, int]]:
    start = end = at = used = 0
    for word in _words(text, width):
        bare = word.rstrip(" ")
        if at > start and used + get_cwidth(bare) > width:
            yield start, end
            start, used = at, 0
        end, at, used = at + len(bare), at + len(word), used + get_cwidth(word)
    yield start, end


def _words(text: str, width: int) -> Iterator[str]:
    """Each with the spaces after it. One that is wider than a row comes letter by letter."""
    start = 0
    for opportunity in iter_line_breaks(text):
        word, start = text[start : opportunity.index], opportunity.index
        yield from iter_graphemes(word) if get_cwidth(word.rstrip(" ")) > width else (word,)


def paragraph(text: str, width: int, style: str = "") -> list[Row]:
    return [row for line in text.split("\n") for row in wrap([Piece(line, style)], width)]


def centred(rows: Iterable[Row], width: int) -> list[Row]:
    return [[Piece(" " * ((width - width_of(row)) // 2)), *row] for row in rows]


def padded(row: Row, width: int) -> Row:
    return [*row, Piece(" " * (width - width_of(row)))]


def restyled(rows: Iterable[Row], style: str) -> list[Row]:
    """With a style added, and no longer to be clicked."""
    return [[Piece(piece.text, f"{piece.style} {style}") for piece in row] for row in rows]


def shortened(text: str, width: int) -> str:
    text = _paintable(text)
    if get_cwidth(text) <= width:
        return text
    return wrap([Piece(text[: width * 4])], width - 1)[0][0].text + "…" if width > 1 and text.strip() else ""
