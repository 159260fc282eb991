"""The grammar of expressions, applied to their shapes.

A shape is an expression's tokens with `#` for each operand, such as `# + { random # , # }`. A quest has thousands of
expressions but few shapes, so each is parsed once. The grammar is flat, because one with a rule for each level of
precedence takes time exponential in the depth of brackets; precedence is applied afterwards.

pyparsing is slow to import, so that waits until there is a shape to parse.
"""

from __future__ import annotations

import threading
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from questml.expressions.operators import INFIXES, PRECEDENCE, PREFIXES, RELATION_PAIRS, RELATIONS

if TYPE_CHECKING:
    import pyparsing as pp

OPERAND = "#"

# pyparsing's first call of a parse action is not thread-safe.
_LOCK = threading.Lock()


class Instruction(NamedTuple):
    """One item of a shape in postfix order: an operand, an operator, or a call of what the token at `token` names."""

    name: str
    operand_count: int = 0
    token: int | None = None


class ShapeError(Exception):
    def __init__(self, token: int) -> None:
        super().__init__(token)
        self.token = token


@lru_cache(maxsize=4096)
def parse_shape(shape: str) -> tuple[Instruction, ...]:
    import pyparsing as pp

    with _LOCK:
        try:
            return tuple(_grammar().parse_string(shape, parse_all=True)[0])
        except pp.ParseBaseException as error:
            raise ShapeError(len(shape[: error.loc].split())) from None


@cache
def _grammar() -> pp.ParserElement:
    import pyparsing as pp

    def token(spellings: dict[str, str]) -> pp.ParserElement:
        known = pp.Regex(r"\S+").add_condition(lambda found: found[0] in spellings)
        return known.add_parse_action(lambda found: spellings[found[0]])

    expression = pp.Forward()
    relation = token(RELATIONS)
    pair = (relation + relation).add_condition(lambda found: found[0] + found[1] in RELATION_PAIRS)
    pair.add_parse_action(lambda found: RELATION_PAIRS[found[0] + found[1]])
    infix = token(INFIXES) | pair | relation

    arguments = pp.Opt(expression + (pp.Suppress(",") - expression)[...])
    call = (pp.Suppress("{") - pp.Regex(r"\w+").suppress() - arguments - pp.Suppress("}")).set_parse_action(_call)
    operand = pp.Literal(OPERAND).set_parse_action(lambda: [[Instruction(OPERAND)]])
    bracketed = pp.Suppress("(") - expression - pp.Suppress(")")
    term = token(PREFIXES)[...] + (operand | call | bracketed)

    expression <<= (term + (infix - term)[...]).set_parse_action(_to_postfix)
    return expression


def _call(shape: str, at: int, arguments: pp.ParseResults) -> list[list[Instruction]]:
    inner = [instruction for argument in arguments for instruction in argument]
    return [[*inner, Instruction("call", len(arguments), len(shape[:at].split()) + 1)]]


def _to_postfix(items: pp.ParseResults) -> list[list[Instruction]]:
    """Apply precedence to a flat run of operators (strings) and operands (lists of instructions)."""
    output: list[Instruction] = []
    waiting: list[tuple[int, Instruction]] = []
    for item in items:
        if not isinstance(item, str):
            output += item
        elif item in PREFIXES.values():
            # The sign in `2 ^ -1` belongs to the exponent alone.
            level = max(PRECEDENCE[item], waiting[-1][0]) if waiting and item != "not" else PRECEDENCE[item]
            waiting.append((level, Instruction(item, 1)))
        else:
            while waiting and waiting[-1][0] >= PRECEDENCE[item]:
                output.append(waiting.pop()[1])
            waiting.append((PRECEDENCE[item], Instruction(item, 2)))
    return [output + [instruction for _, instruction in reversed(waiting)]]
