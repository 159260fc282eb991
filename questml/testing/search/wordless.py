"""A quest's code without the words that it shows, which a search does not read unless it compares two versions."""

from dataclasses import replace
from typing import assert_never

from questml.core import operations as ops
from questml.core.routine import Routine
from questml.expressions import nodes
from questml.expressions.nodes import (
    Binary,
    BuiltIn,
    Call,
    Expression,
    Form,
    Literal,
    Template,
    Unary,
    Variable,
    Visits,
)
from questml.expressions.operators import COMPARISONS

# Words can fail a turn only by their length. That takes more steps in a turn than this, or a longer string.
HARMLESS_SIZE = 1000
_MOST_PIECES = 50


def without_words(routine: Routine) -> list[ops.Operation]:
    """It rolls the same dice, fails alike and leaves the same trace. Each operation keeps its index."""
    code: list[ops.Operation] = []
    for at, op in enumerate(routine.code):
        if isinstance(op, ops.OfferOp) and op.label and _is_harmless(op.label):
            op = replace(op, label=Literal(""))
        elif _only_shows(routine.code[op.opener] if isinstance(op, ops.CloseOp) else op):
            op = ops.BranchOp(op.origin, None, at + 1, traced=op.traced)
        code.append(op)
    return code


def _only_shows(op: ops.Operation) -> bool:
    return isinstance(op, ops.SayOp | ops.ShowOp | ops.OpenOp) and all(map(_is_harmless, ops.expressions_in(op)))


def _is_harmless(expression: Expression) -> bool:
    pieces = list(nodes.walk(expression))
    return len(pieces) <= _MOST_PIECES and not any(map(_may_fail_or_roll, pieces))


def _may_fail_or_roll(node: Expression) -> bool:
    match node:
        case Literal(value):
            return isinstance(value, str) and len(value) > 5 * HARMLESS_SIZE
        case Template() | Variable() | Form() | BuiltIn():
            return False
        case Visits():
            return True  # It may have to read another chapter.
        case Unary(operator):
            return operator != "not"
        case Binary(operator):
            return operator not in (*COMPARISONS, "and", "or", "xor")
        case Call():
            return node.row.lengthens or node.row.numbers != slice(0)
        case _:
            assert_never(node)
