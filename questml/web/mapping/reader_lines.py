"""Readers on the map, as parallel lines. page/reader_lines.js draws the same in the page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from questml.web.mapping.chart import Chart, MapStation
from questml.web.mapping.drawing import MapDrawing, escaped, moved_to, number, pill, points_text, tip
from questml.web.mapping.journeys import Journey
from questml.web.mapping.layout.geometry import Point, flattened, length_of, point_along, unit
from questml.web.mapping.tally import Tally

# Seven colours and six shapes tell 42 readers apart.
COLOURS = 7
SHAPES = (
    "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0z",
    "M-4.5-4.5h9v9h-9z",
    "M0-6L6 4.5H-6z",
    "M0-6.3L6 0L0 6.3L-6 0z",
    "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
    "M0 6L6-4.5H-6z",
)
_LANE, _WIDEST_BUNDLE, _MOST_MARKERS = 4.5, 30, 8
KEY_LINE = 22

# An arrow's index, or two stations that have none between them.
Leg = int | tuple[MapStation, MapStation]


def readers_on_legs(chart: Chart, journeys: Sequence[Journey]) -> dict[Leg, list[int]]:
    """A choice that an include or a shared menu offers is two legs: to that station, and on from there.

    The way back from a call or a shared menu is no leg of its own.
    """
    arrows: dict[tuple[object, MapStation], int] = {}
    for index, arrow in enumerate(chart.arrows):
        for origin in [arrow.source] if arrow.kind in ("include", "shared") else arrow.links:
            arrows[origin, arrow.target] = index
    readers: dict[Leg, dict[int, None]] = defaultdict(dict)
    for reader, journey in enumerate(journeys):
        for (_, here), (link, there) in pairwise(journey.hops):
            if link and link.source is not here:
                readers[arrows.get((here, link.source), (here, link.source))][reader] = None
                here = link.source
            if link and (link.targets or link.target):
                readers[arrows.get((link, there), (here, there))][reader] = None
    return {leg: list(each) for leg, each in readers.items()}


def draw_readers(drawing: MapDrawing, tally: Tally) -> tuple[str, str]:
    """What goes below the boxes, and what goes on top of them."""
    lines, markers, marks = [], [], []
    for leg, readers in readers_on_legs(drawing.chart, tally.journeys).items():
        points = _course(drawing, leg)
        width = min(_LANE, _WIDEST_BUNDLE / len(readers))
        for lane, reader in enumerate(readers):
            line = _beside(points, (lane - (len(readers) - 1) / 2) * width)
            look = f'class="reader-line reader-{reader % COLOURS}" stroke-width="{number(width * 0.8)}"'
            lines.append(f'<polyline {look} points="{points_text(line)}"/>')
            if len(readers) <= _MOST_MARKERS:
                markers.append(
                    _marker(reader, point_along(line[::-1], min(15 + lane % 3 * 6, length_of(line) / 2)), 0.85)
                )
        if isinstance(leg, int):
            arrow = drawing.chart.arrows[leg]
            markers.append(f'<g class="tip">{tip(drawing.layout.curves[leg], arrow.kind)}</g>')
            text = f"{drawing.letters(arrow)} ×{len(readers)}".strip()
            marks.append(pill(drawing.labels[leg], text, 'class="taken"'))
    for station, count in tally.at_stations.items():
        box = drawing.layout.boxes[station.number]
        marks.append(pill(box.corner + box.width - 4, str(count), 'class="count"'))
    for station, count in tally.notes.items():
        marks.append(pill(drawing.layout.boxes[station.number].corner + 10, f"✎ {count}", 'class="count noted"'))
    return "\n".join(lines + markers), "\n".join([*marks, *_last_places(drawing, tally.journeys)])


def draw_key(journeys: Sequence[Journey], at: Point) -> str:
    """Who is who, a line for each."""
    return "\n".join(
        f'<g class="key" {moved_to(at + 1j * KEY_LINE * reader)}>{_marker(reader, 8, 1.2)}'
        f'<text x="24" y="4.5">{escaped(journey.reader.name)}</text></g>'
        for reader, journey in enumerate(journeys)
    )


def _course(drawing: MapDrawing, leg: Leg) -> list[Point]:
    if isinstance(leg, int):
        return flattened(drawing.layout.curves[leg])
    start, end = (drawing.layout.boxes[station.number].centre for station in leg)
    bow = unit(end - start) * 70j
    return flattened([start, (2 * start + end) / 3 + bow, (start + 2 * end) / 3 + bow, end])


def _beside(points: list[Point], distance: float) -> list[Point]:
    padded = [points[0], *points, points[-1]]
    return [point - unit(padded[index + 2] - padded[index]) * 1j * distance for index, point in enumerate(points)]


def _last_places(drawing: MapDrawing, journeys: Sequence[Journey]) -> Iterator[str]:
    standing = defaultdict(list)
    for reader, journey in enumerate(journeys):
        if journey.hops:
            standing[journey.hops[-1].station].append(reader)
    for station, readers in standing.items():
        box = drawing.layout.boxes[station.number]
        gap = min(19, (box.width + 40) / len(readers))
        for place, reader in enumerate(readers):
            yield _marker(reader, box.centre + complex((place - (len(readers) - 1) / 2) * gap, box.height / 2 + 4), 1.5)


def _marker(reader: int, at: Point, scale: float) -> str:
    place = f'transform="translate({points_text([at])}) scale({scale})"'
    return f'<path class="marker reader-{reader % COLOURS}" d="{SHAPES[reader % len(SHAPES)]}" {place}/>'
