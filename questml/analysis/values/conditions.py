"""Whether checks can be true together, by trying boundary values for each thing that they ask about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import pairwise, product
from math import ceil, floor, prod
from typing import assert_never

from questml.analysis.stations import SurveyedStation, kind_of
from questml.analysis.values.possible_strings import PossibleStrings, Shapes
from questml.analysis.values.shapes import NUMBER, UNSET, is_open
from questml.expressions.intervals import COUNT_RANGE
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
    dice_in,
    walk,
)
from questml.expressions.operators import COMPARISONS
from questml.expressions.values import Value, as_number, compare, is_true, is_wording
from questml.model.steps import Setter, expressions_of

_MOST_CASES = 1024
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "=", "<>": "<>"}

_Test = Callable[[tuple[Value, ...]], bool]


def negated(check: Expression) -> Expression:
    return Unary("not", check)


def all_of(checks: Iterable[Expression]) -> Expression:
    first, *rest = list(checks) or [Literal(True)]
    for check in rest:
        first = Binary("and", first, check)
    return first


class Conditions:
    """Errs on the side of "it can". A name that nothing sets counts as free, since that is a mistake of its own."""

    def __init__(self, strings: PossibleStrings) -> None:
        self.strings = strings
        self._never_strings: dict[str, bool] = {}

    def results(
        self, check: Expression, station: SurveyedStation | None, known: Mapping[str, Shapes] | None = None
    ) -> set[bool]:
        """What a check can come to. `known` narrows what some variables hold."""
        formula = _Formula()
        test = formula.compile(check)
        options = [self._options(subject, constants, station, known or {}) for subject, constants in formula.subjects]
        if prod(map(len, options)) > _MOST_CASES:
            return {True, False}
        results = set()
        for case in product(*options):
            results.add(test(case))
            if len(results) == 2:
                break
        return results

    def _options(
        self,
        subject: Expression | None,
        constants: list[Value],
        station: SurveyedStation | None,
        known: Mapping[str, Shapes],
    ) -> list[Value]:
        if subject is None:
            return [-1.0, 0.0, 1.0]
        if isinstance(subject, Visits):
            return [each for each in _numbers_around(constants) if each.is_integer() and each >= 0]
        key = subject.key if isinstance(subject, Variable) else None
        shapes = known.get(key or "") or self.strings.printed(subject, station)
        if len(shapes) > _MOST_CASES or shapes == {UNSET} or any(is_open(each) for each in shapes if each != NUMBER):
            return [None, True, *_numbers_around(constants), *_texts_around(constants)]
        options: list[Value] = [None if each == UNSET else each.replace(UNSET, "0") for each in shapes - {NUMBER}]
        # Things that print alike may compare differently: unset and '0', or a true state and 'true'.
        if UNSET in shapes and not self._is_never_string(key):
            options += ["0", False]
        if "true" in shapes:
            options = [True, *(each for each in options if each != "true" or not self._is_never_string(key))]
        if NUMBER in shapes:
            is_whole = key in self._whole_numbers
            options += [each for each in _numbers_around(constants) if each.is_integer() or not is_whole]
        return options

    @cached_property
    def _whole_numbers(self) -> set[str]:
        """The variables that hold nothing but whole numbers, and so nothing between 2 and 3."""
        written = self.strings.written_setters
        whole: set[str] = set()
        feeds: dict[str | None, set[str]] = defaultdict(set)
        for key, uses in written.items():
            setters = (use.node for use in uses if isinstance(use.node, Setter) and use.node.kind == "number")
            given = {id(each): each for setter in setters for each in expressions_of(setter)[1:]}
            nodes = [node for each in given.values() for node in walk(each)]
            is_plain = self._is_never_string(key) and len(self.strings.possible_setters(key)) == len(uses)
            if is_plain and all(map(_keeps_whole, nodes)):
                whole.add(key)
            for node in nodes:
                if isinstance(node, Variable):
                    feeds[node.key].add(key)
        waiting = list(feeds.keys() - whole)
        while waiting:
            spoilt = feeds[waiting.pop()] & whole
            whole -= spoilt
            waiting += spoilt
        return whole

    def _is_never_string(self, key: str | None) -> bool:
        if key is None:
            return False
        if key not in self._never_strings:
            self._never_strings[key] = all(kind_of(use) != "string" for use in self.strings.possible_setters(key))
        return self._never_strings[key]


class _Formula:
    """A check as a test on the values of its subjects: the things in it that are compared, or taken as true or false.

    A subject of None is the order of two things of which neither is a constant.
    """

    def __init__(self) -> None:
        self.subjects: list[tuple[Expression | None, list[Value]]] = []
        self._slots: dict[object, int] = {}

    def compile(self, node: Expression) -> _Test:
        if isinstance(node, Unary) and node.operator == "not":
            operand = self.compile(node.operand)
            return lambda case: not operand(case)
        if isinstance(node, Binary) and node.operator in ("and", "or", "xor"):
            left, right = self.compile(node.left), self.compile(node.right)
            join = {"and": bool.__and__, "or": bool.__or__, "xor": bool.__xor__}[node.operator]
            return lambda case: join(left(case), right(case))
        if isinstance(node, Binary) and node.operator in COMPARISONS:
            return self._comparison(node.operator, _folded(node.left), _folded(node.right))
        if isinstance(node, Literal):
            return lambda case: is_true(node.value)
        slot = self._slot((node,), node, 0.0)
        return lambda case: is_true(case[slot])

    def _comparison(self, operator: str, left: Expression, right: Expression) -> _Test:
        holds = COMPARISONS[operator]
        if isinstance(left, Literal) and isinstance(right, Literal):
            return lambda case: holds(compare(left.value, right.value), 0)
        if isinstance(right, Literal):
            slot = self._slot((left,), left, right.value)
            return lambda case: holds(compare(case[slot], right.value), 0)
        if left == right and not dice_in(left):
            return lambda case: holds(0, 0)
        if isinstance(left, Literal) or (right, left) in self._slots:
            return self._comparison(_MIRRORED[operator], right, left)
        order = self._slot((left, right), None, 0.0)
        return lambda case: holds(as_number(case[order]), 0)

    def _slot(self, parts: tuple[Expression, ...], subject: Expression | None, constant: Value) -> int:
        slot = self._slots.setdefault(object() if any(map(dice_in, parts)) else parts, len(self.subjects))
        if slot == len(self.subjects):
            self.subjects.append((subject, []))
        self.subjects[slot][1].append(constant)
        return slot


def _keeps_whole(node: Expression) -> bool:
    match node:
        case Literal():
            return as_number(node.value).is_integer()
        case Binary():
            return node.operator not in ("/", "^", "&")
        case Call():
            return node.row.gives(*[COUNT_RANGE] * len(node.arguments)).whole
        case Variable() | Unary() | Visits():
            return True
        case Template() | Form() | BuiltIn():
            return False
        case _:
            assert_never(node)


def _folded(node: Expression) -> Expression:
    if isinstance(node, Unary) and node.operator == "negate" and isinstance(node.operand, Literal):
        return Literal(-as_number(node.operand.value))
    return node


def _numbers_around(constants: list[Value]) -> list[float]:
    """Each constant, and a whole number and a fraction from each interval beside them."""
    points = sorted({0.0, *map(as_number, constants)})
    between = [(low + high) / 2 for low, high in pairwise(points)]
    return sorted({*points, *between, *(floor(each) + 1.0 for each in points), ceil(points[0]) - 1.0})


def _texts_around(constants: list[Value]) -> list[str]:
    texts = [each for each in constants if is_wording(each)]
    return ["", "\U0010ffff", *texts, *(text.strip() + "\x01" for text in texts)]
