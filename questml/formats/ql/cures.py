"""What to tell a writer about a QL line, where that takes a guess at what was meant."""

from questml.formats.document import Element
from questml.formats.ql.spelling import SETTERS, split_sign

_SLIPS = {
    "->": 'a choice starts with "-->", and a jump with "->>"',
    "=>": 'an input starts with "==>"',
    "<-": 'a choice that leads back is written "<--"',
    "--": 'text starts with three dashes, "---"',
    "++": 'an include starts with "+++"',
    "..": 'what happens otherwise stands below three dots, "..."',
    "</": "this tag closes nothing; delete it",
    "@": 'an "@" line stands first below the line that it belongs to, and deeper than that line',
    **dict.fromkeys(("#", "<!", "/*"), 'a comment starts with "//"'),
}


def for_slip(holder: Element, content: str) -> str:
    """The cure for a line that is no step, or nothing if it seems to be prose."""
    if cure := _SLIPS.get(content[:2]) or _SLIPS.get(content[0]):
        return cure
    station = holder.get("id", "")
    return f'indent the line "{station}", or it names a station' if split_sign(station)[0] else ""


def for_prose(holder: Element) -> str:
    above = holder[-1] if len(holder) else holder
    if above.tag in ("choice", "input") and not above.text and not len(above):
        return f"indent a label deeper than its {'-->' if above.tag == 'choice' else '==>'}"
    return "text stands below a line of ---, and deeper than it"


def without_station(root: Element, content: str) -> str:
    above = next(root.iterchildren("*", reversed=True), root).tag
    cure = 'write a name such as "start" above it'
    if above == "comment" and root.find("station") is not None:
        cure = 'indent the "-//" above it, or that ends the station'
    elif above == "about" and not split_sign(content)[0]:
        cure += ', or start it with "@ intro ="'
    return f"this line belongs to no station; {cure}"


def too_deep(holder: Element, *, is_step: bool) -> str:
    if is_step:
        cure = "line it up with the step above"
    elif len(holder) and holder[-1].tag == "choose":
        cure = 'a jump has no label, and a choice starts with "-->"'
    else:
        cure = "text stands below a line of ---"
    return f"this line is indented, but the step above holds no lines; {cure}"


def incomplete_setter(sign: str, name: str, *, in_label: bool) -> str:
    example = {"_": "true", "%": "1", "$": "some text"}[sign]
    if name.endswith(("++", "--")):
        name, operator = name[:-2].strip(), name[-1]
        example = f"[{name}] {operator} 1"
    cure = f"write {sign} {name or 'name'} = {example}"
    if in_label:
        cure += f", or \\{sign} if this is the label"
    return f"this {SETTERS[sign]} has no {'value' if name else 'name'}; {cure}"


def compound_assignment(sign: str, name_and_operator: str, value: str) -> str:
    name, operator = name_and_operator[:-1].strip(), name_and_operator[-1]
    return f'there is no "{operator}="; write {sign} {name} = [{name}] {operator} {value}'
