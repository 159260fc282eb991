"""Stations and expressions as the lists that engine/story.d.ts describes."""

import re
from collections.abc import Iterable

from questml.diagnostics import Location
from questml.expressions.nodes import (
    Binary,
    BuiltIn,
    Call,
    Expression,
    Form,
    Literal,
    Template,
    Unary,
    Variable,
    Visits,
    operands,
)
from questml.expressions.values import name_key
from questml.model.mentions import locate_call
from questml.model.steps import (
    Branch,
    Chain,
    Choice,
    Content,
    Include,
    Jump,
    Markup,
    Media,
    Node,
    Pattern,
    Setter,
    Station,
)
from questml.web.publishing.addresses import safe_link

_COORDINATE = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]+)?")
_KINDS = {Template: "template", Form: "form", Visits: "visits"}


def encode_station(station: Station) -> list[object]:
    return _trimmed([station.id, _nodes(station.steps), _nodes(station.includes), station.resets or None])


def encode_expression(node: Expression | None, at: Location) -> object:
    """`at` is where the step that holds it starts."""
    match node:
        case None:
            return None
        case Literal(value):
            return _number(value) if isinstance(value, float) else value
        case Variable(key=str(key)):
            return ["get", key]
        case Variable():
            return ["get", encode_expression(node.name, at)]
        case BuiltIn(name):
            return ["builtIn", name]
    inner = [encode_expression(each, at) for each in operands(node)]
    if isinstance(node, Call):
        line = locate_call(at, node.written).line
        return [node.function, *inner] if line == at.line else ["onLine", line, [node.function, *inner]]
    return [node.operator if isinstance(node, Unary | Binary) else _KINDS[type(node)], *inner]


def _nodes(nodes: Iterable[Node]) -> list[object]:
    return [_node(each) for each in nodes]


def _node(node: Node) -> list[object]:
    kind, *fields = _fields(node)
    check = encode_expression(getattr(node, "check", None), node.location)
    return _trimmed([kind, node.location.line, check, *fields])


def _fields(node: Node) -> list[object]:
    """A node's kind, and what follows its line and its check."""
    at = node.location

    def encoded(*expressions: Expression | None) -> list[object]:
        return [encode_expression(each, at) for each in expressions]

    match node:
        case Markup():
            return [node.kind, _content(node.content, at), *encoded(node.classes), _attributes(node) or None]
        case Setter():
            return [node.kind, _name(node.name, at), *encoded(node.value, node.minimum, node.maximum)]
        case Choice():
            target, classes = encoded(node.target, node.classes)
            label, name = _content(node.label, at), _name(node.input_name, at)
            return ["choice", target, label, _nodes(node.setters), name, classes, _area(node.area)]
        case Jump():
            return ["jump", *encoded(node.target)]
        case Media():
            flags = {"default": node.carries_on, "loop": node.loop, "merge": node.merge}
            return [node.kind, *encoded(node.source, node.text, node.classes), [name for name in flags if flags[name]]]
        case Chain():
            return ["chain", _nodes(node.branches)]
        case Branch():
            return ["branch", _nodes(node.steps)]
        case Include():
            return ["include", node.process, _nodes(node.patterns)]
    assert isinstance(node, Pattern)
    return ["in", node.pattern]


def _content(content: Iterable[Content], at: Location) -> list[object]:
    def encoded(part: Content) -> object:
        if isinstance(part, Node):
            return _node(part)
        is_text = isinstance(part, Template) or (isinstance(part, Literal) and isinstance(part.value, str))
        return encode_expression(part if is_text else Template((part,)), at)

    return [encoded(part) for part in content]


def _name(name: Expression | None, at: Location) -> object:
    return name_key(str(name.value)) if isinstance(name, Literal) else encode_expression(name, at)


def _attributes(markup: Markup) -> dict[str, str]:
    attributes = dict(markup.attributes)
    if markup.kind == "link":
        return attributes | {"to": safe_link(attributes["to"])}
    return {name: size for name, size in attributes.items() if size not in ("0", "1")}


def _area(area: str) -> list[float]:
    return [_number(float(each)) for each in _COORDINATE.findall(area)]


def _number(value: float) -> float:
    return int(value) if value.is_integer() else value


def _trimmed(fields: list[object]) -> list[object]:
    while fields[-1] in (None, []):
        fields.pop()
    return fields
