"""Rules on QL that plays as prose, a label or a title, where a sign was meant. Most are habits from ink."""

import re
from collections.abc import Iterator
from itertools import pairwise

from questml.analysis.stations import SurveyedStation, kind_of
from questml.analysis.values.possible_strings import outline
from questml.checking.context import CheckContext, Finding
from questml.checking.mistyping import is_ql
from questml.diagnostics import Location, ReadError, brief
from questml.expressions.values import name_key
from questml.formats import format_of
from questml.formats.ql.prose import step_kind
from questml.formats.ql.spelling import split_label
from questml.model.quest import INK_ENDS
from questml.model.steps import EndStep, Markup, Menu, Node, Option, Setter

_STARTS = {
    re.compile(pattern): cure
    for pattern, cure in {
        r"(?:~\s*(?:temp\s)?|VAR\s|CONST\s)\s*\w[\w ]*(?:[-+]?=|\+\+|--$)": "a setter starts with %, $ or _",
        r"(?:\*\*+|\+\+) [^*]*\w[^*]*$": "an option inside another has one sign, and is indented below it",
        r"(?:\+[^\W\d]|\*[^\W\d][^*]*$)": "an option has a space after its sign",
        r"=[^\W\d][\w ]*$": "a mark has a space after its sign",
        r"==+ ?\w[\w ]*=*$": "a station's name stands alone at the margin, and an ending starts with ===",
        r"(?:=>|--? >|<=>|< ->|<-->) ?\w": "a jump is written ->, a choice -->, a call <-> and an input ==>",
    }.items()
}
_ARROW = re.compile(r"(?<![-<\\])--?> ?([^<>]+)$")
_CHECK = re.compile(r" \? (?:not |!)?\[[^\]]+\](?: *(?:and |or |[<>=]).*)?$")
_CHANGE = re.compile(r"\[?(\w[\w ]*?)\]? ?([-+]?=) ?(\d+)$")
_CRAMPED_CHECK = re.compile(r"(?<!\\)\? ?((?:not |!)?\[([^\]]+)\]( *(?:and \[|or \[|[<>=]).*)?)$")
_BRACKETED_SETTER = re.compile(r"([%_]) ?\[([^\[\]]+)\] *(?:[-+]?=|$)")
_NESTED = re.compile(r"[*+] [*+] [^*]*\w[^*]*$")


def mistyped_sign(context: CheckContext) -> Iterator[Finding]:
    for _, end in context.all(EndStep):
        if (title := outline(end.title)).endswith("==") and is_ql(end.location):
            cure = f"write === {brief(title.rstrip('= '))} to end the game; a station's name stands alone at the margin"
            yield Finding(end.location, f"the signs after this title are shown as a part of it; {cure}")
    for station, option in context.all(Option):
        line = _line_at(option.location)
        if ("->" in line or _NESTED.match(line)) and is_ql(option.location):
            if _NESTED.match(line):
                cure = "an option inside another has one sign, and is indented below it"
                yield Finding(option.location, f"the second sign is shown in the label; {cure}")
            elif arrow := _arrow(split_label(line)[0], station, context):
                yield Finding(option.location, f'"{arrow}" is shown in the label; put it on the next line, indented')
        if "?" in line and is_ql(option.location) and (check := _cramped_check(line, context)):
            cure = f'put a space on both sides of its "?", as in: ? {brief(check)}'
            yield Finding(option.location, f"this check is shown in the label, and hides nothing; {cure}")
    for _, setter in context.all(Setter):
        found = _BRACKETED_SETTER.match(_line_at(setter.location))
        if found and _kinds(found[2], context) == {setter.kind}:
            cure = f"leave out the brackets, as in {found[1]} {brief(found[2])}"
            yield Finding(setter.location, f"brackets read a variable, so this one is not changed; {cure}")
    for chapter in context.survey.chapters.values():
        if format_of(chapter.source) == "ql":
            yield from _in_prose([context.survey.station(each) for each in chapter.stations], context)


def _kinds(name: str, context: CheckContext) -> set[str]:
    known = context.survey.names.get(name_key(name))
    return set(map(kind_of, known.written_setters)) if known else set()


def _cramped_check(line: str, context: CheckContext) -> str | None:
    """A label may end in a value, as in `Who? [hero]`, but not in a comparison or a state."""
    found = _CRAMPED_CHECK.search(split_label(line)[0])
    return found[1] if found and (found[3] or _kinds(found[2], context) == {"state"}) else None


def _in_prose(stations: list[SurveyedStation], context: CheckContext) -> Iterator[Finding]:
    lines = {at: (station, line) for station in stations for at, line in _prose_lines(station)}
    dashes = [at for at, (_, line) in lines.items() if line.startswith("- ")]
    # A writer who starts speech with a hyphen does so in other places too.
    if dashes and set(dashes) <= _after_menus(stations):
        cure = "play goes on after a menu by itself, so delete the dash, or write \\- if it starts speech"
        yield from (Finding(at, f"this dash is shown as text; {cure}") for at in dashes)
    for at, (station, line) in lines.items():
        is_odd = not line[0].isalnum() or line.startswith(("VAR", "CONST"))
        if is_odd and (cure := next((cure for start, cure in _STARTS.items() if start.match(line)), "")):
            yield Finding(at, f"this line is shown as text; {cure}")
        elif "=" in line and (change := _CHANGE.match(line)) and name_key(change[1]) in context.survey.names:
            cure = f"to change the number, write % {brief(' '.join(change.groups()))}"
            yield Finding(at, f"this line is shown as text; {cure}")
        elif "->" in line and (arrow := _arrow(line, station, context)):
            yield Finding(at, f'"{arrow}" is shown as text; put it on a line of its own')
        elif " ? " in line and (check := _CHECK.search(line)):
            cure = f"write {brief(check[0].strip())} on the line above, and indent the text below it"
            yield Finding(at, f"prose takes no check, so this one is shown as text; {cure}")


def _line_at(location: Location) -> str:
    return location.source.line(location.line)[location.column - 1 :].rstrip()


def _is_prose(line: str) -> bool:
    return bool(line.strip()) and not line[0].isspace() and step_kind(line, holds_lines=False)[0] == "prose"


def _prose_lines(station: SurveyedStation) -> Iterator[tuple[Location, str]]:
    """Lines in a row are one text."""
    for node in station.nodes:
        if isinstance(node, Markup) and node.kind == "text":
            source, number, column = node.location.source, node.location.line, node.location.column
            while not (line := source.line(number))[: column - 1].strip() and _is_prose(line[column - 1 :]):
                if len(source.line(number + 1)[:column].strip()) == 0 and source.line(number + 1).strip():
                    break  # Deeper lines follow, so this is the head of a block.
                yield Location(source, number, column), line.strip()
                number += 1


def _after_menus(stations: list[SurveyedStation]) -> set[Location]:
    lists = (steps for station in stations for steps in station.step_lists())
    pairs = (pair for steps in lists for pair in pairwise(steps))
    return {Location(*after.location[:3]) for menu, after in pairs if isinstance(menu, Menu)}


def _arrow(line: str, station: SurveyedStation, context: CheckContext) -> str | None:
    """The end of a line, if that is an arrow and a place to go."""
    if not (found := _ARROW.search(line)):
        return None
    target = found[1].strip()
    try:
        is_place = target in INK_ENDS or context.quest.resolve(target, station.chapter, station.authored)
    except ReadError:
        return None
    return brief(found[0]) if is_place or station.chapter.means_back(target) else None


def split_menu(context: CheckContext) -> Iterator[Finding]:
    """Two lone options, each with prose right below it, and no blank line between. One alone is a pause in a text."""
    for station in dict.fromkeys(station for station, _ in context.all(Menu)):
        for steps in station.step_lists():
            lone = [at for at, step in enumerate(steps[:-1]) if _has_reply_beside(step, steps[at + 1])]
            for first, second in pairwise(lone):
                here, there = steps[first].location, steps[second].location
                is_next = not any(isinstance(each, Menu) for each in steps[first + 1 : second])
                is_close = is_next and all(here.source.line(each).strip() for each in range(here.line, there.line))
                if is_close and _line_at(here) != _line_at(there):
                    cause = f"this text ends the menu, so the option on line {there.line} is not offered with it"
                    cure = "indent it below its option, or put a blank line above it if that is meant"
                    yield Finding(steps[first + 1].location, f"{cause}; {cure}")
                    break


def _has_reply_beside(menu: Node, text: Node) -> bool:
    if not (isinstance(menu, Menu) and isinstance(text, Markup) and text.location.line == menu.location.line + 1):
        return False
    return isinstance(menu.steps[0], Option) and is_ql(menu.location)
