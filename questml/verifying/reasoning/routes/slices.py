"""Parts of a system that suffice for some ways to a spot: some variables, and the transitions that test no others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from questml.verifying.symbolic.steps import CodeStep, Sighting, Transition
from questml.verifying.symbolic.system import Spot, StepSystem
from questml.verifying.symbolic.terms import Term

_FEW_SETTERS = 6


class SystemSlice:
    """`live` has the steps that lead to a spot by `usable` transitions, with the variables that matter on the way."""

    def __init__(self, system: StepSystem, spots: Sequence[Spot], kept: dict[Term, None]) -> None:
        self.system = system
        self.kept = kept
        self.sought: dict[CodeStep, list[Sighting]] = defaultdict(list)
        for step, sighting in spots:
            self.sought[step].append(sighting)
        transitions = (each for step in system.steps for each in step.transitions)
        self.usable = {it for it in transitions if all(each in kept for each in system.reads(it.guard))}
        self.live = self._liveness()

    def onward(self, step: CodeStep) -> list[Transition]:
        return [each for each in step.transitions if each in self.usable and each.to in self.live]

    def _liveness(self) -> dict[CodeStep, set[Term]]:
        system = self.system
        live = {step: {it for each in here for it in system.reads(each.check)} for step, here in self.sought.items()}
        waiting = sorted(-system.rank[step] for step in live)
        while waiting:
            step = system.steps[-(at := heappop(waiting))]
            for source, transition in system.entering[step] if at not in waiting[:1] else ():
                if transition in self.usable:
                    needed = live[step].difference(transition.updates).union(system.reads(transition.guard))
                    for variable, value in transition.updates.items():
                        needed.update(system.reads(value) if variable in live[step] else ())
                    if source not in live or not needed <= live[source]:
                        live.setdefault(source, set()).update(needed)
                        heappush(waiting, -system.rank[source])
        return live


def slices_for(system: StepSystem, spots: Sequence[Spot]) -> Iterator[SystemSlice]:
    """What the plainest way there tests; then also what the ways to the setters of those test; then all."""
    kept = system.with_sources(each for _, sighting in spots for each in system.reads(sighting.check))
    kept = _with_ways(system, kept, [(step, None) for step, _ in spots])
    yield SystemSlice(system, spots, kept)
    setters = defaultdict(list)
    for step in system.steps[1:]:
        for transition in step.transitions:
            for variable in transition.updates:
                setters[variable].append((step, transition))
    first, size = len(kept), 0
    while size < (size := len(kept)):
        rare = (it for it in kept if it.sort == "bool" or len(setters[it]) <= _FEW_SETTERS)
        kept = _with_ways(system, kept, [setter for each in rare for setter in setters[each]])
    if len(kept) > first:
        yield SystemSlice(system, spots, kept)
    tested = (it for step in system.steps for each in step.transitions for it in system.reads(each.guard))
    if len(everything := system.with_sources([*kept, *tested])) > size:
        yield SystemSlice(system, spots, everything)


def _with_ways(
    system: StepSystem, kept: dict[Term, None], ends: Sequence[tuple[CodeStep, Transition | None]]
) -> dict[Term, None]:
    came_by, waiting = dict[CodeStep, tuple[CodeStep, Transition] | None](), [(0, 0, 0, 0)]
    while waiting:
        cost, at, source, number = heappop(waiting)
        if (step := system.steps[at]) not in came_by:
            came_by[step] = (system.steps[source], system.steps[source].transitions[number]) if at else None
            for number, each in enumerate(step.transitions):
                if each.to not in came_by:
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
