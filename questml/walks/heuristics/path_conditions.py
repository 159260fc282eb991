"""What it takes for a step to run: where the player must be, and what must hold on the way in.

It is a guess to steer by. It passes over setters in other branches, bounds, and jumps that come first.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from questml.analysis import Survey, SurveyedStation
from questml.analysis.stations import written_text
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Expression, Unary, Variable
from questml.expressions.values import name_key
from questml.model.steps import Chain, Node, Setter, children

# An expression, and the way that it should come out.
Condition = tuple[Expression, bool]

_MOST_HOSTS = 4
_BRANCHES_BEFORE = 8
_LARGEST_VALUE = 20
_MOST_VALUES = 30


class Need(NamedTuple):
    """`values` has what the station's earlier setters have stored, in terms of the values on the way in."""

    node: Node
    where: SurveyedStation
    conditions: list[Condition]
    values: dict[str, Expression]

    @property
    def check(self) -> Expression | None:
        return getattr(self.node, "check", None)

    def and_that(self, expression: Expression | None, wanted: bool = True) -> list[Condition]:
        """The conditions, and that an expression of the node comes out so."""
        return [*self.conditions, (put_in(self.values, expression), wanted)] if expression else self.conditions


def needs_of(found: Survey, station: SurveyedStation) -> Iterator[Need]:
    """Of each node of a station. One that is included has them for a few of the stations that it joins."""
    entries: list[tuple[SurveyedStation, list[Condition]]] = []
    for include in station.authored.includes:
        gate = [(include.check, True)] if include.check else []
        for pattern in include.patterns:
            for host in found.inclusions.matching(pattern)[:_MOST_HOSTS]:
                yield (need := Need(pattern, host, gate, {}))
                entries.append((host, need.and_that(pattern.check)))
        yield Need(include, entries[-1][0] if entries else station, [], {})
    for where, conditions in entries[: 3 * _MOST_HOSTS] or [(station, [])]:
        yield from _needs(station.authored.steps, where, conditions, {})


def _needs(
    steps: Iterable[object], where: SurveyedStation, conditions: list[Condition], values: dict[str, Expression]
) -> Iterator[Need]:
    for node in steps:
        if isinstance(node, Chain):
            passed: list[Condition] = []
            for branch in node.branches:
                yield from _needs([branch], where, [*conditions, *passed[-_BRANCHES_BEFORE:]], values)
                passed += [(put_in(values, branch.check), False)] if branch.check else []
        elif isinstance(node, Node):
            yield (need := Need(node, where, conditions, values))
            yield from _needs(children(node), where, need.and_that(need.check), values)
            if isinstance(node, Setter) and (key := key_set_by(node)):
                values = with_value(values, key, node.value)


def key_set_by(node: Node) -> str | None:
    """Of a setter whose name is written out."""
    name = written_text(node.name) if isinstance(node, Setter) else None
    return None if name is None else name_key(name)


def with_value(values: dict[str, Expression], key: str, value: Expression) -> dict[str, Expression]:
    """The values after a setter, unless its own grows too large to follow."""
    value = put_in(values, value)
    if next(islice(nodes.walk(value), _LARGEST_VALUE, None), None) is not None:
        return values
    return dict([*values.items(), (key, value)][-_MOST_VALUES:])


def put_in(values: dict[str, Expression], node: Expression) -> Expression:
    """The expression, with these in place of the variables."""
    match node:
        case Variable(key=str(key)):
            return values.get(key, node)
        case Unary():
            return replace(node, operand=put_in(values, node.operand))
        case Binary():
            return replace(node, left=put_in(values, node.left), right=put_in(values, node.right))
    return node
