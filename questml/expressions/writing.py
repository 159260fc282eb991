"""From nodes back to text."""

from typing import assert_never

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
    parts_of,
)
from questml.expressions.operators import PRECEDENCE
from questml.expressions.scanning import escape_template
from questml.expressions.values import as_number, as_text

_SIGNS = {"negate": "-", "plus": "+", "not": "not "}


def spell_template(node: Expression) -> str:
    """For reading: plain brackets are not doubled."""
    return "".join(as_text(it.value) if isinstance(it, Literal) else spell_placeholder(it) for it in parts_of(node))


def write_template(node: Expression) -> str:
    """So that it parses to the same."""
    parts = parts_of(node)
    return "".join(
        escape_template(as_text(it.value)) if isinstance(it, Literal) else spell_placeholder(it) for it in parts
    )


def spell_placeholder(node: Expression) -> str:
    return f"{{= {spell(node)}}}" if isinstance(node, Unary | Binary | Template) else spell(node)


def spell(node: Expression, around: int = 0) -> str:
    """An expression as one would write it. `around` is the precedence that it must have to do without brackets."""
    match node:
        case Literal(bool(value)):
            return str(value).lower()
        case Literal(float(value)):
            return as_text(value)
        case Literal() | Template():
            return _quoted(write_template(node))
        case Form(whole):
            return spell(whole)
        case Variable(name):
            text = spell_template(name)
            return f"[{' ' * text.startswith('[')}{text}]"
        case BuiltIn(name):
            return f"[{name}]"
        case Call():
            return _call(node)
        case Unary(sign, operand):
            text = _SIGNS[sign] + spell(operand, PRECEDENCE["negate"])
        case Binary(operator, left, right):
            text = f"{spell(left, PRECEDENCE[operator])} {operator} {spell(right, PRECEDENCE[operator] + 1)}"
        case Visits(station):
            return f"[qmlVisits({spell_template(station)})]"
        case _:
            assert_never(node)
    return f"({text})" if PRECEDENCE[node.operator] < around else text


def _quoted(text: str) -> str:
    if "'" not in text:
        return f"'{text}'"
    return f'"{text}"' if '"' not in text else f"‘{text}’"


def _call(call: Call) -> str:
    if call.function == "format":
        number, *lengths = call.arguments
        zeros = ("0" * int(as_number(each.value)) for each in lengths if isinstance(each, Literal))
        return f"{spell(number)[:-1]} format {'.'.join(zeros)}]"
    return call.written or f"{{{call.function} {', '.join(map(spell, call.arguments))}}}"
