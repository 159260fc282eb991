"""Where no space goes between two lines or two texts. The page has the same rule for texts, in engine/spacing.js."""

import re
from collections.abc import Iterable
from functools import cache

INDENT = "\u3000"  # The ideographic space, with which a Chinese or Japanese paragraph starts.

# Han, kana and Bopomofo with their punctuation, and the full-width forms. Korean has spaces.
_UNSPACED = (
    "[\u2e80-\u312f\u3190-\u31ff\u3220-\u325f\u3280-\u9fff\uf900-\ufaff\ufe10-\ufe1f\ufe30-\ufe6f\uff01-\uff9f"
    "\U0001b000-\U0001b16f\U00020000-\U0003ffff\U000e0100-\U000e01ef]"
)
# Marks that those scripts share with others. What stands beyond them decides.
_SHARED = "“”‘’…‥—―·"
_CLOSING = r"[、。，．！？：；）」』】〉》]|(?![»›”’](?:\.\.|…))[.,;:!?)\]}…»›”’،؛؟۔।]++(?![^\W_])"
_LINE_END = re.compile(r"(?<![ \t\r\n])[ \t\r]*+\n[ \t\r\n]*+")
_MOST_LOOKED_AT = 400
_LAST_LOOKED_AT = 99


@cache
def _unspaced() -> re.Pattern[str]:
    """It takes some milliseconds to compile."""
    return re.compile(_UNSPACED)


@cache
def _closing() -> re.Pattern[str]:
    return re.compile(_CLOSING)


def has_unspaced_script(text: str) -> bool:
    return not text.isascii() and max(text) >= "\u2e80" and _unspaced().search(text) is not None


def starts_with_closing(text: str) -> bool:
    """Whether it starts with punctuation that belongs to the words before, as `...and` and `.5` do not."""
    return not text[:1].isalnum() and _closing().match(text) is not None


def needs_space(before: str, after: str) -> bool:
    """Between two texts of a scene."""
    if after[:1].isascii() and after[:1].isalnum():
        return True
    edges = _edges(before, after)
    return not (starts_with_closing(after) or (edges and all(map(has_unspaced_script, edges))))


def _edges(before: str, after: str) -> str:
    return before[-_LAST_LOOKED_AT:].rstrip(_SHARED)[-1:] + after.lstrip(_SHARED)[:1]


def joined_lines(text: str, before: str = "", after: str = "") -> str:
    """Written text without the line ends that stand between Chinese or Japanese. `before` and `after` are around it."""
    whole = before + text + after
    if "\n" not in text or not has_unspaced_script(whole):
        return text

    def kept(line_end: re.Match[str]) -> str:
        start, end = (len(before) + each for each in line_end.span())
        left = _is_unspaced_from(reversed(whole[max(start - _MOST_LOOKED_AT, 0) : start]), "]}", "[{")
        right = _is_unspaced_from(whole[end : end + _MOST_LOOKED_AT], "[{", "]}")
        return "" if True in (left, right) and False not in (left, right) else line_end[0]

    return _LINE_END.sub(kept, text)


def _is_unspaced_from(characters: Iterable[str], entering: str, leaving: str) -> bool | None:
    """The nearest character outside placeholders and variations decides. None if nothing tells."""
    depth, guess = 0, None
    for character in characters:
        if character in entering + leaving:
            depth = max(depth + (1 if character in entering else -1), 0)
        elif depth:
            guess = guess or has_unspaced_script(character) or None
        elif character == "\n":
            break
        elif character not in _SHARED + "| \t\r":
            return has_unspaced_script(character)
    return guess


def stripped(text: str) -> str:
    """Without white space at either end, except for an ideographic indent."""
    bare = text.strip()
    if not bare or INDENT not in text:
        return bare
    blank = text[: len(text) - len(text.lstrip())]
    return blank[len(blank.rstrip(INDENT)) :] + bare


def differs_only_in_spaces(old: str, new: str) -> bool:
    """Whether a line is what the first release, which put a space at every joint, would show for the new one."""
    old, new, at = old.replace(INDENT, ""), new.replace(INDENT, ""), 0
    for index, character in enumerate(old):
        if new.startswith(character, at):
            at += 1
        elif character != " " or not _may_be_needless(old[:index], old[index + 1 :]):
            return False
    return at == len(new)


def _may_be_needless(before: str, after: str) -> bool:
    return starts_with_closing(after) or has_unspaced_script(_edges(before, after))
