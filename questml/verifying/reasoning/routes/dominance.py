"""Going through the states of a slice, but only those that no other one beats (a Pareto front at each step).

If all checks ask for more gold, a state that differs only in having less can be dropped. That finds the ways on which
a player must gather nearly all that there is.
"""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import count
from operator import ge

from questml.verifying.reasoning.routes.slice_search import SliceSearch, SliceState
from questml.verifying.reasoning.routes.slices import SystemSlice
from questml.verifying.reasoning.solver import TermSolver
from questml.verifying.symbolic.terms import Term

_COMPARISONS_A_FORMULA = 200

Score = tuple[float, ...]


class DominanceSearch(SliceSearch):
    """It is done with each loop before it goes on, so that only the best states leave it."""

    def __init__(self, part: SystemSlice, solver: TermSolver) -> None:
        super().__init__(part)
        self._solver = solver
        at_end = _directions(each.check for sought in part.sought.values() for each in sought)
        self._signs = _directions(self.checks) | at_end
        components = part.system.components([step for step in part.system.steps if step in part.live])
        self._order = {step: at for at, steps in enumerate(components) for step in steps}
        self._order.update(dict.fromkeys(part.sought, -1))
        self._fronts: dict[object, set[Score]] = defaultdict(set)
        self._waiting: list[tuple[int, float, int, SliceState, Score, set[Score]]] = []
        self._tickets = count()
        self._compared = 0

    def _add(self, state: SliceState) -> None:
        pairs = zip(self._live[state.step], state.values, strict=True)
        signed = [(self._signs.get(each, 0), value) for each, value in pairs]
        # A formula that is no constant cannot be ranked.
        score = tuple([sign * value.detail for sign, value in signed if sign and value.kind == "constant"])
        front = self._fronts[state.step, tuple([(sign and it.kind == "constant") or it for sign, it in signed])]
        formulas, self._compared = divmod(self._compared + len(front) + 10, _COMPARISONS_A_FORMULA)
        self._solver.spend(formulas)
        if not any(all(map(ge, other, score)) for other in front):
            front.difference_update([other for other in front if all(map(ge, score, other))])
            front.add(score)
            turn = self._order[state.step], -sum(score), next(self._tickets)
            heappush(self._waiting, (*turn, state, score, front))

    def _next(self) -> SliceState | None:
        while self._waiting:
            *_, state, score, front = heappop(self._waiting)
            if score in front:
                return state
        return None


def _directions(checks: Iterable[Term]) -> dict[Term, int]:
    """For each variable, 1 if more of it only helps these checks, -1 if less does, and otherwise 0."""
    found: dict[Term, int] = {}
    waiting = list(dict.fromkeys((each, 1) for each in checks))
    seen = set(waiting)
    for term, sign in waiting:
        if term.kind == "variable":
            found[term] = sign if found.get(term, sign) == sign else 0
        for part, slope in zip(term.parts, _slopes(term), strict=True):
            if (pair := (part, sign * slope)) not in seen:
                seen.add(pair)
                waiting.append(pair)
    return found


def _slopes(term: Term) -> list[int]:
    """Whether the term rises or falls with each part; 0 where it may do both."""
    match term.kind:
        case "not" | "<=":
            return [-1]
        case "and" | "max" | "min" | ">=" | "floor":
            return [1] * len(term.parts)
        case "sum":
            return [1 if factor > 0 else -1 for factor in term.detail[1]]
        case "if":
            (least, most), (low, high) = (each.bounds for each in term.parts[1:])
            return [1 if least >= high else -1 if most <= low else 0, 1, 1]
    return [0] * len(term.parts)
