"""The flow graph of the core: where play may go from each operation, whatever the checks say.

It follows `engine/turn.py` rule for rule. A block is there once for each context in which it may run, so that a return
leads to its own call, a guest to its own host, and `back` to the station before.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import reduce
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple, assert_never

from questml.analysis.contexts import (
    CallSite,
    CallString,
    Context,
    Entrance,
    FlowBlock,
    FlowEdge,
    GuestSite,
    Pending,
    PendingOffer,
    Visit,
)
from questml.analysis.graphs import closure
from questml.analysis.surveying import Survey
from questml.analysis.targets import LeadingOp, Targets
from questml.core import operations as ops
from questml.core.routine import Calls, Point, Routine
from questml.model.quest import START, Chapter, Place
from questml.model.screens import linked_chapters, screens_in

# Deeper calls are not told apart, so their returns lead to more places than they can in play.
_CALLS_TOLD_APART = 2
_FEW_STATIONS = 8
_NONE_PENDING = Pending()
_STRAIGHT = (ops.SayOp, ops.ShowOp, ops.OpenOp, ops.CloseOp, ops.SetOp, ops.OfferOp, ops.MenuOp)

_Ways = Iterator[tuple[FlowEdge, Pending]]


class Caller(NamedTuple):
    """What a frame may hold, and the calls `below` it."""

    last: Routine | None
    shown: bool
    within: bool
    below: CallString


class FlowGraph:
    """`blocks` are all that may run, in the order in which they were found. `on_progress` may raise to stop the work.

    `callers` has what the innermost frame of each call string may be, and `hosts` where each guest may hand back.
    """

    def __init__(self, survey: Survey, on_progress: Callable[[], object] = lambda: None) -> None:
        self.targets = Targets(survey)
        self.program = self.targets.program
        self._includes: dict[Routine, tuple[Routine, ...]] = {}
        self._screens: dict[str, list[Entrance]] = {}
        self._forks: dict[int, dict[Routine, None]] = {}
        # The stations whose visits note their last station, and those from which each may inherit it.
        self._noting_last: set[Routine] = set()
        self._inherits: dict[Routine, set[Routine]] = defaultdict(set)
        self._build(on_progress)
        while self._note_more_lasts():
            self._build(on_progress)

    def context(self, place: Place, last: Place | None, calls: Calls, *, shown: bool) -> Context:
        """That of a game in progress."""
        host = self.program.at(place) or self.program.outside
        sites = reduce(_with_call, [CallSite(each.routine, each.at, each.shared) for each in calls], CallString())
        return Context(self._visit(host, self.program.at(last) if last else None, shown=shown), sites)

    def moves(self, point: Point, context: Context) -> list[FlowEdge]:
        """Going to a point, as a choice or a jump does."""
        if context.guests:
            return [self._enter(point, context)]
        if point.routine is context.visit.host:
            return [
                FlowEdge(Entrance(point.routine, point.at, context)) if point.is_mark else self._enter(point, context)
            ]
        unshared = [calls for calls in self._down_shared(context.calls) if not (calls and calls[-1].shared)]
        return [self._enter(point, context._replace(calls=calls)) for calls in unshared]

    def screens(self, chapter: Chapter) -> list[Entrance]:
        """Those that a player can open there. All scenes share them, so their visit is of no station."""
        if chapter.name not in self._screens:
            outside, found = self.program.outside, screens_in(linked_chapters(self.program.quest, chapter))
            context = Context(Visit(outside, None, shown=True), (), (GuestSite(outside, 0, 0, (), shared=True),))
            routines = (self.program.routine(each.chapter, each.station) for each in found.values())
            self._screens[chapter.name] = [Entrance(routine, routine.body, context) for routine in routines]
        return self._screens[chapter.name]

    def _build(self, on_progress: Callable[[], object]) -> None:
        self.blocks: dict[Entrance, FlowBlock] = {}
        self.callers: dict[CallString, dict[Caller, None]] = defaultdict(dict)
        self.hosts: dict[Hashable, dict[Entrance, None]] = defaultdict(dict)
        self._askers: dict[Hashable, dict[Entrance | None, None]] = defaultdict(dict)
        self._asker: Entrance | None = None
        self._waiting: list[tuple[int, int, int, Entrance]] = []
        self._queued: set[Entrance] = set()
        self._ranks: dict[tuple[Routine, Context], int] = {}
        self._tickets = count()
        if (midway := self.program.quest.midway) and (start := self.program.at(midway.place)):
            context = self.context(midway.place, midway.last, (), shown=midway.was_shown)
            self._reach(Entrance(start, midway.at, context), _NONE_PENDING)
        elif start := self.program.at(Place("", START)):
            self._reach(Entrance(start, 0, Context(Visit(start, None, shown=False))), _NONE_PENDING)
        while self._waiting:
            on_progress()
            self._asker = entrance = heappop(self._waiting)[-1]
            self._queued.remove(entrance)
            block = self.blocks[entrance]
            ways = list(self._ways(entrance, block))
            block.edges = list(dict.fromkeys(edge for edge, _ in ways))
            for edge, pending in ways:
                self._reach(edge.to, pending)
        self._asker = None

    def _note_more_lasts(self) -> bool:
        going_back = (entrance.context.visit.host for entrance, block in self.blocks.items() if block.goes_back)
        needed = closure(going_back, self._inherits)
        has_grown = not needed <= self._noting_last
        self._noting_last |= needed
        return has_grown

    def _reach(self, entrance: Entrance, pending: Pending) -> None:
        block = self.blocks.get(entrance)
        if block is None:
            self.blocks[entrance] = FlowBlock(_indexes(entrance), pending)
        elif pending.earlier <= block.pending.earlier and pending.latest <= block.pending.latest:
            return
        else:
            block.pending = Pending(block.pending.earlier | pending.earlier, block.pending.latest | pending.latest)
        self._queue(entrance)

    def _queue(self, entrance: Entrance | None) -> None:
        """A routine is gone through from the top, so that the ways into a block have met before it is looked at."""
        if entrance and entrance not in self._queued:
            self._queued.add(entrance)
            rank = self._ranks.setdefault((entrance.routine, entrance.context), len(self._ranks))
            heappush(self._waiting, (rank, entrance.at, next(self._tickets), entrance))

    def _ways(self, entrance: Entrance, block: FlowBlock) -> _Ways:
        routine, at, context, stage, _ = entrance
        match stage:
            case "run":
                return self._run(entrance, block)
            case "taken":
                return self._take(entrance, block)
            case "showing":
                return self._show(entrance, block)
            case "returning":
                return self._return(entrance, block)
            case "returned":
                op = routine.code[at]
                assert isinstance(op, ops.ReturnOp)
                return self._go(op, entrance, block, block.pending)
            case "fork":
                return ((self._enter(Point(each), context), block.pending) for each in self._forks[entrance.nth])
            case _:
                assert_never(stage)

    def _run(self, entrance: Entrance, block: FlowBlock) -> _Ways:  # noqa: C901 (a case for each kind)
        routine, context, pending = entrance.routine, entrance.context, block.pending
        for at in block.indexes:
            match op := routine.code[at]:
                case ops.SayOp() | ops.ShowOp() | ops.OpenOp() | ops.CloseOp() | ops.SetOp():
                    pass
                case ops.OfferOp():
                    if op.kind != "greyed":
                        offer = PendingOffer(routine, at, _calls_kept(op, context))
                        pending = Pending(pending.earlier, pending.latest | {offer})
                case ops.MenuOp():
                    pending = pending if context.guests else Pending(pending.earlier | pending.latest)
                case ops.BranchOp():
                    for onward in [op.otherwise] if op.check is None else [at + 1, op.otherwise]:
                        yield FlowEdge(Entrance(routine, onward, context)), pending
                case ops.ForgetOp():
                    yield FlowEdge(Entrance(routine, at + 1, context._replace(calls=()))), pending
                case ops.WaitOp():
                    yield from self._wait(op, Entrance(routine, at, context, "showing"), pending)
                case ops.GoOp():
                    yield from self._go(op, entrance, block, pending if op.keeps_scene or context.guests else Pending())
                case ops.CallOp():
                    yield from self._call(op, Entrance(routine, at, context), block, pending)
                case ops.ReturnOp():
                    yield FlowEdge(Entrance(routine, at, context, "returning")), pending
                case ops.IncludeOp():
                    yield from self._include(op, Entrance(routine, at, context), block, pending)
                case ops.EndOp():
                    yield from self._scene(routine, block)
                case _:
                    assert_never(op)

    def _visit(self, host: Routine, last: Routine | None, *, shown: bool) -> Visit:
        return Visit(host, last if host in self._noting_last else None, shown)

    def _enter(self, point: Point, context: Context) -> FlowEdge:
        """It begins a visit, unless it is a guest's."""
        if context.guests:
            return FlowEdge(Entrance(point.routine, point.at if point.is_mark else point.routine.body, context))
        host, last, shown = context.visit
        if not shown:
            self._inherits[point.routine].add(host)
        visit = self._visit(point.routine, host if shown else last, shown=False)
        return FlowEdge(Entrance(point.routine, point.at, Context(visit, context.calls)), replaces_last=shown)

    def _points(self, op: LeadingOp, entrance: Entrance, block: FlowBlock, *, only_marks: bool = False) -> list[Point]:
        found, last = self.targets.of(op, entrance.routine), entrance.context.visit.last
        block.goes_back = found.back
        if found.back and entrance.context.visit.host is self.program.outside:
            return [*found.marks, *map(Point, self.targets.routines)]
        return [*(found.marks if only_marks else found.points()), *([Point(last)] if found.back and last else [])]

    def _go(self, op: LeadingOp, entrance: Entrance, block: FlowBlock, pending: Pending) -> _Ways:
        stations, context = self.targets.of(op, entrance.routine).stations, entrance.context
        forks = len(stations) > _FEW_STATIONS and not context.guests and not _is_shared(context.calls)
        if forks:
            self._forks[id(stations)] = stations
            edge = self._enter(Point(self.program.outside), context)
            yield edge._replace(to=edge.to._replace(stage="fork", nth=id(stations))), pending
        for point in self._points(op, entrance, block, only_marks=forks):
            yield from ((edge, pending) for edge in self.moves(point, context))

    def _take(self, entrance: Entrance, block: FlowBlock) -> _Ways:
        routine, context, op = entrance.routine, entrance.context, entrance.routine.code[entrance.at]
        assert isinstance(op, ops.OfferOp)
        if op.target is not None:
            yield from self._go(op, entrance, block, block.pending)
        elif op.then is not None and routine is context.visit.host:
            yield FlowEdge(Entrance(routine, op.then, context)), block.pending
        elif op.then is not None:
            yield self._enter(Point(routine, op.then), context), block.pending

    def _wait(self, op: ops.WaitOp, showing: Entrance, pending: Pending) -> _Ways:
        routine, at, context = showing[:3]
        if context.guests:
            if context.guests[-1].shared or not op.ends_menu:
                self._askers[key := (context.guests, context.visit)][self._asker] = None
                yield from ((FlowEdge(host), pending) for host in self.hosts[key])
            return
        yield FlowEdge(showing), pending
        if op.ends_menu:
            passed = Pending(pending.earlier)
            yield FlowEdge(Entrance(routine, at + 1, context)), passed
            yield from ((edge, passed) for edge in _taking(pending.latest, "fallback", context.visit))
        elif _is_shared(context.calls):
            yield from ((edge, _NONE_PENDING) for edge in self._come_back(context))

    def _show(self, entrance: Entrance, block: FlowBlock) -> _Ways:
        routine, at, context, _, nth = entrance
        if routine not in self._includes:
            self._includes[routine] = self.program.includes_at(routine)
        if nth < len(includes := self._includes[routine]):
            guest = self._host(GuestSite(routine, at, nth, context.calls), entrance._replace(nth=nth + 1))
            yield FlowEdge(Entrance(includes[nth], 0, guest)), block.pending
        else:
            yield from self._scene(context.visit.host, block)
            offers, visit = block.pending.earlier | block.pending.latest, context.visit._replace(shown=True)
            yield from ((edge, _NONE_PENDING) for edge in _taking(offers, "plain", visit))

    def _scene(self, station: Routine, block: FlowBlock) -> _Ways:
        block.shows = station
        return ((FlowEdge(screen), _NONE_PENDING) for screen in self.screens(station.chapter))

    def _host(self, site: GuestSite, onward: Entrance) -> Context:
        """The context of a guest that hands back there. One that includes itself is taken for its earlier self."""
        visit, calls, guests = onward.context
        guests = guests[: guests.index(site) + 1] if site in guests else (*guests, site)
        if onward not in (hosts := self.hosts[guests, visit]):
            hosts[onward] = None
            self._wake((guests, visit))
        return Context(visit, calls, guests)

    def _include(self, op: ops.IncludeOp, entrance: Entrance, block: FlowBlock, pending: Pending) -> _Ways:
        routine, at, context = entrance[:3]
        is_shared = op.process == "menu"
        guest = self._host(GuestSite(routine, at, 0, context.calls, is_shared), entrance._replace(at=at + 1))
        if not is_shared:
            yield self._enter(Point(self.program.routine(routine.chapter, routine.station)), guest), pending
            return
        block.call = site = CallSite(routine, routine.after_menu(at), shared=True)
        bases = [context.calls]
        if not context.guests:  # The menu takes the place of its earlier self.
            earlier = [calls for calls in self._down_shared(context.calls) if calls[-1:] == (site,)]
            bases = [each.below for calls in earlier for each in self._callers(calls)] + bases * (
                bases[0] not in earlier
            )
        for point in self._points(op, entrance, block):
            for below in bases:
                caller = Caller(context.visit.last, True, point.is_mark and point.routine is routine, below)
                yield self._enter(point, self._push(site, caller, guest)), pending

    def _call(self, op: ops.CallOp, entrance: Entrance, block: FlowBlock, pending: Pending) -> _Ways:
        routine, at, context = entrance[:3]
        block.call = site = CallSite(routine, at + 1)
        for point in self._points(op, entrance, block):
            within = point.is_mark and point.routine is routine
            inner = self._push(site, Caller(context.visit.last, context.visit.shown, within, context.calls), context)
            yield FlowEdge(Entrance(routine, point.at, inner)) if within else self._enter(point, inner), pending

    def _return(self, entrance: Entrance, block: FlowBlock) -> _Ways:
        op, calls = entrance.routine.code[entrance.at], entrance.context.calls
        assert isinstance(op, ops.ReturnOp)
        for edge in self._come_back(entrance.context) if calls else ():
            if _is_shared(calls) or op.target is not None:
                again = entrance if _is_shared(calls) else entrance._replace(stage="returned")
                yield edge._replace(to=again._replace(context=edge.to.context)), block.pending
            else:
                yield edge, block.pending

    def _push(self, site: CallSite, caller: Caller, context: Context) -> Context:
        calls = _with_call(caller.below, site)
        self._inherits[site.routine].add(context.visit.host)
        if caller not in self.callers[calls]:
            self.callers[calls][caller] = None
            self._wake(calls)
        return context._replace(calls=calls)

    def _come_back(self, context: Context) -> Iterator[FlowEdge]:
        site = context.calls[-1]
        for caller in self._callers(context.calls):
            restores = not context.guests and not (caller.within and context.visit.host is site.routine)
            visit = self._visit(site.routine, caller.last, shown=caller.shown) if restores else context.visit
            yield FlowEdge(
                Entrance(site.routine, site.at, Context(visit, caller.below, context.guests)), restores, site
            )

    def _down_shared(self, calls: CallString) -> list[CallString]:
        """These calls, and what is left of them as each shared frame on top is taken off."""
        found = [calls]
        for each in filter(_is_shared, found):
            found += dict.fromkeys(caller.below for caller in self._callers(each) if caller.below not in found)
        return found

    def _callers(self, calls: CallString) -> list[Caller]:
        self._askers[calls][self._asker] = None
        return list(self.callers[calls])

    def _wake(self, key: Hashable) -> None:
        for asker in self._askers[key]:
            self._queue(asker)


def _indexes(entrance: Entrance) -> range:
    """A block ends with the first operation that may lead elsewhere. That of a choice being taken has its setters."""
    code, at = entrance.routine.code, entrance.at
    first: int | None = at if entrance.stage == "run" else None
    if entrance.stage == "taken" and isinstance(op := code[at], ops.OfferOp) and op.target is not None:
        first = op.then
    if first is None:
        return range(0)
    return range(first, next(end for end in count(first) if not isinstance(code[end], _STRAIGHT)) + 1)


def _with_call(below: CallString, site: CallSite) -> CallString:
    """The rounds of a recursion are not told apart."""
    return (site,) if site in below else (*below, site)[-_CALLS_TOLD_APART:]


def _is_shared(calls: CallString) -> bool:
    return bool(calls) and calls[-1].shared


def _calls_kept(op: ops.OfferOp, context: Context) -> CallString:
    """A guest's choice has the calls of its host, unless it stands inside a call that a shared menu has made."""
    calls = context.calls
    for guest in reversed(context.guests) if op.target is not None else ():
        if not guest.shared or _is_shared(calls):
            calls = guest.calls
    return calls


def _taking(offers: frozenset[PendingOffer], kind: str, visit: Visit) -> Iterator[FlowEdge]:
    for routine, at, calls in sorted(offers, key=lambda offer: (offer.routine.place, offer.at)):
        if isinstance(op := routine.code[at], ops.OfferOp) and op.kind == kind:
            yield FlowEdge(Entrance(routine, at, Context(visit, calls), "taken"))
