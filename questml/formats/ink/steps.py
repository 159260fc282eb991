"""A story between ink and QML. Steps are told apart by identity.

They flow as in ink until `fitting` is through: play goes on past a choice until it stops, and text runs on until a
line ends.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from questml.diagnostics import Location
from questml.formats.ink import formulas
from questml.formats.ink.formulas import Formula
from questml.formats.ink.tree import InkFlow, InkNode
from questml.formats.tracing import join


@dataclass(eq=False)
class FlowPlace:
    """The start of a station, or a mark in it. One that `is_made_up` is named in the quest only if it must be."""

    station: str
    mark: str = ""
    is_made_up: bool = False

    def seen_from(self, station: str) -> str:
        if not self.mark:
            return self.station
        return self.mark if station == self.station else join(".", [self.station, self.mark])


class FlowGlue:
    pass


GLUE = FlowGlue()


class FlowTag(NamedTuple):
    at: Location
    text: Formula


class FlowVariation(NamedTuple):
    """`kind` is the name that it has in QML, and `node` what it was made of. Each part has its location."""

    node: InkNode
    kind: str
    check: Formula | None
    parts: list[tuple[Location, list[Inline]]]


Inline = str | Formula | FlowGlue | FlowTag | FlowVariation


@dataclass(eq=False)
class FlowStep:
    at: Location


@dataclass(eq=False)
class FlowText(FlowStep):
    """One that `is_captured` goes into a string, and not into the scene."""

    content: list[Inline]
    is_captured: bool = False
    starts_paragraph: bool = False


@dataclass(eq=False)
class FlowLineEnd(FlowStep):
    is_captured: bool = False


@dataclass(eq=False)
class FlowComment(FlowStep):
    text: str


@dataclass(eq=False)
class FlowSet(FlowStep):
    """`setter` is the element. With an `operation`, the value is added or subtracted."""

    setter: str
    name: str
    value: Formula
    operation: str = ""


class FlowBranch(NamedTuple):
    at: Location
    check: Formula | None
    steps: list[FlowStep]


@dataclass(eq=False)
class FlowIf(FlowStep):
    branches: list[FlowBranch]


@dataclass(eq=False)
class FlowMark(FlowStep):
    place: FlowPlace


@dataclass(eq=False)
class FlowLink(FlowStep):
    """It leads to one of `places`: to the only one, or to that which `computed` names.

    `written` is how the writer spelt the target. A jump that the writer did not spell is left out where it can be.
    """

    kind: Literal["goto", "tunnel", "function", "thread", "return"]
    places: list[FlowPlace]
    computed: Formula | None = None
    arguments: list[FlowSet] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    flow: InkFlow | None = None  # That of a tunnel's caller.
    # The steps that count a flow which `->-> target` enters. They run only if the caller is not in that flow.
    entering: list[tuple[InkFlow, list[FlowStep]]] = field(default_factory=list)

    @property
    def is_implied(self) -> bool:
        return self.kind == "goto" and not (self.written or self.computed)


@dataclass(eq=False)
class FlowStop(FlowStep):
    """Play has run `out` of content, or has come to `-> DONE` or `-> END`."""

    kind: Literal["out", "done", "end"]
    is_written: bool = False


@dataclass(eq=False)
class FlowChoice(FlowStep):
    """A fallback has no label. Its steps start with the mark of its `place`, and play never runs off their end."""

    place: FlowPlace
    label: list[Inline] | None
    check: Formula
    once: bool
    steps: list[FlowStep]


@dataclass(eq=False)
class FlowMenu(FlowStep):
    """Choices and threads. One that `may_fall_through` may have nothing to offer while the scene is its own."""

    steps: list[FlowStep]
    may_fall_through: bool = True
    may_be_shared: bool = False


@dataclass(eq=False)
class FlowStation:
    at: Location
    place: FlowPlace
    steps: list[FlowStep]
    comments: list[FlowComment]
    is_function: bool = False
    runs_each_turn: bool = False


@dataclass
class FlowStory:
    """`temps` has the station and the setter of each variable that belongs to one call."""

    stations: list[FlowStation] = field(default_factory=list)
    declarations: list[FlowStep] = field(default_factory=list)
    temps: dict[str, tuple[str, str]] = field(default_factory=dict)
    passed_by_reference: set[str] = field(default_factory=set)
    _numbers: Counter[tuple[str, str]] = field(default_factory=Counter)
    _named: set[FlowPlace] = field(default_factory=set)

    def name(self, place: FlowPlace) -> None:
        """A mark that was made up gets a number after its word, which no name of the writer's has."""
        if place.is_made_up and place not in self._named:
            self._named.add(place)
            self._numbers[place.station, place.mark] += 1
            place.mark = f"{place.mark} {self._numbers[place.station, place.mark]}"

    def all_steps(self) -> list[FlowStep]:
        return [step for station in self.stations for step in walk(station.steps)]

    def replace(self, replacements: dict[FlowStep, list[FlowStep]]) -> None:
        for station in self.stations if replacements else ():
            replace_each(station.steps, lambda step: replacements.get(step, [step]))


_WITH_BLOCKS = (FlowIf, FlowChoice, FlowMenu)


def blocks_in(step: FlowStep) -> list[list[FlowStep]]:
    if isinstance(step, FlowIf):
        return [branch.steps for branch in step.branches]
    return [step.steps] if isinstance(step, (FlowChoice, FlowMenu)) else []


def walk(steps: list[FlowStep]) -> list[FlowStep]:
    """These steps and all in them."""
    found = []
    for step in steps:
        found.append(step)
        if isinstance(step, _WITH_BLOCKS):
            for block in blocks_in(step):
                found += walk(block)
    return found


def replace_each(steps: list[FlowStep], replacement: Callable[[FlowStep], list[FlowStep]]) -> None:
    for step in steps:
        for block in blocks_in(step):
            replace_each(block, replacement)
    steps[:] = [new for step in steps for new in replacement(step)]


def leaves(step: FlowStep) -> bool:
    """Whether play never goes on with the step after this one."""
    if isinstance(step, FlowIf):
        return step.branches[-1].check is None and not any(runs_off(branch.steps) for branch in step.branches)
    return isinstance(step, FlowStop) or (isinstance(step, FlowLink) and step.kind in ("goto", "return"))


def runs_off(steps: list[FlowStep]) -> bool:
    for step in reversed(steps):
        if leaves(step):
            return False
        if not isinstance(step, FlowComment | FlowLineEnd):
            break
    return True


def jump(at: Location, place: FlowPlace) -> FlowLink:
    return FlowLink(at, "goto", [place])


def when(at: Location, check: Formula, *steps: FlowStep) -> FlowIf:
    """A branch that the writer did not write."""
    return FlowIf(at.implied(), [FlowBranch(at.implied(), check, list(steps))])


def walk_inline(content: list[Inline]) -> Iterator[Inline]:
    for each in content:
        yield each
        if isinstance(each, FlowVariation):
            for _, part in each.parts:
                yield from walk_inline(part)


def formulas_in(step: FlowStep) -> list[Formula]:
    """Those that the step itself works out."""
    if isinstance(step, FlowText):
        return _formulas_among(step.content)
    if isinstance(step, FlowLink):
        return [each.value for each in step.arguments] + ([step.computed] if step.computed else [])
    if isinstance(step, FlowChoice):
        return [step.check, *_formulas_among(step.label or [])]
    if isinstance(step, FlowIf):
        return [branch.check for branch in step.branches if branch.check]
    return [step.value] if isinstance(step, FlowSet) else []


def _formulas_among(content: list[Inline]) -> list[Formula]:
    found = []
    for each in walk_inline(content):
        inner = each.check if isinstance(each, FlowVariation) else each.text if isinstance(each, FlowTag) else each
        if isinstance(inner, Formula):
            found.append(inner)
    return found


def as_string(content: list[Inline]) -> Formula:
    """Of content without sequences."""
    pieces = []
    for each in content:
        if isinstance(each, FlowVariation) and each.check:
            then, otherwise = [*(as_string(part) for _, part in each.parts), formulas.string("")][:2]
            pieces.append(formulas.either(each.check, then, otherwise))
        elif isinstance(each, str | Formula):
            pieces.append(each if isinstance(each, Formula) else formulas.string(each))
    return formulas.concatenation(pieces)
