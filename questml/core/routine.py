"""A station in the core, a point in one, and a call in progress."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from questml.core.keys import visits_key
from questml.core.operations import Operation, WaitOp
from questml.expressions.values import Value
from questml.model.quest import Chapter, Place
from questml.model.steps import Mark, Station


class Routine:
    """The operations of a station, or those that decide whether one of its includes fires. Equal only to itself.

    A visit starts at 0. A guest, which an include or a shared menu runs, starts at `body`, after the reset.
    `marks` has where each mark is, by its `name_key`.

    For saves, `named` has the stable name of the option or the mark that starts at an index, `renamed` leads from
    former names to today's, and `around` has the names of the option in which a call or a `+>` stands.
    """

    __slots__ = ("around", "body", "chapter", "code", "marks", "named", "place", "renamed", "station", "visits_key")

    def __init__(self, chapter: Chapter, station: Station) -> None:
        self.chapter = chapter
        self.station = station
        self.place = Place(chapter.name, station.id)
        self.visits_key = sys.intern(visits_key(self.place))
        self.code: list[Operation] = []
        self.body = 0
        self.marks: dict[str, int] = {}
        self.named: dict[int, str] = {}
        self.renamed: dict[str, str] = {}
        self.around: dict[int, Sequence[str]] = {}

    def after_menu(self, at: int) -> int:
        """Where play goes on after the menu in which this operation stands."""
        return next(end for end in range(at, len(self.code)) if isinstance(self.code[end], WaitOp)) + 1

    def mark_from(self, at: int) -> Mark:
        """The node that a traced turn notes at the mark, or at the start of an option's steps, with this index."""
        return next(op.origin for op in self.code[at:] if op.traced and isinstance(op.origin, Mark))

    def __repr__(self) -> str:
        return f"<Routine {self.place}>"


class Point(NamedTuple):
    """Where a target leads: the start of a station, or a mark in it."""

    routine: Routine
    at: int = 0
    is_mark: bool = False


class Frame(NamedTuple):
    """A call in progress, which comes back to `routine` at `at`.

    `last` and `shown` are those of the caller's visit, and `saved` has the old value of each argument. A call to a mark
    of the caller's own station stays `within` its visit. A `shared` frame stands under an option that a menu took from
    another station: it ends with that station's visit, and no ReturnOp stops at it.
    """

    routine: Routine
    at: int
    last: Place | None
    shown: bool
    within: bool
    saved: tuple[tuple[str, Value], ...] = ()
    shared: bool = False


Calls = tuple[Frame, ...]
