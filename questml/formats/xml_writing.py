"""Elements as indented lines of XML, for a QML file or inside QL. Only white space that does not show is changed."""

import re
from collections.abc import Iterator
from typing import Literal

from questml.files.source import READ_AS
from questml.formats.comments import comment_lines, unescape_comment
from questml.formats.document import Element
from questml.formats.gate import rules
from questml.formats.respelling import Respeller, with_braces

INDENT = "    "
BLANK = " \t\r\n"

# Written out, these would be read as something else.
_REFERENCES = {each: f"&#x{ord(each):X};" for each in READ_AS}
ONLY_AS_REFERENCE = re.compile(f"[{''.join(_REFERENCES)}]")
_IN_ATTRIBUTE = {"&": "&amp;", "<": "&lt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"} | _REFERENCES
_ESCAPED_IN_ATTRIBUTE = re.compile(f"[{''.join(_IN_ATTRIBUTE)}]")
# At the start of a line, a reader would take these for indentation or for a comment.
_ODD_START = re.compile(r"(?:\A|(?<=\n))([ \t]*+)([^\S \t\n]|/(?=/))")
_NOT_TEMPLATES = ("title", "author", "intro", "date", "email", "homepage", "comment")

_Piece = tuple[Literal["text", "tag", "comment"], str]


def indented(lines: list[str]) -> list[str]:
    return [INDENT + line if line else line for line in lines]


def slash_lines(comment: Element) -> list[str]:
    return [f"//{unescape_comment(line)}" for line in comment_lines(comment.text or "")]


def tidy_lines(text: str, *, in_poem: bool = False) -> str:
    """Without white space around line ends, and without blank lines unless they show."""
    text = text.replace("\r", " ").replace("\t", " ")
    if "\n" not in text:
        return text
    first, *middle, last = text.split("\n")
    inner = [trimmed for line in middle if (trimmed := line.strip(" ")) or in_poem]
    return "\n".join([first.rstrip(" "), *inner, last.lstrip(" ")])


class XmlWriter:
    """`in_ql` writes comments as `//` lines wherever they can have lines of their own."""

    def __init__(self, respeller: Respeller, *, in_ql: bool = False) -> None:
        self.respeller = respeller
        self.in_ql = in_ql

    def opening(self, element: Element) -> str:
        """The start tag without its `>`."""
        opening = f"<{element.tag!s}"
        for name, value in self.respeller.attributes(element).items():
            opening += f' {name}="{_ESCAPED_IN_ATTRIBUTE.sub(_entity, value)}"'
        return opening

    def lines(self, element: Element) -> list[str]:
        """An element at whose edges white space means nothing."""
        tag = element.tag
        if not isinstance(tag, str):
            return slash_lines(element) if self.in_ql else _xml_comment(element.text or "").split("\n")
        opening = self.opening(element)
        if not element.text and not len(element):
            inside = []
        elif not rules()[tag].holds_text:
            inside = [line for child in element for line in self.lines(child)]
        elif "\n" in (content := self.content(element, trim=True)) or content.startswith("//"):
            inside = content.split("\n")
        else:
            return [f"{opening}>{content}</{tag}>" if content else f"{opening}/>"]
        return [f"{opening}>", *indented(inside), f"</{tag}>"] if inside else [f"{opening}/>"]

    def inline(self, element: Element) -> str:
        """An element that stands in text. Its lines are not indented."""
        content = self.content(element, trim=False)
        return f"{self.opening(element)}>{content}</{element.tag!s}>" if content else f"{self.opening(element)}/>"

    def content(self, holder: Element, *, trim: bool) -> str:
        in_poem, is_template = holder.tag == "poem", holder.tag not in _NOT_TEMPLATES
        if not len(holder):
            text = _characters(holder.text, in_poem, is_template)
            return text.strip(BLANK) if trim else text
        pieces = list(self.pieces(holder, in_poem, is_template))
        if trim:
            pieces[0] = ("text", pieces[0][1].lstrip(BLANK))
            pieces[-1] = ("text", pieces[-1][1].rstrip(BLANK))
        written: list[str] = []
        is_line_end = trim
        for kind, text in reversed(pieces):
            if kind == "comment" and self.in_ql and is_line_end:
                # The line end before a `//` line is read as part of it, so a poem gains no empty line.
                written += [f"\n//{unescape_comment(line)}" for line in reversed(comment_lines(text))]
            elif kind == "comment":
                written.append(_xml_comment(text, indent=""))
            elif text:
                written.append(text)
                is_line_end = text[0] == "\n"
        content = "".join(reversed(written))
        if self.in_ql and holder.tag != "poem" and holder.find(".//poem") is None:
            content = content.replace("\n\n//", "\n//")
        return content.removeprefix("\n") if trim else content

    def pieces(self, holder: Element, in_poem: bool, is_template: bool) -> Iterator[_Piece]:
        """Text comes first, last, and after every comment."""
        yield "text", _characters(holder.text, in_poem, is_template)
        for child in holder:
            if not isinstance(child.tag, str):
                yield "comment", child.text or ""
            elif child.text or len(child):
                yield "tag", f"{self.opening(child)}>"
                yield from self.pieces(
                    child, in_poem or child.tag == "poem", is_template and child.tag not in _NOT_TEMPLATES
                )
                yield "tag", f"</{child.tag}>"
            else:
                yield "tag", f"{self.opening(child)}/>"
            yield "text", _characters(child.tail, in_poem, is_template)


def _entity(found: re.Match[str]) -> str:
    return _IN_ATTRIBUTE[found[0]]


def _characters(text: str | None, in_poem: bool, is_template: bool) -> str:
    if not text:
        return ""
    text = tidy_lines(with_braces(text) if is_template else text, in_poem=in_poem)
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;")
    if text.isascii() and "//" not in text:
        return text
    return _ODD_START.sub(lambda found: f"{found[1]}&#x{ord(found[2]):X};", ONLY_AS_REFERENCE.sub(_entity, text))


def _xml_comment(text: str, indent: str = INDENT) -> str:
    lines = comment_lines(text)
    if len(lines) == 1:
        return f"<!--{lines[0]} -->"
    return "\n".join(["<!--", *((indent + line[1:]).rstrip() for line in lines), "-->"])
