"""The edits that leave a name's old spelling in `was`, so that saves follow it."""

import re
from xml.sax.saxutils import escape

from questml.editing.sections import SectionedText
from questml.editing.symbols import Occurrence
from questml.editing.written_text import Edit
from questml.expressions.values import name_key
from questml.expressions.variations import listed_spans
from questml.formats.document import SETTER_TAGS, Document, Element
from questml.formats.ql.spelling import SETTERS
from questml.formats.tracing import range_of
from questml.model.mentions import mentions_in
from questml.model.quest import About

# The formats that have `was`.
REMEMBERING = ("ql", "qml")
_START_TAG = re.compile(r"""<[\w-]+(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'))*""")


def in_xml(name: str) -> str:
    return escape(name, {'"': "&quot;"})


def holder_of(definition: Occurrence) -> Element | None:
    """The station, mark, option or declaration that a name is the id of. Any other setter is none."""
    document = mentions_in(definition.file.source).document
    is_variable = definition.symbol.kind == "variable"
    for element in document.root.xpath("declarations/*[@name]" if is_variable else "//*[@id]"):
        where = range_of(document.written(element, "name" if is_variable else "id").strip(), document.source)
        if where and where.offset == definition.start:
            return element  # type: ignore[no-any-return]
    return None


def remember(file: SectionedText, holder: Element, old: str, new: str) -> Edit:
    """A name that gets a former spelling back trades places with it."""
    document = mentions_in(file.source).document
    start = document.locate(holder).offset
    tag = _START_TAG.match(file.text, start)
    old = in_xml(old) if tag else old
    written = document.written(holder, "was")
    formers = [range_of(written[start:end].strip(), document.source) for start, end in listed_spans(written)]
    if spans := [each for each in formers if each]:
        if same := next((each for each in spans if name_key(each.text) == name_key(new)), None):
            return Edit(same.offset, same.end.offset, old)
        return Edit(spans[-1].end.offset, spans[-1].end.offset, f" | {old}")
    if tag:
        return Edit(tag.end(), tag.end(), f' was="{old}"')
    end = file.end_of_line(start)
    return Edit(end, end, f"\n{_indent_below(file, start)}@ was = {old}")


def declare(file: SectionedText, kind: str, new: str, value: str, old: str) -> Edit:
    """A declaration in the first file, after any that it has."""
    document = mentions_in(file.source).document
    root, text = document.root, file.text
    element = f'<{kind} name="{in_xml(new)}" value="{value}" was="{in_xml(old)}"/>'
    holder, about = root.find("declarations"), root.find("about")
    following = document.locate(next(root.iterchildren("style", "station"))).offset
    if holder is not None and (tag := _xml_tag(document, holder)):
        if (last := next(holder.iterchildren(*SETTER_TAGS, reversed=True), None)) is not None:
            indent = file.indent_at(document.locate(last).offset)
        else:
            indent = file.indent_at(tag.start()) + file.indent_step
        if (closing := text.rfind("</declarations", tag.end(), following)) < 0:
            return Edit(tag.end(), text.index(">", tag.end()) + 1, f">{element}</declarations>")
        end = len(text[:closing].rstrip())
        return Edit(end, end, f"\n{indent}{element}")
    if holder is None and about is not None and (tag := _xml_tag(document, about)):
        end = text.index(">", max(tag.end(), text.rfind("</about", tag.end(), following))) + 1
        indent = file.indent_at(tag.start())
        return Edit(end, end, f"\n{indent}<declarations>\n{indent}{file.indent_step}{element}\n{indent}</declarations>")
    sign = next(sign for sign, tag in SETTERS.items() if tag == kind)
    title = document.locate(about).offset if about is not None else following
    has_title = title != following and text[title] in '"“„«”'
    indent = _indent_below(file, title) if has_title else file.indent_step
    lines = f"\n{indent}{sign} {new} = {value}\n{indent}{file.indent_step}@ was = {old}"
    if not has_title:
        return Edit(0, 0, f'"{About().title}", {About().author}{lines}\n\n')
    below = re.compile(r"(?:\n(?:(?://.*|[^\S\n]*)\n)*+[^\S\n]+\S.*)*").match(text, file.end_of_line(title))
    end = below.end() if below else title
    return Edit(end, end, lines)


def _xml_tag(document: Document, element: Element) -> re.Match[str] | None:
    found = _START_TAG.match(document.source.text, document.locate(element).offset)
    return found if found and found[0].startswith(f"<{element.tag!s}") else None


def _indent_below(file: SectionedText, offset: int) -> str:
    """That of the lines under this one, or else one step deeper than its own."""
    own = file.indent_at(offset)
    below = re.compile(r"\n([^\S\n]*+)(?!//)\S").search(file.text, offset)
    is_deeper = below and len(below[1].expandtabs(4)) > len(own.expandtabs(4))
    return below[1] if below and is_deeper else own + file.indent_step
