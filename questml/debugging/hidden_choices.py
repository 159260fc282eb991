"""Which choices and options a traced scene does not offer, and why."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from questml.core.operations import BranchOp
from questml.core.program import Program
from questml.diagnostics import Location
from questml.engine.run import Event
from questml.engine.scene import Scene
from questml.expressions.nodes import Expression, Unary, Variable
from questml.model.steps import (
    Branch,
    Chain,
    Choice,
    Include,
    Jump,
    Markup,
    Menu,
    Node,
    Option,
    Pattern,
    Station,
    children,
)

_QML_ATTRIBUTE = r"""<\w+\s+(?:\w+\s*=\s*(?:"[^"]*"|'[^']*')\s*)*?{}\s*=\s*(?:"([^"]*)"|'([^']*)')"""
_QL_CHECK = re.compile(r"(?:^|[ \t])\?\s+(.*)")
# Those before a choice's words, or the one that opens a block.
_INK_CHECK = re.compile(r"[\s*+{-]*?(?:\([^()]*\)\s*)?((?:\{[^{}:|]*\}\s*)+|(?<=[{-])[^{}:|]+(?=:))")
_QL_NEEDS = re.compile(r"^[ \t]*@\s*needs\s*=\s*(.*)", re.MULTILINE | re.IGNORECASE)


class Reason(NamedTuple):
    words: str
    check: Expression | None = None


Hidden = Iterator[tuple[Choice | Option, Reason]]


def hidden_choices(scene: Scene) -> Hidden:
    """Those that the turn came to, and those of stations that would have been included but for a check."""
    reasons = _Reasons(scene)
    for station in _stations_shown(scene):
        yield from (each for each in reasons.within(station.steps, reached=False) if id(each[0]) not in reasons.offered)
    chapter = scene.quest.chapter_or_main(scene.place.chapter)
    for holder, include in (*(scene.quest.main.includes if chapter.name else ()), *chapter.includes):
        checked: list[Include | Pattern] = [include, *include.patterns]
        failed = [node for node in checked if reasons.outcomes.get(id(node)) is False]
        if failed and id(holder) not in reasons.outcomes:
            yield from _all_in(holder.steps, Reason(f"needs {_written_check(failed[0].location)}", failed[0].check))


def _stations_shown(scene: Scene) -> Iterable[Station]:
    stations: list[Station] = []
    for node, ran in scene.trace:
        if isinstance(node, Station):
            stations.append(node)
        elif isinstance(node, Jump) and ran and not node.keeps_scene:
            del stations[-1:]
    # A turn that begins at a menu, or returns from a call, does not enter the station where it stops.
    here = Program.of(scene.quest).at(scene.place)
    return {id(station): station for station in (*([here.station] if here else ()), *stations)}.values()


class _Reasons:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.outcomes = {id(node): ran for node, ran in scene.trace}
        self.offered = {id(offer.step) for offer in scene.choices}

    def within(self, nodes: Iterable[Node | Expression], *, reached: bool) -> Hidden:
        """What is used up leaves no trace, so it shows only among nodes that were `reached`."""
        taken: Branch | None = None
        for node in nodes:
            outcome = self.outcomes.get(id(node))
            if isinstance(node, Choice | Option) and (why := self._why(node, reached=reached)):
                yield node, why
            if isinstance(node, Markup | Branch) and (outcome is False or (taken and not outcome)):
                words = f"{'only without' if taken else 'needs'} {_written_check((taken or node).location)}"
                yield from _all_in([node], Reason(words, (taken or node).check))
            elif isinstance(node, Chain | Markup):
                yield from self.within(children(node), reached=reached)
            elif isinstance(node, Branch | Menu | Option):
                yield from self.within(
                    node.steps,
                    reached=reached if isinstance(node, Branch) else bool(outcome) and isinstance(node, Menu),
                )
            if isinstance(node, Branch) and outcome:
                taken = node

    def _why(self, node: Choice | Option, *, reached: bool) -> Reason | None:
        outcome = self.outcomes.get(id(node))
        if isinstance(node, Option) and not node.label:
            return None
        if outcome is None:
            return Reason("used up") if node.once and (reached or self._was_taken(node)) else None
        if not outcome:
            return Reason(f"needs {_written_check(node.location)}", node.check)
        if any(offer.step is node for offer in self.scene.disabled):
            return Reason(f"greyed, needs {_written_needs(node.location)}", node.needs)
        if self.scene.ending is not None:
            return Reason("the game has ended")
        if any(map(_replaces_scene, self.scene.trace)):
            return Reason("an exclusive include replaces it")
        return None if node.needs is None else Reason(f"needs {_written_needs(node.location)}", node.needs)

    def _was_taken(self, node: Choice | Option) -> bool:
        """For a choice outside a menu. Its first operation skips it while a hidden variable is set."""
        here = Program.of(self.scene.quest).at(self.scene.place)
        match next((op for op in here.code if op.origin is node), None) if here and isinstance(node, Choice) else None:
            case BranchOp(check=Unary(operand=Variable(key=str(key)))):
                return self.scene.position.get(key) is not None
        return False


def _replaces_scene(event: Event) -> bool:
    return event.ran and isinstance(event.node, Include) and event.node.process == "exclusive"


def _all_in(nodes: Iterable[Node | Expression], why: Reason) -> Hidden:
    """Not those below an option, which belong to a later scene."""
    for node in nodes:
        if isinstance(node, Choice) or (isinstance(node, Option) and node.label):
            yield node, why
        elif isinstance(node, Node) and not isinstance(node, Option):
            yield from _all_in(children(node), why)


def _written_check(location: Location) -> str:
    """As the author spelt it, which the model does not keep."""
    text = location.source.line(location.line)
    if location.source.format == "ink":
        found = _INK_CHECK.match(text)
        return f"{found[1].strip()} (line {location.line})" if found else f"the check at line {location.line}"
    return _written("check", location, _QL_CHECK.search(text))


def _written_needs(location: Location) -> str:
    source = location.source
    return _written("needs", location, _QL_NEEDS.search(source.text, source.line_starts[location.line - 1]))


def _written(attribute: str, location: Location, in_ql: re.Match[str] | None) -> str:
    source, line = location.source, location.line
    start = source.line_starts[line - 1] + location.column - 1
    if found := re.compile(_QML_ATTRIBUTE.format(attribute)).match(source.text, start):
        return f"{' '.join(html.unescape(found[1] or found[2] or '').split())} (line {line})"
    return f"{in_ql[1].strip()} (line {line})" if in_ql else f"the check at line {line}"
