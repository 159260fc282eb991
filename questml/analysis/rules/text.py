"""Rules on text that was meant to do something, and is shown to the player instead."""

import re
from collections.abc import Iterator
from itertools import chain

from questml.analysis.review import Finding, Review
from questml.analysis.sites import Site
from questml.analysis.strings import outline
from questml.diagnostics import Location, nearest
from questml.expressions.functions import CALLABLE
from questml.expressions.values import name_key
from questml.formats import format_of
from questml.model.quest import Chapter
from questml.model.steps import Choice, Content, Markup, Node, Setter, expressions_of

_FUNCTIONS = {"visits", *map(str.lower, CALLABLE)}
# A word in braces, then what can only be an argument.
_CALL = re.compile(r"""\{([A-Za-z]{2,20})\s*[\d(\x00'"‘“][^{}]{0,200}\}""")
_BRACED = re.compile(r"\{([^{}]{1,80})\}")
_SIGN = re.compile(r"-->|->>|==>|[_%$]")
_STEP = re.compile(r"\s+(?P<sign>-->|->>|==>|[_%$])(?P<space>\s*)(?P<name>\w[^=?]*)")


def misspelt_function(review: Review) -> Iterator[Finding]:
    for node, text in _texts_with_braces(review):
        for call in _CALL.finditer(text):
            if (word := call[1]).lower() not in _FUNCTIONS and not _is_escaped("{" + word, node):
                close = nearest(word, CALLABLE)
                cure = f"did you mean {CALLABLE[close].example}?" if close else "if that is meant, write {{ for {"
                message = f'there is no function "{word}", so this is shown as it stands; {cure}'
                yield Finding(node.location, message, "{" + word)


def braced_name(review: Review) -> Iterator[Finding]:
    for node, text in _texts_with_braces(review):
        for braces in _BRACED.finditer(text):
            name = review.survey.names.get(name_key(braces[1]))
            if name and name.is_set and not _is_escaped(braces[0], node):
                message = f"{braces[0]} is shown as it stands; a variable's value is written [{braces[1]}]"
                yield Finding(node.location, message, braces[0])


def _texts_with_braces(review: Review) -> Iterator[tuple[Node, str]]:
    suspects = {name for name, chapter in review.survey.chapters.items() if _has_odd_braces(chapter)}
    for site, node in chain(review.all(Markup), review.all(Choice), review.all(Setter)) if suspects else ():
        if site.chapter.name in suspects:
            yield from ((node, outline(template)) for template in expressions_of(node))


def _has_odd_braces(chapter: Chapter) -> bool:
    words = {word.lower() for word in re.findall(r"\{(\w+)", chapter.source.text)}
    return bool(words - _FUNCTIONS) and format_of(chapter.source) in ("ql", "qml")


def _is_escaped(braces: str, node: Node) -> bool:
    written = node.location.find(braces)
    return written.source.line(written.line)[: written.column - 1].endswith(("{", "\\"))


def step_in_text(review: Review) -> Iterator[Finding]:
    """In QL, whatever is indented below a text or a choice is words, so a step that slips there goes unnoticed."""
    chapters = {name for name, chapter in review.survey.chapters.items() if format_of(chapter.source) == "ql"}
    suspects = {site for site, text in review.all(Markup) if _shows_a_sign(text.content)}
    suspects |= {site for site, choice in review.all(Choice) if _shows_a_sign(choice.label)}
    for site in suspects:
        for location in _lines_without_nodes(site) if site.chapter.name in chapters else ():
            if (step := _STEP.match(location.source.line(location.line))) and _names_something(step, site, review):
                cure = "line it up with the other steps" if step["space"] else f'put a space after "{step["sign"]}"'
                message = f"this line looks like a step, but is shown as text; {cure}"
                yield Finding(location._replace(column=step.start("sign") + 1), message)


def _shows_a_sign(content: tuple[Content, ...]) -> bool:
    return any(not isinstance(part, Node) and _SIGN.search(outline(part)) for part in content)


def _lines_without_nodes(site: Site) -> Iterator[Location]:
    source, number, _ = site.station.location
    taken = {node.location.line for node in site.nodes}
    while (number := number + 1) < len(source.line_starts):
        if (line := source.line(number)) and not line[0].isspace() and not line.startswith("//"):
            return
        if number not in taken:
            yield Location(source, number)


def _names_something(step: re.Match[str], site: Site, review: Review) -> bool:
    if len(step["sign"]) > 1:
        return site.chapter.find(step["name"]) is not None
    return name_key(step["name"]) in review.survey.names
