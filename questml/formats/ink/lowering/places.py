"""Places as values, and how often and how long ago play has come to them.

ink counts a knot or a stitch when play comes in from outside, wherever it lands. A label counts as a mark does.
"""

from questml.diagnostics import did_you_mean
from questml.formats.ink import formulas
from questml.formats.ink.formulas import Formula, number
from questml.formats.ink.lowering.context import InkRefusal, Tally
from questml.formats.ink.lowering.variables import VariableLowering
from questml.formats.ink.names import find_place, names_of_places
from questml.formats.ink.steps import FlowPlace, FlowSet, FlowStep
from questml.formats.ink.tree import InkFlow, InkNode
from questml.formats.tracing import join

_KINDS = {"seen": formulas.TRUTH, "visits": formulas.WHOLE, "turns since": formulas.SIGNED}


class PlaceLowering(VariableLowering):
    def place_at(self, path: list[str], others: str = "") -> FlowPlace:
        found = find_place(path, self.scope.flow)
        if found is None:
            known = [*names_of_places(self.scope.flow), *self.story.declarations, *self.scope.flow.temps]
            cure = did_you_mean(".".join(path), [*known, *(place.seen_from("") for place in self.names.meanings)])
            raise InkRefusal(f'there is no {others}knot, stitch or label "{".".join(path)}"{cure}')
        return self.names.places[found]

    def address(self, place: FlowPlace) -> Formula:
        return formulas.string(place.seen_from(""))._replace(kinds=frozenset([place]), constant=None)

    def places_in(self, value: object, user: str) -> list[FlowPlace]:
        """In the order of the story."""
        kinds = value.kinds if isinstance(value, Formula) else formulas.WHOLE
        found = [place for place in self.names.meanings if place in kinds]
        if kinds and not found:
            raise InkRefusal(f"{user} needs a divert, such as -> knot, and this is never one")
        return found

    def is_at(self, value: Formula, place: FlowPlace) -> Formula:
        return formulas.binary(value, "=", self.address(place))

    def tally_name(self, node: InkNode, tally: Tally) -> str:
        place = self.names.places[node]
        name = node.path if isinstance(node, InkFlow) else place.seen_from("")
        return self.names.variable((node, tally), str(name) if tally == "visits" else f"{tally} {name}")

    def tally(self, place: FlowPlace, tally: Tally, written: list[str] | None = None) -> Formula:
        node, flow = self.names.meanings[place]
        if node is not flow and tally != "turns since":
            if flow.is_function:
                raise InkRefusal(f'the label "{place.mark}" is in a function, where its visits cannot be counted')
            return self.visits(place, written)
        self.facts.learn(self.facts.tallies, (node, tally))
        return formulas.variable(self.tally_name(node, tally), _KINDS[tally])

    def visits(self, mark: FlowPlace, written: list[str] | None = None) -> Formula:
        target, spelt = mark.seen_from(self.scope.station), join(".", written or [""])
        text = join("", ["[visits(", spelt if spelt == target else str(target), ")]"])
        return Formula(text, formulas.WHOLE, frozenset([mark]))

    def tally_of_value(self, value: object, tally: Tally, user: str) -> Formula:
        places = self.places_in(value, user)
        found = self.tally(places.pop(), tally) if places else number(0)
        for place in places:
            assert isinstance(value, Formula)
            found = self.small(formulas.either(self.is_at(value, place), self.tally(place, tally), found))
        return found

    def counting(self, node: InkNode) -> list[FlowStep]:
        """The steps that note a visit."""
        steps: list[FlowStep] = []
        if (node, "seen") in self.facts.tallies:
            steps.append(FlowSet(node.at, "state", self.tally_name(node, "seen"), formulas.TRUE))
        if (node, "visits") in self.facts.tallies:
            steps.append(FlowSet(node.at, "number", self.tally_name(node, "visits"), number(1), "add"))
        if (node, "turns since") in self.facts.tallies:
            steps.append(FlowSet(node.at, "number", self.tally_name(node, "turns since"), number(0)))
        return steps

    def counting_at_top(self, flow: InkFlow) -> list[FlowStep]:
        return [] if flow in self.facts.entered_aside else self.counting(flow)

    def entering(self, place: FlowPlace, source: InkFlow | None) -> list[tuple[InkFlow, list[FlowStep]]]:
        """What counts on the way from a flow to a place. Without a source, that depends on the caller."""
        node, inner = self.names.meanings[place]
        found = []
        for flow in (each for each in (inner.parent, inner) if each and each.parent):
            is_entered = source is None or not source.is_within(flow)
            if source is None or is_entered != (node is flow):
                self.facts.has_grown |= flow not in self.facts.entered_aside and bool(self.counting(flow))
                self.facts.entered_aside.add(flow)
            if is_entered and flow in self.facts.entered_aside and (steps := self.counting(flow)):
                for step in steps:
                    step.at = self.at
                found.append((flow, steps))
        return found

    def enter(self, place: FlowPlace) -> None:
        self.steps += [step for _, steps in self.entering(place, self.scope.flow) for step in steps]
