"""Which facts can still matter on the way into each block, worked out backward from the operations that ask."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, assert_never

from questml.analysis import survey
from questml.analysis.contexts import CallSite, Entrance, FlowEdge
from questml.analysis.flow_graph import FlowGraph
from questml.analysis.values.shapes import shape_of
from questml.analysis.values.value_ranges import ValueRanges, counting_terms, terms_of
from questml.core import operations as ops
from questml.core.keys import MAXIMUM, MINIMUM
from questml.core.operations import Operation, SetOp, expressions_in
from questml.core.routine import Routine
from questml.expressions.intervals import INFINITY
from questml.expressions.nodes import Call, Expression, Literal, Variable, Visits, is_die
from questml.model.quest import Place, Quest, StyleClass
from questml.verifying.budget import Meter
from questml.verifying.reduction.dependencies import CLOCK, DependencyReader, DiceUses
from questml.verifying.reduction.facts import EXACTLY, FALLS, LAST, RISES, TRUTH, Question, union, widest
from questml.walks.rules import Rule, Rules

# A copy of something with no more values than this is followed exactly, which keeps its range known.
_FEW_VALUES = 100

_Reader = Callable[[Expression | None, Question | None], int]


class Focus(NamedTuple):
    """What a search must get right besides choices, dice and failed turns.

    `text`: all that a scene shows. `numbers`: the values of these shapes. `branches`: whether these run, by `id()`.
    """

    rules: Rules = Rules()
    text: bool = False
    numbers: frozenset[str] = frozenset()
    branches: frozenset[int] = frozenset()


class Liveness:
    """`live` has what matters as each block begins, and `restored` what does of the arguments and the last station
    that a call gets back. These hold operations by `id()`:

    `kept`: those that roll, may fail, or set what matters. `timed`: those that ask the clock for what matters.
    `idle_dice`: those that only pick a part of a text, for which the lowest face will do.

    `inexact` has the `id()` of the origin of each setter that may store a wrong value, as nothing asks for the right
    one. `timed_rules` are the rules and classes that ask the clock.
    """

    def __init__(self, quest: Quest, focus: Focus, dice: DiceUses, meter: Meter) -> None:
        self.survey = survey(quest)
        self.graph = quest.derive(FlowGraph, lambda: FlowGraph(self.survey, meter.check))
        self.focus = focus
        self.ranges = ValueRanges.of_quest(quest)
        self.reader = DependencyReader(quest, self.ranges, dice)
        self.facts = self.reader.facts
        self.live = dict.fromkeys(self.graph.blocks, 0)
        self.restored: dict[CallSite, int] = defaultdict(int)
        self.kept: set[int] = set()
        self.idle_dice: set[int] = set()
        self.inexact: set[int] = set()
        self.timed: dict[int, Operation] = {}
        self.timed_rules: list[Rule | StyleClass] = []
        self._clock, self.last = self.facts.fact(CLOCK), self.facts.fact(LAST)
        self._watched = focus.branches | {id(rule.mark) for rule in focus.rules if rule.mark}
        self._needed: set[int] = set()
        self._deciding: set[tuple[Routine, int]] = set()
        self._joins: dict[Routine, dict[int, int]] = {}
        self._at_scenes: dict[Place | None, int] = defaultdict(int)
        self._read_rules()
        self._find_fixed_point(meter)
        self.asks_last = any(facts & self.last for facts in self.live.values())

    def through(self, entrance: Entrance, edges: list[FlowEdge]) -> int:
        """What matters as a block begins, if it is left by one of these edges."""
        routine, block = entrance.routine, self.graph.blocks[entrance]
        live = union(map(self._along, edges)) | (self.last if block.goes_back else 0)
        if block.shows:
            live |= self._at_scenes[None] | self._at_scenes[block.shows.place]
        for at in reversed(block.indexes):
            live = self._before(routine, at, live)
        if entrance.stage == "taken" and isinstance(op := routine.code[entrance.at], ops.OfferOp) and op.input_name:
            live &= ~self.facts.only_about(shape_of(op.input_name))
        return live

    def matters(self, op: Operation) -> bool:
        """Whether a search must know if it runs."""
        if id(op) in self.kept or id(op.origin) in self._watched:
            return True
        if isinstance(op, ops.SayOp | ops.ShowOp | ops.OpenOp):
            return self.focus.text or any(map(self.reader.acts, expressions_in(op)))
        return not isinstance(op, ops.CloseOp | SetOp | ops.BranchOp)

    def decides(self, routine: Routine, at: int) -> bool:
        """Whether something that matters depends on which way this branch goes."""
        code = routine.code
        if (routine, at) not in self._deciding:
            between = (code[each] for each in range(at + 1, self.joins(routine)[at]))
            if id(code[at].origin) not in self._watched and not any(map(self.matters, between)):
                return False
            self._deciding.add((routine, at))
            self.kept.add(id(code[at]))
        return True

    def joins(self, routine: Routine) -> dict[int, int]:
        """For each branch, the index by which all ways from it have met again."""
        if routine not in self._joins:
            joins = self._joins[routine] = {}
            for at, op in reversed(list(enumerate(routine.code))):
                if isinstance(op, ops.BranchOp):
                    join = at + 1
                    while join < op.otherwise:
                        join = joins.get(join, join + 1)
                    joins[at] = join
        return self._joins[routine]

    def _read_rules(self) -> None:
        outside = self.graph.program.outside
        for rule in self.focus.rules:
            facts = self.reader.read(rule.expression, TRUTH, outside, rule.location)
            self._at_scenes[min(rule.places) if rule.station and not rule.title else None] |= facts & ~self._clock
            self.timed_rules += [rule] if facts & self._clock else []
        for chapter in self.survey.chapters.values() if self.focus.text else ():
            for style in chapter.classes:
                facts = self.reader.read(style.css, EXACTLY, outside, style.location)
                self._at_scenes[None] |= facts & ~self._clock
                self.timed_rules += [style] if facts & self._clock else []
        for shape in self.focus.numbers:
            self._at_scenes[None] |= self.facts.fact(shape)

    def _find_fixed_point(self, meter: Meter) -> None:
        blocks, live = self.graph.blocks, self.live
        sources: dict[Entrance, list[Entrance]] = defaultdict(list)
        for entrance, block in blocks.items():
            for edge in block.edges:
                sources[edge.to].append(entrance)
        # The last round changes nothing, so what it leaves in `inexact` holds at the fixed point.
        before = None
        while before != (now := (len(self.kept), len(self._needed), live.copy(), self.restored.copy())):
            before = now
            self.inexact.clear()
            waiting, stale = deque(reversed(blocks)), set(blocks)
            while waiting:
                meter.check()
                stale.remove(entrance := waiting.popleft())
                if (facts := self.through(entrance, blocks[entrance].edges)) & ~live[entrance]:
                    live[entrance] |= facts
                    waiting += (fresh := [each for each in dict.fromkeys(sources[entrance]) if each not in stale])
                    stale.update(fresh)

    def _along(self, edge: FlowEdge) -> int:
        live = self.live[edge.to]
        replaced = self.last if edge.replaces_last else 0
        if site := edge.ends_call:
            call = site.routine.code[site.at - 1]
            shapes = [shape_of(each.name) for each in call.arguments] if isinstance(call, ops.CallOp) else []
            self.restored[site] |= live & (replaced | union(map(self.facts.about, shapes)))
            replaced |= union(map(self.facts.only_about, shapes))
        return live & ~replaced

    def _before(self, routine: Routine, at: int, live: int) -> int:
        """What matters before an operation, given what does after it."""
        op = routine.code[at]
        read, of_text = partial(self._read, routine, op), EXACTLY if self.focus.text else None
        match op:
            case ops.SayOp() | ops.ShowOp() | ops.OpenOp():
                return live | union(read(each, of_text) for each in expressions_in(op))
            case SetOp():
                return self._setters([op], read, live)
            case ops.BranchOp():
                if self.reader.acts(op.check):
                    self.kept.add(id(op))
                return live | read(op.check, TRUTH if op.check and self.decides(routine, at) else None)
            case ops.OfferOp():
                looks = read(op.classes, of_text) | read(op.label, of_text)
                return live | looks | read(op.target, EXACTLY) | read(op.input_name, EXACTLY)
            case ops.ForgetOp():
                return live & self.last
            case ops.GoOp() | ops.ReturnOp():
                return live | read(op.target, EXACTLY)
            case ops.IncludeOp():
                return live | read(op.target, EXACTLY) | self.restored[CallSite(routine, routine.after_menu(at), True)]
            case ops.CallOp():
                return self._arguments(op, read, live, self.restored[CallSite(routine, at + 1)])
            case ops.EndOp():
                return live | read(op.title, EXACTLY)
            case ops.CloseOp() | ops.MenuOp() | ops.WaitOp():
                return live
            case _:
                assert_never(op)

    def _read(self, routine: Routine, op: Operation, expression: Expression | None, question: Question | None) -> int:
        facts = self.reader.read(expression, question, routine, op.origin.location)
        if facts & self._clock:
            self.timed[id(op)] = op
        return facts & ~self._clock

    def _arguments(self, call: ops.CallOp, read: _Reader, live: int, restored: int) -> int:
        self.inexact.update(id(each.origin) for each in call.arguments)
        # A bound is worked out as its number is stored, and so may see the arguments before it.
        live |= union(read(bound, EXACTLY) for each in call.arguments for bound in (each.minimum, each.maximum))
        names = union(read(each.name, EXACTLY) for each in call.arguments)
        return self._setters(call.arguments, read, live) | names | restored | read(call.target, EXACTLY)

    def _setters(self, setters: Sequence[SetOp], read: _Reader, live: int) -> int:
        """All are worked out before any is stored."""
        effects = [self._setter(setter, read, live) for setter in setters]
        return live & ~union(settled for settled, _ in effects) | union(reads for _, reads in effects)

    def _setter(self, setter: SetOp, read: _Reader, live: int) -> tuple[int, int]:
        """The facts that it settles, and those that it reads."""
        shape = shape_of(setter.name)
        asked, settled = live & self.facts.about(shape), self.facts.only_about(shape)
        if asked:
            self._needed.add(id(setter))
            self.idle_dice.discard(id(setter))
        elif id(setter) not in self._needed and _picks_from_the_rest(setter):
            self.idle_dice.add(id(setter))
            self.kept.add(id(setter))
            return 0, 0
        reads, is_needed = self._value(setter, read, asked), bool(asked)
        if setter.kind == "number" and self.ranges.is_bounded(shape):
            for prefix, bound in ((MINIMUM, setter.minimum), (MAXIMUM, setter.maximum)):
                clamps = self.facts.fact(prefix + shape) if asked else 0
                if bound:
                    is_asked = bool((live | clamps) & self.facts.about(prefix + shape))
                    settled |= (own := self.facts.only_about(prefix + shape))
                    reads |= read(bound, EXACTLY if is_asked else None)
                    clamps, is_needed = clamps & ~own, is_needed or is_asked
                reads |= clamps
        if not asked and (self.ranges.is_bounded(shape) or not isinstance(setter.value, Literal)):
            self.inexact.add(id(setter.origin))
        if not is_needed and not isinstance(setter.name, Literal):
            self.inexact.add(id(setter.origin))
        if is_needed or self._overflows(setter) or any(map(self.reader.acts, expressions_in(setter))):
            self.kept.add(id(setter))
        return settled, reads | read(setter.name, EXACTLY if is_needed else None)

    def _overflows(self, setter: SetOp) -> bool:
        return setter.kind == "number" and self.ranges.is_large(setter.value)

    def _value(self, setter: SetOp, read: _Reader, asked: int) -> int:
        """What a setter's value depends on, as far as these facts about its name go."""
        if self._overflows(setter):
            return read(setter.value, EXACTLY)
        if not asked:
            return read(setter.value, None)
        if setter.kind == "state":
            return read(setter.value, TRUTH)
        if setter.kind == "string":
            return union(read(setter.value, question.of_print()) for question, _ in self.facts.questions(asked))
        if terms := counting_terms(setter):
            reads = union(read(term, EXACTLY) for term, _ in terms) | read(setter.value, None)
            return asked | reads | self.facts.fact(shape_of(setter.name), self._trend(setter), setter.origin.location)
        if self._copies_a_wide_range(setter):
            self.inexact.add(id(setter.origin))
            questions = (each if each.period == 1 else EXACTLY for each, _ in self.facts.questions(asked))
            return union(read(setter.value, question) for question in questions)
        if self._shifts_a_count(setter):
            self.inexact.add(id(setter.origin))
            return read(setter.value, widest([question for question, _ in self.facts.questions(asked)]))
        return read(setter.value, EXACTLY)

    def _trend(self, setter: SetOp) -> Question:
        terms = counting_terms(setter)
        step = self.ranges.sum_of(terms)
        if len(terms) > 1 and not self.ranges.of(setter.value).whole:
            return EXACTLY  # Adding and taking away again may round either way.
        return RISES if step.low >= 0 else FALLS if step.high <= 0 else EXACTLY

    def _copies_a_wide_range(self, setter: SetOp) -> bool:
        """Whether it stores a large die or a counter as it is: what is asked of the copy can be asked of that."""
        value, bounds = setter.value, self.ranges.of(setter.value)
        is_counter = isinstance(value, Variable | Visits) and bounds.texts == frozenset()
        is_free = not self.ranges.is_bounded(shape_of(setter.name))
        return (is_die(value) or is_counter) and is_free and bounds.high - bounds.low > _FEW_VALUES

    def _shifts_a_count(self, setter: SetOp) -> bool:
        """Whether it stores a plain sum that has no end, as `day = [qmlVisits(inn)] + 1` does.

        A sum that came round to itself would shift the question for ever, but that one counts as overflowing.
        """
        bounds, terms = self.ranges.of(setter.value), [term for term, _ in terms_of(setter.value)]
        is_plain = len(terms) > 1 and all(isinstance(term, Literal | Variable | Visits) for term in terms)
        is_free = not self.ranges.is_bounded(shape_of(setter.name))
        return is_plain and is_free and bounds.whole and bounds.high - bounds.low == INFINITY


def is_hidden(setter: SetOp) -> bool:
    return shape_of(setter.name).startswith(" ")


def _picks_from_the_rest(setter: SetOp) -> bool:
    """Whether it is a shuffle's die, from a written number up to how many parts are left, which is never less."""
    value = setter.value
    if not (isinstance(value, Call) and is_die(value) and is_hidden(setter)):
        return False
    return [isinstance(each, Literal) for each in value.arguments] == [True, False]
