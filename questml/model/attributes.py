"""Reading the attributes of an element: settings, lists and expressions."""

import re
from collections.abc import Callable

from questml.diagnostics import Diagnostic
from questml.expressions import ExpressionError, parse_expression, parse_name, parse_template
from questml.expressions.nodes import Expression, Literal
from questml.expressions.parsing import IsVariable
from questml.expressions.values import name_key
from questml.expressions.variations import listed_spans
from questml.formats.document import Document, Element
from questml.model.white_space import collapse

_OLD_CALL = re.compile(r"\[(function\s[^\[\]]*)\]", re.IGNORECASE)
_CHECK_OF_WORDS = 'a "?" between spaces starts a check; write \\? to show it, or put a variable\'s name in [brackets]'

Parse = Callable[[str, IsVariable], Expression]


class ExpressionBuilder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.locate = document.locate
        self.faults: list[Diagnostic] = []
        # Most texts come up many times, and each is parsed once.
        self.parsed: dict[Parse, dict[str, Expression]] = {parse_expression: {}, parse_template: {}, parse_name: {}}
        self.refused: set[tuple[Element, str]] = set()
        self._variables: set[str] | None = None

    def fault(self, message: str, element: Element) -> None:
        self.faults.append(Diagnostic(message, self.locate(element)))

    def optional(self, element: Element, attribute: str) -> Expression | None:
        """The expression in an attribute that may be missing or blank."""
        text = element.get(attribute)
        return self.parse(parse_expression, text, element) if text and not text.isspace() else None

    def classes(self, element: Element) -> Expression | None:
        names = element.get("class") and setting(element, "class")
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
                from questml.model.mentions import mentions_in

                self.refused.add((element, text))
                found = mentions_in(self.document.source).parts(self.locate(element), text, error.start, error.end)
                message = _CHECK_OF_WORDS if self.is_end_of_sentence(text, element) else error.message
                self.faults += [Diagnostic(message, each, code=error.code) for each in found]
            return Literal(text)
        return node

    def is_end_of_sentence(self, text: str, element: Element) -> bool:
        """Whether QL has taken the rest of a label or a title for its check, as in `+ Quoi ? Vous ici !`."""
        is_check = self.document.format == "ql" and element.tag in ("option", "end") and text == element.get("check")
        return is_check and not re.search(r"[\[{=<>]", text)

    def is_variable(self, key: str) -> bool:
        if self._variables is None:
            self._variables = self.document.variables()
        return key in self._variables

    def refuse_old_calls(self, text: str) -> None:
        for call in _OLD_CALL.finditer(text):
            if not self.is_variable(name_key(call[1])):
                message = "[function …] is QML 1; today a call stands in braces, as in {random 1, 6}"
                raise ExpressionError(message, *call.span())


def listed(element: Element, attribute: str) -> tuple[str, ...]:
    written = element.get(attribute)
    return tuple(collapse(written[start:end]).strip() for start, end in listed_spans(written)) if written else ()


def flag(element: Element, attribute: str) -> bool:
    return element.get(attribute, "").strip() == "true"


def setting(element: Element, attribute: str) -> str:
    """The value of an attribute that `default` leaves unset."""
    value = element.get(attribute)
    return "" if value is None or (value := value.strip()) == "default" else value
