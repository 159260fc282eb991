"""Cards, and how the lines of a CARDS block become one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from questml.diagnostics import Diagnostic
from questml.gamemaster.errors import GameError, Place, quoted
from questml.gamemaster.rules_text import Clause, Reach, read_rules_text
from questml.gamemaster.words import Token, bare, name_key, read_number

TYPES = ("creature", "spell")
KEYS = ("Type", "Cost", "Stats", "Effect")

_CURES = {
    "Type": 'write "Type: creature" or "Type: spell"',
    "Cost": 'write a whole number, as in "Cost: 2"',
    "Stats": 'write power and toughness, as in "Stats: 2/3"',
}


@dataclass(frozen=True)
class Card:
    name: str
    is_creature: bool
    cost: int
    power: int
    toughness: int
    clauses: tuple[Clause, ...]

    @cached_property
    def key(self) -> str:
        return name_key(self.name)

    @cached_property
    def has_effect(self) -> bool:
        return any(clause.effect for clause in self.clauses)

    @cached_property
    def targeting_clause(self) -> Clause | None:
        """The first clause that makes the card take a target."""
        return next((each for each in self.clauses if each.effect and each.effect.reach is Reach.TARGET), None)


@dataclass(frozen=True)
class Draft:
    """A card whose lines are still coming. Each of `values` is the place just after the colon of its key."""

    name: Token
    values: Mapping[str, Place] = field(default_factory=dict)
    clauses: tuple[Clause, ...] = ()

    def with_line(self, place: Place) -> Draft:
        """The draft after one more `Key: value` line."""
        written, _, _ = place.text.partition(":")
        key, start = written.strip().capitalize(), len(written) + 1
        if key == "Effect":
            return replace(self, clauses=read_rules_text(place, start))
        return replace(self, values={**self.values, key: place.at(start)}) if key in KEYS else self

    def finish(self) -> Card:
        card_type = self._value("Type").casefold()
        if card_type not in TYPES:
            raise self._bad("Type")
        is_creature = card_type == "creature"
        (cost,) = self._numbers("Cost", 1)
        power, toughness = self._numbers("Stats", 2) if is_creature else (0, 0)
        return Card(self.name.text, is_creature, cost, power, toughness, self.clauses)

    def _value(self, key: str) -> str:
        if key not in self.values:
            raise GameError(f"the card {quoted(self.name.text)} has no {key}; {_CURES[key]}", self.name.place)
        place = self.values[key]
        return bare(place.text[place.column - 1 :])

    def _numbers(self, key: str, count: int) -> list[int]:
        parts = self._value(key).split("/")
        try:
            numbers = [read_number(part.strip(), self.values[key]) for part in parts]
        except GameError as error:
            raise self._bad(key, error.message) from None
        if len(numbers) != count or None in numbers:
            raise self._bad(key)
        return [number for number in numbers if number is not None]

    def _bad(self, key: str, cause: str = "") -> GameError:
        place = self.values[key]
        value = place.at(place.text.index(self._value(key), place.column - 1))
        note = Diagnostic(f"its {key} is given here", value, "note")
        message = f"the card {quoted(self.name.text)} has a bad {key} line; {cause or _CURES[key]}"
        return GameError(message, self.name.place, note)
