"""The lines that start with `<`, which print the state of the game."""

from collections.abc import Callable, Iterable

from questml.diagnostics import did_you_mean
from questml.gamemaster.cards import Card
from questml.gamemaster.errors import GameError, quoted, syntax_error
from questml.gamemaster.game import Creature, Game, Player, in_decimal, mentioned
from questml.gamemaster.words import Sentence


def answer(game: Game, sentence: Sentence) -> str:
    if not sentence.tokens:
        raise syntax_error("a query needs a word, as in < Life", sentence.place)
    word = sentence.tokens[0].text.capitalize()
    lines: Iterable[str]
    if player := mentioned(sentence.phrase(), game.players):
        lines = _sheet(player)
    elif word in QUERIES and not sentence.tokens[0].is_name:
        lines = QUERIES[word](game)
    else:
        cure = did_you_mean(sentence.text, [*QUERIES, *(player.name for player in game.players)])
        cure = cure or f"; ask for {', '.join(QUERIES)} or the name of a player"
        raise GameError(f"unknown query {quoted(sentence.text)}{cure}", sentence.place)
    return "".join(f"{line}\n" for line in lines)


def _per_player(value: Callable[[Player], object]) -> Callable[[Game], Iterable[str]]:
    return lambda game: (f"{player.name}:  {value(player)}" for player in game.players)


def _names(player: Player) -> list[str]:
    return [f'"{creature.card.name}"' for creature in reversed(player.field)]


def _sheet(player: Player) -> list[str]:
    return [
        player.name,
        f"LIFE  = {player.life}",
        f"FIELD = {', '.join(_names(player))}".rstrip(),
        f"MANA  = {player.mana}",
        f"VAL   = {in_decimal(player.val)}",
        "",
    ]


def _creature_line(creature: Creature) -> str:
    card = creature.card
    state = f"damage {creature.damage} {'ready' if creature.ready else 'not ready'}"
    return f'{creature.controller.name}:  "{card.name}" {card.power}/{card.toughness} {state}'


def _card_line(card: Card) -> str:
    return f'({card.name} . {"CREATURE" if card.is_creature else "SPELL"}<"{card.name}">)'


QUERIES: dict[str, Callable[[Game], Iterable[str]]] = {
    "Life": _per_player(lambda player: player.life),
    "Mana": _per_player(lambda player: player.mana),
    "Val": _per_player(lambda player: in_decimal(player.val)),
    "Field": _per_player(lambda player: f"({' '.join(_names(player))})" if player.field else "NIL"),
    "Creatures": lambda game: map(_creature_line, game.creatures()),
    "Turn": lambda game: [str(game.turn)],
    "Players": lambda game: [*(player.name for player in game.players), ""],
    "Cards": lambda game: [*map(_card_line, reversed(game.definitions)), ""],
}
