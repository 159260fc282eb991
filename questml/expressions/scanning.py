"""Where the placeholders and quoted strings of a text end. Any text is scanned in linear time."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

from questml.expressions.functions import CALLABLE

Span = tuple[int, int]
# Whether what stands from here to there is a well-formed call.
IsCall = Callable[[int, int], bool]

ESCAPES = ("[[", "{{", "<<")
QUOTES = "'‘’‚\"“”„"

ANGLE_CALL = r"<(?i:random)(?!\w)"
VISITS_CALL = r"\{\s*(?i:(?:qml)?visits)\s*\("
# Released quests may hold these as prose, so they start a call only if it is well-formed.
NEW_CALL = r"\{(?:=|\s*(?i:round|min|max|count|list|capital)(?!\w))"
_NEW_CALL = re.compile(NEW_CALL)
OPENING = re.compile(
    rf"\[\[?|\{{\{{|<{ANGLE_CALL}|{ANGLE_CALL}|{VISITS_CALL}|{NEW_CALL}|\{{\s*(?i:{'|'.join(CALLABLE)})(?!\w)"
)
# How far the end of what may be prose is looked for. This keeps the time linear.
_FARTHEST = 2000
_IN_CHECK = re.compile(rf"{VISITS_CALL}|[:\[{{}}{QUOTES}]")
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

    def near(self, start: int) -> int:
        return min(len(self.text), start + _FARTHEST)

    def colon_after(self, start: int) -> int | None:
        """The first colon outside brackets, braces and quotes, unless a closing brace comes before it."""
        at, stop = start, self.near(start)
        with suppress(ExpressionError):
            while (found := _IN_CHECK.search(self.text, at, stop)) and found[0] != "}":
                mark, at = found[0][0], found.start()
                if mark == ":":
                    return at
                skip = self.name_end if mark == "[" else self.call_end if mark == "{" else self.string_end
                at = skip(at, stop) or at + 1
        return None

    def placeholders(self, start: int, stop: int, is_call: IsCall, *, in_name: bool = False) -> Iterator[Span]:
        """The span of each name, call and two-character escape. What is not closed is plain text."""
        text, at = self.text, start
        last_closer = {
            "[": text.rfind("]", start, stop),
            "{": text.rfind("}", start, stop),
            "<": text.rfind(">", start, stop),
        }
        while found := OPENING.search(text, at, stop):
            opening, mark = found.start(), found[0]
            at = opening + 1
            end: int | None = None
            if mark[:2] in ESCAPES and not (in_name and mark == "[["):
                end = opening + 2
            elif last_closer[mark[0]] > opening:
                end = self.name_end(opening, stop) if mark[0] == "[" else self.braces_end(opening, stop, is_call)
            if end:
                yield opening, end
                at = end

    def braces_end(self, start: int, stop: int, is_call: IsCall) -> int | None:
        """The end of the call that opens here, or None if it is prose."""
        if _NEW_CALL.match(self.text, start):
            with suppress(ExpressionError):
                end = self.call_end(start, min(stop, self.near(start)))
                return end if is_call(start, end) else None
            return None
        try:
            return self.call_end(start, stop)
        except ExpressionError as error:
            raise error.in_prose(self.text[start], start, start + 2) from None


def may_hold_placeholders(text: str) -> bool:
    return "[" in text or "{" in text or "<" in text


def escape_template(text: str) -> str:
    """A template that prints exactly this text."""
    return re.sub(NEEDS_DOUBLING, lambda found: found[0] * 2, text)
