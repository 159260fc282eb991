"""The map as SVG markup. Its look comes from page/drawing.css, by the classes that are given here."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from questml.languages.direction import direction_in, printable_in_a_page
from questml.languages.tags import Direction
from questml.web.mapping.captions import NOTE_LINE, PADDING, TITLE_LINE, Caption, caption_of
from questml.web.mapping.chart import Arrow, Chart
from questml.web.mapping.coverage import SHADES, RandomVisits
from questml.web.mapping.layout import lay_out
from questml.web.mapping.layout.geometry import (
    Curve,
    LayoutGraph,
    Point,
    Rectangle,
    flattened,
    length_of,
    point_along,
    unit,
)

_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_TIP_LENGTH = 7
_SAMPLE = Rectangle(19 + 15j, 32, 18)
# Outlines of an arrow's tip that points along the real axis and ends at 0.
_TIPS: dict[str, list[Point]] = {
    "choice": [0, -9 + 4j, -7, -9 - 4j],
    "jump": [0, -7 + 4.5j, -7, -14 + 4.5j, -14 - 4.5j, -7, -7 - 4.5j],
    "goto": [0, -10 + 5j, -6, -10 - 5j],
    "call": [0, -9 + 4.5j, -9 - 4.5j],
    "shared": [0, -2 + 4j, -7 + 4j, -9, -7 - 4j, -2 - 4j],
    "computed": [0, -6 + 4.5j, -12, -6 - 4.5j],
    "include": [-3.5j, 3.5j, -7 + 3.5j, -7 - 3.5j],
}
_SIGNS = {
    "returns": "M0 4v-8M-3.2-1 0-4.2 3.2-1",
    "back": "M-1-4-4-1.5l3 2.5M-4-1.5h5a2.5 2.5 0 0 1 0 5h-2",
    "anywhere": "M0-4.5v9M-4-2.2l8 4.4M4-2.2l-8 4.4",
}
_TRAITS = {
    "start": "Start",
    "ending": "Ending",
    "may-end": "May end here",
    "include": "Include",
    "screen": "Screen",
    "unreachable": "Unreachable",
    "missing": "Missing",
    "back": "Can go back",
    "returns": "Returns from a call",
    "anywhere": "Many targets",
}
_KINDS = {
    "choice": "Choice",
    "jump": "Jump",
    "goto": "Goes on",
    "call": "Call and return",
    "shared": "Shared menu",
    "computed": "Computed target",
    "include": "Includes",
}


class LegendEntry(NamedTuple):
    """`sample` is 40 wide and 26 high."""

    sample: str
    meaning: str


def escaped(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("\ufffd", printable_in_a_page(text)))


def directed(lines: list[str], around: Direction) -> list[str]:
    """The lines of one text. If it runs right to left, each is embedded so, which leaves its anchor where it is."""
    return [f"\u202b{line}\u202c" for line in lines] if direction_in(" ".join(lines), around) == "rtl" else lines


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def points_text(points: Iterable[Point]) -> str:
    return " ".join(f"{number(point.real)} {number(point.imag)}" for point in points)


def moved_to(point: Point) -> str:
    return f'transform="translate({points_text([point])})"'


class MapDrawing:
    """A chart with its layout. `labels` has the point on each arrow where its letter and its count stand."""

    def __init__(self, chart: Chart, coverage: RandomVisits | None = None, *, plain: bool = False) -> None:
        self.chart = chart
        self.coverage = coverage
        self.language = chart.quest.language_of(chart.quest.main)
        self.captions = [caption_of(station, chart) for station in chart.stations]
        sizes = [(caption.width, caption.height) for caption in self.captions]
        edges = [(arrow.source.number, arrow.target.number) for arrow in chart.arrows]
        self.layout = lay_out(LayoutGraph(sizes, edges, chart.start.number), plain=plain)
        self.labels = _label_points(self.layout.curves)

    def letters(self, arrow: Arrow) -> str:
        letters = [link.letter for link in arrow.links if link.letter and self.chart.is_lettered]
        return " ".join(letters if len(letters) < 4 else [*letters[:2], "…"])

    def markup(self, reader_lines: str = "", marks: str = "") -> str:
        """The layers from the bottom up. The page's script finds a box or an arrow by its place in its layer."""
        layers = {
            "arrows": "\n".join(self._arrows()),
            "reader-lines": reader_lines,
            "letters": "".join(self._letters()),
            "stations": "\n".join(self._stations()),
            "marks": marks,
        }
        return "\n".join(f'<g id="{name}">{content}</g>' for name, content in layers.items())

    def legend(self) -> list[LegendEntry]:
        """Only what this map has."""
        traits = {trait for station in self.chart.stations for trait in station.traits}
        kinds = {arrow.kind for arrow in self.chart.arrows}
        line = [2 + 14j, 10 + 14j, 20 + 14j, 38 + 14j]
        entries = [
            LegendEntry(_station(_SAMPLE, [trait]), meaning) for trait, meaning in _TRAITS.items() if trait in traits
        ]
        entries += [LegendEntry(_arrow(line, kind, []), meaning) for kind, meaning in _KINDS.items() if kind in kinds]
        if any(arrow.conditional for arrow in self.chart.arrows):
            entries.append(LegendEntry(_arrow(line, "choice", ["conditional"]), "Has a check"))
        return entries

    def shades(self) -> list[LegendEntry]:
        """The key to `--coverage`, by the share of games."""
        shares = SHADES if self.coverage else ()
        return [LegendEntry(_station(_SAMPLE, [f"shade-{shade}"]), share) for shade, share in enumerate(shares)]

    def _arrows(self) -> Iterator[str]:
        for index, (arrow, curve) in enumerate(zip(self.chart.arrows, self.layout.curves, strict=True)):
            faint = "unreachable" in arrow.source.traits
            classes = ["conditional"] * arrow.conditional + ["far"] * (index in self.layout.far) + ["faint"] * faint
            yield _arrow(curve, arrow.kind, classes)

    def _letters(self) -> Iterator[str]:
        for index, (arrow, at) in enumerate(zip(self.chart.arrows, self.labels, strict=True)):
            if (letters := self.letters(arrow)) and self.layout.method != "distance":
                yield pill(at, letters, f'class="letter" data-arrow="{index}"')

    def _stations(self) -> Iterator[str]:
        for station, box, caption in zip(self.chart.stations, self.layout.boxes, self.captions, strict=True):
            shade = ["shaded", f"shade-{self.coverage.shade(station)}"] if self.coverage else []
            yield _station(box, station.traits + shade, _words(caption, self.language.direction))


def pill(at: Point, text: str, attributes: str) -> str:
    width = 10 + 6 * len(text)
    shape = f'<rect x="{number(-width / 2)}" y="-8" width="{width}" height="16" rx="8"/>'
    return f'<g {attributes} {moved_to(at)}>{shape}<text y="3.7">{escaped(text)}</text></g>'


def _label_points(curves: list[Curve]) -> list[Point]:
    """Near the start of each curve, and further along it if another label is there."""
    taken: dict[tuple[int, int], list[Point]] = {}
    labels = []
    for curve in curves:
        points = flattened(curve[:7], 6)
        length = length_of(points)
        for distance in (min(20, length / 2), *(each for each in (38, 56, 74) if each < length - 18)):
            at = point_along(points, distance)
            column, row = int(at.real // 40), int(at.imag // 40)
            near = (each for x in (-1, 0, 1) for y in (-1, 0, 1) for each in taken.get((column + x, row + y), ()))
            if all(abs((at - each).real) > 26 or abs((at - each).imag) > 15 for each in near):
                break
        taken.setdefault((column, row), []).append(at)
        labels.append(at)
    return labels


def _heading(curve: Curve) -> Point:
    return unit(curve[-1] - point_along(flattened(curve[-7:][::-1], 6), _TIP_LENGTH))


def tip(curve: Curve, kind: str, attributes: str = "") -> str:
    heading = _heading(curve)
    return f'<polygon{attributes} points="{points_text(curve[-1] + heading * corner for corner in _TIPS[kind])}"/>'


def _arrow(curve: Curve, kind: str, classes: list[str]) -> str:
    end, back = curve[-1], _heading(curve) * _TIP_LENGTH
    line = f"M{points_text(curve[:1])}C{points_text([*curve[1:-2], curve[-2] - back, end - back])}"
    tips = tip(curve, kind) + (tip(curve[::-1], kind, ' class="return"') if kind == "call" else "")
    return f'<g class="{" ".join(["arrow", kind, *classes])}"><path d="{line}"/>{tips}</g>'


def _station(box: Rectangle, classes: list[str], words: str = "") -> str:
    def rectangle(inset: float, attributes: str = "") -> str:
        width, height = box.width - 2 * inset, box.height - 2 * inset
        radius = min(height / 2, 16 - inset) if is_round else 0 if "include" in classes or "screen" in classes else 6
        place = f'x="{number(-width / 2)}" y="{number(-height / 2)}"'
        return f'<rect{attributes} {place} width="{number(width)}" height="{number(height)}" rx="{number(radius)}"/>'

    is_round = not {"start", "ending", "may-end"}.isdisjoint(classes)
    parts = [rectangle(0), rectangle(3, ' class="rim"') if "ending" in classes else "", words]
    for index, sign in enumerate(each for each in classes if each in _SIGNS):
        at = complex(box.width / 2 - 4 - 18 * index, box.height / 2 - 2) if words else 0j
        parts.append(f'<g class="sign" {moved_to(at)}><circle r="8"/><path d="{_SIGNS[sign]}"/></g>')
    return f'<g class="{" ".join(["station", *classes])}" {moved_to(box.centre)}>{"".join(parts)}</g>'


def _words(caption: Caption, around: Direction) -> str:
    top = PADDING - caption.height / 2 - 3.5
    lines = [(top + TITLE_LINE * row, "", line) for row, line in enumerate(directed(caption.title, around), 1)]
    top += TITLE_LINE * len(caption.title)
    note = directed(caption.note, around)
    lines += [(top + NOTE_LINE * row, ' class="note"', line) for row, line in enumerate(note, 1)]
    return "".join(f'<text{style} y="{number(y)}">{escaped(line)}</text>' for y, style, line in lines)
