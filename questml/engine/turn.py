"""The turn: a position and a move go in; a scene, which holds the next position, comes out."""

from typing import Final, cast

from questml import limits
from questml.diagnostics import TurnError
from questml.engine.actions import failed_at, perform
from questml.engine.clock import Clock, stopped_clock
from questml.engine.dice import Dice
from questml.engine.parts import Box, Part
from questml.engine.position import BEGINNING, Position, Situation
from questml.engine.rooms import Inclusion, Room, Rooms
from questml.engine.run import Run
from questml.engine.scene import Exit, Offer, Scene
from questml.expressions.evaluators import Evaluator
from questml.expressions.values import Fault
from questml.model.quest import Place, Quest
from questml.model.steps import Node, Station

# How many of the last jumps an endless loop is named by.
_LOOP_SHOWN: Final = 50


class Engine:
    """Plays one quest. It holds no game's state.

    The scenes of a `traced` engine list the nodes that their turn came to, for coverage and debugging. A position
    goes back to the engine that made it.
    """

    def __init__(self, quest: Quest, *, traced: bool = False) -> None:
        self.quest = quest
        self.traced = traced
        self._rooms = Rooms(quest, traced=traced)

    @staticmethod
    def of(quest: Quest, *, traced: bool = False) -> "Engine":
        """The engine that all games of this quest share."""
        if (Engine, traced) not in quest.derived:
            quest.derived[Engine, traced] = Engine(quest, traced=traced)
        return cast(Engine, quest.derived[Engine, traced])

    def start(self, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        return self.arrive(BEGINNING, dice, clock)

    def turn(self, start: Situation, offer: Offer, typed: str, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        """Take an offer of a position or a scene; `typed` counts only for an input. Raises TurnError."""
        run = Run(self.quest, start, dice, clock)
        self.visit(run, self.leave(run, offer, typed))
        run.settle()
        return Scene(run)

    def depart(
        self, position: Position, offer: Offer, typed: str, dice: Dice, clock: Clock = stopped_clock
    ) -> Position:
        """The first half of a turn: the position on the threshold of the offer's target, none of which has run."""
        run = Run(self.quest, position, dice, clock)
        room = self.leave(run, offer, typed)
        return Position(room.place, run.last, run.recent, run.older, (), run.carried)

    def arrive(self, threshold: Position, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        """The second half of a turn: visit `threshold.place`."""
        run = Run(self.quest, threshold, dice, clock)
        self.visit(run, self.room_at(threshold.place))
        run.settle()
        return Scene(run)

    def room_at(self, place: Place) -> Room:
        return self._rooms.at(place)

    def station_at(self, place: Place) -> Station:
        return self._rooms.at(place).station

    def leave(self, run: Run, offer: Offer, typed: str) -> Room:
        """With `visit`, this is the turn for a search that wants to look at the run, even if it fails."""
        if offer.input_key is not None:
            if len(typed) > limits.STRING_LENGTH.most:
                raise TurnError(limits.STRING_LENGTH.exceeded_by("the typed text"), offer.location)
            run.recent[offer.input_key] = typed.strip()
        elif offer.setters is not None:
            perform(offer.setters, run)
        run.count_visit(self._rooms.at(run.place).visits_key)
        room = offer.room or self._rooms.behind(offer, run.last)
        run.last = run.place
        return room

    def visit(self, run: Run, room: Room) -> None:
        while True:
            run.place = room.place
            if room.resets:
                run.forget()
            jump = self._run(run, room)
            if jump is None:
                break
            run.count_visit(room.visits_key)
            room = self._jump(run, jump, 0)
            if run.on_jump is not None:
                run.on_jump(run, room.place)
        if room.inclusions is None:
            room.inclusions = self._rooms.inclusions_at(room)
        for inclusion in room.inclusions:
            if _fires(run, inclusion):
                self._include(run, self._rooms.of(room.chapter, inclusion.holder), inclusion.include.process)

    def _run(self, run: Run, room: Room) -> Exit | None:
        if self.traced:
            run.trace.append(room.entered)
        return perform(room.first, run)

    def _include(self, run: Run, room: Room, process: str) -> None:
        parts, offers, shown_length = run.parts, run.offers, run.shown_length
        run.parts, run.offers = [], []
        while jump := self._run(run, room):
            room = self._jump(run, jump, shown_length)
        if process == "exclusive":
            parts, offers = [], []
        added: list[Part] = [Box("include", "", tuple(run.parts))] if run.parts else []
        if process == "before":
            parts[:0], offers[:0] = added, run.offers
        else:
            parts += added
            offers += run.offers
        run.parts, run.offers = parts, offers

    def _jump(self, run: Run, jump: Exit, kept_length: int) -> Room:
        room = self._rooms.behind(jump, run.last)
        run.parts, run.offers = [], []
        # Text that is dropped was work too, which a loop of jumps would repeat for many minutes.
        run.made_length += run.shown_length - kept_length
        run.shown_length = kept_length
        # This call also lets Ctrl-C into a loop of jumps, which compiled code alone would not notice.
        if not limits.TURN_TEXT.allows(run.made_length):
            raise TurnError(limits.TURN_TEXT.exceeded_by("this turn"), jump.location)
        run.jumps += 1
        if run.jumps > limits.JUMPS.most - _LOOP_SHOWN:
            run.loop += (str(room.place),)
            if run.jumps > limits.JUMPS.most:
                raise TurnError(_endless(run.loop), jump.location)
        return room


def _fires(run: Run, inclusion: Inclusion) -> bool:
    for pattern, guard in inclusion.patterns:
        if _passes(run, pattern, guard):
            return _passes(run, inclusion.include, inclusion.guard)
    return False


def _passes(run: Run, node: Node, guard: Evaluator | None) -> bool:
    try:
        return guard is None or guard.check(run)
    except Fault as fault:
        raise failed_at(node.location, fault) from None


def _endless(latest: tuple[str, ...]) -> str:
    names = list(dict.fromkeys(latest))
    loop = " → ".join([*names[:8], names[0] if len(names) <= 8 else "…"])
    return f"{limits.JUMPS.exceeded_by('this turn')}, in the loop {loop}; give a jump in it a check that ends it"
