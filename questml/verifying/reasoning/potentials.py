"""Bounds on a number that is paid for: a clue for each question asked, a wage for each day, gold for each thing sold.

A linear program looks for weights, so that the number and other variables have a sum that no loop can raise. The
sum's bound at each step is then worked out exactly, which is the proof.
"""

import math
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from questml.verifying.reasoning.boxes import BoxReader
from questml.verifying.reasoning.intervals import is_near
from questml.verifying.reasoning.invariants import Invariants
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep, Transition
from questml.verifying.symbolic.terms import Bounds, Exact, Term

_MOST_SPLITS = 4
_FINEST_WEIGHT = 720
_GREATEST_WEIGHT = 10_000
# So that a variable is weighed only if that helps: for all its values or, in a second try, for some.
_COST_OF_A_WEIGHT, _WORTH_OF_A_TIE = 1e-4, 1e-2


class _Shift(NamedTuple):
    """One way to take a transition: the most that the number can rise, and the bounds on the changes of others."""

    source: CodeStep
    to: CodeStep
    rise: Exact
    changes: dict[Term, Bounds]


def bounding_sum(invariants: Invariants, number: Term, spot: CodeStep, check: Term) -> dict[CodeStep, Term]:
    """An invariant for each step, which keeps the number as low as it can where the check holds at the spot."""
    system, reader = invariants.system, invariants.intervals.guarded(spot, check)
    own, others = set(system.reads(number)), dict[Term, None]()
    for steps in system.components(system.steps[1:]):
        if any(each.to in steps and not own.isdisjoint(each.updates) for step in steps for each in step.transitions):
            others.update((it, None) for step in steps for each in step.transitions for it in each.updates)
    weighed = [each for each in others if each in invariants.intervals.tested and each not in own]
    if reader is None or not weighed:
        return {}
    shifts = [
        shift
        for step in filter(invariants.may_run, system.steps)
        for transition in step.transitions
        for shift in _shifts(invariants, step, transition, number, others.keys() & set(weighed))
    ]
    invariants.solver.spend(10 * len(shifts))
    if any(shift.rise == math.inf for shift in shifts):
        return {}
    ends = {each: reader.bounds(each) for each in weighed}
    facts: dict[CodeStep, Term] = {}
    for tie in (0, _WORTH_OF_A_TIE):
        weights = _weights(invariants, shifts, ends, spot, tie)
        total = terms.weighted([(1, number), *((weight, terms.as_count(each)) for each, weight in weights.items())])
        for step, bound in _greatest_sums(system.first, shifts, weights).items() if weights else ():
            if step.start:
                facts[step] = terms.both(facts.get(step, terms.TRUE), terms.at_most(total, terms.constant(bound)))
    return facts


def _shifts(
    invariants: Invariants, step: CodeStep, transition: Transition, number: Term, weighed: set[Term]
) -> Iterator[_Shift]:
    """One for each way in which the branches that set the number can go. Before the first step, all counts as 0."""
    updates, sign, part = transition.updates, *terms.split(number)[:2]
    factors = dict(zip(part.parts, part.detail[1], strict=True)) if part.kind == "sum" else {part: 1}
    after = transition.before(number)
    branches = list(dict.fromkeys(each.parts[0] for each in terms.subterms(after) if each.kind == "if"))
    for checks in product(*((each, terms.negation(each)) for each in branches[:_MOST_SPLITS])):
        if reader := invariants.intervals.guarded(step, terms.all_of([transition.guard, *checks])):
            if step.start is None:
                changes = {each: reader.bounds(updates.get(each, each)) for each in weighed}
                yield _Shift(step, transition.to, reader.bounds(after)[1], changes)
                continue
            apart = sum(_most(sign * by, _change(reader, each, updates)) for each, by in factors.items())
            changes = {each: _change(reader, each, updates) for each in updates if each in weighed}
            yield _Shift(step, transition.to, min(apart, reader.change(number, after)[1]), changes)


def _change(reader: BoxReader, variable: Term, updates: dict[Term, Term]) -> Bounds:
    return reader.change(variable, updates.get(variable, variable))


def _most(weight: Exact, bounds: Bounds) -> Exact:
    return weight * bounds[weight > 0] if weight else 0


def _weights(
    invariants: Invariants, shifts: list[_Shift], ends: dict[Term, Bounds], spot: CodeStep, tie: float
) -> dict[Term, Fraction]:
    """The columns are the sum's bound at each step, then for each variable what it adds and what it takes away."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    rank = invariants.system.rank
    columns = {pair: at for at, pair in enumerate(product(ends, (1, -1)), len(rank))}
    costs = [float(step is spot) for step in rank]
    limits: list[tuple[float | None, float | None]] = [(0, 0), *[(None, None)] * (len(rank) - 1)]
    greatest = float(min(max(abs(each.rise) for each in shifts), _GREATEST_WEIGHT)) if tie else _GREATEST_WEIGHT
    for variable, sign in columns:
        is_usable = is_near(end := _most(-sign, ends[variable]))
        span = min(ends[variable][1] - ends[variable][0], 1)
        costs.append(float(end) + _COST_OF_A_WEIGHT - tie * span if is_usable else 0)
        limits.append((0, greatest if is_usable else 0))
    cells = []
    for row, shift in enumerate(shifts):
        cells += [(1.0, row, rank[shift.source]), (-1.0, row, rank[shift.to])]
        for variable, sign in product(shift.changes, (1, -1)):
            if is_near(most := _most(sign, shift.changes[variable])):
                cells.append((float(most), row, columns[variable, sign]))
            else:
                limits[columns[variable, sign]] = 0, 0
    numbers, *places = zip(*sorted(cells), strict=True)
    table = coo_array((numbers, places), shape=(len(shifts), len(costs)))
    rises = [-float(max(shift.rise, -(10**12))) for shift in shifts]
    solved = linprog(
        costs, table, rises, bounds=limits, options={"time_limit": max(invariants.solver.meter.left, 0.01)}
    )
    invariants.solver.meter.check()
    if not solved.success:
        return {}
    weights = {each: solved.x[columns[each, 1]] - solved.x[columns[each, -1]] for each in ends}
    return {each: exact for each, it in weights.items() if (exact := Fraction(it).limit_denominator(_FINEST_WEIGHT))}


def _greatest_sums(first: CodeStep, shifts: list[_Shift], weights: dict[Term, Fraction]) -> dict[CodeStep, Exact]:
    """Longest paths, by Bellman and Ford. None at all, if a loop can raise the sum after all."""
    leaving: dict[CodeStep, list[tuple[CodeStep, Exact]]] = {}
    for source, to, rise, changes in shifts:
        gain = rise + sum(_most(weights[each], bounds) for each, bounds in changes.items() if each in weights)
        leaving.setdefault(source, []).append((to, gain))
    sums, lengths, waiting = {first: Fraction(0)}, {first: 0}, deque([first])
    while waiting:
        step = waiting.popleft()
        for to, gain in leaving.get(step, ()):
            if isinstance(gain, float) or lengths[step] > len(leaving):
                return {}
            if to not in sums or sums[step] + gain > sums[to]:
                sums[to], lengths[to] = sums[step] + gain, lengths[step] + 1
                if to not in waiting:
                    waiting.append(to)
    return sums
