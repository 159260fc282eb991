"""Things to steer toward, and how far a position is from each.

An objective is a check that has not come out both ways, a divisor that might be zero, a rule, or an edit.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cached_property, partial

from questml.analysis import Survey, SurveyedStation, survey
from questml.core.program import Program
from questml.engine.clock import stopped_clock
from questml.engine.dice import SeededDice
from questml.engine.position import Position
from questml.engine.run import Run
from questml.expressions import nodes
from questml.expressions.compiling import Compiler
from questml.expressions.nodes import Binary, Expression, Literal
from questml.expressions.operators import COMPARISONS, DIVISIONS
from questml.expressions.values import Fault
from questml.model.quest import Place, Quest
from questml.model.steps import Node, expressions_of
from questml.testing.search.player import SearchPlayer, TurnFinding
from questml.walks.heuristics.branch_distance import BranchDistance, branch_distance
from questml.walks.heuristics.path_conditions import Condition, needs_of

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

    @cached_property
    def gaps(self) -> list[BranchDistance]:
        compiler = Compiler(self.station.chapter.name if self.station else "")
        return [branch_distance(compiler, expression, wanted) for expression, wanted in self.conditions]


class DistanceMeasure:
    """Measures how far a position is from an objective: first by its conditions, then by the links to its station."""

    def __init__(self, quest: Quest) -> None:
        self._quest = quest
        self._dice = SeededDice(0)
        self._sources: dict[SurveyedStation, list[SurveyedStation]] = defaultdict(list)
        self._hops: dict[SurveyedStation, dict[Place, int]] = {}
        for station in survey(quest).stations:
            for link in station.links:
                for target in link.targets[:_STATIONS_AROUND]:
                    self._sources[target].append(station)

    def distance(self, objective: Objective, position: Position) -> tuple[float, int]:
        run = Run(Program.of(self._quest), position, self._dice, stopped_clock)
        try:
            gap = sum([gap(run) for gap in objective.gaps])
        except Fault:
            gap = _FAR
        return gap, self._hops_to(objective.station).get(position.place, _FAR) if objective.station else 0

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
        if rule.kind == "reach":
            finding = TurnFinding("goal", player.rules.goals.index(rule))
            yield Objective(station, conditions, partial(_lacks, player.best, finding))
        else:
            yield Objective(station, conditions)


def objectives_of_checks(player: SearchPlayer, station: SurveyedStation) -> Iterator[Objective]:
    for need in needs_of(survey(player.quest), station):
        for wanted in (True, False) if need.check else ():
            is_open = partial(_lacks, player.events, (id(need.node), wanted))
            yield Objective(need.where, need.and_that(need.check, wanted), is_open)
        for each in _below(need.node):
            if isinstance(each, Binary) and each.operator in DIVISIONS and not isinstance(each.right, Literal):
                yield Objective(need.where, need.and_that(Binary("=", each.right, Literal(0.0))))


def objectives_of_edits(new: Survey, old: Survey) -> Iterator[Objective]:
    """Each step that only one version has, and the edge of each comparison in it."""
    for station in new.stations:
        before = old.at(station.place)
        if before is None or before.authored == station.authored:
            continue
        for found, one, other in ((new, station, before), (old, before, station)):
            others = set(other.nodes)
            for need in needs_of(found, one):
                if need.node not in others and (where := new.at(need.where.place)):
                    yield Objective(where, need.and_that(need.check))
                    for each in _below(need.node):
                        if isinstance(each, Binary) and each.operator in COMPARISONS:
                            yield Objective(where, need.and_that(Binary("=", each.left, each.right)))


def _lacks(found: Container[object], wanted: object) -> bool:
    return wanted not in found


def _below(node: Node) -> Iterator[Expression]:
    return (each for expression in expressions_of(node) for each in nodes.walk(expression))
