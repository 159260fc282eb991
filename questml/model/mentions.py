"""Every mention of a variable, station, chapter, class or medium in a file, with its exact range and its role.

Loading keeps no ranges. `mentions_in` reads a source a second time, traced, when they are first asked for.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, partial
from typing import Literal, NamedTuple

from questml.diagnostics import Location, Source, SourceRange
from questml.expressions import placeholder_spans
from questml.expressions.placing import Placed, Syntax, place_names
from questml.expressions.scanning import ESCAPES, may_hold_placeholders
from questml.expressions.values import name_key
from questml.expressions.variations import ELEMENT, listed_spans, variation_signs
from questml.formats import read_traced
from questml.formats.document import LINK_TAGS, SETTER_TAGS, Document, Element, Place
from questml.formats.tracing import in_place_of, is_in_one_piece, join, range_of

Kind = Literal["variable", "station", "mark", "chapter", "class", "medium"]
Role = Literal["sets", "reads", "leads to", "defines", "was"]


class Mention(NamedTuple):
    """`name` is what is meant, without escapes. A station in another file has that `chapter`, as it is written.
    A mark has the id of its `station`. The role `was` is that of a former name.

    It is `exact` if to replace its range is to replace the name and nothing else. A name that a reader made up in
    whole or in part is not, nor is one with a comment in its middle. A computed name is no mention; its parts are.
    """

    kind: Kind
    role: Role
    name: str
    range: SourceRange
    exact: bool = True
    chapter: str = ""
    station: str = ""

    @property
    def key(self) -> str:
        return name_key(self.name)


class Meaning(NamedTuple):
    """How an attribute is parsed, if at all, and what it names."""

    syntax: Syntax | None
    kind: Kind | None = None
    role: Role = "reads"


# By element and attribute; `*` is any element.
ATTRIBUTES = {
    **{("*", name): Meaning("expression") for name in ("check", "needs", "min", "max")},
    **{(tag, "value"): Meaning("template" if tag == "string" else "expression") for tag in SETTER_TAGS},
    **{(tag, "name"): Meaning("name", "variable", "sets") for tag in (*SETTER_TAGS, "input")},
    **{(tag, "station"): Meaning("template", "station", "leads to") for tag in LINK_TAGS},
    **{(tag, "source"): Meaning("template", "medium") for tag in ("image", "music", "embed")},
    ("station", "id"): Meaning(None, "station", "defines"),
    ("station", "was"): Meaning(None, "station", "was"),
    **{(tag, "id"): Meaning(None, "mark", "defines") for tag in ("mark", "option")},
    **{(tag, "was"): Meaning(None, "mark", "was") for tag in ("mark", "option")},
    **{(tag, "was"): Meaning(None, "variable", "was") for tag in SETTER_TAGS},
    ("*", "hint"): Meaning("template"),
    ("end", "title"): Meaning("template"),
    ("include", "except"): Meaning(None, "station"),
    ("in", "station"): Meaning(None, "station"),
    ("*", "class"): Meaning("template", "class"),
    ("class", "name"): Meaning(None, "class", "defines"),
    ("class", "inherits"): Meaning(None, "class"),
    ("class", "style"): Meaning("template"),
    ("tag", "text"): Meaning("template"),
    ("image", "text"): Meaning("template"),
    ("cover", "source"): Meaning(None, "medium"),
    ("background", "image"): Meaning(None, "medium"),
}
# In these, brackets are only brackets.
_UNPARSED = ("comment", "intro", "title", "author", "date", "email", "homepage")
_UNSET = {"class": ("default",), "medium": ("default", "none")}
_COMPUTED = "\0"


def mentions_in(source: Source) -> "Mentions":
    if Mentions not in source.derived:
        source.derived[Mentions] = Mentions(read_traced(source))
    found: Mentions = source.derived[Mentions]
    return found


def locate_name(node: Location, name: str, kind: Kind, role: Role | None = None, occurrence: int = 0) -> Location:
    """The range of a name in the node that stands at this location; or the node's, if it does not spell that out."""
    found = [
        each for each in mentions_in(node.source).of(node, name) if each.kind == kind and role in (None, each.role)
    ]
    return found[occurrence].range if occurrence < len(found) else node


def locate_attribute(node: Location, name: str) -> Location:
    return locate_text(node, mentions_in(node.source).attribute(node, name))


def locate_text(node: Location, traced: str) -> Location:
    """The range of a slice of one of a node's traced texts; or the node's location, if it is generated."""
    return range_of(traced, node.source) or node


def locate_backdrop(source: Source, name: str) -> Location:
    """The range of the cover's or the background's file. Neither is a node."""
    document = mentions_in(source).document
    nodes = map(document.locate, document.root.iter("cover", "background"))
    found = (each.range for node in nodes for each in mentions_in(source).of(node, name))
    return next(found, Location(source))


def locate_call(step: Location, written: str) -> Location:
    """Where a call stands in the templates of a node or of those in it, given its `Call.written`."""
    return mentions_in(step.source).call(step, written) if written else step


class Mentions:
    """Those of one traced document. A node of the model is asked about by its `location`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.source = document.source
        self._placed = cache(partial(place_names, is_variable=lambda key: key in self._variables))
        self._of: dict[Location, dict[str, list[Mention]]] = {}
        self._by_text: dict[tuple[Location, bool], dict[str, list[str]]] = {}

    def __iter__(self) -> Iterator[Mention]:
        """All, in the order of the file."""
        return iter(self._all)

    def at(self, line: int, column: int) -> Mention | None:
        """The one under a cursor, or just before it."""
        return next((each for each in self if each.range[1:] <= (line, column) <= each.range.end[1:]), None)

    def of(self, node: Location, name: str) -> list[Mention]:
        """A node's own mentions of a name, without those of the nodes in it."""
        if node not in self._of:
            self._of[node] = defaultdict(list)
            for mention in (each for element in self._elements.get(node[1:], ()) for each in self._in(element)):
                self._of[node][mention.key].append(mention)
        return self._of[node].get(name_key(name), [])

    def attribute(self, node: Location, name: str) -> str:
        """The traced value of a node's attribute."""
        return next((self.document.written(each, name).strip() for each in self._elements.get(node[1:], ())), "")

    def prose(self, node: Location) -> list[str]:
        """What a node's own templates show, traced, with the character 0 for each placeholder."""
        return [_plain(text) for text in self._texts(node)]

    def call(self, step: Location, written: str) -> Location:
        return next((locate_text(step, each) for each in self._equal_to(written, step, calls=True)), step)

    def parts(self, node: Location, text: str, start: int, end: int) -> list[Location]:
        """Where `text[start:end]` stands, for each text of the node that differs from this one only in white space."""
        first, last, found = len(_squeezed(text[:start])), len(_squeezed(text[:end])), []
        for written in self._equal_to(text, node, calls=False):
            offsets = [at for at, character in enumerate(written) if not character.isspace()][first:last]
            if offsets:
                found.append(locate_text(node, written[offsets[0] : offsets[-1] + 1]))
            else:  # Something is missing at the end.
                found.append(locate_text(node, written.strip()).end)
        return found or [node]

    def _equal_to(self, text: str, node: Location, *, calls: bool) -> list[str]:
        if (node, calls) not in self._by_text:
            index = self._by_text[node, calls] = defaultdict(list)
            for each in self._calls(node) if calls else self._texts(node):
                index[_squeezed(each)].append(each)
        return self._by_text[node, calls].get(_squeezed(text), [])

    def _texts(self, node: Location) -> list[str]:
        return [text for element in self._elements.get(node[1:], ()) for text, _ in self._parsed(element)]

    def _calls(self, node: Location) -> Iterator[str]:
        for element in (each for outer in self._elements.get(node[1:], ()) for each in outer.iter("*")):
            for text, syntax in self._parsed(element):
                yield from (text[start:end] for kind, start, end in self._place(text, syntax) if kind == "call")

    @cached_property
    def _all(self) -> list[Mention]:
        found = (each for elements in self._elements.values() for element in elements for each in self._in(element))
        return sorted(dict.fromkeys(found), key=lambda each: each.range[1:])

    @cached_property
    def _elements(self) -> dict[Place, list[Element]]:
        roots, elements = (self.document.root, self.document.left_out), defaultdict(list)
        unparsed = {each for root in roots for outer in root.iter(*_UNPARSED) for each in outer.iter("*")}
        for element in (each for root in roots for each in root.iter("*") if each not in unparsed):
            if self.document.locate(element).source is not self.source:
                continue
            for place in dict.fromkeys(self._places(element)):
                elements[place].append(element)
        return elements

    def _places(self, element: Element) -> Iterator[Place]:
        """Of each node whose words the element holds: its own, a label's option, and variations with their parts."""
        yield self.document.locate(element)[1:]
        if element.tag == "label" and (option := element.getparent()) is not None:
            yield self.document.locate(option)[1:]
        for at in self.document.signs.get(element, ()):
            yield from ((at.line, at.column), (at.line, at.column + 1))
        for text in self._varying(element):
            for sign in variation_signs(str(text)):
                if sign.kind != "}" and (where := range_of(text[sign.start : sign.start + 1], self.source)):
                    yield from ((where.line, where.column + shift) for shift in range(1 + sign.depth_change))

    def _varying(self, element: Element) -> Iterator[str]:
        """Its texts in which variations count, with ELEMENT for each element in them."""
        if "hint" in element.attrib:
            yield self.document.written(element, "hint")
        if element.text or len(element):
            yield join(ELEMENT, list(self.document.written_runs(element)))

    @cached_property
    def _variables(self) -> set[str]:
        return self.document.variables()

    def _place(self, text: str, syntax: Syntax) -> list[Placed]:
        return self._placed(str(text), syntax) if may_hold_placeholders(text) or syntax == "expression" else []

    def _attributes(self, element: Element) -> Iterator[tuple[str, Meaning]]:
        for name in map(str, element.attrib):
            meaning = ATTRIBUTES.get((str(element.tag), name)) or ATTRIBUTES.get(("*", name))
            if meaning and name != "hint":
                text = self.document.written(element, name)
                spans = listed_spans(text) if name in ("was", "except") else [(0, len(text))]
                yield from ((text[start:end], meaning) for start, end in spans)

    def _parsed(self, element: Element) -> Iterator[tuple[str, Syntax]]:
        yield from ((text, meaning.syntax) for text, meaning in self._attributes(element) if meaning.syntax)
        for text in self._varying(element):
            at = 0
            for sign in [*variation_signs(str(text)), None]:
                yield from (
                    (each, "template") for each in text[at : sign and sign.start].split(ELEMENT) if each.strip()
                )
                if sign and sign.condition:
                    yield text[slice(*sign.condition)], "expression"
                at = sign.end if sign else at

    def _in(self, element: Element) -> Iterator[Mention]:
        for text, (syntax, kind, role) in self._attributes(element):
            if kind:
                yield from self._names(_plain(text) if syntax else text, element, kind, role)
        for text, syntax in self._parsed(element):
            for what, start, end in self._place(text, syntax):
                if what == "variable":
                    yield self._mention(element, text[start:end], what, "reads")
                elif what == "station":
                    yield from self._names(_plain(text[start:end]), element, what, "reads")

    def _names(self, text: str, element: Element, kind: Kind, role: Role) -> Iterator[Mention]:
        """Those in an attribute's value. `back`, a pattern with a star, and `default` name nothing."""
        text, chapter = text.strip(), ""
        names = [text]
        if role in ("defines", "was") or kind == "variable":
            pass
        elif kind == "station" and _is_pattern(text, element):
            names = [] if "*" in text else names
        elif kind != "station":
            names = [] if text in _UNSET[kind] else text.split() if kind == "class" else names
        elif marked := self._marked(text, element, role):
            yield from marked
            return
        elif text == "back" or name_key(text) not in self._stations:
            if text.find(":") > 0:
                chapter, names[0] = (each.strip() for each in text.split(":", 1))
                if _COMPUTED not in chapter:
                    yield self._mention(element, chapter, "chapter", role)
            elif name_key(text) == "back":
                names = []
        for name in names:
            if name and _COMPUTED not in name and _COMPUTED not in chapter:
                yield self._mention(element, name, kind, role, str(chapter))

    def _marked(self, target: str, element: Element, role: Role) -> list[Mention]:
        """The mentions in a target that means a mark of this file."""
        if (name_key(_station_around(element)), name_key(target)) in self._marks:
            return [self._mention(element, target, "mark", role)]
        dot = target.rfind(".")
        station, mark = target[:dot].strip(), target[dot + 1 :].strip()
        if dot < 0 or name_key(target) in self._stations or (name_key(station), name_key(mark)) not in self._marks:
            return []
        of_mark = self._mention(element, mark, "mark", role)._replace(station=str(station))
        return [self._mention(element, station, "station", role), of_mark]

    @cached_property
    def _marks(self) -> set[tuple[str, str]]:
        marks = (each for each in self.document.root.iter("mark", "option") if each.get("id"))
        return {(name_key(_station_around(each)), name_key(each.get("id", ""))) for each in marks}

    def _mention(self, element: Element, name: str, kind: Kind, role: Role, chapter: str = "") -> Mention:
        where = range_of(name, self.source) or self.document.locate(element).spanning(0)
        station = _station_around(element) if kind == "mark" else ""
        exact = is_in_one_piece(name, self.source)
        return Mention(kind, role, " ".join(str(name).split()), where, exact, chapter, station)

    @cached_property
    def _stations(self) -> set[str]:
        return {name_key(each.get("id", "")) for each in self.document.root.iter("station")}


def _is_pattern(text: str, element: Element) -> bool:
    if element.tag == "include":
        return "*" in text and text in element.get("except", "")
    return element.tag == "in" and text == element.get("station", "").strip()


def _station_around(element: Element) -> str:
    return next((each.get("id", "").strip() for each in element.iterancestors("station")), "")


def _plain(template: str) -> str:
    """A template with its escapes undone, and a mark for each placeholder."""
    pieces, at = [], 0
    for start, end in placeholder_spans(template):
        written = template[start:end]
        meant = (
            in_place_of(written, written[0]) if written in ESCAPES else _COMPUTED if written[1:-1].strip() else written
        )
        pieces += [template[at:start], meant]
        at = end
    return join("", [*pieces, template[at:]]) if pieces else template


def _squeezed(text: str) -> str:
    return "".join(str(text).split())
