"""Showing that no turn makes too many jumps: each loop of them counts towards a bound, or its dice soon end it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from questml import limits
from questml.verifying.reasoning.intervals import is_near
from questml.verifying.reasoning.invariants import Invariants
from questml.verifying.reasoning.progress import with_best_luck
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import DIE, ERROR, CodeStep, Sighting, Transition
from questml.verifying.symbolic.system import Spot
from questml.verifying.symbolic.terms import Term, both, negation

_NEGLIGIBLE = 1e-15


class JumpLoops(NamedTuple):
    """`endless` is where a turn may go on for too long. In the `diced` steps, only bad luck can make it do so."""

    endless: list[Spot]
    diced: set[CodeStep]


def find_jump_loops(invariants: Invariants) -> JumpLoops:
    system, found = invariants.system, JumpLoops([], set())
    jumps = {it for step in system.steps for it in step.transitions if it.move is None and invariants.may_run(step)}
    # The most jumps of a turn before it comes to a step. Each move and each return counts as one, to be safe.
    before = dict.fromkeys(system.steps, 0.0)
    for step in system.steps:
        for each in step.transitions:
            if each.move:
                before[each.to] = max(before[each.to], step.jumps)
    for steps in system.components(list(filter(invariants.may_run, system.steps)), jumps.__contains__):
        within = _most_jumps(invariants, steps, jumps)
        if within > limits.JUMPS.most and (within := _most_jumps_by_luck(invariants, steps)) < math.inf:
            found.diced.update(steps)
        total = max(before[step] for step in steps) + within
        for step in steps:
            onward = [each for each in step.transitions if each in jumps]
            if total - (not onward) > limits.JUMPS.most:
                staying = [each.guard for each in onward if each.to in steps] or [terms.TRUE]
                found.endless.append((step, Sighting(ERROR, terms.any_of(staying), step.location)))
            for each in onward:
                if each.to not in steps and total <= limits.JUMPS.most:
                    before[each.to] = max(before[each.to], total)
    return found


def _most_jumps(invariants: Invariants, steps: Sequence[CodeStep], jumps: set[Transition]) -> float:
    """In a strongly connected component. A sum of variables that no jump in it lowers can rise only so often."""
    inside = [(step, each) for step in steps for each in step.transitions if each in jumps and each.to in steps]
    if not inside:
        return steps[0].jumps + 1
    boxes, counts, rounds = invariants.intervals.boxes, list[tuple[int, Term]](), 1

    def never(step: CodeStep, transition: Transition, check: Term) -> bool:
        return invariants.rules_out(step, both(transition.guard, check))

    for variable in dict.fromkeys(it for _, each in inside for it in each.updates if it in invariants.intervals.tested):
        low, high = zip(*(boxes[step].get(variable, variable.bounds) for step in steps), strict=True)
        if is_near(span := max(high) - min(low)):
            for sign in (1, -1):
                count = terms.weighted([(sign, terms.as_count(variable))])
                if all(never(step, each, terms.below(each.before(count), count)) for step, each in inside):
                    counts.append((span, count))
    # Those with few values first, as the others may not be needed.
    total = terms.ZERO
    for span, count in sorted(counts, key=lambda each: each[0]):
        total, rounds = terms.plus(total, count), rounds + math.ceil(span)
        higher = terms.plus(total, terms.ONE if total.sort == "int" else terms.constant(0.1))
        level = {each for step, each in inside if not never(step, each, terms.below(each.before(total), higher))}
        inner = invariants.system.components(steps, level.__contains__)
        if len(inner) == len(steps) and not any(each.to is step for step, each in inside if each in level):
            return rounds * sum(step.jumps + 1 for step in steps) * (10 if total.sort == "real" else 1)
    if counts and len(level) < len(inside):
        return (
            rounds * sum(_most_jumps(invariants, each, level) for each in inner) * (10 if total.sort == "real" else 1)
        )
    return math.inf


def _most_jumps_by_luck(invariants: Invariants, steps: Sequence[CodeStep]) -> float:
    """If from anywhere in the loop one round with the right dice leaves it, many rounds all but surely do."""
    staying, count = set(steps), 0
    while count != (count := len(staying)):
        for step in reversed(steps):
            stays = terms.any_of(each.guard for each in step.transitions if each.move is None and each.to in staying)
            if step in staying and invariants.rules_out(
                step, negation(with_best_luck(invariants.system, negation(stays)))
            ):
                staying.remove(step)
    dice = [
        it for step in steps for it in terms.variables_in(*(each.guard for each in step.transitions if not each.move))
    ]
    falls = math.prod(min(it.bounds[1] - it.bounds[0] + 1, limits.JUMPS.most) for it in dice if it.detail == DIE)
    if staying or falls > limits.JUMPS.most:
        return math.inf
    return math.ceil(-math.log(_NEGLIGIBLE) * falls) * sum(step.jumps + 1 for step in steps)
