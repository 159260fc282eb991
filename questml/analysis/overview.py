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
from questml.model.steps import Branch, Choice, Jump, Markup, Node, Station

# Chinese and Japanese are written without spaces, and counted by the character.
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}][^\s–—{_UNSPACED}]*")
_IN_LINE = ("emphasis", "strong", "link")


class Counts(NamedTuple):
    stations: int
    choices: int
    inputs: int
    jumps: int
    includes: int
    words: int


def count(stations: Iterable[SurveyedStation]) -> Counts:
    own = [station for station in stations if not is_added(station)]
    kinds = Counter(link.kind for station in own for link in station.links)
    includes = sum(len(station.authored.includes) for station in own)
    return Counts(len(own), kinds["choice"], kinds["input"], kinds["jump"], includes, sum(map(_words, own)))


def is_added(station: SurveyedStation) -> bool:
    """Whether it is the start that a reader made up to jump to where a plot or a gamebook begins."""
    only_jumps = station.authored.id == START and [type(step) for step in station.authored.steps] == [Jump]
    return only_jumps and format_of(station.chapter.source) in ("plot", "gamebook")


def _words(station: SurveyedStation) -> int:
    """Those of its texts and labels. A placeholder is one word."""
    steps = (
        step
        for holder in (station.authored, *station.nodes)
        if isinstance(holder, Station | Branch)
        for step in holder.steps
    )
    return len(_WORD.findall(" ".join(map(_text, steps)).replace(ANYTHING, "0")))


def _text(part: Node | Expression) -> str:
    if isinstance(part, Markup | Choice):
        inner = "".join(map(_text, part.content if isinstance(part, Markup) else part.label))
        return inner if isinstance(part, Choice) or part.kind in _IN_LINE else f" {inner} "
    return " " if isinstance(part, Node) else outline(part)
