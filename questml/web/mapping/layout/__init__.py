"""Where each box stands and how each arrow runs: by Graphviz where it can, else by a plain layering."""

from collections import Counter
from math import sqrt
from typing import Literal, NamedTuple

from questml.web.mapping.layout import graphviz, layering, ranking
from questml.web.mapping.layout.geometry import COLUMN_GAP, ROW_GAP, Curve, LayoutGraph, Placement, Rectangle, flattened

# In nodes, edges and rows crossed by edges. `dot` takes seconds for the first number and minutes soon after it.
_MOST_FOR_GRAPHVIZ = 9_000
_MOST_ROUTED = 30_000
_WIDEST_FOR_GRAPHVIZ = 400
_LONGEST_ROW = 300
_MARGIN = 36

Method = Literal["graphviz", "layers", "distance"]


class MapLayout(NamedTuple):
    """All of it lies between (0, 0) and (`width`, `height`)."""

    boxes: list[Rectangle]
    curves: list[Curve]
    far: frozenset[int]
    width: int
    height: int
    method: Method


def lay_out(graph: LayoutGraph, *, plain: bool = False) -> MapLayout:
    """Nodes without edges stand below the rest."""
    linked = sorted({graph.start, *(node for edge in graph.edges for node in edge)})
    index = {node: number for number, node in enumerate(linked)}
    edges = [(index[source], index[target]) for source, target in graph.edges]
    placed, method = _place(LayoutGraph([graph.sizes[node] for node in linked], edges, index[graph.start]), plain)
    boxes = dict(zip(linked, placed.boxes, strict=True))
    loose = [node for node in range(len(graph.sizes)) if node not in index]
    shelf = _shelf([graph.sizes[node] for node in loose], *_bounds(placed.boxes, placed.curves))
    boxes.update(zip(loose, shelf, strict=True))
    low, high = _bounds([*placed.boxes, *shelf], placed.curves)
    shift = complex(_MARGIN, _MARGIN) - low
    return MapLayout(
        [boxes[node]._replace(centre=boxes[node].centre + shift) for node in range(len(graph.sizes))],
        [[point + shift for point in curve] for curve in placed.curves],
        placed.far,
        round((high - low).real) + 2 * _MARGIN,
        round((high - low).imag) + 2 * _MARGIN,
        method,
    )


def _place(graph: LayoutGraph, plain: bool) -> tuple[Placement, Method]:
    ranks = ranking.by_flow(graph)
    distances = ranking.by_distance(graph)
    # Where everything leads everywhere, the flow is one long chain, and distance tells more.
    if ranking.rows_crossed(graph, ranks) > 4 * len(graph.edges) + 4 * ranking.rows_crossed(graph, distances):
        ranks = distances
    size = len(graph.sizes) + len(graph.edges) + ranking.rows_crossed(graph, ranks)
    if size > _MOST_ROUTED or max(Counter(ranks).values()) > _LONGEST_ROW:
        return layering.place_directly(graph, distances), "distance"
    is_quick = size <= _MOST_FOR_GRAPHVIZ and ranking.widest_bundle(graph, ranks) <= _WIDEST_FOR_GRAPHVIZ
    if is_quick and not plain and graphviz.is_installed() and (placed := graphviz.place(graph, ranks)):
        return placed, "graphviz"
    return layering.place_routed(graph, ranks), "layers"


def _bounds(boxes: list[Rectangle], curves: list[Curve]) -> tuple[complex, complex]:
    points = [corner for box in boxes for corner in (box.corner, 2 * box.centre - box.corner)]
    points += [point for curve in curves for point in flattened(curve, 2)]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def _shelf(sizes: list[tuple[float, float]], low: complex, high: complex) -> list[Rectangle]:
    """Rows of boxes below the area from `low` to `high`."""
    room = max((high - low).real, 600, 150 * sqrt(len(sizes)))
    row_height = max((height for _, height in sizes), default=0)
    boxes, x, y = [], 0.0, high.imag + ROW_GAP + row_height / 2
    for width, height in sizes:
        if x + width > room:
            x, y = 0, y + row_height + COLUMN_GAP
        boxes.append(Rectangle(complex(low.real + x + width / 2, y), width, height))
        x += width + COLUMN_GAP
    return boxes
