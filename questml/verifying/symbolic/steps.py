"""What the quest does between two jumps, as formulas over the variables of the memory."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from questml.core.routine import Routine
from questml.diagnostics import Location
from questml.model.quest import Place
from questml.verifying.symbolic.terms import FALSE, Substitution, Term
from questml.verifying.symbolic.values import Cases, ValueCase

# What a sighting may be of, beside a rule, an ending's Place, and the `id()` of a node that runs or is offered.
# Play is LOST where the formulas cannot follow it.
ERROR, DEAD_END, ENDING, LOST, ON_A_SCREEN = "error", "dead-end", "ending", "lost", "on a screen"
# The names of the variables that belong to one run of a step. A player's luck or wit sets all but the last.
DIE, ANSWER, TYPED_NUMBER, UNKNOWN = " die", " answer", " typed number", " unknown"
CHOSEN = (DIE, ANSWER, TYPED_NUMBER)


class OpenCall(NamedTuple):
    """As `Frame`, whose values are in the memory: it has only the keys that it `saved`."""

    routine: Routine
    at: int
    within: bool
    saved: tuple[str, ...] = ()
    shared: bool = False


class OfferedMove(NamedTuple):
    """The OfferOp at `at`, with its target and the key of its input worked out. A target of None cannot be listed."""

    routine: Routine
    at: int
    calls: tuple[OpenCall, ...]
    target: str | None
    input_key: str | None


class CutPoint(NamedTuple):
    """Where a step starts: a point in the code, the calls in progress, and the offers that the scene may hold.

    Steps are also told apart by the `pinned` values of the names that targets and other names are made of.
    None stands for all values that cannot be listed.
    """

    routine: Routine
    at: int
    place: Place
    calls: tuple[OpenCall, ...]
    offers: tuple[OfferedMove, ...]
    pinned: tuple[tuple[str, ValueCase | None], ...] = ()


class TakenMove(NamedTuple):
    """`rolls` are its dice, each after when it falls, and `typed` is its answer."""

    offered: OfferedMove
    rolls: list[tuple[Term, Term]]
    typed: Cases


class Sighting(NamedTuple):
    """Where `check` holds, a step meets something: a failed turn, a broken or a reached rule, an ending and so on.

    With a `move`, it does so only when the player makes that.
    """

    subject: Hashable
    check: Term
    location: Location | None
    move: TakenMove | None = None


@dataclass(eq=False, slots=True)
class Transition:
    """Where `guard` holds, play may go on at the step `to`. Unless it is by a `move`, it must."""

    guard: Term
    updates: dict[Term, Term]
    to: "CodeStep"
    move: TakenMove | None = None

    def before(self, term: Term) -> Term:
        """What a term over the memory after it comes to, over the memory before."""
        return Substitution(lambda each: self.updates.get(each, each))(term)


@dataclass(eq=False, slots=True)
class CodeStep:
    """The first of a system has no `start`. Its guests make `jumps` at most. Where `shows` holds, it has a scene."""

    start: CutPoint | None
    shows: Term = FALSE
    transitions: list[Transition] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    rolls: list[tuple[Term, Term]] = field(default_factory=list)
    jumps: int = 0

    @property
    def location(self) -> Location | None:
        if self.start is None:
            return None
        routine, at = self.start[:2]
        return (routine.code[at].origin if at else routine.station).location
