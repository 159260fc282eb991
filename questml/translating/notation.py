"""A passage as a translator reads and writes it: QL, with `{plural …}` added."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from xml.sax.saxutils import escape

from questml.diagnostics import ReadError, Source
from questml.expressions import ExpressionError, nodes, parse_template
from questml.expressions.nodes import Expression, Literal, Template, parts_of
from questml.expressions.scanning import Scanner, may_hold_placeholders
from questml.expressions.values import as_text
from questml.expressions.variations import VARIATION
from questml.expressions.writing import spell, spell_placeholder, write_template
from questml.formats import read_document
from questml.formats.ql.spelling import GLUE
from questml.formats.ql.text_writing import escaped_run
from questml.languages.plurals import CATEGORIES
from questml.model import build_chapter
from questml.model.steps import Alternative, Choice, Content, Markup, Media, Node, Variation
from questml.model.white_space import collapse

# `{plural n: …}` is read as a `{cycle …}` whose first part is this noncharacter and the number.
PLURAL_MARK = "\ufdd0"
PLURAL_CURE = "write a plural as in {plural [n]: one: coin|other: coins}"

_PLURAL = re.compile(r"(?i)(?<![\\{])\{\s*plural\s")
_CATEGORY = re.compile(rf"\s*({'|'.join(CATEGORIES)})\s*: ?")
_MAY_BE_MARKUP = re.compile(r"[*|\\<\x00-\x1f]")
_NEEDS_ESCAPE = re.compile(r"[*|\\<\[{]")
_BLANK_LINES = re.compile(r"\n(?:[ \t\r]*\n)+")
_STARS = {"emphasis": "*", "strong": "**"}
_BARS = {"break": "||", "strong break": "||||"}
_EMPTY_ELEMENTS = {"break": "<break/>", "strong break": '<break type="strong"/>', "glue": "<glue/>"}


class BrokenTranslation(Exception):
    """It cannot be used. `culprit` is the part of it to point at, if that is known."""

    def __init__(self, message: str, culprit: str = "") -> None:
        super().__init__(message)
        self.culprit = culprit


def write_passage(content: Sequence[Content]) -> str:
    if len(content) == 1 and isinstance(only := content[0], Literal) and not _NEEDS_ESCAPE.search(str(only.value)):
        return as_text(only.value).strip(" ")
    text = "".join(_written(content, in_part=False, in_xml=False)).strip(" ")
    return re.sub(r"\A<glue/>|(?<!\\)<glue/>\Z", GLUE, re.sub(r"\A<>|<>\Z", r"\\<>", text))


def _written(content: Sequence[Content], *, in_part: bool, in_xml: bool) -> Iterator[str]:
    for before, node in zip([None, *content], content, strict=False):
        if isinstance(node, Variation):
            first, *others = ("".join(_written(each.content, in_part=True, in_xml=in_xml)) for each in node.parts)
            head = node.kind if node.condition is None else f"if {spell(node.condition)}:"
            gap = "" if node.condition is not None and re.match(r"[,.;!?|]|\Z", first) else " "
            yield f"{{{escape(head) if in_xml else head}{gap}{'|'.join([first, *others])}}}"
        elif not isinstance(node, Node):
            yield from (_words(part, in_part=in_part, in_xml=in_xml) for part in parts_of(node))
        elif isinstance(node, Markup) and node.kind in _BARS and not (in_part or in_xml):
            yield f" {_BARS[node.kind]} "
        elif isinstance(node, Markup) and not in_xml and _takes_stars(node) and not _takes_stars(before):
            yield from (stars := _STARS[node.kind], *_written(node.content, in_part=in_part, in_xml=False), stars)
        else:
            yield _element(node)


def _takes_stars(node: Content | None) -> bool:
    if not isinstance(node, Markup) or node.kind not in _STARS or node.classes is not None or not node.content:
        return False
    if len(node.content) == 1 and isinstance(only := node.content[0], Markup):
        return only.kind != node.kind and _takes_stars(only) and not isinstance(only.content[0], Markup)
    if isinstance(first := node.content[0], Markup) or isinstance(last := node.content[-1], Markup):
        return False
    start, end = ("x" if isinstance(each, Node) else write_template(each) for each in (first, last))
    is_doubled = any(isinstance(each, Markup) and each.kind == node.kind for each in node.content)
    return bool(start[:1].strip() and end[-1:].strip()) and not is_doubled


def _words(part: Expression, *, in_part: bool, in_xml: bool) -> str:
    if not isinstance(part, Literal):
        return escape(spell_placeholder(part)) if in_xml else spell_placeholder(part)
    if in_xml:
        text = escape(write_template(part))
        return re.sub("[|}]", r"{= '\g<0>'}", text) if in_part else text
    text = re.sub(r"[\[{]|(?i:<(?=random\b))", r"\\\g<0>", escaped_run(as_text(part.value)))
    return re.sub(r"\\.|([|}])", lambda found: "\\" * bool(found[1]) + found[0], text) if in_part else text


def _element(node: Markup | Choice | Media) -> str:
    """A choice and an image show only enough to be told by, as all else of them stays as the source has it."""
    if isinstance(node, Media):
        return f"<image{_attribute('source', write_template(node.source))}/>"
    if isinstance(node, Markup) and node.kind == "tag":
        text = "".join(write_template(each) for each in node.content if not isinstance(each, Node))
        return f"<tag{_attribute('text', text)}/>"
    if isinstance(node, Choice):
        kind, content, attributes = "choice", node.label, _attribute("station", write_template(node.target))
    elif node.kind in _EMPTY_ELEMENTS:
        return _EMPTY_ELEMENTS[node.kind]
    else:
        kind, content = node.kind, node.content
        attributes = "".join(_attribute(*each) for each in node.attributes if each != ("target", "blank"))
        attributes += "" if node.classes is None else _attribute("class", write_template(node.classes))
    inside = "".join(_written(content, in_part=False, in_xml=True))
    return f"<{kind}{attributes}>\n{inside}\n</{kind}>" if kind == "poem" else f"<{kind}{attributes}>{inside}</{kind}>"


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value, {chr(34): "&quot;"})}"'


def read_passage(text: str) -> tuple[Content, ...]:
    """Raises BrokenTranslation."""
    text = text.strip(" \t\n")
    if "<poem" not in text:  # There, a blank line stays by itself.
        text = _BLANK_LINES.sub(_EMPTY_ELEMENTS["strong break"], text)
    if not (_MAY_BE_MARKUP.search(text) or VARIATION.search(text) or _PLURAL.search(text)):
        with suppress(ExpressionError):
            return (parse_template(collapse(text)),)
    text = re.sub(r"\A<>|(?<!\\)<>\Z", "<glue/>", _without_plurals(text))
    # An empty element keeps a wide space at either end, and a first word that looks like an attribute.
    guard = "<display/>" * (text != text.strip() or text.startswith("@"))
    lines = re.sub(r"(?m)^[^\S\n]*(?=//)", r"\\", f"{guard}{text}{guard}").split("\n")
    try:
        chapter = build_chapter(read_document(Source("\n  ".join(["a\n ---", *lines])), "ql"))
    except ReadError as error:
        raise BrokenTranslation(error.message) from None
    step, *others = chapter.stations[0].steps
    if others or not isinstance(step, Markup) or len(step.content) < 2 * bool(guard):
        raise BrokenTranslation("this is more than a text")
    return step.content[1:-1] if guard else step.content


def read_string(text: str) -> tuple[Content, ...]:
    """Stars and backslashes are plain in it. Raises BrokenTranslation."""
    if not may_hold_placeholders(text):
        return (Literal(collapse(text)),)
    holder = read_passage(f"<display>{escape(collapse(text))}</display>")[0]
    assert isinstance(holder, Markup)
    return holder.content


def _without_plurals(text: str) -> str:
    for found in reversed(list(_PLURAL.finditer(text))):
        if (colon := Scanner(text).colon_after(found.end())) is None:
            raise BrokenTranslation(PLURAL_CURE, found[0])
        text = f"{text[: found.start()]}{{cycle {PLURAL_MARK}{{= {text[found.end() : colon]}}}|{text[colon + 1 :]}"
    return text


def plural_number(variation: Variation) -> Expression | None:
    """What a `{plural …}` counts. None for any other variation. Raises BrokenTranslation."""
    first = next(iter(variation.parts[0].content), variation)
    if isinstance(first, Node) or not write_template(first).startswith(PLURAL_MARK):
        return None
    mark, *number = nodes.parts_of(first)
    if mark != Literal(PLURAL_MARK) or len(number) != 1:
        raise BrokenTranslation("a plural starts with the number that it counts, as in {plural [n]: …}", "{plural")
    return number[0]


def plural_form(part: Alternative) -> tuple[str, Sequence[Content]]:
    """The category with which a part of a plural starts, and the rest of it. Raises BrokenTranslation."""
    first = next(iter(part.content), part)
    start, *rest = (None,) if isinstance(first, Node) else parts_of(first)
    if not isinstance(start, Literal) or not (found := _CATEGORY.match(text := as_text(start.value))):
        cure = f"start each with one of {', '.join(CATEGORIES)}, as in {{plural [n]: one: coin|other: coins}}"
        raise BrokenTranslation(f"a form of this plural has no category; {cure}", "{plural")
    return found[1], [Template((Literal(text[found.end() :]), *filter(None, rest))), *part.content[1:]]
