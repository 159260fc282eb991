"""What `verify` has to say about a quest."""

from dataclasses import dataclass, field
from typing import NamedTuple

from questml.diagnostics import Diagnostic
from questml.verifying.claims import Claim
from questml.walks.sampling import GameSample
from questml.walks.witness import Failure, Witness


class ReachedEnding(NamedTuple):
    """A way there; the chance of ending there when picking at random, and with the best play."""

    witness: Witness
    odds: float | None = None
    best_odds: float | None = None
    is_shortest: bool = True

    def as_json(self) -> dict[str, object]:
        known = {
            name: value for name, value in (("odds", self.odds), ("best_odds", self.best_odds)) if value is not None
        }
        return {**self.witness.as_json(), **({} if self.is_shortest else {"shortest": False}), **known}


class ObservedRange(NamedTuple):
    """Scenes are shown with both these values. Unless it is `exact`, there may be others beyond them."""

    low: float
    high: float
    exact: bool


@dataclass
class Verdict:
    """`complete`: every position was covered. If not, all games of up to `depth` moves were, as far as `notes` allow.

    `shortage` is the field of the budget that ran out, or `patience`. If complete, `unreachable` has the ids of the
    stations that never run. `unseen` has a warning for all that no player can see, as far as that is proved.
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
    claims: list[Claim] = field(default_factory=list)

    @property
    def proved(self) -> bool:
        """Whether every claim holds, by covering the positions or by reasoning about them."""
        return bool(self.claims) and not self.failures and all(claim.status == "proved" for claim in self.claims)

    def _ending_as_json(self, station: str) -> dict[str, object]:
        return {**self.endings[station].as_json(), "titles": list(filter(None, self.titles[station]))}

    def as_json(self) -> dict[str, object]:
        return {
            "complete": self.complete,
            "proved": self.proved,
            "claims": [claim.as_json() for claim in self.claims],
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
