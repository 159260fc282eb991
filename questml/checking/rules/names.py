"""Rules on variables."""

import re
from collections.abc import Iterator

from questml.analysis.stations import Use, kind_of
from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import ShapeIndex, is_open, shown
from questml.analysis.variables import Name
from questml.checking.context import CheckContext, Finding, line_of
from questml.checking.mistyping import is_ql
from questml.checking.spelling import Speller, differ_by_spaces, is_typo, near_pairs
from questml.diagnostics import brief
from questml.expressions.nodes import BUILT_INS, Binary, Form, Literal, Unary, Variable, walk
from questml.expressions.values import as_text, name_key
from questml.model.mentions import locate_attribute
from questml.model.steps import Alternative, Choice, Markup, Node, Option, Setter

_BUILT_INS = {name_key(name): name for name in BUILT_INS}
_NEGATED = re.compile(r"(?:not[ _]|!)\s*(.+)", re.IGNORECASE)
_FORM = re.compile(r"(?P<name>.+) (?P<word>[A-Za-z]+)(?P<digits> 0+)?")
_OPERATOR = re.compile(r"\s(?:[-+*/=<>]|[<>!]=|and|or)\s|^not |^!")
_MOST_OVERLAPS = 200


def never_set(context: CheckContext) -> Iterator[Finding]:
    names = context.survey.names
    speller = Speller([*(name.spelling for name in names.values() if name.is_set), *BUILT_INS])
    for name in names.values():
        if not name.is_set and not context.may_be_unread(name.key):
            use = name.written_readers[0]
            spelling = _as_written(name, use)
            message = f"[{brief(spelling)}] is read, but nothing sets it; {_cure_for_unset(spelling, use, speller)}"
            yield Finding(use.node.location, message, use.location)
    if context.is_whole:
        yield from _computed_never_set(context)
        yield from _never_gained(context)


def _never_gained(context: CheckContext) -> Iterator[Finding]:
    """A declared state with a label or an achievement is there to be gained. One without may be a switch."""
    for each in context.quest.main.declarations:
        name = context.survey.names.get(Variable(each.setter.name).key or "")
        if name and (each.label or each.achievement) and all(map(_unsets, name.setters)):
            cause = f'"{brief(name.spelling)}" is declared, but nothing makes it true'
            yield Finding(each.setter.location, f"{cause}; set it somewhere, or delete it", name.setters[0].location)


def _as_written(name: Name, use: Use) -> str:
    """`[number of coins]` counts as a reading of `of coins`, which is not what its author meant."""
    whole = outline(use.expression.whole.name) if isinstance(use.expression, Form) else ""
    return whole if name_key(whole).endswith(f" {name.key}") and name.key.startswith("of ") else name.spelling


def _cure_for_unset(spelling: str, use: Use, speller: Speller) -> str:
    node = use.node
    words = (
        node.content
        if isinstance(node, Markup | Alternative)
        else node.label
        if isinstance(node, Choice | Option)
        else ()
    )
    is_shown = any(each is use.expression for part in words if not isinstance(part, Node) for each in walk(part))
    escape = "write " + ("\\[" if is_shown and is_ql(node.location) else "[[") + " to show a bracket"
    if is_shown and isinstance(node, Option) and not speller.suggestion(spelling):
        return f"square brackets show a variable, so write the label without them, or {escape}"
    if _OPERATOR.search(spelling):
        cure = "brackets hold only a name, so put the operator outside, as in not [a] or [a] + 1"
        return f"{cure}, or {escape}" if is_shown else cure
    if (form := _FORM.fullmatch(spelling)) and speller.knows(form["name"]):
        meant = "format" if form["digits"] else "verbose"
        if is_typo(form["word"].lower(), meant):
            return f"did you mean [{form['name']} {meant}{form['digits'] or ''}]?"
    close = speller.suggestion(spelling)
    if close and (close not in BUILT_INS or spelling.lower().startswith("qml")):
        return f'did you mean "{close}"?' + (
            f" If not, {escape}" if is_shown and isinstance(node, Choice | Option) else ""
        )
    return f"set it somewhere, or {escape if is_shown else 'correct the name'}"


def _computed_never_set(context: CheckContext) -> Iterator[Finding]:
    variables = context.survey.variables
    open_setters = [shape for shape in variables.computed_setters if is_open(shape)]
    if not variables.computed_readers or len(open_setters) > _MOST_OVERLAPS:
        return
    index = ShapeIndex(variables.computed_readers)
    met = {shape for key, name in variables.names.items() if name.is_set for shape in index.fitting(key)}
    met |= {shape for each in open_setters for shape in index.overlapping(each)}
    fine = {id(use.expression) for shape in met for use in variables.computed_readers[shape]}
    for uses in variables.computed_readers.values():
        for use in uses:
            if isinstance(read := use.expression, Variable) and id(read) not in fine and _parts_are_set(read, context):
                fine.add(id(read))
                cause = f"[{brief(shown(outline(read.name)))}] is read, but nothing sets any name that it can come to"
                yield Finding(use.node.location, f"{cause}; set one, or correct the name")


def _parts_are_set(read: Variable, context: CheckContext) -> bool:
    inner = [context.survey.names.get(each.key or "") for each in walk(read.name) if isinstance(each, Variable)]
    return all(name and name.is_set for name in inner)


def never_read(context: CheckContext) -> Iterator[Finding]:
    names = context.survey.names
    announced = {Variable(each.setter.name).key for each in context.quest.main.declarations if each.achievement}
    unread = [name for name in names.values() if name.written_setters and not (_is_used(name) or name.key in announced)]
    if not unread:
        return
    unset = Speller(name.spelling for name in names.values() if not name.is_set)
    read = Speller(name.spelling for name in names.values() if _is_used(name))
    for name in unread:
        use = name.written_setters[0]
        is_reported = name.key in _BUILT_INS or _negated(name) or _typo_for(name, unset)
        if not is_reported and not context.may_be_unread(name.key):
            close, spelling = _typo_for(name, read), brief(name.spelling)
            cure = f'did you mean "{close}"?' if close else f"use [{spelling}] in a check or a text, or delete it"
            nothing = "nothing else" if name.is_read else "nothing"
            yield Finding(use.node.location, f'"{spelling}" is set, but {nothing} reads it; {cure}', use.location)


def _is_used(name: Name) -> bool:
    """Whether it is read other than to work out its own next value."""
    own = {id(use.node) for use in name.written_setters if isinstance(use.node, Setter)}
    return bool(name.computed_readers) or any(id(use.node) not in own for use in name.written_readers)


def _typo_for(name: Name, speller: Speller) -> str | None:
    close = speller.nearest(name.spelling)
    return close if close and is_typo(name.key, name_key(close)) else None


def similar_names(context: CheckContext) -> Iterator[Finding]:
    """A name that is only set or only read has its own finding, which names the other."""
    names = {key: name for key, name in context.survey.names.items() if name.written_setters and _is_used(name)}
    reported = set()
    for pair in near_pairs(names):
        if is_typo(*pair, surely=True):
            rare, common = sorted(map(names.__getitem__, pair), key=lambda name: len(name.written_readers))
            if rare.key not in reported:
                reported.add(rare.key)
                here, there = rare.written_setters[0].node.location, common.written_setters[0].node.location
                difference = "spacing" if differ_by_spaces(*pair) else "a letter"
                cause = f'"{brief(rare.spelling)}" differs only by {difference} from "{brief(common.spelling)}"'
                message = (
                    f"{cause} on {line_of(there, here)}, so they are two variables; spell them alike, or rename one"
                )
                yield Finding(here, message, rare.written_setters[0].location)


def _negated(name: Name) -> str | None:
    """What a state called `not …` was meant to unset."""
    found = _NEGATED.fullmatch(name.spelling)
    is_state = any(kind_of(use) == "state" for use in name.written_setters)
    return found[1] if found and is_state else None


def negated_state(context: CheckContext) -> Iterator[Finding]:
    names = context.survey.names
    for name in names.values():
        if (meant := _negated(name)) is None:
            continue
        other = names.get(name_key(meant))
        if name.written_readers and not (other and other.is_set):
            continue  # Such as "not hungry", checked under that very name.
        for use in name.written_setters:
            cure = f"_ {meant} = false" if is_ql(use.node.location) else f'<state name="{meant}" value="false"/>'
            cause = f'this sets a state called "{brief(name.spelling)}", and leaves "{brief(meant)}" as it is'
            yield Finding(use.node.location, f"{cause}; to unset that, write {cure}", use.location)


def built_in_set(context: CheckContext) -> Iterator[Finding]:
    for key, built_in in _BUILT_INS.items():
        for use in name.written_setters if (name := context.survey.names.get(key)) else ():
            message = f"[{built_in}] is built in, so setting it changes nothing; use another name"
            yield Finding(use.node.location, message, use.location)


def mixed_kinds(context: CheckContext) -> Iterator[Finding]:
    for name in context.survey.names.values():
        setters = [use for use in name.written_setters if not _unsets(use)]
        # Typed text is often made a number by setting it again, or given a number to start with.
        if any(kind_of(use) == "number" for use in setters):
            setters = [use for use in setters if isinstance(use.node, Setter)]
        if second := next((use for use in setters if kind_of(use) != kind_of(setters[0])), None):
            here, there = second.node.location, setters[0].node.location
            cause = f"is set as a {kind_of(second)} here, and as a {kind_of(setters[0])} on {line_of(there, here)}"
            cure = "a name holds one value, so use one kind or two names"
            yield Finding(here, f'"{brief(name.spelling)}" {cause}; {cure}', second.location)


def _unsets(use: Use) -> bool:
    return isinstance(use.node, Setter) and use.node.kind == "state" and use.node.value == Literal(False)


def plus_sign(context: CheckContext) -> Iterator[Finding]:
    """A minus is taken for the same mistake only in a name that is also given a plus."""
    signed = [(setter, sign) for _, setter in context.all(Setter) if (sign := _leading_sign(setter))]
    added_to = {setter.name for setter, sign in signed if sign == "+"}
    for setter, sign in signed:
        if setter.name in added_to:
            name = brief(shown(outline(setter.name)))
            operand = setter.value.operand if isinstance(setter.value, Unary) else None
            amount = as_text(operand.value) if isinstance(operand, Literal) else "…"
            if sign == "+":
                cause = f"does not add to it; to add, write [{name}] + {amount}; otherwise drop the +"
            else:
                cause = f"does not take from it; to subtract, write [{name}] - {amount}"
            yield Finding(
                setter.location, f'this replaces "{name}" and {cause}', locate_attribute(setter.location, "value")
            )


def _leading_sign(setter: Setter) -> str | None:
    """The sign that a number's value starts with, unless the old value has a part in the new."""
    first = setter.value
    while isinstance(first, Binary):
        first = first.left
    if setter.kind != "number" or not isinstance(first, Unary):
        return None
    key = name_key(outline(setter.name))
    reads_itself = any(
        isinstance(each, Variable) and name_key(outline(each.name)) == key for each in walk(setter.value)
    )
    return None if reads_itself else {"plus": "+", "negate": "-"}.get(first.operator)
