"""Changes that can be taken back, at a cost that does not grow with the size of the game."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

_Item = TypeVar("_Item")


class Journal:
    """Makes changes, and keeps for each the way to reverse it."""

    def __init__(self) -> None:
        self._reversals: list[Callable[[], object]] = []

    def mark(self) -> int:
        """The present moment, for `roll_back`. It moves on only when something changes."""
        return len(self._reversals)

    def roll_back(self, mark: int) -> None:
        while len(self._reversals) > mark:
            self._reversals.pop()()

    def forget(self) -> None:
        """Make all changes so far final. Earlier marks become void."""
        self._reversals.clear()

    def set(self, owner: object, attribute: str, value: object) -> None:
        old = getattr(owner, attribute)
        if old != value:
            self._reversals.append(partial(setattr, owner, attribute, old))
            setattr(owner, attribute, value)

    def put(self, table: dict[str, _Item], key: str, value: _Item) -> None:
        self._reversals.append(partial(table.update, {key: table[key]}) if key in table else partial(table.pop, key))
        table[key] = value

    def append(self, items: list[_Item], item: _Item) -> None:
        self._reversals.append(items.pop)
        items.append(item)

    def delete(self, items: list[_Item], index: int) -> None:
        self._reversals.append(partial(items.insert, index, items.pop(index)))
