"""What rules files and walks share: a line of version, then lines that each start with a keyword."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from questml.diagnostics import Location, ReadError, Source

COMMENT = "//"
_LINE = re.compile(r"\s*(//|\||[^\s:]+|:):?\s*")


class Words(NamedTuple):
    """A piece of a line, and where it starts."""

    text: str
    location: Location

    def after(self, offset: int) -> "Words":
        """The rest from this offset, trimmed."""
        rest = self.text[offset:]
        source, line, column = self.location
        return Words(rest.strip(), Location(source, line, column + offset + len(rest) - len(rest.lstrip())))


def heading(kind: str, version: int) -> str:
    return f"questml {kind} {version}"


def keyword_lines(source: Source, kind: str, version: int) -> Iterator[tuple[Words, Words]]:
    """Each line's keyword, in lower case, and the rest. A file that names no version has the first."""
    for number, line in enumerate(source.text.split("\n"), 1):
        if not (found := _LINE.match(line)):
            continue
        keyword = Words(found[1].lower(), Location(source, number, found.start(1) + 1))
        rest = Words(line, Location(source, number)).after(found.end(1) if found[1] in ("|", COMMENT) else found.end())
        if keyword.text != "questml":
            yield keyword, rest
        elif not (named := re.fullmatch(rf"(?i){kind}\s+([0-9]{{1,9}})", rest.text)):
            raise ReadError(f'this is no {kind} file, which would say "{heading(kind, version)}" here', rest.location)
        elif int(named[1]) > version:
            raise ReadError(f"this file is of version {named[1]}, and needs a newer questml", rest.location)
