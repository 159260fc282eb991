"""Names for the options, marks, calls and variations of a station that outlast an edit, for saves to know them by.

They are part of the format of saves. Nothing in them depends on where a step stands, except among equals.

A mark, and an option with an id, is `mark ID`. Anything else is its kind and a checksum of the name of the option
around it and of its words; the second of two equal names in a station gets ` 2`, and so on. The words are:

- for an `option` or a `choice`, the label as written, without markup, or a choice's target if it has none;
- for a `call` or a `shared` menu, the target;
- for a `text`, the variation's first part. The options around it do not count, and a shuffle has a variable
  `NAME part N` for each part.

Each also answers to its former names: those made from `@ was`, from the label of an option that has an id, and from the
former names of the option around it, of a variable in its words, and of its target. Wherever names or spellings come
in a sequence, the first is today's, and the others are former ones.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product

from questml.expressions import nodes
from questml.expressions.nodes import Expression, Literal, Template
from questml.expressions.values import as_text, name_key
from questml.model.quest import Destination
from questml.model.steps import Choice, Content, Declaration, Markup, Media, Variation

# Renames multiply where options nest, so the names of one thing need an end.
MOST_NAMES = 64
OUTERMOST = ("",)

# The former names of variables, by the key of today's.
Renames = Mapping[str, Sequence[str]]


def mark_name(mark_id: str) -> str:
    return f"mark {name_key(mark_id)}"


def renames_in(declarations: Iterable[Declaration]) -> Renames:
    return {nodes.written_key(each.setter.name) or "": each.was for each in declarations if each.was}


class StableNames:
    """Hands out the names of one station. Former names count among equals, so that a rename shifts no other."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def copy(self) -> "StableNames":
        twin = StableNames()
        twin._counts = self._counts.copy()
        return twin

    def names(self, kind: str, spellings: Iterable[str], around: Sequence[str] = OUTERMOST) -> list[str]:
        """`around` names the option in which it stands. A checksum keeps saves and pages small."""
        names = []
        for outer, words in islice(product(around, dict.fromkeys(map(name_key, spellings))), MOST_NAMES):
            name = f"{kind} {zlib.crc32(f'{outer} {words}'.encode(errors='replace')):08x}"
            self._counts[name] += 1
            names.append(name if self._counts[name] == 1 else f"{name} {self._counts[name]}")
        return names


def written_words(content: Iterable[Content]) -> str:
    """The words of a label or a text without their markup, the same in every format."""
    return spellings_of(content, {})[0]


def spellings_of(content: Iterable[Content], renames: Renames) -> list[str]:
    """Its written words, and the same with the former names of the variables that it mentions."""
    return _joined([_spellings(node, renames) for node in content])


def former_labels(was: Sequence[str]) -> list[str]:
    """An old label may have been copied with its markup, or have been split at the bars of a variation."""
    return [*was, *(re.sub(r"<[^<>]*>|[*_]", "", each) for each in was), *["|".join(was)] * (len(was) > 1)]


def former_targets(target: str, found: Destination | None) -> list[str]:
    """How a target was written before the station or the mark that it leads to was renamed."""
    if found is None:
        return []
    marks = [found.mark.id, *found.mark.was] if found.mark else []
    if marks and name_key(target) == name_key(marks[0]):
        return marks
    file = "" if found.chapter.destination(target) else target.partition(":")[0] + ":"
    stations = [file + each for each in (found.station.id, *found.station.was)]
    return _joined([stations, marks], ".") if marks else stations


def written_target(target: Expression) -> str:
    """Empty if it is computed."""
    return as_text(target.value) if isinstance(target, Literal) else ""


def _joined(pieces: Sequence[Sequence[str]], between: str = "") -> list[str]:
    return [between.join(each) for each in islice(product(*pieces), MOST_NAMES)]


def _spellings(node: Content, renames: Renames) -> list[str]:
    if isinstance(node, Variation):
        return [f"{{{each}}}" for each in _joined([spellings_of(part.content, renames) for part in node.parts], "|")]
    if isinstance(node, Markup | Choice):
        return spellings_of(node.content if isinstance(node, Markup) else node.label, renames)
    if isinstance(node, Media):
        return _spellings(node.source, renames)
    if isinstance(node, Template):
        return spellings_of(node.parts, renames)
    if isinstance(node, Literal):
        return [as_text(node.value)]
    leaves = [as_text(each.value) for each in nodes.walk(node) if isinstance(each, Literal)]
    return [f"[{each}]" for each in _joined([(leaf, *renames.get(name_key(leaf), ())) for leaf in leaves], " ")]
