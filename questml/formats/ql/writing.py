"""A document to QL. An element gets its QL spelling if that reads back the same, and is written as XML otherwise."""

import re
import string
from collections.abc import Callable

from questml.expressions.variations import variation_signs
from questml.formats.document import LINK_TAGS, Document, Element, Written, is_aside
from questml.formats.gate import rules
from questml.formats.ql import spelling
from questml.formats.ql.blank_lines import GAP, LATER_BRANCH, PARAGRAPH, PROSE, SILENT, settled
from questml.formats.ql.spelling import ABOUT_FIELDS, MEDIA_FOLDER, OPERATIONS, SETTERS, TAG
from questml.formats.ql.text_writing import TextWriter, wrap
from questml.formats.respelling import AS_WRITTEN, SIGNS, Respeller
from questml.formats.xml_writing import BLANK, INDENT, ONLY_AS_REFERENCE, XmlWriter, indented, slash_lines, tidy_lines
from questml.languages.spacing import joined_lines

_SIGNS: dict[object, str] = {
    **{tag: sign for sign, tag in SETTERS.items()},
    **{"choice": "-->", "input": "==>", "choose": "->>", "goto": "->", "call": "<->", "return": "<-", "offer": "+>"},
}
_OPERATORS = {operation: sign for sign, operation in OPERATIONS.items()}
# What the original QL cannot say. A quest with any of it is written with prose.
_LONG_GAME_TAGS = ("declarations", "paragraph", "glue", "option", "offer", "mark", "goto", "call", "return", "end")
_LONG_GAME_ATTRIBUTES = "//*[@once or @needs or @hint or @was or @screen or @scope or @except or @operation]"
# A backslash that would escape something, and a question mark that would start a check.
_BACKSLASH = rf"\\(?=[{re.escape(string.punctuation)}])"
_IN_ID = re.compile(rf"{_BACKSLASH}|(?<!\S)\?(?!\S)")

_Attributes = dict[str, str]


class _OnlyXml(Exception):
    """QL has no spelling for this element."""


def write(document: Document) -> Written:
    return Written("\n".join(_Writer(document).quest()) + "\n")


class _Writer:
    """Each `write_…` method gives an element's lines, and takes from `attributes` those that its first line holds."""

    def __init__(self, document: Document) -> None:
        self.document = document
        # As a formatter, it keeps the author's operators, line ends and blank lines.
        self.is_formatting = document.format == "ql"
        self.prefers_prose = not self.is_formatting and _is_long_game(document.root)
        self.respeller = Respeller(AS_WRITTEN if self.is_formatting else SIGNS)
        self.xml = XmlWriter(self.respeller, in_ql=True)
        self.text = TextWriter(self.xml, self.lines, reflows=not self.is_formatting)
        self.writers: dict[object, Callable[[Element, _Attributes], list[str]]] = {
            **dict.fromkeys(SETTERS.values(), self.write_setter),
            **dict.fromkeys(LINK_TAGS, self.write_link),
            **dict.fromkeys(("image", "music", "embed"), self.write_medium),
            **dict.fromkeys(("if", "else"), self.write_branch),
            "station": self.write_station,
            "text": self.write_text,
            "comment": self.write_comment,
            "include": self.write_include,
            "in": self.write_in,
            "option": self.write_option,
            "mark": self.write_mark,
            "end": self.write_end,
        }

    def quest(self) -> list[str]:
        parts: list[str] = []
        before = None
        for child in (kept for each in self.document.root for kept in self.without_default_title(each)):
            if child.tag == "declarations":
                parts += self.declarations(child)
                before = child
                continue
            if before is not None and (not _is_comment(before) or self.follows_blank_line(child)):
                parts.append("")
            parts.append("\n".join(self.about(child) if child.tag == "about" else settled(self.lines(child))))
            before = child
        return parts

    def lines(self, element: Element) -> list[str]:
        if writer := self.writers.get(element.tag):
            rule = rules()[str(element.tag)]
            attributes = {
                name: value
                for name, value in self.respeller.attributes(element).items()
                if name in rule.required or value not in ("", rule.defaults.get(name))
            }
            try:
                head, *body = writer(element, attributes)
                return _writable([_one_line(head), *_attribute_lines(attributes), *indented(body)])
            except _OnlyXml:
                pass
        return self.xml.lines(element)

    def declarations(self, holder: Element) -> list[str]:
        lines = [line for child in holder for line in self.lines(child)]
        return self.xml.lines(holder) if any(line.startswith("<") for line in lines) else indented(lines)

    def follows_blank_line(self, element: Element) -> bool:
        place = self.document.places.get(element)
        return self.is_formatting and place is not None and not self.document.source.line(place[0] - 1).strip()

    def steps(self, holder: Element) -> list[str]:
        """In a station, a blank line sets off each step of several lines. A comment stays with what follows it."""
        lines: list[str] = []
        before, before_is_long = None, False
        last_step, would_run_on = None, False
        for child in (each for each in holder if each.tag != "label"):
            is_chained = last_step == "if" and child.tag in ("if", "else")
            own = (not would_run_on and self.prose(child)) or self.step(child, last_step, is_chained=is_chained)
            if self.is_formatting:
                is_set_off = self.follows_blank_line(child) and child.tag != "paragraph"
            else:
                is_apart = not self.prefers_prose and (before_is_long or len(own) > 1 or _is_comment(child))
                is_set_off = holder.tag == "station" and is_apart and not is_chained and not _is_comment(before)
            if is_set_off and before is not None:
                lines.append(GAP)
            lines += own
            before, before_is_long = child, len(own) > 1
            last_step = last_step if is_aside(child) else child.tag
            would_run_on = own[0].endswith(PROSE) if isinstance(child.tag, str) else would_run_on
        return lines

    def prose(self, text: Element) -> list[str]:
        """The lines of a step as prose, or none."""
        is_wanted = (self.prefers_prose and text.tag == "text") or text in self.document.prose
        if not is_wanted or any(self.respeller.attributes(text).values()):
            return []
        lines = self.text.prose(text) or []
        return [] if any(map(ONLY_AS_REFERENCE.search, lines)) else [line + PROSE for line in lines]

    def step(self, step: Element, last_step: object, *, is_chained: bool) -> list[str]:
        """Its lines, with what `settled` has to know of them."""
        if step.tag == "paragraph":
            after = next((each.tag for each in step.itersiblings() if not is_aside(each)), None)
            if after not in (None, "paragraph") and not last_step == after == "if":
                return [PARAGRAPH]
        lines = self.lines(step)
        if lines[0].startswith("<"):
            return lines
        if step.tag in ("if", "else"):
            return [lines[0] + (LATER_BRANCH if is_chained else SILENT), *lines[1:]]
        is_silent = _is_comment(step) or step.tag == "mark" or step.tag in SETTERS.values()
        return [line + SILENT for line in lines] if is_silent else lines

    def without_default_title(self, element: Element) -> list[Element]:
        """Of a title page that says no more than none would, only the comments. A formatter keeps a written one."""
        if element.tag != "about":
            return [element]
        defaults, unset = rules()["quest"].defaults, {"title": "Untitled", "author": "Anonymous"}
        fields = [(unset.get(str(each.tag)), (each.text or "").strip()) for each in element.iterchildren("*")]
        line = self.document.source.line(self.document.locate(element).line).strip()
        is_needed = (
            any(not default or words not in ("", default) for default, words in fields)
            or any(value != defaults[name] for name, value in self.document.root.items())
            or self.document.root.find("declarations") is not None
            or (self.is_formatting and line and spelling.split_title(line))
        )
        return [element] if is_needed else [each for each in element if not isinstance(each.tag, str)]

    def about(self, about: Element) -> list[str]:
        defaults = rules()["quest"].defaults
        settings = _attribute_lines({name: each for name, each in self.document.root.items() if each != defaults[name]})
        try:
            comments = [line for child in about if not isinstance(child.tag, str) for line in slash_lines(child)]
            return comments + _writable(_title_lines(list(about.iterchildren("*")))) + settings
        except _OnlyXml:
            return self.xml.lines(about) + settings

    def write_station(self, station: Element, attributes: _Attributes) -> list[str]:
        name = re.sub(_BACKSLASH, r"\\\\", _required(attributes.pop("id")))
        is_mistakable = name.startswith(("//", "-//")) or TAG.match(name)
        return [f"\\{name}" if is_mistakable else name, *self.steps(station)]

    def write_branch(self, branch: Element, attributes: _Attributes) -> list[str]:
        head = f"? {attributes.pop('check', '')}" if branch.tag == "if" else "..."
        return [head.rstrip(), *self.steps(branch)]

    def write_include(self, include: Element, attributes: _Attributes) -> list[str]:
        if include.find("comment") is not None:
            raise _OnlyXml
        return [_with_check("+++", attributes), *self.steps(include)]

    def write_in(self, _: Element, attributes: _Attributes) -> list[str]:
        pattern = _IN_ID.sub(r"\\\g<0>", _required(attributes.pop("station")))
        is_mistakable = pattern.startswith(("//", "@")) or TAG.match(pattern)
        return [_with_check(f"\\{pattern}" if is_mistakable else pattern, attributes)]

    def write_setter(self, setter: Element, attributes: _Attributes) -> list[str]:
        name, value = _required(attributes.pop("name")), attributes.pop("value", None)
        operation = attributes.pop("operation", "")
        operator = _OPERATORS.get(operation, "")
        rest = name if value is None else f"{name} {operator}= {value}".rstrip()
        read_name, read_value = spelling.split_setter(rest)
        read = spelling.split_operation(read_name, rest) if setter.tag == "number" else (read_name, "")
        if (*read, read_value) != (name, operation, value) or (setter.tag == "number" and not value):
            raise _OnlyXml
        if not operation and spelling.is_compound_assignment(name, rest):
            raise _OnlyXml
        return [f"{_SIGNS[setter.tag]} {rest}"]

    def write_link(self, link: Element, attributes: _Attributes) -> list[str]:
        target = attributes.pop("station", "") if link.tag == "return" else _required(attributes.pop("station"))
        head = "<--" if (link.tag, target) == ("choice", "back") else f"{_SIGNS[link.tag]} {_template(target)}".rstrip()
        if link.tag in ("choice", "input"):
            return [_with_check(head, attributes), *self.content(link)]
        return [_with_check(head, attributes), *(line for argument in link for line in self.lines(argument))]

    def write_option(self, option: Element, attributes: _Attributes) -> list[str]:
        sign, check = "*" if attributes.pop("once", "") else "+", _with_check("", attributes)
        label = option.find("label")
        head = sign + check if label is None else self.text.option_line(sign, label, check)
        return [_required(head or ""), *self.steps(option)]

    def write_mark(self, _: Element, attributes: _Attributes) -> list[str]:
        name = _IN_ID.sub(r"\\\g<0>", attributes.pop("id", ""))
        return [f"= {name}".rstrip()]

    def write_end(self, _: Element, attributes: _Attributes) -> list[str]:
        return [_with_check(f"=== {_template(attributes.pop('title', ''))}".rstrip(), attributes)]

    def write_text(self, text: Element, attributes: _Attributes) -> list[str]:
        classes = "" if spelling.is_sentence(attributes.get("class", "")) else attributes.pop("class", "")
        head = f"--- {_template(classes)}".rstrip()
        return [_with_check(head, attributes), *self.content(text)]

    def content(self, holder: Element) -> list[str]:
        lines = self.text.lines(holder)
        if lines is None:
            raise _OnlyXml
        return lines

    def write_medium(self, medium: Element, attributes: _Attributes) -> list[str]:
        source = _required(attributes.pop("source"))
        for file in (source.removeprefix(MEDIA_FOLDER), source):
            is_read_whole = spelling.split_check(f" {file} )") == (f"{file} )", "")
            if is_read_whole and spelling.medium(file) == (medium.tag, source):
                return [f"( {file} )"]
        raise _OnlyXml

    def write_comment(self, comment: Element, _: _Attributes) -> list[str]:
        if len(comment):
            raise _OnlyXml
        first, *others = _lines_of(comment) or [""]
        if not all(map(spelling.can_go_on_with_note, others)):
            raise _OnlyXml
        return [f"-// {first}".rstrip(), *others]


def _is_long_game(root: Element) -> bool:
    if next(root.iter(*_LONG_GAME_TAGS), None) is not None or root.xpath(_LONG_GAME_ATTRIBUTES):
        return True
    return any(variation_signs("".join(map(str, each.itertext()))) for each in root.iter("text", "choice", "input"))


def _is_comment(element: Element | None) -> bool:
    return element is not None and (element.tag == "comment" or not isinstance(element.tag, str))


def _required(text: str) -> str:
    if not text:
        raise _OnlyXml
    return text


def _one_line(text: str) -> str:
    if "\n" in text or "\r" in text:
        raise _OnlyXml
    return text


def _writable(lines: list[str]) -> list[str]:
    if ONLY_AS_REFERENCE.search("".join(lines)):
        raise _OnlyXml
    return lines


def _attribute_lines(attributes: _Attributes) -> list[str]:
    return [_one_line(f"{INDENT}@ {name} = {value}".rstrip()) for name, value in attributes.items()]


def _with_check(head: str, attributes: _Attributes) -> str:
    return f"{head} ? {attributes.pop('check')}" if "check" in attributes else head


def _template(template: str) -> str:
    """A target or a class, as it stands before a check."""
    if "?" not in template and "\\" not in template:
        return template
    for spelt in (template, _IN_ID.sub(r"\\\g<0>", template)):
        if spelling.split_check(f" {spelt} ? a") == (spelt, "a") and spelling.unescape_template(spelt) == template:
            return spelt
    raise _OnlyXml


def _lines_of(element: Element) -> list[str]:
    """The lines of an element that holds only text, if a reader's trimming leaves them as they are."""
    text = tidy_lines(element.text or "").strip(BLANK)
    lines = text.split("\n") if text else []
    if len(element) or any(line != line.strip() for line in lines):
        raise _OnlyXml
    return lines


def _title_lines(fields: list[Element]) -> list[str]:
    names, lines = {"title": "Untitled", "author": "Anonymous"}, []
    if any(sum(field.tag == name for field in fields) > 1 for name in names):
        raise _OnlyXml
    for field in fields:
        text = [field.get("source", "").strip()] if field.tag == "cover" else _lines_of(field)
        if field.tag in names:
            names[str(field.tag)] = joined_lines("\n".join(text)).replace("\n", " ") or names[str(field.tag)]
        elif field.tag in ABOUT_FIELDS:
            first, *others = (wrap(text) if field.tag == "intro" else text) or [""]
            if any(line[0] in "@/" for line in others):
                first, others = joined_lines("\n".join(text)).replace("\n", " "), []
            lines += [_one_line(f"@ {field.tag!s} = {first}".rstrip()), *indented(others)]
        else:
            raise _OnlyXml
    title = f'"{names["title"]}", {names["author"]}'
    if spelling.split_title(title) != tuple(names.values()):
        raise _OnlyXml
    return [title, *indented(lines)]
