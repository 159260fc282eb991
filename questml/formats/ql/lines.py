"""The lines of a QL file that are not blank, each with its depth."""

from itertools import accumulate

from questml.expressions.values import DIRECTION_MARKS
from questml.formats.document import Place
from questml.formats.ql.spelling import STEP_SIGNS, split_sign
from questml.formats.tracing import TracedText
from questml.languages.spacing import INDENT

_KINDS_WITH_LINES = ("text", "choice", "back", "input", "choose", "if", "else", "note", "include")
# Its depth, its content without white space at either end, and where that starts. A NamedTuple takes twice as long.
Line = tuple[int, str, Place]


def split_lines(text: str) -> list[Line]:
    """The lines, and after them one of depth -1, which ends every block."""
    raws = str.split(text, "\n")
    lines = [
        (column := raw.find(content[0]), content, (number, column + 1))
        for number, raw in enumerate(raws, 1)
        if (content := raw.strip())
    ]
    if isinstance(text, TracedText):  # Its slices are costly, so it is cut only once for each line that is kept.
        starts = [0, *accumulate(len(raw) + 1 for raw in raws)]
        lines = [(at, text[(start := starts[place[0] - 1] + at) : start + len(own)], place) for at, own, place in lines]
    if "\t" in text:
        lines = [(len(raws[place[0] - 1][:depth].expandtabs(4)), content, place) for depth, content, place in lines]
    if not text.isascii():
        if any(mark in text for mark in DIRECTION_MARKS):
            lines = [each for line in lines if (each := _without_marks(line))[1]]
        if INDENT in text:
            _keep_indents(lines, raws)
    lines.append((-1, "", (text.count("\n") + 2, 1)))
    if "//" in text:
        _sink_comments(lines)
    return lines


def is_comment(content: str) -> bool:
    return content[:2] == "//"


def _has_sign(content: str) -> bool:
    return content[0] in "@<" or is_comment(content) or content.split()[0] in STEP_SIGNS or bool(split_sign(content)[0])


def _without_marks(line: Line) -> Line:
    """An editor may put a direction mark before a line's indentation or its sign. Before words, it is text."""
    depth, content, (number, column) = line
    bare = content.lstrip(DIRECTION_MARKS + " \t")
    blank = str(content[: len(content) - len(bare)]).translate(dict.fromkeys(map(ord, DIRECTION_MARKS)))
    if bare and not blank and not _has_sign(bare):
        return line
    return len((" " * depth + blank).expandtabs(4)), bare, (number, column + len(content) - len(bare))


def _keep_indents(lines: list[Line], raws: list[str]) -> None:
    """Ideographic spaces between a line's indentation and its words are text, unless it needs them for its depth."""
    opened: int | None = None  # The depth of the step whose lines these may be.
    for index, (depth, content, (number, column)) in enumerate(lines):
        blank = raws[number - 1][: column - 1]
        indent = blank[len(blank.rstrip(INDENT)) :]
        outer = depth - len(indent)
        # Japanese speech often starts with dots or dashes, which are no signs here.
        is_step = content[0].isascii() and _has_sign(content)
        if indent and outer and outer != opened and not is_step:
            lines[index] = (outer, indent + content, (number, column - len(indent)))
        if is_step and split_sign(content)[0] in _KINDS_WITH_LINES:
            opened = depth
        elif outer != opened or not indent:
            opened = None


def _sink_comments(lines: list[Line]) -> None:
    """A comment ends no block: it is at least as deep as the line after it."""
    for index in reversed(range(len(lines) - 1)):
        depth, content, place = lines[index]
        if is_comment(content):
            lines[index] = (max(depth, lines[index + 1][0]), content, place)
