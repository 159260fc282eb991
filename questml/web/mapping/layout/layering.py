"""The plain layout, in linear time: rows, sorted by where their neighbours stand, with curves between them."""

from collections import defaultdict
from itertools import accumulate, pairwise
from math import sqrt
from statistics import fmean

from questml.web.mapping.layout.geometry import COLUMN_GAP, ROW_GAP, Curve, LayoutGraph, Placement, Rectangle

# Odd, so that the last sweep goes down and leaves each branch below its fork.
_SWEEPS = 9
_SWEEPS_IF_LARGE = 3
_PORT_GAP = 16
_FAR, _FAR_FROM_PARENT = 260, 1500


def place_routed(graph: LayoutGraph, ranks: list[int]) -> Placement:
    """An edge has a place of its own in every row that it passes, so it runs around the boxes."""
    sizes, ranks, chains = list(graph.sizes), list(ranks), []
    for source, target in graph.edges:
        step = 1 if ranks[source] < ranks[target] else -1
        passed = range(ranks[source] + step, ranks[target], step)
        chains.append([source, *range(len(sizes), len(sizes) + len(passed)), target])
        sizes += [(0, 0)] * len(passed)
        ranks += passed
    rows = _Rows(sizes, ranks, chains)
    rows.untangle(_SWEEPS)
    rows.straighten(2 * _SWEEPS)
    boxes = rows.boxes()
    return Placement(boxes[: len(graph.sizes)], _Router(boxes, rows.heights(), chains).curves())


def place_directly(graph: LayoutGraph, ranks: list[int]) -> Placement:
    """For the largest maps: long rows are folded, and an edge goes straight to its end."""
    chains = [list(edge) for edge in graph.edges]
    rows = _Rows(list(graph.sizes), ranks, chains)
    rows.untangle(_SWEEPS_IF_LARGE)
    rows.fold(max(40, round(1.5 * sqrt(len(ranks)))))
    rows.straighten(1)
    boxes = rows.boxes()
    return Placement(boxes, _Router(boxes, rows.heights(), chains).curves(), _far_edges(graph, ranks, boxes))


def _far_edges(graph: LayoutGraph, ranks: list[int], boxes: list[Rectangle]) -> frozenset[int]:
    """The shortest edge into a node from the rank above may be longer than others, as it shows how one gets there."""
    lengths = [abs(boxes[source].centre - boxes[target].centre) for source, target in graph.edges]
    far, has_parent = set(), set()
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        source, target = graph.edges[index]
        is_parent = ranks[source] < ranks[target] and target not in has_parent
        if is_parent:
            has_parent.add(target)
        if lengths[index] > (_FAR_FROM_PARENT if is_parent else _FAR):
            far.add(index)
    return frozenset(far)


class _Rows:
    def __init__(self, sizes: list[tuple[float, float]], ranks: list[int], chains: list[list[int]]) -> None:
        self.sizes = sizes
        self.above: list[list[int]] = [[] for _ in sizes]
        self.below: list[list[int]] = [[] for _ in sizes]
        for chain in chains:
            for one, other in pairwise(chain):
                if abs(ranks[one] - ranks[other]) == 1:
                    upper, lower = (one, other) if ranks[one] < ranks[other] else (other, one)
                    self.below[upper].append(lower)
                    self.above[lower].append(upper)
        rows = defaultdict(list)
        for node in self._depth_first(sorted(range(len(sizes)), key=ranks.__getitem__)):
            rows[ranks[node]].append(node)
        self.rows = [rows[rank] for rank in sorted(rows)]
        self.x = [0.0] * len(sizes)
        for row in self.rows:
            self._spread(row, [0.0] * len(row))

    def _depth_first(self, roots: list[int]) -> dict[int, None]:
        """In this order, the branches of a tree do not cross."""
        seen: dict[int, None] = {}
        waiting = roots[::-1]
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen[node] = None
                waiting += reversed(self.below[node])
        return seen

    def untangle(self, sweeps: int) -> None:
        for sweep in range(sweeps):
            rows, neighbours = (self.rows[::-1], self.below) if sweep % 2 else (self.rows, self.above)
            for row in rows:
                wishes = {node: self._middle(node, neighbours[node]) for node in row}
                row.sort(key=wishes.__getitem__)
                self._spread(row, [wishes[node] for node in row])

    def fold(self, most: int) -> None:
        """A long row is dealt out to several, so that each of them spans its whole width."""
        parts = [(row, -(-len(row) // most)) for row in self.rows]
        self.rows = [row[first::count] for row, count in parts for first in range(count)]
        for row in self.rows:
            self._spread(row, [0.0] * len(row))

    def straighten(self, sweeps: int) -> None:
        for sweep in range(sweeps):
            for row in self.rows[::-1] if sweep % 2 else self.rows:
                self._spread(row, [self._middle(node, self.above[node] + self.below[node]) for node in row])

    def _middle(self, node: int, neighbours: list[int]) -> float:
        return fmean([self.x[each] for each in neighbours]) if neighbours else self.x[node]

    def _spread(self, row: list[int], wishes: list[float]) -> None:
        """Put the nodes as near to their wishes as they can be in this order: neighbours that clash move as one."""
        widths = [self.sizes[node][0] for node in row]
        offsets = [0.0, *accumulate((a + b) / 2 + (COLUMN_GAP if a or b else 12) for a, b in pairwise(widths))]
        blocks: list[tuple[float, int]] = []
        for wish, offset in zip(wishes, offsets, strict=True):
            total, count = wish - offset, 1
            while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
                total, count = total + blocks[-1][0], count + blocks.pop()[1]
            blocks.append((total, count))
        shifts = (total / count for total, count in blocks for _ in range(count))
        for node, offset, shift in zip(row, offsets, shifts, strict=True):
            self.x[node] = offset + shift

    def heights(self) -> dict[int, float]:
        """That of each node's row."""
        tallest = (max(self.sizes[node][1] for node in row) for row in self.rows)
        return {node: height for row, height in zip(self.rows, tallest, strict=True) for node in row}

    def boxes(self) -> list[Rectangle]:
        heights, y, top = self.heights(), {}, 0.0
        for row in self.rows:
            y.update(dict.fromkeys(row, top + heights[row[0]] / 2))
            top += heights[row[0]] + ROW_GAP + 10
        return [Rectangle(complex(self.x[node], y[node]), *size) for node, size in enumerate(self.sizes)]


class _Router:
    """Edges meet a box side by side, in the order of where they go, and bend only between the rows."""

    def __init__(self, boxes: list[Rectangle], heights: dict[int, float], chains: list[list[int]]) -> None:
        self.boxes, self.heights, self.chains = boxes, heights, chains
        sides = defaultdict(list)
        for index, chain in enumerate(chains):
            for node, neighbour in (chain[:2], chain[:-3:-1]) if chain[0] != chain[-1] else ():
                sides[node, self._side(node, neighbour)].append((boxes[neighbour].centre.real, index))
        self.ports = {}
        for (node, _), ends in sides.items():
            gap = min(_PORT_GAP, (boxes[node].width - 16) / len(ends))
            for place, (_, index) in enumerate(sorted(ends)):
                self.ports[node, index] = (place - (len(ends) - 1) / 2) * gap

    def _side(self, node: int, neighbour: int) -> complex:
        return -1j if self.boxes[neighbour].centre.imag < self.boxes[node].centre.imag else 1j

    def curves(self) -> list[Curve]:
        return [
            _loop(self.boxes[chain[0]]) if chain[0] == chain[-1] else self._curve(index, chain)
            for index, chain in enumerate(self.chains)
        ]

    def _curve(self, index: int, chain: list[int]) -> Curve:
        curve: Curve = []
        for one, other in pairwise(chain):
            leaving, arriving = self._side(one, other), self._side(other, one)
            start, end = self._port(one, index, leaving), self._port(other, index, arriving)
            bend = max(abs(start.imag - end.imag) * 0.55, ROW_GAP * 0.7 * (leaving == arriving))
            if curve:
                curve += [curve[-1], start]
            curve += [start, start + leaving * bend, end + arriving * bend, end]
        return curve

    def _port(self, node: int, index: int, side: complex) -> complex:
        box = self.boxes[node]
        return box.centre + self.ports.get((node, index), 0) + side * (box.height or self.heights[node]) / 2


def _loop(box: Rectangle) -> Curve:
    side = box.centre + box.width / 2
    return [side - 9j, side + 26 - 18j, side + 26 + 18j, side + 9j]
