"""Where the placeholders and quoted strings of a text end. Any text is scanned in linear time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from questml.expressions.functions import CALLABLE

Span = tuple[int, int]

ESCAPES = ("[[", "{{", "<<")
QUOTES = "'‘’‚\"“”„"

ANGLE_CALL = r"<(?i:random)(?!\w)"
VISITS_CALL = r"\{\s*(?i:(?:qml)?visits)\s*\("
_OPENING = re.compile(rf"\[\[?|\{{\{{|<{ANGLE_CALL}|{ANGLE_CALL}|{VISITS_CALL}|\{{\s*(?i:{'|'.join(CALLABLE)})(?!\w)")
NEEDS_DOUBLING = rf"[\[{{]|(?={ANGLE_CALL})<"
_BRACKET = re.compile(r"[\[\]]")
_IN_CALL = re.compile(rf"{VISITS_CALL}|{ANGLE_CALL}|[\[{{}}()>{QUOTES}]")
_CLOSERS = {"{": "}", "(": ")", "<": ">"}
# A curly apostrophe inside a word ends no string.
_STRING_ENDS = {
    "'": re.compile(r"['\[]"),
    '"': re.compile(r'["\[]'),
    **dict.fromkeys("‘’‚", re.compile(r"['‘’](?!\w)|\[")),
    **dict.fromkeys("“”„", re.compile(r'["“”\[]')),
}


class ExpressionError(Exception):
    """An expression or template cannot be read. `start` and `end` mark the fault in its text."""

    def __init__(self, message: str, start: int, end: int, code: str = "syntax", *, may_be_prose: bool = True) -> None:
        super().__init__(message, start, end)
        self.code = code
        self.message = message
        self.start = start
        self.end = end
        self._may_be_prose = may_be_prose

    def in_prose(self, opening: str, start: int, end: int) -> "ExpressionError":
        """The same about a call in a template, with one hint on how to write its opening as plain text."""
        hint = f". If you meant plain text, write {opening * 2} for {opening}" if self._may_be_prose else ""
        return ExpressionError(self.message + hint, start, end, self.code, may_be_prose=False)


class Scanner:
    """Each `…_end` method takes where something opens and where to stop looking, and returns the index after it."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _bracket_ends(self) -> dict[int, int]:
        ends, opened = {}, []
        for bracket in _BRACKET.finditer(self.text):
            if bracket[0] == "[":
                opened.append(bracket.start())
            elif opened:
                ends[opened.pop()] = bracket.end()
        return ends

    def name_end(self, start: int, stop: int) -> int | None:
        following = _BRACKET.search(self.text, start + 1, stop)
        if following is None or following[0] == "]":
            return following and following.end()
        end = self._bracket_ends.get(start)
        return end if end and end <= stop else None

    def string_end(self, start: int, stop: int) -> int:
        ends, at, in_name_until = _STRING_ENDS[self.text[start]], start + 1, 0
        while found := ends.search(self.text, at, stop):
            at = found.end()
            if found[0] == "[":
                in_name_until = max(in_name_until, self.name_end(at - 1, stop) or 0)
            elif at > in_name_until or not self.text[at - 2].isalnum():  # Not the apostrophe of '[king's gold]'.
                return at
        raise ExpressionError(f"this text is never closed; end it with {self.text[start]}", start, start + 1)

    def call_end(self, start: int, stop: int) -> int:
        closers: list[str] = []
        at = start
        while found := _IN_CALL.search(self.text, at, stop):
            mark, at = found[0], found.end()
            if mark == "[":
                at = self.name_end(at - 1, stop) or at
            elif mark in QUOTES:
                at = self.string_end(at - 1, stop)
            elif mark[0] == "{" and mark[-1] == "(":  # A station's id follows, in which quotes mean nothing.
                at = self.text.find("}", at, stop) + 1
                if not at:
                    break
            elif mark[0] in _CLOSERS:
                closers.append(_CLOSERS[mark[0]])
            elif mark == "}" and mark in closers:
                while closers.pop() != mark:
                    pass
            elif mark == closers[-1]:
                closers.pop()
            if not closers:
                return at
        closer = _CLOSERS[self.text[start]]
        raise ExpressionError(f"this call is never closed; end it with {closer}", start, start + 1)

    def placeholders(self, start: int, stop: int, *, in_name: bool = False) -> Iterator[Span]:
        """The span of each name, call and two-character escape. What is not closed is plain text."""
        text, at = self.text, start
        last_closer = {
            "[": text.rfind("]", start, stop),
            "{": text.rfind("}", start, stop),
            "<": text.rfind(">", start, stop),
        }
        while found := _OPENING.search(text, at, stop):
            opening, mark = found.start(), found[0]
            at = opening + 1
            end: int | None = None
            if mark[:2] in ESCAPES and not (in_name and mark == "[["):
                end = opening + 2
            elif last_closer[mark[0]] > opening:
                end = self.name_end(opening, stop) if mark[0] == "[" else self._call_or_prose_end(opening, stop)
            if end:
                yield opening, end
                at = end

    def _call_or_prose_end(self, start: int, stop: int) -> int:
        try:
            return self.call_end(start, stop)
        except ExpressionError as error:
            raise error.in_prose(self.text[start], start, start + 2) from None


def may_hold_placeholders(text: str) -> bool:
    return "[" in text or "{" in text or "<" in text


def placeholder_spans(template: str) -> Iterator[Span]:
    """The parts of a template that are not plain text, up to the first that is too broken to tell."""
    if may_hold_placeholders(template):
        with suppress(ExpressionError):
            yield from Scanner(template).placeholders(0, len(template))


def escape_template(text: str) -> str:
    """A template that prints exactly this text."""
    return re.sub(NEEDS_DOUBLING, lambda found: found[0] * 2, text)


def plain_text(template: str) -> str | None:
    """What a template prints, if that is always the same."""
    pieces, at = [], 0
    try:
        for start, end in Scanner(template).placeholders(0, len(template)):
            if end - start != 2 or template[start:end] not in ESCAPES:
                return None
            pieces.append(template[at : start + 1])
            at = end
    except ExpressionError:
        return None
    return "".join(pieces) + template[at:]
