"""A station's words for the author to read: placeholders stay as they are, and each part says what it depends on."""

from collections.abc import Iterable
from typing import NamedTuple, assert_never

from questml.expressions.nodes import (
    Expression,
)
from questml.expressions.writing import spell, spell_template
from questml.model.steps import (
    CallStep,
    Chain,
    Choice,
    Content,
    EndStep,
    Jump,
    Mark,
    Markup,
    Media,
    Menu,
    Option,
    ReturnStep,
    Setter,
    SharedMenu,
    Station,
    Step,
    Variation,
)

_AFTER = {"break": "\n", "strong break": "\n\n", "tr": "\n", "caption": "\n", "th": " ", "td": " "}
_ON_ITS_OWN = ("display", "poem", "table")

ListedStep = Choice | Option | Jump | CallStep | ReturnStep | SharedMenu | EndStep | Mark


class Passage(NamedTuple):
    condition: str
    text: str


def under(condition: str, check: Expression | None) -> str:
    """The condition of something with this check, inside something with that condition."""
    if check is None:
        return condition
    return f"{condition}, if {spell(check)}" if condition else f"if {spell(check)}"


class OutlineRow(NamedTuple):
    """A step that offers or moves play. `within` is the option that holds it; only an option has `passages`."""

    step: ListedStep
    within: Option | None
    condition: str
    label: str
    passages: list[Passage]


class StationText:
    """`passages` is a station's text outside its options. `rows` are in the order of the file."""

    def __init__(self, station: Station) -> None:
        self.passages: list[Passage] = []
        self.rows: list[OutlineRow] = []
        self._read(station.steps, "", None)

    def _read(self, steps: Iterable[Step], condition: str, within: OutlineRow | None) -> None:
        for step in steps:
            match step:
                case Chain():
                    for index, branch in enumerate(step.branches):
                        before = _joined(condition, "otherwise" if index else "")
                        self._read(branch.steps, under(before, branch.check), within)
                case Menu():
                    self._read(step.steps, condition, within)
                case Option():
                    self._read(step.steps, "", self._offer(step, condition, within))
                case Choice():
                    self._offer(step, condition, within)
                case Jump() | CallStep() | ReturnStep() | SharedMenu():
                    self._add(step, within, under(condition, step.check))
                case EndStep():
                    self._add(step, within, under(condition, step.check), spell_template(step.title))
                case Mark():
                    if step.id:
                        self._add(step, within, "", step.id)
                case Markup() | Media():
                    lines = (" ".join(line.split()) for line in self._words(step, condition, within).split("\n"))
                    if text := "\n".join(lines).strip():
                        (within or self).passages.append(Passage(under(condition, step.check), text))
                case Setter():
                    pass
                case _:
                    assert_never(step)

    def _add(self, step: ListedStep, within: OutlineRow | None, condition: str, label: str = "") -> OutlineRow:
        option = within.step if within and isinstance(within.step, Option) else None
        self.rows.append(row := OutlineRow(step, option, condition, label, []))
        return row

    def _offer(self, step: Choice | Option, condition: str, within: OutlineRow | None) -> OutlineRow:
        condition = under(condition, step.check)
        label = " ".join(self._all_words(step.label, condition, within).split())
        needs = f"needs {spell(step.needs)}" if step.needs else ""
        return self._add(step, within, _joined(condition, needs, "once" if step.once else ""), label)

    def _all_words(self, parts: Iterable[Content], condition: str, within: OutlineRow | None) -> str:
        return "".join(self._words(each, condition, within) for each in parts)

    def _words(self, part: Content, condition: str, within: OutlineRow | None) -> str:
        match part:
            case Media():
                return f" ({part.kind}: {spell_template(part.source)}) "
            case Choice():
                return self._offer(part, condition, within).label
            case Variation():
                kind = f"if {spell(part.condition)}:" if part.condition else part.kind
                parts = (self._all_words(each.content, condition, within) for each in part.parts)
                return f"{{{kind} {'|'.join(parts)}}}"
            case Markup():
                inner = self._all_words(part.content, under(condition, part.check), within)
                return f"\n{inner}\n" if part.kind in _ON_ITS_OWN else inner + _AFTER.get(part.kind, "")
            case _:
                return spell_template(part)


def _joined(*conditions: str) -> str:
    return ", ".join(filter(None, conditions))
