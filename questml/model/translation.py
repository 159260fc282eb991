"""A translation as data. It stands beside the quest and replaces nothing in it.

The source always runs, with its dice and variations. Then the words of each passage are exchanged for pieces, which can
only read. Variables keep the values that the source gives them, and a string is looked up when it is shown.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from questml.diagnostics import Location, Source
from questml.expressions.nodes import Expression
from questml.languages import Language
from questml.model.passage_layout import PassageLayout

# Keys of `Translation.phrases` beside those of variables and the names of built-ins.
ENDING, MEDIUM, COMPUTED_NAME = " ending", " medium", " computed"
FAR, ANYWHERE = " far", " anywhere"


class SaidPiece(NamedTuple):
    text: Expression
    poem: bool = False


class StyledPiece(NamedTuple):
    kind: str
    classes: Expression | None
    attributes: tuple[tuple[str, str], ...]
    content: Pieces


class IfPiece(NamedTuple):
    check: Expression
    then: Pieces
    otherwise: Pieces


class PluralPiece(NamedTuple):
    """`forms` has `other`, which serves for each category that it lacks."""

    number: Expression
    forms: dict[str, Pieces]


class PickedPiece(NamedTuple):
    """Shows the part whose slot the source has filled."""

    parts: dict[str, Pieces]


class OutcomePiece(NamedTuple):
    """Shows what the source has printed in a slot, as a string of this `key` if it has one.

    While the source's `text` still prints the same, that is shown in the translation's language instead.
    """

    slot: str
    key: str = ""
    text: Expression | None = None


class KeptPiece(NamedTuple):
    """Shows the choice or the image that the source has put in a slot."""

    slot: str


Piece = SaidPiece | StyledPiece | IfPiece | PluralPiece | PickedPiece | OutcomePiece | KeptPiece
Pieces = tuple[Piece, ...]


class Wording(NamedTuple):
    """`location` is in the catalog, unless these are the source's own words."""

    pieces: Pieces
    location: Location


class Phrase(NamedTuple):
    """A value that a string may have: `texts`, with a hole between each two. One without holes is caseless.

    A hole is the key of the variable that filled it, or else empty. Its index is its slot.
    """

    texts: tuple[str, ...]
    holes: tuple[str, ...]
    pieces: Pieces


class AcceptedWord(NamedTuple):
    """The quest looks for `word` by `test`. A reader gives `translated`, which `translated_test` looks for.

    A test is `=` or the name of a function.
    """

    word: str
    test: str
    translated: str
    translated_test: str


@dataclass(frozen=True)
class Translation:
    """`passages` go by number, and one that is missing stays as it is.

    `phrases` go by the key of a variable, the most telling first. `inputs` are the keys that hold typed text.
    `accepted` goes by an input's station and key for the checks nearby. In place of a station, FAR has those that are
    near no input, and ANYWHERE has all, for an input that has none nearby.
    `names` go by the kind of their unit, then by the source's words or, for a label, its key.
    """

    language: Language
    file: Source
    layout: PassageLayout
    passages: dict[int, Wording]
    phrases: Mapping[str, list[Phrase]]
    inputs: frozenset[str]
    accepted: Mapping[tuple[str, str], list[AcceptedWord]]
    names: Mapping[str, Mapping[str, str]]
