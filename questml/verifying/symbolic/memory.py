"""The variables that stand for a game's memory, and the memory as formulas over them."""

from collections import defaultdict
from typing import Literal

from questml.analysis.values.value_ranges import ValueRanges
from questml.core.keys import MAXIMUM, MINIMUM
from questml.core.operations import SetOp
from questml.expressions import nodes
from questml.expressions.values import LARGEST
from questml.verifying.symbolic import terms, values
from questml.verifying.symbolic.steps import UNKNOWN
from questml.verifying.symbolic.terms import ZERO, Term, constant, equal
from questml.verifying.symbolic.values import Cases, KnownValue, NumberValue, UnknownValue, ValueCase

# Keys beside those of `core.keys`: the last station, whether this visit has shown a scene, and flags of other kinds.
LAST = " last"
FLAG = " flag "
SHOWN = f"{FLAG}shown"
# Stands for the list of keys, which grows too.
ALL_KEYS = " keys"
_SAVED = " saved "
_MOST_TEXTS = 200
_FALSE = nodes.Literal(False)


def saved_key(frame: int, key: str) -> str:
    """Where the call with this number keeps the old value of a key."""
    return f"{_SAVED}{frame} {key}"


def original_key(key: str) -> str:
    return key.split(" ", 3)[3] if key.startswith(_SAVED) else key


class MemoryLayout:
    """A state is one variable, and so is a number. All else is a tag and a number.

    Tag 0 is a number, tags above it are the known values of the key, and those below are identities of unknown ones.
    A key has only the cases that were stored in it so far. When it gains one, it is noted as `revised`, and formulas
    that have read it must be made again. A `closed` key takes any further text as an unknown value.
    """

    def __init__(self, ranges: ValueRanges) -> None:
        self.ranges = ranges
        self.variables: dict[str, tuple[Term, ...]] = {}
        self.key_of: dict[Term, str] = {}
        self.revised: set[str] = set()
        self.closed: set[str] = set()
        self._others: dict[str, set[type]] = defaultdict(set)
        self._kinds: dict[str, str] = {}
        self._texts: dict[str, dict[KnownValue, int]] = defaultdict(lambda: {KnownValue(None): 1})
        self._held: dict[str, Cases] = {}

    def kind(self, key: str) -> str:
        if key not in self._kinds:
            self.revised.add(ALL_KEYS)
            kind = self._kinds[key] = self._kind(original_key(key))
            named = key.removeprefix(MINIMUM).removeprefix(MAXIMUM)
            number: terms.Sort = "int" if self.ranges.held(original_key(named)).whole else "real"
            sorts: dict[str, tuple[terms.Sort, ...]] = {"state": ("bool",), "number": (number,), "any": ("int", number)}
            self.variables[key] = tuple(terms.variable(key, sort) for sort in sorts.get(kind, ()))
            self.key_of.update(dict.fromkeys(self.variables[key], key))
        return self._kinds[key]

    def _kind(self, key: str) -> Literal["state", "number", "any", "unset"]:
        if key.startswith(" "):
            return "any" if key == LAST else "state" if key.startswith(FLAG) else "number"
        writers = self.ranges.writers_of(key)
        kinds = {op.kind if isinstance(op, SetOp) else "string" for op in writers}
        if kinds <= {"state"}:
            return "state" if kinds else "unset"
        is_number = all(isinstance(op, SetOp) and (op.kind == "number" or self._unsets(op)) for op in writers)
        return "number" if is_number else "any"

    def _unsets(self, op: SetOp) -> bool:
        return op.kind == "state" and op.value == _FALSE

    def unset(self, key: str) -> Cases:
        """No number gets past the bound that is not set."""
        if key.startswith((MINIMUM, MAXIMUM)):
            return values.known(-LARGEST if key.startswith(MINIMUM) else LARGEST)
        return values.known(0.0 if self.kind(key) == "number" else None)

    def held(self, key: str) -> Cases:
        """In terms of its variables."""
        if key not in self._held:
            self._held[key] = self._decoded(key, self.variables_of(key))
        return self._held[key]

    def variables_of(self, key: str) -> tuple[Term, ...]:
        self.kind(key)
        return self.variables[key]

    def anything(self, key: str, unknown: UnknownValue) -> Cases:
        """Any value that this key can take."""
        if self.kind(key) == "any":
            return values.only(unknown)
        return self._decoded(key, tuple(terms.variable(UNKNOWN, each.sort) for each in self.variables[key]))

    def _decoded(self, key: str, parts: tuple[Term, ...]) -> Cases:
        if (kind := self.kind(key)) == "unset":
            return values.known(None)
        if kind != "any":
            return values.logical(parts[0], None) if kind == "state" else values.numeric(parts[0])
        (tag, number), texts = parts, self._texts[original_key(key)]
        cases: list[tuple[Term, ValueCase]] = [(equal(tag, constant(at)), text) for text, at in texts.items() if at > 1]
        if NumberValue in self._others[original_key(key)]:
            cases.append((equal(tag, ZERO), NumberValue(number)))
        if UnknownValue in self._others[original_key(key)]:
            cases.append((terms.below(tag, ZERO), UnknownValue(tag, number, terms.function("is wording", "bool", tag))))
        return values.gathered([*cases, (terms.negation(terms.any_of(guard for guard, _ in cases)), KnownValue(None))])

    def encoded(self, key: str, value: Cases) -> tuple[Term, ...]:
        """What each of its variables becomes."""
        if (kind := self.kind(key)) in ("state", "unset"):
            return (values.truth_of(value),) if kind == "state" else ()
        number = values.number_of(value)
        if self.variables[key][-1].sort == "int":
            number = terms.floor(number)  # It is whole, though it may have been worked out from fractions.
        return (number,) if kind == "number" else (values.folded(value, lambda case: self._tag(key, case)), number)

    def _tag(self, key: str, case: ValueCase) -> Term:
        texts, others = self._texts[key := original_key(key)], self._others[key]
        if isinstance(case, KnownValue) and (case in texts or (len(texts) < _MOST_TEXTS and key not in self.closed)):
            if case not in texts:
                texts[case] = len(texts) + 1
                self._revise(key)
            return constant(texts[case])
        if (kind := NumberValue if isinstance(case, NumberValue) else UnknownValue) not in others:
            others.add(kind)
            self._revise(key)
        if isinstance(case, KnownValue):
            return terms.least(terms.function(f"identity of {case.value!r}", "int"), constant(-1))
        return ZERO if isinstance(case, NumberValue) else terms.least(case.identity, constant(-1))

    def _revise(self, key: str) -> None:
        self.revised.add(key)
        self._held = {each: held for each, held in self._held.items() if original_key(each) != key}
