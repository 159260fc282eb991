"""A whole story: its declarations, a station for each knot, stitch and copy of a function, and the count of turns."""

from questml.formats.ink import formulas, steps, tree
from questml.formats.ink.formulas import FALSE, Formula, number
from questml.formats.ink.lowering.context import InkRefusal, InkScope
from questml.formats.ink.lowering.expressions import CHOICE_COUNT, TURNS, FunctionCopy
from questml.formats.ink.lowering.lists import InkValue, ListValue
from questml.formats.ink.lowering.variables import NO_VALUE
from questml.formats.ink.lowering.weave import WeaveLowering
from questml.formats.ink.steps import FlowComment, FlowMark, FlowSet, FlowStation, FlowStep, FlowStop, FlowStory
from questml.formats.ink.tree import InkComment, InkDeclaration, InkFlow


class StoryLowering(WeaveLowering):
    def lower(self) -> FlowStory:
        for name, at in self.story.externals.items():
            if name not in self.functions.all:
                cure = f'write a function "{name}" that stands in for it'
                self.refuse(f'the EXTERNAL "{name}" has no fallback, and only its game can run it; {cure}', at)
        with self.collecting() as self.result.declarations:
            self._declare_all()
        stations = {flow: [self._knot(flow)] for flow in self.story.flows if not flow.is_function}
        while self.waiting:
            copy = self.waiting.popleft()
            stations.setdefault(copy.scope.flow, []).append(self._function(copy))
        self._put_in_order(stations)
        self._count_turns()
        return self.result

    def _declare_all(self) -> None:
        constants: dict[str, object] = {}
        declarations = self.story.declarations.values()
        self.scope = self.scope._replace(bound=constants)
        values = {each: self._first_value(each, constants, ()) for each in declarations}
        self.scope = self.scope._replace(bound={})
        for declared, value in values.items():
            self.at, variable = declared.at, self.global_variable(declared)
            try:
                settings = self.settings(variable, value, declared.name, is_new=True)
            except InkRefusal as refusal:
                self.refuse(str(refusal), declared.at)
                continue
            self.steps += [*_comments(declared.comments), *settings]

    def _first_value(self, declared: InkDeclaration, constants: dict[str, object], inside: tuple[str, ...]) -> InkValue:
        for node in tree.walk([declared.value]):
            named = self.story.declarations.get(node.path[0]) if isinstance(node, tree.InkName) else None
            if named and named.keyword == "CONST" and named.name not in (*inside, *constants):
                constants[named.name] = self._first_value(named, constants, (*inside, named.name))
        with self.collecting() as needed:
            value = self.value(declared.value)
        if needed or any(each.reads for each in ([value] if isinstance(value, Formula) else value.items.values())):
            self.refuse(f'"{declared.name}" must start as a constant; set it with ~ in the story', declared.at)
            return FALSE
        if isinstance(value, ListValue) and declared.keyword == "LIST":
            return value._replace(origins=lambda: {str(declared.name): formulas.TRUE})
        return value

    def _knot(self, flow: InkFlow) -> FlowStation:
        place = self.names.places[flow]
        self.scope, self.at = InkScope(flow, place.station, {}), flow.at
        content = flow.content
        if flow.parent is None:
            end = content[-1].at if content else flow.at
            self.last_line = tree.InkDivert(end, "divert", ["DONE"], [])
            content = [*content, tree.InkGather(end, 1, ""), self.last_line]
        first = next((each for each in content if not isinstance(each, InkComment)), None)
        if isinstance(first, tree.InkChoice) and first.is_fallback and not first.conditions and self.counting(flow):
            cure = "put a gather above this fallback"
            self.warn(f'ink may count this visit to "{flow.path}" twice, and questml counts it once; {cure}', first.at)
        with self.collecting() as found:
            found += self.counting_at_top(flow)
            self.weave(content, None, depth=1)
            stitch = next(iter(flow.children.values()), None) if flow.parent else None
            if stitch and not stitch.parameters and all(isinstance(each, InkComment) for each in content):
                self.enter(self.names.places[stitch])
                found.append(steps.jump(flow.at, self.names.places[stitch]))
            last = next((each.at for each in reversed(found) if not isinstance(each, FlowComment)), flow.at)
            found += [FlowStop(last, "done")] if flow.parent is None else []
            self.close(last, None)
        return FlowStation(flow.at, place, found, _comments(flow.comments))

    def _function(self, copy: FunctionCopy) -> FlowStation:
        flow = copy.scope.flow
        self.scope, self.at, self.function_station = copy.scope, flow.at, copy.place.station
        self.is_capturing, self.varies_freely = copy.is_capturing, not copy.is_capturing
        with self.collecting() as found:
            found += self.counting_at_top(flow)
            self.weave(flow.content, None, depth=1)
            if steps.runs_off(found):
                self.give_back(NO_VALUE)
        if flow not in self.functions.showing_text:
            steps.replace_each(found, lambda step: [] if isinstance(step, steps.FlowLineEnd) else [step])
        # What one copy never shows, another may.
        at = flow.at.implied() if self.count_copies(flow) > 1 else flow.at
        return FlowStation(at, copy.place, found, [], is_function=True)

    def _put_in_order(self, stations: dict[InkFlow, list[FlowStation]]) -> None:
        """That of the source. The comments above a function that has no station go to the next."""
        comments: list[FlowComment] = []
        for flow in self.story.flows:
            comments += _comments(flow.comments) if flow.is_function else []
            for station in stations.get(flow, []):
                station.comments, comments = comments + station.comments, []
                if flow is self.names.start_knot:
                    top = self.result.stations[0]
                    top.steps += [*station.comments, FlowMark(flow.at, station.place), *station.steps]
                else:
                    self.result.stations.append(station)
        self.result.stations[-1].steps += comments

    def _count_turns(self) -> None:
        """An include runs once for each scene."""
        at = self.story.flows[0].at.implied()
        counting: list[FlowStep] = []
        if "TURNS" in self.facts.calls:
            self.result.declarations.append(FlowSet(at, "number", self.names.own(TURNS), number(0)))
            counting.append(FlowSet(at, "number", self.names.own(TURNS), number(1), "add"))
        for node in (each for each in self.names.places if (each, "turns since") in self.facts.tallies):
            name = self.tally_name(node, "turns since")
            was_seen = formulas.binary(formulas.variable(name, formulas.SIGNED), ">=", number(0))
            self.result.declarations.append(FlowSet(node.at, "number", name, number(-1)))
            counting.append(steps.when(node.at, was_seen, FlowSet(node.at, "number", name, number(1), "add")))
        if counting:
            place = steps.FlowPlace("each turn")
            self.result.stations.append(FlowStation(at, place, counting, [], runs_each_turn=True))
        if "CHOICE_COUNT" in self.facts.calls:
            for choice in [each for station in self.result.stations for each in steps.walk(station.steps)]:
                if isinstance(choice, steps.FlowChoice):
                    choice.steps.insert(0, FlowSet(choice.at, "number", self.names.own(CHOICE_COUNT), number(0)))


def _comments(comments: list[InkComment]) -> list[FlowComment]:
    return [FlowComment(each.at, each.text) for each in comments]
