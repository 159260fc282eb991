"""From a quest and a catalog to the translation that the engine shows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from questml.diagnostics import Diagnostic, Location, Severity, brief
from questml.engine.translating.phrases import passes
from questml.expressions.nodes import Literal, parts_of
from questml.expressions.values import as_text, caseless
from questml.languages import Language
from questml.model.steps import Content, Node
from questml.model.translation import (
    ANYWHERE,
    ENDING,
    FAR,
    MEDIUM,
    AcceptedWord,
    Phrase,
    SaidPiece,
    Translation,
    Wording,
)
from questml.translating.catalog import Catalog, Entry, has_translation, key_of_entry
from questml.translating.comparing import Doubt, doubts, left_out, refuse_unknown_visits
from questml.translating.notation import PLURAL_CURE, BrokenTranslation, read_passage, read_string
from questml.translating.passages import SourcePassage
from questml.translating.riddles import RiddleSolution
from questml.translating.units import Inventory, ShownString, Unit
from questml.translating.wording import PieceBuilder, phrases_of, vagueness

CODE = "translation"

_NOT_PLAIN = re.compile(r"[*|\\<\[\]{}\x00-\x1f]")
_NAME_KINDS = ("title", "intro", "screen", "achievement", "label", "image", "ending")


class Binding:
    """`findings` are about the catalog's entries. One with an error is left out of the `translation`."""

    def __init__(self, inventory: Inventory, catalog: Catalog, language: Language) -> None:
        self.inventory = inventory
        self.catalog = catalog
        self.findings: list[Diagnostic] = []
        self.broken: set[Unit] = set()
        self._language = language
        self._passages: dict[int, Wording] = {}
        self._answers = {id(catalog.usable(unit)) for unit in inventory.answers.values()}
        self._report_unread_entries()
        self._phrases: dict[str, list[Phrase]] = {}
        for passage, unit, location in inventory.passages:
            self._add_passage(passage, unit, location)
        self._add_strings()
        self.translation = Translation(
            language=language,
            file=catalog.source,
            layout=inventory.layout,
            passages=self._passages,
            phrases=self._phrases,
            inputs=frozenset(each.key for each in inventory.riddles.inputs),
            accepted=self._accepted(),
            names=self._names(),
        )
        self.findings = list(dict.fromkeys(self.findings))

    def _report_unread_entries(self) -> None:
        catalog = self.catalog
        for second in catalog.duplicates:
            first = catalog.locate(catalog.entries[key_of_entry(second)]).line
            self._report(second, f'"{brief(second.msgid)}" is also translated on line {first}; delete one', "warning")
        for entry in catalog.entries.values():
            if entry.msgstr_plural and has_translation(entry) and not entry.obsolete:
                self._report(entry, f"numbered forms are not read; use one msgstr, and {PLURAL_CURE}", "warning")

    def _names(self) -> dict[str, dict[str, str]]:
        fixed_titles = [
            (each.unit.text, each.unit)
            for each in self.inventory.strings
            if each.unit and each.key in (MEDIUM, ENDING) and isinstance(each.template, Literal)
        ]
        names: dict[str, dict[str, str]] = {kind: {} for kind in _NAME_KINDS}
        for key, unit in (*self.inventory.names, *fixed_titles):
            if entry := self.catalog.usable(unit):
                names[unit.kind].setdefault(key, self._text_of(entry))
        return names

    def _report(self, entry: Entry, message: str, severity: Severity, culprit: str = "") -> None:
        self.findings.append(Diagnostic(message, self.catalog.locate(entry, culprit), severity, CODE))

    def _text_of(self, entry: Entry) -> str:
        """A word that is shown and also answers a riddle shows its first translation."""
        text: str = entry.msgstr
        return (text.partition("|")[0] if id(entry) in self._answers else text).strip(" \t\n")

    @contextmanager
    def _reporting(self, unit: Unit, entry: Entry) -> Iterator[list[Doubt]]:
        """The doubts that are put into its list, or else the fault that ends it."""
        found: list[Doubt] = []
        try:
            yield found
        except BrokenTranslation as error:
            self._report(entry, str(error), "error", error.culprit)
            self.broken.add(unit)
        else:
            for message, culprit in found:
                self._report(entry, message, "warning", culprit)

    def _doubts(self, unit: Unit, source: Sequence[Content], content: Sequence[Content], text: str) -> list[Doubt]:
        if "(" in text:
            refuse_unknown_visits(source, content, unit, self.inventory.quest)
        return list(doubts(source, content, text, self.inventory.survey, self._language.tag))

    def _add_passage(self, passage: SourcePassage, unit: Unit | None, location: Location) -> None:
        builder, source = PieceBuilder(passage.decided, self._phrases), passage.content
        if unit is None:
            self._passages[passage.number] = Wording(builder.build(source), location)
        elif entry := self.catalog.usable(unit):
            text, location = self._text_of(entry), self.catalog.locate(entry)
            with self._reporting(unit, entry) as found:
                content = read_passage(text)
                if _NOT_PLAIN.search(text + unit.text):
                    found += self._doubts(unit, source, content, text)
                self._passages[passage.number] = Wording(builder.build(_spaced_like(source, content)), location)
                self._passages |= {number: Wording(label, location) for number, label in builder.labels.items()}
                found += left_out(builder.unused)

    def _add_strings(self) -> None:
        made = [(string.key, *each) for string in self.inventory.strings for each in self._phrases_of(string)]
        for key, phrase, _ in sorted(made, key=lambda each: (vagueness(each[1]), not each[2])):
            self._phrases.setdefault(key, []).append(phrase)
        chapters = self.inventory.survey.chapters.values() if "qmlDay" in self.inventory.shown_keys else ()
        for language in dict.fromkeys(map(self.inventory.quest.language_of, chapters)):
            for day, own in zip(language.weekdays, self._language.weekdays, strict=True):
                self._phrases.setdefault("qmlDay", []).append(Phrase((caseless(day),), (), (SaidPiece(Literal(own)),)))

    def _phrases_of(self, string: ShownString) -> list[tuple[Phrase, bool]]:
        """Each with whether it is translated. If it is not, the strings in its holes may still be."""
        source = string.template
        if string.unit and (entry := self.catalog.usable(string.unit)):
            with self._reporting(string.unit, entry) as found:
                content = read_string(text := self._text_of(entry))
                found += self._doubts(string.unit, [source], content, text)
                return [(each, True) for each in phrases_of(source, _spaced_like([source], content))]
        return [(each, False) for each in phrases_of(source, [source])]

    def accepted_for(self, solution: RiddleSolution) -> list[AcceptedWord]:
        entry = self.catalog.usable(self.inventory.answers[id(solution)])
        words = filter(None, map(str.strip, entry.msgstr.split("|") if entry else ()))
        # One word may take several to translate, which no search for a word would find.
        tests = ((each, solution.test if passes(solution.test, each, each) else "contains") for each in words)
        return [AcceptedWord(solution.word, solution.test, *each) for each in tests]

    def _accepted(self) -> dict[tuple[str, str], list[AcceptedWord]]:
        riddles = self.inventory.riddles
        solutions: dict[tuple[str, str], list[RiddleSolution]] = defaultdict(list)
        for asked, nearby in riddles.nearby:
            solutions[str(asked.station.place), asked.key] += nearby
        for scope, own in ((FAR, riddles.far), (ANYWHERE, riddles.solutions)):
            for solution in own:
                for key in sorted(solution.keys):
                    solutions[scope, key].append(solution)
        words = {place: [it for each in own for it in self.accepted_for(each)] for place, own in solutions.items()}
        return {place: list(dict.fromkeys(own)) for place, own in words.items()}


def _spaced_like(source: Sequence[Content], content: Sequence[Content]) -> Sequence[Content]:
    """With the spaces at the ends of the source, which its msgid leaves out."""

    def space_at(end: int) -> list[Content]:
        part = None if isinstance(node := source[end], Node) else parts_of(node)[end]
        return [Literal(" ")] if isinstance(part, Literal) and (as_text(part.value) or "x")[end] in " \t\n" else []

    return [*space_at(0), *content, *space_at(-1)]
