"""Expressions in QML's spelling, each with the kinds of value that it may have in ink."""

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import reduce
from typing import NamedTuple

from questml.expressions.operators import PRECEDENCE
from questml.expressions.scanning import escape_template
from questml.expressions.values import as_text
from questml.formats.tracing import join

_OPERAND = max(PRECEDENCE.values()) + 1


class ValueKind(Enum):
    """Beside these, the kinds of a value hold each string, place and item of a list that it is known to be."""

    TRUTH = "true or false"
    WHOLE = "a whole number"
    DECIMAL = "a decimal"
    TEXT = "a string"  # One that is put together in play.
    LIST = "a list"
    NOTHING = "nothing"
    NEGATIVE = "below zero"
    AS_PRINTED = "kept as a string"  # Whatever it is, so that `false` can be told from 0.
    ORIGINS = "asked for its lists"  # An empty list remembers which lists its items were from.


Kinds = frozenset[object]
TRUTH, WHOLE, TEXT = (frozenset[object]([each]) for each in (ValueKind.TRUTH, ValueKind.WHOLE, ValueKind.TEXT))
SIGNED = WHOLE | {ValueKind.NEGATIVE}
# Among what a formula reads, if it rolls a die.
DICE = object()


class Formula(NamedTuple):
    """`reads` has names of variables, places whose visits it counts, and DICE.

    `level` is the precedence of its outermost operator, and `size` the number of operators and calls. A string may
    have a `template`, which is its shorter spelling in a text.
    """

    text: str
    kinds: Kinds
    reads: frozenset[object] = frozenset()
    level: int = _OPERAND
    size: int = 0
    constant: bool | float | str | None = None
    template: str | None = None

    def as_template(self) -> str:
        if self.template is not None:
            return self.template
        is_placeholder = self.level == _OPERAND and self.text[0] in "[{"
        return self.text if is_placeholder else join("", ["{= ", self.text, "}"])

    def within(self, level: int) -> str:
        return self.text if self.level >= level else join("", ["(", self.text, ")"])


TRUE, FALSE = Formula("true", TRUTH, constant=True), Formula("false", TRUTH, constant=False)


def number(value: float) -> Formula:
    kinds = frozenset[object]([ValueKind.DECIMAL]) if isinstance(value, float) else WHOLE
    if value < 0:
        return Formula(as_text(float(value)), kinds | {ValueKind.NEGATIVE}, level=PRECEDENCE["negate"], constant=value)
    return Formula(as_text(float(value)), kinds, constant=value)


def string(value: str) -> Formula:
    template = escape_template(value)
    if "'" in value and '"' in value:
        spelt = "('" + template.replace("'", "' & \"'\" & '") + "')"
    else:
        spelt = f'"{template}"' if "'" in value else f"'{template}'"
    return Formula(spelt, frozenset([str(value)]), constant=str(value), template=template)


def variable(name: str, kinds: Kinds) -> Formula:
    return Formula(join("", ["[", name, "]"]), kinds, frozenset([str(name)]))


def _made_of(operands: Sequence[Formula], text: str, kinds: Kinds, level: int) -> Formula:
    reads = frozenset[object]().union(*(each.reads for each in operands))
    return Formula(text, kinds, reads, level, 1 + sum(each.size for each in operands))


def binary(left: Formula, operator: str, right: Formula, kinds: Kinds = TRUTH) -> Formula:
    level = PRECEDENCE[operator]
    is_comparison = level == PRECEDENCE["="]
    text = join(" ", [left.within(level + is_comparison), operator, right.within(level + 1)])
    return _made_of([left, right], text, kinds, level)


def function(name: str, kinds: Kinds, *arguments: Formula) -> Formula:
    text = join("", ["{", name, " ", join(", ", [each.text for each in arguments]), "}"])
    made = _made_of(arguments, text, kinds, _OPERAND)
    return made._replace(reads=made.reads | {DICE}) if name == "random" else made


def minus(operand: Formula, kinds: Kinds) -> Formula:
    return _made_of([operand], "-" + operand.within(_OPERAND), kinds, PRECEDENCE["negate"])


def negation(check: Formula) -> Formula:
    if check.constant is not None:
        return FALSE if check.constant else TRUE
    return _made_of([check], "not " + check.within(_OPERAND), TRUTH, PRECEDENCE["not"])


def either(check: Formula, then: Formula, otherwise: Formula) -> Formula:
    if check.constant is not None:
        return then if check.constant else otherwise
    return function("if", then.kinds | otherwise.kinds, check, then, otherwise)


def all_of(checks: Iterable[Formula]) -> Formula:
    return _joined(checks, "and", TRUE, FALSE)


def any_of(checks: Iterable[Formula]) -> Formula:
    return _joined(checks, "or", FALSE, TRUE)


def _joined(checks: Iterable[Formula], operator: str, neutral: Formula, deciding: Formula) -> Formula:
    left = [each for each in checks if each is not neutral]
    if any(each is deciding for each in left):
        return deciding
    return reduce(lambda one, other: binary(one, operator, other), left) if left else neutral


def concatenation(pieces: Sequence[Formula]) -> Formula:
    """Of formulas that print as they should."""
    if all(isinstance(each.constant, str) for each in pieces):
        return string("".join(str(each.constant) for each in pieces))
    shown = [each for each in pieces if each.constant != ""]
    made = reduce(lambda one, other: binary(one, "&", other, TEXT), shown if len(shown) > 1 else [string(""), *shown])
    return made._replace(template=join("", [each.as_template() for each in shown]))


def may_be_string(kinds: Kinds) -> bool:
    return any(each is ValueKind.TEXT or isinstance(each, str) for each in kinds)


def may_be_number(kinds: Kinds) -> bool:
    return not kinds.isdisjoint((ValueKind.TRUTH, ValueKind.WHOLE, ValueKind.DECIMAL))


def setter_for(kinds: Kinds) -> str:
    """The element that stores a value of these kinds. A place is stored as its target."""
    if ValueKind.TEXT in kinds or ValueKind.AS_PRINTED in kinds or not all(isinstance(k, ValueKind) for k in kinds):
        return "string"
    return "state" if kinds - {ValueKind.NOTHING} == TRUTH else "number"
