"""Text that runs the other way than the language around it. The page has the same rule, in player/direction.js."""

import re

from questml.diagnostics import printable
from questml.languages.tags import Direction

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]")
_BETWEEN_CONTROLS = re.compile("[^\u202a-\u202e\u2066-\u2069]+")


def direction_in(text: str, around: Direction) -> Direction:
    """Among right-to-left text it turns only if all its letters run the other way, and elsewhere if most do."""
    if around == "ltr" and text.isascii():
        return around
    letters = "".join(filter(str.isalpha, text))
    least = 0 if around == "rtl" else len(letters) / 2
    return ("rtl" if len(_RIGHT_TO_LEFT.findall(letters)) > least else "ltr") if letters else around


def printable_in_a_page(text: str) -> str:
    """As `printable`, but the controls of direction stay, since a browser ends their effect with the element."""
    return _BETWEEN_CONTROLS.sub(lambda found: printable(found[0]), text)
