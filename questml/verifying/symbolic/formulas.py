"""From an expression to its formulas. What they cannot say exactly, they leave open, so they allow more than play."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple, assert_never

from questml.core.program import Program
from questml.core.routine import Routine
from questml.engine.clock import stopped_clock
from questml.engine.dice import SuppliedDice
from questml.engine.position import Situation
from questml.engine.run import Run
from questml.expressions import nodes
from questml.expressions.intervals import ANY_NUMBER, SAFE_LENGTH, ValueRange
from questml.expressions.nodes import Binary, BuiltIn, Call, Expression, Form, Literal, Template, Unary, Variable
from questml.expressions.operators import ARITHMETIC, COMPARISONS, ArithmeticOperator
from questml.expressions.values import LARGEST, Fault, Value, as_text, checked, compare, is_wording, name_key
from questml.model.quest import Place
from questml.verifying.symbolic import terms, values
from questml.verifying.symbolic.memory import LAST, MemoryLayout
from questml.verifying.symbolic.steps import DIE, UNKNOWN
from questml.verifying.symbolic.terms import FALSE, ONE, TRUE, ZERO, Term, both, choose, constant, equal, negation
from questml.verifying.symbolic.values import Cases, KnownValue, NumberValue, UnknownValue, ValueCase, is_concrete

_LARGEST = constant(LARGEST)
_HALF = constant(Fraction(1, 2))
_RELATIVE_ERROR, _ABSOLUTE_ERROR = Fraction(1, 10**14), Fraction(1, 10**12)
_MOST_COMBINATIONS = 1000


class Surroundings(NamedTuple):
    """Where expressions stand, and how they `read` a key. `steers` is told the keys that a name or a target needs.

    `state_keys` gives all names that may be true states, if they can be listed.
    """

    program: Program
    layout: MemoryLayout
    routine: Routine
    place: Place
    read: Callable[[str], Cases]
    steers: Callable[[Sequence[str]], None]
    state_keys: Callable[[], list[str] | None]


def unknown_in(span: ValueRange) -> Term:
    low, high = (Fraction(end) if math.isfinite(end) else end for end in span[:2])
    if span.whole:
        low, high = (end if isinstance(end, float) else math.floor(end) for end in (low, high))
    return terms.variable(UNKNOWN, "int" if span.whole else "real", (low, high))


def perhaps() -> Term:
    return terms.variable(UNKNOWN, "bool")


def unknown_value(span: ValueRange = ANY_NUMBER, identity: Term | None = None) -> UnknownValue:
    if identity is None:
        identity, number = terms.variable(UNKNOWN, "int", (-math.inf, -1)), unknown_in(span)
    else:
        number = terms.function(f"{span.whole} number", "int" if span.whole else "real", identity)
        number = terms.greatest(number, constant(span.low)) if math.isfinite(span.low) else number
        number = terms.least(number, constant(span.high)) if math.isfinite(span.high) else number
    is_text = span.texts != frozenset()
    return UnknownValue(identity, number, terms.function("is wording", "bool", identity) if is_text else FALSE)


class Translation:
    """The expressions of one operation. It gathers their `faults`, and their `rolls` with when each die falls."""

    def __init__(self, around: Surroundings) -> None:
        self.faults: list[Term] = []
        self.rolls: list[tuple[Term, Term]] = []
        self._around = around
        self._ranges = around.layout.ranges
        self._when = TRUE
        self._read: list[str] = []

    def value(self, node: Expression) -> Cases:
        match node:
            case Literal(value):
                return values.known(value)
            case Variable(name):
                return self._get(node.key) if node.key is not None else self._looked_up(name, name_key, node)
            case Template(parts):
                return self._joined(parts)
            case Form(whole, meaning):
                first = self.value(whole)
                is_unset = terms.any_of([both(guard, _is_unset(case)) for guard, case in first])
                return values.branched(is_unset, self._only_if(is_unset, meaning), first)
            case BuiltIn(name):
                return self._built_in(name)
            case nodes.Visits(station):
                around = self._around
                return self._looked_up(station, lambda text: around.program.counter(text, around.routine), node)
            case Unary("not", operand):
                return values.logical(negation(self.check(operand)))
            case Unary(sign, operand):
                number = terms.weighted([(-1 if sign == "negate" else 1, self.number(operand))])
                return values.numeric(self.checked(number, operand))
            case Binary():
                return self._binary(node)
            case Call():
                return self._call(node)
            case _:
                assert_never(node)

    def check(self, node: Expression) -> Term:
        return values.truth_of(self.value(node))

    def number(self, node: Expression) -> Term:
        return values.number_of(self.value(node))

    def show(self, node: Expression) -> None:
        """Text that is only shown matters by its faults and its dice."""
        for part in node.parts if isinstance(node, Template) else (node,):
            if not isinstance(part, Literal):
                self.value(part)

    def string(self, node: Expression) -> Cases:
        self._mind_length([node])
        return self._joined(node.parts if isinstance(node, Template) else [node])

    def texts(self, node: Expression) -> list[tuple[Term, str | None]]:
        """What a name or a target may be; None where that cannot be listed."""
        if isinstance(node, Literal):
            return [(TRUE, as_text(node.value))]
        before = len(self._read)
        cases = self.string(node)
        self._around.steers(self._read[before:])
        return [(guard, as_text(values.concrete(case)) if is_concrete(case) else None) for guard, case in cases]

    def checked(self, number: Term, node: Expression) -> Term:
        """One past the largest number is rounded back to it."""
        if not self._ranges.is_large(node):
            return number
        size = terms.size(number)
        is_too_large = terms.either(terms.below(terms.plus(_LARGEST, ONE), size), perhaps())
        self._fail(both(terms.below(_LARGEST, size), is_too_large))
        return terms.least(terms.greatest(number, constant(-LARGEST)), _LARGEST)

    def _fail(self, check: Term) -> None:
        self.faults.append(both(self._when, check))

    def _get(self, key: str) -> Cases:
        self._read.append(key)
        return self._around.read(key)

    def _only_if(self, check: Term, node: Expression) -> Cases:
        if check is FALSE:
            return values.known(None)
        outer, self._when = self._when, both(self._when, check)
        value, self._when = self.value(node), outer
        return value

    def _looked_up(self, name: Expression, key_of: Callable[[str], str | None], node: Expression) -> Cases:
        found: list[tuple[Term, ValueCase]] = []
        for guard, text in self.texts(name):
            if text is None:
                found.append((guard, unknown_value(self._ranges.of(node))))
            else:
                found += values.under(guard, values.known(0.0) if (key := key_of(text)) is None else self._get(key))
        return values.gathered(found)

    def _built_in(self, name: str) -> Cases:
        if name in nodes.CLOCK_BUILT_INS:
            return values.only(unknown_value(self._ranges.of(BuiltIn(name))))
        found: list[tuple[Term, ValueCase]] = []
        if name == "qmlLastStation":
            self._around.steers([LAST])
        for guard, case in self._get(LAST) if name == "qmlLastStation" else values.known(None):
            if isinstance(case, KnownValue):
                situation = Situation(
                    self._around.place, case.value if isinstance(case.value, Place) else None, {}, {}, ()
                )
                run = Run(self._around.program, situation, SuppliedDice(()), stopped_clock)
                found += values.under(guard, values.known(run.built_in(name, self._around.routine.chapter.name)))
            else:
                found.append((guard, unknown_value()))
        return values.gathered(found)

    def _mind_length(self, parts: Sequence[Expression]) -> None:
        """A string can only pass its limit by feeding on long ones, or by a function that `lengthens`."""
        read = (each for part in parts for each in nodes.walk(part) if isinstance(each, Variable))
        if any(map(self._ranges.is_long, read)):
            self._fail(perhaps())

    def _joined(self, parts: Sequence[Expression]) -> Cases:
        arguments = [self.value(part) for part in parts]
        return self._applied("joined", lambda *given: "".join(map(as_text, given)), arguments, _ANY_TEXT)

    def _applied(self, name: str, compute: Callable[..., Value], arguments: list[Cases], gives: ValueRange) -> Cases:
        """Exact for each combination of known arguments."""
        options = [values.listed(each) for each in arguments]
        if math.prod(map(len, options)) > _MOST_COMBINATIONS:
            return values.only(unknown_value(gives))
        found: list[tuple[Term, ValueCase]] = []
        for combination in product(*options):
            guard, cases = terms.all_of([guard for guard, _ in combination]), [case for _, case in combination]
            if all(map(is_concrete, cases)):
                try:
                    result = compute(*map(values.concrete, cases))
                except Fault:
                    result = None
                    self._fail(guard)
                is_long = isinstance(result, str) and len(result) > SAFE_LENGTH
                found += [(guard, unknown_value(gives))] if is_long else values.under(guard, values.known(result))
            elif all(is_concrete(case) or isinstance(case, UnknownValue) for case in cases):
                fixed = [repr(values.concrete(case)) if is_concrete(case) else "?" for case in cases]
                identities = [case.identity for case in cases if isinstance(case, UnknownValue)]
                found.append((guard, unknown_value(gives, terms.function(f"{name} {fixed}", "int", *identities))))
            else:
                found.append((guard, unknown_value(gives)))
        return values.gathered(found)

    def _binary(self, node: Binary) -> Cases:
        match node.operator:
            case "and" | "or" as operator:
                left = self.check(node.left)
                right = values.truth_of(self._only_if(left if operator == "and" else negation(left), node.right))
                return values.logical(both(left, right) if operator == "and" else terms.either(left, right))
            case "xor":
                return values.logical(negation(equal(self.check(node.left), self.check(node.right))))
            case "&":
                self._mind_length([node])
                return self._joined([node.left, node.right])
            case "=" | "<>" | "<" | ">" | "<=" | ">=" as relation:
                pairs = product(self.value(node.left), self.value(node.right))
                held = [both(both(a, b), _compared(relation, one, other)) for (a, one), (b, other) in pairs]
                return values.logical(terms.any_of(held))
            case "+" | "-" | "*" | "/" | "\\" | "mod" | "^" as operator:
                return values.numeric(self._arithmetic(operator, node))
            case unknown:
                assert_never(unknown)

    def _arithmetic(self, operator: ArithmeticOperator, node: Binary) -> Term:
        one, other = self.number(node.left), self.number(node.right)
        if is_concrete(NumberValue(one)) and is_concrete(NumberValue(other)):
            try:
                return constant(checked(ARITHMETIC[operator](float(one.detail), float(other.detail))))
            except Fault:
                self._fail(TRUE)
                return ZERO
        if operator in ("\\", "mod"):
            one, other = _whole(self.checked(one, node.left)), _whole(self.checked(other, node.right))
            self._fail(equal(other, ZERO))
            return terms.quotient(one, other) if operator == "\\" else _remainder(one, other)
        large = [each for each, side in ((one, node.left), (other, node.right)) if self._ranges.is_large(side)]
        is_beyond = terms.any_of([terms.below(_LARGEST, terms.size(each)) for each in large])
        if operator == "/":
            self._fail(equal(other, ZERO))
        if operator == "^" and not (one.sort == "int" and other.kind == "constant" and other.detail in range(5)):
            self._fail(perhaps())
            return unknown_in(ANY_NUMBER)
        result = self.checked(_computed(operator, one, other), node)
        # Beyond the largest number, doubles have gaps, and an infinity.
        self._fail(both(is_beyond, perhaps()))
        return choose(is_beyond, terms.variable(UNKNOWN, result.sort, (-int(LARGEST), int(LARGEST))), result)

    def _call(self, node: Call) -> Cases:
        row, gives = node.row, self._ranges.of(node)
        if row.form == "branch":
            check, (then, otherwise) = self.check(node.arguments[0]), (*node.arguments[1:], Literal(""))[:2]
            return values.branched(check, self._only_if(check, then), self._only_if(negation(check), otherwise))
        arguments = [self.value(each) for each in node.arguments]
        if row.form == "die":
            ends = (
                self.checked(values.number_of(each), part) for each, part in zip(arguments, node.arguments, strict=True)
            )
            return values.numeric(self._roll(*map(_whole, ends)))
        for each, part in list(zip(arguments, node.arguments, strict=True))[row.numbers]:
            if self._ranges.is_large(part):
                self._fail(both(terms.at_most(constant(LARGEST // 2), terms.size(values.number_of(each))), perhaps()))
        if row.lengthens:
            length = constant(min(self._ranges.of(node.arguments[0]).length, LARGEST))
            made = terms.product(length, values.number_of(arguments[-1]))
            self._fail(both(terms.below(constant(SAFE_LENGTH), made), perhaps()))
        if (number := self._exactly(row.formula, arguments)) is not None:
            return values.numeric(number)
        if row.form != "values" or row.compute is None:
            return values.only(unknown_value(gives))
        return self._applied(node.function, row.compute, arguments, gives)

    def _exactly(self, formula: str | None, arguments: list[Cases]) -> Term | None:
        first, *others = map(values.number_of, arguments)
        if formula in ("min", "max"):
            for other in others:
                first = (terms.least if formula == "min" else terms.greatest)(first, other)
            return first
        if formula == "round" and not others and first.kind != "constant":
            return first if first.sort == "int" else _nearest(first)
        if formula == "count" and len(arguments[0]) == 1 and is_concrete(word := arguments[0][0][1]):
            start, keys = f"{name_key(as_text(values.concrete(word)))} ".lstrip(), self._around.state_keys()
            if keys is not None:
                held = (self._around.read(key) for key in keys if key.startswith(start))
                return terms.weighted([(1, terms.as_count(_is_true_state(each))) for each in held])
        return None

    def _roll(self, one: Term, other: Term) -> Term:
        low, high = terms.least(one, other), terms.greatest(one, other)
        face = terms.least(terms.greatest(terms.variable(DIE, "int", (low.bounds[0], high.bounds[1])), low), high)
        self.rolls.append((self._when, face))
        return face


_ANY_TEXT = ANY_NUMBER._replace(texts=None)


def _is_unset(case: ValueCase) -> Term:
    if isinstance(case, KnownValue):
        return TRUE if case.value is None else FALSE
    return both(equal(case.number, ZERO), perhaps())


def _is_true_state(cases: Cases) -> Term:
    unsure = [both(guard, perhaps()) for guard, case in cases if isinstance(case, UnknownValue)]
    return terms.any_of(
        [*unsure, *(guard for guard, case in cases if isinstance(case, KnownValue) and case.value is True)]
    )


def _compared(relation: str, one: ValueCase, other: ValueCase) -> Term:
    if relation in ("<>", ">", ">="):
        return negation(_compared({"<>": "=", ">": "<=", ">=": "<"}[relation], one, other))
    if isinstance(one, KnownValue) and isinstance(other, KnownValue):
        return constant(COMPARISONS[relation](compare(values.concrete(one), values.concrete(other)), 0), "bool")
    as_numbers = {"=": equal, "<": terms.below, "<=": terms.at_most}[relation](*map(values.number_in, (one, other)))
    is_text = terms.either(_is_wording(one), _is_wording(other))
    return as_numbers if is_text is FALSE else choose(is_text, _compared_as_text(relation, one, other), as_numbers)


def _is_wording(case: ValueCase) -> Term:
    if isinstance(case, UnknownValue):
        return case.is_wording
    return constant(isinstance(case, KnownValue) and is_wording(values.concrete(case)), "bool")


def _compared_as_text(relation: str, one: ValueCase, other: ValueCase) -> Term:
    for number, text in ((one, other), (other, one)):
        if isinstance(number, NumberValue) and relation == "=":
            is_empty = (
                perhaps() if isinstance(text, UnknownValue) else constant(not compare(str(text[0]), None), "bool")
            )
            return both(is_empty, _is_unset(number))
    sides = [case for case in (one, other) if isinstance(case, UnknownValue)]
    # A number that is 0 may be unset, which stands elsewhere among words.
    numbers = [case.number for case in (one, other) if isinstance(case, NumberValue)]
    if any(each.kind != "constant" or each is ZERO for each in numbers) or not sides:
        return perhaps()
    fixed = [repr(values.concrete(case)) if is_concrete(case) else "?" for case in (one, other)]
    if fixed.count("?") != len(sides):
        return perhaps()
    return terms.function(f"{relation} {fixed}", "bool", *(case.identity for case in sides))


def _computed(operator: str, one: Term, other: Term) -> Term:
    if operator in ("+", "-"):
        exact = terms.plus(one, other) if operator == "+" else terms.minus(one, other)
        return (
            exact
            if one.sort == other.sort == "int"
            else _rounded(exact, terms.plus(terms.size(one), terms.size(other)))
        )
    if operator == "^":
        exact = ONE
        for _ in range(other.detail):
            exact = terms.product(exact, one)
        return exact
    exact = terms.product(one, other) if operator == "*" else terms.ratio(one, other)
    return exact if operator == "*" and one.sort == other.sort == "int" else _rounded(exact, terms.size(exact))


def _rounded(exact: Term, size: Term) -> Term:
    """Doubles are off by a little, but never on the other side of 0."""
    room = terms.weighted([(_RELATIVE_ERROR, size)], _ABSOLUTE_ERROR)
    error = terms.least(terms.greatest(terms.variable(UNKNOWN, "real"), terms.minus(ZERO, room)), room)
    near = terms.plus(exact, error)
    negative = choose(terms.below(exact, ZERO), terms.least(near, ZERO), ZERO)
    return choose(terms.below(ZERO, exact), terms.greatest(near, ZERO), negative)


def _nearest(number: Term) -> Term:
    """A half goes away from 0. As `round` goes by 15 digits, what is next to a half may go either way."""
    size = terms.floor(_rounded(terms.plus(terms.size(number), _HALF), terms.size(number)))
    return choose(terms.below(number, ZERO), terms.minus(ZERO, size), size)


def _whole(number: Term) -> Term:
    """A half goes to the even one."""
    if number.sort == "int":
        return number
    up = terms.floor(terms.plus(number, _HALF))
    is_odd_half = both(equal(up, terms.plus(number, _HALF)), negation(equal(_remainder(up, constant(2)), ZERO)))
    return choose(is_odd_half, terms.minus(up, ONE), up)


def _remainder(one: Term, other: Term) -> Term:
    """Its limits are spelt out, which changes nothing but lets bounds see them."""
    most = terms.greatest(terms.minus(terms.size(other), ONE), ZERO)
    rest = terms.least(terms.minus(one, terms.product(terms.quotient(one, other), other)), most)
    return terms.greatest(rest, terms.greatest(terms.minus(ZERO, most), terms.least(one, ZERO)))
