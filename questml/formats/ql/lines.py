"""The lines of a QL file that are not blank, each with its depth."""

from itertools import accumulate

from questml.formats.document import Place
from questml.formats.tracing import TracedText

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
    lines.append((-1, "", (text.count("\n") + 2, 1)))
    if "//" in text:
        _sink_comments(lines)
    return lines


def is_comment(content: str) -> bool:
    return content[:2] == "//"


def _sink_comments(lines: list[Line]) -> None:
    """A comment ends no block: it is at least as deep as the line after it."""
    for index in reversed(range(len(lines) - 1)):
        depth, content, place = lines[index]
        if is_comment(content):
            lines[index] = (max(depth, lines[index + 1][0]), content, place)
