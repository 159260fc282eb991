"""Which lines of the source a scene's words come from."""

import re
from bisect import bisect_right

from rapidfuzz.distance import LCSseq

from questml.analysis import survey
from questml.diagnostics import Location
from questml.engine.scene import Scene
from questml.model.steps import Alternative, Choice, Markup, Media, Node, Variation

# Scripts without spaces count by the character.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u9fff]+")
_PLACEHOLDER = re.compile(r"[\[{]")


def text_steps(scene: Scene) -> list[Markup]:
    """Those that ran in a traced turn, in order."""
    ran = (node for node, ran in scene.trace if ran and isinstance(node, Markup) and node.kind in ("text", "table"))
    return list({id(node): node for node in ran}.values())


def line_of_sentence(scene: Scene, sentence: str) -> Location | None:
    """Of the lines that ran, the one with most of its words in order. Placeholders may have given all of them."""
    words = _words(sentence)
    lines = [line for step in text_steps(scene) for line in _lines_of(step, scene)]

    def likeness(at: Location) -> tuple[int, bool, int]:
        text = at.source.line(at.line)
        shared = LCSseq.similarity(words, own := _words(text))
        return shared, not shared and bool(_PLACEHOLDER.search(text)), -len(own)

    return max([*lines, *(offer.location for offer in scene.offers)], key=likeness, default=None)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _lines_of(step: Markup, scene: Scene) -> list[Location]:
    """Up to the next node that is no part of a text, or the next text."""
    source, first = step.location.source, step.location.line
    if _lines_of not in source.derived:
        sites = (each for each in survey(scene.quest).stations if each.chapter.source is source)
        nodes = (node for site in sites for node in (site.authored, *site.nodes))
        source.derived[_lines_of] = sorted({node.location.line for node in nodes if _ends_text(node)})
    starts = source.derived[_lines_of]
    after = bisect_right(starts, first)
    end = starts[after] if after < len(starts) else len(source.line_starts)
    return [Location(source, line) for line in range(first, end)]


def _ends_text(node: Node) -> bool:
    if isinstance(node, Markup):
        return node.kind in ("text", "table")
    return not isinstance(node, Variation | Alternative | Choice | Media)
