"""Other ways from one point of a way to a later one, and what taking them would change."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import Final, NamedTuple

from questml.core.keys import MAXIMUM, MINIMUM
from questml.expressions.values import Value
from questml.testing.search.guided.archive import Archive
from questml.testing.search.nodes import SearchEdge, SearchNode
from questml.testing.search.player import SearchPlayer
from questml.walks.dice import FittingDice

_LONGEST_DETOUR: Final = 6
_MOST_SKIPPED: Final = 12
_MOST_FROM_A_POINT: Final = 60
_MOST_NEW_TRIES: Final = 200
_REPEATED_TRIES: Final = 3
_SHARE_MINDING_BOUNDS: Final = 0.8  # A large change may get past a bound after all.

# By key, a float that is added to a number, or any other value that takes the place of the old one.
Effect = dict[str, Value]


class Detour(NamedTuple):
    """It leads to the waiting point `end`. `changes` has each value before and after, when it was played."""

    edges: tuple[SearchEdge, ...]
    end: Hashable
    changes: dict[str, tuple[Value, Value]]


class WayEdit(NamedTuple):
    """These `edges` in place of the moves from node `start` of a way to node `stop`, and the effect to expect."""

    start: int
    stop: int
    edges: tuple[SearchEdge, ...]
    effect: Effect

    def overlaps(self, other: "WayEdit") -> bool:
        return self.start < other.stop and other.start < self.stop


class Detours:
    """Those that have been played, by the waiting point at which they begin. They serve for all ways that pass it."""

    def __init__(self, player: SearchPlayer, archive: Archive) -> None:
        self._player = player
        self._archive = archive
        self._known: dict[Hashable, dict[Hashable, Detour]] = defaultdict(dict)
        self._tried: set[int] = set()

    def explore(self, way: Sequence[SearchNode]) -> None:
        """Take each choice beside the way that has not been taken for this yet, and a few of the others again."""
        random, tried, tries = self._player.random, self._tried, list[tuple[int, int]]()
        for index in range(len(way) - 2, -1, -1):
            for number, offer in enumerate(way[index].offers, 1):
                if id(offer.op.origin) not in tried and len(tries) < _MOST_NEW_TRIES:
                    tried.add(id(offer.op.origin))
                    tries.append((index, number))
        for index in random.choices(range(len(way) - 1), k=_REPEATED_TRIES):
            tries.append((index, random.randrange(len(way[index].offers)) + 1))
        for index, number in tries:
            self._play(way[index], number, {each.waiting_point for each in way[index : index + _MOST_SKIPPED]})

    def edits(self, way: Sequence[SearchNode], keys: frozenset[str]) -> Iterator[WayEdit]:
        """Those that would change any of these variables. Their effects name no others."""
        points = [node.waiting_point for node in way]
        touches = [not keys.isdisjoint(node.memory.changed) for node in way]
        bounded = _last_at_bounds(way, keys) if self._player.random.random() < _SHARE_MINDING_BOUNDS else []
        for start, point in enumerate(points[:-1]):
            ahead = points[start + 1 : start + _MOST_SKIPPED]
            for edges, end, changes in [Detour((), point, {}), *self._known[point].values()]:
                stops = [start] if end == point and edges else []
                stops += [start + 1 + ahead.index(end)] if end in ahead else []
                for stop in stops:
                    if True in touches[start + 1 : stop + 1] or not keys.isdisjoint(changes):
                        effect = _effect(changes, way[start], way[stop], keys)
                        for key, index in bounded:
                            if index > stop:
                                effect.pop(key, None)
                        if effect and (not edges or way[start].move_like(edges[0])):
                            yield WayEdit(start, stop, edges, effect)

    def _play(self, start: SearchNode, number: int, ends: set[Hashable]) -> None:
        node, edges, pick_face = start, list[SearchEdge](), self._player.faces.some_way()
        changed = dict[str, None]()
        while len(edges) < _LONGEST_DETOUR:
            node = self._player.turn(
                node, self._player.any_move(node, 0 if edges else number), FittingDice((), pick_face)
            )
            self._archive.note(node)
            if not (node.offers and node.last):
                return
            edges.append(node.last)
            changed |= dict.fromkeys(node.memory.changed)
            if node.waiting_point in ends:
                before, after = start.memory.values, node.memory.values
                known = self._known[start.waiting_point]
                key = tuple([(edge.choice, edge.move and edge.move.typed, edge.rolls) for edge in edges])
                if key not in known and len(known) >= _MOST_FROM_A_POINT:
                    del known[self._player.random.choice(list(known))]
                changes = {key: (before.get(key), after.get(key)) for key in changed}
                known[key] = Detour(tuple(edges), node.waiting_point, changes)
                return


def _effect(
    changes: dict[str, tuple[Value, Value]], start: SearchNode, stop: SearchNode, keys: frozenset[str]
) -> Effect:
    """A guess: that numbers change by as much as they once did, and that nothing later undoes a change."""
    effect: Effect = {}
    at_start, at_stop = start.memory.values, stop.memory.values
    for key in keys:
        first, last = at_start.get(key), at_stop.get(key)
        if first is not last or key in changes:
            before, after = changes.get(key) or (first, first)
            if type(last) is float or type(after) is float:
                if step := number_in(after) - number_in(before) - number_in(last) + number_in(first):
                    effect[key] = step
            elif after != last:
                effect[key] = after
    return effect


def _last_at_bounds(way: Sequence[SearchNode], keys: frozenset[str]) -> list[tuple[str, int]]:
    """Keys with the last node at which they are at their min or max, which swallows what is changed before it."""
    found = []
    for key, prefix in product(keys, (MINIMUM, MAXIMUM)):
        if (bound := way[-1].memory.values.get(prefix + key)) is not None:
            values = [node.memory.values.get(key) for node in reversed(way)]
            found += [(key, len(way) - 1 - values.index(bound))] if bound in values else []
    return found


def number_in(value: Value) -> float:
    return value if type(value) is float else 0.0
