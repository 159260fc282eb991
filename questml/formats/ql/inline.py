"""The text under a `---` or a choice: stars, breaks and backslashes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from questml import limits
from questml.expressions.variations import ELEMENT, VARIATION, variation_signs
from questml.formats.builder import DocumentBuilder
from questml.formats.document import Element
from questml.formats.ql.spelling import ESCAPE, PROSE_TAG, TAG, protected_spans, unescape_template, without_escapes
from questml.formats.tracing import group, join, sub

_MARK = re.compile(rf"{ESCAPE}|\*+|\|\|(?:\|\|)?|{ELEMENT}")
_CLOSING_STAR = re.compile(r"\*(?<=\S\*)")


class TooDeep(Exception):
    """Styles are nested past the limit."""


@dataclass(slots=True)
class _Stars:
    """A run of stars. Those that are `left` when all are paired are plain."""

    length: int
    left: int
    may_open: bool
    may_close: bool
    closes: int = 0
    opens: list[str] = field(default_factory=list)


def has_markup(text: str) -> bool:
    """Without a star that could close a style, all stars are plain."""
    return "||" in text or "\\" in text or ("*" in text and _CLOSING_STAR.search(text) is not None)


def fill_plainly(builder: DocumentBuilder, holder: Element, text: str, elements: list[Element]) -> None:
    """What `fill` does to a text without markup, in a fraction of the time."""
    if elements:
        text, *tails = text.split(ELEMENT)
        for element, tail in zip(elements, tails, strict=True):
            holder.append(element)
            builder.set_tail(element, tail)
    builder.set_text(holder, text)


def fill(builder: DocumentBuilder, holder: Element, text: str, elements: list[Element]) -> list[tuple[Element, int]]:
    """Put a text into an element. Returns the styles and breaks that were made, each with its offset in the text."""
    text = _with_plain_signs(text)
    marks = list(_marks(_MARK, text))
    stars = {mark.start(): _stars(mark) for mark in marks if mark[0][0] == "*"}
    for runs in _by_part(text, stars):
        _pair(runs)
    tree, waiting, at = _Tree(builder, holder), iter(elements), 0
    for mark in marks:
        tree.pieces.append(text[at : mark.start()])
        at = mark.end()
        if mark[0] == ELEMENT:
            tree.append(next(waiting))
        elif mark[0][0] == "|":
            tree.make("break", mark.start(), {"type": "strong"} if mark[0] == "||||" else {})
        else:
            tree.style(stars[mark.start()], mark.start())
    tree.pieces.append(text[at:])
    tree.flush()
    return tree.made


def _with_plain_signs(text: str) -> str:
    """QML has no backslash, so a plain bar or brace that a variation would obey is written as a call."""
    if "\\" not in text or not (found := VARIATION.search(without_escapes(text))):
        return text
    if not variation_signs(without_escapes(text)) and not variation_signs(unescape_template(text)):
        return text
    plain = sub(
        ESCAPE, lambda each: f"{{= '{each[0][1]}'}}" if each[0][1] in "|}" else group(each), text[found.end() :]
    )
    return join("", [text[: found.end()], plain])


def _by_part(text: str, stars: dict[int, _Stars]) -> list[list[_Stars]]:
    """A style lies inside one part of a variation, or around all of it."""
    signs = {sign.start: sign.kind for sign in variation_signs(without_escapes(text))}
    parts: list[list[_Stars]] = []
    opened: list[list[_Stars]] = [[]]
    for at in sorted([*stars, *signs]):
        if at in stars:
            opened[-1].append(stars[at])
            continue
        if signs[at] in "|}":
            parts.append(opened.pop())
        if signs[at] != "}":
            opened.append([])
    return parts + opened


def tag_starts(line: str) -> Iterator[int]:
    """Where XML may start in a line of text."""
    marks = _marks(re.compile(f"{ESCAPE}|(?!{PROSE_TAG}){TAG.pattern}"), line)
    return (mark.start() for mark in marks)


def _marks(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that are neither escapes nor inside a placeholder."""
    spans = protected_spans(text)
    start = end = 0
    for mark in pattern.finditer(text):
        while end <= mark.start():
            start, end = next(spans, (len(text), len(text)))
        if mark[0] == ELEMENT or (mark[0][0] != "\\" and mark.start() < start):
            yield mark


def _stars(mark: re.Match[str]) -> _Stars:
    text, (start, end) = mark.string, mark.span()
    return _Stars(end - start, end - start, bool(text[end : end + 1].strip()), bool(text[start - 1 : start].strip()))


def _pair(runs: list[_Stars]) -> None:
    """CommonMark's way: each closing run takes the nearest open one, two stars at a time where both have two."""
    opened: list[_Stars] = []
    # How many of the open runs a kind of closer need not try again. This keeps the time linear.
    tried: dict[tuple[int, bool], int] = {}
    for run in runs:
        kind = (run.length % 3, run.may_open)
        while run.may_close and run.left:
            candidates = range(len(opened) - 1, tried.get(kind, 0) - 1, -1)
            index = next((index for index in candidates if _fit(opened[index], run)), None)
            if index is None:
                tried[kind] = len(opened)
                break
            opener = opened[index]
            count = min(2, opener.left, run.left)
            opener.opens.append("strong" if count == 2 else "emphasis")
            opener.left -= count
            run.left -= count
            run.closes += 1
            del opened[index + bool(opener.left) :]
            tried = {each: min(height, len(opened)) for each, height in tried.items()}
        if run.may_open and run.left:
            opened.append(run)


def _fit(opener: _Stars, closer: _Stars) -> bool:
    """In `*a**b**c*`, the first two stars in a row open a style rather than close one."""
    could_be_either = opener.may_close or closer.may_open
    return not could_be_either or (opener.length + closer.length) % 3 != 0 or opener.length % 3 == 0


class _Tree:
    """Adds to the innermost open style. Characters wait in `pieces` until an element ends their run."""

    def __init__(self, builder: DocumentBuilder, holder: Element) -> None:
        self.builder = builder
        self.open = [holder]
        self.last: Element | None = None
        self.pieces: list[str] = []
        self.made: list[tuple[Element, int]] = []

    def flush(self) -> None:
        text = unescape_template(join("", self.pieces))
        self.pieces = []
        if self.last is None:
            self.builder.set_text(self.open[-1], text)
        else:
            self.builder.set_tail(self.last, text)

    def append(self, element: Element) -> None:
        self.flush()
        self.open[-1].append(element)
        self.last = element

    def make(self, tag: str, offset: int, attributes: dict[str, str]) -> Element:
        self.append(element := etree.Element(tag, attributes))
        self.made.append((element, offset))
        return element

    def style(self, run: _Stars, offset: int) -> None:
        for _ in range(run.closes):
            self.flush()
            self.last = self.open.pop()
        self.pieces.append("*" * run.left)
        for tag in reversed(run.opens):
            self.open.append(self.make(tag, offset, {}))
            self.last = None
            if len(self.open) > limits.NESTING.most:
                raise TooDeep
