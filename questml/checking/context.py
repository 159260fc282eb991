"""What the rules of `check` are given, and what they give back."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

from questml.analysis.calls import CallGraph
from questml.analysis.stations import SurveyedStation, written_text
from questml.analysis.surveying import survey
from questml.checking.sampling import Sample
from questml.diagnostics import Diagnostic, Location
from questml.expressions.values import name_key
from questml.model.quest import Quest
from questml.model.steps import Node, expressions_of

SomeNode = TypeVar("SomeNode", bound=Node)
Item = TypeVar("Item")

_WAY = re.compile(r"""\+\+|<in(?:clude)?\b|(?:->+|=>|station=["'])[^?"'|]{0,80}[\[{]""")


class Finding(NamedTuple):
    """`location` is where the element starts, and `at` what in it is underlined (see `model.mentions`)."""

    location: Location
    message: str
    at: Location | None = None


def line_of(other: Location, here: Location) -> str:
    return f"line {other.line}" if other.file == here.file else f"line {other.line} of {other.file}"


def line_start(location: Location) -> Location:
    return Location(location.source, location.line)


class CheckContext:
    """A quest and its survey. `faults` are the errors that its reading passed over, leaving a part of it out."""

    def __init__(self, quest: Quest, faults: Sequence[Diagnostic] = ()) -> None:
        self.quest = quest
        self.survey = survey(quest)
        self.faults = list(faults)
        self._shared: dict[object, object] = {}
        self.unreadable = self.survey.faults
        self.is_whole = not (self.faults or self.unreadable)
        self.faulty_lines = self._find_faulty_lines() if faults else set()

    def all(self, kind: type[SomeNode]) -> list[tuple[SurveyedStation, SomeNode]]:
        """Every node of a kind, with the station that holds it."""
        return cast(list[tuple[SurveyedStation, SomeNode]], self._by_kind[kind])

    def shared(self, find: Callable[["CheckContext"], Iterable[Item]]) -> list[Item]:
        """What several rules need is worked out once."""
        if find not in self._shared:
            self._shared[find] = list(find(self))
        return cast(list[Item], self._shared[find])

    def may_be_unread(self, name: str) -> bool:
        """Whether a name stands in a part that could not be read, so that its absence elsewhere proves nothing."""
        return not self.is_whole and _mentions(self._unread_text, name)

    def may_be_left_out(self, station_id: str) -> bool:
        """Whether a station may be in the lines that a reader passed over, or its id is itself at fault."""
        return bool(self.faults) and _mentions(self._faulty_text, station_id.rpartition(":")[2])

    @property
    def may_have_lost_a_way(self) -> bool:
        """Whether an include or a computed target was passed over, either of which can lead anywhere."""
        return _WAY.search(self._faulty_text) is not None

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.survey)

    @cached_property
    def calls(self) -> CallGraph:
        return CallGraph(self.survey)

    def _find_faulty_lines(self) -> set[Location]:
        """The start of each line with a fault, and of each deeper one below it that gave no node."""
        own = {line_start(fault.location) for fault in self.faults if fault.location}
        read = {line_start(node.location) for station in self.survey.stations for node in station.nodes}
        return own | ({each for line in own for each in _lines_under(line)} - read)

    @cached_property
    def _by_kind(self) -> dict[type, list[tuple[SurveyedStation, Node]]]:
        by_kind = defaultdict(list)
        for station in self.survey.stations:
            for node in station.nodes:
                by_kind[type(node)].append((station, node))
        return by_kind

    @cached_property
    def _faulty_text(self) -> str:
        return name_key(" | ".join(each.source.line(each.line) for each in self.faulty_lines))

    @cached_property
    def _unread_text(self) -> str:
        pieces = [self._faulty_text]
        pieces += {fault.location.source.text for fault in self.unreadable if fault.location}
        faulty_files = {each.file for each in self.faulty_lines}
        for station in self.survey.stations:
            if station.chapter.source.name in faulty_files:
                # A text with a faulty call in it is kept as plain text, its names and all.
                texts = (written_text(each) or "" for node in station.nodes for each in expressions_of(node))
                pieces += [text for text in texts if "[" in text]
        return name_key(" | ".join(pieces))


def _mentions(text: str, name: str) -> bool:
    key = name_key(name)
    return key in text and re.search(rf"(?<![a-z0-9]){re.escape(key)}(?![a-z0-9])", text) is not None


def _lines_under(location: Location) -> list[Location]:
    source = location.source

    def depth(number: int) -> int:
        line = source.line(number).expandtabs(4)
        return len(line) - len(line.lstrip()) if line.strip() else len(source.text)

    last, outer = location.line, depth(location.line)
    while last + 1 < len(source.line_starts) and depth(last + 1) > outer:
        last += 1
    return [Location(source, number) for number in range(location.line, last + 1)]
