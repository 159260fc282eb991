"""Running the core on formulas, from one cut point to the next ones. It follows `engine/turn.py` rule for rule."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, assert_never

from questml.core import operations as ops
from questml.core.routine import Point, Routine
from questml.diagnostics import Location, ReadError
from questml.model.quest import Place
from questml.verifying.symbolic import terms, values
from questml.verifying.symbolic.memory import LAST, SHOWN, saved_key
from questml.verifying.symbolic.operations import StepWriter, add_offers, of_kind, offer_op
from questml.verifying.symbolic.paths import CodePath, Offers, joined_offers, merged_paths
from questml.verifying.symbolic.steps import ERROR, LOST, OfferedMove, OpenCall
from questml.verifying.symbolic.terms import TRUE, negation
from questml.verifying.symbolic.values import Cases, KnownValue

# Past these, play is not followed: calls in progress from one place, jumps in a row of a guest, and all of one step.
_MOST_RECURSION = 2
_MOST_GUEST_JUMPS = 12
_MOST_JUMPS = 400


class Hosting(NamedTuple):
    """As the engine's `Guest`. The paths that come to its end are `handed_back`."""

    depth: int
    may_reach_menu: bool
    handed_back: list[CodePath]
    jumps: int


class Execution(StepWriter):
    """A subclass says what becomes of a path that leaves the step, shows a scene, or comes by a node."""

    # What the scene holds while a guest runs.
    hosts_offers: tuple[OfferedMove, ...] = ()

    def leave(self, path: CodePath, point: Point) -> None:
        raise NotImplementedError

    def show_scene(self, path: CodePath, location: Location, title: Cases | None) -> None:
        raise NotImplementedError

    def come_by(self, path: CodePath, node: object) -> None:
        raise NotImplementedError

    def run(self, first: CodePath, routine: Routine, start: int, guest: Hosting | None) -> None:
        """Branches only lead forward, so all ways to an operation have met before it runs."""
        waiting: dict[int, list[CodePath]] = defaultdict(list, {start: [first]})
        while waiting:
            at = min(waiting)
            for path in self._merged(waiting.pop(at)):
                for onward, each in self._operate(path, routine, at, guest):
                    if each.is_possible:
                        waiting[onward].append(each)

    def _merged(self, paths: list[CodePath]) -> list[CodePath]:
        if len(paths) == 1:
            return paths if paths[0].is_possible else []
        alike: dict[object, list[CodePath]] = defaultdict(list)
        for path in paths:
            if path.is_possible:
                alike[path.place, path.calls].append(path)
        return [merged_paths(each, self.held) for each in alike.values()]

    def _operate(  # noqa: C901 (a case for each kind)
        self, path: CodePath, routine: Routine, at: int, guest: Hosting | None
    ) -> list[tuple[int, CodePath]]:
        """Gives the paths that go on in this routine, each after its index."""
        op = routine.code[at]
        if op.traced and not (isinstance(op, ops.BranchOp) and op.check is not None):
            self.come_by(path, op.origin)
        match op:
            case ops.SayOp() | ops.ShowOp() | ops.OpenOp() | ops.CloseOp():
                with self.working_out(path, routine, op) as translation:
                    for each in ops.expressions_in(op):
                        translation.show(each)
            case ops.SetOp():
                with self.working_out(path, routine, op) as translation:
                    self.store(path, translation, op, *self.work_out(translation, op))
            case ops.ForgetOp():
                self.forget(path)
            case ops.BranchOp():
                if op.check is None:
                    return [(op.otherwise, path)]
                with self.working_out(path, routine, op) as translation:
                    check = translation.check(op.check)
                passed = path.fork(check)
                if op.traced:
                    self.come_by(passed, op.origin)
                return [(at + 1, passed), (op.otherwise, path.fork(negation(check)))]
            case ops.OfferOp():
                self.offer(path, routine, at, op)
            case ops.MenuOp():
                if guest is None:
                    path.earlier, path.offers = joined_offers(path.earlier, of_kind(path.offers, "plain")), {}
            case ops.IncludeOp():
                return [(at + 1, each) for each in self._include(path, routine, at, op, guest)]
            case ops.WaitOp():
                if guest is None:
                    return self._wait(path, routine, at, op)
                self._stop_guest(path, op, guest)
                return []
            case ops.GoOp():
                for going, target in self._targets(path, routine, op):
                    self._go(going, target, routine, op, guest, keeps_scene=op.keeps_scene)
                return []
            case ops.CallOp():
                self._call(path, routine, at, op, guest)
                return []
            case ops.ReturnOp():
                self._return(path, routine, op, guest)
                return []
            case ops.EndOp():
                with self.working_out(path, routine, op) as translation:
                    title = translation.string(op.title)
                path.place = routine.place
                self.show_scene(path, op.origin.location, title)
                return []
            case _:
                assert_never(op)
        return [(at + 1, path)]

    def _targets(
        self, path: CodePath, routine: Routine, op: ops.GoOp | ops.CallOp | ops.ReturnOp | ops.IncludeOp
    ) -> list[tuple[CodePath, str | None]]:
        with self.working_out(path, routine, op) as translation:
            texts = [(TRUE, "")] if op.target is None else translation.texts(op.target)
        return [(each, text) for guard, text in texts if (each := path.fork(guard)).is_possible]

    def _find(
        self, path: CodePath, target: str | None, asker: Routine, location: Location
    ) -> Iterator[tuple[CodePath, Point]]:
        if target is None:
            self.stop(LOST, path, location)
        elif self.program.means_back(target, asker):
            self.builder.ask_for(LAST)
            self.steer_by(path, [LAST])
            for guard, case in self.read(path, LAST):
                if isinstance(case, KnownValue) and isinstance(case.value, Place):
                    yield path.fork(guard), Point(self._routine_at(case.value))
                else:
                    self.stop(ERROR if isinstance(case, KnownValue) else LOST, path.fork(guard), location)
        else:
            try:
                point = self.program.point(target, asker)
            except ReadError:
                point = None
            if point and self.builder.has_read(point.routine):
                yield path, point
            else:
                self.stop(LOST if point else ERROR, path, location)

    def _routine_at(self, place: Place) -> Routine:
        routine = self.program.at(place)
        assert routine
        return routine

    def _move(self, path: CodePath, point: Point) -> bool:
        here = self._routine_at(path.place)
        if point.routine is not here:
            while path.calls and path.calls[-1].shared:
                if (host := self._pop(path).routine) is not here:
                    self.count_visit(path, host)
        elif point.is_mark:
            return False
        self.count_visit(path, here)
        self.begin_visit(path, point.routine)
        return True

    def enter(self, path: CodePath, point: Point, guest: Hosting | None) -> None:
        self.come_by(path, point.routine.station)
        self._go_on(path, point if guest is None or point.is_mark else Point(point.routine, point.routine.body), guest)

    def _go_on(self, path: CodePath, point: Point, guest: Hosting | None) -> None:
        if not path.is_possible:
            return
        if guest is None:
            self.leave(path, point)
            return
        self.step.jumps += 1
        if guest.jumps > _MOST_GUEST_JUMPS or self.step.jumps > _MOST_JUMPS:
            self.stop(LOST, path, point.routine.station.location)
        else:
            self.run(path, point.routine, point.at, guest._replace(jumps=guest.jumps + 1))

    def _go(
        self,
        path: CodePath,
        target: str | None,
        routine: Routine,
        op: ops.Operation,
        guest: Hosting | None,
        *,
        keeps_scene: bool,
    ) -> None:
        for each, point in self._find(path, target, routine, op.origin.location):
            if not keeps_scene:
                each.earlier, each.offers = {}, {}
            if guest is not None or self._move(each, point):
                self.enter(each, point, guest)
            else:
                self._go_on(each, point, guest)

    def _call(self, first: CodePath, routine: Routine, at: int, op: ops.CallOp, guest: Hosting | None) -> None:
        for found, target in self._targets(first, routine, op):
            for path, point in self._find(found, target, routine, op.origin.location):
                with self.working_out(path, routine, op) as translation:
                    arguments = [(each, *self.work_out(translation, each)) for each in op.arguments]
                    saved = [keys[0][1] for _, keys, _ in arguments if len(keys) == 1 and keys[0][1] is not None]
                    within = point.is_mark and point.routine is routine
                    self._push(path, OpenCall(routine, at + 1, within, tuple(saved)), op.origin.location)
                    for argument in arguments:
                        self.store(path, translation, *argument)
                if len(saved) < len(arguments):
                    self.stop(LOST, path, op.origin.location)
                if within:
                    self._go_on(path, point, guest)
                    continue
                if guest is None:
                    self.begin_visit(path, point.routine)
                self.enter(path, point, guest)

    def _push(self, path: CodePath, call: OpenCall, location: Location) -> None:
        if path.calls.count(call) >= _MOST_RECURSION:
            self.stop(LOST, path, location)
        # An offer that was made in an earlier call from here needs what that one has saved.
        inner = (*path.calls, call)
        if any(move.calls[: len(inner)] == inner for move in (*path.earlier, *path.offers, *self.hosts_offers)):
            self.stop(LOST, path, location)
        for key in (*call.saved, *self.visit_keys()):
            value = values.known(True) if key == SHOWN and call.shared else self.read(path, key)
            self.write(path, self.slot(path.calls, call, key), value)
        path.calls += (call,)

    def slot(self, below: tuple[OpenCall, ...], call: OpenCall, key: str) -> str:
        return saved_key(self.builder.frame_number((*below, call)), key)

    def _pop(self, path: CodePath) -> OpenCall:
        call, path.calls = path.calls[-1], path.calls[:-1]
        return call

    def _return(self, first: CodePath, routine: Routine, op: ops.ReturnOp, guest: Hosting | None) -> None:
        for path, target in self._targets(first, routine, op):
            if all(call.shared for call in path.calls[0 if guest is None else guest.depth :]):
                self.stop(ERROR, path, op.origin.location)
                continue
            while (call := self._come_back(path, guest)).shared:
                pass
            if op.target is None:
                self._go_on(path, Point(call.routine, call.at), guest)
            else:
                self._go(path, target, routine, op, guest, keeps_scene=True)

    def _come_back(self, path: CodePath, guest: Hosting | None) -> OpenCall:
        call = self._pop(path)
        restored = call.saved
        if guest is None and not (call.within and path.place == call.routine.place):
            self.count_visit(path, self._routine_at(path.place))
            path.place, restored = call.routine.place, (*restored, *self.visit_keys())
        for key in restored:
            self.write(path, key, self.read(path, self.slot(path.calls, call, key)))
        return call

    def _wait(self, path: CodePath, routine: Routine, at: int, op: ops.WaitOp) -> list[tuple[int, CodePath]]:
        onward = []
        if op.ends_menu:
            can_take = terms.any_of(of_kind(path.offers, "plain").values())
            passing, fallbacks = path.fork(negation(can_take)), of_kind(path.offers, "fallback")
            passing.offers = {}
            for move, guard in fallbacks.items():
                self.take(passing.fork(guard), move)
            onward = [(at + 1, passing.fork(negation(terms.any_of(fallbacks.values()))))]
            path.require(can_take)
        elif path.calls and path.calls[-1].shared:
            can_take = terms.any_of(offered(path).values())
            passing = path.fork(negation(can_take))
            passing.earlier, passing.offers = {}, {}
            call = self._come_back(passing, None)
            self._go_on(passing, Point(call.routine, call.at), None)
            path.require(can_take)
        paths = [path]
        for include in self.program.includes_at(routine):
            guest = Hosting(len(path.calls), False, [], 0)
            for each in paths:
                self.run(each, include, 0, guest)
            paths = self._merged(guest.handed_back)
        for each in self._merged(paths):
            self.show_scene(each, op.origin.location, None)
        return onward

    def _stop_guest(self, path: CodePath, op: ops.WaitOp, guest: Hosting) -> None:
        if not guest.may_reach_menu and (op.ends_menu or len(path.calls) > guest.depth):
            self.stop(ERROR, path, op.origin.location)
        else:
            guest.handed_back.append(path)

    def _include(
        self, first: CodePath, host: Routine, at: int, op: ops.IncludeOp, outer: Hosting | None
    ) -> list[CodePath]:
        calls, earlier, offers, is_shared = first.calls, first.earlier, first.offers, op.process == "menu"
        first.earlier, first.offers = {}, {}
        starts = [(first, Point(self.program.routine(host.chapter, host.station)))]
        if is_shared:
            targets = self._targets(first, host, op)
            starts = [found for each, text in targets for found in self._find(each, text, host, op.origin.location)]
        done = []
        for start, point in starts:
            if is_shared:
                call = OpenCall(host, host.after_menu(at), point.is_mark and point.routine is host, (), True)
                self._share(start, call, op.origin.location, is_guest=outer is not None)
            guest = Hosting(len(start.calls), is_shared, [], outer.jumps if outer else 0)
            outer_offers, self.hosts_offers = self.hosts_offers, (*self.hosts_offers, *earlier, *offers)
            self.enter(start, point, guest)
            self.hosts_offers = outer_offers
            for path in guest.handed_back:
                added, path.calls = path.offers, calls
                path.earlier, path.offers = ({}, {}) if op.process == "exclusive" else (earlier, offers.copy())
                moved: Offers = {}
                for move, guard in added.items():
                    stays = offer_op(move).target is None or (is_shared and len(move.calls) != guest.depth)
                    moved = joined_offers(moved, {move if stays else move._replace(calls=calls): guard})
                add_offers(path, moved)
                done.append(path)
        return done

    def _share(self, path: CodePath, call: OpenCall, location: Location, *, is_guest: bool) -> None:
        calls, depth = path.calls, len(path.calls)
        while depth and calls[depth - 1].shared and not is_guest:
            depth -= 1
            if calls[depth][:2] == call[:2]:
                path.calls = calls[:depth]
        self._push(path, call, location)

    def take(self, path: CodePath, move: OfferedMove) -> None:
        """What is typed has been stored."""
        op, routine, path.calls = offer_op(move), move.routine, move.calls
        if op.then is not None and op.target is None:
            if routine.place != path.place:
                self.begin_visit(path, routine)
                self.come_by(path, routine.station)
            self._go_on(path, Point(routine, op.then), None)
            return
        at = op.then
        while at is not None and not isinstance(routine.code[at], ops.GoOp):
            [(at, path)] = self._operate(path, routine, at, None)
        for each, point in self._find(path, move.target, routine, op.origin.location):
            if self._move(each, point):
                self.come_by(each, point.routine.station)
            self._go_on(each, point, None)


def offered(path: CodePath) -> Offers:
    """Those that can be taken."""
    return of_kind(joined_offers(path.earlier, path.offers), "plain")
