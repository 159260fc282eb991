"""Showing that an ending stays within reach: whatever the values, some choices and rolls lead to one.

That is worked out backwards, as a formula for each step. In a loop it is enough that the player can always move some
measure on, such as the options used up or the days gone by, since that cannot go on for ever.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from questml.verifying.reasoning.boxes import BoxReader
from questml.verifying.reasoning.intervals import is_near
from questml.verifying.reasoning.invariants import Invariants
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import ANSWER, CHOSEN, ENDING, TYPED_NUMBER, CodeStep, Sighting, Transition
from questml.verifying.symbolic.system import Spot, StepSystem
from questml.verifying.symbolic.terms import FALSE, TRUE, Substitution, Term, both, either, negation

TRAP = "trap"
_SWEEPS = 8
_LARGEST_FORMULA = 4000
_MOST_FALLS = 40
# A counter without a bound counts as a measure only up to here, and a fraction only in such steps.
_HIGHEST_COUNT, _SMALLEST_GAIN = 10**9, Fraction(1, 1000)


class _Gauge(NamedTuple):
    """A variable that is to move in the direction of `sign`. Unless it `is_bounded`, it does so only so far."""

    variable: Term
    sign: int
    is_bounded: bool


class _Level(NamedTuple):
    """Where `wins` holds at a step, the player can get on without setting any gauge back.

    To get on is to win at a level before this one, or to advance a gauge on the way to a `trusted` step.
    """

    gauges: Sequence[_Gauge]
    trusted: set[CodeStep]
    wins: dict[CodeStep, Term]


class ProgressProver:
    """From a `risky` step, play may come to no scene. A `barred` one is not to be passed at all."""

    def __init__(self, invariants: Invariants, risky: set[CodeStep], barred: set[CodeStep], effort: int) -> None:
        self._invariants = invariants
        self._system = system = invariants.system
        self._effort = effort
        self._last = 0
        self._barred = barred
        self._risky = risky | barred
        waiting = list(self._risky)
        while waiting:
            new = {step for step, each in system.entering[waiting.pop()] if not each.move} - self._risky
            self._risky |= new
            waiting += new
        self._sure = _Level((), set(), {step: TRUE for step in system.steps if not invariants.may_run(step)})

    def doubts(self) -> Iterator[list[list[Spot]]]:
        """For each part of the quest that a player may be unable to leave, lists of spots; the likeliest first.

        They go from the end of the quest to its start. Each takes for granted that those before it are unfounded.
        """
        for steps in reversed(self._system.components(list(filter(self._invariants.may_run, self._system.steps)))):
            self._last = self._invariants.solver.effort_spent + self._effort
            suspects = self._settle(steps)
            if stuck := list(filter(None, map(self._stuck_scene, steps))):
                yield [*filter(None, suspects), stuck]
                self._sure.wins.update(dict.fromkeys(steps, TRUE))

    def _settle(self, steps: list[CodeStep]) -> list[list[Spot]]:
        """Gives, for each measure that was tried, where it may be impossible to get on."""
        inside, suspects = set(steps), list[list[Spot]]()
        is_loop = any(each.to in inside for each in steps[0].transitions)
        if not (left := self._attract(steps, [self._sure], 2 if is_loop else 1)) or not is_loop:
            return []
        steady, others = self._gauges(steps)
        bounded = [each for each in steady if each.is_bounded]
        for gauges in [bounded] if bounded == steady else [bounded, steady]:
            level = _Level(gauges, set(left) - self._risky, {each: self._sure.wins[each] for each in steps})
            stuck = self._attract(left, [self._sure, level], _SWEEPS)
            if gauges is steady or bounded == steady:
                stuck = self._attract_in_small_loops(stuck, level, others)
            if level.trusted.isdisjoint(stuck):
                self._sure.wins.update(level.wins)
                return suspects
            spots = [(it, Sighting(TRAP, negation(level.wins[it]), it.location)) for it in stuck if it in level.trusted]
            suspects.append(spots)
        return suspects

    def _attract_in_small_loops(
        self, stuck: list[CodeStep], outer: _Level, gauges: list[list[_Gauge]]
    ) -> list[CodeStep]:
        """Such as a fight, or work for pay: what goes up and down in the whole may go one way for a while."""
        count = 0
        while count != (count := len(stuck)):
            for each in gauges:
                trusted = set(stuck) & outer.trusted
                while trusted and not self._is_spent:
                    level = _Level(each, trusted, {step: outer.wins[step] for step in stuck})
                    if trusted.isdisjoint(failed := self._attract(stuck, [self._sure, outer, level], _SWEEPS // 2)):
                        outer.wins.update(level.wins)
                        stuck = self._attract(failed, [self._sure, outer], 2)
                        break
                    trusted = trusted.difference(failed)
        return stuck

    @property
    def _is_spent(self) -> bool:
        return self._invariants.solver.effort_spent > self._last

    def _gauges(self, steps: list[CodeStep]) -> tuple[list[_Gauge], list[list[_Gauge]]]:
        """Those that only go one way among these steps, and measures made of the others."""
        intervals, inside = self._invariants.intervals, set(steps)
        guards = [each.guard for step in steps for each in step.transitions]
        tested = self._system.with_sources(it for each in guards for it in self._system.reads(each))
        signs: dict[Term, set[int]] = {}
        for step in steps:
            for each in step.transitions:
                if each.to in inside and (reader := intervals.guarded(step, each.guard)):
                    for variable in filter(tested.__contains__, each.updates):
                        low, high = reader.change(variable, each.updates[variable])
                        signs.setdefault(variable, set()).update([-1] * (low < 0) + [1] * (high > 0))

        def gauge(variable: Term, sign: int) -> _Gauge:
            ends = (intervals.boxes[step].get(variable, variable.bounds)[sign > 0] for step in steps)
            return _Gauge(variable, sign, variable.sort != "real" and all(map(is_near, ends)))

        steady = [gauge(variable, *found) for variable, found in signs.items() if len(found) == 1]
        unsteady = [variable for variable, found in signs.items() if len(found) > 1]
        numbers = [[gauge(each, sign)] for each in unsteady if each.sort != "bool" for sign in (-1, 1)]
        states = [[gauge(each, sign) for each in unsteady if each.sort == "bool"] for sign in (1, -1)]
        return steady, [*numbers, *filter(None, states)]

    def _attract(self, steps: list[CodeStep], levels: list[_Level], sweeps: int) -> list[CodeStep]:
        """Widen the last level's formulas for these steps. Gives those where it may still be false."""
        wins, inside, entering = levels[-1].wins, set(steps), self._system.entering
        tries, waiting = dict.fromkeys(steps, 0), deque(reversed(steps))
        queued, later = set(steps), deque[CodeStep]()
        # First as far as it goes without formulas, which is far cheaper.
        is_exact = len(steps) == 1
        while waiting or (later and not self._is_spent):
            is_exact = is_exact or not waiting
            queued.discard(step := (waiting or later).popleft())
            if wins.get(step) is TRUE:
                continue
            new = self._winning(step, levels, is_exact=is_exact)
            if new is not TRUE and not is_exact:
                wins.setdefault(step, FALSE)
                later.extend([step] * (step not in later))
            elif new is not wins.get(step) and (new is TRUE or tries[step] < sweeps):
                if new is not TRUE and len(terms.subterms(new)) > _LARGEST_FORMULA:
                    wins.setdefault(step, FALSE)
                    continue
                wins[step], tries[step] = new, tries[step] + 1
                for source, _ in entering[step]:
                    if source in inside and source not in queued and (new is TRUE or source not in later):
                        (waiting if new is TRUE else later).append(source)
                        queued.update([source] * (new is TRUE))
        return [step for step in steps if wins[step] is not TRUE]

    def _winning(self, step: CodeStep, levels: list[_Level], *, is_exact: bool) -> Term:
        if step in self._barred:
            return FALSE
        ways = [self._by_way_of(step, each, levels, is_exact=is_exact) for each in step.transitions]
        wins = with_best_luck(self._system, either(self._ending(step), terms.any_of(ways)))
        self._invariants.solver.spend(len(ways) + len(terms.subterms(wins)) // 5)
        wins = BoxReader(self._invariants.intervals.boxes[step]).simplified(wins)
        return TRUE if wins is not FALSE and self._invariants.rules_out(step, negation(wins)) else wins

    def _ending(self, step: CodeStep) -> Term:
        return terms.any_of(each.check for each in step.sightings if each.subject == ENDING)

    def _by_way_of(self, step: CodeStep, transition: Transition, levels: list[_Level], *, is_exact: bool) -> Term:
        result, updates, key_of = FALSE, transition.updates, self._system.key_of
        for depth, (gauges, trusted, wins) in reversed(list(enumerate(levels))):
            onward = wins.get(transition.to, FALSE)
            if onward is not TRUE and onward is not FALSE:
                # Short of a gain, these have not changed, and formulas that leave them alone can be shared.
                still = {
                    each.variable
                    for level in levels[: depth + 1]
                    for each in level.gauges
                    if each.is_bounded and transition.to in level.trusted
                }
                moved = {each: value for each, value in updates.items() if each not in still}
                onward = _put_in(onward, moved, key_of) if is_exact else FALSE
            keeps, gains = _moves(gauges, updates)
            result = both(keeps, terms.any_of([gains if transition.to in trusted else FALSE, onward, result]))
        return both(transition.guard, result)

    def _stuck_scene(self, step: CodeStep) -> Spot | None:
        """Whatever the dice did before a scene, it must have a move that wins."""
        if step.shows is FALSE:
            return None
        fallen = set(terms.variables_in(step.shows, self._ending(step), *(face for _, face in step.rolls)))
        ways = [self._by_way_of(step, each, [self._sure], is_exact=True) for each in step.transitions if each.move]
        wins = with_best_luck(self._system, terms.any_of(ways), fallen)
        stuck = both(step.shows, negation(either(self._ending(step), wins)))
        return None if self._invariants.rules_out(step, stuck) else (step, Sighting(TRAP, stuck, step.location))


def _put_in(formula: Term, values: dict[Term, Term], key_of: dict[Term, str]) -> Term:
    """What is unknown in it gets variables of its own, as it may come out otherwise for other values."""
    return Substitution(lambda each: values.get(each, each) if each in key_of else terms.fresh(each))(formula)


def _moves(gauges: Sequence[_Gauge], updates: dict[Term, Term]) -> tuple[Term, Term]:
    """When no gauge is set back, and when one advances."""
    keeps, gains = [], []
    for variable, sign, is_bounded in gauges:
        if (value := updates.get(variable)) is None:
            continue
        if variable.sort == "bool":
            was, becomes = (each if sign > 0 else negation(each) for each in (variable, value))
            keeps.append(either(negation(was), becomes))
            gains.append(both(negation(was), becomes))
        else:
            was, becomes = (terms.weighted([(sign, each)]) for each in (variable, value))
            has_room = TRUE if is_bounded else terms.below(was, terms.constant(_HIGHEST_COUNT))
            keeps.append(terms.at_most(was, becomes))
            gains.append(both(has_room, terms.at_most(terms.weighted([(1, was)], _SMALLEST_GAIN), becomes)))
    return terms.all_of(keeps), terms.any_of(gains)


def with_best_luck(system: StepSystem, formula: Term, fallen: set[Term] | None = None) -> Term:
    """It holds only where some dice and answers make the formula hold. Those that have `fallen` stay open."""
    variables = [each for each in terms.variables_in(formula) if each not in system.key_of]
    chosen = [each for each in variables if each.detail in CHOSEN and each not in (fallen or ())]
    if not chosen:
        return formula
    unknown = [each for each in variables if each.detail not in CHOSEN and each not in (fallen or ())]
    parts = terms.subterms(formula)
    compared = [each for each in parts if each.kind in ("<=", ">=", "=")]
    options = [_worth_trying(each, compared) for each in chosen]
    if math.prod(map(len, options)) <= _MOST_FALLS:
        falls = [*(tuple(each[end] for each in options) for end in (0, -1)), *product(*options)]
    else:
        ends = [tuple(each[end] for each in options) for end in (0, -1)]
        falls = [(*end[:at], face, *end[at + 1 :]) for end in ends for at, it in enumerate(options) for face in it]
        falls = [*ends, *islice(product(*((each[0], each[-1]) for each in options)), 16), *falls[: 2 * _MOST_FALLS]]
    cases = []
    for fall in list(dict.fromkeys(falls))[: max(2, 2 * _LARGEST_FORMULA // len(parts))]:
        given = dict(zip(chosen, map(terms.constant, fall), strict=True)) | {
            each: terms.fresh(each) for each in unknown
        }
        cases.append(Substitution(lambda each, given=given: given.get(each, each))(formula))  # type: ignore[misc]
    return terms.any_of(cases)


def _worth_trying(variable: Term, compared: list[Term]) -> list[int]:
    low, high = variable.bounds
    if variable.detail == ANSWER:
        return list(range(high))  # The last stands for all other texts, of which there may be none that does it.
    if high - low < _MOST_FALLS // 2:
        return list(range(low, high + 1))
    met = [math.floor(each.detail) for each in compared if variable in terms.variables_in(each)][:6]
    ends = [-1000, 1000] if variable.detail == TYPED_NUMBER else [it for it in (low, high) if not isinstance(it, float)]
    return sorted({min(max(each, low), high) for each in (0, *ends, *met, *(each + 1 for each in met))})
