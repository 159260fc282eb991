"""The lines of a QL text or label, among which may stand comments, XML and setters."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from lxml import etree

from questml.expressions.variations import ELEMENT
from questml.formats.builder import DocumentBuilder
from questml.formats.document import Element, Place
from questml.formats.ql import inline
from questml.formats.ql.cursor import Cursor
from questml.formats.ql.lines import Line, is_comment
from questml.formats.ql.spelling import GLUE, SETTERS, split_sign
from questml.formats.tracing import join

# Gives no element for a line that it refuses.
SetterReader = Callable[[Cursor, Element, Line, str], Element | None]


def read_content(cursor: Cursor, holder: Element, below: int, read_setter: SetterReader | None = None) -> None:
    """Without `read_setter`, a line that looks like a setter is text."""
    cursor.read_attributes(holder, below)
    texts: list[str] = []
    places: list[Place] = []
    elements: list[Element] = []
    while line := cursor.take(below):
        _, text, place = line
        if is_comment(text):
            elements.append(cursor.comment(line))
            text = ELEMENT
        elif read_setter and text[0] in SETTERS and text[1:2].isspace():
            setter = read_setter(cursor, holder, line, text[1:])
            if setter is None:
                continue
            elements.append(setter)
            text = ELEMENT
        elif "<" in text:
            text = _without_xml(cursor, text, place, elements)
        texts.append(text)
        places.append(place)
    _fill(cursor.builder, holder, texts, places, elements)


def read_label(cursor: Cursor, holder: Element, text: str, place: Place) -> None:
    """An option's label, which stands on its line."""
    elements: list[Element] = []
    _fill(cursor.builder, holder, [_without_xml(cursor, text, place, elements)], [place], elements)


def read_prose(cursor: Cursor, holder: Element, first: Line) -> None:
    """The line that was just taken, and the prose lines in a row with it."""
    texts: list[str] = []
    places: list[Place] = []
    elements: list[Element] = []
    line: Line | None = first
    waiting = 1
    while line:
        _, text, place = line
        if text[0] == "\\" and not text[:2].isascii() and split_sign(text[1:])[0]:  # As in `\→`.
            text, place = text[1:], (place[0], place[1] + 1)
        if is_comment(text):
            elements.append(cursor.comment(line))
            text = ELEMENT
        elif "<" in text:
            text = _without_glue(cursor, text, place, elements)
        texts.append(text)
        places.append(place)
        waiting = waiting - 1 or cursor.prose_goes_on(first[0])
        line = cursor.take(-1) if waiting else None
    _fill(cursor.builder, holder, texts, places, elements)


def _without_glue(cursor: Cursor, text: str, place: Place, elements: list[Element]) -> str:
    """As `_without_xml`, and with the glue at either end moved too."""
    start = ""
    if text.startswith(GLUE):
        elements.append(etree.Element("glue"))
        start, text, place = ELEMENT, text[len(GLUE) :], (place[0], place[1] + len(GLUE))
    text = _without_xml(cursor, text, place, elements)
    if text.endswith(GLUE) and (len(words := text[: -len(GLUE)]) - len(words.rstrip("\\"))) % 2 == 0:
        elements.append(etree.Element("glue"))
        text = words + ELEMENT
    return start + text


def _without_xml(cursor: Cursor, text: str, place: Place, elements: list[Element]) -> str:
    """The line, and the last of any element that it opens, with each element moved to `elements`."""
    pieces, at = [], 0
    number, first_column = place
    tags = inline.tag_starts(text)
    while (start := next(tags, None)) is not None:
        if start < at:
            continue
        element, (end_number, end_column) = cursor.element_at((number, first_column + start))
        elements.append(element)
        pieces += [text[at:start], ELEMENT]
        if end_number != number:
            number, first_column = end_number, end_column
            text = cursor.builder.line(number)[first_column - 1 :].rstrip()
            tags = inline.tag_starts(text)
        at = end_column - first_column
    return join("", [*pieces, text[at:]])


def _fill(
    builder: DocumentBuilder, holder: Element, texts: list[str], places: list[Place], elements: list[Element]
) -> None:
    """Fill the holder with these lines, and record where each style and break stands."""
    text = join("\n", texts)
    if not inline.has_markup(text):
        inline.fill_plainly(builder, holder, text, elements)
        return
    try:
        made = inline.fill(builder, holder, text, elements)
    except inline.TooDeep:
        builder.stop_too_deep(places[0])
    starts = [0, *accumulate(len(each) + 1 for each in texts)]
    for element, offset in made:
        index = min(bisect_right(starts, offset), len(places)) - 1
        number, column = places[index]
        builder.places[element] = (number, column + offset - starts[index])
