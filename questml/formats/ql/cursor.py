"""Where a reader stands in a QL file, and what it may meet below any line: comments, `@` lines and XML."""

import re

from lxml import etree

from questml.formats.builder import DocumentBuilder
from questml.formats.comments import escape_comment
from questml.formats.document import Element, Place
from questml.formats.ql import prose
from questml.formats.ql.lines import Line, is_comment, split_lines
from questml.formats.ql.spelling import TAG, starts_with_step_tag
from questml.formats.tracing import group

_ATTRIBUTE = re.compile(r"@\s*([A-Za-z][A-Za-z0-9_-]*)\s*=(.*)")
# Far more than any element has. lxml takes longer for each one that is added.
_MOST_ATTRIBUTES = 50
_PLAIN_AT_SIGN = "for text that starts with @, write \\@"


class Cursor:
    """Goes through the lines once. `line` is the next that has not been taken."""

    def __init__(self, builder: DocumentBuilder, lines: list[Line] | None = None) -> None:
        self.builder = builder
        self.nesting = 0
        self.skipped: list[Line] = []
        self._lines = lines or split_lines(builder.text)
        self._at = 0
        self.line = self._lines[0]
        self._loud_line = (-1, False)

    def take(self, below: int) -> Line | None:
        """The next line, if it is deeper than this."""
        line = self.line
        if line[0] <= below:
            return None
        self._at += 1
        self.line = self._lines[self._at]
        return line

    def drop_line(self) -> None:
        self.take(-1)

    def skip(self, below: int) -> None:
        while line := self.take(below):
            self.skipped.append(line)

    def skip_line(self) -> None:
        self.skipped.append(self.line)
        self.drop_line()

    def refuse(self, message: str, line: Line) -> None:
        """Report a line that was just taken, and leave out what is below it."""
        depth, _, place = line
        self.builder.fault(message, place)
        self.skip(depth)

    def comment(self, line: Line) -> Element:
        _, content, place = line
        comment = etree.Comment(escape_comment(content.removeprefix("//")).rstrip() + " ")
        self.builder.places[comment] = place
        return comment

    # Prose

    def holds_lines(self) -> bool:
        """Whether the line that was taken last has deeper ones below it."""
        return prose.holds_lines(self._lines, self._at - 1)

    def follows_blank_line(self) -> bool:
        """Whether one stands above the line that was taken last, or among the comments just above it."""
        lines, at = self._lines, self._at - 1
        while at > 0:
            if lines[at][2][0] - lines[at - 1][2][0] > 1:
                return True
            at -= 1
            if lines[at][1][:2] != "//":
                break
        return False

    def leads_to_prose(self) -> bool:
        """Whether the line that was taken last is prose, or only silent lines stand between it and prose."""
        if self._loud_line[0] < self._at - 1:
            self._loud_line = prose.next_loud_line(self._lines, self._at - 1)
        return self._loud_line[1]

    def prose_goes_on(self, depth: int) -> int:
        """How many lines there are up to and with the next prose line of this run; 0 if the run ends here."""
        lines, at = self._lines, self._at
        while lines[at][2][0] - lines[at - 1][2][0] == 1 and lines[at][0] >= depth:
            if not is_comment(lines[at][1]):
                return at + 1 - self._at if lines[at][0] == depth and prose.kind_at(lines, at) == "prose" else 0
            at += 1
        return 0

    # Attributes

    def take_attribute_line(self, element: Element, below: int) -> Line | None:
        """Comments on the way to an `@` line go before the element, which may be one that can hold none."""
        ahead = self._at
        while is_comment(self._lines[ahead][1]):
            ahead += 1
        depth, content, _ = self._lines[ahead]
        if depth <= below or content[0] != "@" or not (content[1:2].isspace() or _ATTRIBUTE.match(content)):
            return None
        while self._at < ahead:
            element.addprevious(self.comment(self.line))
            self.drop_line()
        return self.take(below)

    def attribute(self, line: Line) -> tuple[str, str] | None:
        """The name and the value on an `@` line."""
        _, content, place = line
        if found := _ATTRIBUTE.match(content):
            return group(found, 1), group(found, 2).strip()
        self.builder.fault(f'an attribute is written "@ name = value"; {_PLAIN_AT_SIGN}', place)
        return None

    def read_attributes(self, element: Element, below: int) -> None:
        depth, content, _ = self.line
        if depth <= below or content[0] not in "@/":  # As nearly always, so this is seen at a glance.
            return
        while line := self.take_attribute_line(element, below):
            if attribute := self.attribute(line):
                self._set_attribute(element, *attribute, line[2])

    def _set_attribute(self, element: Element, name: str, value: str, place: Place) -> None:
        if name in element.attrib:
            self.builder.fault(f'"{name}" is given twice; delete one', place)
        elif len(element.attrib) > _MOST_ATTRIBUTES:
            self.builder.stop(f"no element has this many attributes; {_PLAIN_AT_SIGN}", place)
        self.builder.set(element, name, value)

    # XML

    def read_xml(self, holder: Element, line: Line) -> None:
        """The element that starts this line, and any that follow its closing tag."""
        _, content, place = line
        while content:
            if not TAG.match(content) and not starts_with_step_tag(content):
                self.builder.fault("this cannot follow a closing tag; give it a line of its own", place)
                return
            element, (number, column) = self.element_at(place)
            holder.append(element)
            rest = self.builder.line(number)[column - 1 :]
            content, place = rest.strip(), (number, column + len(rest) - len(rest.lstrip()))

    def element_at(self, place: Place) -> tuple[Element, Place]:
        """The element that starts here, however its lines are indented, and the place after it."""
        from questml.formats.xml_reading import read_element

        element, end = read_element(self.builder, self.builder.at(place).offset, self._block_end)
        after = self.builder.place_at(end)
        while self.line[0] >= 0 and self.line[2][0] <= after[0]:  # By the numbers of the lines.
            self.drop_line()
        return element, after

    def _block_end(self) -> int:
        """The offset after the line that was taken last and the deeper ones below it."""
        last = self._at - 1
        while self._lines[last + 1][0] > self._lines[self._at - 1][0]:
            last += 1
        return self.builder.source.line_starts[self._lines[last][2][0]] - 1
