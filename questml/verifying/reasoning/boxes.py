"""What follows for a formula from the least and the greatest value of each variable."""

import math
from fractions import Fraction

from questml.verifying.symbolic import terms
from questml.verifying.symbolic.terms import Bounds, Term

# What is not in it may be anything.
Box = dict[Term, Bounds]

_HOLDS, _FAILS = (1, 1), (0, 0)
_BRANCH_DEPTH, _CHECK_DEPTH = 4, 60
_BRANCH_PARTS, _CHECK_PARTS = 16, 300


class BoxReader:
    """Works out the bounds of terms in a box, which may also bound terms that are no variables."""

    def __init__(self, box: Box, narrowed: Box | None = None) -> None:
        self._box = box
        self._narrowed = narrowed or {}
        self._found: Box = {}
        self._sides: dict[tuple[Term, Bounds], Box | None] = {}
        self._simplified: dict[Term, Term] = {}
        self._parts_left = 0

    def bounds(self, whole: Term) -> Bounds:
        found = self._found
        for term in terms.below_first([whole], found):
            if not term.parts:
                found[term] = self._narrowed.get(term) or self._box.get(term, term.bounds)
                continue
            if term.kind == "if" and found[term.parts[0]] == (0, 1):
                bounds = self._of_branches(term)
            else:
                bounds = terms.bounds_from(term.kind, term.sort, term.detail, [found[part] for part in term.parts])
            found[term] = _shared(bounds, self._narrowed[term]) or bounds if term in self._narrowed else bounds
        return found[whole]

    def _of_branches(self, term: Term) -> Bounds:
        sides = []
        for truth, branch in zip((_HOLDS, _FAILS), term.parts[1:], strict=True):
            if (narrowed := self._side(term.parts[0], truth)) is not None:
                sides.append(self._near(branch, narrowed, _BRANCH_DEPTH))
        return hull(sides[0], sides[-1]) if sides else term.bounds

    def _side(self, check: Term, truth: Bounds) -> Box | None:
        if (check, truth) not in self._sides:
            self._sides[check, truth] = self.where(check, truth, _BRANCH_PARTS)
        return self._sides[check, truth]

    def simplified(self, whole: Term) -> Term:
        """The same within the box."""
        self.bounds(whole)
        done, found = self._simplified, self._found
        for term in terms.below_first([whole], done):
            (low, high), parts = found[term], tuple([done[part] for part in term.parts])
            if low == high and not isinstance(low, float):
                done[term] = terms.constant(low, term.sort)
            elif term.kind in ("max", "min") and (lesser := self._lesser(*term.parts)) is not None:
                done[term] = parts[lesser if term.kind == "min" else 1 - lesser]
            else:
                done[term] = term if parts == term.parts else terms.rebuilt(term, parts)
        return done[whole]

    def _lesser(self, one: Term, other: Term) -> int | None:
        found = self._found
        return 0 if found[one][1] <= found[other][0] else 1 if found[other][1] <= found[one][0] else None

    def change(self, old: Term, new: Term, depth: int = 3 * _BRANCH_DEPTH) -> Bounds:
        """The bounds of `new - old`, where `new` may be made from `old`."""
        if new is old:
            return 0, 0
        if old.sort == "bool":
            (least, most), (low, high) = self.bounds(old), self.bounds(new)
            may_fall = (
                most and terms.Substitution(lambda each: terms.TRUE if each is old else each)(new) is not terms.TRUE
            )
            return low - most if may_fall else max(0, low - most), high - least
        plain = self.bounds(terms.minus(new, old))
        if depth and new.kind in ("max", "min"):
            parts = [self.change(old, part, depth - 2) for part in new.parts]
            return _shared(plain, terms.bounds_from(new.kind, new.sort, None, parts)) or plain
        if depth and new.kind == "if":
            low, high = self.bounds(new.parts[0])
            parts = [self.change(old, part, depth - 2) for part in new.parts[2 - high : 3 - low]]
            return _shared(plain, hull(parts[0], parts[-1])) or plain
        if depth and new.kind == "sum":
            for factor, part in zip(new.detail[1], new.parts, strict=True):
                if factor == 1 and part.parts and old in terms.variables_in(part):
                    parts = [self.change(old, part, depth - 2), self.bounds(terms.minus(new, part))]
                    return _shared(plain, terms.bounds_from("sum", "real", (0, (1, 1)), parts)) or plain
        return plain

    def _near(self, term: Term, narrowed: Box, depth: int) -> Bounds:
        known = narrowed.get(term) or self._found[term]
        if not depth or not term.parts:
            return known
        parts = [self._near(part, narrowed, depth - 1) for part in term.parts]
        return _shared(known, terms.bounds_from(term.kind, term.sort, term.detail, parts)) or known

    def where(self, check: Term, truth: Bounds = _HOLDS, parts: int = _CHECK_PARTS) -> Box | None:
        """The bounds that follow from a check; None if it cannot come out that way."""
        self.bounds(check)
        narrowed: Box = {}
        self._parts_left = parts
        return narrowed if self._narrow(check, truth, narrowed, _CHECK_DEPTH) else None

    def _narrow(self, term: Term, wanted: Bounds, out: Box, depth: int) -> bool:
        old = out.get(term) or self._found[term]
        if term.sort == "int":
            wanted = -terms.floor_of(-wanted[0]), terms.floor_of(wanted[1])
        new, self._parts_left = _shared(old, wanted), self._parts_left - 1
        if new is None or new == old or not depth or self._parts_left < 0:
            return new is not None
        out[term] = new
        if term.kind == "and" and new == _FAILS:
            if len(unsure := [part for part in term.parts if (out.get(part) or self._found[part]) != _HOLDS]) < 2:
                return bool(unsure) and self._narrow(unsure[0], _FAILS, out, depth - 1)
            sides = [side for part in term.parts if self._narrow(part, _FAILS, side := out.copy(), depth - 1)]
            if sides:
                out.update({each: hull(sides[0][each], sides[-1][each]) for each in sides[0] if each in sides[-1]})
            return bool(sides)
        needs = _needs(term, new, [out.get(part) or self._found[part] for part in term.parts])
        return all(self._narrow(part, bounds, out, depth - 1) for part, bounds in needs)


def _needs(term: Term, bounds: Bounds, parts: list[Bounds]) -> list[tuple[Term, Bounds]]:
    """What its parts must be within, for a term to be within these bounds."""
    (low, high), first, number = bounds, term.parts[0] if term.parts else term, term.detail
    gap = int(first.sort == "int")
    match term.kind:
        case "not":
            return [(first, (1 - high, 1 - low))]
        case "and":
            return [(part, _HOLDS) for part in term.parts]
        case "<=":
            return [(first, (-math.inf, number) if low else (number + gap, math.inf))]
        case ">=":
            return [(first, (number, math.inf) if low else (-math.inf, number - gap))]
        case "=":
            least, most = parts[0]
            return [
                (first, (number, number) if low else (least + gap * (least == number), most - gap * (most == number)))
            ]
        case "max" | "min":
            outer = (-math.inf, high) if term.kind == "max" else (low, math.inf)
            return [(part, outer if _shared(parts[1 - at], bounds) else bounds) for at, part in enumerate(term.parts)]
        case "if":
            possible = [at for at in (1, 2) if _shared(parts[at], bounds) and parts[0] != (at - 1, at - 1)]
            return (
                [(first, (2 - at, 2 - at)) for at in possible] + [(term.parts[possible[0]], bounds)]
                if len(possible) == 1
                else []
            )
        case "sum" if len(parts) <= _BRANCH_DEPTH:
            needs = []
            for at, factor in enumerate(number[1]):
                factors = [1, *(-each for each in number[1][:at] + number[1][at + 1 :])]
                rest = terms.bounds_from("sum", "real", (-number[0], factors), [bounds, *parts[:at], *parts[at + 1 :]])
                scale = factor if abs(factor) == 1 else 1 / Fraction(factor)
                needs.append((term.parts[at], terms.bounds_from("sum", "real", (0, [scale]), [rest])))
            return needs
    return []


def _shared(one: Bounds, other: Bounds) -> Bounds | None:
    low, high = max(one[0], other[0]), min(one[1], other[1])
    return (low, high) if low <= high else None


def hull(one: Bounds, other: Bounds) -> Bounds:
    return min(one[0], other[0]), max(one[1], other[1])
