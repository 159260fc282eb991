"""One version of a quest as a search plays it: sliced, on packed memory, and with offers that lead alike as one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from questml.analysis.contexts import CallSite, Entrance
from questml.analysis.targets import LeadingOp
from questml.core.keys import visits_key
from questml.core.operations import OfferOp
from questml.core.routine import Calls, Point, Routine
from questml.diagnostics import TurnError
from questml.engine.actions import Action, perform
from questml.engine.clock import stopped_clock
from questml.engine.dice import Dice
from questml.engine.offer import Offer
from questml.engine.parts import Medium
from questml.engine.position import Entry, Position
from questml.engine.run import Event, Run
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.model.quest import Place, Quest
from questml.model.steps import Node, Station
from questml.verifying.budget import Meter
from questml.verifying.reduction.dependencies import DiceUses
from questml.verifying.reduction.facts import union
from questml.verifying.reduction.liveness import Focus, Liveness
from questml.verifying.reduction.slicing import Slice
from questml.verifying.search.memory import BitSlots, PackedMemory
from questml.verifying.search.packing import BitAllocator
from questml.verifying.search.rechecking import Rechecks


@dataclass(eq=False, frozen=True, slots=True)
class OfferClass:
    """An offer, standing for all that do the same.

    `facts` matter as it is taken, and `ahead` at its target. It is not `foreseen` if reading missed that target.
    If some keys have been `counted` in the memory already, the `opening` has the other steps before the offer's own.
    """

    offer: Offer
    place: Place
    last: Place | None
    facts: int
    ahead: int
    foreseen: bool
    carried: tuple[Medium, ...]
    counted: Sequence[str] = ()
    opening: Action | None = None


class Played(NamedTuple):
    """A turn, or as much of one as came before a pause, whose `outcome` is then the entry where a jump has led."""

    outcome: Scene | TurnError | Entry
    trace: Sequence[Event] = ()
    jumps: int = 0
    saw_clock: bool = False


class _PausedError(Exception):
    pass


def _pause_after_a_roll(run: Run, point: Point) -> None:
    """Stop a turn at the first jump after a roll, so that the ways in which dice fall can be merged there.

    An entry holds no offers, so a jump that carries some along is passed over.
    """
    if run.rolls and not run.offers:
        raise _PausedError(run.entry(point))


class Version:
    def __init__(self, quest: Quest, focus: Focus, layout: BitAllocator, dice: DiceUses, meter: Meter) -> None:
        self.liveness = Liveness(quest, focus, dice, meter)
        self.survey = self.liveness.survey
        self.graph = self.liveness.graph
        self.slice = Slice(self.liveness)
        self.slots = BitSlots(layout, self.liveness.reader)
        self.rules = focus.rules
        self.rechecks = Rechecks(self.liveness, self.slots)
        self.engine = Engine(quest, traced=True, code_of=self.slice.code_of)
        self.pauses = True
        self._uncertain = {
            id(op.origin): found
            for routine in dict.fromkeys(entrance.routine for entrance in self.graph.blocks)
            for op in routine.code
            if isinstance(op, LeadingOp) and op.target and not isinstance(op, OfferOp)
            if not (found := self.graph.targets.of(op, routine)).certain
        }
        self._ways: dict[Hashable, OfferClass] = {}
        self._alike: dict[Hashable, OfferClass] = {}

    def play(self, way: OfferClass | None, typed: str, memory: PackedMemory, dice: Dice) -> Played:
        """Without a way, the first turn."""
        if way is None:
            first = self.engine.beginning
            entry = Entry(first.place, first.last, first.memory(), memory, (), first.at, (), first.was_shown)
            return self.resume(entry, dice)
        return self._played(Position(way.place, way.last, {}, memory, (), way.carried), dice, way, typed)

    def resume(self, entry: Entry, dice: Dice) -> Played:
        return self._played(entry, dice, None, "", entry.at)

    def _played(self, position: Position, dice: Dice, way: OfferClass | None, typed: str, at: int = 0) -> Played:
        """A failed turn gives no scene, but its run still tells what ran in it."""
        engine, run = self.engine, Run(self.engine.program, position, dice, stopped_clock)
        run.on_jump = _pause_after_a_roll if self.pauses else None
        outcome: Scene | TurnError | Entry
        try:
            engine.play_on(run, self._take(run, way, typed) if way else Point(engine.routine_at(position.place), at))
            outcome = Scene(run)
        except TurnError as error:
            outcome = error
        except _PausedError as paused:
            outcome = paused.args[0]
        return Played(outcome, run.trace, run.jumps, run.moment is not None)

    def _take(self, run: Run, way: OfferClass, typed: str) -> Point:
        if way.opening:
            perform(way.opening, run)
        return self.engine.take(run, way.offer, typed)

    def screens(self, scene: Scene) -> list[Routine]:
        return [each.routine for each in self.graph.screens(self.engine.routine_at(scene.place).chapter)]

    def show(self, screen: Routine, scene: Scene, dice: Dice) -> Played:
        run = Run(self.engine.program, scene, dice, stopped_clock)
        outcome: Scene | TurnError
        try:
            self.engine.show_screen(run, screen)
            outcome = Scene(run)
        except TurnError as error:
            outcome = error
        return Played(outcome, run.trace, run.jumps, run.moment is not None)

    def facts_at(self, entry: Entry) -> int | None:
        """None if reading the quest missed this way."""
        context = self.graph.context(entry.place, entry.last, entry.calls, shown=entry.was_shown)
        return self.liveness.live.get(Entrance(context.visit.host, entry.at, context))

    def course(self, last: Place | None, calls: Calls, facts: int) -> Hashable:
        """As much of the last station and of the calls in progress as can matter."""
        liveness, frames = self.liveness, []
        for frame in calls:
            restored = liveness.restored[CallSite(frame.routine, frame.at, frame.shared)]
            slots = [(self.slots[key], value) for key, value in frame.saved]
            saved = tuple([(slot, slot.pattern(value)) for slot, value in slots if slot and slot.facts & restored])
            visit = frame.last if restored & liveness.last else None, frame.shown and liveness.asks_last
            frames.append((frame.routine, frame.at, frame.within, frame.shared, visit, saved))
        return last if facts & liveness.last else None, tuple(frames)

    def ways(self, scene: Scene) -> tuple[OfferClass, ...]:
        place, last, known = scene.place, scene.last, self._ways
        carried = scene.carried if self.liveness.focus.text else ()
        return tuple(
            [
                known.get(key := (id(offer.op), offer.target, offer.input_key, place, last, carried, calls))
                or known.setdefault(key, self._way(offer, place, last, carried))
                for offer in scene.choices
                for calls in [offer.calls and self.course(None, offer.calls, 0)]
            ]
        )

    def unforeseen_jump(self, played: Played, last: Place | None) -> Node | None:
        """A step that led to a station which reading the quest missed. What followed it cannot be trusted."""
        if not (uncertain := self._uncertain):
            return None
        course = [node for node, ran in played.trace if ran and (id(node) in uncertain or isinstance(node, Station))]
        if isinstance(played.outcome, Entry):
            course.append(self.engine.routine_at(played.outcome.place).station)
        for step, station in pairwise(course):
            if (found := uncertain.get(id(step))) and isinstance(station, Station):
                routine = self._routines.get(id(station))
                # A mark of the same station leaves no event, so the station that follows may be another step's.
                has_gone_back = found.back and routine is not None and routine.place == last
                if not (routine in found.stations or has_gone_back or (routine and found.marks)):
                    return step
        return None

    @cached_property
    def _routines(self) -> dict[int, Routine]:
        return {id(routine.station): routine for routine in self.graph.targets.routines}

    def _way(self, offer: Offer, place: Place, last: Place | None, carried: tuple[Medium, ...]) -> OfferClass:
        graph, liveness, routine = self.graph, self.liveness, offer.routine
        at = next(at for at, each in enumerate(self.slice.code_of(routine)) if each is offer.op)
        op = routine.code[at]  # The graph outlives this slice, and knows only the whole quest's operations.
        assert isinstance(op, OfferOp)
        taken = Entrance(routine, at, graph.context(place, last, offer.calls, shown=True), "taken")
        foreseen, point = taken in graph.blocks, None
        edges = graph.blocks[taken].edges if foreseen else []
        if foreseen and op.target is not None:
            found, goes_back = graph.targets.of(op, routine), graph.program.means_back(offer.target, routine)
            if not goes_back:
                point = graph.targets.find(offer.target, routine)
            elif last:
                point = Point(self.engine.routine_at(last))
            edges = graph.moves(point, taken.context) if point else []
            foreseen = point is None or (found.back if goes_back else found.has(point))
            foreseen = foreseen and all(edge.to in liveness.live for edge in edges)
        ahead = union(liveness.live[edge.to] for edge in edges) if foreseen else 0
        facts = liveness.through(taken, edges) if foreseen else 0
        if foreseen and point and not point.is_mark and op.then is None and offer.input_key is None and not offer.calls:
            leaves_a_mark = ahead & (liveness.last | liveness.facts.about(visits_key(place)))
            effect: Hashable = point, place if leaves_a_mark else self.rechecks.view(place)
        else:
            course = self.course(last, offer.calls, facts)
            effect = id(op), point or offer.target, offer.input_key, place, course, foreseen
        return self._alike.setdefault(
            (effect, carried), OfferClass(offer, place, last, facts, ahead, foreseen, carried)
        )
