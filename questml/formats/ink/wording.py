"""Messages about a story in ink's terms. A cure in QL's spelling would mislead: there, `<-` is a return."""

import re

from questml.diagnostics import Location

_PHRASES = {
    r"return with <-, which may name where to go next": "return with ->->, which may name where to go next",
    r"return with <-": "return with ->->",
    r"no <- can be reached": "no ->-> can be reached",
    r"end the game with ===": "end the game with -> END",
    r"come here with <->, or leave with ->.*": "come here with -> name ->, or leave with ->",
    r"inside a call": "inside a tunnel",
    r"leaves a call": "leaves a tunnel",
    r"this call never": "this tunnel never",
    r"a \+ option without a check, or a \* without a label": "a + choice without a condition, or a fallback (* ->)",
    r"option without a label": "fallback choice",
    r"this \{if …\}": "this conditional text",
    r"this \{(?:first|cycle|shuffle) …\}": "this sequence",
    r"the mark\b": "the label",
    r"use \[(\w+)\] in a check or a text": r"use {\1} in a condition or a text",
}


def worded_for(location: Location | None, message: str) -> str:
    """Any other format's messages stay as they are."""
    if location and location.source.format == "ink":
        for pattern, phrase in _PHRASES.items():
            message = re.sub(pattern, phrase, message)
    return message
