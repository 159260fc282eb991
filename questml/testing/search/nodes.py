"""The ways of a search: a node for each scene, linked back to the start by edges."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from questml.engine.offer import Offer
from questml.engine.position import Position
from questml.engine.scene import Scene
from questml.testing.search.relevance import NO_MEMORY, RelevantMemory
from questml.walks.witness import Move, Witness


class TurnFinding(NamedTuple):
    """Something that a turn came to: a kind of failure, a `goal`, an `ending`, or a rule `applied`; and which one."""

    kind: str
    which: Hashable


class SearchEdge:
    """The last turn of a way. `choice` is the `id()` of the step that offered the move."""

    __slots__ = ("before", "choice", "move", "rolls")

    def __init__(self, before: SearchEdge | None, move: Move | None, choice: int, rolls: tuple[int, ...]) -> None:
        self.before = before
        self.move = move
        self.choice = choice
        self.rolls = rolls


class SearchNode:
    """Where a way has led. `scene` is None after a failed turn, and `old` once the two versions have differed.

    `course` is the same for all turns that ran the same steps. `broken` has the rules that do not hold here, each
    with its message; `findings` has only those that this turn broke.
    """

    __slots__ = ("broken", "course", "depth", "findings", "last", "meets_goal", "memory", "offers", "old", "scene")

    def __init__(self, scene: Scene | None, last: SearchEdge | None, depth: int, memory: RelevantMemory) -> None:
        self.scene = scene
        self.offers: tuple[Offer, ...] = scene.choices if scene else ()
        self.last = last
        self.depth = depth
        self.memory = memory
        self.old: Position | None = None
        self.course = 0
        self.broken: tuple[object, ...] = ()
        self.meets_goal = False  # One that is about values.
        self.findings: tuple[TurnFinding, ...] = ()

    @property
    def waiting_point(self) -> Hashable:
        """The station and the menu at which the game waits, or None if it is over."""
        return (self.scene.place, self.scene.menu) if self.scene and self.offers else None

    def move_like(self, edge: SearchEdge) -> Move | None:
        """The same choice as was taken in another place of the search, if it is on offer here."""
        for number, offer in enumerate(self.offers, 1):
            if id(offer.op.origin) == edge.choice and edge.move:
                return edge.move if edge.move.number == number else Move(number, edge.move.typed)
        return None

    @property
    def edges(self) -> list[SearchEdge]:
        edges, edge = [], self.last
        while edge:
            edges.append(edge)
            edge = edge.before
        return edges[::-1]

    @property
    def witness(self) -> Witness:
        edges = self.edges
        moves = tuple(edge.move for edge in edges if edge.move)
        return Witness(moves, tuple(roll for edge in edges for roll in edge.rolls))


# Before the first turn, whose move is None.
ROOT = SearchNode(None, None, -1, NO_MEMORY)
