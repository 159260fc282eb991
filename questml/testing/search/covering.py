"""What a search has covered, and a few walks that together show all of it."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice

from questml.model import steps
from questml.testing.search.breadth_first import BreadthFirst
from questml.testing.search.nodes import ROOT, SearchNode
from questml.testing.search.player import SearchPlayer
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
    hits = player.hits()

    def times(authored: steps.Node, ran: bool) -> int:
        return hits[id(player.events.get((id(authored), ran)))]

    return [
        Count(hits[_hit(player, item)], times(item.node, True), times(item.node, False))
        for item in items_of(player.quest)
    ]


def first_way(player: SearchPlayer, item: Item) -> SearchNode | None:
    return player.first.get(_hit(player, item))


def _hit(player: SearchPlayer, item: Item) -> int:
    """The key under which the player counts an item."""
    return id(player.events.get((id(item.trigger), True)) if item.trigger else item.node)


def covered_by(node: SearchNode) -> set[int]:
    """The `id()` of each authored that a turn has covered."""
    ran = (authored for authored, runs in node.scene.trace if runs) if node.scene else ()
    return {id(authored) for authored in ran if not isinstance(authored, steps.Choice | steps.Option)} | {
        node.last.choice if node.last else 0
    }


def tours(player: SearchPlayer, ways: Mapping[int, Witness], walks: Iterable[Witness]) -> list[Witness]:
    """What these walks lack. `ways` leads to each item that can be covered, by its index among the quest's items."""
    ids = [id(item.trigger or item.node) for item in items_of(player.quest)]
    wanted = set(ids).difference(*(_covered(player, walk) for walk in walks))
    left, found = set(wanted), []
    for index, way in sorted(ways.items(), key=lambda pair: -len(pair[1].moves)):
        while ids[index] in left and (tour := _tour(player, way, ids[index], left)):
            found.append((tour, _covered(player, tour) & wanted))
    times = Counter(authored for _, covered in found for authored in covered)
    needed = []
    for tour, covered in sorted(found, key=lambda pair: len(pair[1])):
        if all(times[authored] > 1 for authored in covered):
            times.subtract(covered)
        else:
            needed.append(tour)
    return needed[::-1]


def _tour(player: SearchPlayer, way: Witness, authored: int, left: set[int]) -> Witness | None:
    """A walk that covers some of what is left, and takes that out. None if the authored's way ends in a failed turn."""
    # To what is near, no way need be given, and a walk that is free to wander picks up more.
    node = _wander(player, ROOT, left) if len(way.moves) <= _NEAR else ROOT
    if node is not ROOT:
        return node.witness
    *_, node = player.replay(way)
    if node.scene is None or authored not in covered_by(node):
        return None
    effort = min(_SHORTENING_PER_MOVE * node.depth, _MOST_SHORTENING)
    node = shorten(player, node, lambda each: bool(each.scene) and authored in covered_by(each), effort, until=math.inf)
    left -= _covered(player, node.witness)
    return _wander(player, node, left).witness


def _wander(player: SearchPlayer, node: SearchNode, left: set[int]) -> SearchNode:
    while node.depth < _LONGEST_WALK and (onward := _nearest_news(player, node, left)):
        left -= covered_by(node := onward)
    return node


def _nearest_news(player: SearchPlayer, origin: SearchNode, left: set[int]) -> SearchNode | None:
    """An ending only if there is nothing else, as the walk stops there."""
    ending = None
    for node in islice(BreadthFirst(player, origin), _REACH if left else 0):
        if node.scene and not left.isdisjoint(covered_by(node)):
            if node.offers:
                return node
            ending = ending or node
    return ending


def _covered(player: SearchPlayer, witness: Witness) -> set[int]:
    return set().union(*map(covered_by, player.replay(witness)))
