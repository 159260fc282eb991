"""How far an expression is from coming out as wanted, and which number would close that gap."""

from collections.abc import Callable
from math import log1p
from os.path import commonprefix
from typing import Final

from questml.engine.run import Run
from questml.expressions.compiling import Compiler
from questml.expressions.nodes import Binary, Call, Expression, Literal, Unary, dice_in
from questml.expressions.operators import COMPARISONS, DIVISIONS
from questml.expressions.values import Value, as_number, as_text, spelt_number

BranchDistance = Callable[[Run], float]

_SECANT_STEPS: Final = 25
_LONGEST_TEXT: Final = 200


def branch_distance(compiler: Compiler, node: Expression, wanted: bool) -> BranchDistance:
    """0 where the expression comes out as wanted; otherwise 1, and more the further its values are apart."""
    match node:
        case Unary("not", operand):
            return branch_distance(compiler, operand, not wanted)
        case Binary("and" | "or" as operator, left, right):
            one, other = branch_distance(compiler, left, wanted), branch_distance(compiler, right, wanted)
            if (operator == "and") == wanted:
                return lambda run: one(run) + other(run)
            return lambda run: min(one(run), other(run))
    if dice_in(node):
        return lambda run: 0.0
    check = compiler.compile(node).check
    match node:
        case Binary(comparison, left, right) if comparison in COMPARISONS:
            apart = _apart
        case Call(_, (left, right)) if node.row.searches and wanted:
            apart = _still_to_add
        case _:
            return lambda run: float(check(run) != wanted)
    first, second = compiler.compile(left).value, compiler.compile(right).value
    return lambda run: 0 if check(run) == wanted else 1 + log1p(apart(first(run), second(run)))


def turning_sides(node: Expression) -> tuple[Expression, Expression] | None:
    """The two things that are equal where a comparison turns, or a division fails."""
    if isinstance(node, Binary) and node.operator in COMPARISONS:
        return node.left, node.right
    if isinstance(node, Binary) and node.operator in DIVISIONS:
        return node.right, Literal(0.0)
    return None


def root_of(gap: Callable[[float], float]) -> float:
    """Where a gap closes, by the secant method; a straight line takes one step. May raise ZeroDivisionError."""
    before, now = 1.0, 2.0
    gap_before, gap_now = gap(before), gap(now)
    for _ in range(_SECANT_STEPS):
        before, now = now, round(now - gap_now * (now - before) / (gap_now - gap_before), 9)
        gap_before, gap_now = gap_now, gap(now)
        if abs(gap_now) < 1e-6 or gap_now == gap_before:
            break
    return now


def _apart(one: Value, other: Value, /) -> float:
    """Of texts, the letters to take off the end of one and to add, to get the other."""
    if not any(isinstance(each, str) and spelt_number(each[:_LONGEST_TEXT]) is None for each in (one, other)):
        return abs(as_number(one) - as_number(other))
    texts = [as_text(each)[:_LONGEST_TEXT].lower() for each in (one, other)]
    return sum(map(len, texts)) - 2 * len(commonprefix(texts))  # noqa: RUF071


def _still_to_add(whole: Value, part: Value, /) -> float:
    """The letters that a text lacks at its end, for it to contain the part."""
    text, wanted = as_text(whole)[-_LONGEST_TEXT:].lower(), as_text(part)[:_LONGEST_TEXT].lower()
    return len(wanted) - next(count for count in range(len(wanted), -1, -1) if text.endswith(wanted[:count]))
