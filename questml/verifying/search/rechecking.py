"""Which rules and screens a scene can give a new answer.

The others come out as at the scene before. Leaving them alone keeps a move from reading their variables, so that what
it does is remembered for many more positions.
"""

from collections.abc import Hashable, Iterable

from questml.core.operations import expressions_in
from questml.core.routine import Routine
from questml.engine.inspection import evaluator
from questml.engine.position import Position
from questml.engine.scene import Scene
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Expression, Literal, is_station_name
from questml.model.quest import Place
from questml.verifying.reduction.facts import TRUTH
from questml.verifying.reduction.liveness import Liveness
from questml.verifying.search.memory import BitSlots, PackedMemory
from questml.walks.rules import Rule, Rules

_ALL_FACTS = -1


class Rechecks:
    def __init__(self, liveness: Liveness, slots: BitSlots) -> None:
        self._liveness = liveness
        self._slots = slots
        self._rules = rules = liveness.focus.rules
        outside = liveness.graph.program.outside
        # Those that ask the same of every scene, with the facts that they depend on.
        self._general = {
            rule: liveness.reader.read(rule.expression, TRUTH, outside, rule.location)
            for rule in rules
            if rule.expression and rule.kind != "at"
        }
        self._screens_ask_station = any(
            is_station_name(node)
            for entrance, block in liveness.graph.blocks.items()
            if entrance.context.visit.host is outside
            for at in block.indexes
            for expression in expressions_in(entrance.routine.code[at])
            for node in nodes.walk(expression)
        )
        self._views: dict[Place, tuple[Hashable, ...]] = {}
        self._due: dict[Hashable, tuple[Rules, list[Routine]]] = {}

    def view(self, place: Place) -> tuple[Hashable, ...]:
        """What each general rule, and at last the screens, can tell of a place."""
        if place not in self._views:
            of_screens = self._screens(place) and (place if self._screens_ask_station else place.chapter)
            self._views[place] = (*(self._view_of(rule, place) for rule in self._general), of_screens or None)
        return self._views[place]

    def due(self, scene: Scene, before: Place | None, counted: Iterable[str]) -> tuple[Rules, list[Routine]]:
        """For a turn that began at a place with the view of `before`, on a PackedMemory with these keys changed."""
        changed = self._liveness.last
        for key in (*scene.recent, *counted):
            if slot := self._slots[key]:
                changed |= slot.facts
        if before is None or not isinstance(scene.older, PackedMemory):
            changed, before = _ALL_FACTS, None
        if (due := self._due.get(case := (changed, before, scene.place))) is None:
            due = self._due[case] = self._work_out(*case)
        return due

    def _work_out(self, changed: int, before: Place | None, place: Place) -> tuple[Rules, list[Routine]]:
        graph, now = self._liveness.graph, self.view(place)
        is_new = [before is None or self.view(before)[at] != each for at, each in enumerate(now)]
        settled = [
            rule for at, (rule, facts) in enumerate(self._general.items()) if not (is_new[at] or facts & changed)
        ]
        entrances = graph.screens(graph.program.quest.chapter_or_main(place.chapter))
        screens = [each.routine for each in entrances if is_new[-1] or self._liveness.live.get(each, changed) & changed]
        return Rules(rule for rule in self._rules if rule not in settled), screens

    def _screens(self, place: Place) -> bool:
        graph = self._liveness.graph
        return bool(graph.screens(graph.program.quest.chapter_or_main(place.chapter)))

    def _view_of(self, rule: Rule, place: Place) -> Hashable:
        """Mostly a rule only asks whether the station is a certain one."""
        below: Iterable[Expression] = list(nodes.walk(rule.expression)) if rule.expression else ()
        tests = [node for node in below if isinstance(node, Binary) and _tests_station(node)]
        if len(tests) < sum(map(is_station_name, below)):
            return place
        quest = self._liveness.survey.quest
        return tuple(evaluator(quest, test)(Position(place, None, {})) for test in tests)


def _tests_station(node: Binary) -> bool:
    return node.operator in ("=", "<>") and is_station_name(node.left) and isinstance(node.right, Literal)
