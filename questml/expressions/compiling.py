"""Nodes to closures. Nothing of a quest is ever run as Python code.

A node is compiled for the use that is made of it (any value, a number, a check, text), so that the common cases need
no conversions while the game runs. A call is what costs most in Python, so the closures for sums, comparisons and
templates look a written variable up themselves, and leave all but a number to the general way.
"""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from questml import limits
from questml.expressions.functions import FUNCTIONS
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
from questml.expressions.operators import ARITHMETIC, COMPARISONS
from questml.expressions.values import (
    LARGEST,
    Fault,
    Value,
    as_number,
    as_text,
    checked,
    checked_length,
    compare,
    is_true,
    name_key,
    whole,
)


class Scope(Protocol):
    """What an expression can ask of the game. A name's value is in `recent`, or else in `older`."""

    recent: dict[str, Value]
    older: dict[str, Value]

    def roll(self, low: int, high: int) -> float: ...
    def true_states(self) -> Iterable[str]: ...
    def built_in(self, name: str, chapter: str) -> Value: ...
    def visits(self, station: str, chapter: str) -> float: ...


Evaluator = Callable[[Scope], Value]
NumberEvaluator = Callable[[Scope], float]
CheckEvaluator = Callable[[Scope], bool]
TextEvaluator = Callable[[Scope], str]
# In a template: a variable's key if it is written out, the value's evaluator, and the text that follows.
_Piece = tuple[str | None, Evaluator, str]

Key = TypeVar("Key")
Compiled = TypeVar("Compiled")


def once_per_node(compile_node: Callable[[Key], Compiled]) -> Callable[[Key], Compiled]:
    """Remember results by identity, as hashing a tree would walk all of it."""
    known: dict[int, tuple[Key, Compiled]] = {}

    def compile_once(node: Key) -> Compiled:
        if id(node) not in known:
            known[id(node)] = node, compile_node(node)
        return known[id(node)][1]

    return compile_once


class Compiler:
    """Compiles the expressions of one chapter, from which the stations that they name are looked up."""

    def __init__(self, chapter: str) -> None:
        self.chapter = chapter
        # Equal text is parsed to one node, and sharing its closure keeps a large quest in the processor's cache.
        self.number = once_per_node(self._number)
        self.check = once_per_node(self._check)
        self.value = once_per_node(self._value)
        self._prepared: set[int] = set()

    def _prepare(self, node: Expression) -> None:
        """Compile a chain of operators from its innermost outwards, as the longest would overflow the stack."""
        chain = []
        while isinstance(node, Unary | Binary) and id(node) not in self._prepared:
            self._prepared.add(id(node))
            node = node.operand if isinstance(node, Unary) else node.left
            chain.append(node)
        for operand in chain[-2::-1]:
            self.value(operand)

    def _value(self, node: Expression) -> Evaluator:
        self._prepare(node)
        match node:
            case Literal(constant):
                return lambda scope: constant
            case Variable():
                return self._variable(node)
            case Template() | Binary("&"):
                return self.text(node)
            case Form():
                named, meaning = self.value(node.whole), self.value(node.meaning)
                return lambda scope: meaning(scope) if (value := named(scope)) is None else value
            case BuiltIn(name):
                return lambda scope: scope.built_in(name, self.chapter)
            case Visits():
                station = self.text(node.station)
                return lambda scope: scope.visits(station(scope), self.chapter)
            case Call():
                return _naming_its_faults(self._call(node), node.written)
        return self.number(node) if _is_arithmetic(node) else self.check(node)

    def _number(self, node: Expression) -> NumberEvaluator:
        self._prepare(node)
        match node:
            case Literal():
                constant = as_number(node.value)
                return lambda scope: constant
            case Unary("plus" | "negate"):
                sign, operand = -1.0 if node.operator == "negate" else 1.0, self.number(node.operand)
                return lambda scope: checked(sign * operand(scope))
            case Binary() if node.operator in ARITHMETIC:
                return self._arithmetic(node)
            case Call("random"):
                return self._random(*node.arguments)
            case Variable(key=str(key)):
                return _number_variable(key)
        evaluate = self.value(node)
        return lambda scope: as_number(evaluate(scope))

    def _check(self, node: Expression) -> CheckEvaluator:
        self._prepare(node)
        match node:
            case Unary("not"):
                operand = self.check(node.operand)
                return lambda scope: not operand(scope)
            case Binary("and" | "or" | "xor"):
                return _logic(node.operator, self.check(node.left), self.check(node.right))
            case Binary() if node.operator in COMPARISONS:
                return self._comparison(node)
            case Variable(key=str(key)):
                return _state_variable(key)
        evaluate = self.value(node)
        return lambda scope: is_true(evaluate(scope))

    def text(self, node: Expression, tidy: Callable[[str], str] = str) -> TextEvaluator:
        """`tidy` is applied to each piece of text on its own; to the written ones only once, now."""
        match node:
            case Literal():
                constant = tidy(as_text(node.value))
                return lambda scope: constant
            case Binary("&"):
                return _joined("", [self._piece(node.left), self._piece(node.right)], tidy)
        start, pieces = "", list[_Piece]()
        for part in node.parts if isinstance(node, Template) else (node,):
            if not isinstance(part, Literal):
                pieces.append(self._piece(part))
            elif pieces:
                pieces[-1] = (*pieces[-1][:2], pieces[-1][2] + tidy(as_text(part.value)))
            else:
                start += tidy(as_text(part.value))
        return _joined(start, pieces, tidy)

    def key(self, name: Expression) -> TextEvaluator:
        """A name, as names are compared."""
        spelt = self.text(name)
        return lambda scope: name_key(spelt(scope))

    def _variable(self, node: Variable) -> Evaluator:
        if (key := node.key) is not None:
            return lambda scope: scope.recent[key] if key in scope.recent else scope.older.get(key)
        computed = self.key(node.name)
        return lambda scope: scope.recent.get(name := computed(scope), scope.older.get(name))

    def _piece(self, node: Expression) -> _Piece:
        return _written_key(node), self.value(node), ""

    def _arithmetic(self, node: Binary) -> NumberEvaluator:
        compute, key = ARITHMETIC[node.operator], _written_key(node.left)
        left, right = self.number(node.left), self.number(node.right)
        constant = as_number(node.right.value) if isinstance(node.right, Literal) else None

        def arithmetic(scope: Scope) -> float:
            first = scope.recent.get(key) if key else None
            result = compute(first if type(first) is float else left(scope), constant or right(scope))
            return result if -LARGEST <= result <= LARGEST else checked(result)

        return arithmetic

    def _comparison(self, node: Binary) -> CheckEvaluator:
        holds, key, left = COMPARISONS[node.operator], _written_key(node.left), self.value(node.left)
        if isinstance(node.right, Literal) and isinstance(bound := node.right.value, float):

            def against_number(scope: Scope) -> bool:
                value = (key and scope.recent.get(key)) or left(scope)
                return holds(value, bound) if type(value) is float else holds(compare(value, bound), 0)

            return against_number
        right = self.value(node.right)

        def comparison(scope: Scope) -> bool:
            one, other = left(scope), right(scope)
            return holds(one, other) if type(one) is float and type(other) is float else holds(compare(one, other), 0)

        return comparison

    def _random(self, first: Expression, second: Expression) -> NumberEvaluator:
        if isinstance(first, Literal) and isinstance(second, Literal):
            bounds = [as_number(first.value), as_number(second.value)]
            if max(map(abs, bounds)) <= LARGEST:
                low, high = sorted(map(whole, bounds))
                return lambda scope: scope.roll(low, high)
        one, other = self.number(first), self.number(second)
        return lambda scope: scope.roll(*sorted((whole(one(scope)), whole(other(scope)))))

    def _call(self, node: Call) -> Evaluator:
        if node.function == "random":
            return self._random(*node.arguments)
        if node.function == "states":
            prefix = self.text(node.arguments[0])
            return lambda scope: _states(scope, prefix(scope))
        if node.function == "if":
            condition = self.check(node.arguments[0])
            then, otherwise = map(self.value, (*node.arguments, Literal(""))[1:3])
            return lambda scope: then(scope) if condition(scope) else otherwise(scope)
        compute, arguments = FUNCTIONS[node.function].compute, [self.value(each) for each in node.arguments]
        assert compute is not None
        return lambda scope: compute(*[argument(scope) for argument in arguments])


def _written_key(node: Expression) -> str | None:
    return node.key if isinstance(node, Variable) else None


def _is_arithmetic(node: Unary | Binary) -> bool:
    return node.operator in ARITHMETIC or node.operator in ("plus", "negate")


def _number_variable(key: str) -> NumberEvaluator:
    def number(scope: Scope) -> float:
        recent = scope.recent
        value = recent[key] if key in recent else scope.older.get(key)
        return value if type(value) is float else as_number(value)

    return number


def _state_variable(key: str) -> CheckEvaluator:
    def state(scope: Scope) -> bool:
        recent = scope.recent
        value = recent[key] if key in recent else scope.older.get(key)
        return value is True or (value is not None and is_true(value))

    return state


def _logic(operator: str, left: CheckEvaluator, right: CheckEvaluator) -> CheckEvaluator:
    if operator == "and":
        return lambda scope: left(scope) and right(scope)
    if operator == "or":
        return lambda scope: left(scope) or right(scope)
    return lambda scope: left(scope) != right(scope)


def _joined(start: str, pieces: list[_Piece], tidy: Callable[[str], str]) -> TextEvaluator:
    """`start`, then each value with the written text that follows it."""
    most = limits.STRING_LENGTH.most + len(start) + sum(len(after) for _, _, after in pieces)

    def joined(scope: Scope) -> str:
        text = start
        for key, evaluate, after in pieces:
            value = (key and scope.recent.get(key)) or evaluate(scope)
            if type(value) is float and value.is_integer():
                text += f"{int(value)}{after}"
            else:
                text += tidy(as_text(value)) + after
                if len(text) > most:
                    checked_length(len(text))
        return text

    return joined


def _states(scope: Scope, prefix: str) -> str:
    start = name_key(prefix + "|")[:-1]  # The bar keeps a space at the end of the prefix.
    rests = (name[len(start) :].strip() for name in scope.true_states() if name.startswith(start))
    return ", ".join(filter(None, rests))


def _naming_its_faults(evaluate: Evaluator, written: str) -> Evaluator:
    def call(scope: Scope) -> Value:
        try:
            return evaluate(scope)
        except Fault as fault:
            fault.written = written
            raise

    return call if written else evaluate
