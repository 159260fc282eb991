"""From the steps of a station to its actions."""

import sys
from collections.abc import Sequence

from questml.engine import actions
from questml.engine.actions import Action
from questml.engine.content import BoxMaker, Maker, MediumMaker, OfferMaker, TextMaker
from questml.engine.position import MAXIMUM, MINIMUM
from questml.engine.scene import Offer
from questml.expressions.compiling import Compiler
from questml.expressions.evaluators import Constant, Evaluator, Tidy
from questml.expressions.nodes import Expression, Literal
from questml.expressions.values import as_text, name_key
from questml.model.steps import (
    Branch,
    Chain,
    Choice,
    Content,
    Include,
    Jump,
    Markup,
    Media,
    Node,
    Pattern,
    Setter,
    Step,
)
from questml.model.white_space import collapse, collapse_poem

_NO_TEXT = TextMaker(Constant(""))


class StepCompiler:
    """Compiles the steps of one chapter. With `traced`, they also note in the run's trace that they were reached."""

    def __init__(self, chapter: str, language: str, *, traced: bool) -> None:
        self.chapter = chapter
        self.language = language
        self.traced = traced
        self.expressions = Compiler(chapter)

    def sequence(self, steps: Sequence[Step]) -> Action | None:
        """The first action, from which the others are linked."""
        first = None
        for step in reversed(steps):
            if action := self._action(step):
                action.guard, action.next = self.guard(step), first
                first = action
        return first

    def guard(self, node: Step | Branch | Include | Pattern) -> Evaluator | None:
        """Whether a node runs; None if it always does and nobody is watching."""
        if isinstance(node, Chain):
            return None
        check = None if isinstance(node, Setter) or node.check is None else self.expressions.compile(node.check)
        return actions.Traced(node, check) if self.traced else check

    def _action(self, step: Step) -> Action | None:
        match step:
            case Setter():
                return self._setter(step)
            case Chain():
                fork = None
                for branch in reversed(step.branches):
                    fork = actions.Fork(branch.location, self.guard(branch), self.sequence(branch.steps), fork)
                return fork
            case Choice():
                return self._choice(step)
            case Jump():
                return actions.Leap(step.location, self.expressions.template(step.target), self.chapter)
            case Media():
                return actions.Show(step.location, self._medium(step))
            case Markup():
                only = step.content[0] if len(step.content) == 1 else None
                if step.kind == "text" and step.classes is None and only is not None and not isinstance(only, Node):
                    return actions.ShowText(step.location, self.expressions.template(only, collapse))
                return actions.Show(step.location, self._box(step, collapse))

    def _setter(self, setter: Setter) -> Action:
        location, name = setter.location, self._name(setter.name)
        if setter.kind == "string":
            return actions.SetString(location, name, self.expressions.template(setter.value))
        value = self.expressions.compile(setter.value)
        if setter.kind == "state":
            return actions.SetState(location, name, value)
        given = [(MINIMUM, setter.minimum), (MAXIMUM, setter.maximum)]
        bounds = [(prefix, self.expressions.compile(bound)) for prefix, bound in given if bound is not None]
        if isinstance(name, str) and not bounds:
            return actions.SetPlainNumber(location, name, value)
        return actions.SetNumber(location, name, value, bounds)

    def _name(self, name: Expression) -> str | Evaluator:
        """Its key, if it is written out. Interned, so that a memory finds it without comparing letters."""
        return (
            sys.intern(name_key(as_text(name.value))) if isinstance(name, Literal) else self.expressions.template(name)
        )

    def _choice(self, choice: Choice) -> Action:
        input_name = self._name(choice.input_name) if choice.input_name else None
        label = tuple([collapse(as_text(part.value)) for part in choice.label if isinstance(part, Literal)])
        has_plain_label = choice.classes is None and len(label) == len(choice.label)
        if has_plain_label and isinstance(choice.target, Literal) and not isinstance(input_name, Evaluator):
            setters, target = self.sequence(choice.setters), as_text(choice.target.value)
            offer = Offer(choice, self.chapter, self.language, setters, target, input_name, "", label, inline=False)
            return actions.Present(choice.location, offer)
        return actions.FillAndPresent(choice.location, self._offer(choice, collapse))

    def _offer(self, choice: Choice, tidy: Tidy) -> OfferMaker:
        return OfferMaker(
            choice,
            self.chapter,
            self.language,
            self.sequence(choice.setters),
            self.expressions.template(choice.target),
            self._name(choice.input_name) if choice.input_name else None,
            self._text(choice.classes),
            [self._inline(each, tidy) for each in choice.label],
        )

    def _inline(self, node: Content, tidy: Tidy) -> Maker:
        if isinstance(node, Markup):
            return self._box(node, tidy)
        if not isinstance(node, (Media, Choice)):
            return self._text(node, tidy)
        maker = self._medium(node) if isinstance(node, Media) else self._offer(node, tidy)
        maker.guard = self.guard(node)
        return maker

    def _text(self, template: Expression | None, tidy: Tidy = collapse) -> TextMaker:
        return _NO_TEXT if template is None else TextMaker(self.expressions.template(template, tidy))

    def _box(self, markup: Markup, tidy: Tidy) -> BoxMaker:
        inner = collapse_poem if markup.kind == "poem" else tidy
        return BoxMaker(markup, self._text(markup.classes), [self._inline(each, inner) for each in markup.content])

    def _medium(self, media: Media) -> MediumMaker:
        source, classes, text = self._text(media.source), self._text(media.classes), self._text(media.text)
        return MediumMaker(media, self.chapter, source, classes, text)
