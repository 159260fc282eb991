"""Some knots of an ink file, parsed alone, with the place of each name."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from questml.diagnostics import Diagnostic, Location, ReadError, Source
from questml.formats.ink import tree
from questml.formats.ink.parsing.lines import InkParser
from questml.formats.tracing import range_of, trace
from questml.model.mentions import Kind, Role


class InkWord(NamedTuple):
    text: str
    start: int
    end: int


class InkDefinition(NamedTuple):
    """`scope` is the path of the flow that holds a label or a temp. Only a flow and a label have a `node`."""

    kind: Kind
    word: InkWord
    key: str
    scope: str = ""
    node: tree.InkNode | None = None


class InkUse(NamedTuple):
    path: list[InkWord]
    role: Role
    flow: tree.InkFlow


def scope_of(flow: tree.InkFlow) -> str:
    """That of its temps. It is never empty, as a global's is."""
    return str(flow.path) or "."


class InkPiece:
    """A line that cannot be parsed names nothing."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.top = tree.InkFlow(Location(source))
        self.story = tree.InkStory([self.top])
        self.includes: list[InkWord] = []
        self.faults: list[Diagnostic] = []
        with suppress(ReadError):
            self.top.content = InkParser(source, trace(source), self.story, self._refuse, self._include).file()
        self.definitions = sorted(self._definitions(), key=lambda each: each.word.start)
        self.uses = list(self._uses())

    def _refuse(self, message: str, at: Location) -> None:
        self.faults.append(Diagnostic(message, at))

    def _include(self, name: str, _: Location) -> list[tree.InkNode]:
        self.includes.append(self._word(name))
        return []

    def _word(self, traced: str) -> InkWord:
        where = range_of(traced, self._source)
        start = where.offset if where else 0
        return InkWord(str(traced), start, start + (where.length if where else 0))

    def _definitions(self) -> Iterator[InkDefinition]:
        for declaration in self.story.declarations.values():
            for word in map(self._word, (declaration.name, *declaration.numbers)):
                yield InkDefinition("variable", word, word.text)
        for flow in self.story.flows:
            path = str(flow.path)
            if flow.name:
                yield InkDefinition("station", self._word(flow.name), path, node=flow)
            yield from (InkDefinition("variable", self._word(name), str(name), scope_of(flow)) for name in flow.temps)
            for name, point in flow.labels.items():
                yield InkDefinition("mark", self._word(name), str(name), path, point)

    def _uses(self) -> Iterator[InkUse]:
        values = [each.value for each in self.story.declarations.values()]
        yield from (InkUse([self._word(name)], "reads", self.top) for name in self.story.externals)
        for flow in self.story.flows:
            for node in tree.walk([*flow.content, *(values if flow is self.top else ())]):
                match node:
                    case tree.InkDivert(path=path) | tree.InkAddress(path=path) if path:
                        yield InkUse(list(map(self._word, path)), "leads to", flow)
                    case tree.InkCall(name=name):
                        yield InkUse([self._word(name)], "leads to", flow)
                    case tree.InkName(path=path):
                        yield InkUse(list(map(self._word, path)), "reads", flow)
                    case tree.InkLogic(name=name) if name:
                        yield InkUse([self._word(name)], "sets", flow)

    def wordings(self) -> dict[str, str]:
        """The words of each flow, by its path."""
        texts = {str(flow.path): tree.walk(flow.content) for flow in self.story.flows}
        return {
            path: " ".join(word for each in nodes if isinstance(each, tree.InkText) for word in str(each.text).split())
            for path, nodes in texts.items()
        }
