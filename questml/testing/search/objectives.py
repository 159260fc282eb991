"""Things to steer toward, and how far a position is from each.

An objective is a check that has not come out both ways, a choice not taken, a part not shown, a divisor that might be
zero, a rule, or an edit.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cached_property, partial

from questml.analysis import Survey, SurveyedStation, survey
from questml.core import operations as ops
from questml.core.program import Program
from questml.engine.clock import stopped_clock
from questml.engine.dice import SeededDice
from questml.engine.position import BEGINNING
from questml.engine.run import Run
from questml.engine.scene import Scene
from questml.expressions import nodes
from questml.expressions.compiling import Compiler
from questml.expressions.nodes import Binary, Expression, Literal
from questml.expressions.operators import COMPARISONS, DIVISIONS
from questml.expressions.values import Fault
from questml.model.quest import Place, Quest
from questml.testing.search.nodes import SearchNode, TurnFinding
from questml.testing.search.player import SearchPlayer
from questml.testing.search.relevance import plain_keys
from questml.walks.heuristics.branch_distance import BranchDistance, branch_distance
from questml.walks.heuristics.path_conditions import (
    Condition,
    PathCondition,
    operations_of,
    own_expressions,
    path_conditions,
)

_STATIONS_AROUND = 300
_FAR = 1000


class Objective:
    """All these conditions, at this station or anywhere. `is_open` tells whether it is still worth a try."""

    def __init__(
        self, station: SurveyedStation | None, conditions: list[Condition], is_open: Callable[[], bool] = lambda: True
    ):
        self.station = station
        self.conditions = conditions
        self.is_open = is_open
        self.sees_marks = False

    @staticmethod
    def of(path: PathCondition, is_open: Callable[[], bool] = lambda: True) -> "Objective":
        objective = Objective(path.where, path.conditions, is_open)
        objective.sees_marks = True
        return objective

    @cached_property
    def gaps(self) -> list[BranchDistance]:
        compiler = Compiler(self.station.chapter.name if self.station else "")
        return [branch_distance(compiler, expression, wanted) for expression, wanted in self.conditions]

    @cached_property
    def keys(self) -> frozenset[str] | None:
        """The variables on which its conditions depend, unless they depend on more."""
        keys = plain_keys(expression for expression, _ in self.conditions)
        return None if keys is None else frozenset(keys)


class DistanceMeasure:
    """Measures how far a position is from an objective: first by its conditions, then by the links to its station."""

    def __init__(self, quest: Quest) -> None:
        self._run = Run(Program.of(quest), BEGINNING, SeededDice(0), stopped_clock)
        self._sources: dict[SurveyedStation, list[SurveyedStation]] = defaultdict(list)
        self._hops: dict[SurveyedStation, dict[Place, int]] = {}
        for station in survey(quest).stations:
            for link in station.links:
                for target in link.targets[:_STATIONS_AROUND]:
                    self._sources[target].append(station)

    def distance(self, objective: Objective, node: SearchNode, gap_before: float | None = None) -> tuple[float, int]:
        """`gap_before` is the first of the two figures at the node before this one, if that is known."""
        scene, goal, keys = node.scene, objective.station, objective.keys
        assert scene
        is_unchanged = keys is not None and keys.isdisjoint(node.memory.changed)
        gap = gap_before if gap_before is not None and is_unchanged else self._gap(objective, scene)
        if goal is None or not node.offers:
            return gap, 0
        hops, offer = self._hops.get(goal) or self._hops_to(goal), node.offers[0]
        if not offer.calls and offer.op.target:
            return gap, hops.get(scene.place, _FAR)
        # Taking an offer may go on in its own station, or return to one that has called.
        ahead = [frame.routine.place for frame in offer.calls] + [scene.place] * (offer.op.target is None)
        return gap, 0 if goal.place in ahead else min([hops.get(place, _FAR) for place in (scene.place, *ahead)])

    def _gap(self, objective: Objective, scene: Scene) -> float:
        run, goal = self._run, objective.station
        run.place, run.last, run.recent, run.older = scene.place, scene.last, scene.recent, scene.older
        if objective.keys is None:
            run.routine = run.program.outside
            if goal and objective.sees_marks:
                run.routine = run.program.routine(goal.chapter, goal.authored)
        try:
            return sum([gap(run) for gap in objective.gaps])
        except Fault:
            return _FAR

    def _hops_to(self, goal: SurveyedStation) -> dict[Place, int]:
        """The links still to follow from each place nearby. The goal has to be entered, even from itself."""
        if goal not in self._hops:
            hops = self._hops[goal] = {}
            waiting = [(goal, 0)]
            for station, count in waiting:
                for source in self._sources[station]:
                    if source.place not in hops and len(hops) < _STATIONS_AROUND:
                        hops[source.place] = count + 1
                        waiting.append((source, count + 1))
        return self._hops[goal]


def objectives_of_rules(player: SearchPlayer) -> Iterator[Objective]:
    found = survey(player.quest)
    for rule in (*player.rules.checks, *player.rules.goals):
        conditions = [(rule.expression, rule.kind in ("never", "reach"))] if rule.expression else []
        station = found.at(min(rule.places)) if rule.station else None
        if rule.station and station is None:
            continue  # No link names its chapter, so there is nothing to steer by.
        if not (conditions or station):
            continue  # The checks on the way to a mark or an ending are objectives anyway.
        if rule.kind == "reach":
            finding = TurnFinding("goal", player.rules.goals.index(rule))
            yield Objective(station, conditions, partial(_lacks, player.best, finding))
        else:
            yield Objective(station, conditions)


def objectives_of_checks(player: SearchPlayer, station: SurveyedStation) -> Iterator[Objective]:
    for op, path in path_conditions(survey(player.quest), station):
        if isinstance(op, ops.BranchOp) and op.traced and (op.check or path.conditions):
            for wanted in (True, False) if op.check else (True,):
                is_open = partial(_lacks, player.events, (id(op.origin), wanted))
                yield Objective.of(path.and_that(op.check, wanted), is_open)
        elif isinstance(op, ops.OfferOp) and op.kind == "plain" and not op.traced:
            yield Objective.of(path, partial(_lacks, player.first, id(op.origin)))
        for each in _below(op):
            if isinstance(each, Binary) and each.operator in DIVISIONS and not isinstance(each.right, Literal):
                yield Objective.of(path.and_that(Binary("=", each.right, Literal(0.0))))


def objectives_of_edits(new: Survey, old: Survey) -> Iterator[Objective]:
    """Each step that only one version has, and the edge of each comparison in it."""
    for station in new.stations:
        before = old.at(station.place)
        if before is None or before.authored == station.authored:
            continue
        for found, one, other in ((new, station, before), (old, before, station)):
            others = {_effect(op) for op in operations_of(new if found is old else old, other)}
            for op, path in path_conditions(found, one):
                if _effect(op) not in others and (where := new.at(path.where.place)):
                    path = path._replace(where=where)
                    yield Objective.of(path.and_that(op.check if isinstance(op, ops.BranchOp) else None))
                    for each in _below(op):
                        if isinstance(each, Binary) and each.operator in COMPARISONS:
                            yield Objective.of(path.and_that(Binary("=", each.left, each.right)))


def _effect(op: ops.Operation) -> object:
    """An operation without its indexes, which any edit above it moves."""
    return type(op), tuple(own_expressions(op))


def _lacks(found: Container[object], wanted: object) -> bool:
    return wanted not in found


def _below(op: ops.Operation) -> Iterator[Expression]:
    return (each for expression in own_expressions(op) for each in nodes.walk(expression))
