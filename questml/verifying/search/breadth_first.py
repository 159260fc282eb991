"""Breadth-first search through packed positions, which leaves their graph in flat arrays."""

import sys
from array import array
from collections.abc import Callable
from itertools import pairwise

from questml.loading import collector_paused
from questml.model.quest import Quest
from questml.verifying.budget import Meter, OutOfBudgetError
from questml.verifying.reduction.dependencies import DiceUses
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.grouped_dice import GroupedDice
from questml.verifying.search.observations import Observation, Observations
from questml.verifying.search.packing import BitAllocator
from questml.verifying.search.stepping import FAILED, UNBEGUN, UNKNOWN, DecisionNode, MoveEffect, SearchMove, Stepper
from questml.verifying.search.turns import CLOCK_DOUBT, PairedTurns, Turns
from questml.verifying.search.version import Version
from questml.walks.comparing import Against
from questml.walks.witness import Move, Witness

# The numbers of the three that are no positions.
FAILURE, BEYOND, ROOT = range(3)

_BATCH = 256
# Besides the packed number. They include what finding traps and odds will need.
_BYTES_A_POSITION = 130
_BYTES_AN_EDGE = 50


class BreadthFirstSearch:
    """Positions are numbered as they are found, and the first `done` have had their moves tried.

    The moves of position `n` end at `move_ends[n]`. Each has one of `distributions`, and for each chance of that, the
    next of `targets`. `depth` moves from the start, all is covered. `shortage` is what stopped the search, if anything.
    Raises OutOfBudgetError if even reading the quest takes too long.
    """

    def __init__(self, quest: Quest, focus: Focus, meter: Meter, against: Against | None = None) -> None:
        layout, uses = BitAllocator(), DiceUses()
        self.observations = Observations()
        self.version = Version(quest, focus, layout, uses, meter)
        if against:
            versions = self.version, Version(against.old, focus, layout, uses, meter)
            turns: Turns = PairedTurns(versions, against, GroupedDice(uses), self.observations, meter)
        else:
            turns = Turns(self.version, GroupedDice(uses), self.observations, meter)
        for rule in self.version.liveness.timed_rules:
            self.observations.doubt(CLOCK_DOUBT, rule.location)
        self.stepper = Stepper(turns, layout)
        self.packed = [FAILED, UNKNOWN, UNBEGUN]
        self.parents = array("i", [ROOT] * 3)
        self.move_ends = array("i", [0, 0])
        self.distributions = array("i")
        self.targets = array("i")
        self.depth = -1
        self.shortage: str | None = None
        self.unfinished_falls = 0
        self.moves_played = 0
        self._layer_end = len(self.packed)
        self._meter = meter
        self._steps: dict[tuple[int, int], Observation] = {}

    @property
    def done(self) -> int:
        return len(self.move_ends)

    @property
    def explored(self) -> int:
        return max(0, self.done - ROOT - 1)

    @property
    def is_complete(self) -> bool:
        return self.done == len(self.packed) and not self.observations.doubts

    def run(
        self, activity: str, until: Callable[[], object] = lambda: False, *, outlasts_interrupt: bool = False
    ) -> None:
        """Go on until all is covered, the budget is spent or `until` holds; with `outlasts_interrupt`, or Ctrl-C.

        After `until`, it can be run again.
        """
        if self.shortage:
            return
        numbers = {packed: number for number, packed in enumerate(self.packed)}
        self.stepper.turns.meter = self._meter
        try:
            with collector_paused():
                while self.done < len(self.packed) and not until():
                    self._meter.activity = f"{activity}: {self.explored:,} positions, {max(self.depth, 0)} moves deep"
                    self._check()
                    allowed = min(_BATCH, self._meter.most_positions - self.explored)
                    self._expand(min(self._layer_end, self.done + int(allowed)), numbers)
                    if self.done == self._layer_end:
                        self.depth, self._layer_end = self.depth + 1, len(self.packed)
        except OutOfBudgetError as error:
            self.shortage = error.resource
        except KeyboardInterrupt:
            self.shortage = "patience"
            if not outlasts_interrupt:
                raise
        self.unfinished_falls = self.stepper.turns.falls
        # Ways to what was found are worked out again when asked for, and that must not run out.
        self.stepper.turns.meter = self._meter.part(float("inf"))

    def _check(self) -> None:
        if self.explored >= self._meter.most_positions:
            raise OutOfBudgetError("positions")
        positions = len(self.packed) * (_BYTES_A_POSITION + sys.getsizeof(1 << self.stepper.layout.width))
        self._meter.check(positions + len(self.targets) * _BYTES_AN_EDGE + self.stepper.bytes_held)

    def _expand(self, end: int, numbers: dict[int, int]) -> None:
        """Nearly all the time goes here, so `Stepper.outcomes` is written out, and what is used is looked up first."""
        points, play, positions = self.stepper.points, self._play, self.packed
        add_parent, add_distribution, add_target = self.parents.append, self.distributions.append, self.targets.append
        point_at, number_of, distributions, end_moves = (
            points.values,
            numbers.get,
            self.distributions,
            self.move_ends.append,
        )
        for number, source in enumerate(positions[self.done : end], self.done):
            for whole in point_at[source & points.mask].actions:
                action, packed = whole.rest or whole, source
                for increment in whole.increments:
                    if (flipped := increment.flips.get(packed & increment.mask)) is None:
                        action, packed = self.stepper.count_ahead(whole, source)
                        break
                    packed ^= flipped
                known = action.known
                while type(known) is DecisionNode:
                    known = known.get(packed & known.mask)
                distribution, changes, _ = known or play(action, packed, number)
                add_distribution(distribution)
                for kept, put in changes:
                    if (target := number_of(after := packed & kept.mask | put)) is None:
                        target = numbers[after] = len(positions)
                        add_parent(number)
                        positions.append(after)
                    add_target(target)
            end_moves(len(distributions))

    def _play(self, action: SearchMove, packed: int, number: int) -> MoveEffect:
        self.moves_played += 1
        return self.stepper.play(action, packed, number)

    def witness(self, last: Observation) -> Witness:
        """The shortest way to the position where a turn begins, and that turn."""
        path = [last.position]
        while path[-1] != ROOT:
            path.append(self.parents[path[-1]])
        turns = [*(self.step(*pair) for pair in pairwise(reversed(path))), last]
        moves: list[Move] = [turn.move for turn in turns if turn.move]
        return Witness(tuple(moves), tuple(roll for turn in turns for roll in turn.history.all_rolls()), last.screen)

    def step(self, source: int, target: int) -> Observation:
        """The first turn that leads from one position to another."""
        if (source, target) not in self._steps:
            packed, point = self.packed[source], self.stepper.point_at(self.packed[source])
            self._steps[source, target] = next(
                Observation(source, point.move(action), history)
                for action in point.actions
                for reached, history in self.stepper.outcomes(action, packed, source)
                if reached == self.packed[target]
            )
        return self._steps[source, target]
