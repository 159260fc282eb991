"""All that one move can come to, each with its chance.

Dice that are rolled before a jump would multiply with those after it, and without end in a loop. So a turn is
paused at such a jump, the pauses that agree in all that matters are merged, and each goes on only once.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum
from functools import partial
from typing import NamedTuple, TypeVar

from questml import limits
from questml.core.operations import BranchOp
from questml.core.routine import Routine
from questml.diagnostics import TurnError
from questml.engine.position import Entry
from questml.engine.run import Event
from questml.engine.scene import Scene
from questml.expressions.values import name_key
from questml.model.quest import Place
from questml.model.steps import Node
from questml.verifying.budget import Meter, OutOfBudgetError
from questml.verifying.reduction.facts import union
from questml.verifying.search.grouped_dice import GroupedDice
from questml.verifying.search.memory import Changes, PackedMemory
from questml.verifying.search.observations import Observations, RollHistory
from questml.verifying.search.packing import BitSlot
from questml.verifying.search.version import OfferClass, Played, Version
from questml.walks.comparing import Against
from questml.walks.dice import FittingDice

CLOCK_DOUBT = "this depends on the clock, and was tried only at noon on a Monday, after 0 seconds of play"
_UNHEARD_OF = 'play remembers "{}", which verify cannot follow; please report this as a mistake in questml'
MANY_FALLS = 2000

# Dice may keep any loop going up to the limit on jumps. That is a fault only if it has a greater chance than this.
_NEVER = 1e-15
_NEGLIGIBLE = _NEVER / 1000
_BYTES_AN_OUTCOME = 1500
_FALLS_WORTH_REMEMBERING = 4


class Dead(Enum):
    """A turn that leads to no position."""

    FAILED = "it fails, or differs from the old version's"
    UNKNOWN = "the search cannot tell what else it may come to"
    ENDLESS = "it passes the limit on jumps"


class ReachedScene(NamedTuple):
    """A scene, in one version of the quest."""

    place: Place
    title: str
    ways: tuple[OfferClass, ...]
    changes: Changes


class _Pause(NamedTuple):
    """`watched` has the `id()` of each station and mark that has run in this turn, and that a rule asks about."""

    place: Place
    course: Hashable
    changes: Changes
    watched: frozenset[int]


Result = tuple[ReachedScene, ...] | Dead
Key = TypeVar("Key")


class WeightedPath:
    """How likely something is, and one way to it."""

    __slots__ = ("chance", "history")

    def __init__(self, history: RollHistory) -> None:
        self.chance = 0.0
        self.history = history


# Where a turn gets to before it ends or pauses, and in how many jumps.
_Segment = dict[tuple[Result | _Pause, int], WeightedPath]
# First segments and their checkpoints, by what the slots held that they read.
_Openings = dict[tuple[int, ...], tuple[_Segment, dict[_Pause, Entry]]]


def _on_memory(entry: Entry, memory: PackedMemory) -> Entry:
    older = memory if isinstance(entry.older, PackedMemory) else entry.older
    return Entry(entry.place, entry.last, entry.recent, older, entry.carried, entry.at, entry.calls, entry.was_shown)


def _add(paths: dict[Key, WeightedPath], key: Key, chance: float, history: RollHistory) -> None:
    if key not in paths:
        paths[key] = WeightedPath(history)
    paths[key].chance += chance


def facts_of(ways: Sequence[OfferClass]) -> int:
    return union([way.facts for way in ways])


class Turns:
    """Plays the moves of one version, and notes what they show. `falls` counts the tries of the latest move."""

    def __init__(self, version: Version, dice: GroupedDice, observations: Observations, meter: Meter) -> None:
        self.versions = [version]
        self.dice = dice
        self.observations = observations
        self.meter = meter
        self.falls = 0
        self._version = version
        named = (node for rule in version.rules for node in (rule.station, rule.mark) if node)
        self._watched = {id(node): Event(node, True) for node in named}
        self._screen_dice = dice.another()
        self._checkpoints: dict[_Pause, Entry] = {}
        self._openings: dict[tuple[OfferClass | None, str], dict[tuple[BitSlot, ...], _Openings]] = {}
        self._room_for_openings = meter.budget.megabytes * 1e6 / 20
        self._last: Place | None = None
        self._counted: Iterable[str] = ()
        self._is_doubtful = False

    def results(
        self, ways: Sequence[OfferClass | None], typed: str, memories: Sequence[PackedMemory]
    ) -> dict[Result, WeightedPath]:
        """`ways` and `memories` have one for each version."""
        self.falls, self._is_doubtful = 0, False
        for way in ways:
            if way and not way.foreseen:
                self._lose_track(way.offer.op.origin)
                return {Dead.UNKNOWN: WeightedPath(RollHistory())}
        self._last, self._counted = (ways[0].place, ways[0].counted) if ways[0] else (None, ())
        self._checkpoints.clear()
        first = self._first_segment(ways, typed, memories)
        if len(first) == 1 and not isinstance((only := next(iter(first)))[0], _Pause) and only[1] <= limits.JUMPS.most:
            results = {only[0]: first[only]}
        else:
            results = self._propagate(first)
        endless = results.pop(Dead.ENDLESS, None)
        if endless and endless.chance >= _NEVER:
            self._note_endless(endless.history)
            _add(results, Dead.FAILED, endless.chance, endless.history)
        for key in [key for version in self.versions for key in version.slots.unheard_of]:
            self._is_doubtful = True
            self.observations.is_surprised = True
            self.observations.doubt(_UNHEARD_OF.format(key.strip()), None)
        if self._is_doubtful:
            _add(results, Dead.UNKNOWN, 0, RollHistory())
        return results

    def _first_segment(
        self, ways: Sequence[OfferClass | None], typed: str, memories: Sequence[PackedMemory]
    ) -> _Segment:
        """One that has many falls and then pauses is remembered by itself, as it reads less than the whole turn."""
        memory = memories[0]
        for slots, by_content in self._openings.get((ways[0], typed), {}).items():
            if known := by_content.get(tuple([memory.packed & slot.mask for slot in slots])):
                memory.reads.update(dict.fromkeys(slots))
                self._checkpoints.update((pause, _on_memory(entry, memory)) for pause, entry in known[1].items())
                return known[0]
        segment = self._segment(partial(self._play, ways, typed, memories), frozenset(), 0, RollHistory())
        is_worth_it = self._checkpoints and self.falls >= _FALLS_WORTH_REMEMBERING and self._room_for_openings > 0
        if is_worth_it and not self._is_doubtful and None not in memory.reads:
            slots = tuple(filter(None, memory.reads))
            by_content = self._openings.setdefault((ways[0], typed), {}).setdefault(slots, {})
            by_content[tuple([memory.packed & slot.mask for slot in slots])] = segment, self._checkpoints.copy()
            self._room_for_openings -= len(segment) * _BYTES_AN_OUTCOME
        return segment

    def _propagate(self, first: _Segment) -> dict[Result, WeightedPath]:
        """Go on from the pauses that have made the fewest jumps, until none is left. None stands for the beginning."""
        results: dict[Result, WeightedPath] = {}
        segments: dict[_Pause | None, _Segment] = {None: first}
        waiting: dict[int, dict[_Pause | None, WeightedPath]] = defaultdict(dict)
        _add(waiting[0], None, 1.0, RollHistory())
        while waiting:
            self.meter.check(len(self._checkpoints) * _BYTES_AN_OUTCOME)
            for pause, path in waiting.pop(jumps := min(waiting)).items():
                if pause and pause not in segments:
                    segments[pause] = self._segment(partial(self._resume, pause), pause.watched, jumps, path.history)
                elif path.chance < _NEGLIGIBLE:
                    continue
                for (end, more), part in segments[pause].items():
                    chance, history = path.chance * part.chance, RollHistory(part.history.rolls, path.history)
                    if jumps + more > limits.JUMPS.most:
                        _add(results, Dead.ENDLESS, chance, history)
                    elif isinstance(end, _Pause):
                        _add(waiting[jumps + more], end, chance, history)
                    else:
                        _add(results, end, chance, history)
        return results

    def _segment(
        self, play: Callable[[], list[Played]], watched: frozenset[int], jumps: int, before: RollHistory
    ) -> _Segment:
        ends: _Segment = {}
        for played in self.dice.every_fall(play):
            self.falls += 1
            if self.falls % 32 == 0 or played[0].jumps > 100:
                self.meter.check(len(ends) * _BYTES_AN_OUTCOME)
                if len(ends) > max(self.meter.most_positions, MANY_FALLS):
                    raise OutOfBudgetError("positions")
            history = RollHistory(tuple(self.dice.results), before)
            end = self._end(played, watched, jumps, history)
            _add(ends, (end, played[0].jumps), self.dice.chance, history)
        return ends

    def _play(self, ways: Sequence[OfferClass | None], typed: str, memories: Sequence[PackedMemory]) -> list[Played]:
        return [self._version.play(ways[0], typed, memories[0], self.dice)]

    def _resume(self, pause: _Pause) -> list[Played]:
        return [self._version.resume(self._checkpoints[pause], self.dice)]

    def _end(self, played: list[Played], watched: frozenset[int], jumps: int, history: RollHistory) -> Result | _Pause:
        outcome, trace, more, _ = played[0]
        if not self._is_followed(self._version, played[0], self._last):
            return Dead.UNKNOWN
        self.observations.ran.update([id(node) for node, ran in trace if ran])
        if jumps + more > limits.JUMPS.most:
            return Dead.ENDLESS
        if isinstance(outcome, TurnError):
            self.observations.note_error(outcome, history)
            return Dead.FAILED
        if isinstance(outcome, Entry):
            return self._pause(outcome, watched.union(id(node) for node, _ in trace if id(node) in self._watched))
        if watched:
            outcome.trace = [*map(self._watched.__getitem__, watched), *trace]
        rules, screens = self._version.rechecks.due(outcome, self._last, self._counted)
        self.observations.note_scene(outcome, rules, history)
        for screen in screens:
            self._try_screen(screen, outcome, history)
        return (self._arrival(self._version, outcome),)

    def _try_screen(self, screen: Routine, scene: Scene, history: RollHistory) -> None:
        dice = self._screen_dice
        for shown in self._screen_falls(partial(self._version.show, screen, scene, dice)):
            if self._is_followed(self._version, shown, scene.last):
                self.observations.ran.update([id(node) for node, ran in shown.trace if ran])
                if isinstance(shown.outcome, TurnError):
                    rolls = RollHistory(tuple(dice.results), history)
                    self.observations.note_error(shown.outcome, rolls, screen.station.screen)

    def _screen_falls(self, show: Callable[[], Key]) -> Iterator[Key]:
        for count, shown in enumerate(self._screen_dice.every_fall(show), 1):
            if count % 32 == 0:
                self.meter.check()
                if count > max(self.meter.most_positions, MANY_FALLS):
                    raise OutOfBudgetError("positions")
            yield shown

    def _pause(self, checkpoint: Entry, watched: frozenset[int]) -> _Pause | Dead:
        version = self._version
        if (facts := version.facts_at(checkpoint)) is None:
            self._lose_track(version.engine.routine_at(checkpoint.place).station)
            return Dead.UNKNOWN
        course = checkpoint.at, checkpoint.was_shown, version.course(checkpoint.last, checkpoint.calls, facts)
        pause = _Pause(checkpoint.place, course, version.slots.changes(checkpoint, facts), watched)
        kept = self._checkpoints.setdefault(pause, checkpoint).recent
        if kept is not checkpoint.recent:
            lost = kept.items() ^ checkpoint.recent.items()
            self.observations.inexact_numbers.update(
                key for key, value in lost if type(value) is float and key[:1] != " "
            )
        return pause

    def _arrival(self, version: Version, scene: Scene) -> ReachedScene:
        ways = version.ways(scene)
        return ReachedScene(scene.place, scene.ending or "", ways, version.slots.changes(scene, facts_of(ways)))

    def _note_endless(self, history: RollHistory) -> None:
        self.observations.note("error", (Dead.ENDLESS, self._last), history)

    def _is_followed(self, version: Version, played: Played, last: Place | None) -> bool:
        if played.saw_clock:
            self._doubt_clock(version, played)
        if jump := version.unforeseen_jump(played, last):
            self._lose_track(jump)
        return jump is None

    def _doubt_clock(self, version: Version, played: Played) -> None:
        reached, has_failed = {id(node) for node, _ in played.trace}, isinstance(played.outcome, TurnError)
        for op in version.liveness.timed.values():
            # A check that fails leaves no trace.
            may_have_failed = has_failed and isinstance(op, BranchOp) and version.liveness.reader.acts(op.check)
            if id(op.origin) in reached or may_have_failed:
                self._is_doubtful = True
                self.observations.doubt(CLOCK_DOUBT, op.origin.location)

    def _lose_track(self, link: Node) -> None:
        message = "this target is put together in a way that cannot be followed; write its stations out, with checks"
        self.observations.doubt(message, link.location)


class PairedTurns(Turns):
    """Plays each move in a quest and in its old version, with the same rolls, and notes only where they differ."""

    def __init__(
        self, versions: Sequence[Version], against: Against, dice: GroupedDice, observations: Observations, meter: Meter
    ) -> None:
        super().__init__(versions[0], dice, observations, meter)
        self.versions = list(versions)
        self._against = against
        self._lasts: list[Place | None] = []
        for version in versions:
            version.pauses = False  # The two need not jump at the same moments.

    def _play(self, ways: Sequence[OfferClass | None], typed: str, memories: Sequence[PackedMemory]) -> list[Played]:
        self._lasts = [way.place if way else None for way in ways]
        new = self.versions[0].play(ways[0], typed, memories[0], self.dice)
        return [new, self.versions[1].play(ways[1], typed, memories[1], FittingDice(self.dice.results))]

    def _end(self, played: list[Played], watched: frozenset[int], jumps: int, history: RollHistory) -> Result:
        if not all(map(self._is_followed, self.versions, played, self._lasts)):
            return Dead.UNKNOWN
        new, old = (each.outcome for each in played)
        assert not isinstance(new, Entry) and not isinstance(old, Entry)
        if self._against.difference(new, old):
            self.observations.note("difference", None, history)
            return Dead.FAILED
        if isinstance(new, TurnError) or isinstance(old, TurnError):
            return Dead.FAILED
        if not self._against.ignore_text:
            earlier = {name_key(screen.station.screen): screen for screen in self.versions[1].screens(old)}
            for screen in self._version.screens(new):
                self._compare_screens((screen, earlier[name_key(screen.station.screen)]), (new, old))
        return tuple(map(self._arrival, self.versions, (new, old)))

    def _compare_screens(self, screens: tuple[Routine, Routine], scenes: tuple[Scene, Scene]) -> None:
        """`Against` has seen them with their dice at the lowest only."""

        def show() -> tuple[Played, Played]:
            new = self.versions[0].show(screens[0], scenes[0], self._screen_dice)
            return new, self.versions[1].show(screens[1], scenes[1], FittingDice(self._screen_dice.results))

        for pair in self._screen_falls(show):
            is_followed = all(map(self._is_followed, self.versions, pair, [scene.last for scene in scenes]))
            new, old = (isinstance(it := each.outcome, Scene) and (it.rolls, it.blocks) for each in pair)
            if is_followed and self._screen_dice.results and new != old:
                message = "for some rolls of its dice, this screen is not the old version's; compare the two by eye"
                self.observations.doubt(message, screens[0].station.location)

    def _note_endless(self, history: RollHistory) -> None:
        """That is a fault of the quest, and no difference."""
