"""What to show on a terminal whose encoding lacks a character."""

import unicodedata

from wcwidth import wcwidth

# The player's own marks, and a word processor's punctuation.
_GROUPS = {
    ">": "▸›",
    "^": "↑",
    "v": "↓",
    "|": "│",
    "+": "┌┐┬└┘┴├┤┼",
    "*": "•",
    ".": "…",
    "-": "─–—",
    '"': "“”„",
    "'": "‘’",
}
_LOOKALIKES = {mark: plain for plain, marks in _GROUPS.items() for mark in marks}


def encodable(text: str, encoding: str) -> str:
    """The text in characters that the encoding has. It stays as wide as it was, so that rows still line up."""
    if _has(encoding, text):
        return text
    return "".join(each if _has(encoding, each) else _lookalike(each) for each in text)


def _has(encoding: str, text: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeError:
        return False
    return True


def _lookalike(character: str) -> str:
    letter = unicodedata.normalize("NFD", character)[0]  # Without its accents.
    return _LOOKALIKES.get(character) or (letter if letter.isascii() else "?" * wcwidth(character))
