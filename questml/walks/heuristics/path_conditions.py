"""What it takes for an operation to run: where the player must be, and what must hold on the way in.

It is a guess to steer by. It passes over bounds, setters in other branches, and what a call or a loop changes.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, assert_never

from questml.analysis import Survey, SurveyedStation
from questml.core import operations as ops
from questml.core.lowering import lower_include
from questml.core.program import Program
from questml.core.routine import Routine
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Expression, Unary, Variable, written_key

# An expression, and the way that it should come out.
Condition = tuple[Expression, bool]

_MOST_HOSTS = 4
_MOST_CONDITIONS = 12
_LARGEST_VALUE = 20
_MOST_VALUES = 30


class PathCondition(NamedTuple):
    """`values` has what earlier setters of the turn have stored, in terms of the values on the way in to `where`."""

    where: SurveyedStation
    conditions: list[Condition]
    values: dict[str, Expression]

    def and_that(self, expression: Expression | None, wanted: bool = True) -> "PathCondition":
        if expression is None:
            return self
        conditions = [*self.conditions, (put_in(self.values, expression), wanted)]
        return self._replace(conditions=conditions[-_MOST_CONDITIONS:])

    def or_else(self, other: "PathCondition") -> "PathCondition":
        """Where two paths meet, what both ask for."""
        shared = set(map(id, other.conditions))
        return self._replace(conditions=[each for each in self.conditions if id(each) in shared])


def operations_of(found: Survey, station: SurveyedStation) -> Iterator[ops.Operation]:
    """Those of a station, of its includes, and the arguments of its calls."""
    chapter, authored = station.chapter, station.authored
    includes = [lower_include(chapter, authored, each, each.patterns) for each in authored.includes]
    for routine in (*includes, Program.of(found.quest).routine(chapter, authored)):
        for op in routine.code:
            yield from _with_arguments(op)


def own_expressions(op: ops.Operation) -> list[Expression]:
    """Without those of a call's arguments, which count as operations of their own."""
    return [op.target] if isinstance(op, ops.CallOp) else ops.expressions_in(op)


def path_conditions(found: Survey, station: SurveyedStation) -> Iterator[tuple[ops.Operation, PathCondition]]:
    """Of each operation of a station. One that is included has them for a few of the stations that it joins."""
    chapter, authored, entries = station.chapter, station.authored, []
    for include in authored.includes:
        for pattern in include.patterns:
            routine = lower_include(chapter, authored, include, [pattern])
            for host in found.inclusions.matching(pattern)[:_MOST_HOSTS]:
                yield from (paths := list(_paths(routine, PathCondition(host, [], {}))))
                entries += [path for op, path in paths if isinstance(op, ops.IncludeOp)]
    for entry in entries[: 3 * _MOST_HOSTS] or [PathCondition(station, [], {})]:
        yield from _paths(Program.of(found.quest).routine(chapter, authored), entry)


def _paths(routine: Routine, entry: PathCondition) -> Iterator[tuple[ops.Operation, PathCondition]]:
    """One pass is enough, as all branches lead forward. A mark is taken to be reached like the start."""
    reached = dict.fromkeys([0, *routine.marks.values()], entry)
    for at, op in enumerate(routine.code):
        if path := reached.pop(at, None):
            yield from ((each, path) for each in _with_arguments(op))
            for later, onward in _successors(op, at, path):
                reached[later] = reached[later].or_else(onward) if later in reached else onward


def _successors(op: ops.Operation, at: int, path: PathCondition) -> list[tuple[int, PathCondition]]:
    match op:
        case ops.BranchOp():
            passed = [] if op.check is None else [(at + 1, path.and_that(op.check))]
            return [(op.otherwise, path.and_that(op.check, False)), *passed]
        case ops.SetOp():
            key = key_set_by(op)
            return [(at + 1, path._replace(values=with_value(path.values, key, op.value)) if key else path)]
        case ops.OfferOp():
            # An option's steps start a turn, from the values at its menu.
            taken = path if op.target else PathCondition(path.where, [], {})
            return [(at + 1, path), *([] if op.then is None else [(op.then, taken)])]
        case ops.WaitOp():
            return [(at + 1, PathCondition(path.where, [], {}))] * op.ends_menu
        case ops.GoOp() | ops.ReturnOp() | ops.EndOp():
            return []
        case ops.CallOp():
            return [(at + 1, path._replace(values={}))]
        case (
            ops.SayOp() | ops.ShowOp() | ops.OpenOp() | ops.CloseOp() | ops.ForgetOp() | ops.MenuOp() | ops.IncludeOp()
        ):
            return [(at + 1, path)]
        case _:
            assert_never(op)


def _with_arguments(op: ops.Operation) -> tuple[ops.Operation, ...]:
    return (*op.arguments, op) if isinstance(op, ops.CallOp) else (op,)


def key_set_by(op: ops.Operation) -> str | None:
    """Of a setter whose name is written out."""
    return written_key(op.name) if isinstance(op, ops.SetOp) else None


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
            return Unary(node.operator, put_in(values, node.operand))
        case Binary():
            return Binary(node.operator, put_in(values, node.left), put_in(values, node.right))
    return node
