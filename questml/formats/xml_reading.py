"""XML in a source, be it a whole QML file or one element inside QL.

lxml parses it. A scan goes first, for what lxml cannot do: it finds where each element starts and where the outermost
ends, knows HTML's entities, and repairs what is not well-formed, so that all faults come in one run.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from lxml import etree

from questml import limits
from questml.diagnostics import ReadError, did_you_mean
from questml.formats.builder import DocumentBuilder
from questml.formats.comments import escape_comment
from questml.formats.document import Element, Place
from questml.formats.gate import refusal, rules
from questml.formats.tracing import group, in_place_of, join, sub
from questml.formats.xml_tracing import MARKUP, NAME, STRAY, XML_ENTITIES, trace_xml

_SLASHES = r"| \n(?P<slashes>[ \t]*+//[^\n]*+)"
_ENDS = {"comment": "-->", "data": "]]>", "instruction": "?>"}
_UNCLOSED_HTML = {"br": "write <break/>", "p": 'write <break type="strong"/>', "img": 'write <image source="…"/>'}
# What libxml2 says, and what a writer is told.
_REWORDINGS = {
    "amplification|entity nesting|loop": "the entities of this file expand to too much text (limit: entity-expansion)",
    "XML_PARSE_HUGE": "a single text or attribute has more than 10,000,000 bytes (limit: xml-text); split it",
    "Start tag expected|Extra content": "text cannot stand outside <quest>; delete it, or put it between <!-- and -->",
    r"Attribute (\S+) redefined": r'"\1" is given twice; delete one',
    "CharRef": "this is not the number of a character; a plain & is written &amp;",
    r"'\]\]>' not allowed": "a plain ]]> must be written ]]&gt; in XML",
}
# Old editors numbered curly quotes and dashes as Windows-1252 does. Browsers read them so too.
_WINDOWS_NUMBERS = {f"#{code}": bytes([code]).decode("cp1252", "ignore") for code in range(128, 160)}
_EDITORS_NAMESPACES = ("2001/XMLSchema-instance", "XML/1998/namespace")
# After these, the rest of the file can still be trusted.
_RECOVERABLE = r"redefined|CharRef|'\]\]>' not allowed|Extra content"
_BROKEN_TAG = rf"""<(/?)(?P<opened>{NAME})(?:(?:"[^"<\n]*+"|[^<>])*+>|[^<>\n]*+)"""

# An element's name, its place, the end of its start tag, and the start tags of its children so far.
_OpenTag = tuple[str, Place, int, list[re.Match[str]]]


def read_file(builder: DocumentBuilder) -> Element:
    scan = _Scan(builder, 0, len(builder.text), embedded=False)
    scan.run()
    scan.close_rest()
    return scan.parse()


def read_element(builder: DocumentBuilder, start: int, block_end: Callable[[], int]) -> tuple[Element, int]:
    """The element whose tag opens at this offset of a QL source, and the offset after it.

    If it is never closed, it is taken to stop at `block_end()`, so that the QL after it is not read as XML.
    """
    scan, known = _Scan(builder, start, len(builder.text), embedded=True), len(builder.faults)
    with suppress(ReadError):
        scan.run()
    if scan.open_tags:
        del builder.faults[known:]
        scan = _Scan(builder, start, block_end(), embedded=True)
        scan.run()
        scan.close_rest()
    return scan.parse(), scan.end


def is_strictly_valid(text: str) -> bool:
    """Whether a file is QML as it stands. With no scan, this takes a tenth of the time of reading it."""
    try:
        root = _parse(text)
    except etree.XMLSyntaxError:
        return False
    return not refusal(root)


def _parse(text: str, *, recover: bool = False) -> Element:
    parser = etree.XMLParser(
        resolve_entities="internal", load_dtd=False, no_network=True, remove_pis=True, recover=recover
    )
    return etree.fromstring(text.encode(), parser)


class _Scan:
    """Each kind of markup has a method. Repairs keep lines where they are, so that lxml's errors can be placed."""

    def __init__(self, builder: DocumentBuilder, start: int, end: int, *, embedded: bool) -> None:
        self.builder = builder
        self.text = builder.source.text
        self.embedded = embedded
        self.start, self.end = start, end
        self.repairs: list[tuple[int, int, str]] = []
        self.passed = start  # The end of the last tag that could not be read.
        self.last_end: re.Match[str] | None = None
        self.places: list[Place] = []
        self.open_tags: list[_OpenTag] = []
        self.excused: set[Place] = set()  # Open tags whose fault has been reported.
        self.unknown: set[Place] = set()  # Those among the unclosed that QML does not have.
        self.declared: dict[str, str] = {}

    def run(self) -> None:
        markup = re.compile(MARKUP + _SLASHES if self.embedded else MARKUP)
        for found in markup.finditer(self.text, self.start, self.end):
            kind = found.lastgroup or ""
            if kind in _ENDS and not found[0].endswith(_ENDS[kind]):
                self.bare(found, f"this is never closed; end it with {_ENDS[kind]}", "")
            else:
                _HANDLERS[kind](self, found)
            if self.embedded and not self.open_tags:
                self.end = max(found.end(), self.passed)
                return

    def replace(self, found: re.Match[str], replacement: str) -> None:
        self.repairs.append((*found.span(), replacement))

    def close_rest(self) -> None:
        while self.open_tags:
            self.close_unclosed(self.end, "")

    def close_unclosed(self, latest: int, where: str) -> None:
        """Report the innermost open element, and end it before the first child that it cannot hold."""
        name, place, tag_end, children = self.open_tags.pop()
        rule = rules().get(name)
        cure = "end the tag with />" if rule and rule.is_empty else f"add </{name}>{where}"
        cure = _UNCLOSED_HTML.get(name.lower(), cure)
        if self.embedded and not self.open_tags:
            cure += ", or write \\< for a plain <"
        if place not in self.excused:
            self.builder.fault(f"<{name}> is never closed; {cure}", place)
        if rule and not rule.is_empty:
            strangers = (each for each in children if each["opened"] in rules().keys() - rule.children)
            end = next((each.start() for each in strangers if self.open_tags), latest)
        else:
            end = tag_end if self.open_tags or self.embedded else latest
        self.repairs.append((end, end, f"</{name}>"))
        if self.open_tags:
            self.open_tags[-1][3].extend(each for each in children if each.start() >= end)
        elif self.embedded:
            self.end = end
        if not rule:  # One message is enough for a <br>.
            self.unknown.add(place)

    def on_start(self, found: re.Match[str]) -> None:
        tag = found[0]
        self.open(found, is_empty=tag[-2] == "/")
        if "&" in tag or "<" in tag[1:]:
            for stray in re.compile(STRAY).finditer(self.text, found.start() + 1, found.end()):
                if stray.lastgroup == "entity":
                    self.on_entity(stray)
                else:
                    self.bare(stray, 'a < in an attribute must be written &lt; (in a check, "lower" works too)', "&lt;")

    def open(self, found: re.Match[str], *, is_empty: bool) -> None:
        place = self.builder.source.line_and_column(found.start())
        if self.open_tags:
            self.open_tags[-1][3].append(found)
        elif self.places:
            self.reopen_root(place)
        self.places.append(place)
        if not is_empty:
            self.open_tags.append((found["opened"], place, found.end(), []))
            if len(self.open_tags) > limits.NESTING.most:
                self.builder.stop_too_deep(place)

    def reopen_root(self, place: Place) -> None:
        message = "this stands after the end of the quest; move it before </quest>"
        if not (end := self.last_end):
            self.builder.stop(message, place)
        self.builder.fault(message, place)
        self.replace(end, "\n" * end[0].count("\n"))
        self.open_tags.append((end["closed"], self.places[0], end.end(), []))
        self.excused.add(self.places[0])

    def on_end(self, found: re.Match[str]) -> None:
        name = found["closed"]
        if self.open_tags:
            self.last_end = found
        if self.open_tags and self.open_tags[-1][0] == name:
            self.open_tags.pop()
        elif any(name == each[0] for each in self.open_tags):
            while self.open_tags[-1][0] != name:
                line = self.builder.place_at(found.start())[0]
                self.close_unclosed(found.start(), f" before the </{name}> on line {line}")
            self.open_tags.pop()
        elif self.open_tags:
            opened, place, _, _ = self.open_tags[-1]
            self.excused.add(place)
            self.bare(found, f"</{name}> closes nothing; the <{opened}> on line {place[0]} ends with </{opened}>", "")
        else:
            self.bare(found, f"</{name}> closes nothing; delete it", "")

    def on_comment(self, found: re.Match[str]) -> None:
        inner = found[0][4:-3]
        if "--" in inner or inner.endswith("-"):
            self.replace(found, f"<!--{escape_comment(inner)}-->")

    def on_slashes(self, found: re.Match[str]) -> None:
        self.replace(found, f"<!--\n{escape_comment(found[0].strip()[2:])} -->")

    def on_data(self, found: re.Match[str]) -> None:
        """lxml reads CDATA; here it only hides what it holds."""

    def on_instruction(self, found: re.Match[str]) -> None:
        # The declaration may stand too late or name an encoding that is no longer true.
        self.replace(found, "<?skipped " + "\n" * found[0].count("\n") + "?>")

    def on_doctype(self, found: re.Match[str]) -> None:
        subset = self.builder.text[slice(*found.span("subset"))]
        self.declared = dict(re.findall(rf"<!ENTITY\s+({NAME})\s+(SYSTEM|PUBLIC|)", subset))
        lines = "\n" * (found[0].count("\n") - subset.count("\n"))
        # A set of entities in another file is never read. As a rule it is HTML's, which are known anyway.
        sets = set(re.findall(rf"<!ENTITY\s+%\s+({NAME})\s+(?:SYSTEM|PUBLIC)", subset))
        subset = sub(f"%({NAME});", lambda entity: "" if entity[1] in sets else group(entity), subset)
        subset = sub(f"&({NAME});", lambda entity: self.from_html(entity[1]) or group(entity), subset)
        self.replace(found, f"<!DOCTYPE quest {lines}" + subset + ">")

    def is_declared(self, name: str) -> bool:
        return name in XML_ENTITIES or name in self.declared

    def from_html(self, name: str) -> str:
        """An entity that only HTML has, as XML writes it."""
        if self.is_declared(name):
            return ""
        from html.entities import html5

        return "".join(f"&#{ord(character)};" for character in html5.get(f"{name};", ""))

    def on_entity(self, found: re.Match[str]) -> None:
        name = found[0][1:-1]
        if found[0] == "&":
            self.bare(found, "a plain & must be written &amp; in XML", "&amp;")
        elif self.declared.get(name):
            self.bare(found, f"{found[0]} stands for another file, which is never read; put its text here", "")
        elif name[0] == "#":
            self.replace(found, _WINDOWS_NUMBERS.get(name, found[0]))
        elif characters := self.from_html(name):
            self.replace(found, characters)
        elif not self.is_declared(name):
            self.bare(found, _no_such_entity(name), "")

    def on_less(self, found: re.Match[str]) -> None:
        tag = re.compile(_BROKEN_TAG).match(self.text, found.start(), self.end)
        if not tag or not (rule := rules().get(name := tag["opened"])):
            self.bare(found, "a plain < must be written &lt; in XML", "&lt;")
            return
        cure = 'it ends with >, and each attribute is written name="value", in straight quotes'
        is_empty = rule.is_empty or tag[0].endswith("/>")
        stand_in = f"<{name}" + "".join(f' {each}="0"' for each in rule.required) + "/>"[not is_empty :]
        self.bare(
            tag, f"this <{tag[1]}{name}> cannot be read; {cure}. A plain < is written &lt;", "" if tag[1] else stand_in
        )
        self.passed = tag.end()
        if not tag[1]:
            self.open(tag, is_empty=is_empty)
        if self.open_tags and (tag[1] or not is_empty):
            self.excused.add(self.open_tags[-1][1])

    def bare(self, found: re.Match[str], message: str, repair: str) -> None:
        if found.start() >= self.passed:
            self.builder.fault(message, self.builder.place_at(found.start()))
            self.replace(found, repair + "\n" * found[0].count("\n"))

    def repaired(self) -> str:
        text, pieces, at = self.builder.text, [], self.start
        for start, end, replacement in sorted(self.repairs, key=lambda each: each[:2]):
            if at <= start and end <= self.end:
                is_markup = replacement.startswith("<")
                pieces += [text[at:start], replacement if is_markup else in_place_of(text[start:end], replacement)]
                at = end
        return join("", [*pieces, text[at : self.end]])

    def parse(self) -> Element:
        if not self.places:
            self.builder.stop("there is no <quest> in this file; if it is QL, give it the extension .ql", (1, 1))
        xml = self.repaired()
        try:
            root = _parse(xml)
        except etree.XMLSyntaxError as error:
            report = self.builder.fault if re.search(_RECOVERABLE, error.msg or "") else self.builder.stop
            report(_reworded(error), self.place_of(*error.position))
            root = _parse(xml, recover=True)
        elements = list(root.iter("*"))
        if len(elements) != len(self.places):  # An entity holds elements, which the scan has not seen.
            self.places = [self.place_of(element.sourceline or 1, 1) for element in elements]
        self.builder.places.update(zip(elements, self.places, strict=True))
        if self.builder.traced:
            trace_xml(self.builder, root, xml)
        for element, place in zip(elements, self.places, strict=True) if self.unknown else ():
            if place in self.unknown and element is not root:
                element.tag = "comment"
                element.attrib.clear()
        _drop_editors_marks(root)
        _modernise(root, self.builder)
        return root

    def place_of(self, line: int, column: int) -> Place:
        first_line, first_column = self.builder.place_at(self.start)
        return first_line + max(line, 1) - 1, max(column, 1) + (first_column - 1 if line <= 1 else 0)


# By the groups of `MARKUP` and `_SLASHES`.
_HANDLERS = {
    "start": _Scan.on_start,
    "end": _Scan.on_end,
    "comment": _Scan.on_comment,
    "data": _Scan.on_data,
    "instruction": _Scan.on_instruction,
    "doctype": _Scan.on_doctype,
    "entity": _Scan.on_entity,
    "less": _Scan.on_less,
    "slashes": _Scan.on_slashes,
}


def _no_such_entity(name: str) -> str:
    from html.entities import html5

    same_case = (f"&{each}" for each in html5 if each.endswith(";") and each[0].isupper() == name[0].isupper())
    return f"there is no entity &{name}; (a plain & is written &amp;){did_you_mean(f'&{name};', same_case)}"


def _reworded(error: etree.XMLSyntaxError) -> str:
    message = re.sub(r", line \d+, column \d+$", "", error.msg or "").strip()
    for pattern, rewording in _REWORDINGS.items():
        if found := re.search(pattern, message):
            return found.expand(rewording)
    return f"this is not well-formed XML: {message}"


@cache
def _empty_tags() -> list[str]:
    return [tag for tag, rule in rules().items() if rule.is_empty]


def _drop_editors_marks(root: Element) -> None:
    """Where a schema is, `xml:lang` and `xml:space` are for XML editors, and mean nothing in a quest."""
    etree.strip_attributes(root, *(f"{{http://www.w3.org/{each}}}*" for each in _EDITORS_NAMESPACES))
    etree.cleanup_namespaces(root)


def _modernise(root: Element, builder: DocumentBuilder) -> None:
    """Read QML 1's `<set state>` as `<state>`, and `<state> </state>` as `<state/>`."""
    for element in root.iter("set"):
        if "state" in element.attrib and "name" not in element.attrib:
            attributes = {"name" if name == "state" else name: value for name, value in element.items()}
            builder.origins[element, "name"] = builder.written(element, "state")
            element.tag = "state"
            element.attrib.clear()
            element.attrib.update(attributes)
    for element in root.iter(*_empty_tags()):
        if element.text and element.text.isspace():
            element.text = None
