"""The steps of a QL station.

The reader of each kind of step is given the line that was just taken and what follows its sign. It adds the step to
the holder, and takes the lines that belong below it.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile

from questml import limits
from questml.diagnostics import ReadError
from questml.formats.document import Element, Place, is_aside
from questml.formats.ql import cures, spelling
from questml.formats.ql.cursor import Cursor
from questml.formats.ql.lines import Line, is_comment
from questml.formats.ql.prose import SILENT_KINDS, SURE_SIGNS, step_kind
from questml.formats.ql.spelling import SETTERS, TAG, split_check, unescape_id, unescape_template
from questml.formats.ql.text_reading import read_content, read_label, read_prose

_BEFORE_PROSE = SILENT_KINDS | {"prose"}


def read_steps(cursor: Cursor, holder: Element, outer: int) -> None:
    """The lines that are deeper than `outer`. All must be as deep as the first."""
    cursor.nesting += 1
    if cursor.nesting > limits.NESTING.most:
        cursor.builder.stop_too_deep(cursor.builder.places[holder])
    cursor.read_attributes(holder, outer)
    block_depth, after_blank = None, False
    while line := cursor.take(outer):
        depth, content, place = line
        sign = content.partition(" ")[0]
        if kind := SURE_SIGNS.get(sign):
            rest = content[len(sign) :]
        elif is_comment(content):
            holder.append(cursor.comment(line))
            continue
        else:
            kind, rest = step_kind(content, holds_lines=cursor.holds_lines())
        block_depth = block_depth or depth
        if depth > block_depth:
            cursor.builder.fault(cures.too_deep(holder, cursor.builder, is_step=kind != "prose"), place)
            cursor.skipped.append(line)
            cursor.skip(block_depth)
        elif depth < block_depth:
            _refuse_depth(cursor, line, outer, block_depth)
        elif kind in _BEFORE_PROSE and (after_blank or cursor.follows_blank_line()) and cursor.leads_to_prose():
            _read_after_blank_line(cursor, holder, line, kind, rest)
            after_blank = kind == "note"
        else:
            _READERS[kind](cursor, holder, line, rest)
    cursor.nesting -= 1


def _read_after_blank_line(cursor: Cursor, holder: Element, line: Line, kind: str, rest: str) -> None:
    """A step with the start of a paragraph before it or, where that would break a chain, first in it."""
    if kind == "note":  # The step after it decides.
        read_note(cursor, holder, line, rest)
        return
    builder, place = cursor.builder, line[2]
    asides = list(takewhile(is_aside, holder.iterchildren(reversed=True)))
    before = next(islice(holder.iterchildren(reversed=True), len(asides), None), None)
    paragraph = builder.add(holder, "paragraph", place)
    _READERS[kind](cursor, holder, line, rest)
    if kind in ("if", "else") and before is not None and before.tag == "if":
        holder[-1].insert(0, paragraph)
    elif asides and builder.source.line(place[0] - 1).strip():
        asides[-1].addprevious(paragraph)


def read_skipped(cursor: Cursor) -> None:
    """Put each line that a fault kept out of the quest into `left_out`, for the sake of the names in it."""
    builder, lines = cursor.builder, cursor.skipped
    faults, holder, end = builder.faults, builder.left_out, (-1, "", (0, 0))
    while lines:
        cursor = Cursor(builder, [*lines, end])
        while line := cursor.take(-1):
            builder.faults = []  # They may only follow from the first.
            kind, rest = step_kind(line[1], holds_lines=cursor.line[0] > line[0])
            with suppress(ReadError):
                if kind in ("prose", "xml", "attribute", "cramped"):
                    read_content(Cursor(builder, [line, end]), builder.add(holder, "text", line[2]), -1)
                elif kind != "comment":
                    _READERS[kind](cursor, holder, line, rest)
        lines = cursor.skipped
    builder.faults = faults


def _refuse_depth(cursor: Cursor, line: Line, outer: int, block_depth: int) -> None:
    depth, _, place = line
    cure = f"indent this line by {block_depth} or by {outer}"
    cursor.builder.fault(f"no block above is indented by {depth}; {cure}", place)
    cursor.skipped.append(line)
    cursor.skip(block_depth)
    while cursor.line[0] == depth:  # Lines that keep to the wrong depth have the same fault.
        cursor.skip_line()
        cursor.skip(block_depth)


def _refuse_cramped_sign(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    cursor.refuse(cures.cramped_sign(line[1], rest), line)


def _refuse_attribute(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    cursor.refuse(cures.STRAY_ATTRIBUTE, line)


def _read_xml(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    cursor.read_xml(holder, line)


def _read_prose(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    cursor.builder.prose.add(text := cursor.builder.add(holder, "text", line[2]))
    read_prose(cursor, text, line)


def read_setter(cursor: Cursor, holder: Element, line: Line, rest: str) -> Element | None:
    depth, content, place = line
    sign = content[0]
    name, value = spelling.split_setter(rest)
    name, operation = spelling.split_operation(name, rest) if sign == "%" else (name, "")
    if not name or (sign != "_" and value is None) or (sign != "$" and value == ""):
        cursor.refuse(cures.incomplete_setter(sign, name, in_label=holder.tag == "choice"), line)
        return None
    if value and not operation and spelling.is_compound_assignment(name, rest):
        cursor.refuse(cures.compound_assignment(sign, name, value), line)
        return None
    attributes = {"name": name} if value is None else {"name": name, "value": value}
    if operation:
        attributes["operation"] = operation
    setter = cursor.builder.add(holder, SETTERS[sign], place, attributes)
    cursor.read_attributes(setter, depth)
    return setter


def _read_if(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    read_steps(cursor, cursor.builder.add(holder, "if", place, {"check": rest.strip()} if rest else None), depth)


def _read_else(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    if rest:
        cursor.builder.fault('nothing may follow "..."; for one more case write "? check", and put steps below', place)
    read_steps(cursor, cursor.builder.add(holder, "if" if rest else "else", place), depth)


def _read_text(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    classes, attributes = _with_check(" " + rest)
    if classes and spelling.is_sentence(classes) and cursor.line[0] <= depth:
        cursor.builder.fault("only a class and a check follow ---; put the text on the next line, deeper", place)
    if classes:
        attributes = {"class": unescape_template(classes), **attributes}
    read_content(cursor, cursor.builder.add(holder, "text", place, attributes), depth)


def _read_choice(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    read_content(cursor, _add_link(cursor, holder, "choice", place, rest), depth, read_setter)


def _read_back(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    target, attributes = _with_check(" " + rest)
    if target:
        cure = 'a call is written "<->"' if rest.startswith(">") else "its label stands on the line below"
        cursor.builder.fault(f'"<--" leads back and takes no target; {cure}', place)
    choice = cursor.builder.add(holder, "choice", place, {"station": "back", **attributes})
    read_content(cursor, choice, depth, read_setter)


def _read_input(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    read_content(cursor, _add_link(cursor, holder, "input", place, rest), depth)


def _read_jump(tag: str, cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    cursor.read_attributes(_add_link(cursor, holder, tag, place, rest), depth)


def _read_option(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, content, place = line
    label, check = spelling.split_label(rest)
    attributes = ({"check": check} if check else {}) | ({"once": "true"} if content[0] == "*" else {})
    option = cursor.builder.add(holder, "option", place, attributes)
    if label:
        place = place[0], place[1] + len(content) - len(rest.lstrip())
        read_label(cursor, cursor.builder.add(option, "label", place), label, place)
    read_steps(cursor, option, depth)


def _read_mark(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    name, check = split_check(rest)
    if check:
        cursor.builder.fault("a mark takes no check; put the check on the steps that lead to it", place)
    cursor.read_attributes(cursor.builder.add(holder, "mark", place, {"id": unescape_id(name)} if name else {}), depth)


def _read_call(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    cursor.read_attributes(call := _add_link(cursor, holder, "call", place, rest), depth)
    while below := cursor.take(depth):
        kind, rest = step_kind(below[1], holds_lines=False)
        if kind == "comment":
            call.append(cursor.comment(below))
        elif kind in ("setter", "note", "xml"):
            _READERS[kind](cursor, call, below, rest)
        else:
            cursor.refuse('only setters stand below "<->", as its arguments; line this up with the call', below)


def _read_exit(tag: str, attribute: str, cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    """A return or an ending, after whose sign nothing need follow."""
    depth, _, place = line
    words, attributes = _with_check(rest)
    if words:
        attributes = {attribute: unescape_template(words), **attributes}
    cursor.read_attributes(cursor.builder.add(holder, tag, place, attributes), depth)


def _add_link(cursor: Cursor, holder: Element, tag: str, place: Place, rest: str) -> Element:
    target, check = split_check(rest)
    if not target:
        cursor.builder.fault("the arrow leads nowhere; write the name of a station after it", place)
    target = unescape_template(target)
    return cursor.builder.add(holder, tag, place, {"station": target, "check": check} if check else {"station": target})


def _read_medium(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    bracketed, attributes = _with_check(rest)
    if not (file := bracketed[:-1].strip()):
        cursor.refuse("a file stands between these brackets, as in ( map.png ); for text, write \\(", line)
        return
    tag, source = spelling.medium(file)
    cursor.read_attributes(cursor.builder.add(holder, tag, place, {"source": source, **attributes}), depth)


def read_note(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    """Deeper lines go on with the note."""
    depth, _, place = line
    pieces = [rest.strip()]
    while spelling.can_go_on_with_note(cursor.line[1]) and (more := cursor.take(depth)):
        pieces.append(more[1])
    cursor.builder.add(holder, "comment", place).text = "\n".join(pieces)


def _read_include(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    pattern, attributes = _with_check(" " + rest)
    include = cursor.builder.add(holder, "include", place, attributes)
    cursor.read_attributes(include, depth)
    while below := cursor.take(depth):
        _read_pattern(cursor, include, below)
    if pattern or include.find("in") is None:
        cursor.builder.fault('the stations to be included in stand below "+++", one a line; * is all of them', place)


def _read_pattern(cursor: Cursor, include: Element, line: Line) -> None:
    depth, content, place = line
    if is_comment(content):
        include.append(cursor.comment(line))
    elif TAG.match(content):
        cursor.read_xml(include, line)
    else:
        pattern, attributes = _with_check(content)
        element = cursor.builder.add(include, "in", place, {"station": unescape_id(pattern), **attributes})
        cursor.read_attributes(element, depth)


def _with_check(rest: str) -> tuple[str, dict[str, str]]:
    """What stands before a check, and the check as an attribute."""
    before, check = split_check(rest)
    return before, {"check": check} if check else {}


# By the kinds in `prose.step_kind`.
_READERS: dict[str, Callable[[Cursor, Element, Line, str], object]] = {
    "setter": read_setter,
    "if": _read_if,
    "else": _read_else,
    "text": _read_text,
    "choice": _read_choice,
    "back": _read_back,
    "input": _read_input,
    **{tag: partial(_read_jump, tag) for tag in ("choose", "goto", "offer")},
    "option": _read_option,
    "mark": _read_mark,
    "call": _read_call,
    "return": partial(_read_exit, "return", "station"),
    "end": partial(_read_exit, "end", "title"),
    "prose": _read_prose,
    "xml": _read_xml,
    "cramped": _refuse_cramped_sign,
    "attribute": _refuse_attribute,
    "medium": _read_medium,
    "note": read_note,
    "include": _read_include,
}
