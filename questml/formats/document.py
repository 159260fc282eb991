"""The QML document, which every reader makes and every writer takes."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from lxml import etree

from questml.diagnostics import Diagnostic, Location, Source
from questml.expressions.values import name_key
from questml.formats.tracing import join, range_of
from questml.languages.spacing import has_unspaced_script, joined_lines

Element: TypeAlias = etree._Element  # Said outright, as mypyc reads this without lxml's types.
Place = tuple[int, int]

SETTER_TAGS = ("state", "number", "string")
# Their attribute `station` is a target.
LINK_TAGS = ("choice", "input", "choose", "goto", "call", "return", "offer")
# Beside an element's attributes, its characters stand in these: before its first child, and after its end.
TEXT, TAIL = "#text", "#tail"


class Document:
    """A `<quest>` tree, and where each element stands in the source that it was read from.

    lxml's own line numbers are wrong past 65,535, and a converted element has none, so `places` keeps line and column.
    A traced reading also fills `origins`, by element and attribute, TEXT, TAIL, or `@name` for an attribute's own name.
    """

    def __init__(self, root: Element, source: Source, places: dict[Element, Place]) -> None:
        self.root = root
        self.source = source
        self.places = places
        self.locations: dict[Element, Location] = {}  # Of the elements that are implied, or from an included file.
        # Where each part of the variations in an element starts, if the source does not spell them as QML does.
        self.signs: dict[Element, list[Location]] = {}
        self.format = "qml"  # What it was read from.
        self.prose: set[Element] = set()  # The texts that QL had without `---`.
        self.warnings: list[Diagnostic] = [*source.warnings]
        self.faults: list[Diagnostic] = []
        self.origins: dict[tuple[Element, str], str] = {}
        # Holds what a traced reading could make of the lines that a fault kept out of the quest.
        self.left_out = etree.Element("station")

    def at(self, place: Place) -> Location:
        return Location(self.source, *place)

    def locate(self, element: Element) -> Location:
        """Where the element starts, or else the nearest one around it that has a place."""
        place = self.places.get(element)
        if place is None:
            parent = element.getparent()
            return Location(self.source) if parent is None else self.locate(parent)
        line, column = place
        return (self.locations and self.locations.get(element)) or Location(self.source, line, column)

    def written(self, element: Element, slot: str) -> str:
        """An attribute, TEXT or TAIL, with the origins of its characters where it has any."""
        value = (element.text if slot == TEXT else element.tail if slot == TAIL else element.get(slot)) or ""
        traced = self.origins.get((element, slot))
        return traced if traced == value else value

    def written_runs(self, holder: Element) -> Iterator[str]:
        """The characters of `runs`, with their origins."""
        pieces = [self.written(holder, TEXT)]
        for child in holder:
            if isinstance(child.tag, str) and child.tag != "comment" and child.tag not in SETTER_TAGS:
                yield join("", pieces)
                pieces = []
            pieces.append(self.written(child, TAIL))
        yield join("", pieces)

    def locate_name(self, element: Element, attribute: str) -> Location:
        return range_of(self.origins.get((element, f"@{attribute}"), ""), self.source) or self.locate(element)

    def variables(self) -> set[str]:
        """The keys of those that this file sets."""
        return {name_key(each.get("name", "")) for each in self.root.iter("input", *SETTER_TAGS)}

    def discard(self) -> None:
        """Free the tree now. An exception that pyparsing once caught may refer to it until the collector next runs."""
        self.places.clear()
        self.prose.clear()
        self.locations.clear()
        self.signs.clear()
        self.root.clear()


class Written(NamedTuple):
    """A document in some format, and notes on what that format left out."""

    text: str
    notes: tuple[Diagnostic, ...] = ()


def is_aside(element: Element) -> bool:
    """Whether it stands among steps without being one, so that it ends neither a chain nor a menu."""
    return element.tag in ("comment", "include") or not isinstance(element.tag, str)


def runs(holder: Element) -> Iterator[tuple[str, Element | None]]:
    """Each run of characters with the inline element that ends it. Comments and setters end none.

    Glue takes away the end of a line beside it, and leaves spaces. So does Chinese or Japanese on both its sides.
    """
    found = list(_glued_runs(holder))
    if len(found) == 1 and found[0][0].isascii():
        return iter(found)
    if not any("\n" in text for text, _ in found) or not has_unspaced_script(_characters(holder)):
        return iter(found)
    if holder.tag == "poem" or next(holder.iterancestors("poem"), None) is not None:
        return iter(found)
    inner = ["", *(_characters(child) for _, child in found)]
    return ((joined_lines(text, inner[at], inner[at + 1]), child) for at, (text, child) in enumerate(found))


def _characters(element: Element | None) -> str:
    return "" if element is None else "".join(map(str, element.itertext()))


def _glued_runs(holder: Element) -> Iterator[tuple[str, Element | None]]:
    pieces, after_glue = [holder.text or ""], False
    for child in holder:
        if isinstance(tag := child.tag, str) and tag != "comment" and tag not in SETTER_TAGS:
            yield _glued("".join(pieces), after_glue, tag == "glue"), child
            pieces, after_glue = [], tag == "glue"
        pieces.append(child.tail or "")
    yield _glued("".join(pieces), after_glue, False), None


def _glued(text: str, at_start: bool, at_end: bool) -> str:
    if at_start and text.lstrip(" \t\r").startswith("\n"):
        text = text.lstrip(" \t\r\n")
    return text.rstrip(" \t\r\n") if at_end and text.rstrip(" \t\r").endswith("\n") else text
