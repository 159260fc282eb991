"""What an expression can ask of the game."""

from typing import Protocol

from questml.expressions.values import Value, as_number
from questml.languages import Language


class Settled(Protocol):
    """Values that a turn only reads, none of which is None. A search brings its own kind, so this is not `dict`."""

    def __contains__(self, key: str, /) -> bool: ...
    def __getitem__(self, key: str, /) -> Value: ...
    def __len__(self) -> int: ...
    def copy(self) -> dict[str, Value]: ...


class Scope:
    """The engine fills this in. A name's value is in `recent`, or else in `older`."""

    __slots__ = ("older", "recent")

    recent: dict[str, Value]
    older: Settled

    def get(self, key: str) -> Value:
        if key in self.recent:
            return self.recent[key]
        return self.older[key] if key in self.older else None  # noqa: SIM401 (a Settled has no get)

    def number(self, key: str) -> float:
        value = self.recent.get(key) or self.get(key)
        return value if isinstance(value, float) else as_number(value)

    def roll(self, low: int, high: int) -> float:
        raise NotImplementedError

    def true_states(self) -> list[str]:
        raise NotImplementedError

    def label(self, key: str) -> str:
        """What a declaration calls this name for players, if anything."""
        raise NotImplementedError

    def language(self) -> Language:
        """That of the chapter that is running."""
        raise NotImplementedError

    def built_in(self, name: str, chapter: str) -> Value:
        raise NotImplementedError

    def visits(self, station: str, chapter: str) -> float:
        raise NotImplementedError
