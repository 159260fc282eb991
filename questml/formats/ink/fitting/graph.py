"""Which step can follow which. A graph holds until the steps are changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from questml.formats.ink.steps import (
    FlowChoice,
    FlowIf,
    FlowLink,
    FlowMark,
    FlowMenu,
    FlowPlace,
    FlowStation,
    FlowStep,
    FlowStop,
    FlowStory,
)

Edges = Callable[[FlowStep], list[FlowStep]]


def reach(starts: Iterable[FlowStep], edges: Edges) -> dict[FlowStep, None]:
    """In an order that is the same in every run."""
    found = dict.fromkeys(starts)
    waiting = list(found)
    while waiting:
        for step in edges(waiting.pop()):
            if step not in found:
                found[step] = None
                waiting.append(step)
    return found


def is_link(step: FlowStep, *kinds: str) -> bool:
    return isinstance(step, FlowLink) and step.kind in kinds


class StepGraph:
    def __init__(self, story: FlowStory) -> None:
        self.start = story.stations[0].steps[0]
        self.entries: dict[FlowPlace, FlowStep] = {}
        self.next: dict[FlowStep, list[FlowStep]] = {}  # The step that is written after each, if there is one.
        self.station: dict[FlowStep, FlowStation] = {}
        self._own: dict[FlowStep, list[FlowStep]] = {}
        for station in story.stations:
            self.entries[station.place] = self._link(station, station.steps, [])[0]
        self.links = [each for each in self.next if isinstance(each, FlowLink)]
        self.choices = [each for each in self.next if isinstance(each, FlowChoice)]
        self.calls = [each for each in self.links if each.kind in ("tunnel", "function")]
        self.threads = [each for each in self.links if each.kind == "thread"]
        self._own.update({each: self.entered(each) for each in self.links if each.kind == "goto"})
        self._exits = self._find_exits(in_one_scene=False)
        self.offers = cache(self._offers)

    def _link(self, station: FlowStation, steps: list[FlowStep], after: list[FlowStep]) -> list[FlowStep]:
        for step in reversed(steps):
            self.next[step], self.station[step], own = after, station, after
            if isinstance(step, FlowIf):
                own = [first for branch in step.branches for first in self._link(station, branch.steps, after)]
                own += after if step.branches[-1].check else []
            elif isinstance(step, FlowMenu):
                own = self._link(station, step.steps, after)
            elif isinstance(step, FlowChoice):
                self._link(station, step.steps, [])
            elif isinstance(step, FlowMark):
                self.entries[step.place] = step
            elif isinstance(step, FlowStop) or (isinstance(step, FlowLink) and step.kind != "thread"):
                own = []
            self._own[step], after = own, [step]
        return after

    def entered(self, link: FlowLink) -> list[FlowStep]:
        return [self.entries[place] for place in link.places]

    def _find_exits(self, *, in_one_scene: bool) -> dict[FlowStep, list[FlowLink]]:
        """The returns that can end each call. A function always returns."""
        exits: dict[FlowStep, list[FlowLink]] = {each: [] for call in self.calls for each in self.entered(call)}

        def edges(step: FlowStep) -> list[FlowStep]:
            onward = self._onward(step, exits)
            return onward if in_one_scene else onward + self._later(step)

        has_grown = True
        while has_grown:
            has_grown = False
            for entry, known in exits.items():
                found = [each for each in reach([entry], edges) if isinstance(each, FlowLink) and each.kind == "return"]
                has_grown |= len(found) > len(known) and not self.station[entry].is_function
                known[:] = found
        return exits

    def _onward(self, step: FlowStep, exits: dict[FlowStep, list[FlowLink]]) -> list[FlowStep]:
        if isinstance(step, FlowLink) and step.kind == "tunnel":
            return [each for entry in self.entered(step) for end in exits[entry] for each in self.after(step, end)]
        return self.next[step] if isinstance(step, FlowLink) and step.kind == "function" else self._own[step]

    def _later(self, step: FlowStep) -> list[FlowStep]:
        """A choice in a thread can end the call that the thread is in."""
        if isinstance(step, FlowChoice):
            return step.steps[:1]
        return self.entered(step) if isinstance(step, FlowLink) and step.kind == "thread" else []

    def exits(self, call: FlowLink) -> list[FlowLink]:
        return [end for entry in self.entered(call) for end in self._exits[entry]]

    def after(self, call: FlowLink, end: FlowLink) -> list[FlowStep]:
        return self.entered(end) or self.next[call]

    @cached_property
    def _exits_in_scene(self) -> dict[FlowStep, list[FlowLink]]:
        return self._find_exits(in_one_scene=True)

    def beside(self, step: FlowStep) -> list[FlowStep]:
        """What follows in the same scene, past calls and threads."""
        return self._onward(step, self._exits_in_scene)

    def in_scene(self, step: FlowStep) -> list[FlowStep]:
        """The same, and into them."""
        return self.beside(step) + self._called(step)

    def in_this_call(self, step: FlowStep) -> list[FlowStep]:
        """What follows in any scene, past calls."""
        return self._onward(step, self._exits) + self._later(step)

    def in_game(self, step: FlowStep) -> list[FlowStep]:
        """The same, and into them."""
        return self.in_this_call(step) + self._called(step)

    def _called(self, step: FlowStep) -> list[FlowStep]:
        return self.entered(step) if isinstance(step, FlowLink) and step.kind not in ("goto", "return") else []

    def _offers(self, link: FlowLink) -> bool:
        """Whether a thread or a call can come to a choice."""
        return any(isinstance(each, FlowChoice) for each in reach(self.entered(link), self.in_scene))

    def stops_from(self, starts: list[FlowStep]) -> list[FlowStop]:
        """Where the thread that is at these steps can stop."""
        found = reach(starts, lambda step: self.beside(step) if is_link(step, "thread") else self.in_scene(step))
        return [each for each in found if isinstance(each, FlowStop) and each.kind != "end"]

    @cached_property
    def following(self) -> dict[FlowStep, list[FlowStep]]:
        """What runs next in the same scene. A return leads to all its callers, and a stop to all that may wait."""
        found = dict(self._own)
        for link in (*self.calls, *self.threads):
            found[link] = self.entered(link)
        for call in self.calls:
            for end in self.exits(call):
                found[end] = found[end] + self.after(call, end)
        for thread in self.threads:
            for stop in self.stops_from(self.entered(thread)):
                found[stop] = found[stop] + self.next[thread]
        for fallback in (each for each in self.choices if each.label is None):
            for stop in self._last_stops(fallback):
                found[stop] = found[stop] + fallback.steps[:1]
        return found

    def _last_stops(self, choice: FlowChoice) -> list[FlowStop]:
        stops = dict.fromkeys(self.stops_from([choice]))
        hosts = list(self.threads)
        while waiting := [each for each in hosts if not stops.keys().isdisjoint(self._thread_stops[each])]:
            hosts = [each for each in hosts if each not in waiting]
            stops |= dict.fromkeys(self.stops_from([step for each in waiting for step in self.next[each]]))
        return list(stops)

    @cached_property
    def _thread_stops(self) -> dict[FlowLink, list[FlowStop]]:
        return {each: self.stops_from(self.entered(each)) for each in self.threads}

    @cached_property
    def preceding(self) -> dict[FlowStep, list[FlowStep]]:
        return _reversed(self.following)

    @cached_property
    def loops(self) -> dict[FlowStep, FlowStep]:
        """Two steps have the same value if each can lead to the other (Kosaraju's algorithm)."""
        edges = {step: self._own[step] + self._later(step) for step in self._own}
        for call in self.calls:
            edges[call] = self.next[call] if call.kind == "function" else self.entered(call)
            for end in self.exits(call) if call.kind == "tunnel" else ():
                edges[end] = edges[end] + self.after(call, end)
        finished: list[FlowStep] = []
        seen: set[FlowStep] = set()
        waiting = [(step, False) for step in edges]
        while waiting:
            step, is_finished = waiting.pop()
            if is_finished:
                finished.append(step)
            elif step not in seen:
                seen.add(step)
                waiting += [(step, True), *((each, False) for each in edges[step])]
        back, found = _reversed(edges), dict[FlowStep, FlowStep]()
        for root in (each for each in reversed(finished) if each not in found):
            found.update(dict.fromkeys(reach([root], lambda step: [e for e in back[step] if e not in found]), root))
        return found


def _reversed(edges: dict[FlowStep, list[FlowStep]]) -> dict[FlowStep, list[FlowStep]]:
    found: dict[FlowStep, list[FlowStep]] = defaultdict(list)
    for step, others in edges.items():
        for other in others:
            found[other].append(step)
    return found
