"""What a name between brackets refers to: a variable, a built-in, or a form such as `n format 00`."""

import re

from questml.expressions import nodes
from questml.expressions.nodes import BuiltIn, Call, Expression, Form, Literal, Template, Variable, Visits
from questml.expressions.values import name_key

VISITS = re.compile(r"(?is)(?:qml)?visits\s*\((.*)\)")
SUFFIX = re.compile(r"(?i)\s(?:(verbose)|format\s+(0{1,100})(?:\.(0{1,100}))?)\Z")
PREFIX = re.compile(r"(?i)(?:number|string|state)\s+")
_BUILT_INS = {name.lower(): BuiltIn(name) for name in nodes.BUILT_INS}


def reference_for(name: Expression) -> Expression:
    """The reference that a name stands for, once `… verbose`, `… format 00` and `number …` are allowed for."""
    parts = name.parts if isinstance(name, Template) else (name,)
    last = parts[-1].value if isinstance(parts[-1], Literal) else ""
    suffix = SUFFIX.search(str(last))
    if not suffix:
        return _prefix_form(parts)
    inner = _prefix_form((*parts[:-1], Literal(str(last)[: suffix.start()].rstrip())))
    digits = [Literal(float(len(zeros))) for zeros in suffix.group(2, 3) if zeros]
    meaning = Call("verbose" if suffix[1] else "format", (inner, *digits))
    return Form(Variable(name), meaning) if _is_simple(parts) else meaning


def _prefix_form(parts: tuple[Expression, ...]) -> Expression:
    first = str(parts[0].value) if isinstance(parts[0], Literal) else ""
    prefix = PREFIX.match(first)
    whole = _reference_to(parts)
    if prefix and isinstance(whole, Variable) and _is_simple(parts):
        return Form(whole, _reference_to((Literal(first[prefix.end() :]), *parts[1:])))
    return whole


def _is_simple(parts: tuple[Expression, ...]) -> bool:
    """A form works out its name twice, which must neither roll dice twice nor double the work at each level."""
    return not any(isinstance(node, Call | Form) for part in parts for node in nodes.walk(part))


def _reference_to(parts: tuple[Expression, ...]) -> Expression:
    name, *others = [part for part in parts if part != Literal("")] or [Literal("")]
    if others or not isinstance(name, Literal):
        return Variable(Template((name, *others)))
    if visits := VISITS.fullmatch(str(name.value)):
        return Visits(Literal(visits[1].strip()))
    return _BUILT_INS.get(name_key(str(name.value))) or Variable(name)
