"""The keys of a position's memory that a written or a computed name may mean, as a shape."""

from collections.abc import Iterable

from questml.analysis.values.shapes import ANYTHING, is_exact, may_overlap
from questml.expressions.nodes import Expression, Literal, Template
from questml.expressions.values import as_text, name_key

# Not in the memory, but followed as if they were. Like the engine's own keys, they start with a space.
LAST = " last station"
RETURN = " going back"
ORDER = " order of states"


def shape_of(name: Expression) -> str:
    """A written name's key. Of a computed one, only the written ends are known."""
    if isinstance(name, Literal):
        return name_key(as_text(name.value))
    parts = name.parts if isinstance(name, Template) else (name,)
    first, last = (as_text(part.value) if isinstance(part, Literal) else "" for part in (parts[0], parts[-1]))
    # A letter that touches a value may combine with it, or change its lower case.
    start = name_key(first)[: None if first[-1:].isspace() else -1]
    end = name_key(last)[0 if last[:1].isspace() else 1 :]
    return start.strip() + ANYTHING + end.strip()


def overlap(one: str, other: str) -> bool:
    """Whether some key may fit both shapes."""
    if one.startswith(" ") != other.startswith(" "):
        return False
    if is_exact(one):
        one, other = other, one
    if is_exact(other):
        start, gap, end = one.partition(ANYTHING)
        return other.startswith(start) and other.endswith(end) if gap else one == other
    return may_overlap(one, other)


class Shapes:
    """A growing set of shapes, most of them exact."""

    def __init__(self, shapes: Iterable[str] = ()) -> None:
        self._exact: set[str] = set()
        self._open: set[str] = set()
        self._found: dict[str, list[str]] = {}
        for shape in shapes:
            self.add(shape)

    def add(self, shape: str) -> None:
        kind = self._exact if is_exact(shape) else self._open
        if shape not in kind:
            kind.add(shape)
            self._found.clear()

    def overlapping(self, shape: str) -> list[str]:
        if shape not in self._found:
            exact = self._exact & {shape} if is_exact(shape) else self._exact
            self._found[shape] = sorted(each for each in (*exact, *self._open) if overlap(each, shape))
        return self._found[shape]
