"""Where in its text an expression names something.

Equal texts share their nodes, so nodes hold no positions. Whoever wants them has the text parsed again, here.
"""

from typing import Literal as OneOf
from typing import NamedTuple

from questml.expressions.nodes import Binary, BuiltIn, Call, Expression, Form, Literal, Variable, Visits, walk
from questml.expressions.parsing import ExpressionParser, IsVariable
from questml.expressions.references import PREFIX, SUFFIX, VISITS
from questml.expressions.scanning import ExpressionError, Span

Syntax = OneOf["expression", "template", "name"]


class Placed(NamedTuple):
    """A variable or a station that is read and not computed; a function's name; or a whole call in a template."""

    kind: OneOf["variable", "station", "function", "call"]
    start: int
    end: int


def place_names(text: str, syntax: Syntax, is_variable: IsVariable | None = None) -> list[Placed]:
    """In the order of the text. A fault hides no more than the rest of its line."""
    parser, at = _PlacingParser(text, is_variable), 0
    while at < len(text):
        parser.depth = parser.operator_count = 0
        try:
            if syntax == "expression":
                parser.expression(at, len(text))
            else:
                parser.template(at, len(text), in_name=syntax == "name")
            break
        except ExpressionError as error:
            at = text.find("\n", max(at, error.start)) + 1 or len(text)
    return sorted(parser.placed, key=lambda each: each[1:])


class _PlacingParser(ExpressionParser):
    def __init__(self, text: str, is_variable: IsVariable | None) -> None:
        super().__init__(text, is_variable)
        self.placed: set[Placed] = set()
        self.quoted: dict[int, tuple[Expression, Span]] = {}

    def note(self, node: Expression, start: int, stop: int) -> None:
        """What stands between brackets."""
        start, stop = self.trimmed(start, stop)
        match node:
            case Form(whole) if whole.key and self.is_variable and self.is_variable(whole.key):
                self.note(whole, start, stop)
            case Form(_, Call(_, arguments)) if suffix := SUFFIX.search(self.text, start, stop):
                self.note(arguments[0], start, suffix.start())
            case Form(_, meaning) if prefix := PREFIX.match(self.text, start, stop):
                self.note(meaning, prefix.end(), stop)
            case Variable(Literal()):
                self.placed.add(Placed("variable", start, stop))
            case Visits(Literal(station)) if station != "*" and (visits := VISITS.fullmatch(self.text, start, stop)):
                self.placed.add(Placed("station", *self.trimmed(*visits.span(1))))

    def name(self, start: int, stop: int) -> Expression:
        self.note(node := super().name(start, stop), start + 1, stop - 1)
        return node

    def operand(self, kind: str, start: int, end: int, stop: int) -> tuple[Expression, int]:
        node, end = super().operand(kind, start, end, stop)
        if kind == "visits":
            self.note(node, start + 1, end - 1)
        elif kind == "string" and isinstance(node, Literal) and str(node.value).strip():
            self.quoted[id(node)] = node, self.trimmed(start + 1, end - 1)
        return node, end

    def expression(self, start: int, stop: int, *, in_angles: bool = False) -> Expression:
        """A text that is compared with `[qmlStation]` or `[qmlLastStation]` names a station."""
        whole = super().expression(start, stop, in_angles=in_angles)
        for node in walk(whole) if self.quoted else ():
            if isinstance(node, Binary) and node.operator in ("=", "<>"):
                for one, other in ((node.left, node.right), (node.right, node.left)):
                    if isinstance(one, BuiltIn) and one.name.endswith("Station") and id(other) in self.quoted:
                        self.placed.add(Placed("station", *self.quoted[id(other)][1]))
        return whole

    def call(self, span: Span, arguments: tuple[Expression, ...]) -> Call:
        self.placed.add(Placed("function", *span))
        return super().call(span, arguments)

    def call_in_template(self, start: int, stop: int) -> Expression:
        self.placed.add(Placed("call", start, stop))
        return super().call_in_template(start, stop)
