"""The lines of a QL file that are not blank, each with its depth."""

from questml.formats.document import Place

# Its depth, its content without white space at either end, and where that starts. A NamedTuple takes twice as long.
Line = tuple[int, str, Place]


def split_lines(text: str) -> list[Line]:
    """The lines, and after them one of depth -1, which ends every block."""
    lines = [
        (column := raw.find(content[0]), content, (number, column + 1))
        for number, raw in enumerate(text.split("\n"), 1)
        if (content := raw.strip())
    ]
    if "\t" in text:
        raws = str(text).split("\n")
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
