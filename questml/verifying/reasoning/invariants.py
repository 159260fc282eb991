"""What always holds at each step, beside its intervals: the guesses that no transition can break (Houdini)."""

import math
from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush

from questml.verifying.reasoning.boxes import BoxReader
from questml.verifying.reasoning.intervals import Intervals
from questml.verifying.reasoning.solver import Example, TermSolver
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep, Transition
from questml.verifying.symbolic.system import StepSystem
from questml.verifying.symbolic.terms import FALSE, TRUE, Term, both, negation

# Facts go by their numbers, since sets of numbers have the same order in every run.
Numbers = frozenset[int]
_NONE: Numbers = frozenset()
_MOST_FACTS_A_QUESTION = 200
_EFFORT_A_TRANSITION = 1500


class Invariants:
    """A step that play is known not to come to has no facts at all."""

    def __init__(self, system: StepSystem, intervals: Intervals, solver: TermSolver) -> None:
        self.system = system
        self.intervals = intervals
        self.solver = solver
        self._facts: dict[CodeStep, Numbers] = dict.fromkeys(system.steps, _NONE)
        self._formulas: list[Term] = []
        self._numbers: dict[Term, int] = {}
        self._naming: dict[Term, set[int]] = defaultdict(set)
        self._guesses: set[int] = set()

    def may_run(self, step: CodeStep) -> bool:
        return step in self._facts

    def has_facts(self, step: CodeStep) -> bool:
        return bool(self._facts[step])

    def rules_out(self, step: CodeStep, check: Term) -> bool:
        """Whether the check is false in every run of the step. False also where that was not settled."""
        if check is FALSE or step not in self._facts or self._numbers.get(negation(check)) in self._facts[step]:
            return True
        return check is not TRUE and self.solver.is_impossible(self.with_facts(step, check))

    def with_facts(self, step: CodeStep, check: Term, facts: Numbers | None = None) -> Term:
        """The check, and all that is known of its variables and of those that facts tie them to."""
        facts, box = self._facts[step] if facts is None else facts, self.intervals.boxes[step]
        variables, used = list(self.system.reads(check)), set[int]()
        seen = set(variables)
        for variable in variables:
            if len(used) < _MOST_FACTS_A_QUESTION and box.get(variable, (0, 1))[0] != box.get(variable, (0, 1))[1]:
                for number in sorted(self._naming[variable].intersection(facts) - used):
                    used.add(number)
                    variables += (new := [it for it in self.system.reads(self._formulas[number]) if it not in seen])
                    seen.update(new)
        bounds = (terms.within(each, box[each]) for each in variables if each in box)
        return terms.all_of([check, *bounds, *(self._formulas[number] for number in sorted(used))])

    def add(self, facts: dict[CodeStep, Term]) -> None:
        """They have been proved in another way."""
        for step in filter(self.may_run, facts):
            self._facts[step] |= {self._number(facts[step])}

    def has_guessed(self, formula: Term) -> bool:
        return self._numbers.get(formula) in self._guesses

    def try_guesses(self, formulas: Iterable[Term], effort: float = math.inf) -> None:
        """Those from before are tried again with them. Each is kept where it holds; none, if the effort runs out."""
        system, earlier = self.system, self._guesses.copy()
        last = self.solver.effort_spent + effort + system.size * _EFFORT_A_TRANSITION
        parts = (part for each in formulas for part in terms.conjuncts(each))
        self._guesses.update(self._number(each) for each in parts if system.reads(each) and system.is_of_memory(each))
        holding, waiting = {system.first: _NONE}, [0]
        while waiting:
            if self.solver.effort_spent > last:
                self._guesses = earlier
                return
            step = system.steps[at := heappop(waiting)]
            for transition in step.transitions if at not in waiting[:1] else ():
                if (to := transition.to) in self._facts and holding.get(to) != self._facts[to]:
                    wanted = holding.get(to, self._guesses) - self._facts[to]
                    kept = self._kept(step, transition, holding[step], wanted)
                    if kept is not None and (kept := kept | self._facts[to]) != holding.get(to):
                        holding[to] = kept
                        heappush(waiting, system.rank[to])
        self._facts = holding

    def _number(self, formula: Term) -> int:
        if formula not in self._numbers:
            self._numbers[formula] = len(self._formulas)
            for variable in self.system.reads(formula):
                self._naming[variable].add(len(self._formulas))
            self._formulas.append(formula)
        return self._numbers[formula]

    def _about(self, variables: Iterable[Term]) -> set[int]:
        return {number for each in variables if each in self._naming for number in self._naming[each]}

    def _kept(
        self, step: CodeStep, transition: Transition, facts: Numbers, wanted: Numbers | set[int]
    ) -> Numbers | None:
        """Those of the wanted that hold after it; None if it cannot be taken."""
        self.solver.spend(1)
        changed, tested = self._about(transition.updates), self._about(self.system.reads(transition.guard))
        may_be_shut = not tested.isdisjoint(facts) or len(self.system.reads(transition.guard)) > 1
        if may_be_shut and self.solver.is_impossible(self.with_facts(step, transition.guard, facts)):
            return None
        kept, after = set(facts & wanted) - changed, BoxReader(self.intervals.after[transition])
        unsure: dict[int, Term] = {}
        for number in sorted((changed | tested).intersection(wanted) - kept):
            low, high = after.bounds(self._formulas[number])
            if low:
                kept.add(number)
            elif high:
                unsure[number] = transition.before(self._formulas[number])
        self.solver.spend(len(unsure))
        while unsure:
            broken = self.with_facts(step, both(transition.guard, negation(terms.all_of(unsure.values()))), facts)
            if (example := self.solver.example(broken)) is False:
                break
            left = {at: it for at, it in unsure.items() if example.holds(it)} if isinstance(example, Example) else {}
            unsure = left if len(left) < len(unsure) else {}
        return frozenset(kept).union(unsure)
