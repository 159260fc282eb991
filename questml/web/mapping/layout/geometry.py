"""Points, boxes and curves. Units are CSS pixels, and y grows downward."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

# As complex numbers, points add and scale, and times 1j turns a direction by a right angle.
Point = complex
# A start, and then two control points and an end for each cubic Bézier segment.
Curve = list[Point]

ROW_GAP = 56
COLUMN_GAP = 26


class Rectangle(NamedTuple):
    centre: Point
    width: float
    height: float

    @property
    def corner(self) -> Point:
        """The upper left one."""
        return self.centre - complex(self.width, self.height) / 2


class LayoutGraph(NamedTuple):
    """What is to be laid out: a width and height for each node, edges between their indexes, and the top node."""

    sizes: Sequence[tuple[float, float]]
    edges: Sequence[tuple[int, int]]
    start: int


class Placement(NamedTuple):
    """A box for each node and a curve for each edge. `far` edges are too long to be drawn all at once."""

    boxes: list[Rectangle]
    curves: list[Curve]
    far: frozenset[int] = frozenset()


def unit(direction: Point) -> Point:
    return direction / abs(direction) if direction else 1j


def flattened(curve: Curve, samples: int = 20) -> list[Point]:
    points = [curve[0]]
    for index in range(0, len(curve) - 1, 3):
        a, b, c, d = curve[index : index + 4]
        for t in (step / samples for step in range(1, samples + 1)):
            points.append((1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t**3 * d)
    return points


def length_of(points: Sequence[Point]) -> float:
    return sum(abs(end - start) for start, end in pairwise(points))


def point_along(points: Sequence[Point], distance: float) -> Point:
    for start, end in pairwise(points):
        if distance <= abs(end - start):
            return start + unit(end - start) * distance
        distance -= abs(end - start)
    return points[-1]
