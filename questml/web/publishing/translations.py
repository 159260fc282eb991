"""A quest's translations as the data that translating/translation.d.ts describes."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from questml.core.program import Program
from questml.diagnostics import Diagnostic
from questml.expressions.nodes import Expression, Literal
from questml.languages.tags import locale_of
from questml.model import translation as model
from questml.model.quest import Chapter, Quest
from questml.translating.answering import lost_answers
from questml.translating.binding import CODE, Binding
from questml.translating.opening import binding_of, catalogs_of
from questml.translating.progress import progress_of
from questml.web.publishing.encoding import encode_attributes, encode_expression, encode_routines
from questml.web.publishing.language import language_data

_READY_PERCENT = 90


class PageTranslations:
    """All that lie beside a quest, or those with these `tags`. Raises ReadError if one cannot be read."""

    def __init__(self, quest: Quest, tags: Sequence[str] = ()) -> None:
        self._quest = quest
        self.bindings = [binding_of(quest, tag) for tag in tags or catalogs_of(quest)]
        # All languages share one layout, so the code of any serves them all.
        self._program = Program.of(quest.translated(self.bindings[0].translation) if self.bindings else quest)

    def encode_routines(self, _: Program, chapter: Chapter) -> dict[str, object]:
        return encode_routines(self._program, chapter)

    def data(self, *, beta: bool = False) -> dict[str, object]:
        """What they add to the story."""
        own = self._quest.language_of(self._quest.main).tag
        rows: dict[str, dict[str, object]] = {own: {}}
        rows |= {each.translation.language.tag: {"data": _data(each, beta)} for each in self.bindings}
        listed = [{"tag": tag, "name": _own_name(tag), **row} for tag, row in rows.items()]
        return {"translations": listed} if self.bindings else {}

    def findings(self) -> Iterator[Diagnostic]:
        for binding in self.bindings:
            for each in (each for each in binding.findings if each.severity == "error"):
                yield each._replace(message=f"{each.message}. The page shows the source instead", severity="warning")
            yield from (Diagnostic(each.message, each.location, "warning", CODE) for each in lost_answers(binding))
            if (done := progress_of(binding)).percent < 100:
                message = f'"{done.file}" is {done}; the page shows the rest as the source has it'
                yield Diagnostic(message, None, "note", CODE)


def _own_name(tag: str) -> str:
    """What its speakers call a language."""
    locale = locale_of(tag)
    name = (locale and locale.display_name) or tag
    is_exact = str(locale).replace("_", "-") == tag or name == tag
    return name[0].upper() + name[1:] + ("" if is_exact else f" ({tag})")


def _data(binding: Binding, beta: bool) -> dict[str, object]:
    translation, locale = binding.translation, locale_of(binding.translation.language.tag)
    return {
        "language": language_data(translation.language, beta=beta),
        "plurals": locale and str(locale).replace("_", "-"),
        "isReady": progress_of(binding).percent >= _READY_PERCENT,
        "heading": binding.inventory.quest.translated(translation).heading,
        "passages": {number: _pieces(each.pieces) for number, each in translation.passages.items()},
        "phrases": [
            (key, [(each.texts, each.holes, _pieces(each.pieces)) for each in phrases])
            for key, phrases in translation.phrases.items()
        ],
        "inputs": sorted(translation.inputs),
        "accepted": [(*place, words) for place, words in translation.accepted.items()],
        "names": [(f"{kind} {key}", text) for kind, own in translation.names.items() for key, text in own.items()],
    }


def _pieces(pieces: model.Pieces) -> list[object]:
    return [_piece(each) for each in pieces]


def _piece(piece: model.Piece) -> object:
    def encoded(node: Expression | None) -> object:
        return encode_expression(node, None)

    match piece:
        case model.SaidPiece(Literal(str(text)), False):
            return text
        case model.SaidPiece(node, poem):
            return ["say", encoded(node), poem]
        case model.StyledPiece(kind, classes, attributes, content):
            return ["box", kind, encoded(classes), encode_attributes(kind, attributes), _pieces(content)]
        case model.IfPiece(check, then, otherwise):
            return ["if", encoded(check), _pieces(then), _pieces(otherwise)]
        case model.PluralPiece(number, forms):
            return ["plural", encoded(number), {name: _pieces(each) for name, each in forms.items()}]
        case model.PickedPiece(parts):
            return ["picked", [(slot, _pieces(each)) for slot, each in parts.items()]]
        case model.OutcomePiece(slot, key, node):
            return ["outcome", slot, key, encoded(node)]
        case model.KeptPiece(slot):
            return ["kept", slot]
        case _:
            assert_never(piece)
