"""The moves at a packed position, and what each does to it.

A move is played by the engine only once for each content of the slots that it reads. What it did is kept as masks,
in a tree that forks on those slots, so that at most positions it costs a few look-ups.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from questml.diagnostics import Location
from questml.engine.position import Position
from questml.model.quest import Place
from questml.verifying.reduction.facts import Question
from questml.verifying.search.answers import answers, first_uncovered
from questml.verifying.search.memory import PackedMemory
from questml.verifying.search.observations import RollHistory
from questml.verifying.search.packing import BitAllocator, BitSlot
from questml.verifying.search.turns import Dead, ReachedScene, Result, Turns, WeightedPath, facts_of
from questml.verifying.search.version import OfferClass
from questml.walks.heuristics.answers import AWKWARD, Answers
from questml.walks.witness import Move

# Packed positions that are none: where failed turns lead, where those lead that cannot be followed, and no game yet.
FAILED, UNKNOWN, UNBEGUN = -1, -2, 0

_MOST_REMEMBERED = 400_000
_BYTES_REMEMBERED = 250
_BYTES_AN_ACTION = 1000
_LEAST_CHANCE = 1e-200


class Distribution(NamedTuple):
    """The chances of a move's outcomes. A player who picks at random makes only `plain` moves."""

    plain: bool
    chances: tuple[float, ...]


class MoveEffect(NamedTuple):
    """For each outcome, the bits to keep and the bits to put in, and rolls that bring it about."""

    distribution: int
    changes: tuple[tuple[int, int], ...]
    histories: tuple[RollHistory, ...]


class DecisionNode(dict[int, Any]):
    """Leads on by the bits under `mask`, to another fork or to an effect."""

    __slots__ = ("mask",)
    mask: int


class SearchMove:
    """Taking one way in each version, and typing one text."""

    __slots__ = ("is_doubtful", "known", "plain", "typed", "ways")

    def __init__(self, ways: Sequence[OfferClass | None], typed: str = "", *, plain: bool = True) -> None:
        self.ways = ways
        self.typed = typed
        self.plain = plain
        self.is_doubtful = False
        self.known: Any = None


class ChoicePoint:
    """A station with certain offers, or an ending's `title`: a position without its memory.

    `numbers` has the choice of each action.
    """

    __slots__ = ("actions", "facts", "masks", "numbers", "place", "title", "width")

    def __init__(
        self, place: Place | None, facts: list[int], moves: Sequence[tuple[int, SearchMove]], title: str = ""
    ) -> None:
        self.place = place
        self.title = title
        self.facts = facts
        self.numbers = [number for number, _ in moves]
        self.actions = [action for _, action in moves]
        self.masks: list[int] = []
        self.width = -1

    def move(self, action: SearchMove) -> Move | None:
        return Move(self.numbers[self.actions.index(action)], action.typed) if self.place else None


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
        self._remembered = 0

    @property
    def bytes_held(self) -> int:
        return self.layout.bytes_held + self._remembered * _BYTES_REMEMBERED + len(self._actions) * _BYTES_AN_ACTION

    def point_at(self, packed: int) -> ChoicePoint:
        point: ChoicePoint = self.points.values[packed & self.points.mask]
        return point

    def effect(self, action: SearchMove, packed: int, number: int) -> MoveEffect:
        """What an action does at the position with this number."""
        known = action.known
        while type(known) is DecisionNode:
            known = known.get(packed & known.mask)
        return known or self.play(action, packed, number)

    def play(self, action: SearchMove, packed: int, number: int) -> MoveEffect:
        """Ask the engine, and remember."""
        turns, width = self.turns, self.layout.width
        turns.observations.position, turns.observations.move = number, self.point_at(packed).move(action)
        reads: dict[BitSlot | None, None] = {}
        memories = [PackedMemory(packed, version.slots, reads) for version in turns.versions]
        try:
            results = turns.results(action.ways, action.typed, memories)
            if action.is_doubtful:
                results.setdefault(Dead.UNKNOWN, WeightedPath(RollHistory()))
            points = [0 if isinstance(result, Dead) else self.points.pattern(self._point(result)) for result in results]
        finally:
            if self.layout.width != width or self._remembered > min(_MOST_REMEMBERED, self._room()):
                self.forget()
        distribution = Distribution(action.plain, tuple([max(path.chance, _LEAST_CHANCE) for path in results.values()]))
        effect = MoveEffect(
            self.distributions.setdefault(distribution, len(self.distributions)),
            tuple(map(self._change, results, points)),
            tuple([path.history for path in results.values()]),
        )
        if None not in reads:
            self._remember(action, packed, [slot.mask for slot in reads if slot and slot.mask], effect)
        return effect

    def forget(self) -> None:
        for action in self._remembering:
            action.known = None
        self._remembering, self._remembered = [], 0

    def _room(self) -> float:
        """A quarter of the memory may go to remembering."""
        return self.turns.meter.budget.megabytes * 1e6 / 4 / _BYTES_REMEMBERED

    def _remember(self, action: SearchMove, packed: int, masks: list[int], effect: MoveEffect) -> None:
        if action.known is None:
            self._remembering.append(action)
        root = holder = {0: action.known}
        at = 0
        for mask in masks:
            if holder.get(at) is None:
                holder[at] = DecisionNode()
                holder[at].mask = mask
                self._remembered += 1
            holder, at = holder[at], packed & mask
        holder[at] = effect
        action.known = root[0]
        self._remembered += 1 + len(effect.changes)

    def _change(self, result: Result, point_pattern: int) -> tuple[int, int]:
        if isinstance(result, Dead):
            return 0, UNKNOWN if result is Dead.UNKNOWN else FAILED
        point = self.points.values[point_pattern]
        if point.width != self.layout.width:
            point.masks = [
                version.slots.mask(facts) for version, facts in zip(self.turns.versions, point.facts, strict=True)
            ]
            point.width = self.layout.width
        keep, put = 0, point_pattern
        for mask, (_, _, _, (has_forgotten, written)) in zip(point.masks, result, strict=True):
            keep |= 0 if has_forgotten else mask
            for slot, pattern in written:
                keep &= ~slot.mask
                put |= pattern
        return keep, put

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
            self._actions[ways] = self._typing(ways) if ways[0].offer.input else [SearchMove(ways)]
        return self._actions[ways]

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
