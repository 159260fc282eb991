"""What each variable can hold and each template can print, in any order of play. It errs on the side of more."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from math import prod
from typing import assert_never

from questml.analysis.stations import SurveyedStation, Use, kind_of, name_set_by, written_text
from questml.analysis.values.shapes import ANYTHING, NUMBER, UNSET, VISITED, ShapeIndex, fits, is_exact, is_open
from questml.expressions.intervals import ANY_NUMBER, TRUTH_RANGE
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
    operands,
)
from questml.expressions.operators import ARITHMETIC
from questml.expressions.values import Fault, as_number, as_text, checked, name_key, whole
from questml.model.steps import Declaration, Node, Setter

Shapes = frozenset[str]

_ANYTHING, _NUMBER, _UNSET, _VISITED = (frozenset([each]) for each in (ANYTHING, NUMBER, UNSET, VISITED))
_TRUTH = frozenset(["true", UNSET])
# Past these, the answer is a wildcard. They bound the work for each expression, and the stack.
_MOST_SHAPES = 256
_LONGEST = 1000
_DEEPEST = 60


class PossibleStrings:
    """Answers on demand, and remembers. `guests` are the stations that may run as an include of another."""

    def __init__(
        self, stations: Iterable[SurveyedStation], guests: Collection[SurveyedStation], declared: Iterable[Declaration]
    ) -> None:
        self.written_setters: dict[str, list[Use]] = defaultdict(list)
        self.computed_setters: dict[str, list[Use]] = defaultdict(list)
        holders: list[tuple[SurveyedStation | None, Sequence[Node]]] = [(None, [each.setter for each in declared])]
        for station, nodes in holders + [(each, each.nodes) for each in stations]:
            for node in nodes:
                if (name := name_set_by(node)) is None:
                    continue
                if (text := written_text(name)) is not None:
                    self.written_setters[name_key(text)].append(Use(station, node, name))
                else:
                    self.computed_setters[name_key(outline(name))].append(Use(station, node, name, written=False))
        self._outlines = ShapeIndex(self.computed_setters)
        self._guests = guests
        self._held: dict[str, Shapes] = {}
        self._printed: dict[int, Shapes] = {}
        self._has_bounds: dict[str, bool] = {}
        self._depth = 0
        self._asked_where = 0

    def held(self, key: str) -> Shapes:
        """What the variable prints, UNSET included."""
        if key not in self._held:
            uses = self.possible_setters(key)
            # This is the answer for as long as it is being worked out, so a variable that feeds on itself gets it.
            self._held[key] = _NUMBER if all(kind_of(use) == "number" for use in uses) else _ANYTHING
            asked_where = self._asked_where
            values = {self.stored(use) for use in uses if use.written or self._may_name(use, key)}
            self._held[key], self._asked_where = _UNSET.union(*values), asked_where
        return self._held[key]

    def held_while_set(self, key: str) -> Shapes:
        """A string that copies an unset name holds a 0 of its own."""
        copies = (self.stored(use) for use in self.possible_setters(key) if kind_of(use) == "string")
        return self.held(key) if any(UNSET in each for each in copies) else self.held(key) - _UNSET

    def possible_setters(self, key: str) -> list[Use]:
        """Those that write this name, and those whose computed name has its outline."""
        computed = [use for each in self._outlines.fitting(key) for use in self.computed_setters[each]]
        return [*self.written_setters.get(key, ()), *computed]

    def has_bounds(self, key: str) -> bool:
        if key not in self._has_bounds:
            setters = (use.node for use in self.possible_setters(key))
            self._has_bounds[key] = any(isinstance(each, Setter) and (each.minimum or each.maximum) for each in setters)
        return self._has_bounds[key]

    def stored(self, use: Use) -> Shapes:
        """What one setter or input may store."""
        if not isinstance(setter := use.node, Setter):
            return _ANYTHING
        if setter.kind == "state":
            return _TRUTH
        if setter.kind == "string":
            shapes = self.printed(setter.value, use.station)
            return shapes if len(shapes) <= _MOST_SHAPES else _ANYTHING
        given = (each for each in (setter.value, setter.minimum, setter.maximum) if each is not None)
        return frozenset().union(*(self._computed(float, [each], use.station) for each in given))

    def keys(self, name: Expression, station: SurveyedStation | None) -> Shapes:
        """What a computed name may come to, as names are compared."""
        shapes = self.printed(name, station)
        return frozenset(map(name_key, shapes if len(shapes) <= _MOST_SHAPES else [outline(name)]))

    def printed(self, node: Expression, station: SurveyedStation | None) -> Shapes:
        """What an expression prints when it stands in this station. Equal questions get the very same set."""
        if shapes := self._printed.get(id(node)):
            return shapes
        if self._depth > _DEEPEST:
            return _ANYTHING
        self._depth, asked_where = self._depth + 1, self._asked_where
        shapes = self._work_out(node, station)
        self._depth -= 1
        if asked_where == self._asked_where:
            self._printed[id(node)] = shapes
        return shapes

    def _work_out(self, node: Expression, station: SurveyedStation | None) -> Shapes:
        match node:
            case Literal():
                return frozenset([as_text(node.value)])
            case Variable():
                return self._variable(node, station)
            case Template(parts):
                return _joined([self.printed(part, station) for part in parts])
            case Form():
                return self._form(node, station)
            case BuiltIn():
                return self._built_in(node.name, station)
            case Call():
                return self._call(node, station)
            case Visits():
                return _NUMBER
            case Unary() | Binary():
                return self._operation(node, station)
            case _:
                assert_never(node)

    def _operation(self, node: Unary | Binary, station: SurveyedStation | None) -> Shapes:
        match node.operator:
            case "&":
                return _joined([self.printed(each, station) for each in operands(node)])
            case "+" | "-" | "*" | "/" | "\\" | "mod" | "^" as operator:
                return self._computed(ARITHMETIC[operator], operands(node), station)
            case "negate" | "plus" as sign:
                return self._computed(float.__neg__ if sign == "negate" else float, operands(node), station)
            case "=" | "<>" | "<" | ">" | "<=" | ">=" | "not" | "and" | "or" | "xor":
                return _TRUTH
            case other:
                assert_never(other)

    def _variable(self, node: Variable, station: SurveyedStation | None) -> Shapes:
        if node.key is not None:
            return self.held(node.key)
        keys = self.keys(node.name, station)
        if any(map(is_open, keys)):
            return _ANYTHING
        return frozenset().union(*(self.held(key.replace(UNSET, "0")) for key in keys))

    def _form(self, node: Form, station: SurveyedStation | None) -> Shapes:
        key = node.whole.key
        return (self.printed(node.whole, station) if key is None else self.held_while_set(key)) | self.printed(
            node.meaning, station
        )

    def _built_in(self, name: str, station: SurveyedStation | None) -> Shapes:
        if name == "qmlStation":
            self._asked_where += 1
            if station is None or station.authored.includes:
                return _VISITED
            return frozenset([station.authored.id, VISITED] if station in self._guests else [station.authored.id])
        return {"qmlLastStation": _VISITED, "qmlSeconds": _NUMBER, "qmlMinutes": _NUMBER}.get(name, _ANYTHING)

    def _call(self, node: Call, station: SurveyedStation | None) -> Shapes:
        row, compute = node.row, node.row.compute
        if row.form == "branch":
            branches = [self.printed(each, station) for each in node.arguments[1:]]
            return branches[0] | (branches[1] if branches[1:] else {""})
        if row.text_use == "case" and compute:
            return frozenset(str(compute(shape)) for shape in self.printed(node.arguments[0], station))
        widest = row.gives(*[ANY_NUMBER] * len(node.arguments))
        if widest is TRUTH_RANGE:
            return _TRUTH
        otherwise = _NUMBER if widest.texts == frozenset() else _ANYTHING
        is_listable = row.form in ("values", "die") and not row.lengthens
        if not (is_listable and (arguments := self._combinations(node.arguments, station))):
            return otherwise
        if compute is None:
            return _rolled([as_number(bound) for pair in arguments for bound in pair])
        return _results(lambda *each: as_text(compute(*each)), arguments, otherwise)

    def _computed(
        self, compute: Callable[..., float], numbers: Iterable[Expression], station: SurveyedStation | None
    ) -> Shapes:
        def result(*texts: str) -> str:
            return as_text(checked(compute(*map(as_number, texts))))

        return _results(result, self._combinations(numbers, station), _NUMBER) or _NUMBER

    def _combinations(self, nodes: Iterable[Expression], station: SurveyedStation | None) -> list[tuple[str, ...]]:
        """Every way in which these can print together; none if they cannot be listed."""
        options = [self.printed(node, station) for node in nodes]
        # The text "true" counts as 0 and the state as 1, and a shape does not tell them apart.
        if prod(map(len, options)) > _MOST_SHAPES or any("true" in each or any(map(is_open, each)) for each in options):
            return []
        return list(product(*([shape.replace(UNSET, "0") for shape in each] for each in options)))

    def _may_name(self, use: Use, key: str) -> bool:
        return any(
            each == key if is_exact(each) else fits(each, key) for each in self.keys(use.expression, use.station)
        )


def outline(template: Expression) -> str:
    """A template's shape if nothing is known of its placeholders."""
    parts = template.parts if isinstance(template, Template) else (template,)
    return "".join(as_text(part.value) if isinstance(part, Literal) else ANYTHING for part in parts)


def _joined(parts: list[Shapes]) -> Shapes:
    if len(parts) == 1:
        return parts[0]
    joined = frozenset([""])
    for part in parts:
        endings = part if len(joined) * len(part) <= _MOST_SHAPES else _ANYTHING
        joined = frozenset(start + ending for start in joined for ending in endings)
        if max(map(len, joined)) > _LONGEST:
            return _ANYTHING
    return joined


def _rolled(bounds: list[float]) -> Shapes:
    low, high = min(bounds), max(bounds)
    if not high - low < _MOST_SHAPES or abs(low) > 1e15:
        return _NUMBER
    return frozenset(map(str, range(whole(low), whole(high) + 1)))


def _results(compute: Callable[..., str], combinations: list[tuple[str, ...]], otherwise: Shapes) -> Shapes:
    try:
        return frozenset(compute(*each) for each in combinations)
    except Fault:
        return otherwise
