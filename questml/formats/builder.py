"""A document while a reader makes it, with the faults found so far."""

import re
from typing import NoReturn

from lxml import etree

from questml import limits
from questml.diagnostics import Diagnostic, ReadError, Source
from questml.formats.document import TAIL, TEXT, Document, Element, Place
from questml.formats.tracing import trace

# Past this many, the file is more likely not a quest at all, and a longer list helps nobody.
MOST_FAULTS = 100

# Patterns with characters outside Latin-1 are slow to compile, so these wait until a text needs them.
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
# A word processor's page break, and the mark with which DOS ended a file.
_AS_SPACES = "[\x0c\x1a]"
_ODD_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
# Ideographic spaces directly before words are left to the reader, as they may be a paragraph's indent.
_ODD_SPACE = f"(?!\u3000++[^\\s<])[{_ODD_SPACES}]"
_ODD_INDENT = f"(?m)^[ \t]*+{_ODD_SPACE}(?:[ \t]|{_ODD_SPACE})*"


def _may_hold_controls(text: str) -> bool:
    """Many times as fast as a search for `_NOT_IN_XML`."""
    if text.isascii():
        return any(chr(code) in text for code in range(32) if chr(code) not in "\t\n")
    return not text.replace("\n", "").replace("\t", "").isprintable()


class DocumentBuilder(Document):
    """Starts as an empty `<quest>`. Its source holds only characters that XML can, and plain indentation.

    A reader cuts its strings out of `text`. If the reading is `traced`, they then know their origins (see `tracing`),
    which `add` and the `set` methods record.
    """

    def __init__(self, source: Source, *, traced: bool = False) -> None:
        root = etree.Element("quest")
        super().__init__(root, source, {root: (1, 1)})
        self.traced = traced
        self._clean_source()
        self.text = trace(self.source) if traced else self.source.text

    def _clean_source(self) -> None:
        text = self.source.text
        if _may_hold_controls(text):
            text = re.sub(_AS_SPACES, " ", text)
            if found := re.search(_NOT_IN_XML, text):
                cure = "delete it, or save the file as plain text in UTF-8"
                self.stop(f"the character U+{ord(found[0]):04X} is not text; {cure}", self.place_at(found.start()))
        if any(space in text for space in _ODD_SPACES):
            text = re.sub(_ODD_INDENT, lambda indent: re.sub("[^\t]", " ", indent[0]), text)
        if (not text or text.isspace()) and not self.source.name.lower().endswith(".ink"):  # ink plays an empty story.
            self.stop('the file is empty; "questml new NAME" writes a quest to start from', (1, 1))
        if text is not self.source.text:
            self.source = Source(text, self.source.name, self.source.path)

    def place_at(self, offset: int) -> Place:
        return self.source.line_and_column(offset)

    def line(self, number: int) -> str:
        starts = self.source.line_starts
        return self.text[starts[number - 1] : starts[number] - 1]

    def add(self, parent: Element, tag: str, place: Place, attributes: dict[str, str] | None = None) -> Element:
        element = etree.SubElement(parent, tag, attributes)
        self.places[element] = place
        if self.traced and attributes:
            self.origins.update({(element, name): value for name, value in attributes.items()})
        return element

    def set(self, element: Element, name: str, value: str) -> None:
        element.set(name, value)
        if self.traced:
            self.origins[element, name] = value
            self.note_name(element, name)

    def note_name(self, element: Element, attribute: str) -> None:
        self.origins[element, f"@{attribute}"] = attribute

    def set_text(self, element: Element, text: str) -> None:
        element.text = text or None
        if self.traced:
            self.origins[element, TEXT] = text

    def set_tail(self, element: Element, text: str) -> None:
        element.tail = text or None
        if self.traced:
            self.origins[element, TAIL] = text

    def add_about(self, place: Place, title: str = "", author: str = "") -> Element:
        about = self.add(self.root, "about", place)
        self.set_text(self.add(about, "title", place), title or "Untitled")
        self.set_text(self.add(about, "author", place), author or "Anonymous")
        return about

    def fault(self, message: str, place: Place) -> None:
        """Record a fault after which the reader goes on."""
        if len(self.faults) == MOST_FAULTS:
            self.stop(f"reading stops here, after {MOST_FAULTS} errors", place)
        self.faults.append(Diagnostic(message, self.at(place)))

    def stop(self, message: str, place: Place) -> NoReturn:
        """Give up at a fault after which nothing can be trusted."""
        raise ReadError.of([*self.faults, Diagnostic(message, self.at(place))]) from None

    def stop_too_deep(self, place: Place) -> NoReturn:
        self.stop(limits.NESTING.exceeded_by("the quest") + "; move the inner part to a station of its own", place)

    def refuse_deep_nesting(self) -> None:
        """Later stages recurse. A reader that recurses itself must stop earlier."""
        too_deep = self.root.xpath("/".join("*" * limits.NESTING.most))
        if isinstance(too_deep, list) and too_deep:
            self.stop_too_deep(self.locate(too_deep[0])[1:])
