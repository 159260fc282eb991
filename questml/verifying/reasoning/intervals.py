"""The least and the greatest value of each variable at each step, by abstract interpretation."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from heapq import heappop, heappush

from questml.expressions.intervals import ADDITIONS, SAFE_SIZE
from questml.verifying.budget import Meter
from questml.verifying.reasoning.boxes import Box, BoxReader, hull
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep, Transition
from questml.verifying.symbolic.system import StepSystem
from questml.verifying.symbolic.terms import FALSE, Bounds, Exact, Term

# How often a bound may move in a loop before it leaps to the next number that it is compared with, and to infinity.
_PLAIN_MOVES, _LEAPS = 2, 8
_NARROWINGS = 2
_HUGE, _FINEST = 10**30, 10**9
# A number that grows only by small steps is taken to stay within this, which leaves room to add two of them.
_FAR = int(SAFE_SIZE * 1.2345)
_SMALL_STEP = int(SAFE_SIZE / ADDITIONS)
_BYTES_A_BOUND = 50


def _joined(one: Box, other: Box) -> Box:
    box = one.copy()
    for variable, bounds in one.items() - other.items():
        if (both := hull(bounds, other.get(variable, variable.bounds))) == variable.bounds:
            del box[variable]
        else:
            box[variable] = both
    return box


def _short(bounds: Bounds) -> Bounds:
    """Fractions and products that feed on themselves would grow without end."""
    low, high = bounds
    if low != high or abs(low) > _HUGE or low.denominator > _HUGE:
        if isinstance(low, Fraction) and low.denominator > _FINEST:
            low = Fraction(math.floor(low * _FINEST), _FINEST)
        if isinstance(high, Fraction) and high.denominator > _FINEST:
            high = Fraction(math.ceil(high * _FINEST), _FINEST)
    return -math.inf if low < -_HUGE else min(low, _HUGE), math.inf if high > _HUGE else max(high, -_HUGE)


class Intervals:
    """`boxes` has only the steps that play may come to, and `after` only the transitions that it may take.

    It `prunes` the system: formulas are simplified by the boxes, and what cannot happen is left out.
    """

    def __init__(self, system: StepSystem, meter: Meter) -> None:
        self._system = system
        self._meter = meter
        self._held = 0
        checks = [each.guard for step in system.steps for each in step.transitions]
        checks += [each.check for step in system.steps for each in step.sightings]
        self.tested = system.with_sources(each for each in terms.variables_in(*checks) if each in system.key_of)
        self.boxes: dict[CodeStep, Box] = {system.first: {}}
        self.after: dict[Transition, Box] = {}
        for component in system.components(system.steps):
            self._settle(component)
            self._held += sum(len(self.boxes.get(step, ())) * (1 + len(step.transitions)) for step in component)
        for step in system.steps:
            self._prune(step)
        system.index()

    def _prune(self, step: CodeStep) -> None:
        self._meter.check()
        reader = BoxReader(self.boxes.get(step, {}))
        step.transitions = [each for each in step.transitions if each in self.after]
        for each in step.transitions:
            each.guard = reader.simplified(each.guard)
            each.updates |= {it: reader.simplified(value) for it, value in each.updates.items() if it in self.tested}
        checks = [(each, reader.simplified(each.check)) for each in step.sightings if step in self.boxes]
        step.sightings = [each._replace(check=check) for each, check in checks if check is not FALSE]
        step.shows = reader.simplified(step.shows)

    def guarded(self, step: CodeStep, check: Term) -> BoxReader | None:
        """For the runs of a step in which a check holds; None if there are none."""
        narrowed = BoxReader(self.boxes[step]).where(check)
        return None if narrowed is None else BoxReader(self.boxes[step], narrowed)

    def _settle(self, steps: list[CodeStep]) -> None:
        rank, inside, moves = self._system.rank, set(steps), Counter[object]()
        if len(steps) > 1 or any(each.to in inside for each in steps[0].transitions):
            thresholds, waiting = self._thresholds(steps), [rank[step] for step in steps]
            while waiting:
                step = self._system.steps[at := heappop(waiting)]
                if at in waiting[:1] or (box := self._arriving(step)) is None:
                    continue
                old = self.boxes.get(step)
                if old is not None:
                    box = _joined(old, box)
                    if any(rank[source] >= at for source, _ in self._system.entering[step]):
                        _widen(box, old, step, moves, thresholds)
                if box != old:
                    self._leave(step, box)
                    for each in step.transitions:
                        if each.to in inside and each in self.after:
                            heappush(waiting, rank[each.to])
            steps = steps * _NARROWINGS
        for step in steps:
            box = {} if step is self._system.first else self._arriving(step)
            if box is None or box != self.boxes.get(step) or step is self._system.first:
                self._leave(step, box)

    def _arriving(self, step: CodeStep) -> Box | None:
        box = None
        for _, transition in self._system.entering[step]:
            if (arrived := self.after.get(transition)) is not None:
                box = arrived if box is None else _joined(box, arrived)
        return box

    def _leave(self, step: CodeStep, box: Box | None) -> None:
        self._meter.check(self._held * _BYTES_A_BOUND)
        reader = BoxReader(box or {})
        if box is None:
            self.boxes.pop(step, None)
        else:
            self.boxes[step] = box
        for transition in step.transitions:
            if box is None or (narrowed := reader.where(transition.guard)) is None:
                self.after.pop(transition, None)
                continue
            after = self.after[transition] = box | {each: it for each, it in narrowed.items() if each in self.tested}
            guarded = BoxReader(box, narrowed) if narrowed else reader
            for variable, value in transition.updates.items():
                if variable in self.tested:
                    after[variable] = _short(guarded.bounds(value))

    def _thresholds(self, steps: list[CodeStep]) -> dict[Term, list[Exact]]:
        """For each variable, the numbers that checks compare it with."""
        found: dict[Term, set[Exact]] = defaultdict(set)
        transitions = [each for step in steps for each in step.transitions]
        formulas = [term for each in transitions for term in (each.guard, *each.updates.values())]
        for term in terms.subterms(*formulas, *self._system.hints):
            if term.kind in ("<=", ">=", "="):
                for variable in self._system.reads(term.parts[0]):
                    found[variable].update((term.detail - 1, term.detail, term.detail + 1))
        return defaultdict(list, {variable: sorted(numbers | {0}) for variable, numbers in found.items()})


def is_near(bound: Exact) -> bool:
    """Whether it is set by the quest, and not by how long a game can go on."""
    return bool(abs(bound) <= _SMALL_STEP)


def _widen(box: Box, old: Box, step: CodeStep, moves: Counter[object], thresholds: dict[Term, list[Exact]]) -> None:
    for variable, (low, high) in box.items() - old.items():
        moves[step, variable] += 1
        if variable.sort != "bool":
            count, (least, most) = moves[step, variable], old[variable]
            ends = thresholds[variable] or [0] if count <= _LEAPS else []
            opposite = [-each for each in reversed(ends)]
            box[variable] = -_raised(-least, -low, opposite, count), _raised(most, high, ends, count)


def _raised(old: Exact, new: Exact, thresholds: list[Exact], count: int) -> Exact:
    if new == old or (_FAR <= old <= _FAR + 1000 * _SMALL_STEP and new - old <= _SMALL_STEP):
        return old
    if count <= _PLAIN_MOVES:
        return new
    return next((each for each in thresholds if each >= new), _FAR if new <= 1000 * _SMALL_STEP else math.inf)
