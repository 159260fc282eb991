"""Text and labels as QL lines."""

import re
import string
from collections.abc import Callable, Iterator

from questml.diagnostics import ReadError, Source
from questml.expressions import placeholder_spans
from questml.formats.builder import DocumentBuilder
from questml.formats.document import SETTER_TAGS, Element, runs
from questml.formats.ql import reading
from questml.formats.ql.spelling import SETTERS, TAG
from questml.formats.respelling import with_braces
from questml.formats.xml_writing import BLANK, XmlWriter, slash_lines, tidy_lines

WIDTH = 88

# While a text is put together, characters that no XML holds stand for a space and a line end that must stay as they
# are, for the end of a line that is not to be joined with the next, and for the start of a line that is not text.
_FIXED_SPACE, _FIXED_LINE_END, _NEW_LINE, _NOT_TEXT = "\1\2\3\4"

_STARS: dict[object, str] = {"emphasis": "*", "strong": "**"}
_MARKUP = re.compile(
    rf"(?<!\s)\*|\*(?!\s)|\|(?=\||\Z)|(?<![^|])\||\\(?=[{re.escape(string.punctuation)}]|\Z)|(?={TAG.pattern})<"
)
_IN_DOUBT = re.compile(r"[*|\\<@]|//|\[\[|\{\{|[_%$]\s|[^\S \n]")


class TextWriter:
    """With `reflows`, long lines are wrapped and each break ends a line; otherwise the author's lines stay."""

    def __init__(self, xml: XmlWriter, setter_lines: Callable[[Element], list[str]], *, reflows: bool) -> None:
        self.xml = xml
        self.setter_lines = setter_lines
        self.reflows = reflows

    def lines(self, holder: Element) -> list[str] | None:
        """What stands below the holder's own line, or None if only XML can say it."""
        for stars in (_STARS, {}):
            lines = self.lay_out("".join(self.pieces(holder, stars, outermost=True)), holder.tag == "choice")
            if _is_plain(holder) or _reads_back(lines, holder):
                return lines
        return None

    def pieces(self, holder: Element, stars: dict[object, str], *, outermost: bool = False) -> Iterator[str]:
        yield _escaped(holder.text)
        for child in holder:
            if not isinstance(child.tag, str):
                yield _own_lines(slash_lines(child))
            elif child.tag in SETTER_TAGS:
                yield _own_lines(self.setter_lines(child))
            elif child.tag == "break":
                bars = "||||" if child.get("type") == "strong" else "||"
                yield f"{_FIXED_SPACE}{bars}{_NEW_LINE}" if outermost and self.reflows else bars
            elif child.tag in stars and _takes_stars(child):
                yield from (stars[child.tag], *self.pieces(child, stars), stars[child.tag])
            elif child.tag == "poem" and outermost and self.reflows:
                yield _own_lines(self.xml.lines(child))
            else:
                yield _fixed(self.xml.inline(child))
            yield _escaped(child.tail)

    def lay_out(self, text: str, is_label: bool) -> list[str]:
        lines: list[str] = []
        if _NEW_LINE in text:
            text = re.sub(rf"(?<![ \t\n])[ \t\n]++(?={_FIXED_SPACE}\|\|)", "", text)
        for paragraph in text.split(_NEW_LINE):
            own = [trimmed for line in paragraph.split("\n") if (trimmed := line.strip(BLANK + _FIXED_SPACE))]
            lines += wrap(own) if self.reflows else own
        text = "\n".join([_escaped_start(line, is_label) for line in lines])
        return _unfixed(text).split("\n") if text else []


def wrap(lines: list[str]) -> list[str]:
    """The lines as they are if none is too long, or else all of their words filled in anew."""
    if all(len(line) <= WIDTH for line in lines):
        return lines
    words = re.sub("  +", " ", " ".join(lines))
    return re.findall(rf"(?=[^ ])(?:.{{1,{WIDTH}}}(?= |\Z)|[^ ]+)", words)


def _fixed(text: str) -> str:
    return text.replace(" ", _FIXED_SPACE).replace("\n", _FIXED_LINE_END)


def _unfixed(text: str) -> str:
    return text.replace(_FIXED_SPACE, " ").replace(_FIXED_LINE_END, "\n").replace(_NOT_TEXT, "")


def _own_lines(lines: list[str]) -> str:
    return _NEW_LINE + _NOT_TEXT + _fixed("\n".join(lines)) + _NEW_LINE


def _takes_stars(style: Element) -> bool:
    first, last = style.text or "", (style[-1].tail if len(style) else style.text) or ""
    return not style.attrib and bool(first or len(style)) and not first[:1].isspace() and not last[-1:].isspace()


def _escaped(text: str | None) -> str:
    """What is escaped does not depend on white space at the ends, which a second conversion may find otherwise."""
    if not text:
        return ""
    padded = tidy_lines(with_braces(text))
    template = padded.strip(BLANK)
    before, _, after = padded.partition(template) if template else (padded, "", "")
    pieces, at = [before], 0
    for start, end in placeholder_spans(template):
        placeholder = template[start:end]
        is_escape = placeholder in ("[[", "{{", "<<")
        pieces.append(_escaped_run(template[at:start]))
        pieces.append(f"\\{placeholder[0]}" if is_escape else _fixed(placeholder.replace("\n", " ")))
        at = end
    return "".join(pieces) + _escaped_run(template[at:]) + after


def _escaped_run(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text) if "*" in text or "|" in text or "\\" in text or "<" in text else text


def _escaped_start(line: str, is_label: bool) -> str:
    looks_like_setter = is_label and line[0] in SETTERS and line[1:2] in (_FIXED_SPACE, " ", "\t")
    return f"\\{line}" if looks_like_setter or line.startswith(("//", "@")) else line


def _is_plain(holder: Element) -> bool:
    """Whether it holds only text that needs no escape, and setters after it."""
    has_markup = any(child.tag not in SETTER_TAGS or (child.tail or "").strip(BLANK) for child in holder)
    return not has_markup and not _IN_DOUBT.search(holder.text or "")


def _reads_back(lines: list[str], holder: Element) -> bool:
    """Stars and brackets can pair up in more ways than are worth foreseeing, so the reader has the last word."""
    head = {"text": "---", "choice": "--> a", "input": "==> a"}[str(holder.tag)]
    try:
        builder = DocumentBuilder(Source("\n  ".join([f"a\n {head}", *lines])))
        reading.read(builder)
    except ReadError:
        return False
    return not builder.faults and _outline(builder.root[-1][0], in_poem=False) == _outline(holder, in_poem=False)


def _outline(holder: Element, *, in_poem: bool, is_block: bool = True) -> list[object]:
    """The words and elements in a holder, with only the white space that shows."""
    outline: list[object] = []
    after_edge = is_block
    for characters, child in runs(holder):
        before_edge = is_block if child is None else child.tag in ("break", "poem")
        text = tidy_lines(with_braces(characters), in_poem=in_poem)
        text = re.sub("[ \t]+" if in_poem else "[ \t\n]+", " ", text)
        text = text.lstrip(BLANK) if after_edge else text
        outline.append(text.rstrip(BLANK) if before_edge else text)
        if child is not None:
            is_poem = child.tag == "poem"
            inside = _outline(child, in_poem=in_poem or is_poem, is_block=is_poem)
            outline.append((child.tag, child.get("type") == "strong", inside))
        after_edge = before_edge
    return [*outline, [child.tag for child in holder.iterchildren("comment", *SETTER_TAGS)]]
