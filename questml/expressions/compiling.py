"""From the nodes of an expression to its evaluators."""

import operator
import sys
from typing import assert_never

from questml.expressions import evaluators
from questml.expressions.evaluators import Constant, Evaluator, Tidy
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
from questml.expressions.operators import ARITHMETIC, COMPARISONS, BinaryOperator, UnaryOperator
from questml.expressions.values import LARGEST, as_text, whole


class Compiler:
    """Compiles the expressions of one chapter, from which the stations that they name are looked up.

    What is alike shares one evaluator, which keeps a large quest in the processor's cache.
    """

    def __init__(self, chapter: str) -> None:
        self.chapter = chapter
        # By identity, as equal text is parsed to one node, and hashing a tree would walk all of it.
        self._compiled: dict[int, tuple[Expression, Evaluator]] = {}
        self._variables: dict[str, Evaluator] = {}
        self._texts: dict[str, str] = {}

    def compile(self, node: Expression) -> Evaluator:
        if id(node) not in self._compiled:
            self._compiled[id(node)] = node, self._build(node)
        return self._compiled[id(node)][1]

    def template(self, node: Expression, tidy: Tidy = str) -> Evaluator:
        texts, values = [""], []
        for part in node.parts if isinstance(node, Template) else [node]:
            if isinstance(part, Literal):
                texts[-1] += as_text(part.value)
            else:
                values.append(self.compile(part))
                texts.append("")
        shared = [self._texts.setdefault(text, text) for text in map(tidy, texts)]
        return evaluators.Joined(tuple(shared), tuple(values), tidy)

    def _build(self, node: Expression) -> Evaluator:
        match node:
            case Literal():
                return Constant(node.value)
            case Variable():
                return self._variable(node)
            case Template():
                return self.template(node)
            case Form():
                return evaluators.Fallback(self.compile(node.whole), self.compile(node.meaning))
            case BuiltIn():
                return evaluators.BuiltInValue(node.name, self.chapter)
            case Visits():
                return evaluators.VisitCount(self.template(node.station), self.chapter)
            case Unary():
                return _unary(node.operator, self.compile(node.operand))
            case Binary("+" | "-" as sign, Variable(key=str(key)), Literal(float(step))):
                return evaluators.VariablePlusNumber(sys.intern(key), step if sign == "+" else -step)
            case Binary(name, left, Literal(float(bound))) if name in COMPARISONS:
                return evaluators.NumberComparison(COMPARISONS[name], self.compile(left), bound)
            case Binary():
                return _binary(node.operator, self.compile(node.left), self.compile(node.right))
            case Call():
                call = _call(node, [self.compile(each) for each in node.arguments])
                return evaluators.Quoted(call, node.written) if node.written else call
            case _:
                assert_never(node)

    def _variable(self, node: Variable) -> Evaluator:
        key = node.key
        if key is None:
            return evaluators.ComputedName(self.template(node.name))
        return self._variables.setdefault(key, evaluators.PlainVariable(sys.intern(key)))


def _unary(name: UnaryOperator, operand: Evaluator) -> Evaluator:
    match name:
        case "not":
            return evaluators.Not(operand)
        case "plus" | "negate":
            return evaluators.Arithmetic(operator.mul, Constant(1.0 if name == "plus" else -1.0), operand)
        case _:
            assert_never(name)


def _binary(name: BinaryOperator, left: Evaluator, right: Evaluator) -> Evaluator:
    match name:
        case "+" | "-":
            return evaluators.Sum(left, 1.0 if name == "+" else -1.0, right)
        case "*":
            return evaluators.Product(left, right)
        case "/" | "\\" | "mod" | "^":
            return evaluators.Arithmetic(ARITHMETIC[name], left, right)
        case "=" | "<>" | "<" | ">" | "<=" | ">=":
            return evaluators.Comparison(COMPARISONS[name], left, right)
        case "&":
            return evaluators.Joined(("", "", ""), (left, right), str)
        case "and" | "or" | "xor":
            return {"and": evaluators.And, "or": evaluators.Or, "xor": evaluators.Xor}[name](left, right)
        case _:
            assert_never(name)


def _call(call: Call, arguments: list[Evaluator]) -> Evaluator:
    match call.row.form:
        case "die":
            match call.arguments:
                case (Literal(float(one)), Literal(float(other))) if max(abs(one), abs(other)) <= LARGEST:
                    return evaluators.FixedDie(*sorted((whole(one), whole(other))))
            return evaluators.Die(*arguments)
        case "branch":
            return evaluators.Conditional(*[*arguments, Constant("")][:3])
        case "values" | "states" | "language" as form:
            assert call.row.compute is not None
            kind = evaluators.Application if form == "values" else evaluators.ScopeApplication
            return kind(call.row.compute, arguments)
        case unknown:
            assert_never(unknown)
