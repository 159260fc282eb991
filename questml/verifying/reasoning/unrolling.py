"""Bounded model checking: one formula for all ways to a spot that go round each loop only so many times."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from heapq import heappop, heappush
from typing import NamedTuple

from questml.verifying.reasoning.boxes import hull
from questml.verifying.reasoning.intervals import Intervals
from questml.verifying.reasoning.solver import Example, TermSolver
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep, Sighting, TakenMove, Transition
from questml.verifying.symbolic.system import Spot, StepSystem
from questml.verifying.symbolic.terms import FALSE, TRUE, Substitution, Term, both, negation

_ROUNDS = (0, 1, 2, 3, 5, 8, 12, 18, 27, 40, 64, 100, 160, 256, 400)
_MOST_RUNS = 12_000
_FEW_SETTERS = 6


class Leg(NamedTuple):
    """One run of a step, with the values of its dice and answers. The last of a route has no `updates`."""

    step: CodeStep
    chosen: dict[Term, Term]
    move: TakenMove | None
    updates: dict[Term, Term]


class Route(NamedTuple):
    legs: list[Leg]
    example: Example


@dataclass(eq=False, slots=True)
class _StepRun:
    """A step after so many rounds of its loop. It may be entered from runs, each where a formula holds."""

    step: CodeStep
    arrivals: list[tuple[Term, "_StepRun", Transition, dict[Term, Term]]] = field(default_factory=list)
    own: dict[Term, Term] = field(default_factory=dict)


class RouteFinder:
    """Leaves out the variables that the spots do not seem to need, and with them the transitions that test those."""

    def __init__(self, system: StepSystem, intervals: Intervals, solver: TermSolver) -> None:
        self._system = system
        self._intervals = intervals
        self._solver = solver

    def routes(self, spots: Sequence[Spot], effort: int, seed: int) -> Iterator[Route]:
        """Those with few rounds come first. It stops when the solver and the unrolling have used up the effort."""
        slices, last = list(self._slices(spots)), self._solver.effort_spent + effort
        for rounds in _ROUNDS:
            for kept in list(slices):
                if (left := last - self._solver.effort_spent) <= 0:
                    return
                unrolled = _Unrolled(self._system, self._intervals, self._solver, spots, kept, rounds)
                example = self._solver.example(unrolled.formula, max(left // 4, effort // 16), seed)
                if isinstance(example, Example):
                    yield unrolled.route(example)
                if not unrolled.was_cut or unrolled.size > _MOST_RUNS:
                    slices.remove(kept)

    def _slices(self, spots: Sequence[Spot]) -> Iterator[dict[Term, None]]:
        """What the plainest way there tests; then also what the ways to the setters of those test; then all."""
        system, after = self._system, self._intervals.after
        kept = system.with_sources(each for _, sighting in spots for each in system.reads(sighting.check))
        kept = self._with_ways(kept, [(step, None) for step, _ in spots])
        yield kept
        setters = defaultdict(list)
        for step in system.steps[1:]:
            for transition in filter(after.__contains__, step.transitions):
                for variable in transition.updates:
                    setters[variable].append((step, transition))
        first, size = len(kept), 0
        while size < (size := len(kept)):
            rare = (it for it in kept if it.sort == "bool" or len(setters[it]) <= _FEW_SETTERS)
            kept = self._with_ways(kept, [setter for each in rare for setter in setters[each]])
        if len(kept) > first:
            yield kept
        if (
            len(everything := system.with_sources([*kept, *(it for each in after for it in system.reads(each.guard))]))
            > size
        ):
            yield everything

    def _with_ways(
        self, kept: dict[Term, None], ends: Sequence[tuple[CodeStep, Transition | None]]
    ) -> dict[Term, None]:
        system, came_by, waiting = self._system, dict[CodeStep, tuple[CodeStep, Transition] | None](), [(0, 0, 0, 0)]
        while waiting:
            cost, at, source, number = heappop(waiting)
            if (step := system.steps[at]) not in came_by:
                came_by[step] = (system.steps[source], system.steps[source].transitions[number]) if at else None
                for number, each in enumerate(step.transitions):
                    if each in self._intervals.after and each.to not in came_by:
                        # A check that dice have a say in is the likelier to be passed.
                        weight = 20 if system.is_of_memory(each.guard) else 2
                        more = 1 + weight * sum(variable not in kept for variable in system.reads(each.guard))
                        heappush(waiting, (cost + more, system.rank[each.to], at, number))
        needed = list(kept)
        for step, last in ends:
            needed += system.reads(last.guard) if last else ()
            while earlier := came_by.pop(step, None):
                step = earlier[0]
                needed += system.reads(earlier[1].guard)
        return system.with_sources(needed)


class _Unrolled:
    """It `was_cut` if more rounds would allow more ways."""

    def __init__(
        self,
        system: StepSystem,
        intervals: Intervals,
        solver: TermSolver,
        spots: Sequence[Spot],
        kept: dict[Term, None],
        rounds: int,
    ) -> None:
        self._system, self._intervals = system, intervals
        self._sought: dict[CodeStep, list[Sighting]] = defaultdict(list)
        for step, sighting in spots:
            self._sought[step].append(sighting)
        self._usable = {it for it in intervals.after if all(each in kept for each in system.reads(it.guard))}
        self._live = self._liveness()
        self._rules: list[Term] = []
        self._ends: list[tuple[Term, _StepRun, TakenMove | None]] = []
        self.was_cut, self.size = False, 0
        self._runs = {(system.first, 0): _StepRun(system.first)}
        for steps in system.components([it for it in system.steps if it in self._live], self._usable.__contains__):
            inside = set(steps)
            for done in range(rounds + 1):
                for step in steps:
                    if (run := self._runs.pop((step, done), None)) and self.size <= _MOST_RUNS:
                        solver.spend(len(step.transitions) + len(self._live[step]) // 4 + 1)
                        self._run(run, done, inside)
        self.was_cut = bool(self._runs)
        self.formula = both(terms.any_of(check for check, *_ in self._ends), terms.all_of(self._rules))

    def _liveness(self) -> dict[CodeStep, set[Term]]:
        """For the steps that lead to a spot, the variables that matter on the way."""
        system = self._system
        live = {
            step: {it for each in sought for it in system.reads(each.check)} for step, sought in self._sought.items()
        }
        waiting = sorted(-system.rank[step] for step in live)
        while waiting:
            step = system.steps[-(at := heappop(waiting))]
            for source, transition in system.entering[step] if at not in waiting[:1] else ():
                if transition in self._usable:
                    needed = live[step].difference(transition.updates).union(system.reads(transition.guard))
                    for variable, value in transition.updates.items():
                        needed.update(system.reads(value) if variable in live[step] else ())
                    if source not in live or not needed <= live[source]:
                        live.setdefault(source, set()).update(needed)
                        heappush(waiting, -system.rank[source])
        return live

    def _run(self, run: _StepRun, done: int, inside: set[CodeStep]) -> None:
        self.size += 1
        step, rank = run.step, self._system.rank
        is_reached, memory = self._entered(run)

        def value_of(variable: Term) -> Term:
            return memory[variable] if variable in memory else run.own.setdefault(variable, terms.fresh(variable))

        here = Substitution(value_of)
        for each in self._sought.get(step, ()):
            self._ends.append((both(is_reached, here(both(each.check, _is_typable(each.move)))), run, each.move))
        for transition in step.transitions:
            if transition in self._usable and (to := transition.to) in self._live:
                guard = both(here(transition.guard), here(_is_typable(transition.move)))
                if guard is not FALSE:
                    live = self._live[to]
                    after = memory | {each: here(value) for each, value in transition.updates.items() if each in live}
                    key = to, done + (rank[to] <= rank[step]) if to in inside else 0
                    self._runs.setdefault(key, _StepRun(to)).arrivals.append(
                        (both(is_reached, guard), run, transition, after)
                    )

    def _entered(self, run: _StepRun) -> tuple[Term, dict[Term, Term]]:
        """When it runs, and with what memory. Where arrivals differ, a new variable is equal to the one that counts."""
        if len(run.arrivals) < 2:
            return (run.arrivals[0][0], run.arrivals[0][3]) if run.arrivals else (TRUE, {})
        first, box = run.arrivals[0][3], self._intervals.boxes[run.step]
        differing = {each for *_, after in run.arrivals[1:] for each, _ in first.items() - after.items()}
        memory, needs = first.copy(), [[check] for check, *_ in run.arrivals]
        for variable in sorted(differing & self._live[run.step], key=lambda each: each.serial):
            options = [after[variable] for *_, after in run.arrivals]
            (low, high), known = reduce(hull, (each.bounds for each in options)), box.get(variable, variable.bounds)
            low, high = max(low, known[0]), min(high, known[1])
            is_free = low < high
            memory[variable] = (
                terms.variable("", variable.sort, (low, high)) if is_free else terms.constant(low, variable.sort)
            )
            for need, option in zip(needs, options, strict=True):
                need.append(terms.equal(memory[variable], option))
        for at, need in enumerate(needs):
            run.arrivals[at] = (is_taken := terms.variable("", "bool")), *run.arrivals[at][1:3], {}
            self._rules.append(terms.either(negation(is_taken), terms.all_of(need)))
        return terms.any_of(check for check, *_ in run.arrivals), memory

    def route(self, example: Example) -> Route:
        run, move = next((run, move) for check, run, move in self._ends if example.holds(check))
        legs, updates = [], dict[Term, Term]()
        while True:
            legs.append(Leg(run.step, {each: example.value(own) for each, own in run.own.items()}, move, updates))
            if not run.arrivals:
                return Route(legs[::-1], example)
            _, run, transition, _ = next(it for it in run.arrivals if len(run.arrivals) == 1 or example.holds(it[0]))
            move, updates = transition.move, transition.updates


def _is_typable(move: TakenMove | None) -> Term:
    return negation(move.typed[-1][0]) if move and move.typed else TRUE
