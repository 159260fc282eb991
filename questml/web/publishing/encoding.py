"""Routines and expressions as the lists that engine/story.d.ts describes."""

import re
from collections.abc import Iterable
from typing import assert_never

from questml.core import operations as ops
from questml.core.point_names import PointNames
from questml.core.program import Program
from questml.core.routine import Routine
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
    written_key,
)
from questml.expressions.values import name_key
from questml.model.mentions import locate_call
from questml.model.quest import Chapter
from questml.model.steps import Choice
from questml.web.publishing.addresses import safe_link

_COORDINATE = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]+)?")
_KINDS = {Template: "template", Form: "form", Visits: "visits"}


def encode_routines(program: Program, chapter: Chapter) -> dict[str, object]:
    """Each include's routine is written once, and so is each list of them that some station has."""
    includes: dict[Routine, int] = {}
    lists: dict[tuple[int, ...], int] = {(): 0}
    stations = []
    for station in chapter.stations:
        routine = program.routine(chapter, station)
        own = tuple([includes.setdefault(each, len(includes)) for each in program.includes_at(routine)])
        number = lists.setdefault(own, len(lists))
        rare = [number or None, routine.body or None, _names_in(program, routine) or None]
        stations.append(_trimmed([station.id, _code(routine), *rare]))
    homes = {each.chapter.name: each.chapter for each in includes}.values()
    numbers = {id(station): number for home in homes for number, station in enumerate(home.stations)}
    return {
        "stations": stations,
        "includes": [
            _trimmed([numbers[id(each.station)], _code(each), each.chapter is not chapter or None]) for each in includes
        ],
        "includeLists": [list(each) for each in lists],
    }


def encode_expression(node: Expression | None, at: Location | None) -> object:
    """`at` is where the step that holds it starts, if its faults are to be shown."""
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
        if at and (line := locate_call(at, node.written).line) != at.line:
            return ["onLine", line, [node.function, *inner]]
        return [node.function, *inner]
    return [node.operator if isinstance(node, Unary | Binary) else _KINDS[type(node)], *inner]


def _names_in(program: Program, routine: Routine) -> dict[str, object]:
    names = PointNames.of(program.quest, routine)
    found = {
        "marks": list(routine.marks.items()),
        "screen": routine.station.screen,
        "was": [*map(name_key, routine.station.was)],
        "points": sorted([*routine.named.items(), *names.calls.items()]),
        "menus": list(names.menus.values()),
        "renamed": list(names.renamed.items()),
    }
    return {key: value for key, value in found.items() if value}


def _code(routine: Routine) -> list[object]:
    return [_operation(op) for op in routine.code]


def _operation(op: ops.Operation) -> list[object]:
    at = op.origin.location
    kind, *fields = _fields(op, at)
    return _trimmed([kind, at.line, *fields])


def _fields(op: ops.Operation, at: Location) -> list[object]:  # noqa: C901 (one case for each operation)
    """An operation's kind, and what follows its line."""

    def encoded(*expressions: Expression | None) -> list[object]:
        return [encode_expression(each, at) for each in expressions]

    fields: list[object]
    match op:
        case ops.SayOp():
            fields = ["say", *encoded(op.text), op.poem or None]
        case ops.OfferOp():
            area = _area(op.origin.area) if isinstance(op.origin, Choice) else []
            rare = [_name(op.input_name, at), *encoded(op.classes), op.inline or None, area]
            fields = ["offer", *encoded(op.target, op.label), op.then, *rare, None if op.kind == "plain" else op.kind]
        case ops.BranchOp():
            fields = ["if", op.otherwise, *encoded(op.check)]
        case ops.SetOp():
            fields = [op.kind, _name(op.name, at), *encoded(op.value, op.minimum, op.maximum)]
        case ops.WaitOp():
            fields = ["wait", op.ends_menu or None]
        case ops.OpenOp():
            fields = ["open", op.kind, *encoded(op.classes), encode_attributes(op.kind, op.attributes) or None]
        case ops.CloseOp():
            fields = ["close"]
        case ops.GoOp():
            fields = ["go", *encoded(op.target), op.keeps_scene or None]
        case ops.ShowOp():
            flags = {"default": op.carries_on, "loop": op.loop, "merge": op.merge}
            fields = ["show", op.kind, *encoded(op.source, op.text, op.classes), [on for on in flags if flags[on]]]
        case ops.ForgetOp():
            fields = ["forget"]
        case ops.MenuOp():
            fields = ["menu"]
        case ops.CallOp():
            fields = ["call", *encoded(op.target), [_operation(each) for each in op.arguments]]
        case ops.ReturnOp():
            fields = ["return", *encoded(op.target)]
        case ops.IncludeOp():
            fields = ["include", op.process, *encoded(op.target)]
        case ops.EndOp():
            fields = ["end", *encoded(op.title)]
        case _:
            assert_never(op)
    return fields


def _name(name: Expression | None, at: Location) -> object:
    key = None if name is None else written_key(name)
    return encode_expression(name, at) if key is None else key


def encode_attributes(kind: str, pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    attributes = dict(pairs)
    if kind == "link":
        return attributes | {"to": safe_link(attributes["to"])}
    return {name: value for name, value in attributes.items() if kind not in ("th", "td") or value not in ("0", "1")}


def _area(area: str) -> list[float]:
    return [_number(float(each)) for each in _COORDINATE.findall(area)]


def _number(value: float) -> float:
    return int(value) if value.is_integer() else value


def _trimmed(fields: list[object]) -> list[object]:
    while fields[-1] in (None, []):
        fields.pop()
    return fields
