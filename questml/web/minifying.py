"""Shorter JavaScript. It is for our own code, which ends each statement with a semicolon and nests no templates."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from string import ascii_letters

from rjsmin import jsmin  # type: ignore[import-untyped]

_TOP_LEVEL_NAME = re.compile(r"^(?:async )?(?:const|let|function|class) ([\w$]+)", re.MULTILINE)
_TOKEN = re.compile(
    r"""
      "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | `(?:\\.|[^`\\])*`
    | (?: (?<=[(,=:\[!&|?{;>]) | (?<=\breturn) ) / (?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[])+ /[a-z]*
    | \.\.\. | [\w$]+ | .
    """,
    re.VERBOSE | re.DOTALL,
)
_PLACEHOLDER = re.compile(r"(?<!\\)\$\{([^}]*)\}")
_WORD = re.compile(r"[\w$]+")
_KEYWORDS = ("as", "do", "if", "in", "of")


@lru_cache(4)
def minified(code: str) -> str:
    """jsmin takes out comments and most white space. Then the top-level names get short ones."""
    tokens = list(_tokens(jsmin(code)))
    uses = Counter(tokens)
    own = sorted(set(_TOP_LEVEL_NAME.findall(code)) - set(_properties(tokens)), key=lambda name: (-uses[name], name))
    unused = (name for pair in product(ascii_letters, repeat=2) if (name := "".join(pair)) not in (*uses, *_KEYWORDS))
    short = dict(zip(own, unused, strict=False)) | {"const": "let"}
    needed = (
        short.get(token, token)
        for before, token, after in zip([" ", *tokens], tokens, [*tokens[1:], " "], strict=False)
        if not (token in (";", ",") and after == "}") and not (token == "," and after == ")")
        if token != "\n" or (_WORD.match(before[-1]) and _WORD.match(after))
    )
    return "".join(needed)


def _tokens(code: str) -> Iterator[str]:
    """What is between the placeholders of a template is one token, which no name or bracket can be taken for."""
    for token in _TOKEN.findall(code):
        if token.startswith("`"):
            *pieces, last = _PLACEHOLDER.split(token)
            for at in range(0, len(pieces), 2):
                yield f"{'}' if at else ''}{pieces[at]}${{"
                yield from _tokens(pieces[at + 1])
            yield f"}}{last}" if pieces else last
        else:
            yield token


def _properties(tokens: list[str]) -> Iterator[str]:
    """The names that may be a property's somewhere: after a dot, or as a key, a shorthand or a method."""
    tokens = ["", *tokens, ""]
    opened = [0]
    for at in range(1, len(tokens) - 1):
        before, token, after = tokens[at - 1 : at + 2]
        if token in ("(", "[", "{"):
            opened.append(at)
        elif token in (")", "]", "}"):
            start = opened.pop()
            if token == ")" and after == "{" and tokens[start - 3 : start - 1] != ["function", " "]:
                yield tokens[start - 1]
        elif before == "." or (tokens[opened[-1]] == "{" and before in ("{", ",") and after in (",", "}", ":", "=")):
            yield token
