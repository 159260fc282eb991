"""From the authored tree to the core. Only this module and those that it builds on know both."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from questml.core import operations as ops
from questml.core.routine import Routine
from questml.core.stable_names import Renames, former_labels, mark_name, renames_in, spellings_of
from questml.core.text_lowering import TextLowering
from questml.expressions.values import name_key
from questml.model.passage_layout import PassageLayout
from questml.model.quest import Chapter
from questml.model.steps import (
    CallStep,
    Chain,
    Choice,
    Declaration,
    EndStep,
    Include,
    Jump,
    Mark,
    Markup,
    Media,
    Menu,
    Option,
    Pattern,
    ReturnStep,
    Setter,
    SharedMenu,
    Station,
    Step,
)


def lower_station(
    chapter: Chapter, station: Station, declarations: Sequence[Declaration], layout: PassageLayout
) -> Routine:
    lowering = _StepLowering(routine := Routine(chapter, station), renames_in(declarations), layout)
    if station.resets:
        lowering.add(ops.ForgetOp(station))
        routine.code += [_set(each.setter, traced=False) for each in declarations]
    routine.body = lowering.here
    lowering.steps(station.steps)
    lowering.finish()
    return routine


def lower_declarations(chapter: Chapter, no_station: Station) -> Routine:
    routine = Routine(chapter, no_station)
    routine.code += [*(_set(each.setter, traced=False) for each in chapter.declarations), ops.WaitOp(no_station)]
    return routine


def lower_include(chapter: Chapter, holder: Station, include: Include, patterns: Sequence[Pattern]) -> Routine:
    """It runs the holder if the check of one of these patterns holds, and then the include's own."""
    lowering = _StepLowering(routine := Routine(chapter, holder), {}, PassageLayout())
    fired = []
    for pattern in patterns:
        gate = lowering.gate(pattern, pattern.check)
        fired.append(lowering.skip(pattern))
        lowering.land(gate)
    missed = lowering.skip(include)
    lowering.land(*fired)
    gate = lowering.gate(include, include.check)
    lowering.add(ops.IncludeOp(include, None, include.process))
    lowering.land(gate, missed)
    lowering.finish()
    return routine


def _set(setter: Setter, *, traced: bool) -> ops.SetOp:
    return ops.SetOp(setter, setter.kind, setter.name, setter.value, setter.minimum, setter.maximum, traced=traced)


class _StepLowering(TextLowering):
    def __init__(self, routine: Routine, renames: Renames, layout: PassageLayout) -> None:
        super().__init__(routine, renames, layout)
        self._options: list[tuple[int, Option, list[str]]] = []  # Of the open menu: index, option and stable names.

    def finish(self) -> None:
        self.add(ops.WaitOp(self.routine.station))
        for at, choice, taken in self.choices:
            self.lead_here(at)
            if taken:
                self.store(choice, taken, 1)
            self.steps(choice.setters)
            self.add(ops.GoOp(choice, None))

    def steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            match step:
                case Choice():
                    self.choice(step, inline=False)
                case Markup():
                    self.markup(step, is_step=True)
                case Setter():
                    self.add(_set(step, traced=True))
                case Chain():
                    self._chain(step)
                case Media():
                    self.medium(step)
                case Menu():
                    self._menu(step)
                case Option():
                    self._option(step)
                case Mark():
                    self._mark(step)
                case _:
                    gate = self.gate(step, step.check)
                    self._leave(step)
                    self.land(gate)

    def _leave(self, step: Jump | CallStep | ReturnStep | SharedMenu | EndStep) -> None:
        if not isinstance(step, EndStep | Jump) or (isinstance(step, Jump) and step.keeps_scene):
            self.empty_box(step, "paragraph")
        if isinstance(step, CallStep | SharedMenu):
            self.routine.around[self.here] = self.around
        match step:
            case Jump():
                self.add(ops.GoOp(step, step.target, step.keeps_scene))
            case CallStep():
                self.add(ops.CallOp(step, step.target, tuple(_set(each, traced=False) for each in step.arguments)))
            case ReturnStep():
                self.add(ops.ReturnOp(step, step.target))
            case SharedMenu():
                self.add(ops.IncludeOp(step, step.target, "menu"))
            case EndStep():
                self.add(ops.EndOp(step, step.title))
            case _:
                assert_never(step)

    def _chain(self, chain: Chain) -> None:
        ends = []
        for branch in chain.branches:
            gate = self.gate(branch, branch.check)
            self.steps(branch.steps)
            if branch is not chain.branches[-1]:
                ends.append(self.skip(branch))
            self.land(gate)
        self.land(*ends)

    def _mark(self, mark: Mark | Option) -> None:
        if isinstance(mark, Mark) and mark.id:
            self._set_apart(mark)
            self.routine.named[self.here] = self.known_as([mark_name(mark.id), *self._former_marks(mark)])
        if mark.id:
            self.routine.marks.setdefault(name_key(mark.id), self.here)
            self.count(mark, self.own(mark_name(mark.id)))
        if isinstance(mark, Mark):
            self.gate(mark, None)
        elif mark.id or not mark.label:
            # Its steps can run without a move, and the option's own event only tells that it was offered.
            self.gate(Mark(mark.location, mark.id), None)

    def _set_apart(self, node: Mark | Menu) -> None:
        """Give it an index of its own, by which alone a save tells where a turn has entered."""
        if not self.here or self.here in self.routine.named:
            self.land(self.skip(node))

    def _former_marks(self, mark: Mark | Option) -> list[str]:
        marks = self.routine.chapter.marks_in(self.routine.station) if mark.was else {}
        return [mark_name(each) for each in mark.was if name_key(each) not in marks]

    def _option(self, option: Option) -> None:
        """The count of its mark, if it has one, also tells whether it was taken."""
        spellings = spellings_of(option.label, self.renames) + former_labels(option.was)
        names = [mark_name(option.id)] if option.id else []
        names += self.names.names("option", spellings, self.around) + self._former_marks(option)
        name = self.known_as(names)
        self._options.append((self.offer(option, self.own(name) if option.once else None), option, names))

    def _menu(self, menu: Menu) -> None:
        """The steps of its options come after the wait, and each ends by skipping the others."""
        self._set_apart(menu)
        self.add(ops.MenuOp(menu, traced=True))
        self.steps(menu.steps)
        self.add(ops.WaitOp(menu, ends_menu=True))
        options, self._options, around = self._options, [], self.around
        ends = []
        for at, option, names in options:
            self.around = names
            ends.append(self.skip(menu))
            self.lead_here(at)
            self.routine.named[self.here] = names[0]
            self._mark(option)
            if option.once and not option.id:
                self.store(option, self.own(names[0]), 1)
            self.steps(option.steps)
        self.around = around
        self.land(*ends)
