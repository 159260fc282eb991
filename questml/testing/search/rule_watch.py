"""Rules as a search checks them at every turn: each is worked out once for the same values, or the same steps."""

from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from questml.engine.position import Memory
from questml.engine.scene import Scene
from questml.testing.search.nodes import SearchNode, TurnFinding
from questml.testing.search.relevance import plain_keys
from questml.walks.judging import blamed_setter
from questml.walks.rules import Rule, Rules

_MOST_REMEMBERED = 20_000

Verdict = TypeVar("Verdict")


class _Remembered(Generic[Verdict]):
    """What a rule says of a scene, by the values of its variables. Without `keys`, it depends on more than those."""

    def __init__(self, rule: Rule, judge: Callable[[Scene], Verdict]) -> None:
        self.rule = rule
        self.keys = plain_keys([rule.expression]) if rule.expression and rule.kind != "at" else None
        self._judge = judge
        self._known: dict[tuple[object, ...], Verdict] = {}

    def at(self, scene: Scene, memory: Memory) -> Verdict:
        if self.keys is None:
            return self._judge(scene)
        values = tuple(map(memory.get, self.keys))
        if values not in self._known:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            self._known[values] = self._judge(scene)
        return self._known[values]


class CourseRules(NamedTuple):
    """What holds for all turns that run the same steps: these `findings`, and that only these `checks` can break."""

    findings: tuple[TurnFinding, ...]
    checks: list[_Remembered[str | None]]


class RuleWatch:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._checks = [_Remembered(rule, rule.complaint) for rule in rules.checks]
        goals = [(TurnFinding("goal", number), goal) for number, goal in enumerate(rules.goals)]
        self._places = [(finding, goal) for finding, goal in goals if not goal.expression]
        self._values = [(finding, _Remembered(goal, goal.is_reached)) for finding, goal in goals if goal.expression]

    def for_course(self, scene: Scene) -> CourseRules:
        applies = partial(_applies, scene)
        checks = [check for check in self._checks if applies(check.rule)]
        applied = [TurnFinding("applied", str(check.rule.location)) for check in checks if check.rule.kind == "at"]
        return CourseRules((*(finding for finding, goal in self._places if goal.is_reached(scene)), *applied), checks)

    def judge(self, before: SearchNode, node: SearchNode, scene: Scene, course: CourseRules) -> None:
        """Fill in the node's `findings` and what is `broken` there."""
        node.findings, checks = course
        memory = node.memory.values
        for finding, goal in self._values:
            if goal.at(scene, memory):
                node.findings += (finding,)
        for check in checks:
            if why := check.at(scene, memory):
                _note_breach(before, node, scene, check.rule, why)
        if not node.offers:
            for rule, why in self._rules.broken_at(scene):
                if rule.kind == "ending":
                    _note_breach(before, node, scene, rule, why)


def _applies(scene: Scene, rule: Rule) -> bool:
    return rule.is_at(scene) if rule.kind == "at" else bool(rule.expression) or rule.is_met(scene)


def _note_breach(before: SearchNode, node: SearchNode, scene: Scene, rule: Rule, why: str) -> None:
    """Each setter that breaks a rule is a failure of its own. One that runs while it is broken already is not."""
    node.broken += ((rule, why),)
    if (rule, why) not in before.broken:
        setter = blamed_setter(rule, scene)
        node.findings += (TurnFinding("rule", (str(rule.location), why, setter and str(setter.location))),)
