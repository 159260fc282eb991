"""The moves at a packed position, and what each does to it.

A move is played by the engine only once for each content of the slots that it reads. What it did is kept as masks,
in a tree that forks on those slots, so that at most positions it costs a few look-ups.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from questml.diagnostics import Location
from questml.engine.position import Position
from questml.model.quest import Place
from questml.verifying.answers import answers, first_uncovered
from questml.verifying.facts import Question
from questml.verifying.memory import PackedMemory
from questml.verifying.packing import Layout, Slot
from questml.verifying.sightings import Trail
from questml.verifying.turns import Arrival, Dead, Result, Share, Turns, facts_of
from questml.verifying.version import Way
from questml.walks.heuristics.answers import AWKWARD, Answers
from questml.walks.witness import Move

# Packed positions that are none: where failed turns lead, where those lead that cannot be followed, and no game yet.
FAILED, UNKNOWN, UNBEGUN = -1, -2, 0

_MOST_REMEMBERED = 400_000
_BYTES_REMEMBERED = 250
_BYTES_AN_ACTION = 1000
_LEAST_CHANCE = 1e-200


class Spread(NamedTuple):
    """The chances of a move's outcomes. A player who picks at random makes only `plain` moves."""

    plain: bool
    chances: tuple[float, ...]


class Effect(NamedTuple):
    """For each outcome, the bits to keep and the bits to put in, and rolls that bring it about."""

    spread: int
    changes: tuple[tuple[int, int], ...]
    trails: tuple[Trail, ...]


class Fork(dict[int, Any]):
    """Leads on by the bits under `mask`, to another fork or to an effect."""

    __slots__ = ("mask",)
    mask: int


class Action:
    """Taking one way in each version, and typing one text."""

    __slots__ = ("is_doubtful", "known", "plain", "typed", "ways")

    def __init__(self, ways: Sequence[Way | None], typed: str = "", *, plain: bool = True) -> None:
        self.ways = ways
        self.typed = typed
        self.plain = plain
        self.is_doubtful = False
        self.known: Any = None


class Stop:
    """A station with certain offers: a position without its memory. `numbers` has the choice of each action."""

    __slots__ = ("actions", "facts", "masks", "numbers", "place", "width")

    def __init__(self, place: Place | None, facts: list[int], moves: Sequence[tuple[int, Action]]) -> None:
        self.place = place
        self.facts = facts
        self.numbers = [number for number, _ in moves]
        self.actions = [action for _, action in moves]
        self.masks: list[int] = []
        self.width = -1

    def move(self, action: Action) -> Move | None:
        return Move(self.numbers[self.actions.index(action)], action.typed) if self.place else None


class Stepper:
    """`stops` is the slot that tells where a position is."""

    def __init__(self, turns: Turns, layout: Layout) -> None:
        self.turns = turns
        self.layout = layout
        self.stops = Slot(layout)
        self.spreads: dict[Spread, int] = {}
        self._first = Action([None] * len(turns.versions))
        self.stops.values[UNBEGUN] = Stop(None, [], [(0, self._first)])
        self._stops: dict[Hashable, Stop] = {}
        self._actions: dict[tuple[Way, ...], list[Action]] = {}
        self._remembering: list[Action] = []
        self._remembered = 0

    @property
    def bytes_held(self) -> int:
        return self.layout.bytes_held + self._remembered * _BYTES_REMEMBERED + len(self._actions) * _BYTES_AN_ACTION

    def stop_at(self, packed: int) -> Stop:
        stop: Stop = self.stops.values[packed & self.stops.mask]
        return stop

    def effect(self, action: Action, packed: int, number: int) -> Effect:
        """What an action does at the position with this number."""
        known = action.known
        while type(known) is Fork:
            known = known.get(packed & known.mask)
        return known or self.play(action, packed, number)

    def play(self, action: Action, packed: int, number: int) -> Effect:
        """Ask the engine, and remember."""
        turns, width = self.turns, self.layout.width
        turns.sightings.position, turns.sightings.move = number, self.stop_at(packed).move(action)
        reads: dict[Slot | None, None] = {}
        memories = [PackedMemory(packed, version.slots, reads) for version in turns.versions]
        try:
            results = turns.results(action.ways, action.typed, memories)
            if action.is_doubtful:
                results.setdefault(Dead.UNKNOWN, Share(Trail()))
            stops = [0 if isinstance(result, Dead) else self.stops.pattern(self._stop(result)) for result in results]
        finally:
            if self.layout.width != width or self._remembered > min(_MOST_REMEMBERED, self._room()):
                self.forget()
        spread = Spread(action.plain, tuple([max(share.chance, _LEAST_CHANCE) for share in results.values()]))
        effect = Effect(
            self.spreads.setdefault(spread, len(self.spreads)),
            tuple(map(self._change, results, stops)),
            tuple([share.trail for share in results.values()]),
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

    def _remember(self, action: Action, packed: int, masks: list[int], effect: Effect) -> None:
        if action.known is None:
            self._remembering.append(action)
        root = holder = {0: action.known}
        at = 0
        for mask in masks:
            if holder.get(at) is None:
                holder[at] = Fork()
                holder[at].mask = mask
                self._remembered += 1
            holder, at = holder[at], packed & mask
        holder[at] = effect
        action.known = root[0]
        self._remembered += 1 + len(effect.changes)

    def _change(self, result: Result, stop_pattern: int) -> tuple[int, int]:
        if isinstance(result, Dead):
            return 0, UNKNOWN if result is Dead.UNKNOWN else FAILED
        stop = self.stops.values[stop_pattern]
        if stop.width != self.layout.width:
            stop.masks = [
                version.slots.mask(facts) for version, facts in zip(self.turns.versions, stop.facts, strict=True)
            ]
            stop.width = self.layout.width
        keep, put = 0, stop_pattern
        for mask, (_, _, (has_forgotten, written)) in zip(stop.masks, result, strict=True):
            keep |= 0 if has_forgotten else mask
            for slot, pattern in written:
                keep &= ~slot.mask
                put |= pattern
        return keep, put

    def _stop(self, arrivals: tuple[Arrival, ...]) -> Stop:
        key = tuple([arrival[:2] for arrival in arrivals])
        if key not in self._stops:
            offers = enumerate(zip(*(arrival.ways for arrival in arrivals), strict=True), 1)
            moves = [(number, action) for number, ways in offers for action in self._actions_for(ways)]
            self._stops[key] = Stop(arrivals[0].place, [facts_of(arrival.ways) for arrival in arrivals], moves)
        return self._stops[key]

    def _actions_for(self, ways: tuple[Way, ...]) -> list[Action]:
        if ways not in self._actions:
            self._actions[ways] = self._typing(ways) if ways[0].offer.input else [Action(ways)]
        return self._actions[ways]

    def _typing(self, ways: tuple[Way, ...]) -> list[Action]:
        asked: dict[Question, Location | None] = {}
        for version, way in zip(self.turns.versions, ways, strict=True):
            facts = version.liveness.facts
            asked.update(facts.questions(way.ahead & facts.about(way.offer.input_key or "")))
        questions = list(reversed(asked))
        texts = answers(questions)
        if uncovered := first_uncovered(questions):
            used = asked[uncovered] or ways[0].choice.location
            where = f"line {used.line}" if used.file == ways[0].choice.location.file else f"{used.file}:{used.line}"
            why = f"{where} does more with them than compare them with written words or numbers"
            if self.turns.versions[0].liveness.focus.text:
                why += "; if it only prints them, add --ignore-text"
            self.turns.sightings.doubt(f"only some answers were tried here, as {why}", ways[0].choice.location)
            # Trying to break the quest with odd text is left to `test`: each text here multiplies the positions.
            guesses = Answers.of(self.turns.versions[0].survey.quest).at(
                Position(ways[0].place, None, {}), ways[0].offer
            )
            texts += [guess for guess in guesses if guess not in texts and guess not in AWKWARD]
        actions = [Action(ways, text, plain=not at) for at, text in enumerate(texts)]
        actions[0].is_doubtful = uncovered is not None
        return actions
