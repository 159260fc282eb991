"""A game with what its author may do besides playing: set a variable, go to a station, replay after an edit."""

from collections.abc import Sequence
from copy import deepcopy

from questml.core.program import Program
from questml.core.routine import Point
from questml.diagnostics import Diagnostic, MoveError, ReadError, TurnError, counted
from questml.engine.checkpoints import Checkpoint, RepeatingDice, checkpoint_of, show_again
from questml.engine.clock import running_clock, stopped_clock
from questml.engine.dice import Dice, SeededDice, SuppliedDice
from questml.engine.game import Game, fresh_seed
from questml.engine.offer import Offer
from questml.engine.position import Entry, Memory
from questml.engine.saves_format import Save
from questml.engine.snapshot import Arrival, Snapshot
from questml.engine.turn import Engine
from questml.expressions.values import name_key
from questml.model.quest import Chapter, Quest
from questml.model.steps import Option

_SEED_BITS = 64


class SuppliedThenSeededDice:
    """The low bits of `state`, which are all that a save keeps, are the generator's; the rest count the rolls left."""

    def __init__(self, results: Sequence[int], seed: int) -> None:
        self._results = list(results)
        self.state = len(results) << _SEED_BITS | SeededDice(seed).state

    def roll(self, low: int, high: int) -> int:
        left = self.state >> _SEED_BITS
        if left and self._results:
            if not low <= (result := self._results[-left]) <= high:
                self._results.clear()
                raise MoveError(f"the roll {result} does not fit a die of {low} to {high}; the dice now fall at random")
            self.state -= 1 << _SEED_BITS
            return result
        seeded = SeededDice(self.state)
        result, self.state = seeded.roll(low, high), seeded.state
        return result


def make_dice(seed: int | None, rolls: Sequence[int] | None, *, run_out: bool) -> Dice:
    if rolls is not None and run_out:
        return SuppliedDice(rolls)
    return SuppliedThenSeededDice(rolls or (), fresh_seed() if seed is None else seed)


class Playthrough(Game):
    """It has no scene until `begin`, `resume` or `replay`. What fails leaves it as it was."""

    def __init__(self, quest: Quest, *, traced: bool, keeps_time: bool) -> None:
        self.quest = quest
        self._engine = Engine.of(quest, traced=traced)
        self._keeps_time = keeps_time
        self._clock = running_clock() if keeps_time else stopped_clock

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def chapter(self) -> Chapter:
        return self.quest.chapter_or_main(self.scene.position.place.chapter)

    @property
    def seconds(self) -> int:
        return self._clock().seconds

    def _copy_of_dice(self) -> Dice:
        if not isinstance(self._dice, SuppliedThenSeededDice):
            return super()._copy_of_dice()
        dice = deepcopy(self._dice)
        dice.state = self._now.dice
        return dice

    def begin(self, dice: Dice, values: Memory, station: str | None) -> None:
        """The start runs even if play begins at another station, because that is where quests set their variables."""
        first_dice = SeededDice(dice.state) if station else dice
        checkpoint = Checkpoint(self._engine.beginning.with_recent(values), held=tuple(values))
        scene = show_again(checkpoint, self._engine, first_dice, self._clock)
        if values:
            self._now = Arrival(scene, dice.state, None, checkpoint.position, "", held=checkpoint.held)
        else:
            self._now = Snapshot(scene, dice.state)
        self._dice = dice
        if station:
            self.go_to(self.find(station))

    def resume(self, save: Save, dice: Dice | None = None) -> str | None:
        """As `load`; with `dice`, play goes on with those."""
        note, now = self._resume(save), self._now
        if dice and isinstance(now, Arrival):
            self._dice = dice
            self._now = Arrival(now.scene, dice.state, now.before, now.entry, now.label, now.typed, now.held)
        return note

    def find(self, target: str) -> Point:
        """A station or a mark, as this station would name it, or else as the first chapter would."""
        program = self._engine.program
        point = program.point(target, self._engine.routine_at(self.scene.place)) or program.point(
            target, program.outside
        )
        if point is None:
            raise MoveError(self.quest.why_missing(target, self.chapter, advice=""))
        return point

    def go_to(self, point: Point) -> None:
        self._arrive(Checkpoint(self.entry_at(point)))

    def set_values(self, values: Memory) -> None:
        """Show this scene anew, with the same rolls, as if the variables had had these values all through its turn."""
        old = checkpoint_of(self._now, self._engine)
        position = old.position.with_recent(old.position.recent | values)
        self._arrive(old._replace(position=position, held=tuple(dict.fromkeys((*old.held, *values)))))

    def entry_at(self, point: Point) -> Entry:
        """At a mark of this station, the visit and its calls go on."""
        here, place = self.scene, point.routine.place
        if point.is_mark and place == here.place:
            return Entry(place, here.last, here.recent, here.older, here.carried, point.at, here.calls, True)
        return Entry(place, here.place, here.recent, here.older, here.carried, point.at)

    def _arrive(self, checkpoint: Checkpoint) -> None:
        self._dice.state = self._now.dice
        scene = show_again(checkpoint, self._engine, self._dice, self._clock)
        self._now = Arrival(scene, self._dice.state, self._now, checkpoint.position, "", held=checkpoint.held)

    def replay(self, old: "Playthrough") -> Diagnostic | None:
        """Make the moves of a game of an earlier version, with its rolls. The result says why they stop short."""
        first, *others = old.snapshot().history()
        self._dice, self._clock = old._dice, old._clock
        self._dice.state = first.dice
        self.begin(RepeatingDice(first.scene.rolls, self._dice), _held_values(first), None)
        self._dice, self._now.dice = old._dice, first.dice
        for done, snapshot in enumerate(others):
            try:
                self._repeat(snapshot, old.engine)
            except (TurnError, MoveError, ReadError) as error:
                message = f"{error.message} (replayed {done:,} of {counted(len(others), 'move')})"
                return Diagnostic(message, error.location, "error" if error.location else "warning")
        return None

    def _repeat(self, old: Snapshot, old_engine: Engine) -> None:
        if isinstance(old, Arrival) and not old.label:
            if old.held:
                self.set_values(_held_values(old))
            else:
                self._arrive(Checkpoint(self.entry_at(self._same_point(old)), old.scene.rolls))
            return
        number, position = self._same_choice(old, old_engine), self.scene.position
        self._dice.state = old.dice
        dice = RepeatingDice(old.scene.rolls, self._dice)
        offer, moment = position.offers[number - 1], old.scene.moment
        scene = self._engine.turn(position, offer, old.typed, dice, lambda: moment or self._clock())
        self._now = Snapshot(scene, self._dice.state, self._now, number, old.typed)

    def _same_point(self, old: Arrival) -> Point:
        routine, mark = self._engine.routine_at(old.entry.place), mark_at(old)
        if mark and mark not in routine.marks:
            raise MoveError(f'the mark "{mark}" is no longer in "{routine.place}"')
        return Point(routine, routine.marks[mark], True) if mark else Point(routine)

    def _same_choice(self, old: Snapshot, old_engine: Engine) -> int:
        """By its label and where it leads; or by one of them, unless that choice was there before as another."""
        earlier, offers = old.before.scene.choices if old.before else (), self.scene.choices
        if old.number:
            way = _way(earlier[old.number - 1], old.number, len(earlier))
        else:
            way = name_key(checkpoint_of(old, old_engine).position.place.station)
        other_labels = {offer.label for offer in earlier} - {old.label}
        ranks = [
            (offer.label == old.label, _way(offer, number, len(offers)) == way, number == old.number, -number)
            for number, offer in enumerate(offers, 1)
            if offer.label not in other_labels
        ]
        if not ranks or not any(max(ranks)[:2]):
            raise MoveError(f'"{old.label}" is no longer on offer')
        return -max(ranks)[-1]


def _way(offer: Offer, number: int, total: int) -> object:
    """An option has no target, so its id stands in, or else its place among as many choices."""
    if isinstance(offer.step, Option):
        return offer.routine.place, name_key(offer.step.id) or (number, total)
    return name_key(offer.target)


def _held_values(snapshot: Snapshot) -> Memory:
    return {key: snapshot.entry.get(key) for key in snapshot.held} if isinstance(snapshot, Arrival) else {}


def mark_at(arrival: Arrival) -> str:
    """The key of the mark where its turn began, if any."""
    routine = Program.of(arrival.scene.quest).at(arrival.entry.place)
    return next((key for key, at in routine.marks.items() if at == arrival.entry.at), "") if routine else ""
