"""The setters of a choice that add a written number, applied to a packed position one by one.

Played with the rest of the move, a choice that changes four numbers would be new for every combination of them.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import takewhile
from typing import cast

from questml.analysis.values.value_ranges import counting_terms
from questml.core.keys import MAXIMUM, MINIMUM
from questml.core.operations import SetOp, WaitOp, expressions_in
from questml.engine.actions import perform
from questml.engine.clock import stopped_clock
from questml.engine.compiling import ActionCompiler
from questml.engine.dice import SuppliedDice
from questml.engine.position import Position
from questml.engine.run import Run
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Literal, Unary, Variable, written_key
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
        compiler = ActionCompiler(way.offer.chapter, "", traced=False)
        self._action = compiler.compile(way.offer.routine, [setter, WaitOp(setter.origin)])[0]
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


def increments_of(way: OfferClass, version: Version) -> list[Increment]:
    """Those that cannot fail, whose number matters afterwards, and that the choice's other setters have no part in."""
    op = way.offer.op
    if op.target is None or op.then is None:
        return []
    code = takewhile(lambda each: isinstance(each, SetOp), way.offer.routine.code[op.then :])
    setters = [(written_key(each.name), each) for each in code if isinstance(each, SetOp)]
    mentions = Counter(key for key, _ in setters)
    for node in (node for _, setter in setters for each in expressions_in(setter) for node in nodes.walk(each)):
        if not isinstance(node, Literal | Binary | Unary):
            mentions[node.key if isinstance(node, Variable) else None] += 1
    return [
        Increment(key, setter, way, version)
        for key, setter in setters
        if key and mentions[key] == 2 and not mentions[None] and _adds_a_written_number(setter)
        if (slot := version.slots[key]) and slot.facts & way.ahead
        if not (version.liveness.reader.acts(setter.value) or version.liveness.ranges.is_large(setter.value))
    ]


def _adds_a_written_number(setter: SetOp) -> bool:
    terms = counting_terms(setter)
    return (
        bool(terms) and all(isinstance(each, Literal) for each, _ in terms) and not (setter.minimum or setter.maximum)
    )
