"""How white space collapses. It is XML's white space, so a no-break space stays."""

import re

_SPACES = re.compile("  +")
_RUN_IN_LINE = re.compile(r"[ \t\r]+")


def collapse(text: str) -> str:
    text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ")
    return _SPACES.sub(" ", text) if "  " in text else text


def collapse_poem(text: str) -> str:
    """Line ends stay, and take the white space around them."""
    return _RUN_IN_LINE.sub(" ", text).replace(" \n", "\n").replace("\n ", "\n")
