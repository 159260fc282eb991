"""What a page holds of a language. CLDR's rules go in as tables, so every browser prints what the terminal does."""

from questml.languages import Language

# No rule of CLDR for ordinals names a number above 1,000, or divides by one.
_LONGEST_PERIOD = 1000
_BETA_WORDS = ("note", "notePrompt", "tester", "download", "notKept", "betaHelp")


_TERMINAL_WORDS = ("newGame", "quit")


def language_data(language: Language, *, beta: bool = False) -> dict[str, object]:
    needless = _TERMINAL_WORDS if beta else _TERMINAL_WORDS + _BETA_WORDS
    words = {key: text for key, text in language.words.items() if key not in needless}
    return {
        "defaultLabel": language.default_label,
        "weekdays": language.weekdays,
        "list": language.list_patterns,
        "ordinals": _ordinals(language),
        "words": words | {"code": language.tag, "direction": language.direction},
    }


def language_fields(language: Language) -> dict[str, str]:
    """For the marks of page.html."""
    return {"language": language.tag, "direction": language.direction, "noscript": language.words["needsScript"]}


def _ordinals(language: Language) -> tuple[list[str], str, int]:
    """The patterns, a digit for each number from 0 that picks one, and how many of the last digits repeat for ever."""
    each = [language.ordinal_pattern(number) for number in range(3 * _LONGEST_PERIOD + 1)]
    patterns = list(dict.fromkeys(each))
    table = "".join(str(patterns.index(pattern)) for pattern in each)
    late = table[_LONGEST_PERIOD + 1 :]
    period = next(length for length in (1, 10, 100, _LONGEST_PERIOD) if late[length:] == late[:-length])
    while len(table) > period and table[-1] == table[-1 - period]:
        table = table[:-1]
    return patterns, table, period
