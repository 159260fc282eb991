"""The figures that `info` gives."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from questml.analysis.shapes import ANYTHING
from questml.analysis.sites import Site
from questml.analysis.strings import outline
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


def count(sites: Iterable[Site]) -> Counts:
    own = [site for site in sites if not is_added(site)]
    kinds = Counter(link.kind for site in own for link in site.links)
    includes = sum(len(site.station.includes) for site in own)
    return Counts(len(own), kinds["choice"], kinds["input"], kinds["jump"], includes, sum(map(_words, own)))


def is_added(site: Site) -> bool:
    """Whether it is the start that a reader made up to jump to where a plot or a gamebook begins."""
    only_jumps = site.station.id == START and [type(step) for step in site.station.steps] == [Jump]
    return only_jumps and format_of(site.chapter.source) in ("plot", "gamebook")


def _words(site: Site) -> int:
    """Those of its texts and labels. A placeholder is one word."""
    steps = (
        step for holder in (site.station, *site.nodes) if isinstance(holder, Station | Branch) for step in holder.steps
    )
    return len(_WORD.findall(" ".join(map(_text, steps)).replace(ANYTHING, "0")))


def _text(part: Node | Expression) -> str:
    if isinstance(part, Markup | Choice):
        inner = "".join(map(_text, part.content if isinstance(part, Markup) else part.label))
        return inner if isinstance(part, Choice) or part.kind in _IN_LINE else f" {inner} "
    return " " if isinstance(part, Node) else outline(part)
