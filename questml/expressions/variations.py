"""Where the variations of a text open, part and close, as in `{first a|b}` and `{if check: a|b}`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from questml.expressions.parsing import ExpressionParser, placeholder_spans
from questml.expressions.scanning import ESCAPES, NEW_CALL, OPENING, ExpressionError, Span

# Stands in a text for an element, which a variation may hold. No source has this character.
ELEMENT = "\0"

VARIATION_NAMES = ("first", "cycle", "any", "shuffle")
_NAMES = "|".join(VARIATION_NAMES)
VARIATION = re.compile(rf"\{{\s*(?i:(if)(?!\w)|({_NAMES})(?:\s|(?=\|)))")
_MARK = re.compile(r"\[\[?|\{\{?|[|}]")


class VariationSign(NamedTuple):
    """`kind` is `|`, `}`, or the name of the variation that opens here. Only `if` has a `condition`."""

    start: int
    end: int
    kind: str
    condition: Span | None = None

    @property
    def depth_change(self) -> int:
        return {"|": 0, "}": -1}.get(self.kind, 1)


def variation_signs(text: str) -> list[VariationSign]:
    """Those of all whole variations, in the order of the text."""
    if "{" not in text or not VARIATION.search(text):
        return []
    parser, at = ExpressionParser(text), 0
    signs: list[VariationSign] = []
    opened: list[list[VariationSign]] = []  # For each open brace its signs so far; none if it is plain.
    while found := _MARK.search(text, at):
        mark, (start, at) = found[0], found.span()
        if mark in ESCAPES:
            pass
        elif mark == "[":
            at = parser.scanner.name_end(start, len(text)) or at
        elif mark == "{":
            if head := _head(parser, start):
                opened.append([head])
                at = head.end
            elif end := _call_end(parser, start):
                at = end
            else:
                opened.append([])
        elif opened:
            own = opened.pop() if mark == "}" else opened[-1]
            if own:
                own.append(VariationSign(start, at, mark))
            if own and mark == "}" and (own[0].condition or len(own) > 2):
                signs += own
    return sorted(signs)


def _head(parser: ExpressionParser, start: int) -> VariationSign | None:
    text, found = parser.text, VARIATION.match(parser.text, start)
    if not found or found[2]:
        return found and VariationSign(start, found.end(), found[2].lower())
    colon = parser.scanner.colon_after(found.end())
    if colon is None or ELEMENT in text[start:colon]:
        return None
    return VariationSign(start, colon + 1 + (text[colon + 1 : colon + 2] in (" ", "\n")), "if", (found.end(), colon))


def _call_end(parser: ExpressionParser, start: int) -> int | None:
    if OPENING.match(parser.text, start):
        with suppress(ExpressionError):
            return parser.scanner.braces_end(start, parser.scanner.near(start), parser.is_call)
    return None


def without_signs(text: str, signs: Sequence[VariationSign]) -> str:
    """The text with a filler in place of each sign, so that all else stays where it is."""
    pieces, at = [], 0
    for sign in signs:
        pieces += [text[at : sign.start], "_" * (sign.end - sign.start)]
        at = sign.end
    return "".join([*pieces, text[at:]])


def listed_spans(text: str) -> list[Span]:
    """The items of `a | b`. A bar in braces belongs to its item, which may be a label with a variation."""
    return [found.span() for found in re.finditer(r"(?:\{[^{}]*+\}|[^|])++", text) if found[0].strip()]


def plain_braces(text: str) -> Iterator[Span]:
    """Each `{first`, `{list`, `{=` and the like that starts neither a variation nor a call, and so shows as written."""
    if "{" not in text:
        return
    text = without_signs(text, variation_signs(text))
    at = 0
    for start, end in [*placeholder_spans(text), (len(text), 0)]:
        openings = re.compile(rf"{NEW_CALL}|\{{\s*(?i:{_NAMES})(?!\w)").finditer(text, at, start)
        yield from (each.span() for each in openings)
        at = end
