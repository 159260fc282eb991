"""Names for the options, marks and variations of a station that outlast an edit of it, for saves to know them by.

They are part of the format of saves. Nothing in them depends on where a step stands, except among equals.
"""

import zlib
from collections import Counter
from collections.abc import Iterable

from questml.expressions import nodes
from questml.expressions.nodes import Literal, Template
from questml.expressions.values import as_text, name_key
from questml.model.steps import Choice, Content, Markup, Media, Variation


def mark_name(mark_id: str) -> str:
    return f"mark {name_key(mark_id)}"


class StableNames:
    """Hands out the names of one station, in the order of the file."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def copy(self) -> "StableNames":
        twin = StableNames()
        twin._counts = self._counts.copy()
        return twin

    def name(self, kind: str, words: str, around: str = "") -> str:
        """`around` is the name of the option in which it stands. A checksum keeps saves and pages small."""
        name = f"{kind} {zlib.crc32(f'{around} {name_key(words)}'.encode(errors='replace')):08x}"
        self._counts[name] += 1
        return name if self._counts[name] == 1 else f"{name} {self._counts[name]}"


def written_words(content: Iterable[Content]) -> str:
    """The words of a label or a text without their markup, the same in every format."""
    return "".join(map(_written, content))


def _written(node: Content) -> str:
    if isinstance(node, Variation):
        return "{" + "|".join(written_words(part.content) for part in node.parts) + "}"
    if isinstance(node, Markup | Choice):
        return written_words(node.content if isinstance(node, Markup) else node.label)
    if isinstance(node, Media):
        return _written(node.source)
    if isinstance(node, Template):
        return written_words(node.parts)
    leaves = " ".join(as_text(each.value) for each in nodes.walk(node) if isinstance(each, Literal))
    return leaves if isinstance(node, Literal) else f"[{leaves}]"
