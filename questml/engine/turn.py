"""The turn: a position and a move go in; a scene, which holds the next position, comes out.

Here are the rules for all that moves play: choices, jumps, calls, menus and includes.
"""

from collections.abc import Callable, Sequence
from typing import Final, assert_never, cast

from questml import limits
from questml.core.operations import CallOp, EndOp, GoOp, IncludeOp, Operation, ReturnOp, WaitOp
from questml.core.program import Program
from questml.core.routine import Frame, Point, Routine
from questml.diagnostics import Location, ReadError, TurnError, TurnLimitError
from questml.engine.actions import Action, Control, pass_arguments, perform
from questml.engine.clock import Clock, stopped_clock
from questml.engine.compiling import ActionCompiler
from questml.engine.dice import Dice, SuppliedDice
from questml.engine.layout import plain_text
from questml.engine.offer import Offer
from questml.engine.parts import PARAGRAPH, Box, Part
from questml.engine.position import BEGINNING, Entry, Situation, merged
from questml.engine.run import Event, Run
from questml.engine.scene import Scene
from questml.model.quest import Place, Quest

# How many of the last jumps an endless loop is named by.
_LOOP_SHOWN: Final = 50


class CompiledRoutine:
    """Nearly every turn starts at `first`, which saves two trips to memory."""

    __slots__ = ("actions", "entered", "first")

    def __init__(self, routine: Routine, actions: list[Action]) -> None:
        self.actions = actions
        self.first = actions[0]
        self.entered = Event(routine.station, True)


class Guest:
    """A station that runs without being visited. It began with `depth` calls in progress and so much text shown."""

    __slots__ = ("depth", "may_reach_menu", "shown_length")

    def __init__(self, run: Run, *, may_reach_menu: bool) -> None:
        self.depth = len(run.calls)
        self.shown_length = run.shown_length
        self.may_reach_menu = may_reach_menu


class Engine:
    """Plays one quest. It holds no game's state.

    The scenes of a `traced` engine list the nodes that their turn came to, for coverage and debugging. A search may
    give each routine other code, in which every operation that it keeps has its old index.
    """

    def __init__(
        self, quest: Quest, *, traced: bool = False, code_of: Callable[[Routine], Sequence[Operation]] | None = None
    ) -> None:
        self.quest = quest
        self.program = Program.of(quest)
        self.traced = traced
        self._code_of = code_of
        self._compilers: dict[str, ActionCompiler] = {}
        self._compiled: dict[Routine, CompiledRoutine] = {}
        self._routines: dict[Place, Routine] = {}
        self.beginning = BEGINNING  # With the declared values.
        if midway := quest.midway:
            self.beginning = Entry(midway.place, midway.last, {}, midway.memory, (), midway.at, (), midway.was_shown)
        elif quest.main.declarations:
            run = Run(self.program, BEGINNING, SuppliedDice(()), stopped_clock)
            self._perform(run, self.program.declarations, 0)
            self.beginning = Entry(BEGINNING.place, None, {}, merged({}, run.recent))

    @staticmethod
    def of(quest: Quest, *, traced: bool = False) -> "Engine":
        """The engine that all games of this quest share."""
        if (Engine, traced) not in quest.derived:
            quest.derived[Engine, traced] = Engine(quest, traced=traced)
        return cast(Engine, quest.derived[Engine, traced])

    def start(self, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        return self.resume(self.beginning, dice, clock)

    def turn(self, start: Situation, offer: Offer, typed: str, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        """Take an offer of a position or a scene; `typed` counts only for an input. Raises TurnError."""
        run = Run(self.program, start, dice, clock)
        self.play_on(run, self.take(run, offer, typed))
        run.settle()
        return Scene(run)

    def entry_after(
        self, start: Situation, offer: Offer, typed: str, dice: Dice, clock: Clock = stopped_clock
    ) -> Entry:
        """The first half of a turn: the offer is taken, and nothing has run where it leads."""
        run = Run(self.program, start, dice, clock)
        return run.entry(self.take(run, offer, typed))

    def resume(self, entry: Entry, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        """The second half of a turn."""
        run = Run(self.program, entry, dice, clock)
        self.play_on(run, Point(self.routine_at(entry.place), entry.at))
        run.settle()
        return Scene(run)

    def screen(self, start: Situation, screen: Routine, dice: Dice, clock: Clock = stopped_clock) -> Scene:
        """What a screen shows at a position. Play does not go on from this scene. Raises TurnError."""
        run = Run(self.program, start, dice, clock)
        self.show_screen(run, screen)
        return Scene(run)

    def show_screen(self, run: Run, screen: Routine) -> None:
        """For a search that wants to look at the run."""
        guest = Guest(run, may_reach_menu=True)
        self._play(run, self._enter(run, Point(screen), guest), guest)
        run.place, run.offers, run.carried, run.ending = screen.place, [], (), None

    def routine_at(self, place: Place, location: Location | None = None) -> Routine:
        routine = self._routines.get(place)
        if routine is None:
            if (routine := self.program.at(place)) is None:
                raise TurnError(self.quest.why_missing(str(place), self.quest.main), location)
            self._routines[place] = routine
        return routine

    def take(self, run: Run, offer: Offer, typed: str) -> Point:
        """With `play_on`, this is the turn for a search that wants to look at the run, even if it fails."""
        run.calls = offer.calls
        if offer.input_key is not None:
            if len(typed) > limits.STRING_LENGTH.most:
                raise TurnLimitError(limits.STRING_LENGTH.exceeded_by("the typed text"), offer.location)
            run.recent[offer.input_key] = typed.strip()
        if offer.then is not None:
            if offer.op.target is None:
                if offer.routine.place != run.place:
                    run.begin_visit(offer.routine)
                return Point(offer.routine, offer.then)
            self._perform(run, offer.routine, offer.then)
        point = offer.point
        if point is None:
            point = self._find(run, offer.target, offer.routine, offer.location)
            if not self.program.means_back(offer.target, offer.routine):
                offer.point = point
        self._move(run, point, offer.routine)
        return point

    def play_on(self, run: Run, point: Point) -> None:
        if self.traced and not run.was_shown:
            run.trace.append(self._compile(point.routine).entered)
        self._play(run, point, None)

    def _play(self, run: Run, point: Point | None, guest: Guest | None) -> None:
        """Up to the scene or, in a guest, up to its menu or its end."""
        while point is not None:
            control = self._perform(run, point.routine, point.at)
            op = control.op
            if isinstance(op, WaitOp):
                point = self._wait(run, control) if guest is None else _stop_guest(run, control, guest)
            elif isinstance(op, GoOp):
                point = self._go(run, control, control.work_out(run), guest, keeps_scene=op.keeps_scene)
            elif isinstance(op, IncludeOp):
                self._include(run, control, op)
                point = control.onward() if run.ending is None else None
            elif isinstance(op, CallOp):
                point = self._call(run, control, guest)
            elif isinstance(op, ReturnOp):
                point = self._return(run, control, guest)
            elif isinstance(op, EndOp):
                run.ending, point = run.shown(control.work_out(run)).strip(), None
                run.place = control.routine.place  # Also in a guest, so that a deadline is one ending.
                run.menu = None
            else:
                assert_never(op)

    def _perform(self, run: Run, routine: Routine, at: int) -> Control:
        run.routine = routine
        compiled = self._compile(routine)
        return perform(compiled.actions[at] if at else compiled.first, run)

    def _compile(self, routine: Routine) -> CompiledRoutine:
        compiled = self._compiled.get(routine)
        if compiled is None:
            chapter = routine.chapter
            if chapter.name not in self._compilers:
                default_label = self.quest.reader_language(chapter).default_label
                self._compilers[chapter.name] = ActionCompiler(chapter.name, default_label, traced=self.traced)
            code = routine.code if self._code_of is None else self._code_of(routine)
            actions = self._compilers[chapter.name].compile(routine, code)
            compiled = self._compiled[routine] = CompiledRoutine(routine, actions)
        return compiled

    def _aim(self, run: Run, target: str, control: Control) -> Point:
        """Most steps lead to the same place each time."""
        known, point = control.latest
        if point is None or target != known:
            point = self._find(run, target, control.routine, control.location)
            if not self.program.means_back(target, control.routine):
                control.latest = target, point
        return point

    def _find(self, run: Run, target: str, asker: Routine, location: Location) -> Point:
        if self.program.means_back(target, asker):
            if run.last is None:
                raise TurnError("there is no station to go back to yet; name a station here instead", location)
            return Point(self.routine_at(run.last, location))
        try:
            point = self.program.point(target, asker)
        except ReadError as error:
            raise TurnError(error.message, error.location or location) from None
        if point is None:
            raise TurnError(self.quest.why_missing(target, asker.chapter), location)
        return point

    def _move(self, run: Run, point: Point, asker: Routine) -> bool:
        """End this visit and begin another, unless the point is a mark of this station. Says whether it did."""
        here = asker if asker.place is run.place else self.routine_at(run.place)
        if point.routine is not here:
            while run.calls and run.calls[-1].shared:
                host, run.calls = run.calls[-1].routine, run.calls[:-1]
                if host is not here:
                    run.count_visit(host.visits_key)
        elif point.is_mark:
            return False
        run.count_visit(here.visits_key)
        run.begin_visit(point.routine)
        return True

    def _enter(self, run: Run, point: Point, guest: Guest | None) -> Point:
        if self.traced:
            run.trace.append(self._compile(point.routine).entered)
        return point if guest is None or point.is_mark else Point(point.routine, point.routine.body)

    def _go(self, run: Run, control: Control, target: str, guest: Guest | None, *, keeps_scene: bool) -> Point:
        point = self._aim(run, target, control)
        if not keeps_scene:
            run.drop_scene(0 if guest is None else guest.shown_length)
        _count_jump(run, point, control.location)
        if guest is not None:
            return self._enter(run, point, guest)
        has_moved = self._move(run, point, control.routine)
        if run.on_jump is not None:
            run.on_jump(run, point)
        return self._enter(run, point, guest) if has_moved else point

    def _call(self, run: Run, control: Control, guest: Guest | None) -> Point:
        point = self._aim(run, control.work_out(run), control)
        _count_jump(run, point, control.location)
        within = point.is_mark and point.routine is control.routine
        saved = pass_arguments(run, control.arguments)
        _push(run, Frame(control.routine, control.at + 1, run.last, run.was_shown, within, saved), control.location)
        if within:
            return point
        if guest is None:
            run.begin_visit(point.routine)
        return self._enter(run, point, guest)

    def _return(self, run: Run, control: Control, guest: Guest | None) -> Point:
        target = control.work_out(run)
        if all(frame.shared for frame in run.calls[0 if guest is None else guest.depth :]):
            raise TurnError("there is no call to return from; come here with <->, or leave with ->", control.location)
        while (frame := self._come_back(run, guest)).shared:
            pass
        if control.text is None:
            return Point(frame.routine, frame.at)
        return self._go(run, control, target, guest, keeps_scene=True)

    def _come_back(self, run: Run, guest: Guest | None) -> Frame:
        frame, run.calls = run.calls[-1], run.calls[:-1]
        for key, value in frame.saved:
            run.put(key, value)
        if guest is None and not (frame.within and run.place == frame.routine.place):
            run.count_visit(self.routine_at(run.place).visits_key)
            run.place, run.last, run.was_shown = frame.routine.place, frame.last, frame.shown
        return frame

    def _wait(self, run: Run, control: Control) -> Point | None:
        if control.ends_menu:
            if run.has_inactive_offers or len(run.offers) == run.menu_start:
                menu = run.offers[run.menu_start :]
                if not _can_take_one(menu):
                    del run.offers[run.menu_start :]
                    fallbacks = [offer for offer in menu if offer.op.kind == "fallback"]
                    return self.take(run, fallbacks[0], "") if fallbacks else control.onward()
            run.menu = control.at
        elif run.calls and run.calls[-1].shared and not _can_take_one(run.offers):
            frame = self._come_back(run, None)
            return Point(frame.routine, frame.at)
        if control.includes is None:
            control.includes = self.program.includes_at(control.routine)
        for include in control.includes:
            if run.ending is None:
                self._play(run, Point(include), Guest(run, may_reach_menu=False))
        return None

    def _include(self, run: Run, control: Control, op: IncludeOp) -> None:
        host, calls, is_shared = control.routine, run.calls, op.process == "menu"
        if is_shared:
            point = self._find(run, control.work_out(run), host, control.location)
            _count_jump(run, point, control.location)
            _share(run, host, control, within=point.is_mark and point.routine is host)
        else:
            point = Point(self.program.routine(host.chapter, host.station))
        parts, offers, menu_start = run.parts, run.offers, run.menu_start
        run.parts, run.offers, run.guests = [], [], run.guests + 1
        if run.guests > limits.NESTING.most:
            raise TurnLimitError(limits.NESTING.exceeded_by("this chain of +> steps"), control.location)
        guest = Guest(run, may_reach_menu=is_shared)
        self._play(run, self._enter(run, point, guest), guest)
        # Only an option has to come back to where it was offered.
        for index, offer in enumerate(run.offers):
            if offer.op.target is not None and (len(offer.calls) == guest.depth if is_shared else offer.calls != calls):
                run.offers[index] = offer.within(calls)
        added: list[Part] = [Box("include", "", tuple(run.parts))] if run.parts and not is_shared else run.parts
        if op.process == "exclusive":
            parts, offers = [], []
        if op.process == "before":
            parts, offers[:0] = [*added, *_without_first_paragraph(parts)] if added else parts, run.offers
        else:
            parts += added
            offers += run.offers
        run.parts, run.offers, run.menu_start, run.calls, run.guests = parts, offers, menu_start, calls, run.guests - 1


def _can_take_one(offers: list[Offer]) -> bool:
    return any(offer.op.kind == "plain" for offer in offers)


def _without_first_paragraph(parts: list[Part]) -> list[Part]:
    """A start before the first text shows nothing, and must not come to light when an include is put in front."""
    if PARAGRAPH not in parts:
        return parts
    first = 0
    while first < len(parts) and not plain_text((parts[first],)):
        first += 1
    return [part for part in parts[:first] if part != PARAGRAPH] + parts[first:]


def _stop_guest(run: Run, control: Control, guest: Guest) -> Point | None:
    if guest.may_reach_menu:
        return None
    if control.ends_menu:
        raise TurnError("an included station cannot wait at a menu; offer choices with --> here", control.location)
    if len(run.calls) > guest.depth:
        call = run.calls[-1].routine.code[run.calls[-1].at - 1].origin
        raise TurnError("a call in an included station must return in the same turn; end it with <-", call.location)
    return None


def _push(run: Run, frame: Frame, location: Location) -> None:
    if len(run.calls) >= limits.CALLS.most:
        raise TurnLimitError(f"{limits.CALLS.exceeded_by('this game')}; end each call with <-", location)
    run.calls = (*run.calls, frame)


def _share(run: Run, host: Routine, control: Control, *, within: bool) -> None:
    """A menu that is reached again from one of its shared options takes the place of its earlier self."""
    after, calls = host.after_menu(control.at), run.calls
    depth = len(calls)
    while depth and calls[depth - 1].shared and not run.guests:
        depth -= 1
        if calls[depth].routine is host and calls[depth].at == after:
            run.calls = calls[:depth]
    _push(run, Frame(host, after, run.last, True, within, (), True), control.location)


def _count_jump(run: Run, point: Point, location: Location) -> None:
    # This call also lets Ctrl-C into a loop of jumps, which compiled code alone would not notice.
    if not limits.TURN_TEXT.allows(run.made_length):
        raise TurnLimitError(limits.TURN_TEXT.exceeded_by("this turn"), location)
    run.jumps += 1
    if run.jumps > limits.JUMPS.most - _LOOP_SHOWN:
        run.loop += (str(point.routine.place),)
        if run.jumps > limits.JUMPS.most:
            raise TurnLimitError(_endless(run.loop), location)


def _endless(latest: tuple[str, ...]) -> str:
    names = list(dict.fromkeys(latest))
    loop = " → ".join([*names[:8], names[0] if len(names) <= 8 else "…"])
    return f"{limits.JUMPS.exceeded_by('this turn')}, in the loop {loop}; give a jump in it a check that ends it"
