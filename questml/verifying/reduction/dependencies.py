"""Reading expressions for the facts that they depend on, and for what they ask of dice."""

from collections import defaultdict
from typing import assert_never

from questml.analysis.values.shapes import ANYTHING, ShapeIndex, shape_of
from questml.analysis.values.value_ranges import ValueRanges
from questml.core.keys import ALL_VISITS, OWN, VISITS
from questml.core.program import Program
from questml.core.routine import Routine
from questml.core.stable_names import mark_name
from questml.diagnostics import Location
from questml.expressions import nodes
from questml.expressions.intervals import INFINITY
from questml.expressions.nodes import Binary, BuiltIn, Call, Expression, Form, Literal, Template, Unary, Variable
from questml.expressions.values import as_number, as_text, is_wording, prefix_key
from questml.model.quest import Quest
from questml.verifying.reduction.facts import EXACTLY, LAST, ORDER, RISES, TRUTH, Facts, Question, union

CLOCK = " clock"
_NEAR_ZERO = Question(low=-1, high=1)


class DiceUses:
    """What is asked of rolls: of dice with written bounds by those, and of any die within the `computed` ranges."""

    def __init__(self) -> None:
        self.written: dict[tuple[int, int], set[Question]] = defaultdict(set)
        self.computed: set[tuple[float, float]] = set()


class DependencyReader:
    """Turns the expressions of one quest into facts."""

    def __init__(self, quest: Quest, ranges: ValueRanges, dice: DiceUses) -> None:
        self.program = Program.of(quest)
        self.ranges = ranges
        self.dice = dice
        self.facts = Facts()
        self.ordered = ShapeIndex()  # The states whose order `{states …}` shows.
        self._read: dict[tuple[int, Question | None, object], int] = {}
        self._acts: dict[int, bool] = {}
        self._asker = self.program.outside
        self._location: Location | None = None

    def read(self, node: Expression | None, question: Question | None, asker: Routine, location: Location) -> int:
        """What the answer depends on. So, even without a question, do the dice that fall and whether it fails."""
        if node is None:
            return 0
        scope = asker if self.program.routine(asker.chapter, asker.station).marks else asker.chapter.name
        if (key := (id(node), question, scope)) not in self._read:
            self._asker, self._location = asker, location
            # The search may ask less of a choice's setters than reading did, and must find no new fact by that.
            self._read[key] = self._ask(node, question) | self._ask(node, None)
        return self._read[key]

    def acts(self, node: Expression | None) -> bool:
        """Whether working it out may roll a die or fail."""
        if node is None:
            return False
        if id(node) not in self._acts:
            fails = self.ranges.may_overflow(node) or self.ranges.may_divide_by_zero(node)
            self._acts[id(node)] = nodes.is_die(node) or fails or any(map(self.acts, nodes.operands(node)))
        return self._acts[id(node)]

    def _fact(self, shape: str, question: Question = EXACTLY) -> int:
        return self.facts.fact(shape, question, self._location)

    def _ask_all(self, node: Expression, question: Question | None) -> int:
        return union(self._ask(operand, question) for operand in nodes.operands(node))

    def _ask(self, node: Expression, question: Question | None) -> int:
        if question is None and not self.acts(node):
            return 0
        if self.ranges.may_overflow(node):
            question = EXACTLY
        match node:
            case Variable(name):
                return self._ask(name, question and EXACTLY) | (self._fact(shape_of(name), question) if question else 0)
            case Form(whole, meaning):
                may_be_set = self.ranges.is_set(shape_of(whole.name))
                return self._ask(whole, EXACTLY if may_be_set else None) | self._ask(meaning, question)
            case BuiltIn(name):
                return self._fact(CLOCK) if name in nodes.CLOCK_BUILT_INS else self._last(name)
            case nodes.Visits(station):
                return self._ask(station, question and EXACTLY) | (self._visits(station, question) if question else 0)
            case Template((only,)):
                return self._ask(only, question and question.of_print())
            case Unary("not"):
                return self._ask(node.operand, question and TRUTH)
            case Binary():
                return self._binary(node, question)
            case Call():
                return self._call(node, question)
            case Literal() | Template() | Unary():
                return self._ask_all(node, question and EXACTLY)
            case _:
                assert_never(node)

    def _last(self, built_in: str) -> int:
        return self._fact(LAST) if built_in == "qmlLastStation" else 0

    def _visits(self, station: Expression, question: Question) -> int:
        if not isinstance(station, Literal):
            shapes = [VISITS + ANYTHING, f"{OWN}{ANYTHING}\n{mark_name(ANYTHING)}", ALL_VISITS]
        else:
            key = self.program.counter(as_text(station.value), self._asker)
            shapes = [key] if key else []
        return sum(self._fact(shape, question) | self._fact(shape, RISES) for shape in shapes)

    def _binary(self, node: Binary, question: Question | None) -> int:
        operator, left, right = node.operator, node.left, node.right
        of_left = of_right = question and EXACTLY
        match operator:
            case "and" | "or" | "xor":
                of_right = question and TRUTH
                of_left = TRUTH if self.acts(right) and operator != "xor" else of_right
            case "=" | "<>" | "<" | ">" | "<=" | ">=":
                if question:
                    of_left, of_right = self._comparing(operator, right), self._comparing(operator, left)
            case "+" | "-":
                if question and question.period == 1:
                    of_left, of_right = self._adding(node, question)
            case "*":
                if question:
                    of_left, of_right = self._scaling(question, right), self._scaling(question, left)
            case "/" | "\\" | "mod":
                if not self.ranges.may_overflow(node):
                    of_left = question and (
                        self._remainder(node) if operator == "mod" else self._scaling(question, right)
                    )
                    of_right = of_right or (_NEAR_ZERO if self.ranges.may_divide_by_zero(node) else None)
            case "^" | "&":
                pass
            case _:
                assert_never(operator)
        return self._ask(left, of_left) | self._ask(right, of_right)

    def _comparing(self, operator: str, other: Expression) -> Question:
        bounds, constants = self.ranges.of(other), self.ranges.values(other)
        is_order = operator not in ("=", "<>")
        # Against a word, a number is put in order as it prints. It is never equal to one.
        meets_words = is_order and (bounds.texts is None or any(is_wording(text) for text in bounds.texts))
        low, high = (-INFINITY, INFINITY) if meets_words else bounds[:2]
        if constants is None:
            return Question(low=low, high=high)
        return Question("order" if is_order else "equal", constants, low, high)

    def _adding(self, node: Binary, question: Question) -> tuple[Question, Question]:
        """A term that is far enough out takes the sum past the constants, whatever the other one is."""
        left, right = self.ranges.of(node.left), self.ranges.of(node.right)
        margin = 0 if left.whole and right.whole else 1
        low, high = question.low - margin, question.high + margin
        if node.operator == "+":
            of_left, of_right = (Question(low=low - other.high, high=high - other.low) for other in (right, left))
        else:
            of_left = Question(low=low + right.low, high=high + right.high)
            of_right = Question(low=left.low - high, high=left.high - low)
        return of_left, of_right

    def _scaling(self, question: Question, factor: Expression) -> Question:
        """A number that is far enough out stays past the constants when multiplied or divided by a written one."""
        size = abs(as_number(factor.value)) if isinstance(factor, Literal) else 0
        if not size or question.period > 1:
            return EXACTLY
        reach = (max(abs(question.low), abs(question.high)) + 2) * (max(size, 1 / size) + 1)
        return Question(low=-reach, high=reach)

    def _remainder(self, node: Binary) -> Question:
        """A remainder comes round again, unless a bound points the count."""
        left, right = self.ranges.of(node.left), self.ranges.of(node.right)
        is_free = isinstance(node.left, nodes.Visits) or (
            isinstance(node.left, Variable) and not self.ranges.is_bounded(shape_of(node.left.name))
        )
        if is_free and left.whole and right.whole and right.low == right.high >= 1:
            return Question(high=0, period=int(right.low))
        return EXACTLY

    def _call(self, node: Call, question: Question | None) -> int:
        first, *others = node.arguments
        match node.row.form:
            case "die":
                self._note_die(node, question)
                return self._ask_all(node, EXACTLY)
            case "branch":
                facts = self._ask(first, TRUTH if question or any(map(self.acts, others)) else None)
                return facts | union(self._ask(branch, question) for branch in others)
            case "states":
                if question:
                    start = prefix_key(as_text(first.value)) if isinstance(first, Literal) else ""
                    self.ordered.add(start + ANYTHING)
                    return self._ask_all(node, EXACTLY) | self._fact(start + ANYTHING) | self._fact(ORDER)
            case "values" | "language":
                if node.row.text_use == "case":
                    return self._ask(first, question and question.of_print())
                if node.row.searches and question and (parts := self.ranges.values(others[0])):
                    return self._ask(first, Question(node.function, parts)) | self._ask(others[0], EXACTLY)
            case other:
                assert_never(other)
        return self._ask_all(node, question and EXACTLY)

    def _note_die(self, node: Call, question: Question | None) -> None:
        if question is None:
            return
        bounds = self.ranges.of(node)
        if all(isinstance(each, Literal) and self.ranges.of(each).whole for each in node.arguments):
            self.dice.written[int(bounds.low), int(bounds.high)].add(question)
        else:
            self.dice.computed.add(bounds[:2])
