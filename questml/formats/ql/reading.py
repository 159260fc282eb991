"""A QL file to a document. A line that cannot be read is reported and left out, with all that is below it."""

import re
from bisect import bisect_right
from itertools import accumulate

from lxml import etree

from questml import limits
from questml.diagnostics import did_you_mean
from questml.formats.comments import escape_comment
from questml.formats.document import Element, Place
from questml.formats.draft import Draft
from questml.formats.ql import inline, spelling
from questml.formats.ql.lines import Line, is_comment, split_lines
from questml.formats.ql.spelling import SETTERS, TAG, split_check, split_sign, unescape_id, unescape_template

_ATTRIBUTE = re.compile(r"@\s*([A-Za-z][A-Za-z0-9_-]*)\s*=(.*)")
# Far more than any element has. lxml takes longer for each one that is added.
_MOST_ATTRIBUTES = 50
_SLIPS = {
    "->": 'a choice starts with "-->", and a jump with "->>"',
    "=>": 'an input starts with "==>"',
    "<-": 'a choice that leads back is written "<--"',
    "--": 'text starts with three dashes, "---"',
    "++": 'an include starts with "+++"',
    "..": 'what happens otherwise stands below three dots, "..."',
    "</": "this tag closes nothing; delete it",
    "@": 'an "@" line stands first below the line that it belongs to, and deeper than that line',
    **dict.fromkeys(("#", "<!", "/*"), 'a comment starts with "//"'),
}


def read(draft: Draft) -> None:
    _Reader(draft).quest()


class _Reader:
    """Each `read_…` method has just passed the line that it is given, and takes what belongs below it."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.add = draft.add
        self.lines = split_lines(draft.source.text)
        self.at = 0
        self.nesting = 0

    def take(self, below: int) -> Line | None:
        """The next line, if it is deeper than this."""
        line = self.lines[self.at]
        if line[0] <= below:
            return None
        self.at += 1
        return line

    def refuse(self, message: str, line: Line, below: int | None = None) -> None:
        self.draft.fault(message, line[2])
        self.skip(line[0] if below is None else below)

    def skip(self, below: int) -> None:
        while self.take(below):
            pass

    # The outline

    def quest(self) -> None:
        root = self.draft.root
        if self.lines[0][1].startswith(("<?xml", "<!DOCTYPE", "<quest>", "<quest ")):
            self.draft.stop("this file is QML, not QL; give it the extension .qml", self.lines[0][2])
        about = None
        has_station = False
        while line := self.take(-1):
            depth, content, place = line
            if is_comment(content):
                root.append(self.comment(line))
            elif content.startswith("-//"):
                self.read_note(root, line, content[3:])
            elif about is None and not has_station and (about := self.title(line)) is not None:
                self.read_about(about)
            elif TAG.match(content):
                self.read_xml(root, line)
            elif depth > 0:
                self.refuse(f"this line belongs to no station; {_stationless_cure(root, content)}", line, 0)
            else:
                has_station = True
                self.read_steps(self.add(root, "station", place, {"id": unescape_id(content)}), 0)
        if about is None and root.find("about") is None:
            about = self.draft.add_about((1, 1))
        if about is not None and (first := next(root.iterchildren("about", "style", "station"))) is not about:
            first.addprevious(about)

    def title(self, line: Line) -> Element | None:
        """The `about` that this line starts, if it does."""
        if line[1].startswith("<about") and TAG.match(line[1]):
            self.read_xml(self.draft.root, line)
            return self.draft.root.find("about")
        names = spelling.split_title(line[1])
        return self.draft.add_about(line[2], *names) if names else None

    def read_about(self, about: Element) -> None:
        """The `@` lines below the title. A value may go on over deeper lines."""
        while self.is_attribute_next(about, 0) and (line := self.take(0)):
            if not (attribute := self.attribute(line)):
                continue
            name, value = attribute
            while self.lines[self.at][1][:1] not in ("@", "/") and (more := self.take(line[0])):
                value = f"{value}\n{more[1]}"
            if name in ("language", "debug"):
                self.draft.root.set(name, value)
                self.draft.places[self.draft.root] = self.draft.places[about]
            elif name == "cover":
                self.add(about, name, line[2], {"source": value})
            elif name in spelling.ABOUT_FIELDS:
                self.add(about, name, line[2]).text = value
            else:
                names = (*spelling.ABOUT_FIELDS, "language", "debug")
                cure = did_you_mean(name, names) or f"; there are {', '.join(names)}"
                self.draft.fault(f'the title has no "@ {name}"{cure}', line[2])

    def read_steps(self, holder: Element, outer: int) -> None:
        self.nesting += 1
        if self.nesting > limits.NESTING.most:
            self.draft.stop_too_deep(self.draft.places[holder])
        self.read_attributes(holder, outer)
        block_depth = None
        while line := self.take(outer):
            depth, content, _ = line
            kind, rest = split_sign(content)
            if not kind and is_comment(content):
                holder.append(self.comment(line))
                continue
            block_depth = block_depth or depth
            if depth > block_depth:
                self.refuse(_too_deep(kind, holder[-1].tag if len(holder) else None), line, block_depth)
            elif depth < block_depth:
                self.refuse_depth(line, outer, block_depth)
            elif kind:
                _READERS[kind](self, holder, line, rest)
            elif TAG.match(content):
                self.read_xml(holder, line)
            else:
                self.refuse_prose(holder, line)
        self.nesting -= 1

    def refuse_depth(self, line: Line, outer: int, block_depth: int) -> None:
        depth = line[0]
        message = f"no block above is indented by {depth}; indent this line by {block_depth} or by {outer}"
        self.refuse(message, line, block_depth)
        while self.lines[self.at][0] == depth:  # Lines that keep to the wrong depth have the same fault.
            self.at += 1
            self.skip(block_depth)

    def refuse_prose(self, holder: Element, line: Line) -> None:
        content = line[1]
        cure = _SLIPS.get(content[:2]) or _SLIPS.get(content[0])
        if not cure and split_sign(holder.get("id", ""))[0]:
            cure = f'indent the line "{holder.get("id")}", or it names a station'
        self.refuse(f"this line is no step; {cure or 'text stands below a line of ---, and deeper than it'}", line)
        while not cure and self.lines[self.at][0] >= line[0] and not split_sign(self.lines[self.at][1])[0]:
            self.at += 1  # The rest of the paragraph has the same fault.

    def comment(self, line: Line) -> Element:
        comment = etree.Comment(escape_comment(line[1][2:]).rstrip() + " ")
        self.draft.places[comment] = line[2]
        return comment

    # Attributes

    def is_attribute_next(self, element: Element, depth: int) -> bool:
        """Comments on the way to an `@` line go before the element, which may be one that can hold none."""
        ahead = self.at
        while is_comment(self.lines[ahead][1]):
            ahead += 1
        next_depth, content, _ = self.lines[ahead]
        if next_depth <= depth or content[0] != "@" or not (content[1:2].isspace() or _ATTRIBUTE.match(content)):
            return False
        for line in self.lines[self.at : ahead]:
            element.addprevious(self.comment(line))
        self.at = ahead
        return True

    def attribute(self, line: Line) -> tuple[str, str] | None:
        if found := _ATTRIBUTE.match(line[1]):
            return found[1], found[2].strip()
        self.draft.fault('an attribute is written "@ name = value"; for text that starts with @, write \\@', line[2])
        return None

    def read_attributes(self, element: Element, depth: int) -> None:
        next_depth, content, _ = self.lines[self.at]
        if next_depth <= depth or content[0] not in "@/":
            return
        while self.is_attribute_next(element, depth) and (line := self.take(depth)):
            if attribute := self.attribute(line):
                if attribute[0] in element.attrib:
                    self.draft.fault(f'"{attribute[0]}" is given twice; delete one', line[2])
                elif len(element.attrib) > _MOST_ATTRIBUTES:
                    self.draft.stop(
                        "no element has this many attributes; for text that starts with @, write \\@", line[2]
                    )
                element.set(*attribute)

    # Steps

    def read_setter(self, holder: Element, line: Line, rest: str) -> Element | None:
        sign = line[1][0]
        name, value = spelling.split_setter(rest)
        if not name or (sign != "_" and value is None) or (sign != "$" and value == ""):
            self.refuse(_incomplete_setter(sign, name, in_label=holder.tag == "choice"), line)
            return None
        if value and spelling.is_compound_assignment(name, rest):
            bare = name[:-1].strip()
            self.refuse(f'there is no "{name[-1]}="; write {sign} {bare} = [{bare}] {name[-1]} {value}', line)
            return None
        attributes = {"name": name} if value is None else {"name": name, "value": value}
        setter = self.add(holder, SETTERS[sign], line[2], attributes)
        self.read_attributes(setter, line[0])
        return setter

    def read_if(self, holder: Element, line: Line, rest: str) -> None:
        self.read_steps(self.add(holder, "if", line[2], {"check": rest.strip()} if rest else None), line[0])

    def read_else(self, holder: Element, line: Line, rest: str) -> None:
        if rest:
            self.draft.fault(
                'nothing may follow "..."; for one more case write "? check", and put steps below', line[2]
            )
        self.read_steps(self.add(holder, "if" if rest else "else", line[2]), line[0])

    def read_text(self, holder: Element, line: Line, rest: str) -> None:
        classes, attributes = _with_check(f" {rest}")
        if classes and spelling.is_sentence(classes) and self.lines[self.at][0] <= line[0]:
            self.draft.fault("only a class and a check follow ---; put the text on the next line, deeper", line[2])
        if classes:
            attributes = {"class": unescape_template(classes), **attributes}
        self.read_content(self.add(holder, "text", line[2], attributes), line[0], has_setters=False)

    def read_choice(self, holder: Element, line: Line, rest: str) -> None:
        self.read_content(self.link(holder, "choice", line, rest), line[0], has_setters=True)

    def read_back(self, holder: Element, line: Line, rest: str) -> None:
        target, attributes = _with_check(f" {rest}")
        if target:
            self.draft.fault('"<--" leads back and takes no target; its label stands on the line below', line[2])
        choice = self.add(holder, "choice", line[2], {"station": "back", **attributes})
        self.read_content(choice, line[0], has_setters=True)

    def read_input(self, holder: Element, line: Line, rest: str) -> None:
        self.read_content(self.link(holder, "input", line, rest), line[0], has_setters=False)

    def read_choose(self, holder: Element, line: Line, rest: str) -> None:
        self.read_attributes(self.link(holder, "choose", line, rest), line[0])

    def link(self, holder: Element, tag: str, line: Line, rest: str) -> Element:
        target, check = split_check(rest)
        if not target:
            self.draft.fault("the arrow leads nowhere; write the name of a station after it", line[2])
        target = unescape_template(target)
        return self.add(holder, tag, line[2], {"station": target, "check": check} if check else {"station": target})

    def read_medium(self, holder: Element, line: Line, rest: str) -> None:
        bracketed, attributes = _with_check(rest)
        if not bracketed.endswith(")") or not (file := bracketed[:-1].strip()):
            self.refuse(
                "a file stands between round brackets, as in ( map.png ); text stands below a line of ---", line
            )
            return
        tag, source = spelling.medium(file)
        self.read_attributes(self.add(holder, tag, line[2], {"source": source, **attributes}), line[0])

    def read_note(self, holder: Element, line: Line, rest: str) -> None:
        """Deeper lines go on with the note."""
        pieces = [rest.strip()]
        while spelling.can_go_on_with_note(self.lines[self.at][1]) and (more := self.take(line[0])):
            pieces.append(more[1])
        self.add(holder, "comment", line[2]).text = "\n".join(pieces)

    def read_include(self, holder: Element, line: Line, rest: str) -> None:
        pattern, attributes = _with_check(f" {rest}")
        include = self.add(holder, "include", line[2], attributes)
        self.read_attributes(include, line[0])
        while below := self.take(line[0]):
            if is_comment(below[1]):
                include.append(self.comment(below))
            elif TAG.match(below[1]):
                self.read_xml(include, below)
            else:
                station, attributes = _with_check(below[1])
                element = self.add(include, "in", below[2], {"station": unescape_id(station), **attributes})
                self.read_attributes(element, below[0])
        if pattern or include.find("in") is None:
            self.draft.fault('the stations to be included in stand below "+++", one a line; * is all of them', line[2])

    # XML

    def read_xml(self, holder: Element, line: Line) -> None:
        while line[1]:
            if not TAG.match(line[1]):
                self.draft.fault("this cannot follow a closing tag; give it a line of its own", line[2])
                return
            element, (number, column) = self.xml(line[2])
            holder.append(element)
            rest = self.draft.source.line(number)[column - 1 :]
            line = (line[0], rest.strip(), (number, column + len(rest) - len(rest.lstrip())))

    def xml(self, place: Place) -> tuple[Element, Place]:
        """The element that starts here, however its lines are indented, and the place after it."""
        from questml.formats.xml_reading import read_element

        element, end = read_element(self.draft, self.draft.source.line_starts[place[0] - 1] + place[1] - 1)
        after = self.draft.place_at(end)
        while self.lines[self.at][2][0] <= after[0]:
            self.at += 1
        return element, after

    # Text and labels

    def read_content(self, holder: Element, depth: int, *, has_setters: bool) -> None:
        self.read_attributes(holder, depth)
        texts: list[str] = []
        places: list[Place] = []
        elements: list[Element] = []
        while line := self.take(depth):
            _, text, place = line
            if is_comment(text):
                elements.append(self.comment(line))
                text = inline.ELEMENT
            elif has_setters and text[0] in SETTERS and text[1:2].isspace():
                setter = self.read_setter(holder, line, text[1:])
                elements += [] if setter is None else [setter]
                text = "" if setter is None else inline.ELEMENT
            elif "<" in text:
                text = self.without_xml(text, place, elements)
            texts.append(text)
            places.append(place)
        self.fill(holder, texts, places, elements)

    def without_xml(self, text: str, place: Place, elements: list[Element]) -> str:
        """The line, and the last of any element that it opens, with each element moved to `elements`."""
        pieces, at = [], 0
        tags = inline.tag_starts(text)
        while (start := next(tags, None)) is not None:
            if start < at:
                continue
            element, (number, column) = self.xml((place[0], place[1] + start))
            elements.append(element)
            pieces += [text[at:start], inline.ELEMENT]
            if number != place[0]:
                text, place = self.draft.source.line(number)[column - 1 :].rstrip(), (number, column)
                tags = inline.tag_starts(text)
            at = column - place[1]
        return "".join(pieces) + text[at:]

    def fill(self, holder: Element, texts: list[str], places: list[Place], elements: list[Element]) -> None:
        text = "\n".join(texts)
        if not inline.has_markup(text):
            inline.fill_plainly(holder, text, elements)
            return
        try:
            made = inline.fill(holder, text, elements)
        except inline.TooDeep:
            self.draft.stop_too_deep(places[0])
        starts = [0, *accumulate(len(each) + 1 for each in texts)] if made else []
        for element, offset in made:
            index = bisect_right(starts, offset) - 1
            self.draft.places[element] = (places[index][0], places[index][1] + offset - starts[index])


# Not bound to a reader: that cycle would keep a whole file's lines in memory until the collector runs.
_READERS = {kind: getattr(_Reader, f"read_{kind}") for kind in spelling.SIGNS.values()}


def _with_check(rest: str) -> tuple[str, dict[str, str]]:
    before, check = split_check(rest)
    return before, {"check": check} if check else {}


def _stationless_cure(root: Element, content: str) -> str:
    above = next(root.iterchildren("*", reversed=True), root).tag
    if above == "comment" and root.find("station") is not None:
        return 'indent the "-//" above it, or that ends the station'
    if above == "about" and not split_sign(content)[0]:
        return 'write a name such as "start" above it, or start it with "@ intro ="'
    return 'write a name such as "start" above it'


def _incomplete_setter(sign: str, name: str, *, in_label: bool) -> str:
    example = {"_": "true", "%": "1", "$": "some text"}[sign]
    if name.endswith(("++", "--")):
        name, operator = name[:-2].strip(), name[-1]
        example = f"[{name}] {operator} 1"
    cure = f"write {sign} {name or 'name'} = {example}" + f", or \\{sign} if this is the label" * in_label
    return f"this {SETTERS[sign]} has no {'value' if name else 'name'}; {cure}"


def _too_deep(kind: str, above: object) -> str:
    cure = "line it up with the step above" if kind else "text stands below a line of ---"
    if above == "choose" and not kind:
        cure = 'a jump has no label, and a choice starts with "-->"'
    return f"this line is indented, but the step above holds no lines; {cure}"
