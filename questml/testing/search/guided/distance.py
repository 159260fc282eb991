"""How far a position is from an objective."""

from collections import defaultdict
from typing import Final

from questml.analysis import SurveyedStation, survey
from questml.analysis.stations import written_text
from questml.core.program import Program
from questml.core.routine import Routine
from questml.engine.clock import stopped_clock
from questml.engine.dice import SeededDice
from questml.engine.position import BEGINNING
from questml.engine.run import Run
from questml.engine.scene import Scene
from questml.expressions import nodes
from questml.expressions.compiling import Compiler
from questml.expressions.nodes import Binary, Expression, Unary, Variable, Visits
from questml.expressions.values import Fault
from questml.model.quest import Place, Quest
from questml.testing.search.guided.objectives import Objective
from questml.testing.search.nodes import SearchNode
from questml.walks.heuristics.branch_distance import BranchDistance, branch_distance
from questml.walks.heuristics.path_conditions import Condition

_STATIONS_AROUND: Final = 300
_FAR: Final = 1000


class Requirement:
    """What an objective asks of some variables or counts, which have these `keys`."""

    def __init__(self, keys: tuple[str, ...], parts: list[BranchDistance], weight: float = 1.0) -> None:
        self.keys = keys
        self.parts = parts
        self.weight = weight

    def gap(self, run: Run) -> float:
        """0 if it is met."""
        total = 0.0
        try:
            for part in self.parts:
                total += part(run)
        except Fault:
            total = float(_FAR)
        return total * self.weight


class DistanceMeasure:
    """Measures how far a position is from an objective: first by its conditions, then by the links to its station."""

    def __init__(self, quest: Quest) -> None:
        self._run = Run(Program.of(quest), BEGINNING, SeededDice(0), stopped_clock)
        self._sources: dict[SurveyedStation, list[SurveyedStation]] = defaultdict(list)
        self._requirements: dict[Objective, list[Requirement]] = {}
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

    def requirements(self, objective: Objective) -> list[Requirement]:
        if objective not in self._requirements:
            asker = self._routine(objective)
            compiler = Compiler(objective.station.chapter.name if objective.station else "")
            by_keys: dict[tuple[str, ...], list[BranchDistance]] = {}
            for condition in objective.conditions:
                for part, wanted in _parts(*condition):
                    by_keys.setdefault(self._keys_in(part, asker), []).append(branch_distance(compiler, part, wanted))
            self._requirements[objective] = [Requirement(keys, parts) for keys, parts in by_keys.items()]
        return self._requirements[objective]

    def scope(self, objective: Objective, scene: Scene) -> Run:
        """To work out the objective's conditions in, with values that may be changed. It is good until the next."""
        run = self._run
        run.place, run.last, run.recent, run.older = scene.place, scene.last, scene.recent.copy(), scene.older
        if objective.keys is None:
            run.routine = self._routine(objective)
        return run

    def _gap(self, objective: Objective, scene: Scene) -> float:
        run = self.scope(objective, scene)
        return sum([each.gap(run) for each in self.requirements(objective)])

    def _keys_in(self, expression: Expression, asker: Routine) -> tuple[str, ...]:
        keys: set[str | None] = set()
        for node in nodes.walk(expression):
            if isinstance(node, Variable):
                keys.add(node.key)
            elif isinstance(node, Visits) and (written := written_text(node.station)) is not None:
                keys.add(self._run.program.counter(written, asker))
        return tuple(sorted([key for key in keys if key]))

    def _routine(self, objective: Objective) -> Routine:
        """The one whose marks its conditions may name."""
        goal, program = objective.station, self._run.program
        return program.routine(goal.chapter, goal.authored) if goal and objective.sees_marks else program.outside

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


def _parts(expression: Expression, wanted: bool) -> list[Condition]:
    """Conditions that must all be met for this one to be."""
    if isinstance(expression, Unary) and expression.operator == "not":
        return _parts(expression.operand, not wanted)
    if isinstance(expression, Binary) and expression.operator == ("and" if wanted else "or"):
        return _parts(expression.left, wanted) + _parts(expression.right, wanted)
    return [(expression, wanted)]
