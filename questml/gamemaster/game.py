"""The state of a duel, and how names are looked up in it. It is changed only through its journal."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import count

from questml.diagnostics import did_you_mean
from questml.gamemaster.cards import Card
from questml.gamemaster.journal import Journal
from questml.gamemaster.words import name_key

FIRST_LIFE = 20


class Player:
    def __init__(self, name: str, phrase: str) -> None:
        self.name = name
        self.phrase = phrase
        self.life = FIRST_LIFE
        self.mana = 0
        self.val = 0
        self.field: list[Creature] = []  # Oldest first.
        self.namesakes: dict[str, list[Creature]] = defaultdict(list)  # The same, by the key of their card.

    def creature(self, name: str) -> Creature | None:
        """The newest creature of that name that is ready, or else the newest."""
        creatures = self.namesakes[name_key(name)]
        # The ready ones are always the oldest, since a turn readies all and an attack takes the newest.
        ready = bisect_left(creatures, True, key=lambda creature: not creature.ready)
        return creatures[ready - 1 if ready else -1] if creatures else None


@dataclass(eq=False)
class Creature:
    card: Card
    controller: Player
    arrival: int  # Higher for a newer one.
    damage: int = 0
    ready: bool = False
    alive: bool = True


class Game:
    def __init__(self) -> None:
        self.journal = Journal()
        self.players: list[Player] = []
        self.cards: dict[str, Card] = {}
        self.definitions: list[Card] = []  # Oldest first, with those that were replaced.
        self.turn = 0
        self.active: Player | None = None
        self.over = False
        self._arrivals = count()

    def define(self, card: Card) -> None:
        self.journal.put(self.cards, card.key, card)
        self.journal.append(self.definitions, card)

    def summon(self, card: Card, player: Player) -> None:
        creature = Creature(card, player, next(self._arrivals))
        for creatures in (player.field, player.namesakes[card.key]):
            self.journal.append(creatures, creature)

    def remove(self, creature: Creature) -> None:
        self.journal.set(creature, "alive", False)
        for creatures in (creature.controller.field, creature.controller.namesakes[creature.card.key]):
            self.journal.delete(creatures, bisect_left(creatures, creature.arrival, key=lambda each: each.arrival))

    def creatures(self) -> list[Creature]:
        """In player order, and newest first on each field."""
        return [creature for player in self.players for creature in reversed(player.field)]

    def suggest_player(self, name: str) -> str:
        """The end of a message about a player who does not exist."""
        if not self.players:
            return "; list the players in a PLAYERS block first"
        names = [player.name for player in self.players]
        return did_you_mean(name, names) or f"; the players are {', '.join(names[:8])}{' …' if names[8:] else ''}"


def mentioned(phrase: str, players: Iterable[Player]) -> Player | None:
    """The first of the players whose name comes in the phrase."""
    return next((player for player in players if player.phrase in phrase), None)


def controller_of(subject: Player | Creature) -> Player:
    return subject if isinstance(subject, Player) else subject.controller


@lru_cache(maxsize=8)  # The status bar asks at every key, and the largest val takes a noticeable time.
def in_decimal(val: int) -> str:
    """`str` refuses integers of over 4,300 digits, and lifting that would lift it for the whole process."""
    return str(Decimal(val))


def character_of(val: int) -> str | None:
    return chr(val) if 0 <= val <= 0x10FFFF and not 0xD800 <= val <= 0xDFFF else None
