"""Rules on lines of QL that were meant as steps or comments, and are read as words."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from questml.checking.context import CheckContext, Finding
from questml.diagnostics import Location
from questml.expressions.values import name_key
from questml.formats import format_of
from questml.formats.ql.lines import is_comment, split_lines
from questml.formats.ql.spelling import (
    SIGNS,
    STEP_SIGNS,
    TAG,
    medium,
    split_check,
    split_placeholders,
    split_setter,
    split_sign,
)
from questml.model.quest import INK_ENDS, Chapter
from questml.model.steps import Choice, Markup, Pattern, Setter

# Not the slashes of an address, of `\//`, or of a drawing.
_COMMENT = re.compile(r"(?:(?<=\s)//|(?<![:/\\])//(?=\s))(?=[^\w/]*+\w)")
_CHECK = re.compile(r"\s(?:not\s|[!(])*+[\[{]")


class _Line(NamedTuple):
    """`holder` is the text or choice whose words it is. `below` is the next line, if that is deeper."""

    location: Location
    depth: int
    content: str
    below: str
    holder: Markup | Choice | None


def step_in_text(context: CheckContext) -> Iterator[Finding]:
    """Whatever is indented below a text or a choice is words. A step is reported once, with all that is below it."""
    setters = {each.location for _, each in context.all(Setter)}
    for chapter in context.survey.chapters.values():
        reported = None
        for line in _lines(chapter, context, _starts_words_with_a_sign):
            if reported and reported.holder is line.holder and line.depth > reported.depth:
                continue
            if line.location not in setters and _looks_like_step(line, chapter, context):
                reported = line
                yield Finding(line.location, f"this line looks like a step, but {_effect_and_cure(line)}")


def _starts_words_with_a_sign(content: str, in_words: bool) -> bool:
    return (
        in_words
        and not content[0].isalnum()
        and bool(split_sign(content)[0] or content.partition(" ")[0] in STEP_SIGNS)
    )


def _looks_like_step(line: _Line, chapter: Chapter, context: CheckContext) -> bool:
    """Prose starts with dashes, dots and brackets too, so a sign alone is not enough."""
    kind, rest = split_sign(line.content)
    subject, check = split_check(f" {rest}")
    has_check, in_label = bool(_CHECK.match(f" {check}")), isinstance(line.holder, Choice)
    sign = line.content.partition(" ")[0]
    if sign in STEP_SIGNS and sign not in SIGNS:
        return _looks_like_short_step(line, sign, chapter, context)
    match kind:
        case "setter":
            name, value = split_setter(rest)
            return name_key(name) in context.survey.names or (sign in SIGNS and name[:1].isalpha() and bool(value))
        case "choice" | "input" | "choose":
            leads_somewhere = chapter.means_back(subject) or context.quest.place_of(subject, chapter) is not None
            return leads_somewhere or has_check or (sign in SIGNS and (bool(line.below) or sign == "->>"))
        case "back":
            return not subject and (has_check or bool(line.below) or not in_label)
        case "text" if sign in SIGNS:
            return has_check or (bool(line.below) and " " not in subject) or (in_label and not subject)
        case "text":
            return not subject and (has_check or (in_label and bool(line.below)))
        case "if":
            return bool(_CHECK.match(rest) and (line.below or in_label)) or (sign in SIGNS and _holds_a_step(line))
        case "else":
            return not rest and _holds_a_step(line)
        case "include":
            return not subject and bool(line.below)
        case "medium":
            return subject.endswith(")") and medium(subject[:-1].strip())[0] != "embed"
    return kind == "note"


def _looks_like_short_step(line: _Line, sign: str, chapter: Chapter, context: CheckContext) -> bool:
    """Stars, pluses and arrows also start the items of a list, and `===` underlines a heading."""
    target, check = split_check(line.content.removeprefix(sign))
    if _CHECK.match(f" {check}"):
        return True
    if sign in ("->", "<->", "+>") or (sign == "<-" and target):
        above = (each for each in reversed(chapter.stations) if each.location.line < line.location.line)
        is_mark = (station := next(above, None)) and name_key(target) in chapter.marks_in(station)
        return bool(is_mark) or target in INK_ENDS or context.quest.place_of(target, chapter) is not None
    if sign in ("+", "*"):
        return line.below.partition(" ")[0] in ("->", "<->", "<-", "===", "%", "_", "$")
    return sign == "<-" or (sign == "===" and bool(target) and not target.endswith("="))


def _holds_a_step(line: _Line) -> bool:
    return line.below.partition(" ")[0] in SIGNS


def _effect_and_cure(line: _Line) -> str:
    kind, _ = split_sign(line.content)
    if kind == "setter" and not line.content[1:2].isspace():
        return f'is shown as text; put a space after "{line.content[0]}"'
    if not isinstance(line.holder, Choice):
        return "is shown as text; line it up with the other steps"
    has_setters = kind in ("if", "else") and line.holder.setters
    effect = "is shown in the label" + (", and the choice's setters run whatever it says" if has_setters else "")
    return f"{effect}; move it to the station that the choice leads to, or line it up with the other steps"


def comment_in_text(context: CheckContext) -> Iterator[Finding]:
    patterns = {each.location for _, each in context.all(Pattern)}
    for chapter in (each for each in context.survey.chapters.values() if "//" in each.source.text):
        for line in _lines(chapter, context, lambda content, _: "//" in content and bool(_COMMENT.search(content))):
            words = line.content if line.location in patterns else _words_of(line)
            blanked = "".join(run + "_" * len(placeholder) for run, placeholder in split_placeholders(words))
            if found := _COMMENT.search(blanked):
                is_prose = line.holder is not None and not line.content.startswith(("$ ", "_ ", "@"))
                effect = "shown to the player" if is_prose else "read as a part of this line"
                cure = "put it on a line of its own" + (r", or write \// to show the slashes" if is_prose else "")
                at = Location(chapter.source, line.location.line, line.location.column + found.start())
                yield Finding(at, f"a comment takes a whole line, so this one is {effect}; {cure}")


def _words_of(line: _Line) -> str:
    """The start of the line, as far as it is no expression: there, `//` is an error or stands in quotes."""
    content, kind = line.content, split_sign(line.content)[0]
    if kind == "setter" and content[0] != "$" and not isinstance(line.holder, Markup):
        return content.partition("=")[0]
    if line.holder or content[0] in "$@" or (line.depth == 0 and not kind and content[0] != "<"):
        return content
    return "" if kind in ("", "note", "if") else split_check(content)[0]


def _lines(chapter: Chapter, context: CheckContext, wanted: Callable[[str, bool], bool]) -> Iterator[_Line]:
    """The lines of a QL chapter that are `wanted`, given their content and whether they have a holder.

    Comments and the lines of a poem are left out.
    """
    if format_of(chapter.source) != "ql":
        return
    holders = {
        (node.location.line, node.location.column): node
        for station in chapter.stations
        for node in context.survey.station(station).nodes
        if isinstance(node, Choice) or (isinstance(node, Markup) and node.kind == "text")
    }
    holder, holder_depth, in_poem = None, 0, False
    lines = (line for line in split_lines(chapter.source.text) if not is_comment(line[1]))
    for (depth, content, place), (next_depth, next_content, _) in pairwise(lines):
        if depth <= holder_depth and not in_poem:
            holder = None
        if not in_poem and wanted(content, holder is not None):
            below = next_content if next_depth > depth else ""
            yield _Line(Location(chapter.source, *place), depth, content, below, holder)
        if holder is None and place in holders and not TAG.match(content):
            holder, holder_depth = holders[place], depth
        elif holder and "poem" in content:
            in_poem = content.rfind("<poem") > content.rfind("</poem") or (in_poem and "</poem" not in content)
