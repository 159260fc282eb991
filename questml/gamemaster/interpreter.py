"""Runs a program line by line, and knows which block each line stands in."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from questml.diagnostics import Source, did_you_mean
from questml.gamemaster.actions import VERBS, act, set_turn, start_turn
from questml.gamemaster.cards import Draft
from questml.gamemaster.effects import Move
from questml.gamemaster.errors import GameError, Place, quoted, syntax_error
from questml.gamemaster.events import Event
from questml.gamemaster.game import Game, Player
from questml.gamemaster.queries import QUERIES, answer
from questml.gamemaster.words import QUOTES, Sentence, bare, read_sentence

_CLOSE_IT = "close the {} block first, with a line of underscores (____)"


class Block(Enum):
    PLAYERS = "PLAYERS"
    CARDS = "CARDS"
    TURN = "TURN"

    @property
    def declares(self) -> bool:
        """Whether the block lists things, and so can hold no action or query."""
        return self is not Block.TURN


class Step(NamedTuple):
    """What one line printed and did. The answer to a query belongs on a line of its own."""

    place: Place
    output: str = ""
    events: Sequence[Event] = ()
    is_query: bool = False


class Interpreter:
    def __init__(self) -> None:
        self.game = Game()
        self.block: Block | None = None
        self.draft: Draft | None = None

    def run(self, source: Source) -> Iterator[Step]:
        """Run a file up to the end of the game, a line for each step that is taken from the iterator."""
        for number in range(1, len(source.line_starts)):
            yield self.run_line(Place(source, number))
            self.game.journal.forget()
            if self.game.over:
                return
        self.close_block()

    def run_line(self, place: Place) -> Step:
        """Run one line, or raise and change nothing.

        Only a faulty card differs. It is found out by the line after it, which stands, while the card is dropped.
        """
        journal, draft = self.game.journal, self.draft
        mark = journal.mark()
        try:
            step = self._dispatch(place)
        except GameError:
            journal.roll_back(mark)
            raise
        if draft and not (self.draft and self.draft.name is draft.name):
            self.game.define(draft.finish())
        return step

    def close_block(self) -> None:
        """What the end of the input does."""
        self.run_line(Place(Source("_")))

    def _dispatch(self, place: Place) -> Step:
        line = place.text.lstrip()
        place = place.at(len(place.text) - len(line))
        move = Move(self.game, place)
        if not bare(line):
            return Step(place)
        if line[0] == "_":
            self._set("block", None)
            self._set("draft", None)
        elif line[0] in "<>":
            if self.block and self.block.declares:
                raise syntax_error(_CLOSE_IT.format(self.block.value), place)
            sentence = read_sentence(place, place.column)
            if line[0] == "<":
                return Step(place, answer(self.game, sentence), is_query=True)
            act(move, sentence)
        elif self.block is Block.CARDS:
            self._read_card_line(place, line)
        elif self.block is Block.PLAYERS:
            self._add_player(read_sentence(place))
        elif self.block is Block.TURN:
            self._start_named_turn(move, read_sentence(place))
        else:
            self._open_block(move, read_sentence(place))
        return Step(place, move.output, move.events)

    def _set(self, attribute: str, value: object) -> None:
        self.game.journal.set(self, attribute, value)

    def _open_block(self, move: Move, sentence: Sentence) -> None:
        block = block_opened_by(sentence)
        if not block:
            cure = (
                _missing_marker(sentence) or self._misplaced(sentence) or did_you_mean(sentence.text, Block.__members__)
            )
            cure = cure or "; the blocks are PLAYERS, CARDS and TURN, and a comment starts with a semicolon"
            raise GameError(f"unknown block {quoted(sentence.text)}{cure}", sentence.place)
        if block is Block.TURN:
            set_turn(move, sentence)
        self._set("block", block)

    def _misplaced(self, sentence: Sentence) -> str:
        if sentence.tokens and sentence.tokens[0].is_name:
            return "; a card is defined inside a CARDS block"
        return "; a player's name starts a turn only inside a TURN block" if self._player_called(sentence) else ""

    def _add_player(self, sentence: Sentence) -> None:
        if sentence.names or not sentence.tokens:
            raise syntax_error("a player's name is one or more words, without quotes", sentence.place)
        self.game.journal.append(self.game.players, Player(sentence.text, sentence.phrase()))

    def _read_card_line(self, place: Place, line: str) -> None:
        if line[0] in QUOTES:
            name, *rest = read_sentence(place).tokens
            if rest:
                raise syntax_error("the name of a card stands alone on its line", rest[0].place)
            self._set("draft", Draft(name))
        elif ":" not in bare(line):
            rule = 'a card is its "Name" in double quotes, then one line for each Key: value'
            is_header = bare(line).split()[0].upper() in Block.__members__
            raise syntax_error(_CLOSE_IT.format("CARDS") if is_header else rule, place)
        elif not self.draft:
            raise syntax_error('a card starts with its "Name" in double quotes, on a line above this one', place)
        else:
            self._set("draft", self.draft.with_line(place))

    def _start_named_turn(self, move: Move, sentence: Sentence) -> None:
        player = self._player_called(sentence)
        if not player:
            cure = f"; {_CLOSE_IT.format('TURN')}" if block_opened_by(sentence) else _missing_marker(sentence)
            cure = cure or self.game.suggest_player(sentence.text)
            raise GameError(f"unknown player {quoted(sentence.text)}{cure}", sentence.place)
        start_turn(move, player)

    def _player_called(self, sentence: Sentence) -> Player | None:
        phrase = sentence.phrase()
        return next((player for player in self.game.players if player.phrase == phrase), None)


def block_opened_by(sentence: Sentence) -> Block | None:
    """The block that a line opens where none is open."""
    match sentence.phrase().split():
        case ["players"]:
            return Block.PLAYERS
        case ["cards"]:
            return Block.CARDS
        case ["turn", *_]:
            return Block.TURN
    return None


def _missing_marker(sentence: Sentence) -> str:
    word = sentence.phrase().strip().partition(" ")[0].capitalize()
    if word in VERBS:
        return '; an action starts with ">"'
    return '; a query starts with "<"' if word in QUERIES and len(sentence.tokens) == 1 else ""
