"""From a quest and a catalog to the translation that the engine shows."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from questml.diagnostics import Diagnostic, Location, Severity, brief
from questml.engine.phrases import passes
from questml.expressions.nodes import Call, Expression, Literal, Variable, parts_of
from questml.expressions.values import as_text, caseless
from questml.languages import Language
from questml.model.steps import Content
from questml.model.translation import ENDING, MEDIUM, AcceptedWord, Phrase, Pieces, SaidPiece, Translation, Wording
from questml.translating.catalog import Catalog, Entry, key_of_entry
from questml.translating.comparing import doubts, left_out, plural_doubts, refuse_unknown_visits
from questml.translating.notation import BrokenTranslation, read_passage, read_string
from questml.translating.passages import Decided
from questml.translating.riddles import Solution
from questml.translating.units import Inventory, ShownString, Unit
from questml.translating.wording import PieceBuilder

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
        for second in catalog.duplicates:
            first = catalog.locate(catalog.entries[key_of_entry(second)]).line
            self._report(second, f'"{brief(second.msgid)}" is also translated on line {first}; delete one', "warning")
        for passage, unit, location in inventory.passages:
            if wording := self._wording(unit, passage.content, passage.decided, read_passage):
                self._passages[passage.number] = wording
            elif unit is None:
                self._passages[passage.number] = Wording(PieceBuilder(passage.decided).build(passage.content), location)
        names: dict[str, dict[str, str]] = {kind: {} for kind in _NAME_KINDS}
        for key, unit in inventory.names:
            if entry := catalog.usable(unit):
                names[unit.kind].setdefault(key, self._text_of(entry))
        for string in inventory.strings:
            unit = string.unit if string.key in (MEDIUM, ENDING) and isinstance(string.template, Literal) else None
            if unit and (entry := catalog.usable(unit)):
                names[unit.kind].setdefault(unit.text, self._text_of(entry))
        inputs = frozenset(each.key for each in inventory.riddles.inputs)
        self.translation = Translation(
            language, catalog.source, inventory.layout, self._passages, self._phrases(), inputs, self._accepted(), names
        )
        self.findings = list(dict.fromkeys(self.findings))

    def _report(self, entry: Entry, message: str, severity: Severity, culprit: str = "") -> None:
        self.findings.append(Diagnostic(message, self.catalog.locate(entry, culprit), severity, CODE))

    def _text_of(self, entry: Entry) -> str:
        """A word that is shown and also answers a riddle shows its first translation."""
        text: str = entry.msgstr
        return (text.partition("|")[0] if id(entry) in self._answers else text).strip(" \t\n")

    def _wording(
        self,
        unit: Unit | None,
        source: Sequence[Content],
        decided: Sequence[Decided],
        read: Callable[[str], Sequence[Content]],
    ) -> Wording | None:
        if unit is None or not (entry := self.catalog.usable(unit)):
            return None
        builder, text = PieceBuilder(decided), self._text_of(entry)
        if not _NOT_PLAIN.search(text + unit.text):  # As most are.
            return Wording((SaidPiece(Literal(text)),), self.catalog.locate(entry))
        try:
            content = read(text)
            found = list(doubts(source, content, text, self.inventory.survey))
            if "(" in text:
                refuse_unknown_visits(source, content, unit, self.inventory.quest)
            pieces = builder.build(content)
        except BrokenTranslation as error:
            self._report(entry, str(error), "error", error.culprit)
            self.broken.add(unit)
            return None
        found += left_out(builder.unused)
        found += [each for forms in builder.plurals for each in plural_doubts(forms, self._language.tag)]
        for message, culprit in found:
            self._report(entry, message, "warning", culprit)
        location = self.catalog.locate(entry)
        self._passages |= {number: Wording(label, location) for number, label in builder.labels.items()}
        return Wording(pieces, location)

    def _phrases(self) -> dict[str, list[Phrase]]:
        phrases: dict[str, list[Phrase]] = defaultdict(list)
        made = [(string.key, *self._phrase(string)) for string in self.inventory.strings]
        # One that is written out tells most, then one with more words; and a translated one goes before its like.
        made.sort(key=lambda each: (bool(each[1].holes), -len("".join(each[1].texts)), not each[2]))
        for key, phrase, _ in made:
            phrases[key].append(phrase)
        quest = self.inventory.quest
        if "qmlDay" in self.inventory.shown_keys:
            for language in {quest.language_of(each) for each in self.inventory.survey.chapters.values()}:
                for day, own in zip(language.weekdays, self._language.weekdays, strict=True):
                    wording = Wording((SaidPiece(Literal(own)),), Location(self.catalog.source))
                    phrases["qmlDay"].append(Phrase((caseless(day),), (), wording))
        return dict(phrases)

    def _phrase(self, string: ShownString) -> tuple[Phrase, bool]:
        """With whether it is translated. If it is not, the strings in its holes may still be."""
        texts, holes, decided = [""], list[str](), list[Decided]()
        for part in parts_of(string.template):
            if isinstance(part, Literal):
                texts[-1] += as_text(part.value)
                continue
            if not (key := _key_passed_on(part)):
                decided.append(Decided(part, (str(len(holes)),)))
            holes.append(key)
            texts.append("")
        wording = self._wording(string.unit, [string.template], decided, read_string)
        if wording:
            before, after = (" " * (edge == " ") for edge in (texts[0][:1], texts[-1][-1:]))
            pieces: Pieces = (SaidPiece(Literal(before)), *wording.pieces, SaidPiece(Literal(after)))
            own = wording._replace(pieces=pieces) if before or after else wording
        else:
            own = Wording(PieceBuilder(decided).build([string.template]), string.location)
        return Phrase(tuple(texts) if holes else (caseless(texts[0]),), tuple(holes), own), wording is not None

    def accepted_for(self, solution: Solution) -> list[AcceptedWord]:
        entry = self.catalog.usable(self.inventory.answers[id(solution)])
        words = filter(None, map(str.strip, entry.msgstr.split("|") if entry else ()))
        # One word may take several to translate, which no search for a word would find.
        tests = ((each, solution.test if passes(solution.test, each, each) else "contains") for each in words)
        return [AcceptedWord(solution.word, solution.test, *each) for each in tests]

    def _accepted(self) -> dict[tuple[str, str], list[AcceptedWord]]:
        riddles = self.inventory.riddles
        solutions: dict[tuple[str, str], list[Solution]] = defaultdict(list)
        for asked in riddles.inputs:
            solutions[str(asked.station.place), asked.key] += riddles.nearby(asked)
        for solution in (each for own in riddles.solutions.values() for each in own):
            for key in sorted(solution.keys):
                solutions["", key].append(solution)
        words = {place: [it for each in own for it in self.accepted_for(each)] for place, own in solutions.items()}
        return {place: list(dict.fromkeys(own)) for place, own in words.items() if own}


def _key_passed_on(part: Expression) -> str:
    """That of `[item]` or `{capital [item]}`. Empty for anything else."""
    if isinstance(part, Call) and part.row.passes_text and len(part.arguments) == 1:
        return _key_passed_on(part.arguments[0])
    return (part.key or "") if isinstance(part, Variable) else ""
