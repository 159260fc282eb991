"""What may run inside a call and what outside, and from where a return can be reached."""

from collections import defaultdict
from collections.abc import Hashable

from questml.analysis.endings import Spot
from questml.analysis.graphs import closure
from questml.analysis.stations import StationLink, SurveyedStation
from questml.analysis.surveying import Survey
from questml.core import operations as ops


class CallGraph:
    """Its nodes are the starts and marks of stations. An edge keeps the calls in progress, and steps over a call.

    `holds`: the operations that run from each node, up to the next mark.
    `outside` and `inside`: the nodes that play may come to with no call in progress, and from the target of one.
    `perhaps_inside`: those too that an include's choice or a return's target may lead to.
    `may_return`, `may_call` and `may_stop`: those from which play may come to a return, a call, or a game's end.
    """

    def __init__(self, survey: Survey) -> None:
        self._courses = survey.courses
        self.holds: dict[Spot, list[ops.Operation]] = {}
        self._edges: dict[Hashable, list[Hashable]] = defaultdict(list)
        for station in survey.stations:
            for at in (0, *self._courses.of(station).routine.marks.values()):
                self._add(station, at)
        sources: dict[Hashable, list[Hashable]] = defaultdict(list)
        for source, targets in self._edges.items():
            for target in targets:
                sources[target].append(source)
        guests = [(each, 0) for each in survey.stations if each.authored.includes or each.authored.screen]
        called, after_returns = self._targets_of(ops.CallOp), self._targets_of(ops.ReturnOp)
        self.outside = closure([(survey.start, 0), *guests, *after_returns], self._edges)
        self.inside = closure(called, self._edges)
        self.perhaps_inside = closure([*called, *guests, *after_returns] if called else [], self._edges)
        going_back = [spot for spot, held in self.holds.items() if any(map(self._goes_back, held))]
        self.may_return = closure([*self._holding(ops.ReturnOp), *going_back], sources)
        self.may_call = closure(self._holding(ops.CallOp), sources)
        self.may_stop = closure([spot for spot in self.holds if spot[0] in survey.endings], sources)

    def _add(self, station: SurveyedStation, start: int) -> None:
        course, edges = self._courses.of(station), self._edges[station, start]
        marks, seen, waiting = set(course.routine.marks.values()), {start}, [start]
        while waiting:
            for at in course.onward(waiting.pop()):
                if at in marks:
                    edges.append((station, at))
                elif at not in seen:
                    seen.add(at)
                    waiting.append(at)
        self.holds[station, start] = [course.code[at] for at in sorted(seen)]
        for op in self.holds[station, start]:
            if (link := self._courses.link_of(op)) and link.kind not in ("call", "return"):
                edges += self._ends(link)

    def _ends(self, link: StationLink) -> list[Hashable]:
        """Links with one computed target share a node, as thousands may each lead anywhere."""
        marks: list[Hashable] = [self._courses.spot(*each) for each in link.marks]
        if link.mark:
            return marks
        if id(link.targets) not in self._edges:
            self._edges[id(link.targets)] = [(each, 0) for each in link.targets]
        return [id(link.targets), *marks]

    def _goes_back(self, op: ops.Operation) -> bool:
        return bool((link := self._courses.link_of(op)) and link.returns)

    def _holding(self, kind: type[ops.Operation]) -> list[Spot]:
        return [spot for spot, held in self.holds.items() if any(isinstance(op, kind) for op in held)]

    def _targets_of(self, kind: type[ops.Operation]) -> list[Hashable]:
        links = (self._courses.link_of(op) for held in self.holds.values() for op in held if isinstance(op, kind))
        return [end for link in links if link for end in self._ends(link)]
