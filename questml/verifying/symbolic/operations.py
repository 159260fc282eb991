"""What the operations that stay within a routine do to a path. `execution` has those that move play."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Protocol

from questml.analysis.values.shapes import fits, shape_of
from questml.core import operations as ops
from questml.core.keys import ALL_VISITS, MAXIMUM, MINIMUM
from questml.core.program import Program
from questml.core.routine import Routine
from questml.diagnostics import Location
from questml.expressions.nodes import Expression, written_key
from questml.expressions.values import LARGEST, name_key
from questml.verifying.symbolic import terms, values
from questml.verifying.symbolic.formulas import Surroundings, Translation, perhaps, unknown_value
from questml.verifying.symbolic.memory import FLAG, LAST, SHOWN, MemoryLayout, original_key
from questml.verifying.symbolic.paths import CodePath, Offers
from questml.verifying.symbolic.steps import ERROR, LOST, CodeStep, OfferedMove, OpenCall, Sighting, TakenMove
from questml.verifying.symbolic.terms import FALSE, ONE, TRUE, Term, both, constant, negation
from questml.verifying.symbolic.values import Cases

Keys = list[tuple[Term, str | None]]


class Builder(Protocol):
    """What the code of one step needs to know of the whole."""

    program: Program
    layout: MemoryLayout

    has_unlisted_names: bool

    def depend_on(self, key: str) -> None: ...
    def ask_for(self, key: str) -> None: ...
    def is_asked_for(self, key: str) -> bool: ...
    def note_unlisted_names(self) -> None: ...
    def has_read(self, routine: Routine) -> bool: ...
    def all_keys(self) -> list[str]: ...
    def frame_number(self, calls: tuple[OpenCall, ...]) -> int: ...


class StepWriter:
    """Writes into a step what its code does. `rolls` is where dice are noted, and `move` the one that is being made."""

    def __init__(self, builder: Builder, step: CodeStep, start: dict[str, Cases]) -> None:
        self.builder = builder
        self.program = builder.program
        self.layout = builder.layout
        self.step = step
        self.rolls = step.rolls
        self.move: TakenMove | None = None
        self._start = start

    def held(self, key: str) -> Cases:
        if key in self._start:
            return self._start[key]
        if self.step.start is None:
            return self.layout.unset(key)
        self.builder.depend_on(original_key(key))
        return self.layout.held(key)

    def steer_by(self, path: CodePath, keys: Sequence[str]) -> None:
        """A target or a name is made of these keys."""
        raise NotImplementedError

    def read(self, path: CodePath, key: str) -> Cases:
        return path.written.get(key) or self.held(key)

    def write(self, path: CodePath, key: str, value: Cases, when: Term = TRUE) -> None:
        if when is FALSE:
            return
        if self.layout.kind(key) == "number":
            value = values.numeric(values.number_of(value))
        path.written[key] = value if when is TRUE else values.branched(when, value, self.read(path, key))

    def sight(self, subject: Hashable, path: CodePath, check: Term, location: Location | None) -> None:
        if (check := both(path.guard, check)) is not FALSE:
            self.step.sightings.append(Sighting(subject, check, location, self.move))

    def stop(self, subject: str, path: CodePath, location: Location, check: Term = TRUE) -> None:
        """Where the check holds, the turn fails or cannot be followed."""
        if check is not FALSE:
            self.sight(subject, path, check, location)
            path.require(negation(check))

    def translation(self, path: CodePath, routine: Routine) -> Translation:
        def names() -> list[str] | None:
            keys = [key for key in self.builder.all_keys() if not key.startswith(" ")]
            return None if self.builder.has_unlisted_names else keys

        def read(key: str) -> Cases:
            self.builder.ask_for(key)
            return self.read(path, key)

        steers = partial(self.steer_by, path)
        return Translation(Surroundings(self.program, self.layout, routine, path.place, read, steers, names))

    @contextmanager
    def working_out(self, path: CodePath, routine: Routine, op: ops.Operation) -> Iterator[Translation]:
        yield (translation := self.translation(path, routine))
        self.rolls += [(both(path.guard, when), face) for when, face in translation.rolls]
        if translation.faults:
            self.stop(ERROR, path, op.origin.location, terms.any_of(translation.faults))

    def keys(self, translation: Translation, name: Expression) -> Keys:
        if (key := written_key(name)) is not None:
            return [(TRUE, key)]
        return [(guard, text if text is None else name_key(text)) for guard, text in translation.texts(name)]

    def work_out(self, translation: Translation, op: ops.SetOp) -> tuple[Keys, Cases]:
        keys = self.keys(translation, op.name)
        if op.kind == "state":
            return keys, values.logical(translation.check(op.value), None)
        return keys, translation.string(op.value) if op.kind == "string" else translation.value(op.value)

    def store(self, path: CodePath, translation: Translation, op: ops.SetOp, keys: Keys, value: Cases) -> None:
        given = [(MINIMUM, op.minimum), (MAXIMUM, op.maximum)] if op.kind == "number" else []
        bounds = [(prefix, translation.number(bound)) for prefix, bound in given if bound is not None]
        number = translation.checked(values.number_of(value), op.value) if op.kind == "number" else None
        for when, key in keys:
            if key is None:
                self._scramble(path, shape_of(op.name), when)
                continue
            for prefix, bound in bounds:
                limited = terms.greatest(terms.least(bound, constant(LARGEST)), constant(-LARGEST))
                self.write(path, prefix + key, values.numeric(limited), when)
            self.write(path, key, value if number is None else values.numeric(self._bounded(path, key, number)), when)

    def _bounded(self, path: CodePath, key: str, number: Term) -> Term:
        if not self.layout.ranges.is_bounded(key):
            return number
        low, high = (values.number_of(self.read(path, prefix + key)) for prefix in (MINIMUM, MAXIMUM))
        return terms.least(terms.greatest(number, low), high)

    def _scramble(self, path: CodePath, shape: str, when: Term) -> None:
        """Any name of this shape may have been given anything."""
        for key in self.builder.all_keys():
            name = key.removeprefix(MINIMUM).removeprefix(MAXIMUM)
            if not name.startswith(" ") and fits(shape, name):
                self.write(path, key, self.layout.anything(key, unknown_value()), both(when, perhaps()))
        self.builder.note_unlisted_names()

    def forget(self, path: CodePath) -> None:
        for key in self.builder.all_keys():
            if key == original_key(key) and key != LAST and not key.startswith(FLAG):
                path.written[key] = self.layout.unset(key)
        path.calls = ()

    def offer(self, path: CodePath, routine: Routine, at: int, op: ops.OfferOp) -> None:
        with self.working_out(path, routine, op) as translation:
            targets = [(TRUE, "")] if op.target is None else translation.texts(op.target)
            keys: Keys = [(TRUE, None)] if op.input_name is None else self.keys(translation, op.input_name)
            for each in filter(None, (op.classes, op.label)):
                translation.show(each)
        if op.input_name is not None:
            self.stop(LOST, path, op.origin.location, terms.any_of([when for when, key in keys if key is None]))
        if op.kind != "greyed":
            moves = {
                OfferedMove(routine, at, path.calls, target, key): both(one, other)
                for one, target in targets
                for other, key in keys
            }
            add_offers(path, moves)

    def visit_keys(self) -> tuple[str, ...]:
        """What a call keeps of its caller's visit."""
        return (LAST, SHOWN) if self.builder.is_asked_for(LAST) else ()

    def count_visit(self, path: CodePath, routine: Routine) -> None:
        for key in filter(self.builder.is_asked_for, (routine.visits_key, ALL_VISITS)):
            self.write(path, key, values.numeric(terms.plus(values.number_of(self.read(path, key)), ONE)))

    def begin_visit(self, path: CodePath, routine: Routine) -> None:
        if self.builder.is_asked_for(LAST):
            self.write(path, LAST, values.known(path.place), values.truth_of(self.read(path, SHOWN)))
            self.write(path, SHOWN, values.known(None))
        path.place = routine.place


def offer_op(move: OfferedMove) -> ops.OfferOp:
    op = move.routine.code[move.at]
    assert isinstance(op, ops.OfferOp)
    return op


def of_kind(offers: Offers, kind: str) -> Offers:
    return {move: guard for move, guard in offers.items() if offer_op(move).kind == kind and guard is not FALSE}


def add_offers(path: CodePath, offers: Offers) -> None:
    """Only the first fallback of a menu counts."""
    is_first = (
        negation(terms.any_of(of_kind(path.offers, "fallback").values())) if of_kind(offers, "fallback") else TRUE
    )
    for move, guard in offers.items():
        counts = both(guard, is_first) if offer_op(move).kind == "fallback" else guard
        path.offers[move] = terms.either(path.offers.get(move, FALSE), counts)
