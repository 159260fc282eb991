"""ink's operators and built-in functions on numbers, strings and places."""

import math
from itertools import product

from questml.expressions.values import compare, is_true, spelt_number
from questml.formats.ink import formulas
from questml.formats.ink.formulas import TRUTH, WHOLE, Formula, Kinds, ValueKind, binary, either, function, number
from questml.formats.ink.lowering.context import InkRefusal, LoweringContext
from questml.formats.ink.steps import FlowPlace

_DECIMAL, _NEGATIVE = frozenset[object]([ValueKind.DECIMAL]), frozenset[object]([ValueKind.NEGATIVE])
_ZERO = number(0)
# How many arguments each takes.
ARITHMETIC = {"MIN": 2, "MAX": 2, "POW": 2, "RANDOM": 2, "INT": 1, "FLOOR": 1, "CEILING": 1, "FLOAT": 1}


class ArithmeticLowering(LoweringContext):
    def as_check(self, value: Formula) -> Formula:
        """In ink every string but the empty one is true."""
        if not formulas.may_be_string(value.kinds):
            return value
        is_misread = any(isinstance(each, str) and each and not is_true(each) for each in value.kinds)
        if not formulas.may_be_number(value.kinds) and (is_misread or ValueKind.TEXT in value.kinds):
            dot = formulas.string(".")
            return binary(formulas.concatenation([dot, value, dot]), "<>", formulas.string(".."))
        if is_misread:
            raise InkRefusal('this condition may be a number or a string such as "0"; give it one kind of value')
        return value

    def as_number(self, value: Formula, operator: str) -> Formula:
        if formulas.setter_for(value.kinds) != "string":
            return value
        if not formulas.may_be_number(value.kinds):
            raise InkRefusal(f'ink has no "{operator}" for a string or a divert')
        kinds = frozenset[object](each for each in value.kinds if each in TRUTH | formulas.SIGNED | _DECIMAL)
        if ValueKind.TRUTH in kinds:
            value = binary(value, "+", binary(value, "=", formulas.string("true")), kinds)
        return value._replace(kinds=kinds - TRUTH or WHOLE)

    def as_words(self, value: Formula) -> Formula:
        if any(isinstance(each, FlowPlace) for each in value.kinds):
            raise InkRefusal("a divert is printed here, which shows the inside of ink; print a string instead")
        if isinstance(value.constant, float) and 1e-4 < abs(value.constant) < 1e15:
            return formulas.string(repr(value.constant).removesuffix(".0"))
        return self.printed(value)

    def operation(self, left: Formula, operator: str, right: Formula) -> Formula:
        if operator in ("==", "!="):
            return self._equality(left, right, is_negated=operator == "!=")
        if operator in ("?", "!?"):
            if not formulas.may_be_string(left.kinds | right.kinds):
                raise InkRefusal(f'"{operator}" is for lists and strings')
            found = function("containsExactly", TRUTH, self.as_words(left), self.as_words(right))
            return found if operator == "?" else formulas.negation(found)
        if operator == "^":
            raise InkRefusal('"^" is for lists; write POW(a, b) for a power')
        strings = [each for each in (left, right) if formulas.may_be_string(each.kinds)]
        if operator == "+" and strings:
            if all(formulas.may_be_number(each.kinds) for each in strings):
                raise InkRefusal('this "+" may add numbers or join strings; give its variables one kind of value')
            return formulas.concatenation([self.as_words(left), self.as_words(right)])
        left, right = self.as_number(left, operator), self.as_number(right, operator)
        if operator in ("<", ">", "<=", ">="):
            return binary(left, operator, right)
        kinds = _kinds_of(left, right)
        if operator == "/":
            return self._quotient(left, right, kinds)
        if operator == "%":
            return self._remainder(left, right, kinds)
        return binary(left, operator, right, kinds | _NEGATIVE if operator == "-" and kinds else kinds)

    def negative(self, value: Formula) -> Formula:
        if isinstance(value.constant, int | float):
            return number(-value.constant)
        value = self.as_number(value, "-")
        return formulas.minus(value, _kinds_of(value) and _kinds_of(value) | _NEGATIVE)

    def _equality(self, left: Formula, right: Formula, *, is_negated: bool) -> Formula:
        """QML ignores case and outer spaces, which matters only for some strings."""
        sign = "<>" if is_negated else "="
        if not any(isinstance(each, str | FlowPlace) or each is ValueKind.TEXT for each in left.kinds | right.kinds):
            return binary(self.as_number(left, "=="), sign, self.as_number(right, "=="))
        # Where a variable also holds strings, `false` is kept as a word, and still equals 0.
        truth_meets_number = any(
            one.kinds >= TRUTH and other.kinds >= WHOLE for one, other in ((left, right), (right, left))
        )
        left, right = self.printed(left), self.printed(right)
        if not (truth_meets_number or _may_be_confused(left.kinds, right.kinds)):
            return binary(left, sign, right)
        left, right = self.repeatable(left), self.repeatable(right)
        pairs = (left, right), (right, left)
        same = formulas.all_of(function("containsExactly", TRUTH, *pair) for pair in pairs)
        for one, other in pairs if truth_meets_number else ():
            for word, digit in (("true", "1"), ("false", "0")):
                both = binary(one, "=", formulas.string(word)), binary(other, "=", formulas.string(digit))
                same = formulas.any_of([same, formulas.all_of(both)])
        return formulas.negation(same) if is_negated else same

    def _quotient(self, left: Formula, right: Formula, kinds: Kinds) -> Formula:
        """Whole numbers are rounded down, as in inkjs."""
        if ValueKind.WHOLE not in kinds:
            quotient = binary(left, "/", right, kinds)
            if isinstance(left.constant, int | float) and isinstance(right.constant, int | float) and right.constant:
                return quotient._replace(constant=left.constant / right.constant)
            return quotient
        if kinds == WHOLE:
            return binary(left, "\\", right, kinds)
        left, right = self.repeatable(left), self.repeatable(right)
        whole, rest = binary(left, "\\", right, kinds), binary(left, "mod", right)
        if ValueKind.NEGATIVE in kinds:
            sign = binary(rest, "*", right) if ValueKind.NEGATIVE in right.kinds else rest
            whole = binary(whole, "-", binary(sign, "<", _ZERO), kinds)
        unsure = [each for each in (left, right) if ValueKind.DECIMAL in each.kinds]
        are_whole = formulas.all_of(binary(function("round", WHOLE, each), "=", each) for each in unsure)
        return either(are_whole, whole, binary(left, "/", right, kinds))

    def _remainder(self, left: Formula, right: Formula, kinds: Kinds) -> Formula:
        if ValueKind.DECIMAL not in kinds:
            return binary(left, "mod", right, kinds)
        left, right = self.repeatable(left), self.repeatable(right)
        times = self.kept(binary(left, "/", right, kinds))
        whole = either(binary(times, "<", _ZERO), _rounded(times, "+", kinds), _rounded(times, "-", kinds))
        return binary(left, "-", binary(whole, "*", right), kinds)

    def built_in(self, name: str, arguments: list[Formula]) -> Formula:
        numbers = [self.as_number(each, name) for each in arguments]
        first, kinds = numbers[0], _kinds_of(*numbers)
        if name == "RANDOM":
            self._check_ends(*numbers)
        if name in ("MIN", "MAX", "RANDOM"):
            return function(name.lower(), kinds, *numbers)
        if name == "POW":
            return binary(first, "^", numbers[1], kinds | _DECIMAL if ValueKind.NEGATIVE in numbers[1].kinds else kinds)
        if name == "FLOAT":
            self.note_decimals()
        if name == "FLOAT" or ValueKind.DECIMAL not in kinds:
            result = binary(first, "+", _ZERO) if ValueKind.TRUTH in first.kinds else first
            return result._replace(kinds=kinds - WHOLE | _DECIMAL if name == "FLOAT" else kinds, constant=None)
        if isinstance(first.constant, float):
            whole = math.ceil(first.constant) if name == "CEILING" else math.floor(first.constant)
            return number(whole if name == "INT" else float(whole))
        kinds = kinds - _DECIMAL | WHOLE if name == "INT" else kinds
        return _rounded(self.repeatable(first), "+" if name == "CEILING" else "-", kinds)

    def _check_ends(self, low: Formula, high: Formula) -> None:
        if isinstance(low.constant, int) and isinstance(high.constant, int):
            if low.constant > high.constant:
                raise InkRefusal("RANDOM takes the smaller number first")
        elif not (isinstance(low.constant, int) and low.constant <= 0) or ValueKind.NEGATIVE in high.kinds:
            why = "ink stops with an error if the first number of RANDOM is ever the greater"
            self.note_once(f"{why}, and questml rolls between the two all the same")

    def note_decimals(self) -> None:
        self.note_once(
            "decimals follow the rules of questml, so their last digits may differ from ink's; "
            "and (1.5 * 2) / 2 is 1.5, where inkjs gives 1"
        )


def _rounded(value: Formula, sign: str, kinds: Kinds) -> Formula:
    """Up for `+`, and down for `-`."""
    nearest = function("round", kinds, value)
    return binary(nearest, sign, binary(nearest, "<" if sign == "+" else ">", value), kinds)


def _kinds_of(*operands: Formula) -> Kinds:
    """Those of a sum. None while an operand's are not known."""
    kinds = frozenset[object]().union(*(each.kinds & (_DECIMAL | _NEGATIVE) for each in operands))
    if not all(formulas.may_be_number(each.kinds) for each in operands):
        return frozenset()
    return kinds | WHOLE if all(each.kinds & (WHOLE | TRUTH) for each in operands) else kinds


def _may_be_confused(left: Kinds, right: Kinds) -> bool:
    if ValueKind.TEXT in left | right:
        return True
    ones, others = ([each for each in kinds if isinstance(each, str)] for kinds in (left, right))
    has_number = formulas.may_be_number(left | right)
    return any(one != other and not compare(one, other) for one, other in product(ones, others)) or (
        has_number
        and any(
            spelt_number(each) is not None or not compare(each, "true") * compare(each, "false")
            for each in ones + others
        )
    )
