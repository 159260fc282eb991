"""Expressions as a writer spells them: operators as words for QML or signs for QL, and every call in braces."""

import re
from collections.abc import Mapping
from functools import cache, partial

from questml.expressions import ExpressionError, placeholder_spans
from questml.expressions.operators import RELATION_PAIRS, RELATIONS
from questml.expressions.scanning import ANGLE_CALL, QUOTES, VISITS_CALL, Scanner
from questml.formats.document import LINK_TAGS, Element

# How each operator is written. One that is not listed stays as it is.
Spelling = Mapping[str, str]
WORDS: Spelling = {"not": "not ", "<": "lower", ">": "greater", "<=": "lower =", ">=": "greater =", "<>": "<>"}
SIGNS: Spelling = {"not": "!", **{relation: relation for relation in ("<", ">", "<=", ">=", "<>")}}
AS_WRITTEN: Spelling = {}

_LETTER = r"[^\W\d]"
_RELATION = rf"==|=|(?!{ANGLE_CALL})<|>|(?<!{_LETTER})(?:equal|lower|below|greater|above)(?!{_LETTER})"
_TOKEN = re.compile(
    rf"""(?P<name>\[) | (?P<string>[{QUOTES}]) | (?P<visits>{VISITS_CALL}) | (?P<angle>{ANGLE_CALL}) | \{{\s*+\w+
    | (?P<relation>!= | (?P<first>{_RELATION})(?:\s*+(?P<second>{_RELATION}))?)
    | (?P<not>! | (?<!{_LETTER})not(?!{_LETTER}))""",
    re.VERBOSE | re.IGNORECASE,
)
_ANGLE = re.compile(ANGLE_CALL)
# The attributes that are templates, by element. So is `class`, on any element.
_TEMPLATES = {
    *((tag, "station") for tag in LINK_TAGS),
    *((tag, "source") for tag in ("image", "music", "embed")),
    *(("string", "value"), ("image", "text"), ("class", "style"), ("end", "title")),
}


class Respeller:
    """Spells the expressions of one document. Most come up many times, so each is respelt once."""

    def __init__(self, operators: Spelling) -> None:
        self._check = cache(partial(_respell, operators=operators))

    def attributes(self, element: Element) -> dict[str, str]:
        """An element's attributes, respelt, and without white space that means nothing."""
        tag, attributes = element.tag, {}
        for name, value in element.items():
            if name != "value" or tag != "string":
                value = value.strip()
            if name in ("check", "needs") or (name == "value" and tag == "state"):
                if not value:
                    continue
                value = self._check(value)
            elif "<" in value and (name == "class" or (tag, name) in _TEMPLATES):
                value = with_braces(value)
            elif "<" in value and tag == "number" and name != "name":
                value = _respell(value, AS_WRITTEN)
            attributes[name] = value
        return attributes


def _respell(expression: str, operators: Spelling) -> str:
    """Names and quoted text are left alone, and so is an expression that cannot be read."""
    try:
        return _respelt(expression, operators)
    except ExpressionError:
        return expression


def _respelt(text: str, operators: Spelling) -> str:
    scanner, pieces, copied, at = Scanner(text), [], 0, 0
    while found := _TOKEN.search(text, at):
        kind, (start, at) = found.lastgroup, found.span()
        if kind == "name":
            at = scanner.name_end(start, len(text)) or at
        elif kind == "string":
            at = scanner.string_end(start, len(text))
        elif kind == "visits":
            at = scanner.call_end(start, len(text))
        elif kind == "angle":
            at = scanner.call_end(start, len(text))
            pieces += [text[copied:start], _respelt(f"{{{text[start + 1 : at - 1]}}}", operators)]
            copied = at
        elif kind and (spelt := operators.get(_operator(found))):
            before = text[copied:start].rstrip()
            last = (before or (pieces[-1] if pieces else "("))[-1]
            pieces.append(before + ("" if last in " (!" else " ") + spelt + " " * (kind == "relation"))
            copied = at = len(text) - len(text[at:].lstrip())
    return "".join(pieces) + text[copied:]


def _operator(found: re.Match[str]) -> str:
    if found["not"]:
        return "not"
    if not found["first"]:
        return "<>"
    relation = "".join(RELATIONS.get(each.lower(), "?") for each in found.group("first", "second") if each)
    return RELATION_PAIRS.get(relation, "") if found["second"] else relation


def with_braces(template: str) -> str:
    """`<random 1, 6>` as `{random 1, 6}`, unless a brace in the plain text would then pair up with it."""
    if "<" not in template or not _ANGLE.search(template):
        return template
    pieces, at = [], 0
    for start, end in placeholder_spans(template):
        plain, placeholder = template[at:start], template[start:end]
        if "{" in plain:
            return template
        pieces += [plain, f"{{{placeholder[1:-1]}}}" if _ANGLE.match(placeholder) else placeholder]
        at = end
    return "".join(pieces) + template[at:]
