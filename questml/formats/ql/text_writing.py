"""Text and labels as QL lines."""

import re
import string
from collections.abc import Callable, Iterator
from functools import partial

from lxml import etree

from questml.diagnostics import ReadError, Source
from questml.expressions import placeholder_spans
from questml.expressions.variations import ELEMENT, variation_signs
from questml.formats.builder import DocumentBuilder
from questml.formats.document import SETTER_TAGS, Element, runs
from questml.formats.ql import reading
from questml.formats.ql.prose import step_kind
from questml.formats.ql.spelling import GLUE, SETTERS, TAG
from questml.formats.respelling import with_braces
from questml.formats.xml_writing import BLANK, XmlWriter, indented, slash_lines, tidy_lines
from questml.languages.spacing import INDENT, has_unspaced_script, joined_lines

WIDTH = 88

# While a text is put together, characters that no XML holds stand for a space and a line end that must stay as they
# are, for the end of a line that is not to be joined with the next, and for the start of a line that is not text.
_FIXED_SPACE, _FIXED_LINE_END, _NEW_LINE, _NOT_TEXT = "\1\2\3\4"
# These stand for glue, and for a sign of a variation while the text around it is escaped.
_GLUE, _SIGN = "\17\20"

_WITH_LINES = ("choice", "input", "if", "else", "text", "include")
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
        head = {"text": "---", "choice": "--> a", "input": "==> a"}[str(holder.tag)]
        for stars in (_STARS, {}):
            lines = self.lay_out(holder, stars, partial(_escaped_start, is_label=holder.tag == "choice"))
            if _is_plain(holder) or _same(_read_step([head, *indented(lines)]), holder):
                return lines
        return None

    def prose(self, text: Element) -> list[str] | None:
        """A text without `---`, if it can do without."""
        if (text.text or "").lstrip(BLANK).startswith(INDENT) and _follows_empty_step(text):
            return None  # Its indent would put it below that step.
        for stars in (_STARS, {}):
            lines = self.lay_out(text, stars, _escaped_prose)
            if lines and (
                (_is_plain(text) and all(each[0].isalnum() for each in lines)) or _same(_read_step(lines), text)
            ):
                return lines
        return None

    def option_line(self, sign: str, label: Element, check: str) -> str | None:
        """`check` is what ends the line."""
        for stars in (_STARS, {}):
            words = joined_lines("".join(self.pieces(label, stars))).replace("\n", " ").strip(" ")
            words = re.sub(r"(?<![^ ])\?(?= |\Z)" if check else r"(?<![^ ])\?(?= )", r"\\?", words)
            line = f"{sign} {_unfixed(words)}".rstrip(" ") + check
            option = None if "\n" in line or _NEW_LINE in line else _read_step([line])
            if option is not None and option.tag == "option" and option.get("check", "") == check[3:]:
                written = option[0] if len(option) else etree.Element("label")
                if _same(written, label):
                    return line
        return None

    def pieces(
        self, holder: Element, stars: dict[object, str], *, outermost: bool = False, in_part: bool = False
    ) -> Iterator[str]:
        line_end = (_NEW_LINE if self.reflows else "\n") if outermost else ""
        texts, depths = _escaped_texts(holder, line_end)
        yield texts[0]
        for child, tail, depth in zip(holder, texts[1:], depths, strict=False):
            is_in_part = in_part or depth > 0  # There, a bar would end the part.
            if not isinstance(child.tag, str):
                yield _own_lines(slash_lines(child))
            elif child.tag in SETTER_TAGS:
                yield _own_lines(self.setter_lines(child))
            elif child.tag == "glue":
                yield _GLUE
            elif child.tag == "break" and not is_in_part:
                bars = "||||" if child.get("type") == "strong" else "||"
                yield f"{_FIXED_SPACE}{bars}{_NEW_LINE}" if outermost and self.reflows else bars
            elif child.tag in stars and _takes_stars(child):
                yield from (stars[child.tag], *self.pieces(child, stars, in_part=is_in_part), stars[child.tag])
            elif child.tag == "poem" and outermost and self.reflows:
                yield _own_lines(self.xml.lines(child))
            else:
                yield _fixed(self.xml.inline(child))
            yield tail

    def lay_out(self, holder: Element, stars: dict[object, str], escaped: Callable[[str], str]) -> list[str]:
        text = "".join(self.pieces(holder, stars, outermost=True))
        lines: list[str] = []
        if _NEW_LINE in text:
            text = text.replace(f"{_GLUE}{_FIXED_SPACE * 2}||", f"{_GLUE}{_FIXED_SPACE}||")
            text = re.sub(rf"(?<![ \t\n])[ \t\n]++(?={_FIXED_SPACE}\|\|)", "", text)
        for paragraph in text.split(_NEW_LINE):
            own = [trimmed for line in paragraph.split("\n") if (trimmed := line.strip(BLANK + _FIXED_SPACE))]
            lines += wrap(own) if self.reflows else own
        text = "\n".join(map(escaped, lines))
        return _unfixed(text).split("\n") if text else []


def _follows_empty_step(text: Element) -> bool:
    before = next((each for each in text.itersiblings("*", preceding=True) if each.tag != "paragraph"), None)
    return before is not None and before.tag in _WITH_LINES and not "".join(map(str, before.itertext())).strip()


def wrap(lines: list[str]) -> list[str]:
    """The lines as they are if none is too long, or else all of their words filled in anew."""
    # In Chinese and Japanese, the end of a line may not stand for a space.
    if all(len(line) <= WIDTH for line in lines) or any(map(has_unspaced_script, lines)):
        return lines
    words = re.sub("  +", " ", " ".join(lines))
    return re.findall(rf"(?=[^ ])(?:.{{1,{WIDTH}}}(?= |\Z)|[^ ]+)", words)


def _fixed(text: str) -> str:
    return text.replace(" ", _FIXED_SPACE).replace("\n", _FIXED_LINE_END)


def _unfixed(text: str) -> str:
    return (
        text.replace(_FIXED_SPACE, " ").replace(_FIXED_LINE_END, "\n").replace(_NOT_TEXT, "").replace(_GLUE, "<glue/>")
    )


def _own_lines(lines: list[str]) -> str:
    return _NEW_LINE + _NOT_TEXT + _fixed("\n".join(lines)) + _NEW_LINE


def _takes_stars(style: Element) -> bool:
    first, last = style.text or "", (style[-1].tail if len(style) else style.text) or ""
    return not style.attrib and bool(first or len(style)) and not first[:1].isspace() and not last[-1:].isspace()


def _escaped_texts(holder: Element, line_end: str) -> tuple[list[str], list[int]]:
    """A holder's text and the tail of each child, and how many variations are open at the end of each.

    `line_end` is what becomes of one beside glue.
    """
    original = ELEMENT.join([holder.text or "", *(child.tail or "" for child in holder)])
    if not len(holder) and "{" not in original:
        return [_escaped(original)], [0]
    signs = variation_signs(original)
    starts, ends = [0, *(sign.end for sign in signs)], [*(sign.start for sign in signs), len(original)]
    whole = _SIGN.join(original[start:end] for start, end in zip(starts, ends, strict=True))
    waiting, texts, depths, depth = iter(signs), [], [], 0
    is_glue = [False, *(child.tag == "glue" for child in holder), False]
    for index, run in enumerate(whole.split(ELEMENT)):
        text, *others = _escaped(run).split(_SIGN)
        for after, sign in zip(others, waiting, strict=False):
            text += _fixed(re.sub(r"[ \t]*\n[ \t]*", " ", original[sign.start : sign.end]))
            text += _FIXED_SPACE + after.lstrip(" ") if sign.depth_change > 0 and after.startswith(" ") else after
            depth += sign.depth_change
        if is_glue[index]:
            text = re.sub(r"\A[ \n]+", lambda found: _beside_glue(found[0], line_end), text)
        if is_glue[index + 1]:
            text = re.sub(r"(?<![ \n])[ \n]++\Z", lambda found: _beside_glue(found[0], line_end), text)
        texts.append(text)
        depths.append(depth)
    return texts, depths


def _beside_glue(space: str, line_end: str) -> str:
    """A space shows there and the end of a line does not, so neither may turn into the other."""
    return line_end if "\n" in space else _FIXED_SPACE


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
        pieces.append(escaped_run(template[at:start]))
        pieces.append(f"\\{placeholder[0]}" if is_escape else _fixed(placeholder.replace("\n", " ")))
        at = end
    return "".join(pieces) + escaped_run(template[at:]) + after


def escaped_run(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text) if "*" in text or "|" in text or "\\" in text or "<" in text else text


def _escaped_start(line: str, is_label: bool) -> str:
    looks_like_setter = is_label and line[0] in SETTERS and line[1:2] in (_FIXED_SPACE, " ", "\t")
    return f"\\{line}" if looks_like_setter or line.startswith(("//", "@")) else line


def _escaped_prose(line: str) -> str:
    if line.endswith(GLUE):
        line = f"{line.removesuffix(GLUE)}\\{GLUE}"
    if line[0] != _NOT_TEXT and (line.startswith(GLUE) or step_kind(_unfixed(line), holds_lines=False)[0] != "prose"):
        line = f"\\{line}"
    return re.sub(rf"\A{_GLUE}|{_GLUE}\Z", GLUE, line)


def _is_plain(holder: Element) -> bool:
    """Whether it holds only text that needs no escape, and setters after it."""
    has_markup = any(child.tag not in SETTER_TAGS or (child.tail or "").strip(BLANK) for child in holder)
    return not has_markup and not _IN_DOUBT.search(holder.text or "")


def _read_step(lines: list[str]) -> Element | None:
    """Stars and brackets can pair up in more ways than are worth foreseeing, so the reader has the last word."""
    try:
        builder = DocumentBuilder(Source("\n ".join(["a", *lines])))
        reading.read(builder)
    except ReadError:
        return None
    station = builder.root[-1]
    return station[0] if len(station) == 1 and not builder.faults else None


def _same(read: Element | None, holder: Element) -> bool:
    return (
        read is not None and read.tag == holder.tag and _outline(read, in_poem=False) == _outline(holder, in_poem=False)
    )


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
