"""One step in the making: where it starts, what its scenes are judged by, and how it leads on."""

from collections.abc import Sequence
from typing import Protocol

from questml.core.routine import Calls, Point, Routine
from questml.diagnostics import Location
from questml.engine.position import Entry, Position
from questml.expressions.values import as_text, name_key
from questml.model.quest import Place
from questml.model.steps import Choice, Option, fits_pattern
from questml.verifying.symbolic import terms, values
from questml.verifying.symbolic.execution import Execution, Hosting, offered
from questml.verifying.symbolic.formulas import perhaps, unknown_value
from questml.verifying.symbolic.memory import LAST, SHOWN, original_key
from questml.verifying.symbolic.operations import Builder, offer_op
from questml.verifying.symbolic.paths import CodePath
from questml.verifying.symbolic.steps import (
    ANSWER,
    DEAD_END,
    ENDING,
    ON_A_SCREEN,
    TYPED_NUMBER,
    CodeStep,
    CutPoint,
    OfferedMove,
    OpenCall,
    TakenMove,
    Transition,
)
from questml.verifying.symbolic.terms import FALSE, TRUE, Term, both, negation
from questml.verifying.symbolic.values import Cases, NumberValue, ValueCase
from questml.walks.endings import end_operations
from questml.walks.rules import Rule, Rules


class PinNeededError(Exception):
    """The step must be made once for each value of this key."""

    def __init__(self, key: str) -> None:
        self.key = key


class StepBuilder(Builder, Protocol):
    rules: Rules
    pins: dict[CutPoint, str]

    def step_at(self, cut: CutPoint) -> CodeStep: ...
    def may_pin(self, cut: CutPoint, case: ValueCase) -> bool: ...
    def flag_of(self, thing: object) -> str: ...
    def answers_to(self, move: OfferedMove) -> list[str]: ...
    def screens_at(self, place: Place) -> list[Routine]: ...


class StepMaker(Execution):
    builder: StepBuilder

    def __init__(self, builder: StepBuilder, step: CodeStep) -> None:
        self._pinned = dict(step.start.pinned if step.start else ())
        super().__init__(builder, step, {key: values.only(case) for key, case in self._pinned.items() if case})
        self._is_on_screen = False
        # Rules that ask whether the turn has come by a mark.
        self._marked = [rule for rule in builder.rules if rule.mark and rule.kind in ("at", "ending")]

    def make(self, cut: CutPoint) -> None:
        earlier = {move: values.truth_of(self.held(self.builder.flag_of(move))) for move in cut.offers}
        self.run(CodePath((), {}, cut.place, cut.calls, earlier, {}), cut.routine, cut.at, None)

    def make_first(self, start: Position) -> None:
        """From the beginning of a game, or from a scene."""
        path = CodePath((), {}, start.place, (), {}, {})
        for key, value in (*start.memory().items(), (LAST, start.last)):
            if key != LAST or self.visit_keys():
                self.write(path, key, values.known(value))
        if isinstance(start, Entry):
            routine = self.program.at(start.place)
            assert routine
            if start.was_shown and self.visit_keys():
                self.write(path, SHOWN, values.known(True))
            self.enter(path, Point(routine, start.at), None)
        for offer in start.offers:
            taking, at = path.fork(), next(at for at, op in enumerate(offer.routine.code) if op is offer.op)
            calls = self._opened(taking, offer.calls)
            self._play(taking, OfferedMove(offer.routine, at, calls, offer.target, offer.input_key))

    def _opened(self, path: CodePath, frames: Calls) -> tuple[OpenCall, ...]:
        calls: tuple[OpenCall, ...] = ()
        for frame in frames:
            call = OpenCall(frame.routine, frame.at, frame.within, tuple(key for key, _ in frame.saved), frame.shared)
            for key, value in (*frame.saved, *zip(self.visit_keys(), (frame.last, frame.shown or None), strict=False)):
                self.write(path, self.slot(calls, call, key), values.known(value))
            calls += (call,)
        return calls

    def steer_by(self, path: CodePath, keys: Sequence[str]) -> None:
        for key in keys:
            for guard, case in values.listed(self.read(path, key)):
                sources = [] if values.is_concrete(case) else terms.variables_in(*case)
                for each in (*terms.variables_in(guard), *(sources if isinstance(case, NumberValue) else ())):
                    source = self.layout.key_of.get(each)
                    if source is None or source in self._pinned:
                        continue
                    if each in sources or self.layout.kind(source) == "any" or original_key(source) == SHOWN:
                        raise PinNeededError(source)

    def come_by(self, path: CodePath, node: object) -> None:
        if not isinstance(node, Choice | Option):
            self.sight((ON_A_SCREEN, id(node)) if self._is_on_screen else id(node), path, TRUE, None)
        for rule in self._marked:
            if rule.mark is node:
                self.write(path, self.builder.flag_of(rule), values.known(True))

    def leave(self, path: CodePath, point: Point) -> None:
        offers = offered(path)
        for move, guard in offers.items():
            self.write(path, self.builder.flag_of(move), values.logical(guard, None))
        carried = tuple(sorted(offers, key=self.builder.flag_of))
        self._lead(path, CutPoint(point.routine, point.at, path.place, path.calls, carried))

    def _lead(self, path: CodePath, cut: CutPoint) -> None:
        if (key := self.builder.pins.get(cut)) is not None:
            self.steer_by(path, [key])
            for guard, case in values.listed(self.read(path, key)):
                if (each := path.fork(guard)).is_possible:
                    pin = case if values.is_concrete(case) and self.builder.may_pin(cut, case) else None
                    self._lead(each, cut._replace(pinned=(*cut.pinned, (key, pin))))
        elif (guard := path.guard) is not FALSE:
            updates: dict[Term, Term] = {}
            for key in self.builder.all_keys() if self.step.start is None else path.written:
                pairs = zip(self.layout.variables_of(key), self.layout.encoded(key, self.read(path, key)), strict=True)
                updates.update(pair for pair in pairs if pair[0] is not pair[1])
            self.step.transitions.append(Transition(guard, updates, self.builder.step_at(cut), self.move))

    def show_scene(self, path: CodePath, location: Location, title: Cases | None) -> None:
        if self._is_on_screen or not path.is_possible:
            return
        offers = offered(path) if title is None else {}
        has_ended = negation(terms.any_of(offers.values()))
        self.step.shows = terms.either(self.step.shows, path.guard)
        self.sight(ENDING, path, has_ended, location)
        self.sight(path.place, path, has_ended, location)
        if title is None and (end_operations(self.program.quest) or not all(call.shared for call in path.calls)):
            self.sight(DEAD_END, path, has_ended, location)
        self._judge(path, title, has_ended, location)
        self._open_screens(path)
        for move, guard in offers.items():
            self.sight(id(offer_op(move).origin), path, guard, None)
            self._play(path.fork(guard), move)

    def _open_screens(self, path: CodePath) -> None:
        self._is_on_screen, self.rolls = True, []
        for screen in self.builder.screens_at(path.place):
            copy = CodePath(path.checks, path.written.copy(), path.place, (), {}, {})
            self.enter(copy, Point(screen), Hosting(0, True, [], 0))
        self._is_on_screen, self.rolls = False, self.step.rolls

    def _play(self, path: CodePath, move: OfferedMove) -> None:
        if not path.is_possible:
            return
        path.earlier, path.offers, self.rolls = {}, {}, []
        self.move = TakenMove(move, self.rolls, () if move.input_key is None else self._answer(move))
        for rule in self._marked:
            self.write(path, self.builder.flag_of(rule), values.known(None))
        if self.visit_keys():
            self.write(path, SHOWN, values.known(True))
        if move.input_key is not None:
            self.write(path, move.input_key, self.move.typed)
        self.take(path, move)
        self.move, self.rolls = None, self.step.rolls

    def _answer(self, move: OfferedMove) -> Cases:
        """Any text at all. Those that a player is known to be able to type come first, and the last is the rest."""
        cases = [values.known(text)[0][1] for text in self.builder.answers_to(move)]
        cases += [NumberValue(terms.variable(TYPED_NUMBER, "int", (-(10**15), 10**15))), unknown_value()]
        which = terms.variable(ANSWER, "int", (0, len(cases) - 1))
        return tuple((terms.equal(which, terms.constant(at)), case) for at, case in enumerate(cases))

    def _judge(self, path: CodePath, title: Cases | None, has_ended: Term, location: Location) -> None:
        rules = self.builder.rules
        for rule in (*rules.checks, *rules.goals):
            is_at = self._is_at(rule, path, title)
            if rule.expression is None:
                self.sight(rule, path, is_at, location)
            elif rule.kind != "at" or is_at is not FALSE:
                translation = self.translation(path, self.program.outside)
                is_met, fails = translation.check(rule.expression), terms.any_of(translation.faults)
                if rule.kind == "reach":
                    self.sight(rule, path, both(is_met, negation(fails)), location)
                else:
                    is_broken = terms.either(fails, is_met if rule.kind == "never" else negation(is_met))
                    self.sight(rule, path, both(is_at, is_broken) if rule.kind == "at" else is_broken, location)
        if rules.endings:
            is_listed = terms.any_of([self._is_at(rule, path, title) for rule in rules.endings])
            self.sight(rules.endings[0], path, both(has_ended, negation(is_listed)), location)

    def _is_at(self, rule: Rule, path: CodePath, title: Cases | None) -> Term:
        def fits(case: ValueCase) -> Term:
            if not values.is_concrete(case):
                return perhaps()
            text = as_text(values.concrete(case)).strip()
            return TRUE if text and fits_pattern(rule.title, name_key(text)) else FALSE

        if path.place in rule.places:
            return TRUE
        ways = [both(guard, fits(case)) for guard, case in title] if title and rule.title else []
        if rule in self._marked:
            ways.append(values.truth_of(self.read(path, self.builder.flag_of(rule))))
        return terms.any_of(ways)
