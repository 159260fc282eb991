"""The first setters of a choice or an option that add a written number, applied to a packed position one by one.

Played with the rest of the move, a choice that changes four numbers would be new for every combination of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from questml.analysis.values.value_ranges import counting_terms
from questml.core.keys import MAXIMUM, MINIMUM
from questml.core.operations import BranchOp, Operation, SetOp, WaitOp, expressions_in
from questml.engine.actions import Action, perform
from questml.engine.clock import stopped_clock
from questml.engine.compiling import ActionCompiler
from questml.engine.dice import SuppliedDice
from questml.engine.offer import Offer
from questml.engine.position import Position
from questml.engine.run import Run
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Literal, Template, Unary, Variable, written_key
from questml.verifying.reduction.liveness import is_hidden
from questml.verifying.search.memory import PackedMemory
from questml.verifying.search.version import OfferClass, Version


class Increment:
    """`slots` are those of the number and its bounds. `flips` has the bits that change, by those under `mask`."""

    def __init__(self, key: str, setter: SetOp, way: OfferClass, version: Version) -> None:
        self.key = key
        self.slots = [slot for each in (key, MINIMUM + key, MAXIMUM + key) if (slot := version.slots[each])]
        self.flips: dict[int, int] = {}
        self._way = way
        self._version = version
        self._action = _compiled([setter], way.offer)
        self.fill_mask()

    def fill_mask(self) -> None:
        self.mask = sum(slot.mask for slot in self.slots)

    def applied(self, packed: int, ranges: Mapping[str, tuple[float, float]]) -> int | None:
        """None if the number leaves the range seen so far: only the whole turn tells whether a scene shows it."""
        self.fill_mask()
        if (content := packed & self.mask) not in self.flips:
            start = Position(self._way.place, None, {}, PackedMemory(packed, self._version.slots, {}))
            perform(self._action, run := Run(self._version.engine.program, start, SuppliedDice(()), stopped_clock))
            number = cast(float, run.recent[self.key])
            if self.key not in ranges or not ranges[self.key][0] <= number <= ranges[self.key][1]:
                return None
            self.flips[content] = self.slots[0].pattern(number) ^ packed & self.slots[0].mask
        return packed ^ self.flips[content]


def split_off_increments(way: OfferClass, version: Version) -> tuple[list[Increment], OfferClass]:
    """The increments, and the rest of the move. They go first, so no other setter before one may have a part in it."""
    offer, mentioned = way.offer, set[str]()
    increments: list[Increment] = []
    steps: list[Operation] = []
    opening, then = steps, None
    for op, following in _plain_steps(version.slice.code_of(offer.routine), offer.op.then):
        keys = _keys_in(op) if isinstance(op, SetOp) else []
        passed_over = BranchOp(op.origin, None, len(steps) + 1, traced=op.traced)
        if isinstance(op, SetOp) and keys[0] not in mentioned and _is_increment(keys[0], op, way, version):
            increments.append(Increment(keys[0], op, way, version))
            steps.append(passed_over)
            opening, then = steps.copy(), following
        else:
            mentioned.update(keys)
            steps.append(op if keys else passed_over)
    if not increments:
        return [], way
    rest = Offer(replace(offer.op, then=then), offer.routine, offer.target, None, "", (), "", offer.calls)
    counted = [each.key for each in increments]
    return increments, replace(way, offer=rest, opening=_compiled(opening, offer), counted=counted)


def _plain_steps(code: Sequence[Operation], at: int | None) -> Iterator[tuple[Operation, int]]:
    """The plain setters, and the places of what was sliced away, each with the index that follows it."""
    while at is not None:
        op = code[at]
        if isinstance(op, BranchOp) and op.check is None:
            yield op, (at := op.otherwise)
        elif isinstance(op, SetOp) and _keys_in(op):
            yield op, (at := at + 1)
        else:
            return


def _keys_in(setter: SetOp) -> list[str]:
    """Its own, and those that it reads. None at all if it needs more than variables with written names."""
    keys = [written_key(setter.name)]
    for node in (node for each in expressions_in(setter) for node in nodes.walk(each)):
        if not isinstance(node, Literal | Binary | Unary | Template):
            keys.append(node.key if isinstance(node, Variable) else None)
    return [] if None in keys else cast(list[str], keys)


def _is_increment(key: str, setter: SetOp, way: OfferClass, version: Version) -> bool:
    """Whether it adds a written number, cannot fail, and matters."""
    terms, liveness = counting_terms(setter), version.liveness
    if not terms or setter.minimum or setter.maximum or not all(isinstance(each, Literal) for each, _ in terms):
        return False
    if is_hidden(setter) or liveness.reader.acts(setter.value) or liveness.ranges.is_large(setter.value):
        return False
    return bool((slot := version.slots[key]) and slot.facts & way.ahead)


def _compiled(steps: Sequence[Operation], offer: Offer) -> Action:
    code = [*steps, WaitOp(offer.op.origin)]
    return ActionCompiler(offer.chapter, "", traced=True).compile(offer.routine, code)[0]
