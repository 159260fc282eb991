"""The moves at a packed position, and what each does to it.

A move is played by the engine only once for each content of the slots that it reads. What it did is kept as masks,
in a tree that forks on those slots, so that at most positions it costs a few look-ups.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from questml.diagnostics import Location
from questml.engine.position import Position
from questml.model.quest import Place
from questml.verifying.reduction.facts import Question
from questml.verifying.search.answers import answers, first_uncovered
from questml.verifying.search.increments import Increment, split_off_increments
from questml.verifying.search.memory import PackedMemory
from questml.verifying.search.observations import RollHistory
from questml.verifying.search.packing import BitAllocator, BitSlot
from questml.verifying.search.turns import Dead, ReachedScene, Result, Turns, WeightedPath, facts_of
from questml.verifying.search.version import OfferClass
from questml.walks.heuristics.answers import AWKWARD, Answers
from questml.walks.witness import Move

# Packed positions that are none: where failed turns lead, where those lead that cannot be followed, and no game yet.
FAILED, UNKNOWN, UNBEGUN = -1, -2, 0

_MOST_REMEMBERED = 2_000_000
_BYTES_REMEMBERED = 250
_BYTES_AN_ACTION = 1000
_LEAST_CHANCE = 1e-200


class Distribution(NamedTuple):
    """The chances of a move's outcomes. A player who picks at random makes only `plain` moves."""

    plain: bool
    chances: tuple[float, ...]


class KeptBits:
    """The bits that an outcome leaves alone: those that each version's `facts` are about, unless `written`."""

    __slots__ = ("facts", "mask", "written")

    def __init__(self, facts: tuple[int, ...], written: frozenset[BitSlot]) -> None:
        self.facts = facts
        self.written = written
        self.mask = 0


_NOTHING_KEPT = KeptBits((), frozenset())


class MoveEffect(NamedTuple):
    """For each outcome, the bits to keep and the bits to put in, and rolls that bring it about."""

    distribution: int
    changes: list[tuple[KeptBits, int]]
    histories: tuple[RollHistory, ...]


class DecisionNode(dict[int, Any]):
    """Leads on by the bits of a slot, to another fork or to an effect."""

    __slots__ = ("mask", "slot")
    slot: BitSlot
    mask: int


class SearchMove:
    """Taking one way in each version, and typing one text.

    `rest` is the same move without its `increments`, and is part of this `whole`.
    """

    __slots__ = ("increments", "is_doubtful", "known", "plain", "rest", "typed", "ways", "whole")

    def __init__(self, ways: Sequence[OfferClass | None], typed: str = "", *, plain: bool = True) -> None:
        self.ways = ways
        self.typed = typed
        self.plain = plain
        self.is_doubtful = False
        self.known: Any = None
        self.increments: Sequence[Increment] = ()
        self.rest: SearchMove | None = None
        self.whole = self


class ChoicePoint:
    """A station with certain offers, or an ending's `title`: a position without its memory.

    `numbers` has the choice of each action.
    """

    __slots__ = ("actions", "facts", "numbers", "place", "title")

    def __init__(
        self, place: Place | None, facts: list[int], moves: Sequence[tuple[int, SearchMove]], title: str = ""
    ) -> None:
        self.place = place
        self.title = title
        self.facts = facts
        self.numbers = [number for number, _ in moves]
        self.actions = [action for _, action in moves]

    def move(self, action: SearchMove) -> Move | None:
        return Move(self.numbers[self.actions.index(action.whole)], action.typed) if self.place else None


class Stepper:
    """`points` is the slot that tells where a position is."""

    def __init__(self, turns: Turns, layout: BitAllocator) -> None:
        self.turns = turns
        self.layout = layout
        self.points = BitSlot(layout)
        self.distributions: dict[Distribution, int] = {}
        self._first = SearchMove([None] * len(turns.versions))
        self.points.values[UNBEGUN] = ChoicePoint(None, [], [(0, self._first)])
        self._points: dict[Hashable, ChoicePoint] = {}
        self._actions: dict[tuple[OfferClass, ...], list[SearchMove]] = {}
        self._remembering: list[SearchMove] = []
        self._nodes: list[DecisionNode] = []
        self._increments: list[Increment] = []
        self._kept: dict[Hashable, KeptBits] = {}
        self._remembered = self._width = 0
        # A quarter of the memory may go to remembering.
        self._room = min(_MOST_REMEMBERED, turns.meter.budget.megabytes * 1e6 / 4 / _BYTES_REMEMBERED)

    @property
    def bytes_held(self) -> int:
        return self.layout.bytes_held + self._remembered * _BYTES_REMEMBERED + len(self._actions) * _BYTES_AN_ACTION

    def point_at(self, packed: int) -> ChoicePoint:
        point: ChoicePoint = self.points.values[packed & self.points.mask]
        return point

    def outcomes(self, action: SearchMove, packed: int, number: int) -> list[tuple[int, RollHistory]]:
        """Where an action may lead from the position with this number, and rolls that bring that about.

        With its increments counted ahead, it may store other numbers than when played whole, which answer alike.
        """
        ahead = self._outcomes(*self.count_ahead(action, packed), number)
        return ahead + self._outcomes(action, packed, number) if action.increments else ahead

    def _outcomes(self, action: SearchMove, packed: int, number: int) -> list[tuple[int, RollHistory]]:
        known = action.known
        while type(known) is DecisionNode:
            known = known.get(packed & known.mask)
        _, changes, histories = known or self.play(action, packed, number)
        return [(packed & kept.mask | put, each) for (kept, put), each in zip(changes, histories, strict=True)]

    def count_ahead(self, action: SearchMove, packed: int) -> tuple[SearchMove, int]:
        """What is left of a move after its increments, and the memory then; or both as they are."""
        after: int | None = packed
        for increment in action.increments:
            after = None if after is None else increment.applied(after, self.turns.observations.ranges)
        if self.layout.width != self._width:
            self._widen_masks()
        return (action, packed) if after is None or action.rest is None else (action.rest, after)

    def play(self, action: SearchMove, packed: int, number: int) -> MoveEffect:
        """Ask the engine, and remember."""
        turns = self.turns
        turns.observations.position, turns.observations.move = number, self.point_at(packed).move(action)
        reads: dict[BitSlot | None, None] = {}
        memories = [PackedMemory(packed, version.slots, reads) for version in turns.versions]
        try:
            results = turns.results(action.ways, action.typed, memories)
            if action.is_doubtful:
                results.setdefault(Dead.UNKNOWN, WeightedPath(RollHistory()))
            points = [0 if isinstance(result, Dead) else self.points.pattern(self._point(result)) for result in results]
        finally:
            if self._remembered > self._room:
                self.forget()
            if self.layout.width != self._width:
                self._widen_masks()
        distribution = Distribution(action.plain, tuple([max(path.chance, _LEAST_CHANCE) for path in results.values()]))
        effect = MoveEffect(
            self.distributions.setdefault(distribution, len(self.distributions)),
            list(map(self._change, results, points)),
            tuple([path.history for path in results.values()]),
        )
        if None not in reads:
            self._remember(action, packed, reads, effect)
        return effect

    def forget(self) -> None:
        for action in self._remembering:
            action.known = None
        self._remembering, self._nodes, self._remembered = [], [], 0

    def _widen_masks(self) -> None:
        """Patterns stay as they are when a slot gets more bits, so all that is remembered holds with new masks."""
        self._width = self.layout.width
        for increment in self._increments:
            increment.fill_mask()
        for node in self._nodes:
            node.mask = node.slot.mask
        for kept in self._kept.values():
            self._fill_mask(kept)

    def _fill_mask(self, kept: KeptBits) -> None:
        mask = sum(version.slots.mask(facts) for version, facts in zip(self.turns.versions, kept.facts, strict=True))
        kept.mask = mask & ~sum(slot.mask for slot in kept.written)

    def _remember(self, action: SearchMove, packed: int, reads: Iterable[BitSlot | None], effect: MoveEffect) -> None:
        if action.known is None:
            self._remembering.append(action)
        root = holder = {0: action.known}
        at = 0
        for slot in filter(None, reads):
            node = holder.get(at)
            # A move reads less once a goal has been reached.
            if type(node) is not DecisionNode or node.slot is not slot:
                node = holder[at] = DecisionNode()
                node.slot, node.mask = slot, slot.mask
                self._nodes.append(node)
                self._remembered += 1
            holder, at = node, packed & slot.mask
        holder[at] = effect
        action.known = root[0]
        self._remembered += 1 + len(effect.changes)

    def _change(self, result: Result, point_pattern: int) -> tuple[KeptBits, int]:
        if isinstance(result, Dead):
            return _NOTHING_KEPT, UNKNOWN if result is Dead.UNKNOWN else FAILED
        put, written, facts = point_pattern, [], []
        for live, arrival in zip(self.points.values[point_pattern].facts, result, strict=True):
            has_forgotten, changes = arrival.changes
            facts.append(0 if has_forgotten else live)
            for slot, pattern in changes:
                written.append(slot)
                put |= pattern
        if (kept := self._kept.get(key := (tuple(facts), frozenset(written)))) is None:
            kept = self._kept[key] = KeptBits(*key)
            self._fill_mask(kept)
        return kept, put

    def _point(self, arrivals: tuple[ReachedScene, ...]) -> ChoicePoint:
        key = tuple([arrival[:3] for arrival in arrivals])
        if key not in self._points:
            offers = enumerate(zip(*(arrival.ways for arrival in arrivals), strict=True), 1)
            moves = [(number, action) for number, ways in offers for action in self._actions_for(ways)]
            facts = [facts_of(arrival.ways) for arrival in arrivals]
            self._points[key] = ChoicePoint(arrivals[0].place, facts, moves, arrivals[0].title)
        return self._points[key]

    def _actions_for(self, ways: tuple[OfferClass, ...]) -> list[SearchMove]:
        if ways not in self._actions:
            self._actions[ways] = self._typing(ways) if ways[0].offer.input else [self._choosing(ways)]
        return self._actions[ways]

    def _choosing(self, ways: tuple[OfferClass, ...]) -> SearchMove:
        action = SearchMove(ways)
        increments, rest = split_off_increments(ways[0], self.turns.versions[0]) if len(ways) == 1 else ([], ways[0])
        if increments:
            self._increments += increments
            action.increments, action.rest = increments, SearchMove([rest])
            action.rest.whole = action
        return action

    def _typing(self, ways: tuple[OfferClass, ...]) -> list[SearchMove]:
        asked: dict[Question, Location | None] = {}
        for version, way in zip(self.turns.versions, ways, strict=True):
            facts = version.liveness.facts
            asked.update(facts.questions(way.ahead & facts.about(way.offer.input_key or "")))
        questions = list(reversed(asked))
        texts = answers(questions)
        if uncovered := first_uncovered(questions):
            used = asked[uncovered] or ways[0].offer.location
            where = f"line {used.line}" if used.file == ways[0].offer.location.file else f"{used.file}:{used.line}"
            why = f"{where} does more with them than compare them with written words or numbers"
            if self.turns.versions[0].liveness.focus.text:
                why += "; if it only prints them, add --ignore-text"
            self.turns.observations.doubt(f"only some answers were tried here, as {why}", ways[0].offer.location)
            # Trying to break the quest with odd text is left to `test`: each text here multiplies the positions.
            guesses = Answers.of(self.turns.versions[0].survey.quest).at(
                Position(ways[0].place, None, {}), ways[0].offer
            )
            texts += [guess for guess in guesses if guess not in texts and guess not in AWKWARD]
        actions = [SearchMove(ways, text, plain=not at) for at, text in enumerate(texts)]
        actions[0].is_doubtful = uncovered is not None
        return actions
