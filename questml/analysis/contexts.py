"""The nodes of the flow graph: a place in the code, and as much of how play got there as decides where it goes on."""

from typing import Literal, NamedTuple

from questml.core.routine import Routine


class CallSite(NamedTuple):
    """Where a frame comes back to, as in `Frame`."""

    routine: Routine
    at: int
    shared: bool = False


# The latest few of the calls in progress, the innermost last. It is empty only if there are none.
CallString = tuple[CallSite, ...]


class Visit(NamedTuple):
    """`last` is where `back` leads. It is None unless a `back` may be reached while it holds."""

    host: Routine
    last: Routine | None
    shown: bool


class GuestSite(NamedTuple):
    """Where a guest was started, with which calls in progress: by an IncludeOp, or as the `nth` include of a WaitOp."""

    routine: Routine
    at: int
    nth: int
    calls: CallString
    shared: bool = False


class Context(NamedTuple):
    visit: Visit
    calls: CallString = ()
    guests: tuple[GuestSite, ...] = ()


class Entrance(NamedTuple):
    """Where a block starts. By `stage`:

    `run`: the code runs from `at`.
    `taken`: the OfferOp at `at` is taken.
    `showing`: the WaitOp at `at` runs its `nth` include or, after the last, shows the scene.
    `returning` and `returned`: the ReturnOp at `at` has worked out its target, and then has ended its call.
    `fork`: one of many stations is entered. Targets that may lead anywhere share it, which keeps the graph small.
    """

    routine: Routine
    at: int
    context: Context
    stage: Literal["run", "taken", "showing", "returning", "returned", "fork"] = "run"
    nth: int = 0


class FlowEdge(NamedTuple):
    """On the way, the last station may be replaced, and a call may end."""

    to: Entrance
    replaces_last: bool = False
    ends_call: CallSite | None = None


class PendingOffer(NamedTuple):
    """An OfferOp that has run, and the calls that taking it keeps."""

    routine: Routine
    at: int
    calls: CallString


class Pending(NamedTuple):
    """The offers that the scene so far may hold: from before the latest menu began, and since."""

    earlier: frozenset[PendingOffer] = frozenset()
    latest: frozenset[PendingOffer] = frozenset()


class FlowBlock:
    """The operations at `indexes` run one after another, and then play takes one of the `edges`.

    `pending` holds as it starts. It may `go_back`, or make the `call` that comes back at this site. If it `shows` a
    scene at some station, its edges also lead to the screens, which are guests without a host.
    """

    __slots__ = ("call", "edges", "goes_back", "indexes", "pending", "shows")

    def __init__(self, indexes: range, pending: Pending) -> None:
        self.indexes = indexes
        self.pending = pending
        self.edges: list[FlowEdge] = []
        self.goes_back = False
        self.shows: Routine | None = None
        self.call: CallSite | None = None
