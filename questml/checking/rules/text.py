"""Rules on text that was meant to do something, and is shown to the player instead."""

import re
from collections.abc import Iterator
from itertools import chain

from questml.analysis.stations import SurveyedStation
from questml.analysis.values.possible_strings import outline
from questml.checking.context import CheckContext, Finding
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


def misspelt_function(context: CheckContext) -> Iterator[Finding]:
    for node, text in _texts_with_braces(context):
        for call in _CALL.finditer(text):
            if (word := call[1]).lower() not in _FUNCTIONS and not _is_escaped("{" + word, node):
                close = nearest(word, CALLABLE)
                cure = f"did you mean {CALLABLE[close].example}?" if close else "if that is meant, write {{ for {"
                message = f'there is no function "{word}", so this is shown as it stands; {cure}'
                yield Finding(node.location, message, "{" + word)


def braced_name(context: CheckContext) -> Iterator[Finding]:
    for node, text in _texts_with_braces(context):
        for braces in _BRACED.finditer(text):
            name = context.survey.names.get(name_key(braces[1]))
            if name and name.is_set and not _is_escaped(braces[0], node):
                message = f"{braces[0]} is shown as it stands; a variable's value is written [{braces[1]}]"
                yield Finding(node.location, message, braces[0])


def _texts_with_braces(context: CheckContext) -> Iterator[tuple[Node, str]]:
    suspects = {name for name, chapter in context.survey.chapters.items() if _has_odd_braces(chapter)}
    for station, node in chain(context.all(Markup), context.all(Choice), context.all(Setter)) if suspects else ():
        if station.chapter.name in suspects:
            yield from ((node, outline(template)) for template in expressions_of(node))


def _has_odd_braces(chapter: Chapter) -> bool:
    words = {word.lower() for word in re.findall(r"\{(\w+)", chapter.source.text)}
    return bool(words - _FUNCTIONS) and format_of(chapter.source) in ("ql", "qml")


def _is_escaped(braces: str, node: Node) -> bool:
    written = node.location.find(braces)
    return written.source.line(written.line)[: written.column - 1].endswith(("{", "\\"))


def step_in_text(context: CheckContext) -> Iterator[Finding]:
    """In QL, whatever is indented below a text or a choice is words, so a step that slips there goes unnoticed."""
    chapters = {name for name, chapter in context.survey.chapters.items() if format_of(chapter.source) == "ql"}
    suspects = {station for station, text in context.all(Markup) if _shows_a_sign(text.content)}
    suspects |= {station for station, choice in context.all(Choice) if _shows_a_sign(choice.label)}
    for station in suspects:
        for location in _lines_without_nodes(station) if station.chapter.name in chapters else ():
            if (step := _STEP.match(location.source.line(location.line))) and _names_something(step, station, context):
                cure = "line it up with the other steps" if step["space"] else f'put a space after "{step["sign"]}"'
                message = f"this line looks like a step, but is shown as text; {cure}"
                yield Finding(location._replace(column=step.start("sign") + 1), message)


def _shows_a_sign(content: tuple[Content, ...]) -> bool:
    return any(not isinstance(part, Node) and _SIGN.search(outline(part)) for part in content)


def _lines_without_nodes(station: SurveyedStation) -> Iterator[Location]:
    source, number, _ = station.authored.location
    taken = {node.location.line for node in station.nodes}
    while (number := number + 1) < len(source.line_starts):
        if (line := source.line(number)) and not line[0].isspace() and not line.startswith("//"):
            return
        if number not in taken:
            yield Location(source, number)


def _names_something(step: re.Match[str], station: SurveyedStation, context: CheckContext) -> bool:
    if len(step["sign"]) > 1:
        return station.chapter.find(step["name"]) is not None
    return name_key(step["name"]) in context.survey.names
