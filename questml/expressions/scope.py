"""What an expression can ask of the game."""

from questml.expressions.values import Value, as_number


class Scope:
    """The engine fills this in. A name's value is in `recent`, or else in `older`."""

    __slots__ = ("older", "recent")

    recent: dict[str, Value]
    older: dict[str, Value]

    def get(self, key: str) -> Value:
        return self.recent[key] if key in self.recent else self.older.get(key)

    def number(self, key: str) -> float:
        value = self.recent[key] if key in self.recent else self.older.get(key)
        return value if isinstance(value, float) else as_number(value)

    def roll(self, low: int, high: int) -> float:
        raise NotImplementedError

    def true_states(self) -> list[str]:
        raise NotImplementedError

    def built_in(self, name: str, chapter: str) -> Value:
        raise NotImplementedError

    def visits(self, station: str, chapter: str) -> float:
        raise NotImplementedError
