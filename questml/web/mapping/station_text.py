"""A station's words for the author to read: placeholders stay as they are, and each part says what it depends on."""

from collections.abc import Iterable
from typing import NamedTuple, assert_never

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
from questml.expressions.operators import PRECEDENCE
from questml.expressions.values import as_text
from questml.model.steps import Chain, Choice, Content, Jump, Markup, Media, Node, Station, Step

_SIGNS = {"negate": "-", "plus": "+", "not": "not "}
_AFTER = {"break": "\n", "strong break": "\n\n", "tr": "\n", "caption": "\n", "th": " ", "td": " "}
_ON_ITS_OWN = ("display", "poem", "table")


class Passage(NamedTuple):
    condition: str
    text: str


def spell_template(node: Expression) -> str:
    if isinstance(node, Literal):
        return as_text(node.value)
    return "".join(map(spell_template, node.parts)) if isinstance(node, Template) else spell(node)


def spell(node: Expression, around: int = 0) -> str:
    """An expression as one would write it. `around` is the precedence that it must have to do without brackets."""
    match node:
        case Literal(bool(value)):
            return str(value).lower()
        case Literal(float(value)):
            return as_text(value)
        case Literal() | Template():
            text = spell_template(node)
            return f'"{text}"' if "'" in text else f"'{text}'"
        case Form(whole):
            return spell(whole)
        case Variable(name):
            return f"[{spell_template(name)}]"
        case BuiltIn(name):
            return f"[{name}]"
        case Call(function, arguments, written):
            return written or f"{{{function} {', '.join(map(spell, arguments))}}}"
        case Unary(sign, operand):
            text = _SIGNS[sign] + spell(operand, PRECEDENCE["negate"])
        case Binary(operator, left, right):
            text = f"{spell(left, PRECEDENCE[operator])} {operator} {spell(right, PRECEDENCE[operator] + 1)}"
        case Visits(station):
            return f"[qmlVisits({spell_template(station)})]"
        case _:
            assert_never(node)
    return f"({text})" if PRECEDENCE[node.operator] < around else text


def under(condition: str, check: Expression | None) -> str:
    """The condition of something with this check, inside something with that condition."""
    if check is None:
        return condition
    return f"{condition}, if {spell(check)}" if condition else f"if {spell(check)}"


class StationText:
    """`passages` is a station's text. `conditions` and `labels` are those of its links, by `id()` of the node."""

    def __init__(self, station: Station) -> None:
        self.passages: list[Passage] = []
        self.conditions: dict[int, str] = {}
        self.labels: dict[int, str] = {}
        self._read(station.steps, "")

    def _read(self, steps: Iterable[Step], condition: str) -> None:
        for step in steps:
            if isinstance(step, Chain):
                for index, branch in enumerate(step.branches):
                    before = ", ".join(filter(None, (condition, "otherwise" if index else "")))
                    self._read(branch.steps, under(before, branch.check))
            elif isinstance(step, Jump):
                self.conditions[id(step)] = under(condition, step.check)
            elif isinstance(step, Choice):
                self._words(step, condition)
            elif isinstance(step, Markup | Media):
                lines = (" ".join(line.split()) for line in self._words(step, condition).split("\n"))
                if text := "\n".join(lines).strip():
                    self.passages.append(Passage(under(condition, step.check), text))

    def _words(self, part: Content, condition: str) -> str:
        if not isinstance(part, Node):
            return spell_template(part)
        condition = under(condition, part.check)
        if isinstance(part, Media):
            return f" ({part.kind}: {spell_template(part.source)}) "
        inner = "".join(self._words(each, condition) for each in _inside(part))
        if isinstance(part, Choice):
            self.conditions[id(part)] = condition
            self.labels[id(part)] = " ".join(inner.split())
            return inner
        return f"\n{inner}\n" if part.kind in _ON_ITS_OWN else inner + _AFTER.get(part.kind, "")


def _inside(part: Choice | Markup) -> tuple[Content, ...]:
    return part.label if isinstance(part, Choice) else part.content
