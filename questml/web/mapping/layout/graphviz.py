"""Layout by Graphviz's `dot`, which is given sizes and numbers but none of the quest's text."""

import subprocess
import sys
from collections import defaultdict
from importlib.util import find_spec

from questml.web.mapping.layout.geometry import COLUMN_GAP, ROW_GAP, Curve, LayoutGraph, Placement, Rectangle

_INCH = 72
_MOST_SECONDS = 30
# In a process of its own, as `dot` can neither be interrupted nor be relied on to finish.
_PROGRAM = """import sys, pygraphviz
sys.stdout.buffer.write(pygraphviz.AGraph(string=sys.stdin.read()).draw(format="plain", prog="dot"))"""


def is_installed() -> bool:
    return find_spec("pygraphviz") is not None


def place(graph: LayoutGraph, ranks: list[int]) -> Placement | None:
    """None if `dot` fails or takes too long. The ranks only tell which edges point upward."""
    downward = [(a, b) if (ranks[a], a) <= (ranks[b], b) else (b, a) for a, b in graph.edges]
    command = [sys.executable, "-P", "-c", _PROGRAM]
    try:
        source = _source(graph, downward).encode()
        done = subprocess.run(command, input=source, capture_output=True, timeout=_MOST_SECONDS, check=True)
        boxes, curves = _read(done.stdout.decode(), graph)
        routes = [curves[edge].pop() for edge in downward]
    except (OSError, subprocess.SubprocessError, LookupError):
        return None
    turned = (edge != given for edge, given in zip(downward, graph.edges, strict=True))
    return Placement(
        boxes, [route[::-1] if is_turned else route for route, is_turned in zip(routes, turned, strict=True)]
    )


def _source(graph: LayoutGraph, edges: list[tuple[int, int]]) -> str:
    return "\n".join(
        [
            f"digraph {{ ranksep={ROW_GAP / _INCH:.3f} nodesep={COLUMN_GAP / _INCH:.3f} nslimit=20",
            'node [shape=box fixedsize=true label=""] edge [dir=none]',
            f"{{ rank=source {graph.start} }}",
            *(f"{node} [width={w / _INCH:.4f} height={h / _INCH:.4f}]" for node, (w, h) in enumerate(graph.sizes)),
            *(f"{source} -> {target}" for source, target in edges),
            "}",
        ]
    )


def _read(plain: str, graph: LayoutGraph) -> tuple[list[Rectangle], dict[tuple[int, int], list[Curve]]]:
    def point(x: str, y: str) -> complex:
        return complex(float(x), -float(y)) * _INCH

    centres, curves = {}, defaultdict(list)
    for kind, *fields in map(str.split, plain.replace("\\\n", "").splitlines()):
        if kind == "node":
            centres[int(fields[0])] = point(*fields[1:3])
        elif kind == "edge":
            numbers = fields[3 : 3 + 2 * int(fields[2])]
            curves[int(fields[0]), int(fields[1])].append(list(map(point, numbers[::2], numbers[1::2])))
    return [Rectangle(centres[node], *size) for node, size in enumerate(graph.sizes)], curves
