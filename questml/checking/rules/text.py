"""Rules on text that was meant to do something, and is shown to the player instead."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import ANYTHING
from questml.checking.context import CheckContext, Finding
from questml.checking.mistyping import is_ql
from questml.diagnostics import nearest
from questml.expressions.functions import CALLABLE
from questml.expressions.values import name_key
from questml.expressions.variations import plain_braces
from questml.formats import format_of
from questml.formats.tracing import group
from questml.model.mentions import locate_text, mentions_in
from questml.model.quest import Chapter
from questml.model.steps import (
    Alternative,
    Choice,
    Content,
    Markup,
    Node,
    Option,
    Setter,
    Variation,
    children,
)

_FUNCTIONS = {"visits", *map(str.lower, CALLABLE)}
# A word in braces, then what can only be an argument.
_CALL = re.compile(r"""\{([A-Za-z]{2,20})\s*[\d(\x00'"‘“][^{}]{0,200}\}""")
_BRACED = re.compile(r"\{([^{}]{1,80})\}")
_BETWEEN_WORDS = re.compile(r"[^\w'’*]")
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


def misspelt_function(context: CheckContext) -> Iterator[Finding]:
    for node, text in context.shared(_texts_with_braces):
        for call in _CALL.finditer(text):
            if (
                (word := call[1]).lower() not in _FUNCTIONS
                and not any(plain_braces(call[0]))
                and not _is_escaped(group(call), node)
            ):
                close = nearest(word, CALLABLE)
                cure = f"did you mean {CALLABLE[close].example}?" if close else "if that is meant, write {{ for {"
                message = f'there is no function "{word}", so this is shown as it stands; {cure}'
                yield Finding(node.location, message, locate_text(node.location, group(call, 1)))


def braced_name(context: CheckContext) -> Iterator[Finding]:
    for node, text in context.shared(_texts_with_braces):
        for braces in _BRACED.finditer(text):
            name = context.survey.names.get(name_key(braces[1]))
            if name and name.is_set and not _is_escaped(group(braces), node):
                message = f"{braces[0]} is shown as it stands; a variable's value is written [{braces[1]}]"
                yield Finding(node.location, message, locate_text(node.location, group(braces)))


def plain_call(context: CheckContext) -> Iterator[Finding]:
    for node, text in context.shared(_texts_with_braces):
        for start, end in plain_braces(text):
            if not _is_escaped(opening := text[start:end], node):
                word = opening[1:].strip().lower()
                example = (
                    CALLABLE[word].example if word in CALLABLE else "{= [a] + 1}" if word == "=" else f"{{{word} a|b}}"
                )
                cure = f"complete it, as in {example}, or write {{{{ for {{"
                message = f"these braces are no whole call, so they are shown as they stand; {cure}"
                yield Finding(node.location, message, locate_text(node.location, opening))


def _texts_with_braces(context: CheckContext) -> Iterator[tuple[Node, str]]:
    suspects = {name for name, chapter in context.survey.chapters.items() if _may_have_braces(chapter)}
    kinds: tuple[type[Node], ...] = (Markup, Choice, Option, Setter)
    for station, node in chain.from_iterable(context.all(kind) for kind in kinds) if suspects else ():
        if station.chapter.name in suspects and _has_brace(node):
            yield from ((node, text) for text in mentions_in(node.location.source).prose(node.location))


def _has_brace(node: Node) -> bool:
    """In its own words, or in a part of one of its variations."""
    return any(
        isinstance(each, Variation | Alternative) and _has_brace(each)
        if isinstance(each, Node)
        else "{" in outline(each)
        for each in children(node)
    )


def _may_have_braces(chapter: Chapter) -> bool:
    return "{" in chapter.source.text and format_of(chapter.source) in ("ql", "qml")


def _is_escaped(braces: str, node: Node) -> bool:
    """An escaped brace is written with more than one character."""
    brace = locate_text(node.location, braces[:1])
    return brace.end.offset - brace.offset != 1


def star_in_word(context: CheckContext) -> Iterator[Finding]:
    contents = [each.content for _, each in context.all(Markup)] + [each.label for _, each in context.all(Choice)]
    contents += [each.label for _, each in context.all(Option)]
    for content in contents:
        for before, style, after in zip(content, content[1:], content[2:], strict=False):
            if isinstance(style, Markup) and style.kind in ("emphasis", "strong") and is_ql(style.location):
                start, inside, end = _words(before).rstrip("*")[-1:], _words(style), _words(after)[:1]
                is_product = start.isdigit() and end.isdigit()
                edges = (start, inside.lstrip("*")[:1], inside[-1:], end.replace("*", "a"))
                if all(map(_is_in_word, edges)) and (is_product or _BETWEEN_WORDS.search(inside)):
                    cause = (
                        "this star pairs with one inside another word, so both vanish and the text between is styled"
                    )
                    yield Finding(style.location, f"{cause}; write \\* to show a star")


def _words(part: Content) -> str:
    if isinstance(part, Markup):
        return "".join(map(_words, part.content)) or " "
    return " " if isinstance(part, Node) else outline(part).replace(ANYTHING, "0")


def _is_in_word(character: str) -> bool:
    """In a script that puts no spaces between words, any style starts and ends between two letters."""
    return character.isalnum() and not unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
