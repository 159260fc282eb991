"""Following a known way from another position, in which not all its choices may be on offer."""

from collections.abc import Sequence

from questml.testing.search.nodes import SearchEdge, SearchNode


class Route:
    """Moves that have led somewhere, and may lead there again with other things in hand."""

    def __init__(self, edges: Sequence[SearchEdge], *, direct: bool = False) -> None:
        self._edges = edges
        self._direct = direct
        self.moves_left = len(edges)
        self._passed = 0
        self._indexes: dict[int, list[int]] = {}

    def next_from(self, node: SearchNode) -> SearchEdge | None:
        """The first move still to come that is on offer; or, to go direct, the last one."""
        if not self.moves_left:
            return None
        index = self._passed
        if self._direct or not node.move_like(self._edges[index]):
            if not (indexes := self._on_offer(node)):
                return None
            index = max(indexes) if self._direct else min(indexes)
        self.moves_left = 0 if index == len(self._edges) - 1 else self.moves_left - 1
        self._passed = 0 if self._direct else index + 1
        return self._edges[index]

    def _on_offer(self, node: SearchNode) -> list[int]:
        passed, known = self._passed, self._indexes
        for index, edge in () if known else enumerate(self._edges):
            known.setdefault(edge.choice, []).append(index)
        return [index for offer in node.offers for index in known.get(id(offer.op.origin), ()) if index >= passed]
