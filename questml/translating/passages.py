"""Cutting a text into passages, and noting in each what only the source may decide: dice, variations and choices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from questml.expressions import nodes
from questml.expressions.nodes import Expression, Literal, dice_in, parts_of
from questml.model.passage_layout import PassageLayout
from questml.model.steps import Choice, Content, Markup, Media, Node, Variation

_LINE_ENDS = {"break": 1, "strong break": 2}


class Decided(NamedTuple):
    """Something that the source works out, and a translation only shows.

    A variation has a slot for each part, and anything else one. `within` is the slot of the part in which it stands.
    """

    node: Content
    slots: tuple[str, ...]
    within: str = ""
    inner: SourcePassage | None = None


@dataclass(eq=False)
class SourcePassage:
    number: int
    content: Sequence[Content]
    decided: list[Decided] = field(default_factory=list)


def is_kept(node: Content) -> bool:
    """Whether it is an element that a translation can move but not make."""
    return isinstance(node, Choice | Media) or is_tag(node) or (isinstance(node, Markup) and _rolls(node.classes))


def is_tag(node: object) -> bool:
    """It is for the program that shows the game, and no player reads it."""
    return isinstance(node, Markup) and node.kind == "tag"


def is_picked(variation: Variation) -> bool:
    """Whether a die or a counter picks its part."""
    return variation.condition is None or _rolls(variation.condition)


def _rolls(expression: Expression | None) -> bool:
    return expression is not None and bool(dice_in(expression))


def inside(node: Content) -> Sequence[Content]:
    if isinstance(node, Markup) and not is_tag(node):
        return node.content
    return node.label if isinstance(node, Choice) else ()


def flattened(content: Sequence[Content], *, with_kept: bool = True) -> Iterator[Content]:
    """Every element, variation, plain text and placeholder."""
    for node in content:
        yield from [node] if isinstance(node, Node) else parts_of(node)
        if isinstance(node, Variation):
            for part in node.parts:
                yield from flattened(part.content, with_kept=with_kept)
        elif with_kept or not is_kept(node):
            yield from flattened(inside(node), with_kept=with_kept)


def printed(node: Expression) -> Iterator[Expression]:
    """The texts, names and calls whose words may come out of a template."""
    below: Sequence[Expression] = ()
    if isinstance(node, nodes.Template | nodes.Form) or (isinstance(node, nodes.Binary) and node.operator == "&"):
        below = nodes.operands(node)
    else:
        yield node
        if isinstance(node, nodes.Call) and node.row.form in ("branch", "states"):
            below = node.arguments[1:]
        elif isinstance(node, nodes.Call) and node.row.passes_text:
            below = node.arguments[:1]
    for each in below:
        yield from printed(each)


def has_words(content: Sequence[Content]) -> bool:
    """Whether there is something to translate: a letter, or punctuation that goes with a value."""
    if content and isinstance(start := content[0], Literal) and any(map(str.isalpha, str(start.value))):
        return True
    shown = [each for it in flattened(content, with_kept=False) if not isinstance(it, Node) for each in printed(it)]
    text = "".join(each.value for each in shown if isinstance(each, Literal) and isinstance(each.value, str))
    return any(map(str.isalpha, text)) or (bool(text.strip()) and not all(isinstance(it, Literal) for it in shown))


def paragraph_spans(content: Sequence[Content]) -> Iterator[tuple[int, int]]:
    """One break stays within a paragraph. A strong one ends it, and so do two in a row. Tags at its ends stay out."""
    start = end = gap = 0
    for index, node in enumerate(content):
        if isinstance(node, Markup) and node.kind in _LINE_ENDS:
            gap += _LINE_ENDS[node.kind]
        elif not is_tag(node):
            if start == end:
                start = index
            elif gap > 1:
                yield start, end
                start = index
            end, gap = index + 1, 0
    if start < end:
        yield start, end


class PassageMarker:
    """Numbers the passages of a quest, and fills in the `layout` by which the engine finds them."""

    def __init__(self) -> None:
        self.layout = PassageLayout()
        self._count = 0

    def mark(self, content: Sequence[Content], start: int, end: int, *, with_labels: bool) -> SourcePassage:
        """`with_labels`, the words of the choices in it are translated along with it."""
        passage = SourcePassage(self._count, content[start:end])
        self._count += 1
        self.layout.spans.setdefault(id(content), []).append((start, end, passage.number))
        self._note(passage, content, range(start, end), "", with_labels)
        return passage

    def _note(
        self, passage: SourcePassage, content: Sequence[Content], indexes: range, within: str, with_labels: bool
    ) -> None:
        def decide(node: Content, count: int = 1, inner: SourcePassage | None = None) -> tuple[str, ...]:
            slots = tuple(f"{len(passage.decided)}.{each}" for each in range(count))
            passage.decided.append(Decided(node, slots, within, inner))
            return slots

        for index in indexes:
            if not isinstance(node := content[index], Node):
                if not isinstance(node, Literal) and _rolls(node):
                    parts = [(part, decide(part)[0] if _rolls(part) else "") for part in parts_of(node)]
                    self.layout.templates[id(content), index] = parts
            elif isinstance(node, Variation):
                slots = decide(node, len(node.parts)) if is_picked(node) else ("",) * len(node.parts)
                for part, slot in zip(node.parts, slots, strict=True):
                    self.layout.slots[id(part)] = slot
                    self._note(passage, part.content, range(len(part.content)), slot or within, with_labels)
            elif is_kept(node):
                words = inside(node) if with_labels else ()
                inner = self.mark(words, 0, len(words), with_labels=True) if words else None
                self.layout.slots[id(node)] = decide(node, inner=inner)[0]
            else:
                self._note(passage, inside(node), range(len(inside(node))), within, with_labels)
