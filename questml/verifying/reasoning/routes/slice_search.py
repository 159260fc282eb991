"""Going through the states of a slice one by one, in an order that a subclass picks."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from questml.verifying.reasoning.routes.replaying import Leg, is_typable, plainest
from questml.verifying.reasoning.routes.slices import SystemSlice
from questml.verifying.reasoning.solver import TermSolver
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import ANSWER, DIE, CodeStep, TakenMove
from questml.verifying.symbolic.terms import TRUE, Substitution, Term

_MOST_FALLS, _FEW_FACES = 100, 26
_STATES_A_FORMULA = 8

Values = dict[Term, Term]


class SliceState(NamedTuple):
    """`values` are those of the step's live variables. It was come to by a `leg` from the state `before`."""

    step: CodeStep
    values: tuple[Term, ...]
    leg: Leg | None
    before: "SliceState | None"


class _Exit:
    """A transition or a sighting. It remembers what it does for each content of the variables that it `reads`."""

    def __init__(
        self,
        part: SystemSlice,
        step: CodeStep,
        check: Term,
        move: TakenMove | None,
        to: CodeStep | None,
        updates: Values,
    ) -> None:
        self.to = to
        self._leg = Leg(step, {}, move, updates)
        self._check = terms.both(check, is_typable(move))
        self._updates = {each: value for each, value in updates.items() if to and each in part.live[to]}
        variables = terms.variables_in(self._check, *self._updates.values())
        self.reads = [each for each in variables if each in part.system.key_of]
        self._own = [each for each in variables if each not in part.system.key_of]
        self.known: dict[tuple[Term, ...], list[tuple[Values, Leg]]] = {}

    def work_out(self, read: tuple[Term, ...], solver: TermSolver) -> list[tuple[Values, Leg]]:
        found: dict[tuple[Term, ...], tuple[Values, Leg]] = {}
        options = [_worth_trying(each) for each in self._own]
        highest = tuple(each[-1] for each in options)
        for fall in dict.fromkeys([*islice(product(*options), _MOST_FALLS), highest]):
            solver.spend(1)
            chosen = dict(zip(self._own, fall, strict=True))
            here = Substitution((dict(zip(self.reads, read, strict=True)) | chosen).__getitem__)
            if here(self._check) is TRUE:
                changes = {each: here(value) for each, value in self._updates.items()}
                found.setdefault(tuple(changes.values()), (changes, self._leg._replace(chosen=chosen)))
        self.known[read] = list(found.values())
        return self.known[read]


def _worth_trying(variable: Term) -> Sequence[Term]:
    low, high = variable.bounds
    if variable.detail not in (DIE, ANSWER) or isinstance(low + high, float):
        return [plainest(variable)]
    faces = range(low, high + 1) if high - low < _FEW_FACES else [low + (high - low) * at // 8 for at in range(9)]
    return list(map(terms.constant, faces))


class SliceSearch:
    """`checks` are all that is tested on the way, and at its end."""

    def __init__(self, part: SystemSlice) -> None:
        self._part = part
        self._live = {step: sorted(live, key=lambda each: each.serial) for step, live in part.live.items()}
        self._exits: dict[CodeStep, list[_Exit]] = {}
        self._seen: set[object] = set()
        self.checks = [each.check for sought in part.sought.values() for each in sought]
        self.checks += [each.guard for step in part.live for each in part.onward(step)]

    def _add(self, state: SliceState) -> None:
        raise NotImplementedError

    def _next(self) -> SliceState | None:
        raise NotImplementedError

    def routes(self, solver: TermSolver, effort: int) -> Iterator[list[Leg]]:
        """One at most for each sighting."""
        first, last, done, found = self._part.system.first, solver.effort_spent + effort, 0, set[_Exit]()
        if first in self._live:
            self._add(SliceState(first, tuple(map(plainest, self._live[first])), None, None))
        while solver.effort_spent < last and (state := self._next()):
            done += 1
            memory = dict(zip(self._live[state.step], state.values, strict=True))
            if done % _STATES_A_FORMULA == 0:
                solver.spend(1 + len(memory) // 8)
            for way in self._exits_of(state.step):
                read = tuple([memory[each] for each in way.reads])
                for changes, leg in way.known[read] if read in way.known else way.work_out(read, solver):
                    if way.to:
                        values = tuple([changes.get(each) or memory[each] for each in self._live[way.to]])
                        if (way.to, values) not in self._seen:
                            self._seen.add((way.to, values))
                            self._add(SliceState(way.to, values, leg, state))
                    elif way not in found:
                        found.add(way)
                        yield _legs(SliceState(state.step, (), leg, state))

    def _exits_of(self, step: CodeStep) -> list[_Exit]:
        if step not in self._exits:
            part = self._part
            ends = [_Exit(part, step, each.check, each.move, None, {}) for each in part.sought.get(step, ())]
            self._exits[step] = ends + [
                _Exit(part, step, it.guard, it.move, it.to, it.updates) for it in part.onward(step)
            ]
        return self._exits[step]


def _legs(end: SliceState) -> list[Leg]:
    legs, state = [], end
    while state.leg and state.before:
        legs.append(state.leg)
        state = state.before
    return legs[::-1]
