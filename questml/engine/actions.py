"""Operations made ready to run: a small class for each kind, which acts on a Run and gives the next."""

from __future__ import annotations

import sys

from questml.core.keys import MAXIMUM, MINIMUM
from questml.core.operations import ControlOp, OfferOp, OpenOp, Operation, ShowOp, WaitOp
from questml.core.routine import Point, Routine
from questml.diagnostics import Location, TurnError, TurnLimitError
from questml.engine.offer import Offer
from questml.engine.parts import GLUE, NO_SOURCE, PARAGRAPH, Box, Medium, Part
from questml.engine.run import Event, OpenBox, Run
from questml.expressions.evaluators import Evaluator
from questml.expressions.values import LARGEST, Fault, LimitFault, Value, as_number, checked, checked_length, name_key
from questml.model.white_space import collapse


class Action:
    """Actions are linked through `next`, which takes fewer trips to memory than a list."""

    __slots__ = ("location", "next")

    def __init__(self, op: Operation) -> None:
        self.location = op.origin.location
        self.next: Action | None = None

    def act(self, run: Run) -> Action | None:
        raise NotImplementedError


class Control(Action):
    """An operation that the engine carries out itself. `text` is its target or title, and `at` its index.

    The `includes` of a WaitOp are found when it first shows a scene.
    """

    __slots__ = ("arguments", "at", "ends_menu", "includes", "latest", "op", "routine", "text")

    def __init__(
        self, op: ControlOp, routine: Routine, at: int, text: Evaluator | None, arguments: list[Assignment]
    ) -> None:
        super().__init__(op)
        self.op = op
        self.routine = routine
        self.at = at
        self.text = text
        self.arguments = arguments
        self.latest: tuple[str, Point | None] = "", None  # A target, and where it led.
        self.ends_menu = isinstance(op, WaitOp) and op.ends_menu
        self.includes: tuple[Routine, ...] | None = None

    def onward(self) -> Point:
        return Point(self.routine, self.at + 1)

    def work_out(self, run: Run) -> str:
        try:
            return "" if self.text is None else self.text.text(run)
        except Fault as fault:
            raise failed_at(self.location, fault) from None


def perform(action: Action | None, run: Run) -> Control:
    """Run an action and those after it, up to the first that the engine must see to."""
    while not isinstance(action, Control):
        assert action is not None
        current = action
        try:
            action = current.act(run)
        except Fault as fault:
            raise failed_at(current.location, fault) from None
    return action


def failed_at(location: Location, fault: Fault) -> TurnError:
    from questml.model.mentions import locate_call

    kind = TurnLimitError if isinstance(fault, LimitFault) else TurnError
    return kind(str(fault), locate_call(location, fault.written))


class Trace(Action):
    """Notes that a node without a check was reached."""

    __slots__ = ("event",)

    def __init__(self, op: Operation) -> None:
        super().__init__(op)
        self.event = Event(op.origin, True)

    def act(self, run: Run) -> Action | None:
        run.trace.append(self.event)
        return self.next


class Check(Action):
    __slots__ = ("condition", "otherwise")

    def __init__(self, op: Operation, condition: Evaluator, otherwise: Action) -> None:
        super().__init__(op)
        self.condition = condition
        self.otherwise = otherwise

    def act(self, run: Run) -> Action | None:
        return self.next if self.condition.check(run) else self.otherwise


class TracedCheck(Check):
    __slots__ = ("ran", "skipped")

    def __init__(self, op: Operation, condition: Evaluator, otherwise: Action) -> None:
        super().__init__(op, condition, otherwise)
        self.ran = Event(op.origin, True)
        self.skipped = Event(op.origin, False)

    def act(self, run: Run) -> Action | None:
        runs = self.condition.check(run)
        run.trace.append(self.ran if runs else self.skipped)
        return self.next if runs else self.otherwise


class Say(Action):
    __slots__ = ("template",)

    def __init__(self, op: Operation, template: Evaluator) -> None:
        super().__init__(op)
        self.template = template

    def act(self, run: Run) -> Action | None:
        run.parts.append(run.shown(self.template.text(run)))
        return self.next


def _shown(run: Run, template: Evaluator | None) -> str:
    return "" if template is None else run.shown(template.text(run))


class Show(Action):
    __slots__ = ("chapter", "classes", "op", "source", "text")

    def __init__(
        self, op: ShowOp, chapter: str, source: Evaluator, classes: Evaluator | None, text: Evaluator | None
    ) -> None:
        super().__init__(op)
        self.op = op
        self.chapter = chapter
        self.source = source
        self.classes = classes
        self.text = text

    def act(self, run: Run) -> Action | None:
        op, source, classes = self.op, _shown(run, self.source).strip(), _shown(run, self.classes)
        source = NO_SOURCE if source.lower() == NO_SOURCE else source
        shown = Medium(op.kind, source, _shown(run, self.text), classes, self.chapter, op.loop, op.merge)
        if op.carries_on != (source == NO_SOURCE):
            others = [each for each in run.carried if each.kind != op.kind]
            run.carried = tuple(sorted([*others, shown]) if op.carries_on else others)
        if run.program.quest.translation:
            from questml.engine.translating.passages import translated_medium

            shown = translated_medium(run, shown)
        run.parts.append(shown)
        return self.next


class Open(Action):
    __slots__ = ("classes",)

    def __init__(self, op: Operation, classes: Evaluator | None) -> None:
        super().__init__(op)
        self.classes = classes

    def act(self, run: Run) -> Action | None:
        run.box, run.parts = OpenBox(run.box, run.parts, _shown(run, self.classes), "", None), []
        return self.next


class AddEmptyBox(Action):
    """A break, glue or the start of a paragraph."""

    __slots__ = ("box",)

    def __init__(self, op: OpenOp) -> None:
        super().__init__(op)
        self.box = {"paragraph": PARAGRAPH, "glue": GLUE}.get(op.kind) or Box(op.kind, "", (), op.attributes)

    def act(self, run: Run) -> Action | None:
        run.parts.append(self.box)
        return self.next


def _close(run: Run, box: OpenBox) -> tuple[Part, ...]:
    content = tuple([part for part in run.parts if part])
    run.box, run.parts = box.outer, box.parts_before
    return content


class Close(Action):
    __slots__ = ("attributes", "kind")

    def __init__(self, opener: OpenOp) -> None:
        super().__init__(opener)
        self.kind = opener.kind
        self.attributes = opener.attributes

    def act(self, run: Run) -> Action | None:
        box = run.box
        assert box is not None
        content = _close(run, box)
        words = [part for part in content if isinstance(part, str)]
        if self.kind == "text" and not box.classes and len(words) == len(content):
            run.parts.append(collapse("".join(words)))  # Plain text needs no layout.
        else:
            run.parts.append(Box(self.kind, box.classes, content, self.attributes))
        return self.next


class ClosePassage(Action):
    """Exchanges the words in its box for their translation."""

    __slots__ = ("number", "translate")

    def __init__(self, opener: OpenOp) -> None:
        from questml.engine.translating.passages import translated_passage

        super().__init__(opener)
        self.number = int(opener.attributes[0][1])
        self.translate = translated_passage

    def act(self, run: Run) -> Action | None:
        box = run.box
        assert box is not None
        source = _close(run, box)
        run.parts += self.translate(run, self.number, source)
        return self.next


class Present(Action):
    """Makes an offer without placeholders, which all scenes share."""

    __slots__ = ("offer",)

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer.op)
        self.offer = offer

    def act(self, run: Run) -> Action | None:
        run.offers.append(self.offer.within(run.calls) if run.calls else self.offer)
        return self.next


class Constants(Action):
    """Does at once what a row of Trace and Present actions does."""

    __slots__ = ("events", "offers")

    def __init__(self, op: Operation, events: list[Event], offers: list[Offer]) -> None:
        super().__init__(op)
        self.events = events
        self.offers = offers

    def act(self, run: Run) -> Action | None:
        run.trace += self.events
        run.offers += [offer.within(run.calls) for offer in self.offers] if run.calls else self.offers
        return self.next


class FinishOffer(Action):
    """Closes the box of a label."""

    __slots__ = ("default_label", "op", "routine")

    def __init__(self, op: OfferOp, routine: Routine, default_label: str) -> None:
        super().__init__(op)
        self.op = op
        self.routine = routine
        self.default_label = default_label

    def act(self, run: Run) -> Action | None:
        box = run.box
        assert box is not None
        self.add(run, box.target, box.input_key, box.classes, _close(run, box))
        return self.next

    def add(self, run: Run, target: str, input_key: str | None, classes: str, label: tuple[Part, ...]) -> None:
        offer = Offer(self.op, self.routine, target, input_key, classes, label, self.default_label, run.calls)
        run.offers.append(offer)
        if self.op.kind != "plain":
            run.has_inactive_offers = True
        if self.op.inline:
            run.parts.append(Box("choice" if self.op.kind == "plain" else "text", classes, offer.content))


class BeginOffer(Action):
    """With a `label`, it finishes the offer too."""

    __slots__ = ("classes", "finish", "input_name", "label", "target")

    def __init__(
        self,
        finish: FinishOffer,
        target: Evaluator | None,
        input_name: str | Evaluator | None,
        classes: Evaluator | None,
        label: Evaluator | None,
    ) -> None:
        super().__init__(finish.op)
        self.finish = finish
        self.target = target
        self.input_name = input_name
        self.classes = classes
        self.label = label

    def act(self, run: Run) -> Action | None:
        target = "" if self.target is None else self.target.text(run)
        input_key = None if self.input_name is None else key_in(run, self.input_name)
        classes = _shown(run, self.classes)
        if self.label is None:
            run.box, run.parts = OpenBox(run.box, run.parts, classes, target, input_key), []
        else:
            label = _shown(run, self.label)
            self.finish.add(run, target, input_key, classes, (label,) if label else ())
        return self.next


class StartMenu(Action):
    __slots__ = ()

    def act(self, run: Run) -> Action | None:
        run.menu_start = len(run.offers)
        return self.next


class Forget(Action):
    __slots__ = ()

    def act(self, run: Run) -> Action | None:
        run.forget()
        return self.next


def key_in(run: Run, name: str | Evaluator) -> str:
    """The key of a name that is to be set. One that is written out is its key already."""
    return name if isinstance(name, str) else run.made(name_key(name.text(run)))


class Assignment(Action):
    """It comes in two halves, as the arguments of a call are all worked out before any is stored."""

    __slots__ = ("name", "value")

    def __init__(self, op: Operation, name: str | Evaluator, value: Evaluator) -> None:
        super().__init__(op)
        self.name = name
        self.value = value

    def act(self, run: Run) -> Action | None:
        self.store(run, key_in(run, self.name), self.work_out(run))
        return self.next

    def work_out(self, run: Run) -> Value:
        raise NotImplementedError

    def store(self, run: Run, key: str, value: Value) -> None:
        run.put(key, value)


class SetState(Assignment):
    __slots__ = ()

    def work_out(self, run: Run) -> Value:
        return self.value.check(run) or None


class SetString(Assignment):
    __slots__ = ()

    def work_out(self, run: Run) -> Value:
        text = self.value.text(run)
        checked_length(len(text))
        return run.made(text)


class SetNumber(Assignment):
    """`bounds` are those that this step gives the name, each after the prefix of its key."""

    __slots__ = ("bounds",)

    def __init__(
        self, op: Operation, name: str | Evaluator, value: Evaluator, bounds: list[tuple[str, Evaluator]]
    ) -> None:
        super().__init__(op, name, value)
        self.bounds = bounds

    def work_out(self, run: Run) -> Value:
        return self.value.number(run)

    def store(self, run: Run, key: str, value: Value) -> None:
        for prefix, limit in [(prefix, bound.number(run)) for prefix, bound in self.bounds]:
            run.recent[prefix + key] = max(-LARGEST, min(limit, LARGEST))
        run.set_number(key, checked(as_number(value)), MINIMUM + key, MAXIMUM + key)


class SetPlainNumber(Action):
    """The commonest step of all: the name is written out, and the step gives it no bounds."""

    __slots__ = ("key", "maximum_key", "minimum_key", "value")

    def __init__(self, op: Operation, key: str, value: Evaluator) -> None:
        super().__init__(op)
        self.key = key
        self.minimum_key = sys.intern(MINIMUM + key)
        self.maximum_key = sys.intern(MAXIMUM + key)
        self.value = value

    def act(self, run: Run) -> Action | None:
        run.set_number(self.key, checked(self.value.number(run)), self.minimum_key, self.maximum_key)
        return self.next


def pass_arguments(run: Run, arguments: list[Assignment]) -> tuple[tuple[str, Value], ...]:
    """Set the arguments of a call. Gives the values that their names had."""
    try:
        values = []
        for argument in arguments:
            values.append((key_in(run, argument.name), argument.work_out(run)))
        saved = tuple([(key, run.get(key)) for key, _ in values])
        for argument, (key, value) in zip(arguments, values, strict=True):
            argument.store(run, key, value)
    except Fault as fault:
        raise failed_at(argument.location, fault) from None
    return saved
