"""The steps of a QL station.

The reader of each kind of step is given the line that was just taken and what follows its sign. It adds the step to
the holder, and takes the lines that belong below it.
"""

from collections.abc import Callable
from contextlib import suppress

from questml import limits
from questml.diagnostics import ReadError
from questml.formats.document import Element, Place
from questml.formats.ql import cures, spelling
from questml.formats.ql.cursor import Cursor
from questml.formats.ql.lines import Line, is_comment
from questml.formats.ql.spelling import SETTERS, TAG, split_check, split_sign, unescape_id, unescape_template
from questml.formats.ql.text_reading import read_content


def read_steps(cursor: Cursor, holder: Element, outer: int) -> None:
    """The lines that are deeper than `outer`. All must be as deep as the first."""
    cursor.nesting += 1
    if cursor.nesting > limits.NESTING.most:
        cursor.builder.stop_too_deep(cursor.builder.places[holder])
    cursor.read_attributes(holder, outer)
    block_depth = None
    while line := cursor.take(outer):
        depth, content, place = line
        kind, rest = split_sign(content)
        if not kind and is_comment(content):
            holder.append(cursor.comment(line))
            continue
        block_depth = block_depth or depth
        if depth > block_depth:
            cursor.builder.fault(cures.too_deep(holder, is_step=bool(kind)), place)
            cursor.skipped.append(line)
            cursor.skip(block_depth)
        elif depth < block_depth:
            _refuse_depth(cursor, line, outer, block_depth)
        elif kind:
            _READERS[kind](cursor, holder, line, rest)
        elif TAG.match(content):
            cursor.read_xml(holder, line)
        else:
            _refuse_prose(cursor, holder, line)
    cursor.nesting -= 1


def read_skipped(cursor: Cursor) -> None:
    """Put each line that a fault kept out of the quest into `left_out`, for the sake of the names in it."""
    builder, lines = cursor.builder, cursor.skipped
    faults, holder, end = builder.faults, builder.left_out, (-1, "", (0, 0))
    while lines:
        cursor = Cursor(builder, [*lines, end])
        while line := cursor.take(-1):
            builder.faults = []  # They may only follow from the first.
            kind, rest = split_sign(line[1])
            with suppress(ReadError):
                if kind:
                    _READERS[kind](cursor, holder, line, rest)
                elif not is_comment(line[1]):
                    read_content(Cursor(builder, [line, end]), builder.add(holder, "text", line[2]), -1)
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


def _refuse_prose(cursor: Cursor, holder: Element, line: Line) -> None:
    depth, content, _ = line
    cure = cures.for_slip(holder, content)
    cursor.refuse(f"this line is no step; {cure or cures.for_prose(holder)}", line)
    while not cure and cursor.line[0] >= depth and not split_sign(cursor.line[1])[0]:
        cursor.skip_line()  # The rest of the paragraph has the same fault.


def _read_setter(cursor: Cursor, holder: Element, line: Line, rest: str) -> Element | None:
    depth, content, place = line
    sign = content[0]
    name, value = spelling.split_setter(rest)
    if not name or (sign != "_" and value is None) or (sign != "$" and value == ""):
        cursor.refuse(cures.incomplete_setter(sign, name, in_label=holder.tag == "choice"), line)
        return None
    if value and spelling.is_compound_assignment(name, rest):
        cursor.refuse(cures.compound_assignment(sign, name, value), line)
        return None
    attributes = {"name": name} if value is None else {"name": name, "value": value}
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
    read_content(cursor, _add_link(cursor, holder, "choice", place, rest), depth, _read_setter)


def _read_back(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    target, attributes = _with_check(" " + rest)
    if target:
        cursor.builder.fault('"<--" leads back and takes no target; its label stands on the line below', place)
    choice = cursor.builder.add(holder, "choice", place, {"station": "back", **attributes})
    read_content(cursor, choice, depth, _read_setter)


def _read_input(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    read_content(cursor, _add_link(cursor, holder, "input", place, rest), depth)


def _read_choose(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    cursor.read_attributes(_add_link(cursor, holder, "choose", place, rest), depth)


def _add_link(cursor: Cursor, holder: Element, tag: str, place: Place, rest: str) -> Element:
    target, check = split_check(rest)
    if not target:
        cursor.builder.fault("the arrow leads nowhere; write the name of a station after it", place)
    target = unescape_template(target)
    return cursor.builder.add(holder, tag, place, {"station": target, "check": check} if check else {"station": target})


def _read_medium(cursor: Cursor, holder: Element, line: Line, rest: str) -> None:
    depth, _, place = line
    bracketed, attributes = _with_check(rest)
    if not bracketed.endswith(")") or not (file := bracketed[:-1].strip()):
        cursor.refuse("a file stands between round brackets, as in ( map.png ); text stands below a line of ---", line)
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


# By the kinds in `spelling.SIGNS`.
_READERS: dict[str, Callable[[Cursor, Element, Line, str], object]] = {
    "setter": _read_setter,
    "if": _read_if,
    "else": _read_else,
    "text": _read_text,
    "choice": _read_choice,
    "back": _read_back,
    "input": _read_input,
    "choose": _read_choose,
    "medium": _read_medium,
    "note": read_note,
    "include": _read_include,
}
