"""Choices and gathers: the nesting that their signs spell, and where each loose end leads."""

from typing import NamedTuple

from questml import limits
from questml.diagnostics import Location, ReadError
from questml.formats.ink import formulas, steps, tree
from questml.formats.ink.formulas import TRUE, Formula
from questml.formats.ink.lowering.context import InkRefusal
from questml.formats.ink.lowering.expressions import CHOICE_COUNT
from questml.formats.ink.lowering.statements import StatementLowering
from questml.formats.ink.steps import FlowChoice, FlowComment, FlowMark, FlowPlace, FlowSet, FlowStep, FlowStop, Inline
from questml.formats.ink.tree import InkChoice, InkGather, InkNode


class WeavePoint(NamedTuple):
    """A choice or a gather with the lines below it, and then all that is nested deeper."""

    node: InkChoice | InkGather
    lines: list[InkNode]
    nested: list[InkNode]


class WeaveLowering(StatementLowering):
    _depth = 0

    def block(self, nodes: list[InkNode]) -> list[FlowStep]:
        with self.collecting() as found:
            self.weave(nodes, None)
        return found

    def weave(self, nodes: list[InkNode], onward: FlowPlace | None, depth: int | None = None) -> None:
        """Loose ends lead `onward`. As in ink, play goes on below a weave from all that precedes its first choice.

        Without a `depth`, its points are those that are no deeper than the first.
        """
        if not nodes:
            return
        lines, points = _split(nodes, depth)
        if not points:
            self._above_points(lines, onward)
            return
        self._depth += 1
        if not limits.NESTING.allows(2 * self._depth):
            raise ReadError(limits.NESTING.exceeded_by("this weave"), points[0].node.at)
        places = [self._place_of(each.node) for each in points]
        below, has_choices, is_first_section = None, False, True
        waiting: list[tuple[WeavePoint, FlowPlace]] = []
        gathers = _next_gathers(points, places, onward)
        self._above_points(lines, places[0] if isinstance(points[0].node, InkGather) else gathers[0])
        for index, (point, place, gather) in enumerate(zip(points, places, gathers, strict=True)):
            if isinstance(point.node, InkChoice):
                waiting.append((point, place))
                if index + 1 == len(points) or isinstance(points[index + 1].node, InkGather):
                    self._choices(waiting, gather)
                    waiting, has_choices = [], True
                continue
            if has_choices:
                below = below or FlowPlace(self.scope.station, "below", is_made_up=True)
                self.close(self.steps[-1].at, below if is_first_section else None)
                has_choices = is_first_section = False
            self.steps += [FlowMark(point.node.at, place), *self.counting(point.node)]
            self.content(point.lines)
            self.weave(point.nested, gather)
            if point.nested and any(isinstance(each.node, InkChoice) for each in points[index + 1 : index + 2]):
                why = "inkjs may not lead on from what is nested below this gather, and questml does"
                self.warn(f"{why}; give it the depth of the choice that follows", point.node.at)
            if index + 1 == len(points) and not point.nested and onward:
                self.close(self._last_line(point), onward)
        if below:
            self.close(self._last_line(points[-1]), None)
            self.steps.append(FlowMark(points[0].node.at, below))
        self._depth -= 1

    def _above_points(self, lines: list[InkNode], gather: FlowPlace | None) -> None:
        """A knot may start with deeper points."""
        if any(isinstance(each, (InkChoice, InkGather)) for each in lines):
            self.weave(lines, gather)
        else:
            self.content(lines)

    def _place_of(self, node: InkChoice | InkGather) -> FlowPlace:
        station = self.scope.station
        if not node.name or self.scope.flow.is_function or node not in self.names.places:
            return FlowPlace(station, "choice" if isinstance(node, InkChoice) else "gather", is_made_up=True)
        return self.names.places[node]

    def _last_line(self, point: WeavePoint) -> Location:
        return next((each.at for each in reversed(self.steps) if not isinstance(each, FlowComment)), point.node.at)

    def close(self, at: Location, onward: FlowPlace | None) -> None:
        """End the steps so far, above the comments that follow them."""
        if steps.runs_off(self.steps):
            end = len(self.steps)
            while end and isinstance(self.steps[end - 1], FlowComment):
                end -= 1
            self.steps.insert(end, steps.jump(at, onward) if onward else FlowStop(at, "out"))

    def _choices(self, points: list[tuple[WeavePoint, FlowPlace]], gather: FlowPlace | None) -> None:
        """Nothing may stand between the options of a menu, so what their labels and checks need runs before it."""
        menu: list[FlowStep] = []
        settled = 0
        for point, place in points:
            node = point.node
            assert isinstance(node, InkChoice)
            outer, self.at = self.at, node.at
            if self.scope.flow.is_function:
                self.refuse("a function cannot hold a choice; make it a tunnel", node.at)
            called = self.functions.calls_in(list(tree.walk([*node.start, *node.inside, *node.conditions])))
            if called & self.functions.changing_variables:
                for earlier in (each for each in menu[settled:] if isinstance(each, FlowChoice)):
                    self._settle(earlier)
                settled = len(menu)
            choice = self._offer(node, place, has_calls=bool(called))
            with self.collecting() as choice.steps:
                self._taken(point, place, gather)
            comments: list[FlowStep] = []
            while isinstance(choice.steps[-1], FlowComment):
                comments.insert(0, choice.steps.pop())
            menu += [choice, *comments]
            self.at = outer
        self.steps += menu

    def _settle(self, choice: FlowChoice) -> None:
        choice.check = self.kept(choice.check)
        if choice.label:
            for each in steps.walk_inline(choice.label):
                if isinstance(each, steps.FlowVariation) and not each.check:
                    self.facts.learn(self.facts.counted_sequences, each.node)
            tags = [
                each._replace(text=self.kept(each.text)) for each in choice.label if isinstance(each, steps.FlowTag)
            ]
            if (words := steps.as_string(choice.label)).reads:
                self.warn_of_lost_tags([each for each in choice.label if not isinstance(each, steps.FlowTag)])
                choice.label = [self.kept(words), *tags]

    def _offer(self, node: InkChoice, place: FlowPlace, *, has_calls: bool) -> FlowChoice:
        """ink works out a label even where the choice is not offered."""
        for each in tree.walk(node.start):
            if isinstance(each, tree.InkSequence):
                self.facts.learn(self.facts.counted_sequences, each)
        label: list[Inline] | None = None
        if not node.is_fallback:
            written = [*node.start, *node.inside]
            words = [each for each in written if not isinstance(each, tree.InkTag)]
            label = self.label(words, varies_freely=not node.conditions)
            label += [self.tag(each) for each in written if isinstance(each, tree.InkTag)]
        choice = FlowChoice(node.at, place, label, TRUE, node.once, [])
        effects = self.effects
        with self.collecting() as before:
            checks = self.values(node.conditions, as_checks=True)
        if self.effects > effects:
            self._settle(choice)
        self.steps += before
        choice.check = formulas.all_of(each for each in checks if isinstance(each, Formula))
        if has_calls and any(
            str(each).startswith("result of ") for part in steps.formulas_in(choice) for each in part.reads
        ):
            self._settle(choice)
        if "CHOICE_COUNT" in self.facts.calls:
            self._count_choice(choice)
        return choice

    def _count_choice(self, choice: FlowChoice) -> None:
        name = self.names.own(CHOICE_COUNT)
        if any(name in each.reads or formulas.DICE in each.reads for each in steps.formulas_in(choice)):
            self._settle(choice)
        if choice.once and choice.place.is_made_up:
            self.result.name(choice.place)
        is_unused = formulas.negation(self.visits(choice.place)) if choice.once else TRUE
        is_offered = formulas.all_of([choice.check, is_unused])
        if is_offered.kinds != formulas.TRUTH:
            is_offered = formulas.negation(formulas.negation(is_offered))
        self.steps.append(
            FlowSet(choice.at, "number", name, formulas.number(1) if is_offered is TRUE else is_offered, "add")
        )

    def _taken(self, point: WeavePoint, place: FlowPlace, gather: FlowPlace | None) -> None:
        node = point.node
        assert isinstance(node, InkChoice)
        self.steps += [FlowMark(node.at, place), *self.counting(node)]
        self.content([*node.start, *node.after, *point.lines])
        self.weave(point.nested, gather)
        self.close(self._last_line(point), None if point.nested else gather)

    def statement(self, node: InkNode) -> None:
        if isinstance(node, InkChoice | InkGather):
            raise InkRefusal("a choice or a gather cannot stand here")
        super().statement(node)


def _split(nodes: list[InkNode], depth: int | None) -> tuple[list[InkNode], list[WeavePoint]]:
    """All that is above the first point, and the points."""
    lines: list[InkNode] = []
    points: list[WeavePoint] = []
    for node in nodes:
        point = node if isinstance(node, (InkChoice, InkGather)) else None
        if point and point.depth <= (depth or point.depth):
            depth = depth or point.depth
            points.append(WeavePoint(point, [], []))
        elif points:
            (points[-1].nested if point or points[-1].nested else points[-1].lines).append(node)
        else:
            lines.append(node)
    return lines, points


def _next_gathers(
    points: list[WeavePoint], places: list[FlowPlace], onward: FlowPlace | None
) -> list[FlowPlace | None]:
    found = []
    for point, place in zip(points[::-1], places[::-1], strict=True):
        found.append(onward)
        onward = place if isinstance(point.node, InkGather) else onward
    return found[::-1]
