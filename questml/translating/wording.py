"""From a translator's text to pieces, which can only read: whatever rolls or counts is paired with the source's own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeGuard

from questml.diagnostics import brief
from questml.expressions import nodes
from questml.expressions.nodes import Call, Expression, Literal, Template, Variable, dice_in, parts_of
from questml.expressions.values import as_text, caseless
from questml.expressions.writing import spell, spell_placeholder
from questml.languages.plurals import OTHER
from questml.model import translation as model
from questml.model.steps import Choice, Content, Markup, Media, Node, Variation
from questml.model.translation import Phrase, Piece, Pieces
from questml.translating.notation import BrokenTranslation, plural_form, plural_number
from questml.translating.passages import Decided, inside, is_kept, is_picked, is_tag

_MOST_BRANCHES = 6


class PieceBuilder:
    """Builds one passage or string. Raises BrokenTranslation.

    `labels` gets the pieces of the choices in it, by their passages' numbers.
    `phrases` is that of the whole translation, to which it adds how to word what a die has picked. A string, whose
    branches are split beforehand, gives None.
    """

    def __init__(self, decided: Sequence[Decided], phrases: dict[str, list[Phrase]] | None) -> None:
        self._phrases = phrases
        self.labels: dict[int, Pieces] = {}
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
        found = self._pair(
            lambda node: not isinstance(node, Node) and _without_sides(node) == _without_sides(part), within
        )
        if found and not isinstance(source := found.node, Node):
            if not _is_branch(source) or self._phrases is None:
                return model.OutcomePiece(found.slots[0], "", None if dice_in(source) or dice_in(part) else part)
            key = f" outcome {len(self._phrases)}"
            self._phrases[key] = sorted(phrases_of(source, [part]), key=vagueness)
            return model.OutcomePiece(found.slots[0], key)
        if dice_in(part):
            written = spell_placeholder(part)
            raise BrokenTranslation(f"{brief(written)} is not in the source, and a translation rolls no dice", written)
        return model.SaidPiece(part, poem)

    def _kept(self, node: Markup | Choice | Media, within: str, poem: bool) -> Piece:
        found = self._pair(lambda each: is_kept(each) and _sign_of(each) == _sign_of(node), within)
        if found is None:
            raise BrokenTranslation(f"the source has no such <{_sign_of(node)[0]}>; copy its tag as it is", "<")
        if found.inner:
            builder = PieceBuilder(found.inner.decided, self._phrases)
            pieces = builder.build(inside(node), poem=poem or _sign_of(node)[0] == "poem")
            self.labels |= {found.inner.number: pieces, **builder.labels}
        return model.KeptPiece(found.slots[0])

    def _variation(self, node: Variation, within: str, poem: bool) -> Piece:
        if (number := plural_number(node)) is not None:
            if dice_in(number):
                raise BrokenTranslation("a plural cannot count a die, as a translation rolls none", "{plural")
            forms = {name: self._pieces(content, within, poem) for name, content in map(plural_form, node.parts[1:])}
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
    return (node.kind, node.content if is_tag(node) else node.classes) if isinstance(node, Markup) else ("", None)


def _is_branch(node: Content) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.row.form == "branch"


def _without_sides(node: Expression) -> object:
    """What is left to be the same in `{if {random 1, 2} = 1, 'heads', 'tails'}` and its translation."""
    return (node.arguments[0],) if _is_branch(node) else node


def vagueness(phrase: Phrase) -> tuple[bool, int]:
    """One that is written out tells most, and then one with more words."""
    return bool(phrase.holes), -len("".join(phrase.texts))


def phrases_of(source: Expression, translation: Sequence[Content]) -> list[Phrase]:
    """One for each way in which the `{if check, 'a', 'b'}` of a template can go. Raises BrokenTranslation."""
    phrases = []
    for parts, content in _ways(_flat([source]), _flat(translation), _MOST_BRANCHES):
        texts, holes, decided = [""], list[str](), list[Decided]()
        for part in parts:
            if isinstance(part, Literal):
                texts[-1] += as_text(part.value)
                continue
            if not (key := _key_passed_on(part)):
                decided.append(Decided(part, (str(len(holes)),)))
            holes.append(key)
            texts.append("")
        pieces = PieceBuilder(decided, None).build(content)
        phrases.append(Phrase(tuple(texts) if holes else (caseless(texts[0]),), tuple(holes), pieces))
    return phrases


def _ways(
    source: list[Content], translation: list[Content], depth: int
) -> Iterator[tuple[list[Content], list[Content]]]:
    branch = next(filter(_is_branch, source), None)
    if branch is None or not depth:
        yield source, translation
        return
    for side in (1, 2):
        yield from _ways(_taking(source, branch, side), _taking(translation, branch, side), depth - 1)


def _taking(content: list[Content], branch: Call, side: int) -> list[Content]:
    """With one side in place of the first branch that has the same check."""
    for at, node in enumerate(content):
        if _is_branch(node) and node.arguments[0] == branch.arguments[0]:
            return [*content[:at], *_flat(node.arguments[side : side + 1]), *content[at + 1 :]]
    return content


def _flat(content: Sequence[Content]) -> list[Content]:
    flat: list[Content] = []
    for node in content:
        is_joined = isinstance(node, Template) or (isinstance(node, nodes.Binary) and node.operator == "&")
        flat += _flat(nodes.operands(node)) if is_joined and not isinstance(node, Node) else [node]
    return flat


def _key_passed_on(part: Content) -> str:
    """That of `[item]` or `{capital [item]}`. Empty for anything else."""
    if isinstance(part, Call) and part.row.passes_text and len(part.arguments) == 1:
        return _key_passed_on(part.arguments[0])
    return (part.key or "") if isinstance(part, Variable) else ""
