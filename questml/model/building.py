"""From a valid QML document to a chapter."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Literal as OneOf
from typing import cast

from questml import limits
from questml.diagnostics import Diagnostic, Location, ReadError
from questml.expressions import ExpressionError, nodes, parse_expression, parse_name, parse_template
from questml.expressions.nodes import Binary, BuiltIn, Expression, Literal, Variable, Visits
from questml.expressions.parsing import IsVariable
from questml.expressions.values import name_key
from questml.expressions.variations import ELEMENT, VARIATION, VariationSign, listed_spans, variation_signs
from questml.formats.document import Document, Element, runs
from questml.model.mentions import mentions_in
from questml.model.menus import with_menus
from questml.model.quest import About, Chapter, StyleClass
from questml.model.steps import (
    Alternative,
    Branch,
    CallStep,
    Chain,
    Choice,
    Content,
    Declaration,
    EndStep,
    Include,
    Jump,
    Mark,
    Markup,
    Media,
    Option,
    Pattern,
    ReturnStep,
    Setter,
    SharedMenu,
    Station,
    Step,
    Variation,
)
from questml.model.white_space import collapse, collapse_poem

_SETTERS: dict[object, OneOf["state", "number", "string"]] = {"state": "state", "number": "number", "string": "string"}
_MEDIA: dict[object, OneOf["image", "music", "embed"]] = {"image": "image", "music": "music", "embed": "embed"}
STYLE_DEFAULTS = {"background.repeat": "no-repeat", "font.links": "underlined", "content.width": "500px"}
# White space never shows at the edges of these, inside or outside.
_BLOCKS = {"text", "table", "caption", "tr", "th", "td", "poem", "break"}
_OLD_CALL = re.compile(r"\[(function\s[^\[\]]*)\]", re.IGNORECASE)
_OFFER_SETTINGS = frozenset(("once", "needs", "hint", "was"))
_ONLY_DECLARED = ("was", "label", "achievement")
_BAR = re.compile(r"(?<!\\)\|")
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
        self.has_menus = next(document.root.iter("option", "offer"), None) is not None
        self.marks: dict[str, Element] = {}  # Of the station that is being built.
        self.searched = 0  # The offset in the source after the last sign of a variation.

    def fault(self, message: str, element: Element) -> None:
        self.faults.append(Diagnostic(message, self.locate(element)))

    def chapter(self, name: str) -> Chapter:
        root = self.document.root
        if name:
            self.refuse_what_only_the_first_file_holds()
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
            self.declarations(),
        )

    def refuse_what_only_the_first_file_holds(self) -> None:
        for element in self.document.root.iterchildren("declarations"):
            self.fault("only the first file of a quest declares names; move these below its title", element)
        for element in self.document.root.iterfind("station/include[@scope='quest']"):
            self.fault("only an include of the first file can work in the whole quest; move its station there", element)

    def declarations(self) -> tuple[Declaration, ...]:
        declared: dict[str, Declaration] = {}
        for element in (each for each in self.document.root.iterfind("declarations/*") if each.tag in _SETTERS):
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
                declared[key] = Declaration(setter.location, setter, _listed(element, "was"), label, achievement)
        return tuple(declared.values())

    def style_class(self, element: Element) -> StyleClass:
        inherits = tuple(_setting(element, "inherits").split())
        css = self.parse(parse_template, collapse(_setting(element, "style")), element)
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
        return Station(self.locate(element), station_id, resets, includes, steps, screen, _listed(element, "was"))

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
            tuple(map(name_key, _listed(element, "except"))),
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
        if tag in _SETTERS:
            return self.setter(element)
        if tag in ("choice", "input"):
            return self.choice(element, collapse, trim=True)
        if tag in ("text", "table", "paragraph"):
            return self.markup(element, collapse)
        if tag in _MEDIA:
            return self.media(element)
        if tag == "option":
            return self.option(element)
        if tag == "mark":
            return Mark(self.locate(element), self.mark_id(element), _listed(element, "was"))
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
            _flag(element, "once"),
            self.optional(element, "needs"),
            hint,
            mark_id,
            _listed(element, "was"),
            element.get("letter", "").strip().upper(),
        )

    def hint(self, element: Element) -> tuple[Content, ...]:
        if not (text := element.get("hint")):
            return ()
        self.searched = 0
        return self.varied(element, [_keeping_second_spaces(text, collapse).strip(" ")], [], collapse)

    def setters(self, holder: Element) -> tuple[Setter, ...]:
        return tuple([self.setter(child) for child in holder if child.tag in _SETTERS]) if len(holder) else ()

    def setter(self, element: Element, *, is_declared: bool = False) -> Setter:
        kind, location = _SETTERS[element.tag], self.locate(element)
        for attribute in element.keys():  # noqa: SIM118 (an element iterates over its children)
            if attribute in _ONLY_DECLARED and not is_declared:
                cure = "declare the name below the title of the first file, and move it there"
                self.fault(f'only a declaration takes "{attribute}"; {cure}', element)
        name = self.name(element.get("name", ""), element)
        if kind == "state":
            return Setter(location, kind, name, self.optional(element, "value") or _TRUE)
        if kind == "string":
            return Setter(location, kind, name, self.parse(parse_template, element.get("value", ""), element))
        value = self.parse(parse_expression, element.get("value", ""), element)
        if (operation := element.get("operation", "set")) != "set":
            value = Binary("+" if operation == "add" else "-", Variable(name), value)
        return Setter(location, kind, name, value, self.optional(element, "min"), self.optional(element, "max"))

    def choice(self, element: Element, tidy: Callable[[str], str], *, trim: bool) -> Choice:
        if self.in_label:
            self.faults.append(Diagnostic("a choice cannot stand in the label of another", self.locate(element)))
        outer, self.in_label = self.in_label, True
        label = self.content(element, tidy, trim=trim)
        self.in_label = outer
        choice = Choice(
            self.locate(element),
            self.optional(element, "check"),
            self.template(element, "station"),
            self.classes(element),
            label,
            self.setters(element),
            self.name(element.get("name", "").strip() or "qmlInput", element) if element.tag == "input" else None,
            _setting(element, "area"),
            letter.strip().upper() if (letter := element.get("letter")) else "",
        )
        if _OFFER_SETTINGS.isdisjoint(element.keys()):
            return choice
        once, needs = _flag(element, "once"), self.optional(element, "needs")
        return replace(choice, once=once, needs=needs, hint=self.hint(element), was=_listed(element, "was"))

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
            if "{" not in text:
                return (self.parse(parse_template, text, holder),) if text else ()
        texts: list[str] = []
        elements: list[Element] = []
        after_edge = trim
        for characters, element in runs(holder):
            before_edge = trim if element is None else element.tag in _BLOCKS
            text = _keeping_second_spaces(characters, tidy) if "{" in characters else tidy(characters)
            text = text.lstrip(" \n") if after_edge else text
            texts.append(text.rstrip(" \n") if before_edge else text)
            if element is not None:
                elements.append(element)
            after_edge = before_edge
        self.searched = 0 if trim else self.searched
        return self.varied(holder, texts, elements, tidy)

    def varied(
        self, holder: Element, texts: list[str], elements: list[Element], tidy: Callable[[str], str]
    ) -> tuple[Content, ...]:
        """These texts with an element between each two, and with the variations that run over them."""
        text, waiting, at = ELEMENT.join(texts), iter(elements), 0
        content: list[Content] = []
        opened: list[tuple[VariationSign, list[Location], list[Alternative], list[Content]]] = []
        for sign in [*self.signs(holder, text), None] if "{" in text else [None]:
            for index, words in enumerate(text[at : sign and sign.start].split(ELEMENT)):
                if index:
                    content.append(self.inline(next(waiting), tidy))
                if words:
                    content.append(self.parse(parse_template, tidy(words) if "  " in words else words, holder))
            if sign is None:
                break
            at = sign.end
            if sign.kind not in "|}":
                start = self.find_sign(holder, VARIATION)
                opened.append((sign, [start, start._replace(column=start.column + 1)], [], content))
                content = []
                continue
            _, places, parts, outer = opened[-1]
            parts.append(Alternative(places[-1], tuple(content)))
            content = []
            if sign.kind == "|":
                places.append(self.find_sign(holder, _BAR))
            else:
                content = outer
                content.append(self.variation(holder, text, opened.pop()[0], places[0], parts))
        return tuple(content)

    def signs(self, holder: Element, text: str) -> list[VariationSign]:
        signs = variation_signs(text)
        depths = accumulate(sign.depth_change for sign in signs)
        if signs and max(depths) > limits.BRACKETS.most:
            self.fault(limits.BRACKETS.exceeded_by("this text"), holder)
            return []
        return signs

    def find_sign(self, holder: Element, pattern: re.Pattern[str]) -> Location:
        """Where the next sign of a variation stands. A traced reading would tell too, but takes much longer."""
        source, location = self.document.source, self.locate(holder)
        if not (found := pattern.search(source.text, max(self.searched, location.offset))):
            return location
        self.searched = found.start() + 1
        return self.document.at(source.line_and_column(found.start()))

    def variation(
        self, holder: Element, text: str, head: VariationSign, location: Location, parts: list[Alternative]
    ) -> Variation:
        if head.condition is None:
            return Variation(location, cast(OneOf["first", "cycle", "any", "shuffle"], head.kind), None, tuple(parts))
        if len(parts) > 2:
            message = "{if check: a|b} has two parts at most; put a second {if …} in the last, or <break/> for a break"
            self.faults.append(Diagnostic(message, parts[2].location))
        condition = self.parse(parse_expression, text[slice(*head.condition)], holder)
        return Variation(location, "if", condition, tuple(parts))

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


def _keeping_second_spaces(text: str, tidy: Callable[[str], str]) -> str:
    """A variation drops one space after its name or colon, so a second one must last until the parts are cut out."""
    return " ".join(map(tidy, re.split(r"(?<=\S) (?= )", text))) if VARIATION.search(text) else tidy(text)


def _is_constant(expression: Expression) -> bool:
    return not any(
        isinstance(node, Variable | BuiltIn | Visits) or nodes.is_die(node) or nodes.reads_states(node)
        for node in nodes.walk(expression)
    )


def _listed(element: Element, attribute: str) -> tuple[str, ...]:
    written = element.get(attribute)
    return tuple(collapse(written[start:end]).strip() for start, end in listed_spans(written)) if written else ()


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
