"""Going through the states of a slice, those first that show something new (width-based search).

In a hub this gets much further than the solver, which must guess the order of the moves.
"""

from collections import deque
from collections.abc import Container

from questml.verifying.reasoning.routes.slice_search import SliceSearch, SliceState
from questml.verifying.reasoning.routes.slices import SystemSlice
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.steps import CodeStep
from questml.verifying.symbolic.terms import TRUE, Term


class NoveltySearch(SliceSearch):
    """The variables in `focus` are likely to matter together."""

    def __init__(self, part: SystemSlice, focus: Container[Term]) -> None:
        super().__init__(part)
        self._focus = focus
        self._wanted = {it for each in self.checks for it in terms.conjuncts(each)}
        self._most_wanted: dict[CodeStep, int] = {}
        # By what is new: which states are true; beside those one number, or all that is in focus; only the whole.
        self._queues = deque[SliceState](), deque[SliceState](), deque[SliceState]()
        self._in_focus: set[object] = set()
        self._met: dict[object, set[tuple[Term, Term]]] = {}

    def _next(self) -> SliceState | None:
        queue = next(filter(None, self._queues), None)
        return queue.popleft() if queue else None

    def _add(self, state: SliceState) -> None:
        step, pairs = state.step, list(zip(self._live[state.step], state.values, strict=True))
        true = tuple([each for each, value in pairs if value is TRUE])
        focused = step, tuple([value for each, value in pairs if each in self._focus])
        met = self._met.setdefault((step, true), set())
        rank = 0 if not met else 2 if focused in self._in_focus and met.issuperset(pairs) else 1
        met.update(pairs)
        self._in_focus.add(focused)
        # With more of the states that checks ask for than ever before, it goes on at once.
        if (count := len(self._wanted.intersection(true))) > self._most_wanted.get(step, 0):
            self._most_wanted[step] = count
            self._queues[0].appendleft(state)
        else:
            self._queues[rank].append(state)
