"""How often each station, branch, text and part of a variation ran, and each choice and option was taken."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from questml.analysis import SurveyedStation, survey
from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import shown
from questml.core.operations import OfferOp
from questml.core.program import Program
from questml.diagnostics import brief
from questml.expressions.nodes import Literal, Template
from questml.model import steps
from questml.model.quest import START, Quest

KINDS = {
    "station": "stations",
    "branch": "branches",
    "text": "texts",
    "choice": "choices",
    "option": "options",
    "part": "parts",
}
_WORDS_SHOWN = 40


class Item(NamedTuple):
    """`kind` is a key of KINDS. It is covered when `trigger` runs or, without one, when it is taken."""

    kind: str
    node: steps.Node
    station: SurveyedStation
    trigger: steps.Node | None

    def __str__(self) -> str:
        if self.kind == "station":
            return f'station "{self.station.place}"'
        words = brief(_words(self.node), _WORDS_SHOWN)
        return f'{self.kind} "{words}"' if words else f'{self.kind} in "{self.station.place}"'


class Count(NamedTuple):
    """How often an item was covered, and how often its check let it run and did not. A choice runs when offered."""

    covered: int
    ran: int
    skipped: int


def items_of(quest: Quest) -> list[Item]:
    """In the order of the files."""
    return [
        Item(kind, node, station, _trigger(quest, station, node))
        for station in survey(quest).stations
        if not is_for_playing_alone(quest, station)
        for node in steps.walk([station.authored])
        if (kind := _kind(node)) and not node.location.is_implied
    ]


def _trigger(quest: Quest, station: SurveyedStation, node: steps.Node) -> steps.Node | None:
    if isinstance(node, steps.Option) and (node.id or not node.label):
        routine = Program.of(quest).routine(station.chapter, station.authored)
        starts = (op.then for op in routine.code if isinstance(op, OfferOp) and op.origin is node and op.then)
        return routine.mark_from(next(starts))
    return None if isinstance(node, steps.Choice | steps.Option) else node


def is_for_playing_alone(quest: Quest, station: SurveyedStation) -> bool:
    """Whether it is a further chapter's `start` that no link leads to. It lets the writer try that file by itself."""
    is_start = bool(station.chapter.name) and station.authored is station.chapter.find(START)
    return is_start and station not in survey(quest).reachable


class Coverage:
    """The sum of the counts of several searches."""

    def __init__(self, quest: Quest, searches: Sequence[Sequence[Count]]) -> None:
        totals = (Count(*map(sum, zip(*counts, strict=True))) for counts in zip(*searches, strict=True))
        self.rows = list(zip(items_of(quest), totals, strict=True))

    def tally(self, kind: str | None = None) -> tuple[int, int]:
        """How many items of a kind, or of any, are covered, and how many there are."""
        counts = [count.covered for item, count in self.rows if kind in (None, item.kind)]
        return sum(map(bool, counts)), len(counts)

    @property
    def percent(self) -> float:
        """Rounded down to a tenth, so that 100 means all."""
        covered, total = self.tally()
        return covered * 1000 // total / 10

    def missed(self) -> Iterator[Item]:
        """What was never covered, without what only lies inside that."""
        inside: set[int] = set()
        for item, count in self.rows:
            if not count.covered and id(item.node) not in inside:
                inside.update(map(id, steps.walk([item.node])))
                yield item

    def as_json(self) -> dict[str, object]:
        tallies = {name: dict(zip(("covered", "total"), self.tally(kind), strict=True)) for kind, name in KINDS.items()}
        missed = [
            {"kind": item.kind, "file": item.node.location.file, "line": item.node.location.line}
            for item, count in self.rows
            if not count.covered
        ]
        return {"percent": self.percent, **tallies, "missed": missed}

    def as_lcov(self) -> str:
        """Stations are its functions, and the two outcomes of a check are its branches."""
        by_file: dict[str, list[tuple[Item, Count]]] = defaultdict(list)
        for item, count in self.rows:
            by_file[item.node.location.file].append((item, count))
        return "".join(f"{line}\n" for file, rows in by_file.items() for line in _lcov_record(file, rows))


def _lcov_record(file: str, rows: list[tuple[Item, Count]]) -> Iterator[str]:
    stations: dict[str, tuple[int, int]] = {}
    branches: list[tuple[str, int | None]] = []
    lines: dict[int, int] = {}
    for block, (item, count) in enumerate(rows):
        line = item.node.location.line
        lines[line] = min(count.covered, lines.get(line, count.covered))
        if item.kind == "station":
            name = " ".join(item.station.authored.id.replace(",", " ").split())
            stations[f"{name} ({line})" if name in stations else name] = line, count.covered
        elif getattr(item.node, "check", None) is not None:
            for side, times in enumerate((count.ran, count.skipped)):
                branches.append((f"{line},{block},{side}", times if count.ran or count.skipped else None))
    yield from ("TN:", f"SF:{file}")
    yield from (f"FN:{line},{name}" for name, (line, _) in stations.items())
    yield from (f"FNDA:{times},{name}" for name, (_, times) in stations.items())
    yield from (f"FNF:{len(stations)}", f"FNH:{sum(times > 0 for _, times in stations.values())}")
    yield from (f"BRDA:{branch},{'-' if times is None else times}" for branch, times in branches)
    yield from (f"BRF:{len(branches)}", f"BRH:{sum(bool(times) for _, times in branches)}")
    yield from (f"DA:{line},{times}" for line, times in sorted(lines.items()))
    yield from (f"LF:{len(lines)}", f"LH:{sum(map(bool, lines.values()))}", "end_of_record")


def _kind(node: steps.Node) -> str | None:
    match node:
        case steps.Station():
            return "station"
        case steps.Branch():
            return "branch"
        case steps.Choice():
            return "choice"
        case steps.Option():
            return "option"
        case steps.Alternative():
            return "part"
        case steps.Markup(kind="text" | "table"):
            return "text"
    return None


def _words(node: object) -> str:
    match node:
        case (
            steps.Markup(content=content)
            | steps.Choice(label=content)
            | steps.Option(label=content)
            | steps.Alternative(content=content)
        ):
            return " ".join(map(_words, content))
        case steps.Variation():
            return "…"
        case Literal() | Template():
            return shown(outline(node))
    return ""
