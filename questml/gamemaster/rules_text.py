"""What the rules text of a card does. Only keywords are read, so the text of real cards can stand as printed."""

import re
from collections.abc import Iterator
from enum import Enum, Flag, auto
from typing import NamedTuple

from questml.gamemaster.errors import Place, syntax_error
from questml.gamemaster.words import APOSTROPHES, OPEN_QUOTE, QUOTED, QUOTES, read_number


class Kind(Enum):
    """The effects with their keywords. Both stand in the order in which they are tried."""

    DAMAGE = ("damage",)
    DESTROY = ("destroy", "destroys", "exile", "exiles")
    SACRIFICE = ("sacrifice", "sacrifices")
    DRAW = ("draw", "draws")
    DISCARD = ("discard", "discards")
    GAIN = ("gain", "gains")
    LOSE = ("pay", "lose", "loses")


class Reach(Flag):
    """Whom an effect is done to."""

    NOBODY = 0
    SOURCE = auto()
    TARGET = auto()
    PLAYERS = auto()
    CREATURES = auto()


class Effect(NamedTuple):
    kind: Kind
    reach: Reach
    amount: int = 0


class Clause(NamedTuple):
    """A clause has an effect, or else a reason why it is ignored."""

    text: str
    effect: Effect | None = None
    reason: str = ""


_AMOUNTS = {"a": 1} | {
    word: amount
    for amount, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1)
}
_ASIDE = re.compile(rf"{QUOTED}|\(")
_CLAUSE = re.compile("([^.,:;]*)[^.,:]*")
_WORD = re.compile(rf"[^\s/{APOSTROPHES}]+")
_QUOTE = re.compile(f"[{QUOTES}]")


def read_rules_text(place: Place, start: int) -> tuple[Clause, ...]:
    """The clauses of the line from the offset `start` on."""
    clauses = []
    for found in _CLAUSE.finditer(_blank_asides(place.text, start), start):
        if quote := _QUOTE.search(found[1]):
            raise syntax_error(OPEN_QUOTE, place.at(found.start() + quote.start()))
        if text := " ".join(found[1].split()):
            clauses.append(_read_clause(text, place.at(found.end(1) - len(found[1].lstrip()))))
    return tuple(clauses)


def _blank_asides(line: str, start: int) -> str:
    """The line with spaces for all that stands in parentheses or quotes, so that columns stay true."""
    ends = dict(_parentheses(line, start))
    pieces = [line[:start]]
    while found := _ASIDE.search(line, start):
        end = ends.get(found.start(), found.end())
        never_closed = end == found.start() + 1
        pieces += [line[start : found.start()], "(" if never_closed else " " * (end - found.start())]
        start = end
    return "".join([*pieces, line[start:]])


def _parentheses(line: str, start: int) -> Iterator[tuple[int, int]]:
    """Where each pair starts and ends. Pairs nest."""
    opened = []
    for offset in range(start, len(line)):
        if line[offset] == "(":
            opened.append(offset)
        elif line[offset] == ")" and opened:
            yield opened.pop(), offset + 1


def _read_clause(text: str, place: Place) -> Clause:
    words = _WORD.findall(text.casefold())
    found = next(((kind, keyword) for kind in Kind for keyword in kind.value if keyword in words), None)
    if not found:
        return Clause(text, reason="it has no keyword")
    kind, keyword = found
    amount = _amount(kind, keyword, words, place)
    if amount is None:
        return Clause(text, reason=f'there is no amount {"before" if kind is Kind.DAMAGE else "after"} "{keyword}"')
    reach = _reach(kind, words)
    if not reach:
        return Clause(text, reason=f'it names nobody for "{keyword}"')
    return Clause(text, Effect(kind, reach, amount))


def _amount(kind: Kind, keyword: str, words: list[str], place: Place) -> int | None:
    if kind in (Kind.DESTROY, Kind.SACRIFICE):
        return 0
    # Read backwards, the word before the last keyword is the word after the first.
    word = next(iter(_after(keyword, words[::-1] if kind is Kind.DAMAGE else words)), "")
    return _AMOUNTS.get(word) or read_number(word, place)


def _reach(kind: Kind, words: list[str]) -> Reach:
    if "target" in words:
        return Reach.TARGET
    if kind is Kind.SACRIFICE:
        return Reach.SOURCE
    if "each" not in words and "all" not in words:
        return Reach.NOBODY if kind in (Kind.DAMAGE, Kind.DESTROY) else Reach.SOURCE
    named = set(_after("each" if "each" in words else "all", words))
    reach = Reach.NOBODY
    if named & {"player", "players"} and kind is not Kind.DESTROY:
        reach |= Reach.PLAYERS
    if named & {"creature", "creatures"} and kind in (Kind.DAMAGE, Kind.DESTROY):
        reach |= Reach.CREATURES
    return reach


def _after(word: str, words: list[str]) -> list[str]:
    return words[words.index(word) + 1 :]
