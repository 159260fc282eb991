"""The names that a story has in QML, which ignores case and has no local variables."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count

from questml.expressions.nodes import BUILT_INS
from questml.expressions.values import name_key
from questml.formats.ink.steps import FlowPlace
from questml.formats.ink.tree import InkComment, InkFlow, InkGather, InkNode, InkStory
from questml.formats.tracing import join

START = "start"


class InkNames:
    """The writer's names are given out first. One that is taken gets a number."""

    def __init__(self, story: InkStory) -> None:
        self._given: dict[object, str] = {}
        self._variables = set(map(name_key, BUILT_INS))
        self._targets = {START, "back"}
        self.places: dict[InkNode, FlowPlace] = {}
        # What each of the writer's places is, and the flow that it is in.
        self.meanings: dict[FlowPlace, tuple[InkNode, InkFlow]] = {}
        for name, declaration in story.declarations.items():
            self.variable(declaration, name)
        top, *others = story.flows
        self._note(top, top, FlowPlace(START))
        # The top of the story shares its station with a knot of that name.
        self.start_knot = next((each for each in others if name_key(each.path) == START and not each.is_function), None)
        for flow in others:
            place = FlowPlace(START, flow.name) if flow is self.start_knot else self.station(flow.path)
            self._note(flow, flow, place)
        for flow in story.flows:
            for name, point in flow.labels.items():
                self._note(point, flow, self._mark(self.places[flow].station, name))

    @cached_property
    def landings(self) -> dict[FlowPlace, FlowPlace]:
        """To come to a gather is to come to the empty ones right above it too."""
        found = {}
        for flow in {flow for _, flow in self.meanings.values() if len(flow.labels) > 1}:
            first, depth = None, 0
            for node in (each for each in flow.content if not isinstance(each, InkComment)):
                is_gather = isinstance(node, InkGather)
                first = first if isinstance(node, InkGather) and node.depth >= depth else None
                depth = node.depth if isinstance(node, InkGather) else 0
                if is_gather and (place := self.places.get(node)):
                    found[place] = first = first or place
        return found

    def _note(self, node: InkNode, flow: InkFlow, place: FlowPlace) -> None:
        self.places[node], self.meanings[place] = place, (node, flow)

    def variable(self, key: object, wanted: str, otherwise: str = "") -> str:
        """The same name for the same key."""
        if key not in self._given:
            free = (each for each in chain([wanted], _numbered(otherwise or wanted)) if self._is_free(each))
            self._given[key] = next(free)
            self._variables.add(name_key(self._given[key]))
        return self._given[key]

    def _is_free(self, variable: str) -> bool:
        # `[number x]` and `[x verbose]` are forms of `x`.
        words = name_key(variable).split()
        is_form = len(words) > 1 and (words[0] in ("number", "string", "state") or words[-1] == "verbose")
        return name_key(variable) not in self._variables and not is_form

    def own(self, wanted: str) -> str:
        """A variable that the translation needs once."""
        return self.variable(wanted, wanted)

    def station(self, wanted: str) -> FlowPlace:
        name = next(each for each in _numbered(wanted) if name_key(each) not in self._targets)
        self._targets.add(name_key(name))
        return FlowPlace(name)

    def _mark(self, station: str, wanted: str) -> FlowPlace:
        """A mark would hide a station of its name."""
        name = next(each for each in _numbered(wanted) if self._targets.isdisjoint(_targets_of(station, each)))
        self._targets.add(name_key(f"{station}.{name}"))
        return FlowPlace(station, name)


def _numbered(name: str) -> Iterator[str]:
    yield name
    for number in count(2):
        yield join("", [name, f" ({number})"])
        yield join("", ["the ", name, f" ({number})"])


def _targets_of(station: str, mark: str) -> tuple[str, str]:
    return name_key(mark), name_key(f"{station}.{mark}")


def find_place(path: list[str], flow: InkFlow) -> InkNode | None:
    """The knot, stitch or label that a path means in this flow."""
    around: InkFlow | None = flow
    while around and not (found := _within(around, path[0])):
        around = around.parent
    if not around:
        return None
    for name in path[1:]:
        found = (found.children.get(name) or _within(found, name)) if isinstance(found, InkFlow) else None
    return found


def _within(flow: InkFlow, name: str) -> InkNode | None:
    if found := flow.labels.get(name) or (flow if flow.name == name else None) or flow.children.get(name):
        return found
    stitches = flow.children.values() if flow.parent else ()
    return next((each.labels[name] for each in stitches if name in each.labels), None)


def names_of_places(flow: InkFlow) -> Iterator[str]:
    """Those that a flow can name without a dot."""
    yield from (*flow.labels, *flow.children)
    if flow.parent:
        yield from names_of_places(flow.parent)
