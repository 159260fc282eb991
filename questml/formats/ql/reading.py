"""A QL file to a document. A line that cannot be read is reported and left out, with all that is below it.

This module reads what stands at the margin. `step_reading` reads what a station holds, and `text_reading` what a text
or a choice holds.
"""

from itertools import takewhile

from questml.diagnostics import did_you_mean
from questml.formats.builder import DocumentBuilder
from questml.formats.document import Element, Place, is_aside
from questml.formats.ql import cures
from questml.formats.ql.cursor import Cursor
from questml.formats.ql.lines import Line, is_comment
from questml.formats.ql.prose import step_kind
from questml.formats.ql.spelling import ABOUT_FIELDS, TAG, split_title, unescape_id
from questml.formats.ql.step_reading import read_note, read_setter, read_skipped, read_steps
from questml.formats.tracing import join

# These stand below the title, but are attributes of the quest.
_SETTINGS = ("language", "debug")


def read(builder: DocumentBuilder) -> None:
    cursor, root = Cursor(builder), builder.root
    _, content, place = cursor.line
    if content.startswith(("<?xml", "<!DOCTYPE", "<quest>", "<quest ")):
        builder.stop("this file is QML, not QL; give it the extension .qml", place)
    about = None
    has_station = False
    while line := cursor.take(-1):
        depth, content, place = line
        if is_comment(content):
            root.append(cursor.comment(line))
        elif content.startswith("-//"):
            read_note(cursor, root, line, content.removeprefix("-//"))
        elif about is None and not has_station and (about := _title(cursor, line)) is not None:
            _read_title_fields(cursor, about)
        elif depth > 0 and about is not None and not has_station and (rest := _setter_rest(content)):
            _read_declaration(cursor, line, rest)
            _read_title_fields(cursor, about)
        elif TAG.match(content) or (content.startswith("<declarations>") and not has_station):
            cursor.read_xml(root, line)
        elif depth > 0:
            builder.fault(cures.without_station(root, content), place)
            cursor.skip(0)
        else:
            has_station = True
            read_steps(cursor, builder.add(root, "station", place, {"id": unescape_id(content)}), 0)
    if builder.traced:
        read_skipped(cursor)
    if about is None and root.find("about") is None:
        about = builder.add_about((1, 1))
    if (
        about is not None
        and (first := next(root.iterchildren("about", "declarations", "style", "station"))) is not about
    ):
        first.addprevious(about)


def _title(cursor: Cursor, line: Line) -> Element | None:
    """The `about` that this line starts, if it does."""
    _, content, place = line
    if content.startswith("<about") and TAG.match(content):
        cursor.read_xml(cursor.builder.root, line)
        return cursor.builder.root.find("about")
    names = split_title(content)
    return cursor.builder.add_about(place, *names) if names else None


def _setter_rest(content: str) -> str:
    kind, rest = step_kind(content, holds_lines=False)
    return rest if kind == "setter" else ""


def _read_declaration(cursor: Cursor, line: Line, rest: str) -> None:
    root = cursor.builder.root
    asides = list(takewhile(is_aside, root.iterchildren(reversed=True)))
    if (holder := root.find("declarations")) is None:
        holder = cursor.builder.add(root, "declarations", line[2])
    holder.extend(reversed(asides))
    read_setter(cursor, holder, line, rest)


def _read_title_fields(cursor: Cursor, about: Element) -> None:
    """The `@` lines below the title. A value may go on over deeper lines."""
    while line := cursor.take_attribute_line(about, 0):
        if not (attribute := cursor.attribute(line)):
            continue
        depth, _, place = line
        name, *pieces = attribute
        while not cursor.line[1].startswith(("@", "/")) and (more := cursor.take(depth)):
            pieces.append(more[1])
        _add_title_field(cursor.builder, about, name, join("\n", pieces), place)


def _add_title_field(builder: DocumentBuilder, about: Element, name: str, value: str, place: Place) -> None:
    if name in _SETTINGS:
        builder.set(builder.root, name, value)
        builder.places[builder.root] = builder.places[about]
    elif name == "cover":
        builder.add(about, name, place, {"source": value})
    elif name in ABOUT_FIELDS:
        builder.set_text(builder.add(about, name, place), value)
    else:
        names = (*ABOUT_FIELDS, *_SETTINGS)
        cure = did_you_mean(name, names) or f"; there are {', '.join(names)}"
        builder.fault(f'the title has no "@ {name}"{cure}', place)
