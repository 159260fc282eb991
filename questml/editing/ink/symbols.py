"""What each name of an ink story means, by ink's rules: case counts, and all files share their knots."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from questml.diagnostics import Location, QuestError, brief
from questml.editing.ink.piece import InkDefinition, InkUse, InkWord, scope_of
from questml.editing.sections import Section, SectionedText
from questml.editing.symbols import Occurrence, Symbol, SymbolIndex
from questml.expressions.values import name_key
from questml.formats import format_named_by
from questml.formats.ink.lowering.expressions import BUILT_IN_FUNCTIONS
from questml.formats.ink.names import find_place
from questml.formats.ink.parsing.scanning import NAME
from questml.formats.ink.tree import InkDeclaration, InkFlow, InkNode
from questml.model.mentions import Role

ENDS = ("END", "DONE")
_RESERVED = {*ENDS, *BUILT_IN_FUNCTIONS, "true", "false", "not", "and", "or", "mod", "has", "hasnt", "return", "else"}


class InkIndex(SymbolIndex):
    """Knots, stitches and functions are stations, keyed by their paths. A temp has its flow's path as `station`."""

    @cached_property
    def places(self) -> dict[InkNode, Symbol]:
        return {
            each.node: _symbol(each, file)
            for file in self.chapters
            for _, section in file.sections
            for each in section.ink.definitions
            if each.node
        }

    @cached_property
    def _top(self) -> InkFlow:
        """With the knots and the top labels of every section."""
        top = InkFlow(Location(self.chapters[0].source))
        for _, section in reversed([each for file in self.chapters for each in file.sections]):
            top.children |= section.ink.top.children
            top.labels |= section.ink.top.labels
        return top

    @cached_property
    def globals(self) -> dict[str, None]:
        defined = (each for file in self.chapters for _, each in file.definitions)
        return dict.fromkeys(each.name for each in defined if each.kind == "variable" and not each.station)

    @property
    def declarations(self) -> Iterator[InkDeclaration]:
        stories = (section.ink.story for file in self.chapters for _, section in file.sections)
        return (each for story in stories for each in story.declarations.values())

    @cached_property
    def externals(self) -> set[str]:
        return {name for file in self.chapters for _, each in file.sections for name in each.ink.story.externals}

    @cached_property
    def variables(self) -> dict[str, str]:
        return {name_key(name): name for name in reversed(self.globals)}

    @cached_property
    def _by_target(self) -> dict[str, Symbol]:
        return {name_key(self.target(each, each.key)): each for each in reversed(self.places.values())}

    def variable(self, name: str) -> Symbol:
        return Symbol("variable", self.variables.get(name_key(name), name))

    def target(self, symbol: Symbol, name: str, asker: Path | None = None) -> str:
        holder = symbol.station if symbol.kind != "station" else symbol.key.rpartition(".")[0]
        return f"{holder}.{name.rpartition('.')[2]}".lstrip(".")

    def meaning(self, target: str, asker: SectionedText) -> list[Symbol]:
        found = self._by_target.get(name_key(target))
        return [found] if found else []

    def _in_chapter(self, file: SectionedText) -> Iterator[Occurrence]:
        return (each for shift, section in file.sections for each in self.in_section(file, shift, section))

    def in_section(self, file: SectionedText, shift: int, section: Section) -> list[Occurrence]:
        named: list[tuple[Symbol, Role, InkWord]] = [
            (_symbol(each, file), "sets" if each.kind == "variable" and each.scope else "defines", each.word)
            for each in section.ink.definitions
        ]
        for word in section.ink.includes:
            named.append((Symbol("chapter", "", self.root.find(word.text, self.first)), "reads", word))
        for use in section.ink.uses:
            for symbol, word in zip(self._meanings(use, file), use.path, strict=False):
                is_read = word is not use.path[-1] or (symbol.kind == "variable" and use.role != "sets")
                named.append((symbol, "reads" if is_read else use.role, word))
        # Of two at one place the first counts, as `x++` both sets and reads.
        found = {word.start: (symbol, role, word) for symbol, role, word in reversed(named)}
        return [
            Occurrence(symbol, role, word.text, file, shift + word.start, shift + word.end)
            for _, (symbol, role, word) in sorted(found.items())
        ]

    def _meanings(self, use: InkUse, file: SectionedText) -> list[Symbol]:
        """One for each name of the path, up to the first that means nothing."""
        names, flow = [each.text for each in use.path], use.flow
        if names[0] in flow.temps:
            return [Symbol("variable", names[0], None, scope_of(flow))]
        if names[0] in self.globals:
            return [Symbol("variable", name) for name in names]
        found = []
        for length in range(1, len(names) + 1):
            place = find_place(names[:length], flow) or find_place(names[:length], self._top)
            if place in self.places:
                found.append(self.places[place])
            elif names[0] in _RESERVED:
                return []
            elif use.role == "leads to" or found:
                return [*found, Symbol("station", ".".join(names[:length]), file.path)]
            else:
                return [Symbol("variable", names[0])]
        return found

    def names_at(self, file: SectionedText, offset: int) -> Iterator[tuple[str, Symbol]]:
        """All that can be named at this offset, each as it is written there, the nearest first."""
        here = file.station_at(offset)
        for _, each in file.definitions:
            if each.kind == "variable" and each.station == (here or "."):
                yield each.name, Symbol("variable", each.name, None, each.station)
        knot = here.partition(".")[0]
        paths = [(self.target(each, each.key), each) for each in self.places.values()]
        for around in (f"{here}.", f"{knot}."):
            yield from ((path.removeprefix(around), each) for path, each in paths if path.startswith(around))
        yield from ((name, Symbol("variable", name)) for name in self.globals)
        yield from paths

    def refuse_unfit(self, symbol: Symbol, new: str) -> None:
        """Only names inside different knots may be the same."""
        if not re.fullmatch(NAME, new) or new in _RESERVED:
            raise QuestError(f'"{brief(new)}" cannot be a name in ink; choose one word that ink has no use for')
        knot = _knot_of(symbol)
        for each in (each for each in self if each.name == new and each.is_definition and each.symbol != symbol):
            if not knot or _knot_of(each.symbol) in ("", knot):
                raise QuestError(f'the name "{new}" is taken, here; choose another', each.location)

    def _in_aim(self, file: SectionedText, aim: str, start: int, scene: Symbol) -> Iterator[Occurrence]:
        label = self._by_target.get(name_key(f"{scene.key}.{aim}"))
        if label and label.kind == "mark":
            yield Occurrence(label, "reads", aim, file, start, start + len(aim))
        else:
            yield from self._in_target(file, aim, start, start + len(aim), file)

    def _in_target(
        self, file: SectionedText, target: str, start: int, *_: object, **__: object
    ) -> Iterator[Occurrence]:
        names, at = target.split("."), start
        for length, name in enumerate(names, 1):
            path = ".".join(names[:length])
            symbol = self._by_target.get(name_key(path), Symbol("station", path, self.first))
            yield Occurrence(symbol, "reads", name.strip(), file, at, at + len(name.rstrip()))
            at += len(name) + 1


def _symbol(definition: InkDefinition, file: SectionedText) -> Symbol:
    return Symbol(definition.kind, definition.key, file.path if definition.node else None, definition.scope)


def _knot_of(symbol: Symbol) -> str:
    """Empty for a knot itself, and for what lies outside all."""
    return symbol.key.rpartition(".")[0] if symbol.kind == "station" else symbol.station.partition(".")[0]


def index_of(paths: Sequence[Path], read: Callable[[Path], SectionedText]) -> SymbolIndex:
    """That of a quest in any format."""
    return (InkIndex if format_named_by(paths[0].name) == "ink" else SymbolIndex)(paths, read)
