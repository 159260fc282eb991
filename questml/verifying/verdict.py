"""What `verify` has to say about a quest."""

from dataclasses import dataclass, field
from typing import NamedTuple

from questml.diagnostics import Diagnostic
from questml.walks.sampling import GameSample
from questml.walks.witness import Failure, Witness


class ReachedEnding(NamedTuple):
    """A shortest way there; the chance of ending there when picking at random, and with the best play."""

    witness: Witness
    odds: float | None = None
    best_odds: float | None = None

    def as_json(self) -> dict[str, object]:
        known = {
            name: value for name, value in (("odds", self.odds), ("best_odds", self.best_odds)) if value is not None
        }
        return {**self.witness.as_json(), **known}


class ObservedRange(NamedTuple):
    """Scenes are shown with both these values. Unless it is `exact`, there may be others beyond them."""

    low: float
    high: float
    exact: bool


@dataclass
class Verdict:
    """`complete`: every position was covered. If not, all games of up to `depth` moves were, as far as `notes` allow.

    `shortage` is the field of the budget that ran out, or `patience`. `unreachable` has the ids of the stations that
    never run, and `unseen` a warning for each of those and for all else that no player can see.
    `same`: whether no player can tell the quest from its old version; None if that was not asked or not settled.
    `titles` splits the endings of each station by their titles, of which one may be empty.
    `sample` has random games, where the odds could not be worked out.
    """

    complete: bool = False
    states: int = 0
    depth: int = -1
    shortage: str | None = None
    same: bool | None = None
    failures: list[Failure] = field(default_factory=list)
    endings: dict[str, ReachedEnding] = field(default_factory=dict)
    titles: dict[str, dict[str, ReachedEnding]] = field(default_factory=dict)
    unreachable: list[str] = field(default_factory=list)
    unseen: list[Diagnostic] = field(default_factory=list)
    ranges: dict[str, ObservedRange] = field(default_factory=dict)
    notes: list[Diagnostic] = field(default_factory=list)
    sample: GameSample | None = None

    def _ending_as_json(self, station: str) -> dict[str, object]:
        return {**self.endings[station].as_json(), "titles": list(filter(None, self.titles[station]))}

    def as_json(self) -> dict[str, object]:
        return {
            "complete": self.complete,
            "states": self.states,
            "depth": self.depth,
            "failures": [failure.as_json() for failure in self.failures],
            "endings": {station: self._ending_as_json(station) for station in self.endings},
            "estimates": self.sample and self.sample.as_json(),
            "unreachable": self.unreachable,
            "unseen": [_as_json(each) for each in self.unseen],
            "ranges": {name: each._asdict() for name, each in self.ranges.items()},
            "notes": [_as_json(each) for each in self.notes],
        }


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    location = diagnostic.location
    where = {"file": location and location.file, "line": location and location.line}
    return {"code": diagnostic.code, "message": diagnostic.message, **where}
