"""What to tell a writer about a QL line, where that takes a guess at what was meant."""

import re

from questml.formats.document import Document, Element
from questml.formats.ql.spelling import SETTERS, split_sign, starts_with_step_tag

STRAY_ATTRIBUTE = (
    'an "@" line stands first below the line that it belongs to, and deeper than that line; for text, write \\@'
)
_SLIPS = {
    "->": 'a choice starts with "-->"',
    "- ": 'an option starts with "+" or "*", and a choice with "-->"',
    "=>": 'an input starts with "==>"',
    "--": 'a block of text starts with three dashes, "---"',
    "++": 'an include starts with "+++"',
    "..": 'what happens otherwise stands below three dots, "..."',
    **dict.fromkeys("+*", "an option has a space after its sign"),
    **dict.fromkeys(("#", "<!", "/*"), 'a comment starts with "//"'),
}
_WORD_SLIPS = {
    **dict.fromkeys(("else", "otherwise"), _SLIPS[".."]),
    "if": 'a check starts with "?", as in ? [gold] > 3',
}
_BELOW = {
    **dict.fromkeys(("choose", "goto"), 'a jump has no label, and a choice starts with "-->"'),
    "return": 'a return has no label, and a choice that leads back is written "<--"',
}


def cramped_sign(content: str, rest: str) -> str:
    sign = content.removesuffix(rest)
    return f'"{sign}" needs a space after it; write {sign} {rest[:60]}, or \\{sign} if this is text'


def without_station(root: Element, content: str) -> str:
    above = next(root.iterchildren("*", reversed=True), root).tag
    cure = 'write a name such as "start" above it'
    if above == "comment" and root.find("station") is not None:
        cure = 'indent the "-//" above it, or that ends the station'
    elif above == "about" and not split_sign(content)[0]:
        cure += ', or start it with "@ intro ="'
    elif above == "quest" and split_sign(content)[0] == "setter":
        cure += ', or to declare the name a title line such as "My Quest", Anonymous'
    return f"this line belongs to no station; {cure}"


def too_deep(holder: Element, document: Document, *, is_step: bool) -> str:
    above = next(holder.iterchildren("*", reversed=True), holder)
    number = document.locate(above).line
    words = document.source.line(number).strip()
    if above.tag == "text" and not starts_with_step_tag(words):
        first_word = words.partition(" ")[0].rstrip(":").lower()
        slip = _SLIPS.get(words[:2]) or _SLIPS.get(words[:1]) or _WORD_SLIPS.get(first_word, "correct its sign")
        return (
            f"this line is indented below the prose of line {number}; line them up, or if that was to be a step, {slip}"
        )
    cure = (not is_step and _BELOW.get(str(above.tag))) or "line it up with the step above"
    return f"this line is indented, but the step above holds no lines; {cure}"


def incomplete_setter(sign: str, name: str, *, in_label: bool) -> str:
    example = {"_": "true", "%": "1", "$": "some text"}[sign]
    operator, meant = "", "the label" if in_label else "text"
    if name.endswith(("++", "--")):
        name, operator = name[:-2].strip(), name[-1]
    elif sign == "%" and (change := re.fullmatch(r"(.*\S)(?: ?([+])| (-)) ?(\d+|\[[^\]]+\])", name)):
        name, operator, example = change[1], change[2] or change[3], change[4]
    cure = f"write {sign} {name or 'name'} {operator}= {example}, or \\{sign} if this is {meant}"
    return f"this {SETTERS[sign]} has no {'value' if name else 'name'}; {cure}"


def compound_assignment(sign: str, name_and_operator: str, value: str) -> str:
    name, operator = name_and_operator[:-1].strip(), name_and_operator[-1]
    if sign == "$" and operator == "+":
        return f'only numbers have "+="; write $ {name} = [{name}]{value}'
    return f'there is no "{operator}=" for this; write {sign} {name} = [{name}] {operator} {value}'
