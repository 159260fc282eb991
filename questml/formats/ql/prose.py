"""Which lines of a station are prose, and which blank lines start a paragraph."""

import re

from questml.files.folders import is_url
from questml.formats.ql.lines import Line, is_comment
from questml.formats.ql.spelling import STEP_SIGNS, can_go_on_with_note, split_check, split_sign, starts_with_step_tag
from questml.languages.spacing import INDENT

# What may stand between a blank line and the prose whose paragraph it starts.
SILENT_KINDS = frozenset(("setter", "mark", "if", "else", "note", "comment", "attribute"))

# With a space after them, these are never prose.
SURE_SIGNS = {sign: kind for sign, kind in STEP_SIGNS.items() if sign not in ("*", "(", "...")}
_CRAMPED = re.compile(r"<->|<-|->|\+>|===(?=\w)")
_ATTRIBUTE = re.compile(r"@\s*[A-Za-z][\w-]*\s*=")
_EXTENSION = re.compile(r"[^\s.]\.(?=\d?[A-Za-z])[A-Za-z0-9]{2,5}\Z")


def step_kind(content: str, *, holds_lines: bool) -> tuple[str, str]:
    """What a line of a station is, and what follows its sign. `holds_lines` tells whether deeper ones follow."""
    sign = content.partition(" ")[0]
    if kind := SURE_SIGNS.get(sign):
        return kind, content[len(sign) :]
    if content[0].isalnum() or content[0] == INDENT:
        return "prose", content
    if is_comment(content):
        return "comment", content
    kind, rest = split_sign(content)
    if kind:
        return (kind, rest) if _is_meant(kind, content, rest, holds_lines) else ("prose", content)
    sign = content.split(maxsplit=1)[0]
    if sign in STEP_SIGNS and (sign == content or content.strip("* \t")):
        return STEP_SIGNS[sign], content[len(sign) :]
    if cramped := _CRAMPED.match(content):
        return "cramped", content[cramped.end() :]
    if starts_with_step_tag(content):
        return "xml", content
    return "attribute" if _ATTRIBUTE.match(content) else "prose", content


def _is_meant(kind: str, content: str, rest: str, holds_lines: bool) -> bool:
    """Whether a sign is one, rather than the way in which a sentence starts."""
    match kind:
        case "setter" if rest and not rest[0].isspace():
            return not re.search(r"_(?![^\W_])(?<=\S_)", content[1:] + " ") if content[0] == "_" else "=" in rest
        case "text":
            return holds_lines or content.startswith("---")
        case "else":
            return holds_lines or not rest or rest.lstrip().startswith("? ")
        case "if":
            return holds_lines or (not rest.startswith(("?", "! ")) and rest != "!")
        case "medium":
            inside = split_check(rest)[0]
            is_spaced = rest[:1].isspace() and inside[-2:-1].isspace()
            file = inside[:-1].strip()
            return inside.endswith(")") and (is_spaced or is_url(file) or bool(_EXTENSION.search(file)))
    return True


def kind_at(lines: list[Line], index: int) -> str:
    return step_kind(lines[index][1], holds_lines=holds_lines(lines, index))[0]


def holds_lines(lines: list[Line], index: int) -> bool:
    after = index + 1
    while is_comment(lines[after][1]):
        after += 1
    return lines[after][0] > lines[index][0]


def next_loud_line(lines: list[Line], index: int) -> tuple[int, bool]:
    """The first line from here on that is not of a silent kind, and whether it is prose of the same station."""
    while lines[index][0] > 0 or is_comment(lines[index][1]):
        kind = "comment" if is_comment(lines[index][1]) else kind_at(lines, index)
        if kind not in SILENT_KINDS:
            return index, kind == "prose"
        depth, index = lines[index][0], index + 1
        while kind == "note" and lines[index][0] > depth and can_go_on_with_note(lines[index][1]):
            index += 1
    return index, False
