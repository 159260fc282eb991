"""Between the engine's memory of a game and the slots of a packed position."""

from typing import Any

from questml.core.keys import ALL_VISITS, MAXIMUM, MINIMUM, VISITS
from questml.engine.position import Memory, Situation, merged
from questml.verifying.reduction.dependencies import DependencyReader
from questml.verifying.reduction.facts import ORDER
from questml.verifying.search.packing import BitAllocator, BitSlot

# Whether a turn forgot all that was before, and the pattern that it left in each slot that it set.
Changes = tuple[bool, frozenset[tuple[BitSlot, int]]]


class BitSlots(dict[str, BitSlot | None]):
    """The slot of each key, made when it first comes up; None for a key that never matters.

    `unheard_of` has the keys that play has set, or looked for among its own, and that no operation accounts for.
    """

    def __init__(self, layout: BitAllocator, reader: DependencyReader) -> None:
        self._layout = layout
        self._facts = reader.facts
        self._ordered = reader.ordered
        self._ranges = reader.ranges
        self._written: set[str] = set()
        self.unheard_of: dict[str, None] = {}

    def __missing__(self, key: str) -> BitSlot | None:
        if key.startswith(" "):
            self._account_for(key)
        facts = self._facts.about(key)
        questions = [question for question, _ in self._facts.questions(facts)]
        slot = self[key] = BitSlot(self._layout, facts, questions) if facts else None
        return slot

    def _account_for(self, key: str) -> None:
        if not (key in (ORDER, ALL_VISITS) or key.startswith((VISITS, MINIMUM, MAXIMUM)) or self._ranges.is_set(key)):
            self.unheard_of[key] = None

    def mask(self, facts: int) -> int:
        """The bits of all that these facts are about."""
        return sum(slot.mask for slot in self.values() if slot and slot.facts & facts)

    def changes(self, position: Situation, facts: int) -> Changes:
        """What a turn that began on a PackedMemory has done to what these facts are about."""
        older: Any = position.older
        has_forgotten = not isinstance(older, PackedMemory)
        written: dict[str, Any] = merged(older, position.recent) if has_forgotten else position.recent
        if not self._written.issuperset(written):
            for key in sorted(written.keys() - self._written):
                self._account_for(key)
            self._written.update(written)
        if (order := self[ORDER]) and order.facts & facts:
            states = {key: value for key, value in written.items() if self._ordered.overlapping(key)}
            if states:
                before: Memory = dict.fromkeys(() if has_forgotten else older[ORDER] or (), True)
                after = tuple(key for key, value in merged(before, states).items() if value is True)
                written = {**written, ORDER: after or None}
        return has_forgotten, frozenset(
            [
                (slot, slot.pattern(value))
                for key, value in written.items()
                if (slot := self[key]) and slot.facts & facts
            ]
        )


class PackedMemory:
    """Serves the engine as the `older` part of a position, and notes in `reads` which slots it is asked for.

    A turn does the same at every position that has the same in those slots. None among them stands for all.
    """

    __slots__ = ("_slots", "packed", "reads")

    def __init__(self, packed: int, slots: BitSlots, reads: dict[BitSlot | None, None]) -> None:
        self.packed = packed
        self._slots = slots
        self.reads = reads

    def __getitem__(self, key: str) -> Any:
        if (slot := self._slots[key]) is None:
            return None
        self.reads[slot] = None
        return slot.values[self.packed & slot.mask]

    def __contains__(self, key: str) -> bool:
        if (slot := self._slots[key]) is None:
            return False
        self.reads[slot] = None
        return self.packed & slot.mask != 0

    def __len__(self) -> int:
        return len(self.copy())

    def copy(self) -> Memory:
        self.reads[None] = None
        keys = [*(self[ORDER] or ()), *(key for key in self._slots if key != ORDER)]
        return {key: value for key in keys if (value := self[key]) is not None}
