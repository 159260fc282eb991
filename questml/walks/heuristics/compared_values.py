"""What one expression tells about the answer to an input: which texts and numbers would make it turn."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, pairwise

from questml.analysis import survey
from questml.analysis.stations import written_text
from questml.engine.inspection import evaluator
from questml.engine.position import Position
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Call, Expression, Literal, Template, Variable
from questml.expressions.operators import COMPARISONS
from questml.expressions.values import Fault, Value, as_number, as_text, is_true, spelt_number
from questml.model.quest import Quest
from questml.walks.heuristics.branch_distance import root_of, turning_sides

_MOST_FILLINGS = 60
_COUNTED = [*(half / 2 for half in range(200)), *map(float, range(100, 10_000))]
# For a whole quest, as a check that never turns is counted through to the end.
_MOST_COUNTED = 100_000

# What an answer might be at a position, given the key under which it will be stored.
AnswerSource = Callable[[Position, str], list[str]]


class ComparedValues:
    """Reads the expressions of one quest."""

    def __init__(self, quest: Quest) -> None:
        self._quest = quest
        self._counts_left = _MOST_COUNTED

    def of_form(self, key: str, holders: set[str], form: Expression) -> list[AnswerSource]:
        """A form is an expression as it is written, or with what its variables were set to put in.

        The answer is stored under `key`, and `holders` has that and the keys to which setters pass it on.
        """
        return [
            *self._compared(form, holders),
            *([self._turning_points(form)] if _is_arithmetic_riddle(form, key) else ()),
        ]

    def _compared(self, expression: Expression, holders: set[str]) -> Iterator[AnswerSource]:
        words = []
        for node in nodes.walk(expression):
            match node:
                case Call(_, (whole, part)) if node.row.searches:
                    yield from self._either_way(whole, part, holders)
                    words += [as_text(part.value)] if isinstance(part, Literal) and reads(whole, holders) else []
                case Variable(Template() as name) if reads(name, holders):
                    yield fitting(name, list(survey(self._quest).names))
                case _ if sides := turning_sides(node):
                    yield from self._either_way(*sides, holders)
        if len(words) > 1:
            pairs = [f"{one} {other}" for one, other in combinations(words[:6], 2)]
            yield _fixed([" ".join(words), *pairs])

    def _either_way(self, one: Expression, other: Expression, holders: set[str]) -> Iterator[AnswerSource]:
        for typed, wanted in ((one, other), (other, one)):
            if reads(typed, holders):
                yield self._equal_to(typed, wanted)

    def _equal_to(self, typed: Expression, wanted: Expression) -> AnswerSource:
        evaluate, aim = evaluator(self._quest, typed), evaluator(self._quest, wanted)

        def source(position: Position, key: str) -> list[str]:
            text = as_text(aim(position))
            number = spelt_number(text) if len(text) < 20 else None
            if number is None:
                return [text, *_fillings(typed, [text]), *(text.split() if " " in text else ())]

            def gap(answer: float) -> float:
                answered = _answered(position, key, answer)
                return as_number(evaluate(answered)) - as_number(aim(answered))

            numbers = [number]
            with suppress(Fault, ZeroDivisionError):
                numbers.insert(0, root_of(gap))
            return [*(as_text(each + step) for each in numbers for step in (0, -1, 1)), text]

        return source

    def _turning_points(self, check: Expression) -> AnswerSource:
        """The first numbers that change the outcome of a check. They are found once, by counting up."""
        evaluate, found = evaluator(self._quest, check), dict[str, list[str]]()

        def outcomes(position: Position, key: str) -> Iterator[tuple[float, bool]]:
            for number in _COUNTED[: self._counts_left]:
                self._counts_left -= 1
                with suppress(Fault):
                    yield number, is_true(evaluate(_answered(position, key, number)))

        def source(position: Position, key: str) -> list[str]:
            if key not in found:
                turns = (now for before, now in pairwise(outcomes(position, key)) if before[1] != now[1])
                found[key] = [as_text(number) for number, _ in islice(turns, 2)]
            return found[key]

        return source


def _answered(position: Position, key: str, number: float) -> Position:
    memory: dict[str, Value] = {**position.recent, key: number}
    return Position(position.place, position.last, memory, position.older)


def _is_arithmetic_riddle(expression: Expression, key: str) -> bool:
    """A check whose answers may lie between its constants, or far from them: it has remainders, or a range."""
    below = [node for node in nodes.walk(expression) if isinstance(node, Binary) and reads(node, {key})]
    operators = [node.operator for node in below]
    has_range = sum(operator in ("<", ">") for operator in operators) > 1
    return has_range or bool({"mod", "\\"} & {*operators} and {*COMPARISONS} & {*operators})


def fitting(template: Expression, results: list[str]) -> AnswerSource:
    """The answers that make a template, such as a target, give one of these results."""
    return _fixed(_fillings(template, results))


def _fixed(answers: list[str]) -> AnswerSource:
    return lambda position, key: answers


def reads(expression: Expression, keys: set[str]) -> bool:
    return any(isinstance(node, Variable) and node.key in (None, *keys) for node in nodes.walk(expression))


def _fillings(template: Expression, results: list[str]) -> list[str]:
    """What would have to stand between the written ends of a template, for it to give each of these results."""
    parts = _parts(template)
    start, end = ((written_text(part) or "").lower() for part in (parts[0], parts[-1]))
    matching = (result for result in results if result.lower().startswith(start) and result.lower().endswith(end))
    return [result[len(start) : len(result) - len(end)] for result in matching][:_MOST_FILLINGS]


def _parts(text: Expression) -> Sequence[Expression]:
    if isinstance(text, Binary) and text.operator == "&":
        return [*_parts(text.left), *_parts(text.right)]
    return text.parts if isinstance(text, Template) else (text,)
