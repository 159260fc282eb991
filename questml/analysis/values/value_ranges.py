"""What values an expression can have, in any order of play, and so whether working it out can fail."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple, cast

from questml import limits
from questml.analysis import SurveyedStation, survey
from questml.analysis.stations import name_set_by
from questml.analysis.values.key_shapes import Shapes, shape_of
from questml.expressions import nodes
from questml.expressions.nodes import Binary, BuiltIn, Call, Expression, Form, Literal, Template, Unary, Variable
from questml.expressions.operators import ARITHMETIC, DIVISIONS
from questml.expressions.values import Value, as_number, as_text
from questml.model.quest import Quest
from questml.model.steps import Choice, Setter

INFINITY = math.inf

# What passes a limit only by repeated adding is no fault, so sizes and lengths assume no more repeats than these.
_ADDITIONS = 1e6
_APPENDINGS = 20
# Up to these, nothing fails. Both leave room for sizes and lengths being rough.
_SAFE_SIZE = 1e15
_SAFE_LENGTH = limits.TURN_TEXT.most / limits.JUMPS.most
_NUMBER_LENGTH = 25
_LINE_LENGTH = 200
_MOST_LISTED = 1000
# A variable that still grows after so many rounds feeds on itself.
_ROUNDS = 12


class ValueRange(NamedTuple):
    """As a number, the value is from `low` to `high`. `texts` has the strings that it may be; None stands for any.

    `size` and `length` are how large and how long it gets, short of repeated adding.
    """

    low: float
    high: float
    whole: bool
    size: float
    length: float = _NUMBER_LENGTH
    texts: frozenset[str] | None = frozenset()

    def joined(self, other: "ValueRange") -> "ValueRange":
        texts = None if self.texts is None or other.texts is None else self.texts | other.texts
        return ValueRange(
            min(self.low, other.low),
            max(self.high, other.high),
            self.whole and other.whole,
            max(self.size, other.size),
            max(self.length, other.length),
            texts if texts is None or len(texts) <= _MOST_LISTED else None,
        )

    def as_number(self) -> "ValueRange":
        return ValueRange(self.low, self.high, self.whole, self.size)

    def negated(self) -> "ValueRange":
        return ValueRange(-self.high, -self.low, self.whole, self.size)

    def plus(self, other: "ValueRange") -> "ValueRange":
        whole = self.whole and other.whole
        one, two = (self, other) if whole else (self.loosened(), other.loosened())
        return ValueRange(one.low + two.low, one.high + two.high, whole, self.size + other.size)

    def loosened(self) -> "ValueRange":
        """With room for the last bits, in which arithmetic on short decimals differs from that on doubles."""
        low, high = (end * (1 + math.copysign(1e-15, end) * way) for end, way in ((self.low, -1), (self.high, 1)))
        return self._replace(low=low, high=high)


_UNSET = ValueRange(0, 0, True, 0)
_TRUTH = ValueRange(0, 1, True, 1)
_COUNT = ValueRange(0, INFINITY, True, _ADDITIONS)
_ANY_NUMBER = ValueRange(-INFINITY, INFINITY, False, INFINITY)


def _any_text(length: float) -> ValueRange:
    return _ANY_NUMBER._replace(length=length, texts=None)


def _constant(value: Value) -> ValueRange:
    number, texts = as_number(value), frozenset([value] if isinstance(value, str) else [])
    result = ValueRange(number, number, number.is_integer(), abs(number)) if math.isfinite(number) else _ANY_NUMBER
    return result._replace(length=len(as_text(value)), texts=texts)


def _times(one: float, other: float) -> float:
    return one * other if one and other else 0.0


def _reads_itself(setter: Setter, node: Expression) -> bool:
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


def counting_terms(setter: Setter) -> list[tuple[Expression, bool]]:
    """For a setter that counts, as `n = [n] + a - b` does, the other terms and whether each is added."""
    terms = list(terms_of(setter.value)) if setter.kind == "number" else []
    own = [at for at, (term, adds) in enumerate(terms) if adds and _reads_itself(setter, term)]
    return terms[: own[0]] + terms[own[0] + 1 :] if len(own) == 1 else []


class ValueRanges:
    def __init__(self, sites: Iterable[SurveyedStation]) -> None:
        self._writers: dict[str, list[Setter | Choice]] = defaultdict(list)
        self._bounded = Shapes()
        for node in (node for site in sites for node in site.nodes):
            if isinstance(node, Setter | Choice) and (name := name_set_by(node)):
                self._writers[shape_of(name)].append(node)
                if isinstance(node, Setter) and (node.minimum or node.maximum):
                    self._bounded.add(shape_of(name))
        self._written = Shapes(self._writers)
        self._held = dict.fromkeys(self._writers, _UNSET)
        self._known: dict[int, tuple[ValueRange, Expression]] = {}
        self._find_fixed_point()

    @classmethod
    def of_quest(cls, quest: Quest) -> "ValueRanges":
        if cls not in quest.derived:
            quest.derived[cls] = cls(survey(quest).stations)
        return cast(ValueRanges, quest.derived[cls])

    def is_set(self, shape: str) -> bool:
        return bool(self._written.overlapping(shape))

    def is_bounded(self, shape: str) -> bool:
        return bool(self._bounded.overlapping(shape))

    def held(self, shape: str) -> ValueRange:
        return reduce(ValueRange.joined, (self._held[each] for each in self._written.overlapping(shape)), _UNSET)

    def of(self, node: Expression) -> ValueRange:
        if id(node) not in self._known:
            self._known[id(node)] = self._work_out(node), node  # Kept, so that no other node gets its id.
        return self._known[id(node)][0]

    def sum_of(self, terms: Iterable[tuple[Expression, bool]]) -> ValueRange:
        return reduce(
            ValueRange.plus, (self.of(term) if adds else self.of(term).negated() for term, adds in terms), _UNSET
        )

    def values(self, node: Expression) -> tuple[Value, ...] | None:
        """All that it may come to, if that can be listed."""
        if isinstance(node, Literal):
            return (True, 1.0) if node.value is True else (node.value,)
        result = self.of(node)
        if result.texts is None or not result.whole or not result.high - result.low <= _MOST_LISTED:
            return None
        return (None, True, *map(float, range(int(result.low), int(result.high) + 1)), *sorted(result.texts))

    def is_large(self, node: Expression) -> bool:
        return self.of(node).size > _SAFE_SIZE

    def is_long(self, node: Expression) -> bool:
        return self.of(node).length > _SAFE_LENGTH

    def may_overflow(self, node: Expression) -> bool:
        """Whether this very node may pass a limit, or come to no real number."""
        match node:
            case Binary(operator) if operator in ARITHMETIC:
                return any(map(self.is_large, (node, node.left, node.right)))
            case Unary("negate" | "plus") | Call("random" | "verbose" | "format"):
                return any(map(self.is_large, nodes.operands(node)))
            case Call("repeatString", (_, count)) if self.is_large(count):
                return True
        return self.is_long(node)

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
            for shape, writers in self._writers.items():
                old = self._held[shape]
                new = reduce(
                    ValueRange.joined, (result for each in writers for result in self._stored(each, shape)), old
                )
                if new != old:
                    self._held[shape], is_settled = new if rounds < _ROUNDS else _widened(old, new), False

    def _stored(self, writer: Setter | Choice, shape: str) -> Iterator[ValueRange]:
        if isinstance(writer, Choice):
            yield _any_text(_LINE_LENGTH)
        elif writer.kind == "state":
            yield _TRUTH
        elif writer.kind == "string":
            yield self._stored_text(writer)
        else:
            yield from (self.of(bound).as_number() for bound in (writer.minimum, writer.maximum) if bound)
            if terms := counting_terms(writer):
                step, old = self.sum_of(terms), self.held(shape)
                is_rounded = len(terms) > 1 and not (step.whole and old.whole)
                low = -INFINITY if step.low < 0 or is_rounded else old.low
                high = INFINITY if step.high > 0 or is_rounded else old.high
                yield ValueRange(low, high, step.whole and old.whole, max(old.size, step.size * _ADDITIONS))
            else:
                yield self.of(writer.value).as_number()

    def _stored_text(self, setter: Setter) -> ValueRange:
        if isinstance(setter.value, Literal):
            return _constant(as_text(setter.value.value))
        parts = setter.value.parts if isinstance(setter.value, Template) else (setter.value,)
        others = [part for part in parts if not _reads_itself(setter, part)]
        if len(others) == len(parts) - 1:
            return _any_text(_APPENDINGS * sum(self.of(part).length for part in others))
        return _any_text(self.of(setter.value).length)

    def _work_out(self, node: Expression) -> ValueRange:
        match node:
            case Literal(value):
                return _constant(value)
            case Variable(name):
                return self.held(shape_of(name))
            case Template() | Binary("&"):
                return _any_text(sum(self.of(part).length for part in nodes.operands(node)))
            case Form(whole, meaning):
                return self.of(whole).joined(self.of(meaning))
            case nodes.Visits() | BuiltIn("qmlSeconds" | "qmlMinutes"):
                return _COUNT
            case BuiltIn():
                return _any_text(_LINE_LENGTH)
            case Unary("negate"):
                return self.of(node.operand).negated()
            case Unary("plus"):
                return self.of(node.operand).as_number()
            case Binary(operator) if operator in ARITHMETIC:
                result = _arithmetic(operator, self.of(node.left), self.of(node.right))
                return result if result.low < INFINITY and result.high > -INFINITY else _ANY_NUMBER
            case Call():
                return _called(node.function, [self.of(argument) for argument in node.arguments])
        return _TRUTH


def _widened(old: ValueRange, new: ValueRange) -> ValueRange:
    return ValueRange(
        old.low if new.low == old.low else -INFINITY,
        old.high if new.high == old.high else INFINITY,
        new.whole,
        old.size if new.size == old.size else INFINITY,
        old.length if new.length == old.length else INFINITY,
        old.texts if new.texts == old.texts else None,
    )


def _arithmetic(operator: str, left: ValueRange, right: ValueRange) -> ValueRange:
    if operator in ("+", "-"):
        return left.plus(right if operator == "+" else right.negated())
    if not (left.whole and right.whole):
        left = left.loosened()
    if operator == "*":
        corners = [_times(one, other) for one in left[:2] for other in right[:2]]
        return ValueRange(min(corners), max(corners), left.whole and right.whole, _times(left.size, right.size))
    if operator == "^":
        is_small = right.low == right.high and right.whole and 0 <= right.low <= 8 and left.size <= _SAFE_SIZE
        return _ANY_NUMBER._replace(size=max(left.size, 1) ** right.low) if is_small else _ANY_NUMBER
    reach, size = max(-left.low, left.high), left.size
    if operator == "/":
        nearest_zero = max(right.low, -right.high, 1 if right.whole else 0)
        reach, size = (reach / nearest_zero, size / nearest_zero) if nearest_zero else (INFINITY, INFINITY)
    elif operator == "mod":
        reach, size = _rounded_up(max(-right.low, right.high)), right.size
    else:
        reach = _rounded_up(reach)
    is_positive = left.low >= 0 and (right.low >= 0 or operator == "mod")
    return ValueRange(0 if is_positive else -reach, reach, operator != "/", size)


def _rounded_up(number: float) -> float:
    return float(math.ceil(number)) if math.isfinite(number) else number


def _called(function: str, arguments: list[ValueRange]) -> ValueRange:
    match function:
        case "random":
            bounds = arguments[0].joined(arguments[1])
            return ValueRange(-_rounded_up(-bounds.low), _rounded_up(bounds.high), True, bounds.size)
        case "if":
            return arguments[1].joined(arguments[2] if arguments[2:] else _constant(""))
        case "contains" | "containsWord":
            return _TRUTH
        case "lower" | "upper":
            return _any_text(arguments[0].length)
        case "repeatString":
            return _any_text(_times(arguments[0].length, arguments[1].size + 1))
        case "verbose" | "format":
            return _any_text(_NUMBER_LENGTH + sum(width.size for width in arguments[1:]))
        case "states":
            return _any_text(5 * _LINE_LENGTH)
    return _any_text(INFINITY)
