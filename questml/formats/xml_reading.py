"""XML in a source, be it a whole QML file or one element inside QL.

lxml parses it. A scan goes first, for what lxml cannot do: it finds where each element starts and where the outermost
ends, knows HTML's entities, and reports every bare `&` and `<` in one run.
"""

import re
from functools import cache

from lxml import etree

from questml import limits
from questml.diagnostics import did_you_mean
from questml.formats.builder import DocumentBuilder
from questml.formats.comments import escape_comment
from questml.formats.document import Element, Place
from questml.formats.gate import refusal, rules

_NAME = r"[^\W\d][\w.:-]*+"
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_STRAY = rf"&(?P<entity>(?:[#]\w++;|{_NAME};)?)|<(?P<less>)"
# Each alternative starts with a plain character, outside its group, which lets `re` skip the text between quickly.
_MARKUP = rf"""
    <(?P<start>(?P<opened>{_NAME})(?:\s++{_NAME}\s*+=\s*+(?:{_QUOTED}))*+\s*+/?>)
    | <(?P<end>/(?P<closed>{_NAME})\s*+>)
    | <(?P<comment>!--.*?(?:-->|\Z))
    | <(?P<data>!\[CDATA\[.*?(?:\]\]>|\Z))
    | <(?P<instruction>\?\w.*?(?:\?>|\Z))
    | <(?P<doctype>!(?i:doctype)(?:[^\[>"']|{_QUOTED})*+(?P<subset>\[(?:<!--.*?(?:-->|\Z)|{_QUOTED}|[^\]])*+\])?\s*>)
    | {_STRAY}
"""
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
_XML_ENTITIES = ("amp", "lt", "gt", "quot", "apos")


def read_file(builder: DocumentBuilder) -> Element:
    scan = _Scan(builder, 0, embedded=False)
    return scan.parse(len(builder.source.text))


def read_element(builder: DocumentBuilder, start: int) -> tuple[Element, int]:
    """The element whose tag opens at this offset of a QL source, and the offset after it."""
    scan = _Scan(builder, start, embedded=True)
    return scan.parse(scan.end), scan.end


def is_strictly_valid(text: str) -> bool:
    """Whether a file is QML as it stands. With no scan, this takes a tenth of the time of reading it."""
    try:
        root = _parse(text)
    except etree.XMLSyntaxError:
        return False
    return not refusal(root)


def _parse(text: str) -> Element:
    parser = etree.XMLParser(resolve_entities="internal", load_dtd=False, no_network=True, remove_pis=True)
    return etree.fromstring(text.encode(), parser)


class _Scan:
    """Each kind of markup has a method. Repairs keep lines where they are, so that lxml's errors can be placed."""

    def __init__(self, builder: DocumentBuilder, start: int, *, embedded: bool) -> None:
        self.builder = builder
        self.text = builder.source.text
        self.embedded = embedded
        self.start = self.end = self.copied = start
        self.pieces: list[str] = []
        self.places: list[Place] = []
        self.open_tags: list[tuple[str, Place]] = []
        self.declared: dict[str, str] = {}
        self.run()

    def run(self) -> None:
        markup = re.compile(_MARKUP + _SLASHES if self.embedded else _MARKUP, re.VERBOSE | re.DOTALL)
        for found in markup.finditer(self.text, self.start):
            kind = found.lastgroup or ""
            if kind in _ENDS and not found[0].endswith(_ENDS[kind]):
                self.stop(f"this is never closed; end it with {_ENDS[kind]}", found)
            _HANDLERS[kind](self, found)
            if self.embedded and not self.open_tags:
                self.end = found.end()
                return
        if self.open_tags:
            self.stop_unclosed("")

    def replace(self, found: re.Match[str], replacement: str) -> None:
        self.pieces += [self.text[self.copied : found.start()], replacement]
        self.copied = found.end()

    def stop(self, message: str, found: re.Match[str]) -> None:
        self.builder.stop(message, self.builder.place_at(found.start()))

    def stop_unclosed(self, where: str) -> None:
        name, place = self.open_tags[-1]
        cure = "end the tag with />" if name in _empty_tags() else f"add </{name}>{where}"
        cure = _UNCLOSED_HTML.get(name.lower(), cure)
        if self.embedded and len(self.open_tags) == 1:
            cure += ", or write \\< for a plain <"
        self.builder.stop(f"<{name}> is never closed; {cure}", place)

    def on_start(self, found: re.Match[str]) -> None:
        tag, place = found[0], self.builder.place_at(found.start())
        if self.places and not self.open_tags:
            self.stop("this stands after the end of the quest; move it before </quest>", found)
        self.places.append(place)
        if tag[-2] != "/":
            self.open_tags.append((found["opened"], place))
            if len(self.open_tags) > limits.NESTING.most:
                self.builder.stop_too_deep(place)
        if "&" in tag or "<" in tag[1:]:
            for stray in re.compile(_STRAY).finditer(self.text, found.start() + 1, found.end()):
                if stray.lastgroup == "entity":
                    self.on_entity(stray)
                else:
                    self.bare(stray, 'a < in an attribute must be written &lt; (in a check, "lower" works too)', "&lt;")

    def on_end(self, found: re.Match[str]) -> None:
        name = found["closed"]
        if self.open_tags and self.open_tags[-1][0] == name:
            self.open_tags.pop()
        elif any(name == opened for opened, _ in self.open_tags):
            self.stop_unclosed(f" before the </{name}> on line {self.builder.place_at(found.start())[0]}")
        elif self.open_tags:
            opened, (line, _) = self.open_tags[-1]
            self.stop(f"</{name}> closes nothing; the <{opened}> on line {line} ends with </{opened}>", found)
        else:
            self.stop(f"</{name}> closes nothing; delete it", found)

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
        subset = found["subset"] or ""
        self.declared = dict(re.findall(rf"<!ENTITY\s+({_NAME})\s+(SYSTEM|PUBLIC|)", subset))
        lines = "\n" * (found[0].count("\n") - subset.count("\n"))
        # A set of entities in another file is never read. As a rule it is HTML's, which are known anyway.
        sets = set(re.findall(rf"<!ENTITY\s+%\s+({_NAME})\s+(?:SYSTEM|PUBLIC)", subset))
        subset = re.sub(f"%({_NAME});", lambda entity: "" if entity[1] in sets else entity[0], subset)
        subset = re.sub(f"&({_NAME});", lambda entity: self.from_html(entity[1]) or entity[0], subset)
        self.replace(found, f"<!DOCTYPE quest {lines}{subset}>")

    def is_declared(self, name: str) -> bool:
        return name in _XML_ENTITIES or name in self.declared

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
        tag = re.compile(rf"</?({_NAME})").match(self.text, found.start())
        if tag and tag[1] in rules():
            cure = 'it ends with >, and each attribute is written name="value", in straight quotes'
            self.stop(f"this {tag[0]}> cannot be read; {cure}. A plain < is written &lt;", found)
        self.bare(found, "a plain < must be written &lt; in XML", "&lt;")

    def bare(self, found: re.Match[str], message: str, repair: str) -> None:
        self.builder.fault(message, self.builder.place_at(found.start()))
        self.replace(found, repair)

    def parse(self, end: int) -> Element:
        if not self.places:
            self.builder.stop("there is no <quest> in this file; if it is QL, give it the extension .ql", (1, 1))
        try:
            root = _parse("".join([*self.pieces, self.text[self.copied : end]]))
        except etree.XMLSyntaxError as error:
            self.builder.stop(_reworded(error), self.place_of(*error.position))
        elements = list(root.iter("*"))
        if len(elements) != len(self.places):  # An entity holds elements, which the scan has not seen.
            self.places = [self.place_of(element.sourceline or 1, 1) for element in elements]
        self.builder.places.update(zip(elements, self.places, strict=True))
        _drop_editors_marks(root)
        _modernise(root)
        return root

    def place_of(self, line: int, column: int) -> Place:
        first_line, first_column = self.builder.place_at(self.start)
        return first_line + max(line, 1) - 1, max(column, 1) + (first_column - 1 if line <= 1 else 0)


# By the groups of `_MARKUP` and `_SLASHES`.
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


def _modernise(root: Element) -> None:
    """Read QML 1's `<set state>` as `<state>`, and `<state> </state>` as `<state/>`."""
    for element in root.iter("set"):
        if "state" in element.attrib and "name" not in element.attrib:
            attributes = {"name" if name == "state" else name: value for name, value in element.items()}
            element.tag = "state"
            element.attrib.clear()
            element.attrib.update(attributes)
    for element in root.iter(*_empty_tags()):
        if element.text and element.text.isspace():
            element.text = None
