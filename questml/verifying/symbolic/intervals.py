"""The least and the greatest value of each variable at each step, by abstract interpretation."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from fractions import Fraction
from heapq import heappop, heappush

from questml.verifying.budget import Meter
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep, Transition
from questml.verifying.symbolic.system import StepSystem
from questml.verifying.symbolic.terms import Bounds, Exact, Term

# What is not in it may be anything.
Box = dict[Term, Bounds]

_HOLDS, _FAILS = (1, 1), (0, 0)
# How often a bound may move in a loop before it leaps to the next number that it is compared with, and to infinity.
_PLAIN_MOVES, _LEAPS = 3, 12
_NARROWINGS = 2
_BRANCH_DEPTH, _CHECK_DEPTH, _CHECK_PARTS = 4, 60, 500
_HUGE, _FINEST = 10**30, 10**9


class BoxReader:
    """Works out the bounds of terms in a box, which may also bound terms that are no variables."""

    def __init__(self, box: Box, narrowed: Box | None = None) -> None:
        self._box = box
        self._narrowed = narrowed or {}
        self._found: Box = {}
        self._parts_left = 0

    def bounds(self, whole: Term) -> Bounds:
        found = self._found
        for term in terms.below_first([whole], found):
            if not term.parts:
                found[term] = self._narrowed.get(term) or self._box.get(term, term.bounds)
                continue
            if term.kind == "if" and found[term.parts[0]] == (0, 1):
                bounds = self._of_branches(term)
            else:
                bounds = terms.bounds_from(term.kind, term.sort, term.detail, [found[part] for part in term.parts])
            found[term] = _shared(bounds, self._narrowed[term]) or bounds if term in self._narrowed else bounds
        return found[whole]

    def _of_branches(self, term: Term) -> Bounds:
        sides = []
        for truth, branch in zip((_HOLDS, _FAILS), term.parts[1:], strict=True):
            if (narrowed := self.where(term.parts[0], truth)) is not None:
                sides.append(self._near(branch, narrowed, _BRANCH_DEPTH))
        return hull(sides[0], sides[-1]) if sides else term.bounds

    def _near(self, term: Term, narrowed: Box, depth: int) -> Bounds:
        known = narrowed.get(term) or self._found[term]
        if not depth or not term.parts:
            return known
        parts = [self._near(part, narrowed, depth - 1) for part in term.parts]
        return _shared(known, terms.bounds_from(term.kind, term.sort, term.detail, parts)) or known

    def where(self, check: Term, truth: Bounds = _HOLDS) -> Box | None:
        """The bounds that follow from a check; None if it cannot come out that way."""
        self.bounds(check)
        narrowed: Box = {}
        self._parts_left = _CHECK_PARTS
        return narrowed if self._narrow(check, truth, narrowed, _CHECK_DEPTH) else None

    def _narrow(self, term: Term, wanted: Bounds, out: Box, depth: int) -> bool:
        old = out.get(term) or self._found[term]
        if term.sort == "int":
            wanted = -terms.floor_of(-wanted[0]), terms.floor_of(wanted[1])
        new, self._parts_left = _shared(old, wanted), self._parts_left - 1
        if new is None or new == old or not depth or self._parts_left < 0:
            return new is not None
        out[term] = new
        if term.kind == "and" and new == _FAILS:
            sides = [side for part in term.parts if self._narrow(part, _FAILS, side := out.copy(), depth - 1)]
            if sides:
                out.update({each: hull(sides[0][each], sides[-1][each]) for each in sides[0] if each in sides[-1]})
            return bool(sides)
        needs = _needs(term, new, [out.get(part) or self._found[part] for part in term.parts])
        return all(self._narrow(part, bounds, out, depth - 1) for part, bounds in needs)


def _needs(term: Term, bounds: Bounds, parts: list[Bounds]) -> list[tuple[Term, Bounds]]:  # noqa: C901
    """What its parts must be within, for a term to be within these bounds."""
    (low, high), first, number = bounds, term.parts[0] if term.parts else term, term.detail
    gap = int(first.sort == "int")
    match term.kind:
        case "not":
            return [(first, (1 - high, 1 - low))]
        case "and":
            return [(part, _HOLDS) for part in term.parts]
        case "<=":
            return [(first, (-math.inf, number) if low else (number + gap, math.inf))]
        case ">=":
            return [(first, (number, math.inf) if low else (-math.inf, number - gap))]
        case "=":
            least, most = parts[0]
            return [(first, (number, number) if low else (least + gap * (least == number), most - gap * (most == number)))]
        case "max" | "min":
            outer = (-math.inf, high) if term.kind == "max" else (low, math.inf)
            return [(part, outer if _shared(parts[1 - at], bounds) else bounds) for at, part in enumerate(term.parts)]
        case "if":
            possible = [at for at in (1, 2) if _shared(parts[at], bounds) and parts[0] != (at - 1, at - 1)]
            return [(first, (2 - at, 2 - at)) for at in possible] + [(term.parts[possible[0]], bounds)] if len(possible) == 1 else []
        case "sum" if len(parts) <= _BRANCH_DEPTH:
            needs = []
            for at, factor in enumerate(number[1]):
                factors = [1, *(-each for each in number[1][:at] + number[1][at + 1 :])]
                rest = terms.bounds_from("sum", "real", (-number[0], factors), [bounds, *parts[:at], *parts[at + 1 :]])
                scale = factor if abs(factor) == 1 else 1 / Fraction(factor)
                needs.append((term.parts[at], terms.bounds_from("sum", "real", (0, [scale]), [rest])))
            return needs
    return []


def _shared(one: Bounds, other: Bounds) -> Bounds | None:
    low, high = max(one[0], other[0]), min(one[1], other[1])
    return (low, high) if low <= high else None


def hull(one: Bounds, other: Bounds) -> Bounds:
    return min(one[0], other[0]), max(one[1], other[1])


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
    """`boxes` has only the steps that play may come to, and `after` only the transitions that it may take."""

    def __init__(self, system: StepSystem, meter: Meter) -> None:
        self._system = system
        self._meter = meter
        checks = [each.guard for step in system.steps for each in step.transitions]
        checks += [each.check for step in system.steps for each in step.sightings]
        self.tested = system.with_sources(each for each in terms.variables_in(*checks) if each in system.key_of)
        self.boxes: dict[CodeStep, Box] = {system.first: {}}
        self.after: dict[Transition, Box] = {}
        for component in system.components(system.steps):
            self._settle(component)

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
        self._meter.check()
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


def _widen(box: Box, old: Box, step: CodeStep, moves: Counter[object], thresholds: dict[Term, list[Exact]]) -> None:
    for variable, (low, high) in box.items() - old.items():
        moves[step, variable] += 1
        if variable.sort != "bool" and (count := moves[step, variable]) > _PLAIN_MOVES:
            ends = [-math.inf, *(thresholds[variable] or [0] if count <= _LEAPS else ()), math.inf]
            low = low if low == old[variable][0] else ends[bisect_right(ends, low) - 1]
            high = high if high == old[variable][1] else ends[bisect_left(ends, high)]
            box[variable] = low, high
