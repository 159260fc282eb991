"""Comments that silence findings: `check: ignore CODE, CODE` for one line, and `check: ignore-file CODE`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from questml.diagnostics import Location, Source

_SILENCE = re.compile(
    r"(?:(?m:^)[^\S\n]*+[-–—]?//|<!--|<comment>)[^\S\n]*+check:[^\S\n]*+ignore(?P<file>-file)?(?![\w-])"
    r"[^\S\n]*+(?P<codes>(?:\w++(?:-\w++)*+(?:[^\S\n]*+,[^\S\n]*+)?)*+)",
    re.IGNORECASE,
)
_BLANK_OR_COMMENT = re.compile(r"\s*(?:[-–—]?//.*|<!--(?:(?!-->).)*-->\s*|<comment>[^<]*</comment>\s*)?")
_WHOLE_FILE = 0


class Silence(NamedTuple):
    code: str
    location: Location


class Silences:
    """The silences of some sources. It notes which of them were needed."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._at: dict[tuple[str, int, str], list[Silence]] = defaultdict(list)
        self._used: set[tuple[str, int, str]] = set()
        for source in sources:
            line, at, target = 1, 0, 0
            for found in _SILENCE.finditer(source.text) if "ignore" in source.text.lower() else ():
                line, at = line + source.text.count("\n", at, found.start("codes")), found.start("codes")
                location = Location(source, line, at - source.line_starts[line - 1] + 1)
                target = _next_content(source, max(line, target))
                for code in re.findall(r"[\w-]+", found["codes"].lower()) or [""]:
                    self._at[source.name, _WHOLE_FILE if found["file"] else target, code].append(
                        Silence(code, location)
                    )

    def covers(self, code: str, *locations: Location) -> bool:
        keys = [(each.file, line, code) for each in locations for line in (each.line, _WHOLE_FILE)]
        self._used.update(found := [key for key in keys if key in self._at])
        return bool(found)

    def unused(self) -> list[Silence]:
        return [silence for key, silences in self._at.items() if key not in self._used for silence in silences]


def _next_content(source: Source, line: int) -> int:
    """This line if it has more than comments, or else the next that has."""
    while line + 1 < len(source.line_starts) and _BLANK_OR_COMMENT.fullmatch(source.line(line)):
        line += 1
    return line
