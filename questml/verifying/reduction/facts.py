"""What a quest asks of its values. Two values that answer every question alike need not be told apart.

A question and the name that it is asked of make a fact. Each fact has a bit, so a set of them is a whole number.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from questml.analysis.values.shapes import ANYTHING, ShapeIndex
from questml.diagnostics import Location
from questml.expressions.intervals import INFINITY
from questml.expressions.values import Value

# Not in the memory, but followed as if they were. Like the engine's own keys, they start with a space.
LAST = " last station"
ORDER = " order of states"


class Question(NamedTuple):
    """What is asked of a value: how it compares with `constants`, whether it is true, or something `other`.

    All numbers below `low` answer alike. So do all above `high` that leave one remainder when divided by `period`.
    """

    kind: str = "other"  # Or "equal", "order", "truth", or the name of a function that searches text.
    constants: tuple[Value, ...] = ()
    low: float = -INFINITY
    high: float = INFINITY
    period: int = 1

    def of_print(self) -> "Question":
        """The same, asked of a value as it prints. Printing rounds, so no two numbers are sure to answer alike."""
        return Question(self.kind, self.constants)


EXACTLY = Question()
TRUTH = Question("truth", low=0, high=0)
# A counter that goes up keeps large numbers alike, but takes small ones past the constants at different times.
RISES = Question(high=-INFINITY)
FALLS = Question(low=INFINITY)


def widest(questions: Sequence[Question]) -> Question:
    """One that tells apart all numbers that any of these does."""
    if any(each.period > 1 for each in questions):
        return EXACTLY
    return Question(low=min(0, *(each.low for each in questions)), high=max(0, *(each.high for each in questions)))


class Facts:
    """Gives each fact its bit."""

    def __init__(self) -> None:
        self._bits: dict[tuple[str, Question], int] = {}
        self._by_shape: dict[str, int] = defaultdict(int)
        self._shapes = ShapeIndex()
        self._questions: list[tuple[Question, Location | None]] = []

    def fact(self, shape: str, question: Question = EXACTLY, location: Location | None = None) -> int:
        if (shape, question) not in self._bits:
            bit = self._bits[shape, question] = 1 << len(self._bits)
            self._by_shape[shape] |= bit
            self._shapes.add(shape)
            self._questions.append((question, location))
        return self._bits[shape, question]

    def about(self, shape: str) -> int:
        """Those that may concern a name of this shape."""
        return sum(self._by_shape[each] for each in self._shapes.overlapping(shape))

    def only_about(self, shape: str) -> int:
        """Those that are surely settled when a name of this shape is set."""
        return 0 if ANYTHING in shape else self._by_shape.get(shape, 0)

    def questions(self, facts: int) -> Iterator[tuple[Question, Location | None]]:
        """Each with a place where it is asked."""
        while facts:
            last = facts.bit_length() - 1
            facts ^= 1 << last
            yield self._questions[last]


def union(sets: Iterable[int]) -> int:
    facts = 0
    for each in sets:
        facts |= each
    return facts
