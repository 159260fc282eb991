"""What a name or an expression may come to: a few cases, of which exactly one applies."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from questml.expressions.values import LARGEST, Value, as_number, is_true
from questml.model.quest import Place
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.terms import FALSE, TRUE, ZERO, Term, both, choose, either, negation

MOST_CASES = 64


class KnownValue(NamedTuple):
    """Anything but a number. Only the last station is ever a Place."""

    value: str | bool | Place | None


class NumberValue(NamedTuple):
    """Where it is 0, it may also be unset."""

    number: Term


class UnknownValue(NamedTuple):
    """Any value, such as typed text. Each has its own identity, below 0. It `is_wording` if it spells no number."""

    identity: Term
    number: Term
    is_wording: Term


ValueCase = KnownValue | NumberValue | UnknownValue
Cases = tuple[tuple[Term, ValueCase], ...]


def exact_number(number: float) -> Term:
    """All that is infinite is too large, and nothing more matters of it but its order."""
    return terms.constant(max(-(10**309), min(number, 10**309)))


def only(case: ValueCase) -> Cases:
    return ((TRUE, case),)


def known(value: Value | Place) -> Cases:
    return only(NumberValue(exact_number(value)) if isinstance(value, float) else KnownValue(value))


def numeric(number: Term) -> Cases:
    return only(NumberValue(number))


def logical(check: Term, otherwise: bool | None = False) -> Cases:
    return gathered([(check, KnownValue(True)), (negation(check), KnownValue(otherwise))])


def gathered(cases: Iterable[tuple[Term, ValueCase]]) -> Cases:
    """With one case for each known value, one for all numbers and one for all that is unknown."""
    found: dict[object, tuple[Term, ValueCase]] = {}
    for guard, case in cases:
        if guard is FALSE:
            continue
        key = case if isinstance(case, KnownValue) else type(case)
        if key not in found:
            found[key] = guard, case
            continue
        earlier_guard, earlier = found[key]
        if not isinstance(case, KnownValue) and not isinstance(earlier, KnownValue):
            case = type(case)(*(choose(earlier_guard, *pair) for pair in zip(earlier, case, strict=True)))
        found[key] = either(earlier_guard, guard), case
    return tuple(found.values()) if len(found) > 1 else tuple((TRUE, case) for _, case in found.values())


def under(guard: Term, cases: Cases) -> Iterator[tuple[Term, ValueCase]]:
    return ((both(guard, own), case) for own, case in cases)


def branched(check: Term, then: Cases, otherwise: Cases) -> Cases:
    return then if then == otherwise else gathered([*under(check, then), *under(negation(check), otherwise)])


def folded(cases: Cases, term_of: Callable[[ValueCase], Term]) -> Term:
    result = term_of(cases[-1][1]) if cases else ZERO
    for guard, case in cases[-2::-1]:
        result = choose(guard, term_of(case), result)
    return result


def number_in(case: ValueCase) -> Term:
    if isinstance(case, KnownValue):
        return ZERO if isinstance(case.value, Place) else exact_number(as_number(case.value))
    return case.number


def number_of(cases: Cases) -> Term:
    return folded(cases, number_in)


def truth_of(cases: Cases) -> Term:
    def truth(case: ValueCase) -> Term:
        if isinstance(case, KnownValue):
            return TRUE if isinstance(case.value, Place) or is_true(case.value) else FALSE
        is_not_zero = negation(terms.equal(case.number, ZERO))
        if isinstance(case, NumberValue):
            return is_not_zero
        return choose(case.is_wording, terms.function("is true", "bool", case.identity), is_not_zero)

    return terms.any_of([both(guard, truth(case)) for guard, case in cases])


def listed(cases: Cases) -> list[tuple[Term, ValueCase]]:
    """With a case for each number that it may be, where those are few."""
    found: list[tuple[Term, ValueCase]] = []
    for guard, case in cases:
        numbers = _numbers(case.number) if isinstance(case, NumberValue) else None
        if numbers is None or isinstance(case, KnownValue):
            found.append((guard, case))
        else:
            found += [(both(guard, terms.equal(case.number, each)), NumberValue(each)) for each in numbers]
    return [(guard, case) for guard, case in found if guard is not FALSE]


def _numbers(number: Term) -> list[Term] | None:
    leaves, waiting, steps = dict[Term, None](), [number], 0
    while waiting and (steps := steps + 1) < 4 * MOST_CASES:
        if (term := waiting.pop()).kind == "if":
            waiting += term.parts[1:]
        elif term.sort == "int" and term.bounds[1] - term.bounds[0] < MOST_CASES:
            leaves.update(dict.fromkeys(map(terms.constant, range(term.bounds[0], term.bounds[1] + 1))))
        elif term.kind == "constant":
            leaves[term] = None
        else:
            return None
    return None if waiting or len(leaves) > MOST_CASES else list(leaves)


def is_concrete(case: ValueCase) -> bool:
    if isinstance(case, NumberValue):
        return case.number.kind == "constant" and abs(case.number.detail) <= LARGEST
    return isinstance(case, KnownValue)


def concrete(case: ValueCase) -> Value:
    if isinstance(case, KnownValue):
        return str(case.value) if isinstance(case.value, Place) else case.value
    return float(case.number.detail)
