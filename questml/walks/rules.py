"""Rules: what a writer says must hold in a quest, read from a file or from flags, and checked at a scene."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from questml.analysis import survey
from questml.analysis.values.possible_strings import outline
from questml.analysis.values.shapes import fits, is_exact
from questml.core.program import Program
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
from questml.model.steps import Mark, Station, fits_pattern
from questml.walks.endings import end_operations
from questml.walks.notation.conditions import find_station, read_condition
from questml.walks.notation.keyword_lines import COMMENT, Words, keyword_lines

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

    `always` has an `expression`; `at` has that and a `target`; `never` and `reach` have either; `ending` has a target.
    A target, as written, stands for `places`, of which `station` is the only one, for a `mark`, or for the endings
    whose titles fit the pattern `title`.
    """

    kind: str
    text: str
    location: Location
    expression: Expression | None = None
    evaluate: Callable[[Position], Value] | None = None
    places: frozenset[Place] = frozenset()
    station: Station | None = None
    mark: Mark | None = None
    title: str = ""
    target: str = ""
    in_named_file: bool = False

    def is_at(self, scene: Scene) -> bool:
        """Whether the scene is shown at its station or its ending, or after a traced turn that came by its mark."""
        if scene.place in self.places or (self.mark and any(event.node is self.mark for event in scene.trace)):
            return True
        return bool(self.title and scene.ending and fits_pattern(self.title, name_key(scene.ending)))

    def is_met(self, scene: Scene) -> bool:
        """Whether its expression is true or, if it has none, its station ran. May raise Fault.

        Only a traced scene tells of a station that was included, or left by a jump.
        """
        if self.evaluate:
            return is_true(self.evaluate(scene.position))
        return self.is_at(scene) or any(event.node is self.station for event in scene.trace)

    def is_reached(self, scene: Scene) -> bool:
        """Whether this `reach` is met at a scene. One that cannot be worked out there is not."""
        try:
            return self.is_met(scene)
        except Fault:
            return False

    def complaint(self, scene: Scene) -> str | None:
        """Why this `always`, `never` or `at` is broken at a scene, if it is."""
        if self.kind == "at" and not self.is_at(scene):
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
        self.endings = [rule for rule in self._rules if rule.kind == "ending"]

    def __len__(self) -> int:
        return len(self._rules)

    def __getitem__(self, index: int) -> Rule:  # type: ignore[override]
        return self._rules[index]

    def broken_at(self, scene: Scene) -> list[tuple[Rule, str]]:
        """Each rule that the scene breaks, with the message. Two breaches with one message are the same failure."""
        broken = [(rule, complaint) for rule in self.checks if (complaint := rule.complaint(scene))]
        return [*broken, (self.endings[0], message)] if (message := self.unlisted_ending(scene)) else broken

    def unlisted_ending(self, scene: Scene) -> str | None:
        """The message, if the game ends here although there are `ending` rules and none of them fits."""
        if not self.endings or scene.choices or any(rule.is_at(scene) for rule in self.endings):
            return None
        if scene.ending:
            return f'the game ends with "{scene.ending}", which no rule lists; add it to the endings'
        return f'the game ends at "{scene.station}", which is no ending; give it a choice, or add it to the endings'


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
    if (note := _NOTE.search(words.text)) and not _is_target(quest, words.text):
        raise ReadError("a note takes a line of its own; move it above the rule", words.after(note.start(1)).location)
    if kind == "at":
        return _at_rule(quest, words)
    if kind == "ending":
        return _ending_rule(quest, words)
    is_expression = any(sign in words.text for sign in "[{<>=") and not _is_target(quest, words.text)
    if kind == "always" or is_expression:
        return condition_rule(quest, kind, words)
    return _target_rule(quest, kind, words)


def _titles(quest: Quest) -> list[str]:
    """The shape of each ending's title."""
    return [shape for op in end_operations(quest) if (shape := outline(op.title).strip())]


def _is_target(quest: Quest, text: str) -> bool:
    """A title with placeholders does not count, as it might fit an expression too."""
    return bool(quest.resolve(text, quest.main)) or name_key(text) in map(name_key, filter(is_exact, _titles(quest)))


def _target_rule(quest: Quest, kind: str, words: Words) -> Rule:
    """Words that name both a station and a title match either."""
    key, found = name_key(words.text), quest.resolve(words.text, quest.main)
    is_title = any(fits(name_key(shape), key) for shape in _titles(quest))
    rule = Rule(kind, words.text, words.location, title=key if is_title else "", target=words.text)
    if found and found.mark:
        routine = Program.of(quest).routine(found.chapter, found.station)
        return replace(rule, mark=routine.mark_from(routine.marks[name_key(found.mark.id)]))
    if not found and is_title:
        return rule
    if not found and (cure := _mark_or_title_meant(quest, words.text)):
        raise ReadError(f'there is no station, mark or ending "{words.text}"{cure}', words.location)
    place, station = find_station(quest, words)
    return replace(rule, places=frozenset([place]), station=station)


def _mark_or_title_meant(quest: Quest, text: str) -> str:
    for each in survey(quest).stations:
        if name_key(text) in each.chapter.marks_in(each.authored):
            return f'; name a mark with its station, as in "{each.place}.{text}"'
    return did_you_mean(text, list(filter(is_exact, _titles(quest))))


def _at_rule(quest: Quest, words: Words) -> Rule:
    # An id may hold colons itself, as `cellar:start` does.
    text = words.text
    colons = [at for at, character in enumerate(text) if character == ":"]
    if not colons:
        raise ReadError(f'a colon belongs after the station, as in "{EXAMPLES["at"]}"', words.location)
    fitting = [at for at in colons if _is_target(quest, text[:at].strip())]
    colon = fitting[-1] if fitting else next((at for at in colons if text[at + 1 : at + 2] == " "), colons[0])
    rule = _target_rule(quest, "at", Words(text[:colon].strip(), words.location))
    check = condition_rule(quest, "at", words.after(colon + 1))
    return replace(rule, text=check.text, expression=check.expression, evaluate=check.evaluate)


def _ending_rule(quest: Quest, words: Words) -> Rule:
    is_target = _is_target(quest, words.text)
    if not is_target and "," in words.text and _is_target(quest, first := words.text.split(",")[0].strip()):
        raise ReadError(f'each ending takes a rule of its own, as in "ending {first}"', words.location)
    if is_target or "*" not in words.text:
        return replace(_target_rule(quest, "ending", words), station=None)
    pattern = name_key(words.text)
    places = [each.place for each in survey(quest).stations if fits_pattern(pattern, name_key(str(each.place)))]
    if not places and not any(fits_pattern(pattern, name_key(shape)) for shape in _titles(quest)):
        raise ReadError(f'no station fits "{words.text}"; a * may stand at either end of an id', words.location)
    return Rule("ending", words.text, words.location, places=frozenset(places), title=pattern, target=words.text)
