"""The words with which a quest compares what is typed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from questml.analysis import Survey, SurveyedStation
from questml.analysis.graphs import closure
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Call, Expression, Literal, Variable
from questml.expressions.values import is_wording
from questml.model.steps import Choice, Node, Setter, expressions_of
from questml.model.translation import COMPUTED_NAME
from questml.translating.passages import printed

_LINKS_NEARBY = 3
_STATIONS_NEARBY = 50


class RiddleSolution(NamedTuple):
    """`check`, in `node`, looks for a word in what was typed into the `keys`. It is `written` there or in a string."""

    word: str
    test: str
    keys: frozenset[str]
    check: Expression
    node: Node
    station: SurveyedStation
    written: Node


class Input(NamedTuple):
    station: SurveyedStation
    node: Choice
    key: str


def key_of(name: Expression) -> str:
    return nodes.written_key(name) or COMPUTED_NAME


def keys_printed(template: Expression) -> list[str]:
    return [key_of(each.name) for each in printed(template) if isinstance(each, Variable)]


class Riddles:
    """`strings` are the setters of each string, by its key.

    `nearby` pairs inputs with the solutions that follow them closely, and `far` has all other solutions.
    """

    def __init__(self, found: Survey, strings: dict[str, list[Setter]]) -> None:
        self._strings = strings
        self.inputs = [
            Input(station, link.node, key_of(link.node.input_name))
            for station in found.stations
            for link in station.links
            if isinstance(link.node, Choice) and link.node.input_name is not None
        ]
        self._typed_into = self._carriers()
        self._by_station = {
            station: [each for node in station.nodes for each in self._solutions_in(station, node)]
            for station in (found.stations if self.inputs else ())
        }
        self.solutions = [each for own in self._by_station.values() for each in own]
        self.nearby = [(asked, own) for asked in self.inputs if (own := self._near(asked))]
        near = {id(each) for _, own in self.nearby for each in own}
        self.far = [each for each in self.solutions if id(each) not in near]

    def _near(self, asked: Input) -> list[RiddleSolution]:
        """Those that an answer meets soon, the nearest first. All the riddles of a quest may share one name."""
        links = [link for link in asked.station.links if link.node is asked.node]
        stations: dict[SurveyedStation, None] = {}
        for _ in range(_LINKS_NEARBY):
            targets = [each for link in links for each in link.targets[:_STATIONS_NEARBY] if each not in stations]
            stations |= dict.fromkeys(targets := targets[:_STATIONS_NEARBY])
            links = [link for each in targets for link in each.links if link.kind != "input"]
        return [each for station in stations for each in self._by_station[station] if asked.key in each.keys]

    def _carriers(self) -> dict[str, set[str]]:
        """For each variable that may hold typed text, the keys of the inputs that it comes from."""
        copies: dict[str, set[str]] = defaultdict(set)
        for key, setters in self._strings.items() if self.inputs else ():
            for source in (each for setter in setters for each in keys_printed(setter.value)):
                copies[source].add(key)
        carriers: dict[str, set[str]] = defaultdict(set)
        for origin in {each.key for each in self.inputs}:
            for key in closure([origin], copies):
                carriers[key].add(origin)
        return dict(carriers)

    def _solutions_in(self, station: SurveyedStation, node: Node) -> Iterator[RiddleSolution]:
        for check in expressions_of(node):
            for typed, test, other in (each for below in nodes.walk(check) for each in _comparisons(below)):
                if keys := frozenset(each for key in keys_printed(typed) for each in self._typed_into.get(key, ())):
                    for word, written in self._words(other, node):
                        yield RiddleSolution(word, test, keys, check, node, station, written)

    def _words(self, compared: Expression, node: Node) -> Iterator[tuple[str, Node]]:
        for each in printed(compared):
            setters = self._strings.get(each.key or "", []) if isinstance(each, Variable) else []
            for value, written in [(each, node), *((setter.value, setter) for setter in setters)]:
                if isinstance(value, Literal) and is_wording(value.value) and any(map(str.isalpha, value.value)):
                    yield value.value.strip(), written


def _comparisons(node: Expression) -> list[tuple[Expression, str, Expression]]:
    """What may be an answer, the test, and what it is compared with."""
    if isinstance(node, Binary) and node.operator in ("=", "<>"):
        return [(node.left, "=", node.right), (node.right, "=", node.left)]
    if not (isinstance(node, Call) and node.row.searches):
        return []
    text, wanted = node.arguments
    # As in {containsWord 'yes yeah', [qmlInput]}.
    listed = str(text.value).replace(",", " ").split() if isinstance(text, Literal) else []
    return [(text, node.function, wanted), *((wanted, "=", Literal(word)) for word in listed)]
