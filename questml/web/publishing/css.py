"""What publishing must know of the CSS in a quest's classes and embeds."""

from collections.abc import Iterator
from typing import Any

import tinycss2  # type: ignore[import-untyped]

from questml.analysis.values.shapes import ANYTHING, NUMBER, UNSET, VISITED

# CSS would read a Windows path's backslash as an escape, and forbids the marks of computed parts. These stand in.
_STAND_INS = {ord(mark): 0x10FF00 + at for at, mark in enumerate(("\\", ANYTHING, NUMBER, UNSET, VISITED))}
_RESTORED = {stand_in: mark for mark, stand_in in _STAND_INS.items()}


def urls_in(css: str) -> list[str]:
    """As they are written, which is how the page reads them."""
    line = css.translate(_STAND_INS | str.maketrans("\n\r\f", "   "))
    urls = []
    for token in _tokens(line):
        if token.type == "url":
            urls.append(token.value)
        elif token.type == "function" and token.lower_name == "url":
            urls += [each.value for each in token.arguments if each.type == "string"]
        elif token.type == "error" and token.kind == "bad-url":
            # Old browsers took a name with spaces but no quotes.
            urls.append(line[token.source_column - 1 + len("url(") :].partition(")")[0])
    return [url.translate(_RESTORED) for url in urls]


def keywords_in(css: str) -> set[str]:
    """The names of its properties and its keyword values, in lower case."""
    return {token.lower_value for token in _tokens(css) if token.type == "ident"}


def _tokens(css: str) -> Iterator[Any]:
    waiting = tinycss2.parse_component_value_list(css)[::-1]
    while waiting:
        yield (token := waiting.pop())
        waiting += reversed(getattr(token, "arguments", ()))
