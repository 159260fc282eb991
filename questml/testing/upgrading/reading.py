"""Which variables a traced turn read before it set them."""

from collections.abc import Iterable, Iterator

from questml.engine.run import Event
from questml.expressions import nodes
from questml.expressions.nodes import Expression, written_key
from questml.model.steps import CallStep, Choice, Markup, Node, Option, Setter, Variation, expressions_of


class Readings:
    """It goes by what each step mentions, so it misses computed names, and counts both sides of an `and`."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, bool], tuple[list[str], list[str]]] = {}

    def of(self, trace: Iterable[Event]) -> tuple[dict[str, Node], set[str]]:
        """The first step to read each such variable, and all that were set."""
        read: dict[str, Node] = {}
        written: set[str] = set()
        for node, ran in trace:
            if (id(node), ran) not in self._known:
                self._known[id(node), ran] = _read_by(node, ran=ran), _set_by(node) if ran else []
            reads, sets = self._known[id(node), ran]
            read |= {key: node for key in reads if key not in written and key not in read}
            written.update(sets)
        return read, written


def _set_by(node: Node) -> list[str]:
    setters = node.arguments if isinstance(node, CallStep) else [node] if isinstance(node, Setter) else []
    return [key for each in setters if (key := written_key(each.name))]


def _read_by(node: Node, *, ran: bool) -> list[str]:
    expressions = _expressions(node) if ran else filter(None, [getattr(node, "check", None)])
    found = (each for expression in expressions for each in nodes.walk(expression))
    return [each.key for each in found if isinstance(each, nodes.Variable) and each.key]


def _expressions(node: Node) -> Iterator[Expression]:
    """With those of the nodes in it that a trace does not list."""
    yield from expressions_of(node)
    inside = node.label if isinstance(node, Choice | Option) else getattr(node, "content", ())
    for each in node.arguments if isinstance(node, CallStep) else inside:
        if isinstance(each, Setter | Variation) or (isinstance(each, Markup) and each.check is None):
            yield from _expressions(each)
