"""Bounded model checking: one formula for all ways to a spot that go round each loop only so many times."""

from dataclasses import dataclass, field
from functools import reduce

from questml.verifying.reasoning.boxes import hull
from questml.verifying.reasoning.intervals import Intervals
from questml.verifying.reasoning.routes.replaying import Leg, is_typable
from questml.verifying.reasoning.routes.slices import SystemSlice
from questml.verifying.reasoning.solver import Example, TermSolver
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep, TakenMove, Transition
from questml.verifying.symbolic.terms import FALSE, TRUE, Substitution, Term, both, negation

_MOST_RUNS = 12_000


@dataclass(eq=False, slots=True)
class _StepRun:
    """A step after so many rounds of its loop. It may be entered from runs, each where a formula holds."""

    step: CodeStep
    arrivals: list[tuple[Term, "_StepRun", Transition, dict[Term, Term]]] = field(default_factory=list)
    own: dict[Term, Term] = field(default_factory=dict)


class Unrolled:
    """It `can_grow` if more rounds would allow more ways."""

    def __init__(self, part: SystemSlice, intervals: Intervals, solver: TermSolver, rounds: int) -> None:
        system = self._system = part.system
        self._part, self._live, self._intervals = part, part.live, intervals
        self._rules: list[Term] = []
        self._ends: list[tuple[Term, _StepRun, TakenMove | None]] = []
        self.size = 0
        self._runs = {(system.first, 0): _StepRun(system.first)}
        for steps in system.components([it for it in system.steps if it in self._live], part.usable.__contains__):
            inside = set(steps)
            for done in range(rounds + 1):
                for step in steps:
                    if (run := self._runs.pop((step, done), None)) and self.size <= _MOST_RUNS:
                        solver.spend(len(step.transitions) + len(self._live[step]) // 4 + 1)
                        self._run(run, done, inside)
        self.can_grow = bool(self._runs) and self.size <= _MOST_RUNS
        self.formula = both(terms.any_of(check for check, *_ in self._ends), terms.all_of(self._rules))

    def _run(self, run: _StepRun, done: int, inside: set[CodeStep]) -> None:
        self.size += 1
        step, rank = run.step, self._system.rank
        is_reached, memory = self._entered(run)

        def value_of(variable: Term) -> Term:
            return memory[variable] if variable in memory else run.own.setdefault(variable, terms.fresh(variable))

        here = Substitution(value_of)
        for each in self._part.sought.get(step, ()):
            self._ends.append((both(is_reached, here(both(each.check, is_typable(each.move)))), run, each.move))
        for transition in self._part.onward(step):
            if (guard := both(here(transition.guard), here(is_typable(transition.move)))) is not FALSE:
                live = self._live[to := transition.to]
                after = memory | {each: here(value) for each, value in transition.updates.items() if each in live}
                key = to, done + (rank[to] <= rank[step]) if to in inside else 0
                arrival = both(is_reached, guard), run, transition, after
                self._runs.setdefault(key, _StepRun(to)).arrivals.append(arrival)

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

    def route(self, example: Example) -> list[Leg]:
        run, move = next((run, move) for check, run, move in self._ends if example.holds(check))
        legs, updates = [], dict[Term, Term]()
        while True:
            legs.append(Leg(run.step, {each: example.value(own) for each, own in run.own.items()}, move, updates))
            if not run.arrivals:
                return legs[::-1]
            _, run, transition, _ = next(it for it in run.arrivals if len(run.arrivals) == 1 or example.holds(it[0]))
            move, updates = transition.move, transition.updates
