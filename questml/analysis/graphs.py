"""What can be reached in a graph."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

_Vertex = TypeVar("_Vertex", bound=Hashable)


def closure(starts: Iterable[_Vertex], edges: Mapping[_Vertex, Iterable[_Vertex]]) -> set[_Vertex]:
    """The starts, and all that edges lead to from there."""
    found = set(waiting := list(starts))
    while waiting:
        waiting += (fresh := set(edges.get(waiting.pop(), ())) - found)
        found |= fresh
    return found
