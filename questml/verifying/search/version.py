"""One version of a quest as a search plays it: sliced, on packed memory, and with offers that lead alike as one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from questml.analysis import SurveyedStation
from questml.core.keys import visits_key
from questml.core.routine import Point
from questml.diagnostics import TurnError
from questml.engine.clock import stopped_clock
from questml.engine.dice import Dice
from questml.engine.offer import Offer
from questml.engine.parts import Medium
from questml.engine.position import Entry, Position
from questml.engine.run import Event, Run
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.model.quest import START, Place, Quest
from questml.model.steps import Choice, Jump, Station
from questml.verifying.budget import Meter
from questml.verifying.reduction.dependencies import DiceUses
from questml.verifying.reduction.facts import LAST
from questml.verifying.reduction.liveness import Focus, Liveness
from questml.verifying.reduction.slicing import Slice
from questml.verifying.search.memory import BitSlots, PackedMemory
from questml.verifying.search.packing import BitAllocator
from questml.walks.rules import Rules


@dataclass(eq=False, frozen=True, slots=True)
class OfferClass:
    """An offer, standing for all that do the same. `choice` is its step in the whole quest.

    `facts` matter as it is taken, and `ahead` at its target. It is not `foreseen` if reading missed that target.
    """

    offer: Offer
    choice: Choice
    place: Place
    last: Place | None
    facts: int
    ahead: int
    foreseen: bool
    carried: tuple[Medium, ...]


class Played(NamedTuple):
    """A turn, or as much of one as came before a pause, whose `outcome` is then the checkpoint of the next station."""

    outcome: Scene | TurnError | Position
    trace: Sequence[Event] = ()
    jumps: int = 0
    saw_clock: bool = False


class _PausedError(Exception):
    pass


def _pause_after_a_roll(run: Run, point: Point) -> None:
    """Stop a turn at the first jump after a roll, so that the ways in which dice fall can be merged there."""
    if run.rolls:
        raise _PausedError(run.entry(point))


class Version:
    """`rules` are those of the focus, fitted to the slice."""

    def __init__(self, quest: Quest, focus: Focus, layout: BitAllocator, dice: DiceUses, meter: Meter) -> None:
        self.liveness = Liveness(quest, focus, dice, meter)
        self.survey = self.liveness.survey
        self.slice = Slice(self.liveness)
        self.slots = BitSlots(layout, self.liveness.reader)
        self.rules = Rules(
            replace(rule, station=rule.station and self.slice.copy(rule.station)) for rule in focus.rules
        )
        self.engine = Engine(self.slice.quest, traced=True)
        self.pauses = True
        links = self.liveness.links.values()
        self._has_computed_jumps = any(link.kind == "jump" and link.how == "computed" for link in links)
        self._ways: dict[Hashable, OfferClass] = {}
        self._alike: dict[Hashable, OfferClass] = {}

    def play(self, way: OfferClass | None, typed: str, memory: PackedMemory, dice: Dice) -> Played:
        """Without a way, the first turn."""
        if way is None:
            return self.resume(Entry(Place("", START), None, {}, memory), dice)
        return self._played(Position(way.place, way.last, {}, memory, (), way.carried), dice, way.offer, typed)

    def resume(self, checkpoint: Position, dice: Dice) -> Played:
        return self._played(checkpoint, dice, None, "")

    def _played(self, position: Position, dice: Dice, offer: Offer | None, typed: str) -> Played:
        """A failed turn gives no scene, but its run still tells what ran in it."""
        engine, run = self.engine, Run(self.engine.program, position, dice, stopped_clock)
        run.on_jump = _pause_after_a_roll if self.pauses else None
        outcome: Scene | TurnError | Position
        try:
            engine.play_on(run, engine.take(run, offer, typed) if offer else Point(engine.routine_at(position.place)))
            outcome = Scene(run)
        except TurnError as error:
            outcome = error
        except _PausedError as paused:
            outcome = paused.args[0]
        return Played(outcome, run.trace, run.jumps, run.moment is not None)

    def facts_at(self, checkpoint: Position) -> int:
        return self.liveness.entering(self.survey.at(checkpoint.place), self._site(checkpoint.last))

    def ways(self, scene: Scene) -> tuple[OfferClass, ...]:
        place, last, known = scene.position.place, scene.position.last, self._ways
        carried = scene.position.carried if self.liveness.focus.text else ()
        return tuple(
            [
                known.get(key := (id(offer.step), offer.target, offer.input_key, place, last, carried))
                or known.setdefault(key, self._way(offer, place, last, carried))
                for offer in scene.choices
            ]
        )

    def unforeseen_jump(self, played: Played, last: Place | None) -> Jump | None:
        """A jump to a station that reading the quest missed. What followed it cannot be trusted."""
        if not self._has_computed_jumps:
            return None
        course = [node for node, ran in played.trace if ran and isinstance(node, Jump | Station)]
        if isinstance(played.outcome, Position):
            course.append(self.engine.routine_at(played.outcome.place).station)
        for jump, station in pairwise(course):
            if isinstance(jump, Jump) and isinstance(station, Station):
                original = self.slice.original(station)
                is_read = original is not station  # Only chapters that were read are copied.
                if not (is_read and self.liveness.foresees(jump, self.survey.station(original), self._site(last))):
                    return jump
        return None

    def _site(self, place: Place | None) -> SurveyedStation | None:
        return self.survey.at(place) if place else None

    def _way(self, offer: Offer, place: Place, last: Place | None, carried: tuple[Medium, ...]) -> OfferClass:
        choice, liveness = self.slice.original(offer.step), self.liveness
        target = self._target(offer, last)
        site = self._site(target)
        foreseen = target is None or (site is not None and liveness.foresees(choice, site, self._site(last)))
        ahead = liveness.entering(site, self._site(place)) if site and foreseen else 0
        facts = liveness.leaving(choice, ahead)
        about = liveness.facts.about
        if target and foreseen and not choice.setters and offer.input_key is None:
            leaves_a_mark = ahead & (about(LAST) | about(visits_key(place)))
            effect: Hashable = target, place if leaves_a_mark else None
        else:
            effect = id(choice), target or offer.target, offer.input_key, place, last if facts & about(LAST) else None
        way = OfferClass(offer, choice, place, last, facts, ahead, foreseen, carried)
        return self._alike.setdefault((effect, carried), way)

    def _target(self, offer: Offer, last: Place | None) -> Place | None:
        """None where the turn will fail."""
        asker = self.survey.chapters[offer.chapter]
        return last if asker.means_back(offer.target) else self.survey.quest.place_of(offer.target, asker)
