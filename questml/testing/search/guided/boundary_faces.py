"""The faces on which a station's checks turn, worked out from the checks themselves."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from questml.analysis import SurveyedStation, survey
from questml.core.operations import SetOp
from questml.core.program import Program
from questml.engine.clock import stopped_clock
from questml.engine.position import Position
from questml.engine.run import Run
from questml.expressions import nodes
from questml.expressions.compiling import Compiler
from questml.expressions.nodes import Binary, Expression, Literal, Variable, dice_in, is_die
from questml.expressions.values import Fault, as_number
from questml.model.quest import Quest
from questml.walks.heuristics.branch_distance import root_of, turning_sides
from questml.walks.heuristics.path_conditions import key_set_by, operations_of, own_expressions, path_conditions, put_in


class _AnyFace:
    """A die that shows one number, whether it has that face or not."""

    state = 0

    def __init__(self, face: int) -> None:
        self._face = face

    def roll(self, low: int, high: int) -> int:
        return self._face


class BoundaryFaces:
    """It looks at comparisons and divisors with one die in them, which may have been stored at another station."""

    def __init__(self, quest: Quest) -> None:
        self._quest = quest
        self._survey = survey(quest)
        self._rolled: dict[str, Expression] = {}
        for station in self._survey.stations:
            for op in operations_of(self._survey, station):
                if isinstance(op, SetOp) and (key := key_set_by(op)) and dice_in(op.value):
                    self._rolled.setdefault(key, op.value)

    def at(self, station: SurveyedStation) -> Iterator[tuple[int, int, int]]:
        """The lowest and highest face of a die, and one that is worth rolling."""
        below = [nodes.walk(each) for op in operations_of(self._survey, station) for each in own_expressions(op)]
        if not any(is_die(each) or (isinstance(each, Variable) and each.key in self._rolled) for each in chain(*below)):
            return
        for op, path in path_conditions(self._survey, station):
            for expression in own_expressions(op):
                for written in nodes.walk(expression):
                    if sides := turning_sides(written):
                        difference = put_in(path.values, Binary("-", *sides))
                        yield from self._faces(station, difference if dice_in(difference) else self._stored(difference))

    def _stored(self, expression: Expression) -> Expression:
        return put_in(self._rolled, expression)

    def _faces(self, station: SurveyedStation, difference: Expression) -> Iterator[tuple[int, int, int]]:
        match [die.arguments for die in dice_in(difference)]:
            case [(Literal(float(low)), Literal(float(high)))]:
                evaluate = Compiler(station.chapter.name).compile(difference).value
                run = partial(Run, Program.of(self._quest), Position(station.place, station.place, {}, {}))
                with suppress(Fault, ZeroDivisionError):
                    face = round(root_of(lambda face: as_number(evaluate(run(_AnyFace(round(face)), stopped_clock)))))
                    if low <= face <= high:
                        yield round(low), round(high), face
