"""Breadth-first search: every choice, the answers worth typing and the faces worth rolling, nearest first."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Final

from questml.engine.dice import Dice, every_outcome
from questml.testing.search.nodes import ROOT, SearchNode
from questml.testing.search.player import SearchPlayer
from questml.walks.dice import FittingDice
from questml.walks.witness import Move

# Of the ways in which the dice of one turn can fall, so many are gone through; then so many more are drawn.
_MOST_OUTCOMES: Final = 48
_DRAWN_OUTCOMES: Final = 16

# The faces worth trying of each die, by its place in the turn and its ends. They stay the same for all outcomes.
_FacesToTry = dict[tuple[int, int, int], Sequence[int]]


class BreadthFirst:
    """Iterating gives the outcome of each turn that it plays. `left_out` tells whether it has skipped any."""

    def __init__(self, player: SearchPlayer, origin: SearchNode = ROOT) -> None:
        self._player = player
        self._waiting = deque([origin])
        self._seen = {player.key(origin)}
        self.left_out = False

    def __iter__(self) -> Iterator[SearchNode]:
        while self._waiting:
            node = self._waiting.popleft()
            for move in self._moves(node):
                for reached in self._outcomes(node, move):
                    if reached.offers and (key := self._player.key(reached)) not in self._seen:
                        self._seen.add(key)
                        self._waiting.append(reached)
                    yield reached

    def _moves(self, node: SearchNode) -> Iterator[Move | None]:
        if node is ROOT:
            yield None
        for number, offer in enumerate(node.offers, 1):
            self.left_out |= offer.input
            for typed in self._player.answers(node, number) if offer.input else [""]:
                yield Move(number, typed)

    def _outcomes(self, node: SearchNode, move: Move | None) -> Iterator[SearchNode]:
        play = partial(self._play, node, move, {})
        for count, (reached, _) in enumerate(every_outcome(play)):
            yield reached
            if count == _MOST_OUTCOMES:
                break
        else:
            return
        self.left_out = True
        yield self._player.turn(node, move, FittingDice((), max))
        for _ in range(_DRAWN_OUTCOMES):
            yield self._player.turn(node, move, FittingDice((), self._player.faces.loaded))

    # As closures, these two would be a cycle once compiled, and only the collector could free the search.
    def _play(self, node: SearchNode, move: Move | None, faces: _FacesToTry, picker: Dice) -> SearchNode:
        return self._player.turn(node, move, FittingDice((), partial(self._face, faces, picker)))

    def _face(self, faces: _FacesToTry, picker: Dice, low: int, high: int) -> int:
        if (worth := faces.get(key := (picker.state, low, high))) is None:
            worth = faces[key] = self._player.faces.worth_trying(low, high)
            self.left_out |= len(worth) <= high - low
        return worth[picker.roll(0, len(worth) - 1)]
