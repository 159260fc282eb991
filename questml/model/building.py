"""From a valid QML document to a chapter."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal as OneOf

from questml.diagnostics import Diagnostic, ReadError
from questml.expressions import ExpressionError, parse_expression, parse_name, parse_template
from questml.expressions.nodes import Expression, Literal
from questml.expressions.parsing import IsVariable
from questml.expressions.values import name_key
from questml.formats.document import Document, Element, runs
from questml.model.mentions import mentions_in
from questml.model.quest import About, Chapter, StyleClass
from questml.model.steps import (
    Branch,
    Chain,
    Choice,
    Content,
    Include,
    Jump,
    Markup,
    Media,
    Pattern,
    Setter,
    Station,
    Step,
)
from questml.model.white_space import collapse, collapse_poem

_SETTERS: dict[object, OneOf["state", "number", "string"]] = {"state": "state", "number": "number", "string": "string"}
_MEDIA: dict[object, OneOf["image", "music", "embed"]] = {"image": "image", "music": "music", "embed": "embed"}
STYLE_DEFAULTS = {"background.repeat": "no-repeat", "font.links": "underlined", "content.width": "500px"}
# White space never shows at the edges of these, inside or outside.
_BLOCKS = {"text", "table", "caption", "tr", "th", "td", "poem", "break"}
_OLD_CALL = re.compile(r"\[(function\s[^\[\]]*)\]", re.IGNORECASE)
_TRUE = Literal(True)

Parse = Callable[[str, IsVariable], Expression]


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


class _Builder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.locate = document.locate
        self.faults: list[Diagnostic] = []
        # Most texts come up many times, and each is parsed once.
        self.parsed: dict[Parse, dict[str, Expression]] = {parse_expression: {}, parse_template: {}, parse_name: {}}
        self.refused: set[tuple[Element, str]] = set()
        self.in_label = False

    def chapter(self, name: str) -> Chapter:
        root = self.document.root
        style = {
            f"{element.tag!s}.{attribute}": value
            for element in root.iterfind("style/*")
            for attribute in element.attrib
            if element.tag != "class" and (value := _setting(element, attribute))
        }
        return Chapter(
            name,
            _about(root.iterfind("about/*")),
            root.get("language", "english").strip(),
            _flag(root, "debug"),
            STYLE_DEFAULTS | style,
            tuple(map(self.style_class, root.iterfind("style/class"))),
            tuple(map(self.station, root.iterchildren("station"))),
            self.document.source,
            tuple(self.document.warnings),
        )

    def style_class(self, element: Element) -> StyleClass:
        inherits = tuple(_setting(element, "inherits").split())
        css = self.parse(parse_template, collapse(_setting(element, "style")), element)
        return StyleClass(self.locate(element), element.get("name", "").strip(), inherits, css)

    def station(self, element: Element) -> Station:
        includes = tuple(map(self.include, element.iterchildren("include")))
        resets = element.get("states", "").strip() == "reset"
        return Station(self.locate(element), element.get("id", "").strip(), resets, includes, self.steps(element))

    def include(self, element: Element) -> Include:
        patterns = tuple(
            Pattern(self.locate(each), self.optional(each, "check"), name_key(each.get("station", "")))
            for each in element.iterchildren("in")
        )
        return Include(
            self.locate(element), self.optional(element, "check"), element.get("process", "after").strip(), patterns
        )

    def steps(self, holder: Element) -> tuple[Step, ...]:
        steps: list[Step] = []
        branches: list[Branch] = []  # Of the chain that is still open.
        for element in holder:
            tag = element.tag
            if not isinstance(tag, str) or tag in ("comment", "include"):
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
        if tag in _SETTERS:
            return self.setter(element)
        if tag == "choose":
            return Jump(self.locate(element), self.optional(element, "check"), self.template(element, "station"))
        if tag in ("choice", "input"):
            return self.choice(element, collapse, trim=True)
        return self.media(element) if tag in _MEDIA else self.markup(element, collapse)

    def setter(self, element: Element) -> Setter:
        kind, location = _SETTERS[element.tag], self.locate(element)
        name = self.name(element.get("name", ""), element)
        if kind == "state":
            return Setter(location, kind, name, self.optional(element, "value") or _TRUE)
        if kind == "string":
            return Setter(location, kind, name, self.parse(parse_template, element.get("value", ""), element))
        value = self.parse(parse_expression, element.get("value", ""), element)
        return Setter(location, kind, name, value, self.optional(element, "min"), self.optional(element, "max"))

    def choice(self, element: Element, tidy: Callable[[str], str], *, trim: bool) -> Choice:
        if self.in_label:
            self.faults.append(Diagnostic("a choice cannot stand in the label of another", self.locate(element)))
        outer, self.in_label = self.in_label, True
        label = self.content(element, tidy, trim=trim)
        self.in_label = outer
        setters = tuple([self.setter(child) for child in element if child.tag in _SETTERS]) if len(element) else ()
        return Choice(
            self.locate(element),
            self.optional(element, "check"),
            self.template(element, "station"),
            self.classes(element),
            label,
            setters,
            self.name(element.get("name", "").strip() or "qmlInput", element) if element.tag == "input" else None,
            _setting(element, "area"),
            letter.strip().upper() if (letter := element.get("letter")) else "",
        )

    def media(self, element: Element) -> Media:
        return Media(
            self.locate(element),
            _MEDIA[element.tag],
            self.optional(element, "check"),
            self.template(element, "source"),
            self.classes(element),
            self.template(element, "text") if element.get("text", "").strip() else None,
            *(_flag(element, name) for name in ("default", "loop", "merge")),
        )

    def markup(self, element: Element, tidy: Callable[[str], str]) -> Markup:
        kind = str(element.tag)
        content = self.content(element, collapse_poem if kind == "poem" else tidy, trim=kind in _BLOCKS)
        attributes: tuple[tuple[str, str], ...] = ()
        if kind == "link":
            attributes = (("to", element.get("to", "").strip()), ("target", element.get("target", "blank").strip()))
        elif kind in ("th", "td"):
            attributes = tuple((name, element.get(name, "").strip() or "1") for name in ("rowspan", "colspan"))
        elif kind == "break" and element.get("type", "").strip() == "strong":
            kind = "strong break"
        return Markup(
            self.locate(element), kind, self.optional(element, "check"), self.classes(element), content, attributes
        )

    def content(self, holder: Element, tidy: Callable[[str], str], *, trim: bool) -> tuple[Content, ...]:
        if trim and not len(holder):
            text = tidy(holder.text or "").strip(" \n")
            return (self.parse(parse_template, text, holder),) if text else ()
        content: list[Content] = []
        after_edge = trim
        for characters, element in runs(holder):
            before_edge = trim if element is None else element.tag in _BLOCKS
            text = tidy(characters)
            text = text.lstrip(" \n") if after_edge else text
            text = text.rstrip(" \n") if before_edge else text
            if text:
                content.append(self.parse(parse_template, text, holder))
            if element is not None:
                content.append(self.inline(element, tidy))
            after_edge = before_edge
        return tuple(content)

    def inline(self, element: Element, tidy: Callable[[str], str]) -> Content:
        if element.tag in ("choice", "input"):
            return self.choice(element, tidy, trim=False)
        return self.media(element) if element.tag in _MEDIA else self.markup(element, tidy)

    def optional(self, element: Element, attribute: str) -> Expression | None:
        """The expression in an attribute that may be missing or blank."""
        text = element.get(attribute)
        return self.parse(parse_expression, text, element) if text and not text.isspace() else None

    def classes(self, element: Element) -> Expression | None:
        names = element.get("class") and _setting(element, "class")
        return self.parse(parse_template, names, element) if names else None

    def template(self, element: Element, attribute: str) -> Expression:
        return self.parse(parse_template, element.get(attribute, "").strip(), element)

    def name(self, text: str, element: Element) -> Expression:
        if not text.strip():
            self.faults.append(Diagnostic("the name is empty; write the name of a variable", self.locate(element)))
        return self.parse(parse_name, text, element)

    def parse(self, parse: Parse, text: str, element: Element) -> Expression:
        known = self.parsed[parse]
        if node := known.get(text):
            return node
        try:
            if "[" in text and _OLD_CALL.search(text):
                self.refuse_old_calls(text)
            node = known[text] = parse(text, self.is_variable)
        except ExpressionError as error:
            if (element, text) not in self.refused:
                self.refused.add((element, text))
                found = mentions_in(self.document.source).parts(self.locate(element), text, error.start, error.end)
                self.faults += [Diagnostic(error.message, each, code=error.code) for each in found]
            return Literal(text)
        return node

    @cached_property
    def variables(self) -> set[str]:
        return self.document.variables()

    def is_variable(self, key: str) -> bool:
        return key in self.variables

    def refuse_old_calls(self, text: str) -> None:
        for call in _OLD_CALL.finditer(text):
            if not self.is_variable(name_key(call[1])):
                message = "[function …] is QML 1; today a call stands in braces, as in {random 1, 6}"
                raise ExpressionError(message, *call.span())


def _about(elements: Iterable[Element]) -> About:
    fields = {str(each.tag): each.get("source", "").strip() or _words(each) for each in elements}
    return About(**{name: value for name, value in fields.items() if value and name in About._fields})


def _words(holder: Element) -> str:
    """An element's characters, with a line feed for each break."""

    def characters(element: Element) -> str:
        if element.tag == "break":
            return "\n\n" if element.get("type") == "strong" else "\n"
        return "".join(collapse(text) + ("" if child is None else characters(child)) for text, child in runs(element))

    return collapse_poem(characters(holder)).strip()


def _flag(element: Element, attribute: str) -> bool:
    return element.get(attribute, "").strip() == "true"


def _setting(element: Element, attribute: str) -> str:
    """The value of an attribute that `default` leaves unset."""
    value = element.get(attribute)
    return "" if value is None or (value := value.strip()) == "default" else value
