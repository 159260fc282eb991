"""What can be written at a cursor. It goes by the line so far, as what is being typed seldom parses."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from questml.editing.companions import is_companion
from questml.editing.former_names import in_xml
from questml.editing.ink.symbols import ENDS, InkIndex
from questml.editing.sections import SectionedText
from questml.editing.symbols import Symbol, SymbolIndex
from questml.expressions.functions import CALLABLE
from questml.expressions.nodes import BUILT_INS
from questml.expressions.values import name_key
from questml.expressions.variations import VARIATION_NAMES
from questml.files.names import RULES, extension_of
from questml.formats.gate import rules as element_rules
from questml.formats.ink.lowering.expressions import BUILT_IN_FUNCTIONS
from questml.formats.ql.spelling import ABOUT_FIELDS, SETTERS, STEP_SIGNS
from questml.model.content_building import ONLY_DECLARED
from questml.model.quest import BACK
from questml.walks.rules import EXAMPLES

Sort = Literal["station", "mark", "variable", "function", "attribute", "keyword", "class"]

_LOOKED_BACK = 500
_OPEN_TAG = re.compile(r"""<\w+(?:[^<>"']|"[^"]*"|'[^']*')*+(?:"[^"]*|'[^']*)?\Z""")
_TAGS = {**STEP_SIGNS, **SETTERS, "<--": "choice", "(": "image"}
# What a line of QL says by its sign and its words, and so is no attribute below it.
_ON_THE_LINE = ("station", "check", "name", "value", "operation", "source", "title")
_ARROW = r"(?:-->|->>|==>|<->|->|<-|\+>|[–—]>|→)"
# What is being typed, by the line before it; for each format the first that fits counts.
_IN_EXPRESSIONS = {
    "target": r"(?i)(?:visits\s*\(|Station\]\s*(?:=|<>|!=)\s*')\s*([^()'\[\]]*)$",
    "reading": r"(?<![\\\[])\[\s*([^\[\]{}]*)$",
    "function": r"(?<![\\{])\{(\w*)$",
}
_CONTEXTS = {
    "ql": [
        *_IN_EXPRESSIONS.items(),
        ("target", rf"^\s+{_ARROW} +((?:(?! \? ).)*)$"),
        ("target", r"^\s+@ *except *=(?:.*\|)? *(.*)$"),
        ("variable", r"^\s+(?:[%$_] |@ *name *=) *([^=]*)$"),
        ("class", r"^\s+(?:--- |@ *class *=)(?:[^?]* )?([^\s?]*)$"),
        ("value", r"^\s+@ *\w+ *= *(\w*)$"),
        ("attribute", r"^\s+@ *(\w*)$"),
    ],
    "qml": [
        *_IN_EXPRESSIONS.items(),
        ("target", r"""\bstation\s*=\s*["']([^"']*)$"""),
        ("variable", r"""<(?:state|number|string|input)\b[^<>]*\bname\s*=\s*["']([^"']*)$"""),
        ("class", r"""\b(?:class|inherits)\s*=\s*["'](?:[^"']* )?([^"' ]*)$"""),
        ("value", r"""\w\s*=\s*["'](\w*)$"""),
        ("element", r"<(\w*)$"),
        ("attribute", r"""<\w+(?:\s+\w+\s*=\s*(?:"[^"]*"|'[^']*'))*\s+(\w*)$"""),
    ],
    "ink": [("divert", r"(?:->|<-)\s*([\w.]*)$"), ("logic", r"(?:^\s*~|\{)[^{}:|]*?([\w.]*)$")],
    "rules": [
        *_IN_EXPRESSIONS.items(),
        ("target", r"^\s*(?:rule +)?(?:at|reach|never|ending) +((?:(?!: )[^\[{])*)$"),
        ("rule", r"^\s*(?:rule +)?(\w*)$"),
    ],
}


class Suggestion(NamedTuple):
    text: str
    sort: Sort
    detail: str = ""


def complete(index: SymbolIndex, file: SectionedText, offset: int) -> tuple[int, list[Suggestion]]:
    """Where the words start that a suggestion replaces, and the suggestions."""
    format = "rules" if is_companion(file.path) else file.format
    line = (_tag_before(file, offset) if format == "qml" else "") or file.line_before(offset)[-_LOOKED_BACK:]
    if format == "ql" and _is_pattern(file, offset):
        return offset - len(line.lstrip()), list(_suggestions("target", index, file, offset))
    for context, pattern in _CONTEXTS.get(format, ()):
        if (typed := re.search(pattern, line)) and not line.lstrip().startswith("//"):
            found = list(dict.fromkeys(_suggestions(context, index, file, offset)))
            escaped = [each._replace(text=in_xml(each.text)) for each in found] if format == "qml" else found
            return offset - len(typed[1]), escaped
    return offset, []


def _tag_before(file: SectionedText, offset: int) -> str:
    """The XML tag that is open here, on one line."""
    found = _OPEN_TAG.search(file.text, max(0, offset - _LOOKED_BACK), offset)
    return found[0].replace("\n", " ") if found else ""


def _is_pattern(file: SectionedText, offset: int) -> bool:
    """Whether a station below `+++` is being written."""
    return bool(re.fullmatch(r"\s++(?![@/])[^?]*", file.line_before(offset))) and _element_at(file, offset) == "include"


def _suggestions(context: str, index: SymbolIndex, file: SectionedText, offset: int) -> Iterator[Suggestion]:
    match context:
        case "target":
            yield from _targets(index, file, offset)
        case "divert" | "logic" if isinstance(index, InkIndex):
            for name, symbol in index.names_at(file, offset):
                if context == "logic" or symbol.kind != "variable" or symbol.station:
                    yield Suggestion(name, cast("Sort", symbol.kind))
            yield from (Suggestion(each, "keyword") for each in (ENDS if context == "divert" else BUILT_IN_FUNCTIONS))
        case "variable" | "reading":
            yield from (Suggestion(name, "variable") for name in index.variables.values())
            yield from (Suggestion(each, "keyword") for each in (*BUILT_INS, "visits") if context == "reading")
        case "function":
            yield from (Suggestion(name, "function", function.example) for name, function in CALLABLE.items())
            yield from (Suggestion(name, "function", f"{{{name} a|b|c}}") for name in VARIATION_NAMES)
        case "class":
            defined = (each for chapter in index.chapters for _, each in chapter.definitions)
            yield from (Suggestion(each.name, "class") for each in defined if each.kind == "class")
        case "element":
            yield from (Suggestion(tag, "keyword") for tag in element_rules())
        case "attribute":
            yield from (Suggestion(name, "attribute") for name in _attributes(file, offset))
        case "value":
            name = re.findall(r"(\w+)\s*=", _tag_before(file, offset) + file.line_before(offset))[-1]
            rule = element_rules().get(_element_at(file, offset).replace("about", "quest"))
            yield from (Suggestion(value, "keyword") for value in (rule.values.get(name, ()) if rule else ()))
        case "rule" if extension_of(file.path) == RULES or file.line_before(offset).lstrip().startswith("rule "):
            yield from (Suggestion(kind, "keyword", example) for kind, example in EXAMPLES.items())


def _targets(index: SymbolIndex, file: SectionedText, offset: int) -> Iterator[Suggestion]:
    """The nearest first."""
    asker = index.first if is_companion(file.path) else file.path
    if asker == file.path:
        here = file.station_at(offset)
        yield from (Suggestion(mark.name, "mark") for (station, _), mark in file.marks.items() if station == here)
        yield Suggestion(BACK, "keyword", "the station before")
    for chapter in sorted(index.chapters, key=lambda each: each.path != asker):
        for each in (each for kind in ("station", "mark") for _, each in chapter.definitions if each.kind == kind):
            holder = each.station if chapter.format == "ink" else name_key(each.station)
            target = index.target(Symbol(each.kind, each.key, chapter.path, holder), each.name, asker)
            yield Suggestion(target, cast("Sort", each.kind))


def _element_at(file: SectionedText, offset: int) -> str:
    """That whose attribute is being written."""
    if file.format == "qml":
        return next(iter(re.findall(r"<(\w+)", _tag_before(file, offset))), "")
    depth = len(file.indent_at(offset).expandtabs(4))
    above = reversed(file.text[file.section_at(offset)[0] : offset].expandtabs(4).split("\n"))
    holders = (each for each in above if each[:depth].strip() and not each.lstrip().startswith("//"))
    if (line := next(holders, ""))[:1].isspace():
        return _TAGS.get(line.split()[0], "text")
    return "station" if file.station_at(offset) else "about"


def _attributes(file: SectionedText, offset: int) -> list[str]:
    tag = _element_at(file, offset)
    names = list(rule.values) if (rule := element_rules().get(tag)) else []
    if file.format == "qml":
        return names
    if tag == "about":
        return [*ABOUT_FIELDS, *element_rules()["quest"].values]
    said = {*_ON_THE_LINE} - {"name" * (tag == "input")} | {"id" * (tag in ("station", "mark"))}
    said |= {*ONLY_DECLARED} if tag in SETTERS.values() and file.station_at(offset) else set()
    return [name for name in names if name not in said]
