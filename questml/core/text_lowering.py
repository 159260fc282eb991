"""Lowering all that a scene shows: text, markup, variations, media and the offers of choices and options."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal as OneOf

from questml.core import operations as ops
from questml.core.assembling import Assembler, number
from questml.core.keys import PICKED
from questml.core.routine import Routine
from questml.core.stable_names import OUTERMOST, Renames, former_labels, former_targets, spellings_of, written_target
from questml.expressions.nodes import Binary, Call, Expression, HiddenName, Literal, Unary, Variable
from questml.model.passage_layout import OUTCOME, PASSAGE, PassageLayout
from questml.model.steps import Alternative, Choice, Content, Markup, Media, Node, Option, Variation

_NO_TEXT = Literal("")
_PICKED = Variable(HiddenName(PICKED))


class TextLowering(Assembler):
    """`around` has the stable names of the option whose steps are being lowered.

    `choices` are those with code to run when taken, which comes after the station's end: the OfferOp's index, the
    choice, and what remembers that a once-only one was taken.
    """

    def __init__(self, routine: Routine, renames: Renames, layout: PassageLayout) -> None:
        super().__init__(routine)
        self.renames = renames
        self.layout = layout
        self.around: Sequence[str] = OUTERMOST
        self.choices: list[tuple[int, Choice, Variable | None]] = []
        self._in_poem = False

    def markup(self, markup: Markup, *, is_step: bool) -> None:
        gate = None if markup.check is None else self.gate(markup, markup.check)
        traced, content = is_step and gate is None, markup.content
        if markup.kind != "text" or markup.classes is not None or id(content) in self.layout.spans:
            self._box(markup, content, traced=traced)
        elif len(content) == 1 and not isinstance(content[0], Node):
            self.add(ops.SayOp(markup, content[0], traced=traced))
        else:
            # Glue at its ends goes outside, so that the words between stay plain text, which needs no layout.
            first, end = int(_is_glue(content[:1])), len(content) - int(_is_glue(content[1:][-1:]))
            if traced:
                self.gate(markup, None)
            self._content(markup, content[:first])
            self._box(markup, content[first:end], traced=False)
            self._content(markup, content[end:])
        self.land(gate)

    def medium(self, media: Media) -> None:
        gate = None if media.check is None else self.gate(media, media.check)
        looks = media.source, media.classes, media.text, media.carries_on, media.loop, media.merge
        self.add(ops.ShowOp(media, media.kind, *looks, traced=gate is None))
        self.land(gate)

    def known_as(self, names: Sequence[str]) -> str:
        """Gives today's name, and notes the former ones."""
        for former in names[1:]:
            self.routine.renamed.setdefault(former, names[0])
        return names[0]

    def choice(self, choice: Choice, *, inline: bool) -> None:
        taken = None
        if choice.once:
            spellings = spellings_of(choice.label or [choice.target], self.renames) + former_labels(choice.was)
            if not choice.label:
                target = written_target(choice.target)
                spellings += former_targets(target, self.routine.chapter.destination(target))
            taken = self.own(self.known_as(self.names.names("choice", spellings, self.around)))
        at = self.offer(choice, taken, inline=inline)
        if choice.setters or taken:
            self.choices.append((at, choice, taken))

    def offer(self, node: Choice | Option, taken: Variable | None, *, inline: bool = False) -> int:
        """Gives the index of the OfferOp that can be taken, whose `then` is still to be filled in."""
        used = None if taken is None else self.unless(node, Unary("not", taken))
        is_checked = node.check is not None or node.needs is not None
        gate = self.gate(node, node.check) if is_checked else None
        needs = None if node.needs is None else self.unless(node, node.needs)
        is_fallback = isinstance(node, Option) and not node.label
        names = self.names.copy() if needs is not None else self.names
        at = self._offer(node, "fallback" if is_fallback else "plain", inline=inline, traced=not is_checked)
        if needs is not None and not is_fallback:
            offered, self.names = self.skip(node), names  # So that the greyed label shares its variations.
            self.land(needs)
            self._offer(node, "greyed", inline=inline, traced=False)
            needs = offered
        self.land(used, gate, needs)
        return at

    def lead_here(self, at: int) -> None:
        """Taking the offer at this index goes on with the next operation to be added."""
        offer = self.code[at]
        assert isinstance(offer, ops.OfferOp)
        self.code[at] = replace(offer, then=self.here)

    def _offer(
        self, node: Choice | Option, kind: OneOf["plain", "greyed", "fallback"], *, inline: bool, traced: bool
    ) -> int:
        target, name = (node.target, node.input_name) if isinstance(node, Choice) and kind == "plain" else (None, None)
        hint = node.hint if kind == "greyed" else ()
        first, *others = node.label or [_NO_TEXT]
        needs_box = others or inline or hint or id(node.label) in self.layout.spans
        label = None if needs_box or isinstance(first, Node) else first
        at = self.add(ops.OfferOp(node, target, name, node.classes, label, None, kind, inline, traced=traced))
        if label is None:
            self._content(node, node.label)
            if hint:
                opener = self.add(ops.OpenOp(node, "hint"))
                self._content(node, hint)
                self.add(ops.CloseOp(node, opener))
            self.add(ops.CloseOp(node, at))
        return at

    def _box(self, markup: Markup, content: Sequence[Content], *, traced: bool) -> None:
        opener = self.add(ops.OpenOp(markup, markup.kind, markup.classes, markup.attributes, traced=traced))
        outer, self._in_poem = self._in_poem, self._in_poem or markup.kind == "poem"
        self._content(markup, content)
        self._in_poem = outer
        self.add(ops.CloseOp(markup, opener))

    def _content(self, holder: Node, content: Sequence[Content]) -> None:
        at = 0
        for start, end, passage in self.layout.spans.get(id(content), ()):
            self._items(holder, content, at, start)
            with self._marked(holder, PASSAGE, str(passage)):
                self._items(holder, content, start, end)
            at = end
        self._items(holder, content, at, len(content))

    @contextmanager
    def _marked(self, holder: Node, kind: str, name: str) -> Iterator[None]:
        """A box for a translation to find. Without a name there is none."""
        opener = self.add(ops.OpenOp(holder, kind, None, (("name", name),))) if name else None
        yield
        if opener is not None:
            self.add(ops.CloseOp(holder, opener))

    def _items(self, holder: Node, content: Sequence[Content], start: int, end: int) -> None:
        for index, each in enumerate(content[start:end], start):
            if isinstance(each, Node):
                with self._marked(holder, OUTCOME, self.layout.slots.get(id(each), "")):
                    self._inline(each)
            elif parts := self.layout.templates.get((id(content), index)):
                for part, slot in parts:
                    with self._marked(holder, OUTCOME, slot):
                        self.add(ops.SayOp(holder, part, self._in_poem))
            else:
                self.add(ops.SayOp(holder, each, self._in_poem))

    def _inline(self, node: Markup | Variation | Choice | Media) -> None:
        if isinstance(node, Markup):
            self.markup(node, is_step=False)
        elif isinstance(node, Variation):
            self._variation(node)
        elif isinstance(node, Choice):
            self.choice(node, inline=True)
        else:
            self.medium(node)

    def _variation(self, variation: Variation) -> None:
        """Each part but the last is tried in turn, and notes what it must for the next time."""
        kind, parts = variation.kind, variation.parts
        if variation.condition is not None:
            otherwise = self.unless(variation, variation.condition)
            end = self._part(parts[0])
            self.land(otherwise)
            self.land(end, *map(self._part, parts[1:]))
            return
        spellings = spellings_of(parts[0].content, self.renames)
        name = self.known_as(self.names.names("text", spellings)) if kind != "any" else ""
        if kind == "shuffle":
            self._shuffle(variation, [self.own(f"{name} part {index}") for index in range(1, len(parts) + 1)])
            return
        counter, ends = _PICKED if kind == "any" else self.own(name), []
        if kind == "any":
            self.store(variation, counter, _die(number(len(parts))))
        for index, part in enumerate(parts, 1):
            is_last = part is parts[-1]
            later = None if is_last else self.unless(variation, Binary("=", counter, number(index - (kind != "any"))))
            if kind != "first" or not is_last:
                self.store(variation, counter, 0 if kind == "any" or is_last else index)
            ends.append(self._part(part))
            self.land(later)
        self.land(*ends)

    def _shuffle(self, variation: Variation, shown: Sequence[Variable]) -> None:
        left = Binary("-", number(len(shown)), _sum(shown))
        some_are_left = self.unless(variation, Binary("=", left, number(0)))
        for each in shown:
            self.store(variation, each, 0)
        self.land(some_are_left)
        self.store(variation, _PICKED, _die(left))
        ends = []
        for part, was_shown in zip(variation.parts, shown, strict=True):
            passed = self.unless(variation, Unary("not", was_shown))
            later = self.unless(variation, Binary("=", _PICKED, number(1)))
            self.store(variation, _PICKED, 0)
            self.store(variation, was_shown, 1)
            ends.append(self._part(part))
            self.land(later)
            self.store(variation, _PICKED, Binary("-", _PICKED, number(1)))
            self.land(passed)
        self.land(*ends)

    def _part(self, part: Alternative) -> int:
        """Gives the branch that leads from its end to the end of the variation."""
        self.gate(part, None)
        with self._marked(part, OUTCOME, self.layout.slots.get(id(part), "")):
            self._content(part, part.content)
        return self.skip(part)


def _is_glue(content: Sequence[Content]) -> bool:
    return any(isinstance(each, Markup) and each.kind == "glue" for each in content)


def _die(faces: Expression) -> Expression:
    return Call("random", (number(1), faces))


def _sum(terms: Sequence[Expression]) -> Expression:
    """In halves, so that many terms do not nest deeply."""
    half = len(terms) // 2
    return Binary("+", _sum(terms[:half]), _sum(terms[half:])) if half else terms[0]
