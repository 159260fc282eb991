from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questml.web.mapping.layout import graphviz, lay_out
from questml.web.mapping.layout.geometry import LayoutGraph, flattened

# A diamond with a short cut, a way back, a loop, a doubled edge, a node above the start, and one on its own.
TANGLE = LayoutGraph(
    [(60, 35)] * 7, [(0, 1), (0, 2), (1, 3), (2, 3), (0, 3), (3, 0), (3, 4), (3, 4), (4, 4), (5, 0)], 0
)


@st.composite
def graphs(draw):
    sizes = draw(st.lists(st.tuples(st.integers(40, 200), st.integers(35, 80)), min_size=1, max_size=12))
    node = st.integers(0, len(sizes) - 1)
    return LayoutGraph(sizes, draw(st.lists(st.tuples(node, node), max_size=25)), draw(node))


def outside(point, box):
    """How far; negative inside."""
    offset = point - box.centre
    return max(abs(offset.real) - box.width / 2, abs(offset.imag) - box.height / 2)


def assert_sound(graph, layout):
    for box in layout.boxes:
        assert 0 < box.corner.real < layout.width - box.width
        assert 0 < box.corner.imag < layout.height - box.height
        assert box.centre.imag >= layout.boxes[graph.start].centre.imag
    for one, other in combinations(layout.boxes, 2):
        assert outside(one.centre, other._replace(width=one.width + other.width, height=one.height + other.height)) > 0
    for (source, target), curve in zip(graph.edges, layout.curves, strict=True):
        assert len(curve) % 3 == 1
        assert abs(outside(curve[0], layout.boxes[source])) < 2
        assert abs(outside(curve[-1], layout.boxes[target])) < 2


@given(graphs())
def test_the_plain_layout_keeps_boxes_apart_and_joins_them(graph):
    assert_sound(graph, lay_out(graph, plain=True))


@pytest.mark.parametrize("method", ["graphviz", "layers"])
def test_the_story_runs_downward_and_edges_go_around_boxes(method):
    if method == "graphviz":
        pytest.importorskip("pygraphviz")
    layout = lay_out(TANGLE, plain=method == "layers")
    assert layout.method == method
    assert_sound(TANGLE, layout)
    top, left, right, join, end = (box.centre.imag for box in layout.boxes[:5])
    assert top < left == right < join < end
    assert min(outside(at, box) for curve in layout.curves for at in flattened(curve) for box in layout.boxes) > -2


def test_the_branches_of_a_tree_do_not_cross():
    tree = LayoutGraph([(60, 35)] * 31, [((node - 1) // 2, node) for node in range(1, 31)], 0)
    leaves = [box.centre.real for box in lay_out(tree, plain=True).boxes[15:]]
    assert leaves == sorted(leaves)


@pytest.mark.parametrize("program", ["raise SystemExit(1)", "print('nonsense')"])
def test_a_failure_of_graphviz_falls_back_on_the_plain_layout(monkeypatch, program):
    monkeypatch.setattr(graphviz, "_PROGRAM", program)
    assert lay_out(TANGLE).method == "layers"


def test_a_huge_tangle_is_folded_and_holds_back_its_long_edges():
    count = 1500
    edges = [(node, (node * factor + 1) % count) for node in range(count) for factor in (1, 7, 31, 101, 211)]
    layout = lay_out(LayoutGraph([(60, 35)] * count, edges, 0))
    assert layout.method == "distance"
    assert 0.2 < layout.width / layout.height < 5
    assert 0 < len(layout.far) < len(edges)
    assert len({box.centre for box in layout.boxes}) == count
