"""All that the rest of a game depends on, as a value.

A position's memory maps the keys of `core.keys` to values. None means unset.

Copying the whole memory each turn would make a long game slow and its undo huge. So a turn copies only `recent`, the
latest changes, and shares `older` with the positions before it; now and then the two are merged.
"""

from typing import Final

from questml.core.routine import Calls
from questml.engine.offer import Offer
from questml.engine.parts import Medium
from questml.expressions.scope import Settled
from questml.expressions.values import Value
from questml.model.quest import START, Place

Memory = dict[str, Value]

# So many changes are never worth merging.
FEW_CHANGES: Final = 16

NOTHING: Final[Memory] = {}


def merged(older: Settled, recent: Memory) -> Memory:
    """One memory without unset keys, in which states stand in the order in which they became true."""
    memory = older.copy()
    for key, value in recent.items():
        if value is None or value is True:
            memory.pop(key, None)
        if value is not None:
            memory[key] = value
    return memory


class Situation:
    """What a turn starts from. `last` was shown before this visit; `carried` has the default image and music."""

    __slots__ = ("carried", "last", "older", "place", "recent")

    def __init__(
        self, place: Place, last: Place | None, recent: Memory, older: Settled, carried: tuple[Medium, ...]
    ) -> None:
        self.place = place
        self.last = last
        self.recent = recent
        self.older = older
        self.carried = carried


class Position(Situation):
    """A situation with its offers, to keep and to compare. Neither it nor its dictionaries are ever changed.

    The offers belong here because their targets and checks were worked out halfway through the turn, from values that
    may be gone.
    """

    __slots__ = ("offers",)

    def __init__(
        self,
        place: Place,
        last: Place | None,
        recent: Memory,
        older: Settled = NOTHING,
        offers: tuple[Offer, ...] = (),
        carried: tuple[Medium, ...] = (),
    ) -> None:
        super().__init__(place, last, recent, older, carried)
        self.offers = offers

    def get(self, key: str) -> Value:
        memory = self.recent if key in self.recent else self.older
        return memory[key] if key in memory else None  # noqa: SIM401 (a Settled has no get)

    def memory(self) -> Memory:
        return merged(self.older, self.recent)

    def variables(self) -> Memory:
        return {key: value for key, value in self.memory().items() if not key.startswith(" ")}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._whole() == other._whole()

    def __hash__(self) -> int:
        return hash(self._whole())

    def __repr__(self) -> str:
        return f"<Position at {str(self.place)!r} with {self.variables()}>"

    def _whole(self) -> tuple[object, ...]:
        memory = self.memory()
        states = tuple([key for key, value in memory.items() if value is True])
        return self.place, self.last, frozenset(memory.items()), states, self.offers, self.carried


class Entry(Position):
    """A position in mid-turn: the station's code is about to run from `at`, with these `calls` in progress.

    `was_shown` says whether this visit has shown a scene.
    """

    __slots__ = ("at", "calls", "was_shown")

    def __init__(
        self,
        place: Place,
        last: Place | None,
        recent: Memory,
        older: Settled = NOTHING,
        carried: tuple[Medium, ...] = (),
        at: int = 0,
        calls: Calls = (),
        was_shown: bool = False,
    ) -> None:
        super().__init__(place, last, recent, older, (), carried)
        self.at = at
        self.calls = calls
        self.was_shown = was_shown

    def with_recent(self, recent: Memory) -> "Entry":
        return Entry(self.place, self.last, recent, self.older, self.carried, self.at, self.calls, self.was_shown)


BEGINNING: Final = Entry(Place("", START), None, {})
