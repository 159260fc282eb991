"""The figures that `info` gives."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from questml.analysis.stations import SurveyedStation
from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import ANYTHING
from questml.expressions.nodes import Expression
from questml.formats import format_of
from questml.model.quest import START
from questml.model.steps import Branch, Choice, EndStep, Jump, Markup, Menu, Node, Option, Station, Variation, walk

# Chinese and Japanese are written without spaces, and counted by the character.
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}][^\s–—{_UNSPACED}]*")
_IN_LINE = ("emphasis", "strong", "link")


class Counts(NamedTuple):
    stations: int
    choices: int
    options: int
    inputs: int
    jumps: int
    includes: int
    words: int


def count(stations: Iterable[SurveyedStation]) -> Counts:
    own = [station for station in stations if not is_added(station)]
    kinds = Counter(_kind(node) for station in own for node in station.nodes)
    words = sum(word_count(station.authored) for station in own)
    includes = sum(len(station.authored.includes) for station in own)
    return Counts(len(own), kinds["choice"], kinds["option"], kinds["input"], kinds["jump"], includes, words)


def _kind(node: Node) -> str:
    if isinstance(node, Choice):
        return "choice" if node.input_name is None else "input"
    return "option" if isinstance(node, Option) else "jump" if isinstance(node, Jump) else ""


def ending_titles(station: SurveyedStation) -> list[str]:
    """Each once. A placeholder shows as an ellipsis."""
    titles = (outline(node.title).replace(ANYTHING, "…").strip() for node in station.nodes if isinstance(node, EndStep))
    return list(dict.fromkeys(filter(None, titles)))


def is_added(station: SurveyedStation) -> bool:
    """Whether it is the start that a reader made up to jump to where a plot or a gamebook begins."""
    only_jumps = station.authored.id == START and [type(step) for step in station.authored.steps] == [Jump]
    return only_jumps and format_of(station.chapter.source) in ("plot", "gamebook")


def word_count(station: Station) -> int:
    """Those of its texts, labels and hints, with every part of a variation. A placeholder is one word."""
    return len(_WORD.findall(wording(station).replace(ANYTHING, "0")))


def wording(station: Station) -> str:
    """With ANYTHING for each placeholder."""
    holders = (each for each in walk([station]) if isinstance(each, Station | Branch | Menu | Option))
    return " ".join(_text(step) for holder in holders for step in holder.steps)


def _joined(parts: Iterable[Node | Expression]) -> str:
    return "".join(map(_text, parts))


def _text(part: Node | Expression) -> str:
    if isinstance(part, Markup):
        return _joined(part.content) if part.kind in _IN_LINE else f" {_joined(part.content)} "
    if isinstance(part, Choice | Option):
        return _joined(part.label) + (f" {_joined(part.hint)} " if part.hint else "")
    if isinstance(part, Variation):
        return " ".join(_joined(each.content) for each in part.parts)
    return " " if isinstance(part, Node) else outline(part)
