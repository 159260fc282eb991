"""What values an expression can have, in any order of play, and so whether working it out can fail."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import assert_never

from questml.analysis import survey
from questml.analysis.values.shapes import ShapeIndex, shape_of
from questml.core.operations import CallOp, OfferOp, SetOp
from questml.core.program import Program
from questml.core.routine import Routine
from questml.expressions import nodes
from questml.expressions.intervals import (
    ADDITIONS,
    ANY_NUMBER,
    APPENDINGS,
    COUNT_RANGE,
    INFINITY,
    LINE_LENGTH,
    MOST_LISTED,
    SAFE_LENGTH,
    SAFE_SIZE,
    TRUTH_RANGE,
    UNSET_RANGE,
    ValueRange,
    any_text,
    arithmetic,
    constant,
)
from questml.expressions.nodes import Binary, BuiltIn, Call, Expression, Form, Literal, Template, Unary, Variable
from questml.expressions.operators import ARITHMETIC, DIVISIONS
from questml.expressions.values import Value, as_text
from questml.model.quest import Quest

# A variable that still grows after so many rounds feeds on itself.
_ROUNDS = 12


def _reads_itself(setter: SetOp, node: Expression) -> bool:
    if not isinstance(node, Variable):
        return False
    if isinstance(setter.name, Literal):
        return node.key == shape_of(setter.name)
    return node.name == setter.name and not any(isinstance(each, Call) for each in nodes.walk(node))


def terms_of(node: Expression, adds: bool = True) -> Iterator[tuple[Expression, bool]]:
    if isinstance(node, Binary) and node.operator in ("+", "-"):
        yield from terms_of(node.left, adds)
        yield from terms_of(node.right, adds == (node.operator == "+"))
    else:
        yield node, adds


def counting_terms(setter: SetOp) -> list[tuple[Expression, bool]]:
    """For a setter that counts, as `n = [n] + a - b` does, the other terms and whether each is added."""
    terms = list(terms_of(setter.value)) if setter.kind == "number" else []
    own = [at for at, (term, adds) in enumerate(terms) if adds and _reads_itself(setter, term)]
    return terms[: own[0]] + terms[own[0] + 1 :] if len(own) == 1 else []


class ValueRanges:
    """`writers` are the setters, arguments and inputs, by the shape of the name that each sets."""

    def __init__(self, routines: Iterable[Routine]) -> None:
        self.writers: dict[str, list[SetOp | OfferOp]] = defaultdict(list)
        self._bounded = ShapeIndex()
        for op in (op for routine in routines for op in routine.code):
            if isinstance(op, OfferOp) and op.input_name:
                self.writers[shape_of(op.input_name)].append(op)
            for setter in op.arguments if isinstance(op, CallOp) else [op] if isinstance(op, SetOp) else ():
                self.writers[shape_of(setter.name)].append(setter)
                if setter.minimum or setter.maximum:
                    self._bounded.add(shape_of(setter.name))
        self._written = ShapeIndex(self.writers)
        self._held = dict.fromkeys(self.writers, UNSET_RANGE)
        self._known: dict[int, tuple[ValueRange, Expression]] = {}
        self._find_fixed_point()

    @classmethod
    def of_quest(cls, quest: Quest) -> "ValueRanges":
        program = Program.of(quest)
        routines = (program.routine(each.chapter, each.authored) for each in survey(quest).stations)
        return quest.derive(cls, lambda: cls([program.declarations, *routines]))

    def writers_of(self, shape: str) -> list[SetOp | OfferOp]:
        return [op for each in self._written.overlapping(shape) for op in self.writers[each]]

    def counting(self, shape: str) -> list[SetOp]:
        """The setters that may count a name of this shape up or down."""
        return [op for op in self.writers_of(shape) if isinstance(op, SetOp) and counting_terms(op)]

    def is_set(self, shape: str) -> bool:
        return bool(self._written.overlapping(shape))

    def is_bounded(self, shape: str) -> bool:
        return bool(self._bounded.overlapping(shape))

    def held(self, shape: str) -> ValueRange:
        return reduce(ValueRange.joined, (self._held[each] for each in self._written.overlapping(shape)), UNSET_RANGE)

    def of(self, node: Expression) -> ValueRange:
        if id(node) not in self._known:
            self._known[id(node)] = self._work_out(node), node  # Kept, so that no other node gets its id.
        return self._known[id(node)][0]

    def sum_of(self, terms: Iterable[tuple[Expression, bool]]) -> ValueRange:
        return reduce(
            ValueRange.plus, (self.of(term) if adds else self.of(term).negated() for term, adds in terms), UNSET_RANGE
        )

    def values(self, node: Expression) -> tuple[Value, ...] | None:
        """All that it may come to, if that can be listed."""
        if isinstance(node, Literal):
            return (True, 1.0) if node.value is True else (node.value,)
        result = self.of(node)
        if result.texts is None or not result.whole or not result.high - result.low <= MOST_LISTED:
            return None
        return (None, True, *map(float, range(int(result.low), int(result.high) + 1)), *sorted(result.texts))

    def is_large(self, node: Expression) -> bool:
        return self.of(node).size > SAFE_SIZE

    def is_long(self, node: Expression) -> bool:
        return self.of(node).length > SAFE_LENGTH

    def may_overflow(self, node: Expression) -> bool:
        """Whether this very node may pass a limit, or come to no real number."""
        numbers: tuple[Expression, ...]
        match node:
            case Binary(operator, left, right):
                numbers = (node, left, right) if operator in ARITHMETIC else ()
            case Unary(operator, operand):
                numbers = () if operator == "not" else (operand,)
            case Call():
                numbers = node.arguments[node.row.numbers]
            case Literal() | Template() | Variable() | Form() | BuiltIn() | nodes.Visits():
                numbers = ()
            case _:
                assert_never(node)
        return any(map(self.is_large, numbers)) or self.is_long(node)

    def may_divide_by_zero(self, node: Expression) -> bool:
        if not (isinstance(node, Binary) and node.operator in DIVISIONS):
            return False
        divisor, rounded = self.of(node.right), 0 if node.operator == "/" else 0.5
        return divisor.low <= rounded and divisor.high >= -rounded

    def _find_fixed_point(self) -> None:
        rounds, is_settled = 0, False
        while not is_settled:
            rounds, is_settled = rounds + 1, True
            self._known.clear()
            for shape, writers in self.writers.items():
                old = self._held[shape]
                new = reduce(
                    ValueRange.joined, (result for each in writers for result in self._stored(each, shape)), old
                )
                if new != old:
                    self._held[shape], is_settled = new if rounds < _ROUNDS else _widened(old, new), False

    def _stored(self, writer: SetOp | OfferOp, shape: str) -> Iterator[ValueRange]:
        if isinstance(writer, OfferOp):
            yield any_text(LINE_LENGTH)
        elif writer.kind == "state":
            yield TRUTH_RANGE
        elif writer.kind == "string":
            yield self._stored_text(writer)
        else:
            yield from (self.of(bound).as_number() for bound in (writer.minimum, writer.maximum) if bound)
            if terms := counting_terms(writer):
                step, old = self.sum_of(terms), self.held(shape)
                is_rounded = len(terms) > 1 and not (step.whole and old.whole)
                low = -INFINITY if step.low < 0 or is_rounded else old.low
                high = INFINITY if step.high > 0 or is_rounded else old.high
                yield ValueRange(low, high, step.whole and old.whole, max(old.size, step.size * ADDITIONS))
            else:
                yield self.of(writer.value).as_number()

    def _stored_text(self, setter: SetOp) -> ValueRange:
        if isinstance(setter.value, Literal):
            return constant(as_text(setter.value.value))
        parts = setter.value.parts if isinstance(setter.value, Template) else (setter.value,)
        others = [part for part in parts if not _reads_itself(setter, part)]
        if len(others) == len(parts) - 1:
            return any_text(APPENDINGS * sum(self.of(part).length for part in others))
        return any_text(self.of(setter.value).length)

    def _work_out(self, node: Expression) -> ValueRange:
        match node:
            case Literal(value):
                return constant(value)
            case Variable(name):
                return self.held(shape_of(name))
            case Template():
                return any_text(sum(self.of(part).length for part in nodes.operands(node)))
            case Form(whole, meaning):
                return self.of(whole).joined(self.of(meaning))
            case nodes.Visits() | BuiltIn("qmlSeconds" | "qmlMinutes"):
                return COUNT_RANGE
            case BuiltIn():
                return any_text(LINE_LENGTH)
            case Unary():
                return self._unary(node)
            case Binary():
                return self._binary(node)
            case Call():
                return node.row.gives(*map(self.of, node.arguments))
            case _:
                assert_never(node)

    def _unary(self, node: Unary) -> ValueRange:
        match node.operator:
            case "negate":
                return self.of(node.operand).negated()
            case "plus":
                return self.of(node.operand).as_number()
            case "not":
                return TRUTH_RANGE
            case other:
                assert_never(other)

    def _binary(self, node: Binary) -> ValueRange:
        match node.operator:
            case "+" | "-" | "*" | "/" | "\\" | "mod" | "^" as operator:
                result = arithmetic(operator, self.of(node.left), self.of(node.right))
                return result if result.low < INFINITY and result.high > -INFINITY else ANY_NUMBER
            case "&":
                return any_text(self.of(node.left).length + self.of(node.right).length)
            case "=" | "<>" | "<" | ">" | "<=" | ">=" | "and" | "or" | "xor":
                return TRUTH_RANGE
            case other:
                assert_never(other)


def _widened(old: ValueRange, new: ValueRange) -> ValueRange:
    return ValueRange(
        old.low if new.low == old.low else -INFINITY,
        old.high if new.high == old.high else INFINITY,
        new.whole,
        old.size if new.size == old.size else INFINITY,
        old.length if new.length == old.length else INFINITY,
        old.texts if new.texts == old.texts else None,
    )
