"""From a valid QML document to a chapter."""

import re
from collections.abc import Iterable

from questml.diagnostics import Diagnostic, ReadError
from questml.expressions import nodes, parse_template
from questml.expressions.nodes import BuiltIn, Expression, Variable, Visits
from questml.expressions.values import name_key, visible
from questml.formats.document import Document, Element, runs
from questml.languages.spacing import stripped
from questml.languages.tags import tag_of, why_no_tag
from questml.model.attributes import flag, listed, setting
from questml.model.content_building import MEDIA, SETTERS, ContentBuilder
from questml.model.menus import with_menus
from questml.model.quest import About, Chapter, StyleClass
from questml.model.steps import (
    Branch,
    CallStep,
    Chain,
    Declaration,
    EndStep,
    Include,
    Jump,
    Mark,
    Option,
    Pattern,
    ReturnStep,
    SharedMenu,
    Station,
    Step,
)
from questml.model.white_space import collapse, collapse_poem

STYLE_DEFAULTS = {"background.repeat": "no-repeat", "font.links": "underlined", "content.width": "500px"}


def build_chapter(document: Document, name: str = "") -> Chapter:
    """Raises a ReadError with every expression that cannot be parsed."""
    chapter, faults = build_leniently(document, name)
    if faults:
        raise ReadError.of(faults)
    return chapter


def build_leniently(document: Document, name: str = "") -> tuple[Chapter, list[Diagnostic]]:
    """The chapter, with plain text in place of each expression that cannot be parsed, and those faults."""
    builder = _Builder(document)
    return builder.chapter(name), builder.faults


class _Builder(ContentBuilder):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.has_menus = next(document.root.iter("option", "offer"), None) is not None
        self.marks: dict[str, Element] = {}  # Of the station that is being built.

    def chapter(self, name: str) -> Chapter:
        root = self.document.root
        if name:
            self.refuse_what_only_the_first_file_holds()
        style = {
            f"{element.tag!s}.{attribute}": value
            for element in root.iterfind("style/*")
            for attribute in element.attrib
            if element.tag != "class" and (value := setting(element, attribute))
        }
        return Chapter(
            name,
            _about(root.iterfind("about/*")),
            self.language(),
            flag(root, "debug"),
            STYLE_DEFAULTS | style,
            tuple(map(self.style_class, root.iterfind("style/class"))),
            tuple(map(self.station, root.iterchildren("station"))),
            self.document.source,
            tuple(self.document.warnings),
            self.declarations(),
        )

    def language(self) -> str:
        root = self.document.root
        name = visible(root.get("language", "english")).strip()
        if tag_of(name):
            return name
        written = re.search(rf"""language\s*=\s*["']?({re.escape(name)})""", self.document.source.text)
        location = self.document.source.range(*written.span(1)) if written else self.locate(root)
        self.faults.append(Diagnostic(why_no_tag(name), location))
        return "english"

    def refuse_what_only_the_first_file_holds(self) -> None:
        for element in self.document.root.iterchildren("declarations"):
            self.fault("only the first file of a quest declares names; move these below its title", element)
        for element in self.document.root.iterfind("station/include[@scope='quest']"):
            self.fault("only an include of the first file can work in the whole quest; move its station there", element)

    def declarations(self) -> tuple[Declaration, ...]:
        declared: dict[str, Declaration] = {}
        for element in (each for each in self.document.root.iterfind("declarations/*") if each.tag in SETTERS):
            setter = self.setter(element, is_declared=True)
            key = nodes.written_key(setter.name)
            if key is None or not all(map(_is_constant, filter(None, (setter.value, setter.minimum, setter.maximum)))):
                cure = "write the value out, and work out any other in a station"
                self.fault(f"a declaration is constant, so it reads no name and rolls no die; {cure}", element)
            elif key in declared:
                line = declared[key].location.line
                self.fault(f'"{element.get("name")}" is already declared on line {line}; delete one', element)
            else:
                label, achievement = (collapse(element.get(name, "")).strip() for name in ("label", "achievement"))
                declared[key] = Declaration(setter.location, setter, listed(element, "was"), label, achievement)
        return tuple(declared.values())

    def style_class(self, element: Element) -> StyleClass:
        inherits = tuple(setting(element, "inherits").split())
        css = self.parse(parse_template, collapse(setting(element, "style")), element)
        return StyleClass(self.locate(element), element.get("name", "").strip(), inherits, css)

    def station(self, element: Element) -> Station:
        includes = tuple(map(self.include, element.iterchildren("include")))
        resets = element.get("states", "").strip() == "reset"
        self.marks = {}
        steps = with_menus(self.steps(element)) if self.has_menus else self.steps(element)
        screen = element.get("screen", "").strip()
        if not screen and "screen" in element.attrib:
            self.fault("this screen has no name; give it one, such as Stats", element)
        station_id = element.get("id", "").strip()
        return Station(self.locate(element), station_id, resets, includes, steps, screen, listed(element, "was"))

    def include(self, element: Element) -> Include:
        patterns = tuple(
            Pattern(self.locate(each), self.optional(each, "check"), name_key(each.get("station", "")))
            for each in element.iterchildren("in")
        )
        return Include(
            self.locate(element),
            self.optional(element, "check"),
            element.get("process", "after").strip(),
            patterns,
            element.get("scope") == "quest",
            tuple(map(name_key, listed(element, "except"))),
        )

    def steps(self, holder: Element) -> tuple[Step, ...]:
        steps: list[Step] = []
        branches: list[Branch] = []  # Of the chain that is still open.
        for element in holder:
            tag = element.tag
            if not isinstance(tag, str) or tag in ("comment", "include", "label"):
                continue
            if is_branch := tag in ("if", "else"):
                branches.append(Branch(self.locate(element), self.optional(element, "check"), self.steps(element)))
            if branches and tag != "if":
                steps.append(Chain(branches[0].location, tuple(branches)))
                branches = []
            if not is_branch:
                steps.append(self.step(element, tag))
        if branches:
            steps.append(Chain(branches[0].location, tuple(branches)))
        return tuple(steps)

    def step(self, element: Element, tag: str) -> Step:
        if tag in SETTERS:
            return self.setter(element)
        if tag in ("choice", "input"):
            return self.choice(element, collapse, trim=True)
        if tag in ("text", "table", "paragraph"):
            return self.markup(element, collapse)
        if tag in MEDIA:
            return self.media(element)
        if tag == "option":
            return self.option(element)
        if tag == "mark":
            return Mark(self.locate(element), self.mark_id(element), listed(element, "was"))
        return self.departure(element, tag)

    def departure(self, element: Element, tag: str) -> Step:
        """A step that leaves this place, for good or for a while."""
        location, check, target = (
            self.locate(element),
            self.optional(element, "check"),
            self.template(element, "station"),
        )
        match tag:
            case "call":
                return CallStep(location, check, target, self.setters(element))
            case "return":
                return ReturnStep(location, check, target if element.get("station", "").strip() else None)
            case "end":
                return EndStep(location, check, self.template(element, "title"))
            case "offer":
                return SharedMenu(location, check, target)
        return Jump(location, check, target, keeps_scene=tag == "goto")

    def mark_id(self, element: Element) -> str:
        mark_id = element.get("id", "").strip()
        if mark_id and (first := self.marks.setdefault(name_key(mark_id), element)) is not element:
            line = self.locate(first).line
            self.fault(f'this station already has a mark "{mark_id}", on line {line}; rename one', element)
        return mark_id

    def option(self, element: Element) -> Option:
        written, self.in_label = element.find("label"), True
        label = () if written is None else self.content(written, collapse, trim=True)
        self.in_label = False
        hint, mark_id = self.hint(element), self.mark_id(element)
        return Option(
            self.locate(element),
            self.optional(element, "check"),
            self.classes(element),
            label,
            with_menus(self.steps(element)),
            flag(element, "once"),
            self.optional(element, "needs"),
            hint,
            mark_id,
            listed(element, "was"),
            element.get("letter", "").strip().upper(),
        )


def _is_constant(expression: Expression) -> bool:
    return not any(
        isinstance(node, Variable | BuiltIn | Visits) or nodes.is_die(node) or nodes.reads_states(node)
        for node in nodes.walk(expression)
    )


def _about(elements: Iterable[Element]) -> About:
    fields = {str(each.tag): each.get("source", "").strip() or _words(each) for each in elements}
    return About(**{name: value for name, value in fields.items() if value and name in About._fields})


def _words(holder: Element) -> str:
    """An element's characters, with a line feed for each break."""

    def characters(element: Element) -> str:
        if element.tag == "break":
            return "\n\n" if element.get("type") == "strong" else "\n"
        return "".join(collapse(text) + ("" if child is None else characters(child)) for text, child in runs(element))

    return stripped(collapse_poem(characters(holder)))
