"""What all of the lowering shares: the facts known so far, the steps being added, and the storing of values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from questml.diagnostics import Diagnostic, Location
from questml.formats.ink import formulas
from questml.formats.ink.formulas import Formula, Kinds, ValueKind
from questml.formats.ink.names import START, InkNames
from questml.formats.ink.steps import FlowPlace, FlowSet, FlowStep, FlowStory, FlowTag, Inline, walk_inline
from questml.formats.ink.tree import InkFlow, InkNode, InkStory

_Member = TypeVar("_Member")
# A formula is cut at this size, well below the limits on operators and brackets.
_LARGEST_FORMULA = 24
Tally = Literal["seen", "visits", "turns since"]


class InkRefusal(Exception):
    """The node that is being lowered has no exact translation, or is no ink."""


@dataclass(eq=False)
class InkVariable:
    """A temp has the `station` that it belongs to. A knot's `ref` holds the name of one of its `referents`."""

    name: str
    station: str = ""
    kinds: Kinds = frozenset()
    referents: tuple[InkVariable, ...] | None = None


class InkFacts:
    """What one place of a story must know of the others. It is lowered again until no more is learnt."""

    def __init__(self, story: InkStory) -> None:
        self.story = story
        self.names = InkNames(story)
        self.has_grown = False
        self.variables: dict[object, InkVariable] = {}
        self.temps: dict[tuple[InkFlow, str, str], InkVariable] = {}  # By flow, station and written name.
        self.tallies: set[tuple[InkNode, Tally]] = set()
        self.entered_aside: set[InkFlow] = set()  # To pass the top of these is not the same as to enter them.
        self.counted_sequences: set[InkNode] = set()  # These get a variable of their own.
        self.returns_below_choices: set[Location] = set()
        self.calls: set[str] = set()  # The built-in functions in use.
        self.copies: dict[tuple[object, ...], FlowPlace] = {}  # Of functions.

    def learn(self, known: set[_Member], fact: _Member) -> None:
        self.has_grown |= fact not in known
        known.add(fact)

    def widen(self, variable: InkVariable, kinds: Kinds) -> None:
        if not kinds <= variable.kinds:
            variable.kinds |= kinds
            self.has_grown = True


class InkScope(NamedTuple):
    """`bound` has what the parameters of a function stand for, where that is no temp of its own."""

    flow: InkFlow
    station: str
    bound: dict[str, object]


class LoweringContext:
    """`effects` counts the calls so far, by which one sees whether a value may have changed."""

    def __init__(self, facts: InkFacts) -> None:
        self.facts = facts
        self.story = facts.story
        self.names = facts.names
        self.result = FlowStory()
        self.findings: dict[object, Diagnostic] = {}
        self.scope = InkScope(self.story.flows[0], START, {})
        self.at = self.story.flows[0].at
        self.steps: list[FlowStep] = []
        self.is_capturing = False
        self.effects = 0
        self._kept_from: dict[object, frozenset[object]] = {}  # What was read for each scratch variable.
        self._scratch_counts: dict[str, int] = {}

    def refuse(self, message: str, at: Location) -> None:
        self.findings.setdefault((message, at), Diagnostic(message, at))

    def warn(self, message: str, at: Location) -> None:
        self.findings.setdefault((message, at), Diagnostic(message, at, "warning", "ink"))

    def warn_of_lost_tags(self, content: list[Inline]) -> None:
        """Of content that becomes a string."""
        for tag in (each for each in walk_inline(content) if isinstance(each, FlowTag)):
            why = "this tag is left out where it is part of another tag, a string or a computed label"
            self.warn(f"{why}; put it at the end of the line that shows it", tag.at)

    def note_once(self, message: str) -> None:
        self.findings.setdefault(message, Diagnostic(message, self.at, "note", "ink"))

    @contextmanager
    def collecting(self) -> Iterator[list[FlowStep]]:
        outer, self.steps = self.steps, []
        try:
            yield self.steps
        finally:
            self.steps = outer

    def setting(self, name: str, setter: str, value: Formula, station: str = "") -> FlowSet:
        if station:
            self.result.temps[str(name)] = station, setter
        return FlowSet(self.at, setter, name, value)

    def scratch(self) -> str:
        """A new temp."""
        station = self.scope.station
        number = self._scratch_counts[station] = self._scratch_counts.get(station, 0) + 1
        return self.names.variable((station, number), f"value {number} in {station}")

    def kept(self, value: Formula) -> Formula:
        """The value as it is now, whatever runs later."""
        if not value.reads:
            return value
        name = self.scratch()
        self.steps.append(self.setting(name, formulas.setter_for(value.kinds), value, self.scope.station))
        self._kept_from[name] = value.reads.union(*(self._kept_from.get(each, ()) for each in value.reads))
        return formulas.variable(name, value.kinds)

    def repeatable(self, value: Formula) -> Formula:
        """One that may be written several times."""
        return self.kept(value) if formulas.DICE in value.reads or value.size > 3 else value

    def small(self, value: Formula) -> Formula:
        is_large = value.size > _LARGEST_FORMULA or (value.size > 0 and len(value.text) > 800)
        return self.kept(value._replace(reads=value.reads | {None})) if is_large else value

    def printed(self, value: Formula) -> Formula:
        """One that prints as in ink, where `false` is no 0."""
        kinds = value.kinds - {ValueKind.NEGATIVE}
        if formulas.setter_for(kinds) == "string" or kinds.isdisjoint((ValueKind.TRUTH, ValueKind.NOTHING)):
            return value
        if kinds == {ValueKind.NOTHING}:
            return formulas.string("")
        if kinds == formulas.TRUTH:
            return formulas.either(value, formulas.string("true"), formulas.string("false"))
        reads = value.reads.union(*(self._kept_from.get(each, ()) for each in value.reads))
        for each in (*self.facts.variables.values(), *self.facts.temps.values()):
            if each.name in reads and each.kinds <= value.kinds:
                self.facts.widen(each, frozenset([ValueKind.AS_PRINTED]))
        raise InkRefusal("this value is printed, and may be a number or true or false; give it one kind of value")
