"""Which lines of the source a step covers, a sentence comes from, and no test game has reached."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import LCSseq

from questml.analysis import survey
from questml.diagnostics import Location, Source
from questml.engine.scene import Scene
from questml.model.quest import Quest
from questml.model.steps import Branch, Chain, Markup, Menu, Node, Option, Station, walk
from questml.walks.coverage import KINDS, Item, items_of
from questml.web.preview.catalog_lines import CatalogLines

# Scripts without spaces count by the character.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u9fff]+")
_PLACEHOLDER = re.compile(r"[\[{]")
_NO_CONTENT = re.compile(r"\s*(//.*)?")


def steps_in(node: Node) -> Iterator[Node]:
    """This station or step and the steps in it, but not what stands within a text or a label."""
    if not isinstance(node, Chain | Menu):
        yield node
    if isinstance(node, Station | Chain | Menu | Branch | Option):
        for step in node.branches if isinstance(node, Chain) else node.steps:
            yield from steps_in(step)


def lines_of(step: Node, quest: Quest) -> list[Location]:
    """From its own line to that of the next step, without blank lines and comments."""
    source, first = step.location.source, step.location.line
    starts = _step_starts(source, quest)
    after = bisect_right(starts, first)
    more = range(first + 1, starts[after] if after < len(starts) else len(source.line_starts))
    return [Location(source, line) for line in (first, *more) if not _NO_CONTENT.fullmatch(source.line(line))]


def _step_starts(source: Source, quest: Quest) -> list[int]:
    if _step_starts not in source.derived:
        steps = (step for site in survey(quest.original).stations for step in steps_in(site.authored))
        source.derived[_step_starts] = sorted({each.location.line for each in steps if each.location.source is source})
    starts: list[int] = source.derived[_step_starts]
    return starts


def text_steps(scene: Scene) -> list[Markup]:
    """Those that ran in a traced turn, in order."""
    ran = (node for node, ran in scene.trace if ran and isinstance(node, Markup) and node.kind in ("text", "table"))
    return list({id(node): node for node in ran}.values())


def shown_lines(scene: Scene) -> list[Location]:
    """Those of the texts and the choices of a traced turn."""
    offered = (offer.step for offer in (*scene.offers, *scene.disabled))
    return [line for step in (*text_steps(scene), *offered) for line in lines_of(step, scene.quest)]


def line_of_sentence(scene: Scene, sentence: str, catalog: CatalogLines | None = None) -> Location | None:
    """Of the lines shown, the one with most of its words in order. Placeholders may have given all of them."""
    words = _words(sentence)

    def likeness(at: Location) -> tuple[int, bool, int]:
        text = at.source.line(at.line)
        shared = LCSseq.similarity(words, own := _words(text))
        return shared, not shared and bool(_PLACEHOLDER.search(text)), -len(own)

    lines = shown_lines(scene)
    return max(lines + (catalog.translating(lines) if catalog else []), key=likeness, default=None)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class Unreached:
    """From the kind, the file and the line of all that `test` has missed.

    `outermost` describes each item that lies in no other. `lines` tells of each line whether all of it was missed.
    """

    def __init__(self, quest: Quest, missed: Iterable[tuple[str, str, int]]) -> None:
        self.outermost: list[tuple[str, Location]] = []
        self.stations: list[str] = []
        self.lines: dict[Location, bool] = {}
        counts, alike = Counter(missed), defaultdict[tuple[str, str, int], list[Item]](list)
        for item in items_of(quest):
            alike[item.kind, item.node.location.file, item.node.location.line].append(item)
        reached = {key[1:] for key, items in alike.items() if counts[key] < len(items)}
        inside: set[int] = set()
        for key, items in alike.items():
            first, at = items[0], items[0].node.location
            if not counts[key] or id(first.node) in inside:
                continue
            if counts[key] < len(items):  # The report does not tell which.
                self.outermost.append((f"{counts[key]} of the {len(items)} {KINDS[first.kind]} in this line", at))
                self.lines[Location(at.source, at.line)] = False
                continue
            for item in items:
                inside.update(map(id, walk([item.node])))
                self.outermost.append((str(item), at))
                self.stations += [str(item.station.place)] if item.kind == "station" else []
                for line in _lines_of_item(item, quest):
                    self.lines[line] = item.kind != "part" and (line.file, line.line) not in reached


def _lines_of_item(item: Item, quest: Quest) -> Iterator[Location]:
    if item.kind in ("part", "choice") and not any(step is item.node for step in steps_in(item.station.authored)):
        yield Location(item.node.location.source, item.node.location.line)
    else:
        yield from (line for step in steps_in(item.node) for line in lines_of(step, quest))
