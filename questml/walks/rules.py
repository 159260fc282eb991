"""Rules: what a writer says must hold in a quest, read from a file or from flags, and checked at a scene."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from questml.analysis import survey
from questml.diagnostics import Diagnostic, Location, ReadError, Source, did_you_mean
from questml.engine.inspection import evaluator
from questml.engine.position import Position
from questml.engine.scene import Scene
from questml.expressions import nodes
from questml.expressions.nodes import Expression
from questml.expressions.values import Fault, Value, is_true, name_key
from questml.files.belonging import rules_file
from questml.files.source import read_source
from questml.model.quest import Place, Quest
from questml.model.steps import Pattern, Station
from questml.walks.conditions import find_station, read_condition
from questml.walks.keyword_lines import COMMENT, Words, keyword_lines

VERSION = 1
EXAMPLES = {
    "always": "always [gold] >= 0",
    "never": "never [dead] and [married]",
    "at": "at vault: [has key]",
    "reach": "reach vault",
    "ending": "ending escape",
}
# Two slashes that no quote follows, so that they are not in a text.
_NOTE = re.compile(r"""\s(//)[^'"‘’“”]*$""")


@dataclass(frozen=True, eq=False)
class Rule:
    """One rule. `kind` is a key of EXAMPLES, and `text` is its expression or station as written.

    `always` has an `expression`; `at` has that and one place; `never` and `reach` have either; `ending` has places.
    """

    kind: str
    text: str
    location: Location
    expression: Expression | None = None
    evaluate: Callable[[Position], Value] | None = None
    places: frozenset[Place] = frozenset()
    station: Station | None = None
    in_named_file: bool = False

    def is_met(self, scene: Scene) -> bool:
        """Whether its expression is true or, if it has none, its station ran. May raise Fault.

        Only a traced scene tells of a station that was included, or left by a jump.
        """
        if self.evaluate:
            return is_true(self.evaluate(scene.position))
        return scene.position.place in self.places or any(event.node is self.station for event in scene.trace)

    def is_reached(self, scene: Scene) -> bool:
        """Whether this `reach` is met at a scene. One that cannot be worked out there is not."""
        try:
            return self.is_met(scene)
        except Fault:
            return False

    def complaint(self, scene: Scene) -> str | None:
        """Why this `always`, `never` or `at` is broken at a scene, if it is."""
        if self.kind == "at" and scene.position.place not in self.places:
            return None
        try:
            if self.is_met(scene) != (self.kind == "never"):
                return None
        except Fault as fault:
            return f"`{self.text}` cannot be worked out: {fault}"
        if self.expression is None:
            return f'"{self.text}" is reached, and never should be'
        if self.kind == "never":
            return f"`{self.text}` is true, and never should be"
        return f'`{self.text}` is false at "{scene.station}"' if self.kind == "at" else f"`{self.text}` is false"

    @property
    def is_flag(self) -> bool:
        return self.location.source.path is None

    @property
    def is_lasting(self) -> bool:
        """Whether the next run has it without being told, unlike one from a flag or from `--rules`."""
        return not (self.is_flag or self.in_named_file)

    @property
    def variables(self) -> list[str]:
        """The keys of the variables that it names outright."""
        below = nodes.walk(self.expression) if self.expression else ()
        return list(dict.fromkeys(node.key for node in below if isinstance(node, nodes.Variable) and node.key))


class Rules(Sequence[Rule]):
    """All the rules of a quest. `goals` are the `reach` rules, which no single scene can break."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules = tuple(rules)
        self.checks = [rule for rule in self._rules if rule.kind in ("always", "never", "at")]
        self.goals = [rule for rule in self._rules if rule.kind == "reach"]
        self._endings = [rule for rule in self._rules if rule.kind == "ending"]
        self.endings = frozenset(place for rule in self._endings for place in rule.places)

    def __len__(self) -> int:
        return len(self._rules)

    def __getitem__(self, index: int) -> Rule:  # type: ignore[override]
        return self._rules[index]

    def broken_at(self, scene: Scene) -> list[tuple[Rule, str]]:
        """Each rule that the scene breaks, with the message. Two breaches with one message are the same failure."""
        broken = [(rule, complaint) for rule in self.checks if (complaint := rule.complaint(scene))]
        if self.endings and not scene.choices and scene.position.place not in self.endings:
            cure = "give it a choice, or add it to the endings"
            broken.append((self._endings[0], f'the game ends at "{scene.station}", which is no ending; {cure}'))
        return broken


def gather_rules(quest: Quest, file: Path | None = None, flags: Iterable[tuple[str, str]] = ()) -> Rules:
    """The rules of `file`, or else of the one beside the quest, and of flags by kind and text. Raises ReadError."""
    if file:
        rules = [replace(rule, in_named_file=True) for rule in read_rules(quest, read_source(file))]
    elif own := quest.main.source.path and rules_file(quest.main.source.path):
        rules = read_rules(quest, read_source(own, str(Path(quest.main.source.name).with_name(own.name))))
    else:
        rules = []
    return Rules([*rules, *(parse_rule(quest, kind, text) for kind, text in flags)])


def read_rules(quest: Quest, source: Source) -> list[Rule]:
    """Raises ReadError, with all the faults of the file."""
    rules, faults = [], list[Diagnostic]()
    for keyword, rest in keyword_lines(source, "rules", VERSION):
        try:
            if keyword.text in EXAMPLES:
                rules.append(rule_of(quest, keyword.text, rest))
            elif keyword.text != COMMENT:
                cure = did_you_mean(keyword.text, EXAMPLES) or f', as in "{EXAMPLES["always"]}"'
                raise ReadError(f"a rule starts with always, never, at, reach or ending{cure}", keyword.location)
        except ReadError as error:
            faults += error.diagnostics
    if faults:
        raise ReadError.of(faults)
    return rules


def parse_rule(quest: Quest, kind: str, text: str, name: str | None = None) -> Rule:
    """The rule that the flag `--KIND TEXT` gives; errors call it `name`, or that flag. Raises ReadError."""
    line = text.replace("\n", " ")
    return rule_of(quest, kind, Words(line, Location(Source(line, name or f"--{kind}"))).after(0))


def condition_rule(quest: Quest, kind: str, words: Words) -> Rule:
    expression = read_condition(quest, words)
    return Rule(kind, words.text, words.location, expression, evaluator(quest, expression))


def rule_of(quest: Quest, kind: str, words: Words) -> Rule:
    if not words.text:
        raise ReadError(f'this rule is not finished; write it as in "{EXAMPLES[kind]}"', words.location)
    if (note := _NOTE.search(words.text)) and not quest.resolve(words.text, quest.main):
        raise ReadError("a note takes a line of its own; move it above the rule", words.after(note.start(1)).location)
    if kind == "at":
        return _at_rule(quest, words)
    if kind == "ending":
        return Rule(kind, words.text, words.location, places=frozenset(_ending_places(quest, words)))
    is_expression = any(mark in words.text for mark in "[{<>=") and not quest.resolve(words.text, quest.main)
    if kind == "always" or is_expression:
        return condition_rule(quest, kind, words)
    place, station = find_station(quest, words)
    return Rule(kind, words.text, words.location, places=frozenset([place]), station=station)


def _at_rule(quest: Quest, words: Words) -> Rule:
    # An id may hold colons itself, as `cellar:start` does.
    text = words.text
    colons = [at for at, character in enumerate(text) if character == ":"]
    if not colons:
        raise ReadError(f'a colon belongs after the station, as in "{EXAMPLES["at"]}"', words.location)
    fitting = [at for at in colons if quest.resolve(text[:at].strip(), quest.main)]
    colon = fitting[-1] if fitting else next((at for at in colons if text[at + 1 : at + 2] == " "), colons[0])
    place, station = find_station(quest, Words(text[:colon].strip(), words.location))
    rule = condition_rule(quest, "at", words.after(colon + 1))
    return Rule("at", rule.text, words.location, rule.expression, rule.evaluate, frozenset([place]), station)


def _ending_places(quest: Quest, words: Words) -> Iterator[Place]:
    is_station = quest.resolve(words.text, quest.main)
    if not is_station and "," in words.text and quest.resolve(first := words.text.split(",")[0].strip(), quest.main):
        raise ReadError(f'each ending takes a rule of its own, as in "ending {first}"', words.location)
    if is_station or "*" not in words.text:
        yield find_station(quest, words)[0]
        return
    pattern = Pattern(words.location, None, name_key(words.text))
    matching = [station.place for station in survey(quest).stations if pattern.matches(name_key(str(station.place)))]
    if not matching:
        raise ReadError(f'no station fits "{words.text}"; a * may stand at either end of an id', words.location)
    yield from matching
