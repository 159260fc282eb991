"""Making a way shorter and plainer while it still leads to the same thing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations, islice

from questml.testing.search.breadth_first import BreadthFirst
from questml.testing.search.nodes import ROOT, SearchEdge, SearchNode
from questml.testing.search.player import SearchPlayer
from questml.walks.dice import FittingDice
from questml.walks.witness import Move

# How many turns are played around each point of the way, in rounds that look further and further.
_REACHES = (12, 100, 1000)
_MOST_SKIPPED = 6
_MOST_IDLE = 24
_MOST_OPPOSITE = 8


def shorten(
    player: SearchPlayer, node: SearchNode, arrives: Callable[[SearchNode], bool], moves: int, *, until: float
) -> SearchNode:
    """The best way that so many moves can find, or as many as leave the budget used to less than `until`."""
    last_move = player.budget.spent + moves
    if node.depth == 0:
        return node
    way = _Way(player, node, arrives, lambda: player.budget.spent < last_move and player.budget.used < until)
    way.cut_circles()
    way.drop_idle_choices()
    way.cut_circles()
    way.drop_opposite_choices()
    way.cut_loops()
    way.drop_opposite_choices()
    for reach in _REACHES:
        while way.take_shortcuts(reach):
            way.cut_loops()
    way.simplify_answers()
    return way.nodes[-1]


class _Way:
    """`nodes` has the outcome of each turn of the best way so far."""

    def __init__(
        self,
        player: SearchPlayer,
        end: SearchNode,
        arrives: Callable[[SearchNode], bool],
        may_go_on: Callable[[], bool],
    ) -> None:
        self._player = player
        self._arrives = arrives
        self._may_go_on = may_go_on
        self.nodes: list[SearchNode] = []
        self._edges: list[SearchEdge] = []
        self._visits: dict[Hashable, list[int]] = {}
        self._adopt(end)

    def cut_circles(self) -> None:
        """Leave out all that lies between two equal positions, in one go."""
        keys = [self._player.key(node) for node in self.nodes[:-1]]
        last_time = {key: index for index, key in enumerate(keys)}
        kept, index = [], 0
        while index < len(keys):
            index = last_time[keys[index]] + 1
            kept.append(self._edges[index])
        self._try_edges(self.nodes[0], kept)

    def drop_idle_choices(self) -> None:
        for choice, times in self._takings().most_common(_MOST_IDLE):
            if times > 1:
                self._drop([choice])

    def drop_opposite_choices(self) -> None:
        """Two choices may undo each other, wherever they stand."""
        for pair in combinations([choice for choice, _ in self._takings().most_common(_MOST_OPPOSITE)], 2):
            self._drop(pair)

    def cut_loops(self) -> None:
        """Leave out what lies between two stops at one station or menu, the longest stretches first."""
        span = len(self.nodes)
        while span:
            index = 0
            while index < len(self.nodes) - 1 and self._may_go_on():
                visits = self._visits[self.nodes[index].waiting_point]
                later = [each for each in visits if index + span // 2 < each <= index + span]
                if not any(self._try(self.nodes[index], each) for each in later[::-1][: 1 if span > 16 else None]):
                    index += max(1, span // 4)
            span //= 2

    def take_shortcuts(self, reach: int) -> bool:
        """Search around each point for the end itself, or for a way to a later point that is no longer."""
        before, index = len(self.nodes), -1
        while index < len(self.nodes) - 2 and self._may_go_on():
            tried = set()
            for found in islice(BreadthFirst(self._player, self.nodes[index] if index >= 0 else ROOT), reach):
                if found.depth >= len(self.nodes) - 1 or not self._may_go_on():
                    break
                if (key := self._player.key(found)) in tried and not self._arrives(found):
                    continue
                tried.add(key)
                if self._arrives(found):
                    self._adopt(found)
                    break
                later = [each for each in self._visits.get(found.waiting_point, ()) if each >= found.depth]
                if key != self._player.key(self.nodes[found.depth]) and any(
                    self._try(found, each) for each in dict.fromkeys(later[-1:] + later[:2])
                ):
                    break
            index += 1
        return len(self.nodes) < before

    def simplify_answers(self) -> None:
        for index in range(1, len(self.nodes)):
            if index < len(self.nodes) and (move := self._edges[index].move) and move.typed:
                node, edge = self.nodes[index - 1], self._edges[index]
                plainer = [each for each in self._player.answers(node, move.number) if len(each) < len(move.typed)]
                for typed in sorted(plainer, key=len)[:20]:
                    plain = SearchEdge(edge.before, Move(move.number, typed), edge.choice, edge.rolls)
                    edges = [plain, *self._edges[index + 1 :]]
                    if end := self._follow(node, edges, len(self.nodes) - 1):
                        self._adopt(end)
                        break

    def _drop(self, choices: Sequence[int]) -> None:
        """Leave out as many takings of each of these choices as can be spared."""
        times = len(self.nodes)
        while (times := min(times, *(self._takings()[choice] for choice in choices))) and self._may_go_on():
            left, kept = dict.fromkeys(choices, times), []
            for edge in self._edges[1:]:
                if left.get(edge.choice):
                    left[edge.choice] -= 1
                else:
                    kept.append(edge)
            if not self._try_edges(self.nodes[0], kept):
                times = times // 4 if times > 3 else times - 1

    def _takings(self) -> Counter[int]:
        return Counter(edge.choice for edge in self._edges[1:])

    def _try(self, node: SearchNode, index: int) -> bool:
        """Go on from a node as the way does from its point `index`, and keep that if it arrives sooner."""
        return self._try_edges(node, self._edges[index + 1 :])

    def _try_edges(self, node: SearchNode, edges: Sequence[SearchEdge]) -> bool:
        end = self._follow(node, edges, len(self.nodes) - 2)
        if end:
            self._adopt(end)
        return end is not None

    def _follow(self, node: SearchNode, edges: Sequence[SearchEdge], deepest: int) -> SearchNode | None:
        """A choice that is no longer on offer is skipped."""
        skipped = 0
        for edge in edges:
            if self._arrives(node) or node.depth >= deepest or skipped > _MOST_SKIPPED:
                break
            if move := node.move_like(edge):
                node, skipped = self._player.turn(node, move, FittingDice(edge.rolls)), 0
            else:
                skipped += 1
        return node if self._arrives(node) and node.depth <= deepest else None

    def _adopt(self, end: SearchNode) -> None:
        self._edges = end.edges
        # The start of the way is mostly the same, and need not be played again.
        kept = 0
        while kept < min(len(self.nodes), len(self._edges)) and self.nodes[kept].last is self._edges[kept]:
            kept += 1
        del self.nodes[kept:]
        for edge in self._edges[kept:]:
            node = self._player.turn(self.nodes[-1] if self.nodes else ROOT, edge.move, FittingDice(edge.rolls))
            node.last = edge
            self.nodes.append(node)
        self._visits = defaultdict(list)
        for index, node in enumerate(self.nodes):
            self._visits[node.waiting_point].append(index)
