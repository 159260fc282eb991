"""A parsed expression or template. Two are equal when they mean the same, however they were spelt."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field
from typing import assert_never

from questml.expressions.functions import FUNCTIONS, Function
from questml.expressions.operators import BinaryOperator, UnaryOperator
from questml.expressions.values import name_key
from questml.records import record


@record
class Literal:
    """A number, `true`, `false`, or text without placeholders."""

    value: float | str | bool

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Literal) and type(other.value) is type(self.value) and other.value == self.value

    def __hash__(self) -> int:
        return hash(self.value)


class HiddenName(Literal):
    """The key of a variable that no writer sees. It starts with a space, as no name does."""

    __slots__ = ()


@record
class Template:
    """Text with placeholders: its parts, printed and joined."""

    parts: tuple[Expression, ...]


@record
class Variable:
    """`[name]`. The name is a Literal, or a Template if it is computed."""

    name: Expression

    @property
    def key(self) -> str | None:
        """The name as names are compared, unless it is computed."""
        return written_key(self.name)


@record
class Form:
    """`[n verbose]`, `[number n]` and the like: the variable of that whole name if it is set, else what it means."""

    whole: Variable
    meaning: Expression


@record
class BuiltIn:
    """`[qmlStation]` and the like, by its spelling in `BUILT_INS`."""

    name: str


@record
class Visits:
    """`[qmlVisits(station)]`; the station may be `*`."""

    station: Expression


@record
class Unary:
    """`negate`, `plus` or `not`."""

    operator: UnaryOperator
    operand: Expression


@record
class Binary:
    """Two operands and an operator, by its name in `operators.PRECEDENCE`."""

    operator: BinaryOperator
    left: Expression
    right: Expression


@record
class Call:
    """`{function a, b}`, by its name in `functions.FUNCTIONS`. One that stands in a template keeps its spelling."""

    function: str
    arguments: tuple[Expression, ...]
    written: str = field(default="", compare=False)

    @property
    def row(self) -> Function:
        return FUNCTIONS[self.function]


Expression = Literal | Template | Variable | Form | BuiltIn | Visits | Unary | Binary | Call

CLOCK_BUILT_INS = ("qmlSeconds", "qmlMinutes", "qmlTime", "qmlDay")
BUILT_INS = ("qmlStation", "qmlLastStation", "qmlTitle", "qmlVersion", "qmlServer", *CLOCK_BUILT_INS)


def written_key(name: Expression) -> str | None:
    """The key of a name, unless that is computed."""
    if isinstance(name, HiddenName):
        return str(name.value)
    return name_key(str(name.value)) if isinstance(name, Literal) else None


def parts_of(template: Expression) -> tuple[Expression, ...]:
    return template.parts if isinstance(template, Template) else (template,)


def operands(node: Expression) -> tuple[Expression, ...]:
    """The nodes directly below one, in the order in which they are worked out."""
    match node:
        case Literal() | BuiltIn():
            return ()
        case Binary(_, left, right) | Form(left, right):
            return (left, right)
        case Variable(inner) | Visits(inner) | Unary(_, inner):
            return (inner,)
        case Template(parts) | Call(_, parts):
            return parts
        case _:
            assert_never(node)


def walk(node: Expression) -> Iterator[Expression]:
    """A node and all below it."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(operands(node))


def is_die(node: Expression) -> bool:
    return isinstance(node, Call) and node.row.form == "die"


def is_station_name(node: Expression) -> bool:
    return isinstance(node, BuiltIn) and node.name == "qmlStation"


def reads_states(node: Expression) -> bool:
    """Whether this very node looks through all true states for those with a prefix, which is its first operand."""
    return isinstance(node, Call) and node.row.form == "states"


def dice_in(expression: Expression) -> list[Call]:
    return [node for node in walk(expression) if isinstance(node, Call) and is_die(node)]
