"""What a search has covered, and a few walks that together show all of it."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice

from questml.model import steps
from questml.testing.search.breadth_first import BreadthFirst
from questml.testing.search.player import ROOT, SearchNode, SearchPlayer
from questml.testing.search.shortening import shorten
from questml.walks.coverage import Count, Item, items_of
from questml.walks.witness import Witness

# A walk goes on while something new lies within so many tries, up to a length that a person would still read.
_REACH = 600
_LONGEST_WALK = 150
_NEAR = 10
_SHORTENING_PER_MOVE = 60
_MOST_SHORTENING = 6000


def counts_of(player: SearchPlayer) -> list[Count]:
    """One for each of the quest's items."""

    def times(node: steps.Node, ran: bool) -> int:
        return player.hits[id(player.events.get((id(node), ran)))]

    return [
        Count(player.hits[id(node)] if kind == "choice" else times(node, True), times(node, True), times(node, False))
        for kind, node, _ in items_of(player.quest)
    ]


def first_way(player: SearchPlayer, item: Item) -> SearchNode | None:
    return player.first.get(id(item.node if item.kind == "choice" else player.events.get((id(item.node), True))))


def covered_by(spot: SearchNode) -> set[int]:
    """The `id()` of each node that a turn has covered."""
    ran = (node for node, runs in spot.scene.trace if runs) if spot.scene else ()
    return {id(node) for node in ran if not isinstance(node, steps.Choice)} | {spot.last.choice if spot.last else 0}


def tours(player: SearchPlayer, ways: Mapping[int, Witness], walks: Iterable[Witness]) -> list[Witness]:
    """What these walks lack. `ways` leads to each item that can be covered, by its index among the quest's items."""
    nodes = [id(item.node) for item in items_of(player.quest)]
    wanted = set(nodes).difference(*(_covered(player, walk) for walk in walks))
    left, found = set(wanted), []
    for index, way in sorted(ways.items(), key=lambda pair: -len(pair[1].moves)):
        while nodes[index] in left and (tour := _tour(player, way, nodes[index], left)):
            found.append((tour, _covered(player, tour) & wanted))
    times = Counter(node for _, covered in found for node in covered)
    needed = []
    for tour, covered in sorted(found, key=lambda pair: len(pair[1])):
        if all(times[node] > 1 for node in covered):
            times.subtract(covered)
        else:
            needed.append(tour)
    return needed[::-1]


def _tour(player: SearchPlayer, way: Witness, node: int, left: set[int]) -> Witness | None:
    """A walk that covers some of what is left, and takes that out. None if the node's way ends in a failed turn."""
    # To what is near, no way need be given, and a walk that is free to wander picks up more.
    spot = _wander(player, ROOT, left) if len(way.moves) <= _NEAR else ROOT
    if spot is not ROOT:
        return spot.witness
    *_, spot = player.replay(way)
    if spot.scene is None or node not in covered_by(spot):
        return None
    effort = min(_SHORTENING_PER_MOVE * spot.depth, _MOST_SHORTENING)
    spot = shorten(player, spot, lambda each: bool(each.scene) and node in covered_by(each), effort, until=math.inf)
    left -= _covered(player, spot.witness)
    return _wander(player, spot, left).witness


def _wander(player: SearchPlayer, spot: SearchNode, left: set[int]) -> SearchNode:
    while spot.depth < _LONGEST_WALK and (onward := _nearest_news(player, spot, left)):
        left -= covered_by(spot := onward)
    return spot


def _nearest_news(player: SearchPlayer, origin: SearchNode, left: set[int]) -> SearchNode | None:
    """An ending only if there is nothing else, as the walk stops there."""
    ending = None
    for spot in islice(BreadthFirst(player, origin), _REACH if left else 0):
        if spot.scene and not left.isdisjoint(covered_by(spot)):
            if spot.offers:
                return spot
            ending = ending or spot
    return ending


def _covered(player: SearchPlayer, witness: Witness) -> set[int]:
    return set().union(*map(covered_by, player.replay(witness)))
