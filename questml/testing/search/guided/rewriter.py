"""Meeting a condition late in a game by changing choices that were made long before.

Going on from where play has been cannot do that: by the last chapter the stats are settled. So this takes a way that
comes to the condition, edits it as the planner advises, and plays it again.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Final

from questml.engine.run import Run
from questml.engine.scene import Scene
from questml.expressions.nodes import written_key
from questml.model.steps import Setter
from questml.testing.search.guided.archive import Archive
from questml.testing.search.guided.detours import Detours, WayEdit
from questml.testing.search.guided.distance import DistanceMeasure, Requirement
from questml.testing.search.guided.objectives import Objective
from questml.testing.search.guided.planning import Planner
from questml.testing.search.guided.route import Route
from questml.testing.search.nodes import ROOT, SearchEdge, SearchNode
from questml.testing.search.player import SearchPlayer
from questml.walks.dice import FittingDice
from questml.walks.heuristics.path_conditions import Condition

_SHARE: Final = 2  # Its moves for each one forward, as long as it has an objective that it has not failed at.
_ROUNDS: Final = 6
_SHARE_OF_VARIED_PLANS: Final = 0.4  # These do without a quarter of the edits, so as not to fail alike each time.
_LONGEST_WAY: Final = 3000
_MOST_MOVES_ASTRAY: Final = 8
_GUARDED_TURNS: Final = 4
_GUARD_WEIGHT: Final = 100  # Nothing is gained by meeting a condition that the way no longer comes to.
_GAPS_IN_A_MOVE: Final = 10
# An objective that no values seem to meet waits until the others have failed so often.
_HOPELESS: Final = 8


class Rewriter:
    """It takes the objective first that it has failed at least. The more often that is, the fewer turns it gets."""

    def __init__(self, player: SearchPlayer, archive: Archive, measure: DistanceMeasure) -> None:
        self._player = player
        self._archive = archive
        self._measure = measure
        self._random = player.random
        self._detours = Detours(player, archive)
        self._waiting: list[tuple[int, float, Objective]] = []
        self._ahead: dict[int, list[Objective]] = defaultdict(list)  # By the step that play has not come to yet.
        self._can_be_met: dict[tuple[Condition, ...], bool] = {}
        self._nearest: dict[Objective, SearchNode] = {}
        self.guards: dict[int, Objective] = {}  # What a choice asks for, by its `id()`.
        self._spent = 0
        self._doubted: set[tuple[int, int, tuple[SearchEdge, ...]]] = set()

    def add(self, objectives: Iterable[Objective]) -> None:
        for objective in objectives:
            if objective.conditions and objective.anchor:
                self._ahead[id(objective.anchor)].append(objective)
                if self._first_way(objective):
                    self.note_step(id(objective.anchor))

    def note_step(self, step: int) -> None:
        """Play has come to the step with this `id()`."""
        for objective in self._ahead.pop(step, ()):
            self._queue(objective, 0)

    def is_due(self, moves_forward: int) -> bool:
        """Whether it is its turn, after so many moves of the search that goes forward."""
        while self._waiting and not self._waiting[0][2].is_open():
            self._nearest.pop(heappop(self._waiting)[2], None)
        return bool(self._waiting) and self._spent * (1 + self._waiting[0][0]) < _SHARE * moves_forward

    def run(self) -> SearchNode | None:
        """Work on one objective. Gives the end of the way if that has met it."""
        budget, met = self._player.budget, None
        (failures, _, objective), spent = heappop(self._waiting), budget.spent
        end = (self._nearest.get(objective) if failures % 3 else None) or self._first_way(objective)
        scene = end.scene if end and max(0, self._player.origin.depth) < end.depth <= _LONGEST_WAY else None
        if end and scene and (failures or self._may_be_met(objective, scene)):
            met = self._improve(objective, self._replay(end))
            self._queue(objective, failures + (_HOPELESS if met else 1))
        else:
            self._queue(objective, failures + _HOPELESS)
        self._spent += budget.spent - spent + 1
        return met

    def _queue(self, objective: Objective, failures: int) -> None:
        heappush(self._waiting, (failures, self._random.random(), objective))

    def _first_way(self, objective: Objective) -> SearchNode | None:
        events = self._player.events
        event = events.get((id(objective.anchor), True)) or events.get((id(objective.anchor), False))
        return self._player.first[id(event)] if event else None

    def _may_be_met(self, objective: Objective, scene: Scene) -> bool:
        if (key := tuple(objective.conditions)) not in self._can_be_met:
            planner = Planner(
                self._measure.scope(objective, scene), self._measure.requirements(objective), self._random
            )
            self._can_be_met[key] = planner.can_be_met()
            self._player.budget.spend(planner.work // _GAPS_IN_A_MOVE)
        return self._can_be_met[key]

    def _improve(self, objective: Objective, way: list[SearchNode]) -> SearchNode | None:
        plan: list[WayEdit] = []
        gap = self._gap(objective, way)
        self._doubted.clear()
        for _ in range(_ROUNDS):
            if not gap or self._player.budget.used >= 1 or not (plan := plan or self._plan(objective, way)):
                break
            new = self._follow(way, plan)
            if not (scene := new[-1].scene):
                return new[-1] if len(new) >= len(way) else None
            has_arrived = any(event.node is objective.anchor for event in scene.trace)
            if has_arrived and (after := self._gap(objective, new)) < gap:
                way, gap, plan, self._nearest[objective] = new, after, [], new[-1]
                self._doubted.clear()
            else:
                # Some edit has closed the way, or has had another effect.
                self._doubted.update(edit[:3] for edit in plan)
                plan = self._random.sample(plan, len(plan) // 2)
        return None if gap else way[-1]

    def _plan(self, objective: Objective, way: list[SearchNode]) -> list[WayEdit]:
        self._detours.explore(way)
        guards = self._guards_to_keep(way, self._scope(objective, way))
        # A choice that a plan closes may not be the only way on.
        return self._plan_with(objective, way, guards) or (self._plan_with(objective, way, []) if guards else [])

    def _plan_with(self, objective: Objective, way: list[SearchNode], guards: list[Requirement]) -> list[WayEdit]:
        requirements = [*self._measure.requirements(objective), *guards]
        keys = frozenset(key for each in requirements for key in each.keys)
        edits = [edit for edit in self._detours.edits(way, keys) if edit[:3] not in self._doubted]
        if self._random.random() < _SHARE_OF_VARIED_PLANS:
            edits = self._random.sample(edits, (len(edits) * 3 + 3) // 4)
        planner = Planner(self._scope(objective, way), requirements, self._random)
        plan = planner.plan(edits)
        self._player.budget.spend((planner.work + len(edits) + len(way)) // _GAPS_IN_A_MOVE)
        return plan

    def _guards_to_keep(self, way: Sequence[SearchNode], scope: Run) -> list[Requirement]:
        """What the last choices have asked for, as far as it still holds at the end."""
        steps = [node.last.choice for node in way[-_GUARDED_TURNS:] if node.last]
        guards = [self.guards[step] for step in steps if step in self.guards]
        asked = [each for guard in guards for each in self._measure.requirements(guard)]
        return [Requirement(each.keys, each.parts, _GUARD_WEIGHT) for each in asked if not each.gap(scope)]

    def _scope(self, objective: Objective, way: Sequence[SearchNode]) -> Run:
        """The values at the end of the way, but for those that its last turn set too late to count."""
        before, scene = way[-2].scene, way[-1].scene
        assert before
        assert scene
        late = set(objective.set_on_the_way)
        for node, ran in reversed(scene.trace):
            if ran and isinstance(node, Setter) and (key := written_key(node.name)):
                late.add(key)
            if node is objective.anchor:
                break
        scope = self._measure.scope(objective, scene)
        scope.recent |= {key: before.position.get(key) for key in late}
        return scope

    def _gap(self, objective: Objective, way: Sequence[SearchNode]) -> float:
        scope = self._scope(objective, way)
        return sum([each.gap(scope) for each in self._measure.requirements(objective)])

    def _replay(self, end: SearchNode) -> list[SearchNode]:
        way = [ROOT]
        for edge in end.edges:
            way.append(self._player.turn(way[-1], edge.move, FittingDice(edge.rolls)))
        return way[1 + max(0, self._player.origin.depth) :]

    def _follow(self, way: list[SearchNode], plan: list[WayEdit]) -> list[SearchNode]:
        """Where the next move is not on offer, it tries any until one is."""
        edges: list[SearchEdge] = [node.last for node in way[1:] if node.last]
        for edit in sorted(plan, key=lambda each: each[:2], reverse=True):
            edges[edit.start : edit.stop] = edit.edges
        start = min(edit.start for edit in plan)
        new, route, astray = way[: start + 1], Route(edges[start:]), 0
        while route.moves_left and (node := new[-1]).offers and astray < _MOST_MOVES_ASTRAY:
            edge = route.next_from(node)
            astray = 0 if edge else astray + 1
            move = (edge and node.move_like(edge)) or self._player.any_move(node)
            reached = self._player.turn(node, move, dice := FittingDice(edge.rolls if edge else ()))
            # A roll that did no harm before may end the game now.
            for pick_face in (min, max, self._player.faces.fair) if dice.shown and route.moves_left else ():
                if not reached.offers:
                    reached = self._player.turn(node, move, FittingDice((), pick_face))
            new.append(reached)
        self._archive.note(new[-1])
        return new if len(new) > 1 else way
