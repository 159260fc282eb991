"""From a translator's text to pieces, which can only read: whatever rolls or counts is paired with the source's own."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from questml.diagnostics import brief
from questml.expressions import nodes
from questml.expressions.nodes import Expression, Literal, Template, dice_in, parts_of
from questml.expressions.values import as_text, caseless
from questml.expressions.writing import spell, spell_placeholder
from questml.languages.plurals import CATEGORIES, OTHER
from questml.model import translation as model
from questml.model.steps import Alternative, Choice, Content, Markup, Media, Node, Variation
from questml.model.translation import Piece, Pieces
from questml.translating.notation import BrokenTranslation, plural_number
from questml.translating.passages import Decided, inside, is_kept, is_picked, printed

_CATEGORY = re.compile(rf"\s*({'|'.join(CATEGORIES)})\s*: ?")


class PieceBuilder:
    """Builds one passage or string. Raises BrokenTranslation.

    `labels` gets the pieces of the choices in it, by their passages' numbers, and `plurals` the forms of each plural.
    """

    def __init__(self, decided: Sequence[Decided]) -> None:
        self.labels: dict[int, Pieces] = {}
        self.plurals: list[list[str]] = []
        self._decided = decided
        self._uses: Counter[tuple[str, ...]] = Counter()

    def build(self, content: Sequence[Content], *, poem: bool = False) -> Pieces:
        pieces = self._pieces(content, "", poem)
        choices = [each.slots for each in self._decided if isinstance(each.node, Choice)]
        if not all(self._uses[each] for each in choices):
            raise BrokenTranslation("a <choice> of the source is missing; copy it, and translate its words")
        if choices != [each for each in self._uses if each in choices]:
            raise BrokenTranslation("choices are numbered, so keep them in the same order as the source", "<choice")
        return pieces

    @property
    def unused(self) -> list[Content]:
        return [each.node for each in self._decided if not self._uses[each.slots]]

    def _pieces(self, content: Sequence[Content], within: str, poem: bool) -> Pieces:
        return tuple(piece for node in content for piece in self._piece(node, within, poem))

    def _piece(self, node: Content, within: str, poem: bool) -> Iterator[Piece]:
        if isinstance(node, Variation):
            yield self._variation(node, within, poem)
        elif isinstance(node, Markup) and not is_kept(node):
            content = self._pieces(node.content, within, poem or node.kind == "poem")
            yield model.StyledPiece(node.kind, node.classes, node.attributes, content)
        elif isinstance(node, Node):
            yield self._kept(node, within, poem)
        elif isinstance(node, Literal) or not (self._decided or dice_in(node)):
            yield model.SaidPiece(node, poem)
        else:
            yield from (self._part(part, within, poem) for part in parts_of(node))

    def _pair(self, is_same: Callable[[Content], bool], within: str) -> Decided | None:
        """The first of those that were used least, so that both sides of an `{if …}` can show the same one."""
        same = [each for each in self._decided if is_same(each.node)]
        found = min(same, key=lambda each: (each.within != within, self._uses[each.slots]), default=None)
        if found:
            self._uses[found.slots] += 1
        return found

    def _part(self, part: Expression, within: str, poem: bool) -> Piece:
        form = _without_words(part)
        found = self._pair(lambda node: not isinstance(node, Node) and _without_words(node) == form, within)
        if found and not isinstance(found.node, Node):
            pairs = zip(_words(found.node), _words(part), strict=True)
            return model.OutcomePiece(found.slots[0], {caseless(one): other for one, other in pairs if one != other})
        if dice_in(part):
            written = spell_placeholder(part)
            raise BrokenTranslation(f"{brief(written)} is not in the source, and a translation rolls no dice", written)
        return model.SaidPiece(part, poem)

    def _kept(self, node: Markup | Choice | Media, within: str, poem: bool) -> Piece:
        found = self._pair(lambda each: is_kept(each) and _sign_of(each) == _sign_of(node), within)
        if found is None:
            raise BrokenTranslation(f"the source has no such <{_sign_of(node)[0]}>; copy its tag as it is", "<")
        if found.inner:
            builder = PieceBuilder(found.inner.decided)
            pieces = builder.build(inside(node), poem=poem or _sign_of(node)[0] == "poem")
            self.labels |= {found.inner.number: pieces, **builder.labels}
            self.plurals += builder.plurals
        return model.KeptPiece(found.slots[0])

    def _variation(self, node: Variation, within: str, poem: bool) -> Piece:
        if (number := plural_number(node)) is not None:
            if dice_in(number):
                raise BrokenTranslation("a plural cannot count a die, as a translation rolls none", "{plural")
            forms = {name: self._pieces(content, within, poem) for name, content in map(_form, node.parts[1:])}
            self.plurals.append(list(forms))
            return model.PluralPiece(number, {OTHER: list(forms.values())[-1]} | forms)
        if node.condition is not None and not is_picked(node):
            then, *otherwise = (self._pieces(part.content, within, poem) for part in node.parts)
            return model.IfPiece(node.condition, then, otherwise[0] if otherwise else ())
        found = self._pair(lambda each: isinstance(each, Variation) and _kind_of(each) == _kind_of(node), within)
        if found is None:
            head = node.kind if node.condition is None else f"if {spell(node.condition)}:"
            message = f"the source has no {{{head} …}} of {len(node.parts)} parts here; keep its variations as they are"
            raise BrokenTranslation(message, f"{{{node.kind}")
        parts = zip(found.slots, node.parts, strict=True)
        return model.PickedPiece({slot: self._pieces(part.content, slot, poem) for slot, part in parts})


def _kind_of(variation: Variation) -> object:
    return variation.kind, variation.condition, len(variation.parts)


def _sign_of(node: Content) -> tuple[str, object]:
    if isinstance(node, Choice):
        return "choice", node.target
    if isinstance(node, Media):
        return node.kind, node.source
    return (node.kind, node.classes) if isinstance(node, Markup) else ("", None)


def _form(part: Alternative) -> tuple[str, Sequence[Content]]:
    """The category with which a part of a plural starts, and the rest of it."""
    first = next(iter(part.content), part)
    start, *rest = (None,) if isinstance(first, Node) else parts_of(first)
    if not isinstance(start, Literal) or not (found := _CATEGORY.match(text := as_text(start.value))):
        cure = f"start each with one of {', '.join(CATEGORIES)}, as in {{plural [n]: one: coin|other: coins}}"
        raise BrokenTranslation(f"a form of this plural has no category; {cure}", "{plural")
    return found[1], [Template((Literal(text[found.end() :]), *filter(None, rest))), *part.content[1:]]


def _words(node: Expression) -> list[str]:
    return [each.value for each in printed(node) if isinstance(each, Literal) and isinstance(each.value, str)]


def _without_words(node: Expression) -> Expression:
    """What is left to be the same in `{if {random 1, 2} = 1, 'heads', 'tails'}` and its translation."""
    if isinstance(node, nodes.Call) and node.row.form in ("branch", "states"):
        return replace(node, arguments=(node.arguments[0], *map(_without_words, node.arguments[1:])))
    if isinstance(node, nodes.Call) and node.row.passes_text:
        return replace(node, arguments=(_without_words(node.arguments[0]), *node.arguments[1:]))
    if isinstance(node, Template):
        return Template(tuple(map(_without_words, node.parts)))
    return Literal("") if isinstance(node, Literal) and isinstance(node.value, str) else node
