"""The words, numbers and quoted card names of a line."""

import re
import unicodedata
from typing import NamedTuple

from questml.gamemaster.errors import GameError, Place, quoted, syntax_error
from questml.gamemaster.limits import NUMBER_LENGTH

# Word processors curl both marks, each language in its own way.
QUOTES = '"“”„‟«»'
APOSTROPHES = "'’‘"
# Straight quotes pair with each other first, so that a name between them may hold curly ones.
QUOTED = f'"[^"]*"|[{QUOTES}][^{QUOTES}]*[{QUOTES}]'
OPEN_QUOTE = "this quote is never closed; add a second one"

_TOKEN = re.compile(rf"(?P<name>{QUOTED})|(?P<open>[{QUOTES}])|(?P<comment>;)|[^\s;{QUOTES}{APOSTROPHES}]+")
_DIGITS = re.compile("[0-9]+")
_PLAIN = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | {"\N{NO-BREAK SPACE}": " "})


class Token(NamedTuple):
    """A card name without its quotes, or a word in lower case."""

    text: str
    is_name: bool
    place: Place


class Sentence(NamedTuple):
    """A line without its marker and comment. `text` is as it was written."""

    text: str
    tokens: tuple[Token, ...]
    place: Place

    @property
    def names(self) -> list[Token]:
        return [token for token in self.tokens if token.is_name]

    def phrase(self, skip: int = 0) -> str:
        """The words, each between spaces, so that `in` finds whole words in a row. A card name breaks the row."""
        return f" {' '.join(QUOTES[0] if token.is_name else token.text for token in self.tokens[skip:])} "

    def number(self) -> int | None:
        """The first word that is a number."""
        numbers = (read_number(token.text, token.place) for token in self.tokens if not token.is_name)
        return next((number for number in numbers if number is not None), None)


def read_sentence(place: Place, start: int = 0) -> Sentence:
    """Split the line from the offset `start` on."""
    line = place.text
    tokens = []
    end = len(line)
    for found in _TOKEN.finditer(line, start):
        if found["comment"]:
            end = found.start()
            break
        if found["open"]:
            raise syntax_error(OPEN_QUOTE, place.at(found.start()))
        if found["name"]:
            tokens.append(Token(found[0][1:-1], True, place.at(found.start())))
        elif word := found[0].replace(".", "").replace(",", ""):
            tokens.append(Token(name_key(word.casefold()), False, place.at(found.start())))
    return Sentence(line[start:end].strip(), tuple(tokens), tokens[0].place if tokens else place)


def read_number(word: str, place: Place) -> int | None:
    if not _DIGITS.fullmatch(word):
        return None
    if len(word) > NUMBER_LENGTH.most:
        raise GameError(NUMBER_LENGTH.exceeded_by(f"the number {quoted(word)}"), place)
    return int(word)


def name_key(name: str) -> str:
    """The same for names that look alike and were only typed or saved in different ways."""
    return name if name.isascii() else unicodedata.normalize("NFC", name).translate(_PLAIN)


def bare(line: str) -> str:
    """A line that holds no card name, without its comment and outer space."""
    return line.partition(";")[0].strip()
