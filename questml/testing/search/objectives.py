"""Things to steer toward, and how far a position is from each.

An aim is a check that has not come out both ways, a divisor that might be zero, a rule, or an edit.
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
from questml.testing.search.player import Mark, SearchPlayer
from questml.walks.heuristics.branch_distance import BranchDistance, branch_distance
from questml.walks.heuristics.path_conditions import Condition, needs_of

_SITES_AROUND = 300
_FAR = 1000


class Objective:
    """All these conditions, at this site or anywhere. `is_open` tells whether it is still worth a try."""

    def __init__(
        self, site: SurveyedStation | None, conditions: list[Condition], is_open: Callable[[], bool] = lambda: True
    ):
        self.site = site
        self.conditions = conditions
        self.is_open = is_open

    @cached_property
    def gaps(self) -> list[BranchDistance]:
        compiler = Compiler(self.site.chapter.name if self.site else "")
        return [branch_distance(compiler, expression, wanted) for expression, wanted in self.conditions]


class DistanceMeasure:
    """Measures how far a position is from an aim: first by its conditions, then by the links to its site."""

    def __init__(self, quest: Quest) -> None:
        self._quest = quest
        self._dice = SeededDice(0)
        self._sources: dict[SurveyedStation, list[SurveyedStation]] = defaultdict(list)
        self._hops: dict[SurveyedStation, dict[Place, int]] = {}
        for site in survey(quest).stations:
            for link in site.links:
                for target in link.targets[:_SITES_AROUND]:
                    self._sources[target].append(site)

    def distance(self, aim: Objective, position: Position) -> tuple[float, int]:
        run = Run(Program.of(self._quest), position, self._dice, stopped_clock)
        try:
            gap = sum([gap(run) for gap in aim.gaps])
        except Fault:
            gap = _FAR
        return gap, self._hops_to(aim.site).get(position.place, _FAR) if aim.site else 0

    def _hops_to(self, goal: SurveyedStation) -> dict[Place, int]:
        """The links still to follow from each place nearby. The goal has to be entered, even from itself."""
        if goal not in self._hops:
            hops = self._hops[goal] = {}
            waiting = [(goal, 0)]
            for site, count in waiting:
                for source in self._sources[site]:
                    if source.place not in hops and len(hops) < _SITES_AROUND:
                        hops[source.place] = count + 1
                        waiting.append((source, count + 1))
        return self._hops[goal]


def aims_of_rules(player: SearchPlayer) -> Iterator[Objective]:
    found = survey(player.quest)
    for rule in (*player.rules.checks, *player.rules.goals):
        conditions = [(rule.expression, rule.kind in ("never", "reach"))] if rule.expression else []
        site = found.at(min(rule.places)) if rule.station else None
        if rule.station and site is None:
            continue  # No link names its chapter, so there is nothing to steer by.
        if rule.kind == "reach":
            mark = Mark("goal", player.rules.goals.index(rule))
            yield Objective(site, conditions, partial(_lacks, player.best, mark))
        else:
            yield Objective(site, conditions)


def aims_of_checks(player: SearchPlayer, site: SurveyedStation) -> Iterator[Objective]:
    for need in needs_of(survey(player.quest), site):
        for wanted in (True, False) if need.check else ():
            is_open = partial(_lacks, player.events, (id(need.node), wanted))
            yield Objective(need.where, need.and_that(need.check, wanted), is_open)
        for each in _below(need.node):
            if isinstance(each, Binary) and each.operator in DIVISIONS and not isinstance(each.right, Literal):
                yield Objective(need.where, need.and_that(Binary("=", each.right, Literal(0.0))))


def aims_of_edits(new: Survey, old: Survey) -> Iterator[Objective]:
    """Each step that only one version has, and the edge of each comparison in it."""
    for site in new.stations:
        before = old.at(site.place)
        if before is None or before.authored == site.authored:
            continue
        for found, one, other in ((new, site, before), (old, before, site)):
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
