"""The markup of XML, and the origins of the texts and attributes that lxml made of it."""

import re
from functools import cache

from questml.formats.builder import DocumentBuilder
from questml.formats.document import TAIL, TEXT, Element
from questml.formats.tracing import group, sub

NAME = r"[^\W\d][\w.:-]*+"
QUOTED = r""""[^"]*+"|'[^']*+'"""
STRAY = rf"&(?P<entity>(?:[#]\w++;|{NAME};)?)|<(?P<less>)"
# Each alternative starts with a plain character, outside its group, which lets `re` skip the text between quickly.
# What is never closed ends with its line, or at the next tag.
MARKUP = rf"""(?sx)
    <(?P<start>(?P<opened>{NAME})(?:\s++{NAME}\s*+=\s*+(?:{QUOTED}))*+\s*+/?>)
    | <(?P<end>/(?P<closed>{NAME})\s*+>)
    | <(?P<comment>!--(?:.*?-->|[^\n<]*+))
    | <(?P<data>!\[CDATA\[(?:.*?\]\]>|[^\n<]*+))
    | <(?P<instruction>\?\w(?:.*?\?>|[^\n<]*+))
    | <(?P<doctype>!(?i:doctype)(?:[^\[>"']|{QUOTED})*+(?P<subset>\[(?:<!--.*?(?:-->|\Z)|{QUOTED}|[^\]])*+\])?\s*>)
    | {STRAY}
"""
XML_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}

_NUMBERED = r"&#(?P<number>x[0-9a-fA-F]{1,5}|[0-9]{1,6});"
_ENCODED = rf"(?s)<!\[CDATA\[(?P<data>.*?)\]\]>|<\?.*?\?>|&(?P<name>{'|'.join(XML_ENTITIES)});|{_NUMBERED}"


def trace_xml(builder: DocumentBuilder, root: Element, xml: str) -> None:
    """Go through well-formed XML and its tree side by side."""
    entities = _Entities(xml)
    xml = entities.expand(xml, MARKUP) if entities.values else xml
    nodes, holders, at = root.iter(), list[Element](), 0
    slot = (root, TEXT)
    for found in re.finditer(MARKUP, xml):
        kind = found.lastgroup
        if kind != "start" and not (holders and kind in ("end", "comment")):
            continue
        if holders:
            builder.origins[slot] = sub(_ENCODED, _decoded, xml[at : found.start()])
        node, at = holders.pop() if kind == "end" else next(nodes, None), found.end()
        if node is None:  # The parser has left out something that is at fault.
            return
        slot = (node, TAIL)
        if kind == "start":
            for attribute in re.finditer(rf"({NAME})\s*=\s*({QUOTED})", group(found)):
                value = sub(r"[\t\n]", lambda _: " ", entities.expand(group(attribute, 2)[1:-1]))
                builder.origins[node, attribute[1]] = sub(_ENCODED, _decoded, value)
                builder.note_name(node, group(attribute, 1))
            if found[0][-2] != "/":
                holders.append(node)
                slot = (node, TEXT)


class _Entities:
    """Those that a file declares. What one stands for has its origin in the declaration."""

    def __init__(self, xml: str) -> None:
        declarations = re.finditer(rf"(?s)<!--.*?-->|<!ENTITY\s+({NAME})\s+({QUOTED})", xml) if "<!E" in xml else ()
        self.values = {each[1]: group(each, 2)[1:-1] for each in reversed(list(declarations)) if each[1]}
        self.value = cache(lambda name: self.expand(sub(_NUMBERED, _decoded, self.values[name]), MARKUP))

    def expand(self, text: str, markup: str = STRAY) -> str:
        def expanded(found: re.Match[str]) -> str:
            name = (found["entity"] or "")[:-1]
            return self.value(name) if name in self.values and name not in XML_ENTITIES else group(found)

        return sub(markup, expanded, text)


def _decoded(found: re.Match[str]) -> str:
    if found.lastgroup == "number":
        return chr(int(found["number"].lstrip("x"), 16 if found["number"][0] == "x" else 10))
    return XML_ENTITIES[found["name"]] if found.lastgroup == "name" else group(found, "data")
