"""Exchanging what a turn has shown for its translation. Nothing here changes the run, or can fail it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import assert_never, cast

from questml import limits
from questml.diagnostics import Diagnostic
from questml.engine.parts import GLUE, Box, Medium, Part
from questml.engine.run import Run
from questml.engine.translating.phrases import PhraseFinder, as_typed
from questml.expressions import nodes
from questml.expressions.compiling import Compiler
from questml.expressions.evaluators import Evaluator
from questml.expressions.nodes import Expression
from questml.expressions.values import Fault, as_text, checked, checked_length, name_key, prefix_key
from questml.files.source import warn
from questml.languages import Language
from questml.languages.plurals import OTHER, category_of
from questml.model import translation as model
from questml.model.passage_layout import OUTCOME
from questml.model.translation import ENDING, MEDIUM, Pieces, Translation
from questml.model.white_space import collapse, collapse_poem

# What the source has shown in each slot.
_Outcomes = dict[str, tuple[Part, ...]]


def translated_passage(run: Run, number: int, source: tuple[Part, ...]) -> list[Part]:
    outcomes: _Outcomes = {}
    parts = _without_outcomes(source, outcomes)
    translation = run.program.quest.translation
    if translation is None or (wording := translation.passages.get(number)) is None:
        return parts
    try:
        translated = _Renderer(run, translation).parts(wording.pieces, outcomes)
        # A choice can only come from a slot.
        if outcomes and list(_choices_in(translated)) != list(_choices_in(parts)):
            raise Fault("it must show the same choices as the source, in the same order")
        return translated
    except Fault as fault:
        message = f"this translation fails, so the source is shown: {fault}"
        warn(Diagnostic(message, wording.location, "warning", "translation"))
        return parts


def translated_ending(run: Run, title: str) -> str:
    return _translated_string(run, ENDING, title)


def translated_medium(run: Run, medium: Medium) -> Medium:
    return medium._replace(text=_translated_string(run, MEDIUM, medium.text))


def _translated_string(run: Run, key: str, text: str) -> str:
    translation = run.program.quest.translation
    try:
        return text if translation is None or not text else _Renderer(run, translation).string(key, text)
    except Fault as fault:
        warn(Diagnostic(f'the translation of "{text[:80]}" fails: {fault}', None, "warning", "translation"))
        return text


def _without_outcomes(parts: Iterable[Part], outcomes: _Outcomes) -> list[Part]:
    """The parts as they show. What each slot among them holds is put into `outcomes`."""
    shown: list[Part] = []
    for part in parts:
        if not isinstance(part, Box) or not (part.children or part.kind == OUTCOME):
            shown.append(part)
            continue
        inside = tuple(_without_outcomes(part.children, outcomes))
        if part.kind == OUTCOME:
            outcomes[part.attributes[0][1]] = inside
            shown += inside
        else:
            shown.append(Box(part.kind, part.classes, inside, part.attributes))
    return shown


def _choices_in(parts: Iterable[Part]) -> Iterator[Box]:
    for box in (each for each in parts if isinstance(each, Box)):
        yield from [box] if box.kind == "choice" else _choices_in(box.children)


class _Renderer:
    """It is also the scope of the functions that print in a language. Plain words need none of its lazy parts."""

    def __init__(self, run: Run, translation: Translation) -> None:
        self._turn = run
        self._translation = translation
        self._depth = 0

    @cached_property
    def _run(self) -> Run:
        """A copy, so that nothing here can change the turn."""
        turn = self._turn
        run = Run(turn.program, turn.entry_here(), turn.dice, turn.clock)
        run.routine, run.moment = turn.routine, turn.moment
        return run

    @cached_property
    def _phrases(self) -> PhraseFinder:
        return PhraseFinder(self._translation)

    @cached_property
    def _compiler(self) -> Compiler:
        chapter = self._turn.routine.chapter.name
        return self._turn.program.quest.derive((Compiler, chapter), lambda: Compiler(chapter))

    def true_states(self) -> list[str]:
        return self._run.true_states()

    def label(self, key: str) -> str:
        return self._translation.names["label"].get(key) or self._run.label(key)

    def language(self) -> Language:
        return self._translation.language

    def parts(self, pieces: Pieces, outcomes: _Outcomes) -> list[Part]:
        return [part for piece in pieces for part in self._piece(piece, outcomes) if part]

    def _piece(self, piece: model.Piece, outcomes: _Outcomes) -> list[Part]:
        match piece:
            case model.SaidPiece(text, poem):
                words = self._count(self._shown(text))
                return [words if self._depth else collapse_poem(words) if poem else collapse(words)]
            case model.StyledPiece(kind, classes, attributes, content):
                names = "" if classes is None else self._count(self._compiled(classes).text(self._run))
                return [GLUE if kind == "glue" else Box(kind, names, tuple(self.parts(content, outcomes)), attributes)]
            case model.IfPiece(check, then, otherwise):
                return self.parts(then if self._compiled(check).check(self._run) else otherwise, outcomes)
            case model.PluralPiece(number, forms):
                digits = as_text(checked(self._compiled(number).number(self._run)))
                return self.parts(forms.get(category_of(self.language().tag, digits), forms[OTHER]), outcomes)
            case model.PickedPiece(parts):
                return self.parts(next((part for slot, part in parts.items() if slot in outcomes), ()), outcomes)
            case model.OutcomePiece(slot, key, node):
                outcome = "".join(each for each in outcomes.get(slot, ()) if isinstance(each, str))
                if node is not None and self._compiled(node).text(self._run) == outcome:
                    return [self._count(self._shown(node))]
                return [self._count(self.string(key, outcome) if key else outcome)]
            case model.KeptPiece(slot):
                return list(outcomes.get(slot, ()))
            case _:
                assert_never(piece)

    def _count(self, text: str) -> str:
        self._turn.translated_length += len(text)
        if not limits.SCENE_LENGTH.allows(self._turn.translated_length):
            raise Fault(limits.SCENE_LENGTH.exceeded_by("this scene"))
        return text

    def _compiled(self, node: Expression) -> Evaluator:
        return self._compiler.compile(node)

    def _shown(self, node: Expression) -> str:
        """What it prints, with each string in it translated. Checks and names get the source's values."""
        if isinstance(node, nodes.Literal):
            return as_text(node.value)
        run = self._run
        match node:
            case nodes.Template() | nodes.Binary("&"):
                text = ""
                for each in nodes.operands(node):
                    checked_length(len(text := text + self._shown(each)))
                return text
            case nodes.Form(whole, meaning):
                return self._shown(meaning if self._compiled(whole).value(run) is None else whole)
            case nodes.Variable() | nodes.BuiltIn() if isinstance(value := self._compiled(node).value(run), str):
                is_built_in = isinstance(node, nodes.BuiltIn)
                return self.string(str(node.name) if is_built_in else self._key(cast(nodes.Variable, node)), value)
            case nodes.Call():
                return self._call(node)
        return self._compiled(node).text(run)

    def _key(self, variable: nodes.Variable) -> str:
        return variable.key or name_key(self._compiled(variable.name).text(self._run))

    def _call(self, call: nodes.Call) -> str:
        row, (first, *others) = call.row, call.arguments
        if row.form == "branch":
            picked = others[:1] if self._compiled(first).check(self._run) else others[1:]
            return "".join(map(self._shown, picked))
        if row.compute and row.form in ("states", "language"):
            value = self._compiled(first).value(self._run)
            if call.function == "states":
                return self._states(prefix_key(as_text(value)))
            return as_text(row.compute(self, value, *map(self._shown, others)))
        if row.compute and row.passes_text:
            return as_text(row.compute(self._shown(first), *(self._compiled(it).value(self._run) for it in others)))
        return self._compiled(call).text(self._run)

    def _states(self, start: str) -> str:
        labels = self._translation.names["label"]
        rests = {key: key[len(start) :].strip() for key in self.true_states() if key.startswith(start)}
        return ", ".join(labels.get(key, rest) for key, rest in rests.items() if rest)

    def string(self, key: str, value: str) -> str:
        self._phrases.step()
        found = self._phrases.find(key, value, self._depth)
        if found is None:
            return as_typed(self._translation, value) if key in self._translation.inputs else value
        phrase, fillings = found
        if not phrase.holes:
            return self._nested(phrase.pieces, {})
        # Its translation sees the values that the string was made from.
        memory = self._run.recent
        self._run.recent = memory | {hole: each for hole, each in zip(phrase.holes, fillings, strict=True) if hole}
        text = self._nested(phrase.pieces, {str(slot): (each,) for slot, each in enumerate(fillings)})
        self._run.recent = memory
        return text

    def _nested(self, pieces: Pieces, outcomes: _Outcomes) -> str:
        self._depth += 1
        parts = self.parts(pieces, outcomes)
        self._depth -= 1
        return "".join(part for part in parts if isinstance(part, str))
