"""The steps of a quest as a graph."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from graphlib import TopologicalSorter

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from questml.verifying.symbolic import terms
from questml.verifying.symbolic.memory import MemoryLayout
from questml.verifying.symbolic.steps import CodeStep, Sighting, Transition
from questml.verifying.symbolic.terms import Term

# Where, and under what check.
Spot = tuple[CodeStep, Sighting]


class StepSystem:
    """`steps` are those that the `first` leads to, each after all that lead to it other than by closing a loop.

    `key_of` has the variables of the memory, of which `tags` tell texts apart. `hints` are the rules, as formulas.
    Its `size` is the number of transitions.
    """

    def __init__(self, first: CodeStep, layout: MemoryLayout, hints: list[Term]) -> None:
        self.first = first
        self.key_of = layout.key_of
        self.tags = {each[0] for each in layout.variables.values() if len(each) > 1}
        self.hints = hints
        self._read: dict[Term, tuple[Term, ...]] = {}
        self.index()

    def index(self) -> None:
        """Again whenever transitions or sightings have been taken away."""
        self.steps = _reverse_postorder(self.first)
        self.size = sum(len(step.transitions) for step in self.steps)
        self.rank = {step: at for at, step in enumerate(self.steps)}
        self.entering: dict[CodeStep, list[tuple[CodeStep, Transition]]] = defaultdict(list)
        self.spots: dict[Hashable, list[Spot]] = defaultdict(list)
        for step in self.steps:
            for transition in step.transitions:
                self.entering[transition.to].append((step, transition))
            for sighting in step.sightings:
                self.spots[sighting.subject].append((step, sighting))

    def reads(self, term: Term) -> tuple[Term, ...]:
        """The variables of the memory in it."""
        if term not in self._read:
            self._read[term] = tuple([each for each in terms.variables_in(term) if each in self.key_of])
        return self._read[term]

    def is_of_memory(self, term: Term) -> bool:
        """Whether it holds no die, nor anything else that belongs to one run of a step."""
        return all(each in self.key_of for each in terms.variables_in(term))

    def with_sources(self, variables: Iterable[Term]) -> dict[Term, None]:
        """These, and all that their values are worked out from."""
        sources: dict[Term, list[Term]] = defaultdict(list)
        for step in self.steps:
            for transition in step.transitions:
                for variable, value in transition.updates.items():
                    if value.kind != "constant":
                        sources[variable] += self.reads(value)
        found = dict.fromkeys(variables)
        waiting = list(found)
        while waiting:
            new = [each for each in dict.fromkeys(sources[waiting.pop()]) if each not in found]
            found.update(dict.fromkeys(new))
            waiting += new
        return found

    def components(
        self, steps: Sequence[CodeStep], counts: Callable[[Transition], bool] = lambda _: True
    ) -> list[list[CodeStep]]:
        """The strongly connected ones among these steps, by transitions that count. Each leads only to later ones."""
        index = {step: at for at, step in enumerate(steps)}
        edges = [
            (index[step], index[it.to]) for step in steps for it in step.transitions if it.to in index and counts(it)
        ]
        rows, columns = np.array(edges, np.int32).reshape(-1, 2).T
        graph = csr_array((np.ones(len(edges), np.bool_), (rows, columns)), shape=(len(steps), len(steps)))
        labels = connected_components(graph, connection="strong")[1].tolist() if steps else []
        members: dict[int, list[CodeStep]] = defaultdict(list)
        for step, label in zip(steps, labels, strict=True):
            members[label].append(step)
        sorter = TopologicalSorter[int](dict.fromkeys(members, ()))
        for source, target in edges:
            if labels[source] != labels[target]:
                sorter.add(labels[target], labels[source])
        return [members[label] for label in sorter.static_order()]


def _reverse_postorder(first: CodeStep) -> list[CodeStep]:
    done, seen, stack = [], {first}, [(first, iter(first.transitions))]
    while stack:
        to = next((each.to for each in stack[-1][1] if each.to not in seen), None)
        if to is None:
            done.append(stack.pop()[0])
        else:
            seen.add(to)
            stack.append((to, iter(to.transitions)))
    return done[::-1]
