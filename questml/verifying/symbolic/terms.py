"""Formulas as shared, simplified trees, which are far cheaper to build, slice and bound than the solver's own."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import count
from typing import Any, Literal, assert_never
from weakref import WeakValueDictionary

Sort = Literal["bool", "int", "real"]
_Logic = Literal["not", "and", "if", "<=", ">=", "="]
_Arithmetic = Literal["sum", "max", "min", "*", "/", "quotient", "floor"]
TermKind = Literal["constant", "variable", "function"] | _Logic | _Arithmetic
# An int or a Fraction; in a Bounds, also an infinite float.
Exact = Any
Bounds = tuple[Exact, Exact]
LARGEST_EXACT = 2**53
UNBOUNDED: Bounds = (-math.inf, math.inf)


class Term:
    """Terms that are built alike are the same object. Truth counts as 1 and 0 in `bounds`, which always hold.

    `detail` is the value of a constant, the name of a variable or of a function that is known only to be one, the
    number that a comparison has on its right, or the constant and the factors of a sum.
    """

    __slots__ = ("__weakref__", "bounds", "detail", "kind", "parts", "serial", "sort")

    def __init__(self, kind: TermKind, sort: Sort, parts: tuple["Term", ...], detail: Any, bounds: Bounds) -> None:
        self.kind = kind
        self.sort = sort
        self.parts = parts
        self.detail = detail
        self.bounds = bounds
        self.serial = next(_serials)


_serials = count()
_terms: WeakValueDictionary[object, Term] = WeakValueDictionary()
TRUE, FALSE = (Term("constant", "bool", (), value, (value, value)) for value in (1, 0))


def _term(kind: TermKind, sort: Sort, parts: tuple[Term, ...], detail: Any = None) -> Term:
    term = _terms.get(key := (kind, sort, parts, detail))
    if term is None:
        low, high = bounds = bounds_from(kind, sort, detail, [part.bounds for part in parts])
        if low == high and kind != "constant":
            return constant(low, sort)
        term = _terms[key] = Term(kind, sort, parts, detail, bounds)
    return term


def bounds_from(kind: TermKind, sort: Sort, detail: Any, parts: list[Bounds]) -> Bounds:
    """Those of a term, from those of its parts."""
    try:
        return _bounds_from(kind, sort, detail, parts)
    except OverflowError:  # A number that no float can hold has met an infinity.
        return UNBOUNDED


def _bounds_from(kind: TermKind, sort: Sort, detail: Any, parts: list[Bounds]) -> Bounds:  # noqa: C901
    (low, high), (other_low, other_high) = (parts[0], parts[-1]) if parts else (UNBOUNDED, UNBOUNDED)
    match kind:
        case "constant":
            return detail, detail
        case "sum":
            low = high = detail[0]
            for factor, (least, most) in zip(detail[1], parts, strict=True):
                low, high = (
                    low + factor * (least if factor > 0 else most),
                    high + factor * (most if factor > 0 else least),
                )
            return low, high
        case "not":
            return 1 - high, 1 - low
        case "and" | "min":
            return min(low, other_low), min(high, other_high)
        case "max":
            return max(low, other_low), max(high, other_high)
        case "if":
            if low == high:
                return parts[1 if low else 2]
            return min(parts[1][0], other_low), max(parts[1][1], other_high)
        case "<=":
            return int(high <= detail), int(low <= detail)
        case ">=":
            return int(low >= detail), int(high >= detail)
        case "=":
            return int(low == high == detail), int(low <= detail <= high)
        case "*":
            corners = [one * other if one and other else 0 for one in parts[0] for other in parts[1]]
            return min(corners), max(corners)
        case "floor":
            return floor_of(low), floor_of(high)
        case "/" | "quotient":
            nearest = max(other_low, -other_high, int(kind == "quotient"))
            least, most = (each / Fraction(nearest) if nearest else each * math.inf if each else 0 for each in parts[0])
            least, most = (min(least, 0), max(most, 0)) if other_low >= 0 else (min(least, -most), max(most, -least))
            return (least, most) if kind == "/" else (-floor_of(-least), floor_of(most))
        case "variable" | "function":
            return (0, 1) if sort == "bool" else UNBOUNDED
        case _:
            assert_never(kind)


def floor_of(number: Exact) -> Exact:
    return number if isinstance(number, float) else math.floor(number)


def constant(value: Exact, sort: Sort = "int") -> Term:
    if sort == "bool":
        return TRUE if value else FALSE
    if not isinstance(value, int):
        value = Fraction(value)
        value = int(value) if value.denominator == 1 else value
    return _term("constant", "int" if isinstance(value, int) else "real", (), value)


ZERO, ONE = constant(0), constant(1)


def variable(name: str, sort: Sort, bounds: Bounds = UNBOUNDED) -> Term:
    """A new one each time."""
    return Term("variable", sort, (), name, (0, 1) if sort == "bool" else bounds)


def fresh(like: Term) -> Term:
    return variable(like.detail, like.sort, like.bounds)


def function(name: str, sort: Sort, *arguments: Term) -> Term:
    return _term("function", sort, arguments, name)


def negation(term: Term) -> Term:
    return term.parts[0] if term.kind == "not" else _term("not", "bool", (term,))


def both(one: Term, other: Term) -> Term:
    if one is TRUE or one is other or other is FALSE:
        return other
    if other is TRUE or one is FALSE:
        return one
    if (one.kind == "not" and one.parts[0] is other) or (other.kind == "not" and other.parts[0] is one):
        return FALSE
    return _term("and", "bool", (one, other))


def either(one: Term, other: Term) -> Term:
    return negation(both(negation(one), negation(other)))


def all_of(terms: Iterable[Term]) -> Term:
    """In halves, so that many do not nest deeply."""
    found = [term for term in dict.fromkeys(terms) if term is not TRUE] or [TRUE]
    while len(found) > 1:
        found = [*map(both, found[::2], found[1::2]), *found[len(found) & ~1 :]]
    return found[0]


def any_of(terms: Iterable[Term]) -> Term:
    return negation(all_of(map(negation, terms)))


def conjuncts(term: Term) -> list[Term]:
    found, seen = [term], {term}
    for each in found:
        if each.kind == "and":
            found += (new := [part for part in each.parts if part not in seen])
            seen.update(new)
    return [each for each in found if each.kind != "and"]


def choose(check: Term, then: Term, otherwise: Term) -> Term:
    if check is TRUE or then is otherwise:
        return then
    if check is FALSE:
        return otherwise
    if then.sort == "bool" and then.kind == "constant":
        return either(check, otherwise) if then is TRUE else both(negation(check), otherwise)
    if then.sort == "bool" and otherwise.kind == "constant":
        return either(negation(check), then) if otherwise is TRUE else both(check, then)
    return _term("if", _wider(then, otherwise), (check, then, otherwise))


def as_count(term: Term) -> Term:
    return choose(term, ONE, ZERO) if term.sort == "bool" else term


def _wider(one: Term, other: Term) -> Sort:
    return "real" if other.sort == "real" else one.sort


def weighted(terms: Iterable[tuple[Exact, Term]], offset: Exact = 0) -> Term:
    """The sum of terms, each times a number."""
    factors: dict[Term, Exact] = {}
    for factor, term in terms:
        if term.kind == "constant":
            offset += factor * term.detail
        elif term.kind == "sum":
            offset += factor * term.detail[0]
            for inner, part in zip(term.detail[1], term.parts, strict=True):
                factors[part] = factors.get(part, 0) + factor * inner
        else:
            factors[term] = factors.get(term, 0) + factor
    parts = tuple(sorted([part for part in factors if factors[part]], key=lambda part: part.serial))
    kept = tuple([factors[part] for part in parts])
    if not parts or (kept == (1,) and not offset):
        return parts[0] if parts else constant(offset)
    is_whole = all(each.denominator == 1 for each in (offset, *kept)) and all(part.sort == "int" for part in parts)
    if is_whole:
        return _term("sum", "int", parts, (int(offset), tuple(map(int, kept))))
    return _term("sum", "real", parts, (offset, kept))


def plus(one: Term, other: Term) -> Term:
    return weighted([(1, one), (1, other)])


def minus(one: Term, other: Term) -> Term:
    return weighted([(1, one), (-1, other)])


def split(term: Term) -> tuple[int, Term, Exact]:
    """A sign, a part and an offset that make up a number. Sums that differ only in those two share the part."""
    if term.kind != "sum":
        return (1, ZERO, term.detail) if term.kind == "constant" else (1, term, 0)
    offset, factors = term.detail
    sign = 1 if factors[0] > 0 else -1
    if factors == (sign,):
        return sign, term.parts[0], offset
    return sign, weighted([(sign, term)], -sign * offset), offset


def at_most(one: Term, other: Term) -> Term:
    sign, part, offset = split(minus(one, other))
    if sign > 0:
        return _term("<=", "bool", (part,), math.floor(-offset) if part.sort == "int" else -offset)
    if part.sort == "int":
        return negation(_term("<=", "bool", (part,), math.ceil(offset) - 1))
    return _term(">=", "bool", (part,), offset)


def below(one: Term, other: Term) -> Term:
    return negation(at_most(other, one))


def equal(one: Term, other: Term) -> Term:
    if one.sort == "bool":
        return choose(one, other, negation(other))
    sign, part, offset = split(minus(one, other))
    value = constant(-sign * offset)
    if part.kind == "constant":
        return constant(part is value, "bool")
    if part.kind == "if" and part.parts[1].kind == part.parts[2].kind == "constant":
        return choose(part.parts[0], *(constant(each is value, "bool") for each in part.parts[1:]))
    return FALSE if part.sort == "int" != value.sort else _term("=", "bool", (part,), value.detail)


def greatest(one: Term, other: Term) -> Term:
    if one.bounds[0] >= other.bounds[1] or other.bounds[0] >= one.bounds[1]:
        return one if one.bounds[0] >= other.bounds[1] else other
    return _term("max", _wider(one, other), (one, other))


def least(one: Term, other: Term) -> Term:
    if one.bounds[0] >= other.bounds[1] or other.bounds[0] >= one.bounds[1]:
        return other if one.bounds[0] >= other.bounds[1] else one
    return _term("min", _wider(one, other), (one, other))


def size(term: Term) -> Term:
    return greatest(term, minus(ZERO, term))


def product(one: Term, other: Term) -> Term:
    if other.kind == "constant":
        one, other = other, one
    return weighted([(one.detail, other)]) if one.kind == "constant" else _term("*", _wider(one, other), (one, other))


def ratio(one: Term, other: Term) -> Term:
    """This and the next are 0 where the divisor is."""
    if other.kind == "constant":
        return weighted([(1 / Fraction(other.detail), one)]) if other.detail else ZERO
    return _term("/", "real", (one, other))


def quotient(one: Term, other: Term) -> Term:
    """Of whole numbers, rounded towards 0."""
    if other is ZERO or one.kind == other.kind == "constant":
        return constant(int(ratio(one, other).detail))
    return _term("quotient", "int", (one, other))


def floor(term: Term) -> Term:
    return term if term.sort == "int" else _term("floor", "int", (term,))


def within(term: Term, bounds: Bounds) -> Term:
    if term.sort == "bool":
        return TRUE if bounds[0] != bounds[1] else term if bounds[0] else negation(term)
    low = TRUE if bounds[0] == -math.inf else at_most(constant(bounds[0]), term)
    return both(low, TRUE if bounds[1] == math.inf else at_most(term, constant(bounds[1])))


def below_first(terms: Iterable[Term], known: Mapping[Term, object]) -> Iterator[Term]:
    """All that they are made of, each after its parts. The caller puts each into `known`, which is not entered."""
    waiting = list(terms)
    while waiting:
        if (term := waiting[-1]) in known:
            waiting.pop()
        elif missing := [part for part in term.parts if part not in known]:
            waiting += missing
        else:
            yield waiting.pop()


def subterms(*terms: Term) -> list[Term]:
    found, seen = list(dict.fromkeys(terms)), set(terms)
    for term in found:
        for part in term.parts:
            if part not in seen:
                seen.add(part)
                found.append(part)
    return found


def variables_in(*terms: Term) -> list[Term]:
    return [term for term in subterms(*terms) if term.kind == "variable"]


_BUILDERS: dict[TermKind, Callable[..., Term]] = {
    **{"not": negation, "and": both, "if": choose, "max": greatest, "min": least},
    **{"*": product, "/": ratio, "quotient": quotient, "floor": floor},
}


class Substitution:
    """Puts in for each variable what `value_of` gives, which is asked once."""

    def __init__(self, value_of: Callable[[Term], Term]) -> None:
        self._value_of = value_of
        self._done: dict[Term, Term] = {}

    def __call__(self, whole: Term) -> Term:
        done = self._done
        for term in below_first([whole], done):
            parts = tuple([done[part] for part in term.parts])
            if term.kind == "variable":
                done[term] = self._value_of(term)
            else:
                done[term] = term if parts == term.parts else rebuilt(term, parts)
        return done[whole]


def rebuilt(term: Term, parts: tuple[Term, ...]) -> Term:
    match term.kind:
        case "sum":
            return weighted(zip(term.detail[1], parts, strict=True), term.detail[0])
        case "<=":
            return at_most(parts[0], constant(term.detail))
        case ">=":
            return at_most(constant(term.detail), parts[0])
        case "=":
            return equal(parts[0], constant(term.detail))
        case "function":
            return function(term.detail, term.sort, *parts)
    return _BUILDERS[term.kind](*parts)
