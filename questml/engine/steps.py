"""A station's steps, compiled to closures that act on a Run."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from questml import limits
from questml.diagnostics import Location, TurnError
from questml.engine.parts import NO_SOURCE, Box, Medium, Part
from questml.engine.position import MAXIMUM, MINIMUM
from questml.engine.run import Run
from questml.engine.scene import Event, Offer
from questml.expressions.compiling import Compiler
from questml.expressions.nodes import Expression, Literal
from questml.expressions.values import LARGEST, Fault, checked, checked_length, name_key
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

CONTINUE = {"english": "Continue", "german": "Weiter"}
_SCENE_LENGTH = limits.SCENE_LENGTH.most
_NO_TEXT = Literal("")


class Leap(NamedTuple):
    """A jump that has fired."""

    target: str
    chapter: str
    location: Location


Action = Callable[[Run], Leap | None]
Tidy = Callable[[str], str]


def failed_at(location: Location, fault: Fault) -> TurnError:
    return TurnError(str(fault), location.find(fault.written.split(" ")[0]))


class StepCompiler:
    """Compiles the steps of one chapter. With `traced`, they also note in the run's trace that they were reached."""

    def __init__(self, chapter: str, language: str, *, traced: bool) -> None:
        self.chapter = chapter
        self.language = language
        self.traced = traced
        self.expressions = Compiler(chapter)
        self.setters: dict[tuple[object, ...], Action] = {}

    def block(self, steps: Sequence[Step]) -> Action:
        """Runs the steps in order, up to the first jump that fires."""
        compiled = [(self.guard(step), self.step(step), step) for step in steps]

        def block(run: Run) -> Leap | None:
            for guard, action, step in compiled:
                try:
                    if guard is None or guard(run):
                        if isinstance(action, Offer):
                            run.offers.append(action)
                        elif leap := action(run):
                            return leap
                except Fault as fault:
                    raise failed_at(step.location, fault) from None
            return None

        return block

    def guard(self, node: Step | Branch | Include | Pattern) -> Callable[[Run], bool] | None:
        """Whether a node runs; None if it always does and nobody is watching."""
        check = None if isinstance(node, Setter | Chain) or node.check is None else self.expressions.check(node.check)
        if not self.traced or isinstance(node, Chain):
            return check
        events = Event(node, False), Event(node, True)

        def traced(run: Run) -> bool:
            runs = check is None or check(run)
            run.trace.append(events[runs])
            return runs

        return traced

    def step(self, step: Step) -> Action | Offer:
        """What a step does once its check has passed. A choice without placeholders is made here, once."""
        part: Callable[[Run], Part]
        match step:
            case Setter():
                alike = (step.kind, *map(id, (step.name, step.value, step.minimum, step.maximum)))
                return self.setters.get(alike) or self.setters.setdefault(alike, self.setter(step))
            case Chain():
                return self.chain(step)
            case Choice():
                make = self.offer(step, collapse, inline=False)
                return make(_NO_RUN) if _is_fixed(step) else lambda run: run.offers.append(make(run))
            case Jump():
                target = self.expressions.text(step.target)
                return lambda run: Leap(target(run), self.chapter, step.location)
            case Markup(kind="text", classes=None, content=(only,)) if not isinstance(only, Node):
                part = self.text(only)
            case Markup():
                part = self.box(step, collapse)
            case Media():
                part = self.medium(step)
        return lambda run: run.parts.append(part(run))

    def chain(self, chain: Chain) -> Action:
        branches = [(self.guard(each), self.block(each.steps), each.location) for each in chain.branches]

        def first_true_branch(run: Run) -> Leap | None:
            for guard, block, location in branches:
                try:
                    if guard is None or guard(run):
                        return block(run)
                except Fault as fault:
                    raise failed_at(location, fault) from None
            return None

        return first_true_branch

    def setter(self, setter: Setter) -> Action:
        if setter.kind == "number" and isinstance(setter.name, Literal) and not (setter.minimum or setter.maximum):
            return _set_written_number(name_key(str(setter.name.value)), self.expressions.number(setter.value))
        key = self.key(setter.name)
        if setter.kind == "number":
            return self.set_number(key, setter)
        if setter.kind == "state":
            check = self.expressions.check(setter.value)
            return lambda run: run.set_state(key(run), check(run))
        template = self.expressions.text(setter.value)

        def set_string(run: Run) -> None:
            name, text = key(run), template(run)
            checked_length(len(text))
            run.note_made(len(text))
            run.recent[name] = text

        return set_string

    def set_number(self, key: Callable[[Run], str], setter: Setter) -> Action:
        value = self.expressions.number(setter.value)
        given = ((MINIMUM, setter.minimum), (MAXIMUM, setter.maximum))
        bounds = [(prefix, self.expressions.number(bound)) for prefix, bound in given if bound is not None]

        def set_number(run: Run) -> None:
            name, number = key(run), value(run)
            for prefix, limit in [(prefix, bound(run)) for prefix, bound in bounds]:
                run.recent[prefix + name] = max(-LARGEST, min(limit, LARGEST))
            run.recent[name] = run.clamped(name, checked(number))

        return set_number

    def key(self, name: Expression) -> Callable[[Run], str]:
        if isinstance(name, Literal):
            written = name_key(str(name.value))
            return lambda run: written
        computed = self.expressions.key(name)

        def key(run: Run) -> str:
            run.note_made(len(result := computed(run)))
            return result

        return key

    def offer(self, choice: Choice, tidy: Tidy, *, inline: bool) -> Callable[[Run], Offer]:
        setters = self.block(choice.setters) if choice.setters else None
        target, classes = self.expressions.text(choice.target), self.text(choice.classes)
        input_key = self.key(choice.input_name) if choice.input_name else lambda run: None
        label = self.content(choice.label, tidy)
        fixed_label = tuple(str(part.value) for part in choice.label if isinstance(part, Literal))
        content = (lambda run: fixed_label) if _is_fixed(choice) else label

        def offer(run: Run) -> Offer:
            made = Offer(choice, self.chapter, inline, setters, target(run), input_key(run), classes(run), content(run))
            if not made.label:
                made.label = CONTINUE[self.language]
                made.content = (*made.content, made.label)
            return made

        return offer

    def content(self, content: Sequence[Content], tidy: Tidy) -> Callable[[Run], tuple[Part, ...]]:
        makers = [self.inline(each, tidy) for each in content]
        return lambda run: tuple([part for make in makers if (part := make(run))])

    def inline(self, node: Content, tidy: Tidy) -> Callable[[Run], Part | None]:
        make: Callable[[Run], Part]
        match node:
            case Markup():
                return self.box(node, tidy)
            case Media():
                make = self.medium(node)
            case Choice():
                make = _inline_choice(self.offer(node, tidy, inline=True))
            case _:
                return self.text(node, tidy)
        guard = self.guard(node)
        return lambda run: make(run) if guard is None or guard(run) else None

    def text(self, template: Expression | None, tidy: Tidy = collapse) -> Callable[[Run], str]:
        if template is None:
            return lambda run: ""
        fill = self.expressions.text(template, tidy)

        def text(run: Run) -> str:
            run.shown_length += len(filled := fill(run))
            if run.shown_length > _SCENE_LENGTH:
                raise Fault(limits.SCENE_LENGTH.exceeded_by("this scene"))
            return filled

        return text

    def box(self, markup: Markup, tidy: Tidy) -> Callable[[Run], Box]:
        classes = self.text(markup.classes)
        content = self.content(markup.content, collapse_poem if markup.kind == "poem" else tidy)
        return lambda run: Box(markup.kind, classes(run), content(run), markup.attributes)

    def medium(self, media: Media) -> Callable[[Run], Medium]:
        source, classes, text = self.text(media.source), self.text(media.classes), self.text(media.text)

        def medium(run: Run) -> Medium:
            address, names = source(run).strip(), classes(run)
            address = NO_SOURCE if address.lower() == NO_SOURCE else address
            shown = Medium(media.kind, address, text(run), names, self.chapter, media.loop, media.merge)
            if media.carries_on != (address == NO_SOURCE):
                others = tuple(each for each in run.carried if each.kind != media.kind)
                run.carried = tuple(sorted((*others, shown))) if media.carries_on else others
            return shown

        return medium


# A choice without placeholders never looks at the run that it is made in.
_NO_RUN: Any = None


def _is_fixed(choice: Choice) -> bool:
    templates = (choice.target, choice.input_name or _NO_TEXT, *choice.label)
    return choice.classes is None and all(isinstance(each, Literal) for each in templates)


def _inline_choice(make: Callable[[Run], Offer]) -> Callable[[Run], Box]:
    def inline_choice(run: Run) -> Box:
        run.offers.append(offer := make(run))
        return Box("choice", offer.classes, offer.content)

    return inline_choice


def _set_written_number(key: str, value: Callable[[Run], float]) -> Action:
    """The commonest step of all, so it goes the long way only if the name has bounds."""
    minimum, maximum = MINIMUM + key, MAXIMUM + key

    def set_number(run: Run) -> None:
        number, recent, older = value(run), run.recent, run.older
        if (
            minimum in recent
            or maximum in recent
            or minimum in older
            or maximum in older
            or not -LARGEST <= number <= LARGEST
        ):
            number = run.clamped(key, checked(number))
        recent[key] = number

    return set_number
