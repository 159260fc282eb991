"""Rules as a search checks them at every turn: each is worked out once for the same values, or the same steps."""

from typing import Final, NamedTuple

from questml.engine.scene import Scene
from questml.expressions.values import Value
from questml.testing.search.nodes import SearchNode, TurnFinding
from questml.testing.search.relevance import plain_keys
from questml.walks.blame import blamed_setter, setters_of
from questml.walks.rules import Rule, Rules

_MOST_REMEMBERED: Final = 20_000


class CourseRules(NamedTuple):
    """What holds for all turns that run the same steps: these `findings`, and that these `checks` are to be made."""

    findings: tuple[TurnFinding, ...]
    checks: list[Rule]


class _ValueRule:
    """A rule that depends only on plain variables."""

    def __init__(self, rule: Rule, keys: tuple[str, ...], goal: TurnFinding | None) -> None:
        self.rule = rule
        self.keys = keys
        self.goal = goal
        self.uneventful: set[tuple[Value, ...]] = set()


class RuleWatch:
    """Values are uneventful for a rule if they do not break it or, for a goal, do not meet it."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.blamed: set[tuple[Rule, str]] = set()  # Each broken rule, with where its setter stands if it has one.
        self._culprits: dict[tuple[Rule, tuple[int, ...]], str] = {}  # By the `id()` of the setters that ran.
        goals = {goal: TurnFinding("goal", number) for number, goal in enumerate(rules.goals)}
        self._value_rules = [
            _ValueRule(rule, keys, goals.get(rule))
            for rule in rules.checks + rules.goals
            if rule.expression and rule.kind != "at" and (keys := plain_keys([rule.expression])) is not None
        ]
        self._keys = dict.fromkeys(key for each in self._value_rules for key in each.keys).keys()
        self._uneventful: set[tuple[Value, ...]] = set()
        plain = {each.rule for each in self._value_rules}
        self._other_checks = [rule for rule in rules.checks if rule not in plain]
        self._other_goals = [(found, goal) for goal, found in goals.items() if goal.expression and goal not in plain]
        self._places = [(found, goal) for goal, found in goals.items() if not goal.expression]

    def for_course(self, scene: Scene) -> CourseRules:
        checks = [rule for rule in self._other_checks if _applies(rule, scene)]
        applied = [TurnFinding("applied", str(rule.location)) for rule in checks if rule.kind == "at"]
        return CourseRules((*(finding for finding, goal in self._places if goal.is_reached(scene)), *applied), checks)

    def judge(self, before: SearchNode, node: SearchNode, scene: Scene, course: CourseRules) -> None:
        """Fill in the node's `findings` and what is `broken` there."""
        node.findings, checks = course
        if before.broken or before.meets_goal or not before.scene or not self._keys.isdisjoint(node.memory.changed):
            values = tuple(map(node.memory.values.get, self._keys))
            if values not in self._uneventful:
                self._judge_values(before, node, scene, values)
        for finding, goal in self._other_goals:
            if goal.is_reached(scene):
                node.findings += (finding,)
        for rule in checks:
            if why := rule.complaint(scene):
                self._note_breach(before, node, scene, rule, why)
        if not node.offers and (why := self._rules.unlisted_ending(scene)):
            self._note_breach(before, node, scene, self._rules.endings[0], why)

    def _judge_values(self, before: SearchNode, node: SearchNode, scene: Scene, all_values: tuple[Value, ...]) -> None:
        for each in self._value_rules:
            if (values := tuple(map(node.memory.values.get, each.keys))) in each.uneventful:
                continue
            if each.goal and each.rule.is_reached(scene):
                node.findings, node.meets_goal = (*node.findings, each.goal), True
            elif not each.goal and (why := each.rule.complaint(scene)):
                self._note_breach(before, node, scene, each.rule, why)
            elif len(each.uneventful) < _MOST_REMEMBERED:
                each.uneventful.add(values)
        if not (node.broken or node.meets_goal) and len(self._uneventful) < _MOST_REMEMBERED:
            self._uneventful.add(all_values)

    def _note_breach(self, before: SearchNode, node: SearchNode, scene: Scene, rule: Rule, why: str) -> None:
        """Each setter that breaks a rule is a failure of its own. One that runs while it is broken already is not."""
        node.broken += ((rule, why),)
        if (rule, why) not in before.broken:
            # What breaks an `at` is the arrival.
            culprit = "" if rule.kind == "at" else self._culprit(before, node, scene, rule)
            self.blamed.add((rule, culprit))
            node.findings += (TurnFinding("rule", (str(rule.location), why, culprit)),)

    def _culprit(self, before: SearchNode, node: SearchNode, scene: Scene, rule: Rule) -> str:
        key = (rule, tuple(map(id, setters_of(rule, scene))))
        if key not in self._culprits:
            start, move = before.scene.position if before.scene else None, node.last.move if node.last else None
            setter = blamed_setter(rule, start, move, scene)
            self._culprits[key] = str(setter.location) if setter else ""
        return self._culprits[key]


def _applies(rule: Rule, scene: Scene) -> bool:
    return rule.is_at(scene) if rule.kind == "at" else bool(rule.expression) or rule.is_met(scene)
