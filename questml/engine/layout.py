"""From a tree of parts to lines: where white space, breaks, poems, tables and includes put the words."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

from questml.engine.parts import NO_SOURCE, Box, Medium, Part
from questml.engine.plain_parts import joined_plainly
from questml.languages.spacing import needs_space, stripped
from questml.model.white_space import collapse

DEFAULT_CLASSES = {
    "choice": "qmlInlineChoice",
    **{kind: f"qml{kind.title()}" for kind in ("emphasis", "strong", "display", "table", "caption", "tr", "th", "td")},
}
_STYLES = {"emphasis", "strong", "display", "poem"}
_ON_OWN_LINES = {"poem", "include"}
_SPANS_LOOKED_AT = 100
_MOST_SPANNED = 1000  # As in HTML.


class Span(NamedTuple):
    """A run of text in one look.

    `styles` has emphasis, strong, display and poem. `classes` go from the outermost element inward. `link` is an
    address, and `choice` the number of the choice whose label this is.
    """

    text: str
    styles: frozenset[str] = frozenset()
    classes: tuple[str, ...] = ()
    link: str | None = None
    choice: int | None = None


class Line(NamedTuple):
    """A line before wrapping; an empty line has no spans."""

    spans: tuple[Span, ...]

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Cell(NamedTuple):
    line: Line
    header: bool
    rowspan: int
    colspan: int


class Table(NamedTuple):
    caption: Line
    rows: tuple[tuple[Cell, ...], ...]

    @property
    def text(self) -> str:
        rows = (collapse(" | ".join(cell.line.text for cell in row)).strip(" ") for row in self.rows)
        return "\n".join(filter(None, (self.caption.text, *rows)))


Block = Line | Table | Medium


def lay_out(parts: Iterable[Part], inline_numbers: Iterable[int]) -> tuple[Block, ...]:
    page = _Page(iter(inline_numbers))
    page.add_steps(parts, Span(""))
    return page.finish()


def plain_text(parts: tuple[Part, ...]) -> str:
    if (text := joined_plainly(parts)) is not None:
        return text
    blocks = lay_out(parts, repeat(0))
    return stripped("\n".join([block.text for block in blocks if not isinstance(block, Medium)]))


def label_line(content: Iterable[Part]) -> Line:
    """A choice's label, styled, on one line."""
    return _Page(iter(())).one_line(content, Span(""))


def _words_in(part: Part) -> str:
    return part if isinstance(part, str) else "".join(map(_words_in, part.children)) if isinstance(part, Box) else ""


class _Page:
    """`look` is an empty span that carries the styles in force."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self.numbers = numbers
        self.blocks: list[Block] = []
        self.spans: list[Span] = []
        self.waiting_media: list[Medium] = []  # Those met in mid-line follow that line.
        self.owes_line_end = False  # A break that comes next serves for it.
        self.owes_paragraph = False
        self.after_table = False
        self.ends_in_gap = False  # The last span is the space between two steps, which glue takes out again.
        self.is_glued = False

    def finish(self) -> tuple[Block, ...]:
        self.end_line()
        shown = [at for at, block in enumerate(self.blocks) if not isinstance(block, Medium) and block != Line(())]
        inside = range(shown[0], shown[-1]) if shown else range(0)
        return tuple(block for at, block in enumerate(self.blocks) if at in inside or block != Line(()))

    def add_steps(self, parts: Iterable[Part], look: Span) -> None:
        for part in parts:
            if self.spans and not self.is_glued and not self.spans[-1].text.endswith(" "):
                self.spans.append(Span(" ", *look[1:]))
                self.ends_in_gap = True
            if self.ends_in_gap and (words := _words_in(part)):
                before = "".join([span.text for span in self.spans[-_SPANS_LOOKED_AT:-1]])
                if not needs_space(before, words):
                    self.spans.pop()
                    self.ends_in_gap = False
            self.add(part, look)

    def add(self, part: Part, look: Span) -> None:
        if isinstance(part, str):
            first, *others = part.split("\n")
            self.add_words(first, look)
            for line in others:
                self.end_line()
                self.add_words(line, look)
        elif isinstance(part, Box):
            self.add_box(part, self.look_in(part, look))
        elif part.source != NO_SOURCE:
            (self.waiting_media if self.spans else self.blocks).append(part)

    def add_box(self, box: Box, look: Span) -> None:
        if box.kind == "glue":
            self.glue()
        elif box.kind == "paragraph":
            self.owes_paragraph = True
        elif box.kind.endswith("break"):
            for _ in range(0 if self.is_glued else 2 if box.kind == "strong break" else 1):
                self.end_line()
        elif box.kind == "table":
            self.add_table(box, look)
        elif box.kind != "tag":
            self.owes_line_end |= box.kind in _ON_OWN_LINES
            if box.kind == "include":
                self.add_steps(box.children, look)
            else:
                for child in box.children:
                    self.add(child, look)
            self.owes_line_end |= box.kind in _ON_OWN_LINES

    def glue(self) -> None:
        if self.ends_in_gap:
            self.spans.pop()
        while not self.spans and self.blocks and isinstance(line := self.blocks[-1], Line):
            self.spans = list(line.spans)
            self.blocks.pop()
        self.is_glued, self.ends_in_gap = True, False

    def look_in(self, box: Box, look: Span) -> Span:
        return Span(
            "",
            look.styles | {box.kind} if box.kind in _STYLES else look.styles,
            (*look.classes, *(box.classes or DEFAULT_CLASSES.get(box.kind, "")).split()),
            dict(box.attributes)["to"] if box.kind == "link" else look.link,
            next(self.numbers, None) if box.kind == "choice" else look.choice,
        )

    def add_words(self, text: str, look: Span) -> None:
        text = collapse(text)
        self.ends_in_gap = self.ends_in_gap and not text
        if text.strip(" "):
            if (self.owes_line_end or self.owes_paragraph) and not self.is_glued:
                self.start_line()
            self.owes_line_end = self.owes_paragraph = self.is_glued = False
        if not self.spans or self.spans[-1].text.endswith(" "):
            text = text.lstrip(" ")
        if text:
            self.spans.append(Span(text, *look[1:]))
            self.after_table = False

    def start_line(self) -> None:
        if self.spans:
            self.end_line()
        above = next((block for block in reversed(self.blocks) if not isinstance(block, Medium)), Line(()))
        if self.owes_paragraph and above != Line(()):
            self.blocks.append(Line(()))
        self.owes_line_end = self.owes_paragraph = self.is_glued = False

    def end_line(self) -> None:
        if self.spans and self.spans[-1].text.endswith(" "):
            last = self.spans.pop()
            self.spans += [last._replace(text=last.text[:-1])] if len(last.text) > 1 else []
        if not self.after_table:
            self.blocks.append(Line(tuple(self.spans)))
        self.blocks += self.waiting_media
        self.spans, self.waiting_media = [], []
        self.owes_line_end = self.after_table = self.ends_in_gap = False

    def add_table(self, table: Box, look: Span) -> None:
        self.start_line()
        caption, rows = Line(()), []
        for row in (child for child in table.children if isinstance(child, Box)):
            if row.kind == "caption":
                caption = self.one_line(row.children, self.look_in(row, look))
            else:
                rows.append(
                    tuple(self.cell(cell, self.look_in(row, look)) for cell in row.children if type(cell) is Box)
                )
        if (block := Table(caption, tuple(rows))).text:
            self.blocks.append(block)
            self.after_table = True

    def cell(self, cell: Box, look: Span) -> Cell:
        sizes = (int(size) if size.isdecimal() and len(size) < 9 else 1 for _, size in cell.attributes)
        rowspan, colspan = (min(max(size, 1), _MOST_SPANNED) for size in sizes)
        return Cell(self.one_line(cell.children, self.look_in(cell, look)), cell.kind == "th", rowspan, colspan)

    def one_line(self, parts: Iterable[Part], look: Span) -> Line:
        page = _Page(self.numbers)
        for part in parts:
            page.add(part, look)
        spans: list[Span] = []
        for block in page.finish():
            if isinstance(block, Medium):
                self.waiting_media.append(block)
            elif isinstance(block, Line) and block.spans:
                spans += [look._replace(text=" "), *block.spans] if spans else block.spans
        return Line(tuple(spans))
