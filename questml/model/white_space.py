"""How white space collapses. It is XML's white space, so a no-break space stays."""

import re

_RUN = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_RUN_IN_LINE = re.compile(r"[ \t\r]+")


def collapse(text: str) -> str:
    return _RUN.sub(" ", text) if "\n" in text or "  " in text or "\t" in text or "\r" in text else text


def collapse_poem(text: str) -> str:
    """Line ends stay, and take the white space around them."""
    return _RUN_IN_LINE.sub(" ", text).replace(" \n", "\n").replace("\n ", "\n")
