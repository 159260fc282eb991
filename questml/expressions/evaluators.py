"""Expressions made ready to be worked out: a small class for each kind. Nothing of a quest is ever run as code."""

from __future__ import annotations

from collections.abc import Callable

from questml import limits
from questml.expressions import decimals
from questml.expressions.scope import Scope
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

Tidy = Callable[[str], str]


class Evaluator:
    """Gives its result in the form that is asked for, so that the usual cases need no conversion."""

    __slots__ = ()

    def value(self, scope: Scope) -> Value:
        raise NotImplementedError

    def number(self, scope: Scope) -> float:
        return as_number(self.value(scope))

    def check(self, scope: Scope) -> bool:
        return is_true(self.value(scope))

    def text(self, scope: Scope) -> str:
        return as_text(self.value(scope))


class Numeric(Evaluator):
    """A subclass defines `number`."""

    __slots__ = ()

    def value(self, scope: Scope) -> Value:
        return self.number(scope)


class Logical(Evaluator):
    """A subclass defines `check`."""

    __slots__ = ()

    def value(self, scope: Scope) -> Value:
        return self.check(scope)


class Constant(Evaluator):
    __slots__ = ("_number", "_value")

    def __init__(self, value: Value) -> None:
        self._value = value
        self._number = as_number(value)

    def value(self, scope: Scope) -> Value:
        return self._value

    def number(self, scope: Scope) -> float:
        return self._number


class PlainVariable(Evaluator):
    """A variable whose name is written out."""

    __slots__ = ("key",)

    def __init__(self, key: str) -> None:
        self.key = key

    def value(self, scope: Scope) -> Value:
        return scope.get(self.key)

    def number(self, scope: Scope) -> float:
        return scope.number(self.key)


class ComputedName(Evaluator):
    __slots__ = ("name",)

    def __init__(self, name: Evaluator) -> None:
        self.name = name

    def value(self, scope: Scope) -> Value:
        return scope.get(name_key(self.name.text(scope)))


class Fallback(Evaluator):
    """The first value if it is set, else the second."""

    __slots__ = ("first", "second")

    def __init__(self, first: Evaluator, second: Evaluator) -> None:
        self.first = first
        self.second = second

    def value(self, scope: Scope) -> Value:
        value = self.first.value(scope)
        return self.second.value(scope) if value is None else value


class BuiltInValue(Evaluator):
    __slots__ = ("chapter", "name")

    def __init__(self, name: str, chapter: str) -> None:
        self.name = name
        self.chapter = chapter

    def value(self, scope: Scope) -> Value:
        return scope.built_in(self.name, self.chapter)


class VisitCount(Numeric):
    __slots__ = ("chapter", "station")

    def __init__(self, station: Evaluator, chapter: str) -> None:
        self.station = station
        self.chapter = chapter

    def number(self, scope: Scope) -> float:
        return scope.visits(self.station.text(scope), self.chapter)


class Arithmetic(Numeric):
    __slots__ = ("compute", "left", "right")

    def __init__(self, compute: Callable[[float, float], float], left: Evaluator, right: Evaluator) -> None:
        self.compute = compute
        self.left = left
        self.right = right

    def number(self, scope: Scope) -> float:
        return checked(self.compute(self.left.number(scope), self.right.number(scope)))


class Sum(Numeric):
    """The commonest arithmetic, with no call where it comes out whole. A `sign` of -1 makes it a difference."""

    __slots__ = ("left", "right", "sign")

    def __init__(self, left: Evaluator, sign: float, right: Evaluator) -> None:
        self.left = left
        self.sign = sign
        self.right = right

    def number(self, scope: Scope) -> float:
        one, other = self.left.number(scope), self.sign * self.right.number(scope)
        total = one + other
        return total if -LARGEST <= total <= LARGEST and total % 1.0 == 0.0 else checked(decimals.add(one, other))


class VariablePlusNumber(Numeric):
    """The commonest sum, that of a variable and a written number."""

    __slots__ = ("key", "step")

    def __init__(self, key: str, step: float) -> None:
        self.key = key
        self.step = step

    def number(self, scope: Scope) -> float:
        one = scope.number(self.key)
        total = one + self.step
        return total if -LARGEST <= total <= LARGEST and total % 1.0 == 0.0 else checked(decimals.add(one, self.step))


class Product(Numeric):
    __slots__ = ("left", "right")

    def __init__(self, left: Evaluator, right: Evaluator) -> None:
        self.left = left
        self.right = right

    def number(self, scope: Scope) -> float:
        one, other = self.left.number(scope), self.right.number(scope)
        total = one * other
        return total if -LARGEST <= total <= LARGEST and total % 1.0 == 0.0 else checked(decimals.multiply(one, other))


class Comparison(Logical):
    __slots__ = ("holds", "left", "right")

    def __init__(self, holds: Callable[[float, float], bool], left: Evaluator, right: Evaluator) -> None:
        self.holds = holds
        self.left = left
        self.right = right

    def check(self, scope: Scope) -> bool:
        one, other = self.left.value(scope), self.right.value(scope)
        if isinstance(one, float) and isinstance(other, float):
            return self.holds(one, other)
        return self.holds(compare(one, other), 0.0)


class NumberComparison(Logical):
    """The commonest comparison, that with a written number."""

    __slots__ = ("bound", "holds", "left")

    def __init__(self, holds: Callable[[float, float], bool], left: Evaluator, bound: float) -> None:
        self.holds = holds
        self.left = left
        self.bound = bound

    def check(self, scope: Scope) -> bool:
        value = self.left.value(scope)
        if isinstance(value, float):
            return self.holds(value, self.bound)
        return self.holds(compare(value, self.bound), 0.0)


class Not(Logical):
    __slots__ = ("operand",)

    def __init__(self, operand: Evaluator) -> None:
        self.operand = operand

    def check(self, scope: Scope) -> bool:
        return not self.operand.check(scope)


class Connective(Logical):
    __slots__ = ("left", "right")

    def __init__(self, left: Evaluator, right: Evaluator) -> None:
        self.left = left
        self.right = right


class And(Connective):
    __slots__ = ()

    def check(self, scope: Scope) -> bool:
        return self.left.check(scope) and self.right.check(scope)


class Or(Connective):
    __slots__ = ()

    def check(self, scope: Scope) -> bool:
        return self.left.check(scope) or self.right.check(scope)


class Xor(Connective):
    __slots__ = ()

    def check(self, scope: Scope) -> bool:
        return self.left.check(scope) != self.right.check(scope)


class Die(Numeric):
    __slots__ = ("one", "other")

    def __init__(self, one: Evaluator, other: Evaluator) -> None:
        self.one = one
        self.other = other

    def number(self, scope: Scope) -> float:
        one, other = whole(self.one.number(scope)), whole(self.other.number(scope))
        return scope.roll(one, other) if one <= other else scope.roll(other, one)


class FixedDie(Numeric):
    __slots__ = ("high", "low")

    def __init__(self, low: int, high: int) -> None:
        self.low = low
        self.high = high

    def number(self, scope: Scope) -> float:
        return scope.roll(self.low, self.high)


class Conditional(Evaluator):
    __slots__ = ("condition", "otherwise", "then")

    def __init__(self, condition: Evaluator, then: Evaluator, otherwise: Evaluator) -> None:
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def value(self, scope: Scope) -> Value:
        return (self.then if self.condition.check(scope) else self.otherwise).value(scope)


class Application(Evaluator):
    """A function of values alone."""

    __slots__ = ("arguments", "compute")

    def __init__(self, compute: Callable[..., Value], arguments: list[Evaluator]) -> None:
        self.compute = compute
        self.arguments = arguments

    def value(self, scope: Scope) -> Value:
        return self.compute(*[argument.value(scope) for argument in self.arguments])


class ScopeApplication(Application):
    """A function of the scope and of values."""

    __slots__ = ()

    def value(self, scope: Scope) -> Value:
        values = [argument.value(scope) for argument in self.arguments]
        return self.compute(scope, *values)


class Quoted(Evaluator):
    """A call in a template. Its faults say how it was written, which finds its line in a long text."""

    __slots__ = ("call", "written")

    def __init__(self, call: Evaluator, written: str) -> None:
        self.call = call
        self.written = written

    def value(self, scope: Scope) -> Value:
        try:
            return self.call.value(scope)
        except Fault as fault:
            fault.written = self.written
            raise


class Joined(Evaluator):
    """Written texts with a value between each two. The result is `tidy`, given that each of the texts is."""

    __slots__ = ("most", "texts", "tidy", "values")

    def __init__(self, texts: tuple[str, ...], values: tuple[Evaluator, ...], tidy: Tidy) -> None:
        self.texts = texts
        self.values = values
        self.tidy = tidy
        self.most = limits.STRING_LENGTH.most + sum(map(len, texts))

    def value(self, scope: Scope) -> Value:
        return self.text(scope)

    def text(self, scope: Scope) -> str:
        texts, has_string = self.texts, False
        text = texts[0]
        for index, evaluator in enumerate(self.values):
            value = evaluator.value(scope)
            if isinstance(value, str):
                value, has_string = self.tidy(value), True
            text = f"{text}{as_text(value)}{texts[index + 1]}"
            if len(text) > self.most:
                checked_length(len(text))
        # Only a string can bring white space to where it meets a text.
        return self.tidy(text) if has_string else text
