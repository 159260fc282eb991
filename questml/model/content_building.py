"""From elements to what a scene can hold: text, markup, variations, media, and choices with their setters."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Literal as OneOf
from typing import cast

from questml import limits
from questml.diagnostics import Diagnostic, Location
from questml.expressions import parse_expression, parse_template
from questml.expressions.nodes import Binary, Literal, Variable
from questml.expressions.variations import ELEMENT, VARIATION, VariationSign, variation_signs
from questml.formats.document import Document, Element, runs
from questml.languages.spacing import has_unspaced_script
from questml.model.attributes import ExpressionBuilder, flag, listed, setting
from questml.model.steps import (
    INPUT_NAME,
    Alternative,
    Choice,
    Content,
    Markup,
    Media,
    Setter,
    Variation,
)
from questml.model.white_space import collapse, collapse_poem

SETTERS: dict[object, OneOf["state", "number", "string"]] = {"state": "state", "number": "number", "string": "string"}
MEDIA: dict[object, OneOf["image", "music", "embed"]] = {"image": "image", "music": "music", "embed": "embed"}
# White space never shows at the edges of these, inside or outside.
_BLOCKS = {"text", "table", "caption", "tr", "th", "td", "poem", "break"}
_OFFER_SETTINGS = frozenset(("once", "needs", "hint", "was"))
ONLY_DECLARED = ("was", "label", "achievement")
_BAR = re.compile(r"(?<!\\)\|")
_TRUE = Literal(True)


class ContentBuilder(ExpressionBuilder):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.in_label = False
        self.searched = 0  # The offset in the source after the last sign of a variation.

    def hint(self, element: Element) -> tuple[Content, ...]:
        if not (text := element.get("hint")):
            return ()
        self.searched = 0
        return self.varied(element, [_keeping_second_spaces(text, collapse).strip(" ")], [], collapse)

    def setters(self, holder: Element) -> tuple[Setter, ...]:
        return tuple([self.setter(child) for child in holder if child.tag in SETTERS]) if len(holder) else ()

    def setter(self, element: Element, *, is_declared: bool = False) -> Setter:
        kind, location = SETTERS[element.tag], self.locate(element)
        for attribute in element.keys():  # noqa: SIM118 (an element iterates over its children)
            if attribute in ONLY_DECLARED and not is_declared:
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
            self.name(element.get("name", "").strip() or INPUT_NAME, element) if element.tag == "input" else None,
            setting(element, "area"),
            letter.strip().upper() if (letter := element.get("letter")) else "",
        )
        if _OFFER_SETTINGS.isdisjoint(element.keys()):
            return choice
        once, needs = flag(element, "once"), self.optional(element, "needs")
        return replace(choice, once=once, needs=needs, hint=self.hint(element), was=listed(element, "was"))

    def media(self, element: Element) -> Media:
        return Media(
            self.locate(element),
            MEDIA[element.tag],
            self.optional(element, "check"),
            self.template(element, "source"),
            self.classes(element),
            self.template(element, "text") if element.get("text", "").strip() else None,
            *(flag(element, name) for name in ("default", "loop", "merge")),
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
            if "{" not in text and not has_unspaced_script(text):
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
        if signs := self.document.signs.get(holder):
            self.searched += 1
            return signs[self.searched - 1]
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
        if element.tag == "tag":
            return Markup(self.locate(element), "tag", None, None, (self.template(element, "text"),))
        return self.media(element) if element.tag in MEDIA else self.markup(element, tidy)


def _keeping_second_spaces(text: str, tidy: Callable[[str], str]) -> str:
    """A variation drops one space after its name or colon, so a second one must last until the parts are cut out."""
    return " ".join(map(tidy, re.split(r"(?<=\S) (?= )", text))) if VARIATION.search(text) else tidy(text)
