"""Guesses at invariants: what must have been so on the way to a spot is perhaps never so."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations, count, islice, product

from questml.verifying.reasoning.boxes import BoxReader
from questml.verifying.reasoning.invariants import Invariants
from questml.verifying.reasoning.potentials import bounding_sum
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep, Transition
from questml.verifying.symbolic.system import Spot, StepSystem
from questml.verifying.symbolic.terms import FALSE, TRUE, Substitution, Term, negation

# Checks on the memory that all hold.
Cube = tuple[Term, ...]

_GUESSES_A_ROUND = (6, 12, 24, 48, 96, 200)
_MOST_CUBES, _LARGEST_CUBE, _LARGEST_CHECK = 6, 6, 60
_MOST_SUMS, _MOST_TIES = 8, 400
# Guesses that take longer to come to are seldom right.
_MOST_EFFORT = 3_000_000


class InvariantGuesser:
    def __init__(self, invariants: Invariants) -> None:
        self._invariants = invariants
        self._system = invariants.system
        self._solver = invariants.solver
        self._has_tied = False
        self._bounded: set[tuple[Term, CodeStep]] = set()

    def left_of(self, spots: Sequence[Spot]) -> list[Spot]:
        """Those that are not ruled out."""
        return [(step, each) for step, each in spots if not self._invariants.rules_out(step, each.check)]

    def refute(self, spots: Sequence[Spot], effort: int) -> list[Spot]:
        """Looks for invariants that rule them out, and gives those that are left."""
        effort = min(effort, _MOST_EFFORT)
        last, left = self._solver.effort_spent + effort, self.left_of(spots)
        for size in _GUESSES_A_ROUND:
            if not left or self._solver.effort_spent >= last:
                break
            guesses = list(islice(self._guesses(left, last), size))
            is_last = len(guesses) < size
            if size == _GUESSES_A_ROUND[0] and not self._has_tied:
                self._has_tied, guesses = True, [*guesses, *islice(self._set_together(), _MOST_TIES)]
            if guesses:
                self._invariants.try_guesses(guesses, 2 * effort)
                left = self.left_of(left)
            if left and size == _GUESSES_A_ROUND[0] and self._add_sums(left, guesses[:size]):
                self._invariants.try_guesses((), 2 * effort)
                left = self.left_of(left)
            if is_last:
                break
        return left

    def _set_together(self) -> Iterator[Term]:
        """In a loop, what has just been set when a state or a count of visits is set goes with it from then on."""
        boxes, after = self._invariants.intervals.boxes, self._invariants.intervals.after
        for steps in self._system.components(self._system.steps[1:]):
            inner = [each for step in steps for each in step.transitions if each.to in steps]
            changed = dict.fromkeys(
                it for each in inner for it in each.updates if boxes[steps[0]].get(it, it.bounds)[0] == 0
            )
            for each in inner:
                raised = [it for it in changed if after[each].get(it, (0,))[0] >= 1]
                for one, other in product(filter(each.updates.__contains__, raised), raised):
                    if one is not other and other.sort == "bool":
                        is_unset = negation(one) if one.sort == "bool" else terms.at_most(one, terms.ZERO)
                        yield terms.either(is_unset, other)

    def _add_sums(self, spots: Sequence[Spot], guesses: Sequence[Term]) -> bool:
        sought: dict[Term, Spot] = {}
        for spot, check in [*((spot, spot[1].check) for spot in spots), *((spots[0], each) for each in guesses)]:
            for term in terms.subterms(check):
                if term.kind in ("<=", ">=", "="):
                    number = term.parts[0]
                    is_plain = number.kind == "sum" and all(each in self._system.key_of for each in number.parts)
                    for each in [number] if is_plain else self._system.reads(number):
                        for sign in (1, -1) if self._is_count(spot[0], each) else ():
                            sought.setdefault(terms.weighted([(sign, each)]), spot)
        has_added = False
        for number, (step, sighting) in islice(sought.items(), _MOST_SUMS):
            if (number, step) not in self._bounded and not self._invariants.rules_out(step, sighting.check):
                self._bounded.add((number, step))
                if facts := bounding_sum(self._invariants, number, step, sighting.check):
                    self._invariants.add(facts)
                    has_added = True
        return has_added

    def _is_count(self, step: CodeStep, number: Term) -> bool:
        low, high = BoxReader(self._invariants.intervals.boxes[step]).bounds(number)
        return bool(high - low > 1)

    def _guesses(self, spots: Sequence[Spot], last: int) -> Iterator[Term]:
        """New ones. Short ones come first, and those from which few changes lead to a spot."""
        tickets, seen, made = count(), set[tuple[CodeStep, Cube]](), set[Cube]()
        waiting = [
            (0, next(tickets), step, cube) for step, each in spots for cube in cubes_of(self._system, each.check)
        ]
        while waiting and self._solver.effort_spent < last:
            cost, _, step, cube = heappop(waiting)
            if (step, cube) in seen:
                continue
            seen.add((step, cube))
            self._solver.spend(1)
            for part in (cube, *combinations(cube, 2)):
                if part and part not in made:
                    made.add(part)
                    if not self._invariants.has_guessed(guess := negation(terms.all_of(part))):
                        yield guess
            for source, transition in self._system.entering[step]:
                for more, earlier in self._before(source, transition, cube):
                    heappush(waiting, (cost + more, next(tickets), source, earlier))

    def _before(self, step: CodeStep, transition: Transition, cube: Cube) -> Iterator[tuple[int, Cube]]:
        """What may have led to the cube, with and without the transition's checks, each after its cost."""
        invariants, whole = self._invariants, terms.all_of(cube)
        if not invariants.may_run(step) or not BoxReader(invariants.intervals.after[transition]).bounds(whole)[1]:
            return
        cores, cost = [cube], 0
        if (moved := transition.before(whole)) is not whole:
            moved = BoxReader(invariants.intervals.boxes[step]).simplified(moved)
            cores, cost = cubes_of(self._system, moved), 2
        if (cost or invariants.has_facts(step)) and invariants.rules_out(step, terms.both(transition.guard, moved)):
            return
        for core in cores:
            yield cost, core
            for guard in cubes_of(self._system, transition.guard):
                for added in dict.fromkeys((guard, *((each,) for each in guard))):
                    if len(core) < len(larger := _ordered((*core, *added))) <= _LARGEST_CUBE:
                        yield cost + 1 + 3 * max(0, len(larger) - 2), larger


def _ordered(checks: Sequence[Term]) -> Cube:
    return tuple(sorted(set(checks), key=lambda each: each.serial))


def cubes_of(system: StepSystem, check: Term) -> list[Cube]:
    """A few, of which one is likely to hold wherever the check can. Dice are taken at their ends."""
    options: list[list[Cube]] = []
    for part in terms.conjuncts(check):
        if len(terms.subterms(part)) > _LARGEST_CHECK:
            continue
        if not system.is_of_memory(part):
            part = terms.any_of(_at_end(system, part, end) for end in (0, 1))
        if part is FALSE:
            return []
        if part is not TRUE:
            sides = terms.conjuncts(part.parts[0]) if part.kind == "not" else []
            is_split = 1 < len(sides) <= _MOST_CUBES
            options.append([tuple(terms.conjuncts(negation(each))) for each in sides] if is_split else [(part,)])
    cubes = [_ordered([each for cube in picked for each in cube]) for picked in islice(product(*options), _MOST_CUBES)]
    return [cube[:_LARGEST_CUBE] for cube in cubes if not any(negation(each) in cube for each in cube)]


def _at_end(system: StepSystem, check: Term, end: int) -> Term:
    def value_of(variable: Term) -> Term:
        bound = variable.bounds[end]
        return (
            variable
            if variable in system.key_of
            else terms.constant(0 if isinstance(bound, float) else bound, variable.sort)
        )

    return Substitution(value_of)(check)
