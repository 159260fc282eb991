"""From the authored tree to the core. Nothing else knows both."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import assert_never

from questml.core import operations as ops
from questml.core.routine import Routine
from questml.expressions.nodes import Literal
from questml.model.quest import Chapter
from questml.model.steps import (
    Branch,
    Chain,
    Choice,
    Content,
    Include,
    Jump,
    Markup,
    Media,
    Node,
    Pattern,
    Setter,
    Station,
    Step,
)

_UNKNOWN = -1
_NO_TEXT = Literal("")


def lower_station(chapter: Chapter, station: Station) -> Routine:
    lowering = _Lowering(routine := Routine(chapter, station))
    if station.resets:
        lowering.add(ops.ForgetOp(station))
    routine.body = lowering.here
    lowering.steps(station.steps)
    lowering.finish()
    return routine


def lower_include(chapter: Chapter, holder: Station, include: Include, patterns: Sequence[Pattern]) -> Routine:
    """It runs the holder if the check of one of these patterns holds, and then the include's own."""
    lowering = _Lowering(routine := Routine(chapter, holder))
    fired = []
    for pattern in patterns:
        gate = lowering.gate(pattern)
        fired.append(lowering.skip(pattern))
        lowering.land(gate)
    missed = lowering.skip(include)
    lowering.land(*fired)
    gate = lowering.gate(include)
    lowering.add(ops.IncludeOp(include, None, include.process))
    lowering.land(gate, missed)
    lowering.finish()
    return routine


class _Lowering:
    """Appends to a routine. A branch is added before its end is known, and `land` fills that in."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.code = routine.code
        self._choices: list[tuple[int, Choice]] = []  # Their setters come after the station's end.

    @property
    def here(self) -> int:
        return len(self.code)

    def add(self, op: ops.Operation) -> int:
        self.code.append(op)
        return len(self.code) - 1

    def skip(self, origin: Node) -> int:
        return self.add(ops.BranchOp(origin, None, _UNKNOWN))

    def gate(self, node: Branch | Pattern | Include) -> int | None:
        """The branch to take if the node's check fails. A node without one is only traced."""
        at = self.add(ops.BranchOp(node, node.check, self.here + 1, traced=True))
        return None if node.check is None else at

    def land(self, *branches: int | None) -> None:
        for at in branches:
            if at is not None:
                branch = self.code[at]
                assert isinstance(branch, ops.BranchOp)
                self.code[at] = ops.BranchOp(branch.origin, branch.check, self.here, traced=branch.traced)

    def finish(self) -> None:
        self.add(ops.WaitOp(self.routine.station))
        for at, choice in self._choices:
            offer = self.code[at]
            assert isinstance(offer, ops.OfferOp)
            self.code[at] = replace(offer, then=self.here)
            self.steps(choice.setters)
            self.add(ops.GoOp(choice, None))

    def steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if isinstance(step, Setter):
                self.add(ops.SetOp(step, step.kind, step.name, step.value, step.minimum, step.maximum, traced=True))
            elif isinstance(step, Chain):
                self._chain(step)
            else:
                self._checked(step, poem=False, inline=False)

    def _chain(self, chain: Chain) -> None:
        ends = []
        for branch in chain.branches:
            gate = self.gate(branch)
            self.steps(branch.steps)
            if branch is not chain.branches[-1]:
                ends.append(self.skip(branch))
            self.land(gate)
        self.land(*ends)

    def _checked(self, node: Markup | Choice | Jump | Media, *, poem: bool, inline: bool) -> None:
        gate = None if node.check is None else self.add(ops.BranchOp(node, node.check, _UNKNOWN, traced=True))
        traced = gate is None
        match node:
            case Markup():
                self._markup(node, poem=poem, inline=inline, traced=traced and not inline)
            case Choice():
                self._choice(node, poem=poem, inline=inline, traced=traced)
            case Jump():
                self.add(ops.GoOp(node, node.target, traced=traced))
            case Media():
                looks = node.source, node.classes, node.text, node.carries_on, node.loop, node.merge
                self.add(ops.ShowOp(node, node.kind, *looks, traced=traced))
            case _:
                assert_never(node)
        self.land(gate)

    def _content(self, holder: Node, content: Iterable[Content], *, poem: bool) -> None:
        for each in content:
            if isinstance(each, Markup | Choice | Media):
                self._checked(each, poem=poem, inline=True)
            else:
                self.add(ops.SayOp(holder, each, poem))

    def _markup(self, markup: Markup, *, poem: bool, inline: bool, traced: bool) -> None:
        only = markup.content[0] if len(markup.content) == 1 else None
        if markup.kind == "text" and markup.classes is None and only is not None and not isinstance(only, Node):
            self.add(ops.SayOp(markup, only, traced=traced))
            return
        opener = self.add(ops.OpenOp(markup, markup.kind, markup.classes, markup.attributes, traced=traced))
        self._content(markup, markup.content, poem=poem or markup.kind == "poem")
        self.add(ops.CloseOp(markup, opener))

    def _choice(self, choice: Choice, *, poem: bool, inline: bool, traced: bool) -> None:
        first, *others = choice.label or [_NO_TEXT]
        label = None if others or inline or isinstance(first, Node) else first
        at = self.add(
            ops.OfferOp(
                choice, choice.target, choice.input_name, choice.classes, label, None, inline=inline, traced=traced
            )
        )
        if label is None:
            self._content(choice, choice.label, poem=poem)
            self.add(ops.CloseOp(choice, at))
        if choice.setters:
            self._choices.append((at, choice))
