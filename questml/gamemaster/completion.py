"""What can be typed next at the prompt."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from questml.diagnostics import Source, printable
from questml.gamemaster.actions import VERBS
from questml.gamemaster.cards import KEYS, TYPES, Card
from questml.gamemaster.errors import GameError, Place
from questml.gamemaster.game import Game
from questml.gamemaster.interpreter import Block, Interpreter, block_opened_by
from questml.gamemaster.queries import QUERIES
from questml.gamemaster.repl import COMMANDS
from questml.gamemaster.words import QUOTED, read_sentence

# Each text that may be typed, with a note for the menu.
Offers = dict[str, str]

_VERB = re.compile(r">\s*(\w+)\s")


def block_after(block: Block | None, lines: Iterable[str]) -> Block | None:
    """The block that will be open once these lines have run."""
    for line in lines:
        if line.lstrip().startswith("_"):
            block = None
        elif not block:
            with suppress(GameError):
                block = block_opened_by(read_sentence(Place(Source(line))))
    return block


class GameCompleter(Completer):
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        game = self._interpreter.game
        block = block_after(self._interpreter.block, document.lines[: document.cursor_position_row])
        line = document.current_line_before_cursor.lstrip()
        if block and block.declares:
            yield from _matching(line, _card_lines(line) if block is Block.CARDS else {})
        elif verb := _VERB.match(line):
            yield from _arguments(game, verb[1].capitalize(), line[verb.end() :])
        elif line.startswith(">"):
            yield from _matching(line[1:].lstrip(), dict.fromkeys(VERBS, ""))
        elif line.startswith("<"):
            yield from _matching(line[1:].lstrip(), dict.fromkeys(QUERIES, "") | _players(game))
        else:
            yield from _line_starts(game, block, line)


def _line_starts(game: Game, block: Block | None, typed: str) -> Iterator[Completion]:
    """Also puts the marker before a verb or query that was begun without it."""
    openers = _players(game) | {"____": "close the block"} if block else dict.fromkeys(Block.__members__, "block")
    yield from _matching(typed, openers)
    yield from _matching(typed, dict.fromkeys(VERBS, "action"), marker="> ")
    yield from _matching(typed, dict.fromkeys(QUERIES, "query"), marker="< ")
    yield from _matching(typed, COMMANDS)


def _card_lines(typed: str) -> Offers:
    if typed.casefold().startswith("type:"):
        return {f"Type: {card_type}": "" for card_type in TYPES}
    return {f"{key}: ": "" for key in KEYS} | {"____": "close the block"}


def _arguments(game: Game, verb: str, typed: str) -> Iterator[Completion]:
    *before, rest = re.split(QUOTED, typed)
    cards = {f'"{card.name}"': _summary(card) for card in _cards_for(game, verb, is_first=not before)}
    if ";" in rest:
        return
    if '"' in rest:
        yield from _matching(rest[rest.index('"') :], cards)
        return
    takes_player = verb in ("Start", "Attack") or (before and verb in ("Cast", "Activate", "Trigger"))
    offers = cards | (_players(game) if takes_player else {})
    # A name may have several words, so the longest end of the line that begins one counts.
    for word in re.finditer(r"(?<!\S)(?=\S|$)", rest):
        if (word.start() or not before) and (found := list(_matching(rest[word.start() :], offers))):
            yield from found
            return


def _cards_for(game: Game, verb: str, is_first: bool) -> list[Card]:
    if verb in ("Attack", "Combat") or (verb in ("Cast", "Activate", "Trigger") and not is_first):
        return [creature.card for creature in game.creatures()]
    cards = list(game.cards.values()) if is_first else []
    if verb in ("Activate", "Trigger"):
        return [card for card in cards if card.is_creature and card.has_effect]
    return [card for card in cards if verb == "Cast" or (verb == "Summon" and card.is_creature)]


def _summary(card: Card) -> str:
    kind = f"{card.power}/{card.toughness}" if card.is_creature else "spell"
    return "; ".join([f"{kind}, cost {card.cost}", *(clause.text for clause in card.clauses if clause.effect)])


def _players(game: Game) -> Offers:
    return {player.name: "player" for player in game.players}


def _matching(typed: str, offers: Offers, marker: str = "") -> Iterator[Completion]:
    """The offers that begin as typed, in any case, and with or without their opening quote."""
    start = typed.casefold()
    for text, note in offers.items():
        if text.casefold().startswith((start, f'"{start}')):
            yield Completion(marker + text, -len(typed), printable(marker + text), printable(note))
