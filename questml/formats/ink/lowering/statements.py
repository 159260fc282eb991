"""Lines with `~`, and diverts of all kinds."""

from questml.diagnostics import did_you_mean
from questml.formats.ink import formulas, steps, tree
from questml.formats.ink.formulas import Formula
from questml.formats.ink.lowering.content import ContentLowering
from questml.formats.ink.lowering.context import InkRefusal
from questml.formats.ink.lowering.lists import InkValue
from questml.formats.ink.lowering.variables import NO_VALUE
from questml.formats.ink.steps import FlowBranch, FlowIf, FlowLink, FlowMark, FlowPlace, FlowStop
from questml.formats.ink.tree import InkFlow, InkNode


class StatementLowering(ContentLowering):
    last_line: InkNode | None = None  # The `-> DONE` that ink puts below the top of the story.

    def statement(self, node: InkNode) -> None:
        if isinstance(node, tree.InkLogic):
            self.effects += 1
            self._logic(node)
        elif isinstance(node, tree.InkDivert):
            self._divert(node)

    def _logic(self, node: tree.InkLogic) -> None:
        value = self.value(node.value) if node.value else NO_VALUE if node.kind == "return" else formulas.number(0)
        if node.kind == "return":
            self.give_back(value)
        elif node.kind != "call":
            variable, declared = self.find_variable(node.name), self.story.declarations.get(node.name)
            if variable is None:
                cure = did_you_mean(node.name, [*self.story.declarations, *self.scope.flow.temps])
                raise InkRefusal(f'there is no variable "{node.name}"{cure or "; declare it with VAR or temp"}')
            if declared and declared.keyword == "CONST" and not variable.station:
                raise InkRefusal(f'"{node.name}" is a CONST; declare it with VAR to change it')
            self.assign(variable, value, node.name, is_new=node.kind == "temp")

    def give_back(self, value: InkValue) -> None:
        if not self.scope.flow.is_function:
            raise InkRefusal('"return" stands only in a function; a tunnel ends with ->->')
        result = self.result_of(self.scope)
        with self.collecting() as found:
            self.assign(result, value, is_new=True)
        self.steps += [*(found if result.kinds != NO_VALUE.kinds else []), FlowLink(self.at, "return", [])]

    def _divert(self, node: tree.InkDivert) -> None:
        name = ".".join(node.path)
        if self.is_capturing and not self.scope.flow.is_function:
            raise InkRefusal("a divert cannot stand in a string or in the label of a choice")
        if self.scope.flow.is_function:
            raise InkRefusal("a function cannot divert; make it a tunnel")
        if not name:
            self.steps.append(FlowLink(node.at, "return", []))
        elif name in ("END", "DONE"):
            if node.kind != "thread" or name == "END":
                self.steps.append(
                    FlowStop(node.at, "end" if name == "END" else "done", is_written=node is not self.last_line)
                )
        elif len(node.path) == 1 and (variable := self.find_variable(node.path[0])):
            self._divert_to_value(node, self.scalar(self.read(variable, node.path[0]), "->"))
        else:
            self._lead(node, self.place_at(node.path))

    def _divert_to_value(self, node: tree.InkDivert, target: Formula) -> None:
        """One step will do unless a place needs others before it."""
        places = self.places_in(target, f'"-> {node.path[0]}"')
        fitting = [each for each in places if len(self._parameters_at(each)) == len(node.arguments)]
        branches = []
        for place in fitting or places:
            with self.collecting() as found:
                self._lead(node, place)
            branches.append(FlowBranch(node.at.implied(), self.is_at(target, place), found))
        unknown = FlowLink(node.at, "goto", [], target)  # It fails the turn, as ink does where the value is no place.
        if not branches:
            self.steps.append(unknown)
            return
        are_bare = not node.arguments and all(len(branch.steps) == 1 for branch in branches)
        are_direct = all(self.names.landings.get(each, each) is each for each in places)
        if are_bare and are_direct and isinstance(link := branches[0].steps[0], FlowLink):
            link.places, link.computed = fitting, target
            self.steps.append(link)
        else:
            self.steps.append(FlowIf(node.at, [*branches, FlowBranch(node.at.implied(), None, [unknown])]))

    def _parameters_at(self, place: FlowPlace) -> list[tree.InkParameter]:
        node, flow = self.names.meanings[place]
        return flow.parameters if node is flow else []

    def _lead(self, node: tree.InkDivert, place: FlowPlace) -> None:
        point, flow = self.names.meanings[place]
        if flow.is_function:
            raise InkRefusal(f'"{flow.name}" is a function; call it, as in ~ {flow.name}()')
        if point is not flow and (flow is not self.scope.flow or node.kind == "tunnel"):
            self._warn_of_skipped_temps(node, point, flow)
        callee = flow if point is flow else InkFlow(point.at, ".".join(node.path))
        settings = self.passing(callee, place.station, self.arguments(callee, node.arguments))
        landing = self.names.landings.get(place, place)
        link = FlowLink(node.at, "goto" if node.kind == "divert" else node.kind, [landing], written=node.path)
        if node.kind == "return":
            self._return_to(link, settings)
            return
        if node.kind == "tunnel":
            link.arguments, link.flow = settings, self.scope.flow
        elif node.kind == "thread":
            link.arguments = self.in_turn(settings)
        else:
            self.steps += self.in_turn(settings)
        self.enter(place)
        self.steps.append(link)

    def _warn_of_skipped_temps(self, node: tree.InkDivert, label: InkNode, flow: InkFlow) -> None:
        """ink then finds any temp of that name in the same tunnel, and no other."""
        others = {name for each in self.story.flows if each is not flow and not each.is_function for name in each.temps}
        skipped = {name for name, at in flow.temps.items() if at.line < label.at.line}
        if node.kind != "tunnel":
            skipped &= others
        for each in tree.walk(flow.content) if skipped else ():
            if isinstance(each, tree.InkName) and each.at.line >= label.at.line and each.path[0] in skipped:
                cure = "which may then have another value than in ink; make it a VAR"
                self.warn(f'this leads past the line that sets the temp "{each.path[0]}", {cure}', node.at)

    def _return_to(self, link: FlowLink, settings: list[steps.FlowSet]) -> None:
        """A return gives parameters their old values, so the new ones are set after it."""
        link.entering = self.entering(link.places[0], None)
        self.steps += [step for _, counting in link.entering for step in counting]
        if not settings:
            self.steps.append(link)
            return
        for each in settings:
            name = self.names.own(f"next {each.name}")
            self.steps.append(steps.FlowSet(each.at, each.setter, name, each.value))
            each.value = formulas.variable(name, each.value.kinds)
        onward, after = steps.jump(link.at, link.places[0]), FlowPlace(self.scope.station, "returned", is_made_up=True)
        link.places, link.written, onward.written = [after], [], link.written
        self.steps += [link, FlowMark(link.at, after), *settings, onward]
