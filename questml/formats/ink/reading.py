"""Reading a story with the files that it includes."""

import os
import re
from pathlib import Path

from questml.diagnostics import Diagnostic, Location, ReadError, Source
from questml.files.folders import Root
from questml.files.source import read_source, warn
from questml.formats.builder import MOST_FAULTS, DocumentBuilder
from questml.formats.ink import tree
from questml.formats.ink.building import InkElementBuilder
from questml.formats.ink.fitting.calls import fit_calls
from questml.formats.ink.fitting.graph import StepGraph
from questml.formats.ink.fitting.jumps import fit_jumps
from questml.formats.ink.fitting.menus import MenuFitter
from questml.formats.ink.fitting.spacing import fit_spacing
from questml.formats.ink.fitting.strings import fit_strings
from questml.formats.ink.fitting.tunnels import tunnels_as_jumps
from questml.formats.ink.lowering.context import InkFacts
from questml.formats.ink.lowering.functions import InkFunctions
from questml.formats.ink.lowering.story import StoryLowering
from questml.formats.ink.parsing.lines import InkParser
from questml.formats.ink.tree import InkFlow, InkNode, InkStory
from questml.formats.ink.wording import PHRASES
from questml.formats.tracing import group


def read(builder: DocumentBuilder) -> None:
    files = _InkFiles(builder)
    lowering = _translated(files.story)
    findings = [*files.faults, *lowering.findings.values()]
    builder.faults += [each for each in findings if each.severity == "error"][:MOST_FAULTS]
    builder.warnings += (doubts := [each for each in findings if each.severity != "error"])
    warn(*doubts)
    tags = _first_tags(files.story)
    builder.add_about((1, 1), tags.get("title", ""), tags.get("author", ""))
    InkElementBuilder(builder, lowering.result).build()


def _translated(story: InkStory) -> StoryLowering:
    """A line may depend on a later one, as on what else its variable holds. So rounds repeat while facts are learnt."""
    facts, functions = InkFacts(story), InkFunctions(story)
    while True:
        facts.has_grown = False
        lowering = StoryLowering(facts, functions)
        result = lowering.lower()
        if facts.has_grown:
            continue
        graph = StepGraph(result)
        for fit in (fit_calls, fit_strings):
            if replacements := fit(lowering, graph):
                result.replace(replacements)
                graph = StepGraph(result)
        result.replace(fit_spacing(lowering, graph))
        if facts.returns_below_choices:
            result.replace(tunnels_as_jumps(lowering, StepGraph(result)))
        MenuFitter(lowering).fit()
        if not facts.has_grown:
            fit_jumps(result)
            return lowering


def _first_tags(story: InkStory) -> dict[str, str]:
    """Those above all text, of the form `name: value`."""
    found: dict[str, str] = {}
    for node in story.flows[0].content:
        if (
            isinstance(node, tree.InkTag)
            and len(node.content) == 1
            and isinstance(text := node.content[0], tree.InkText)
        ):
            if tag := re.match(r"(\w+)\s*:(.*)", text.text):
                found.setdefault(tag[1].lower(), group(tag, 2).strip())
        elif isinstance(node, tree.InkText):
            break
    return found


class _InkFiles:
    """A file that was included is traced by reading its whole story again."""

    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder = builder
        self.faults: list[Diagnostic] = []
        self.first = builder.source.included_by or builder.source
        builder.source.included = []
        self.story = InkStory([InkFlow(Location(self.first))])
        self.open: list[Path | None] = []
        self.seen: set[Path] = set()
        self.story.flows[0].content = self._parse(self.first)

    def _parse(self, source: Source) -> list[InkNode]:
        is_own = source is self.builder.source or (source.path and source.path == self.builder.source.path)
        source = self.builder.source if is_own else source
        source.phrases = PHRASES
        self.open.append(source.path and source.path.resolve())
        parser = InkParser(
            source, self.builder.text if is_own else source.text, self.story, self._refuse, self._include
        )
        content = parser.file()
        self.open.pop()
        return content

    def _refuse(self, message: str, at: Location) -> None:
        self.faults.append(Diagnostic(message, at))

    def _include(self, name: str, at: Location) -> list[InkNode]:
        """As in ink, every name is taken from the folder of the first file."""
        beside = self.first.path
        path = beside and Root(beside).find(str(name), beside)
        if not beside or not path:
            self._refuse(f'INCLUDE finds no file "{name}" in the folder of the story or below it', at)
        elif path in self.open or path in self.seen:
            self._refuse(f'"{name}" is included twice; delete this INCLUDE', at)
        else:
            self.seen.add(path)
            shown = os.path.normpath(Path(self.first.name).parent / os.path.relpath(path, beside.parent.resolve()))
            try:
                source = read_source(path, shown)
                if source.text.strip():
                    source = DocumentBuilder(source).source  # This refuses what is not text.
            except ReadError as error:
                self.faults += [each._replace(location=each.location or at) for each in error.diagnostics]
                return []
            source.format, source.included_by = "ink", self.first
            self.builder.warnings += source.warnings
            if self.first is self.builder.source:
                self.first.included.append(source)
            content = self._parse(source)
            has_text = any(not isinstance(each, tree.InkComment | tree.InkSign) for each in content)
            return [*content, tree.InkSign(at, "line end")] if has_text else content
        return []
