"""Steps made ready to run: a small class for each kind, which acts on a Run."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from questml.diagnostics import Location, TurnError
from questml.engine.position import MAXIMUM, MINIMUM
from questml.engine.run import Run
from questml.engine.scene import Event, Exit, Offer
from questml.expressions.evaluators import Evaluator, Logical
from questml.expressions.scope import Scope
from questml.expressions.values import LARGEST, Fault, checked, checked_length, name_key
from questml.model.steps import Node

if TYPE_CHECKING:
    from questml.engine.content import Maker, OfferMaker


class Action:
    """It runs only if its `guard` holds. A fault in either is reported at `location`.

    The actions of a station or a branch are linked through `next`, which takes fewer trips to memory than a list.
    """

    __slots__ = ("guard", "location", "next")

    def __init__(self, location: Location) -> None:
        self.location = location
        self.guard: Evaluator | None = None
        self.next: Action | None = None

    def act(self, run: Run) -> Exit | None:
        """The result is a jump that has fired."""
        raise NotImplementedError


def perform(action: Action | None, run: Run) -> Exit | None:
    """Run an action and those after it, up to the first jump that fires."""
    while action is not None:
        try:
            if action.guard is None or action.guard.check(run):
                jump = action.act(run)
                if jump is not None:
                    return jump
        except Fault as fault:
            raise failed_at(action.location, fault) from None
        action = action.next
    return None


def failed_at(location: Location, fault: Fault) -> TurnError:
    return TurnError(str(fault), location.find(fault.written.split(" ")[0]))


class Traced(Logical):
    """The guard of a node in a traced engine. It notes that the node was reached, and whether it ran."""

    __slots__ = ("condition", "ran", "skipped")

    def __init__(self, node: Node, condition: Evaluator | None) -> None:
        self.condition = condition
        self.ran = Event(node, True)
        self.skipped = Event(node, False)

    def check(self, scope: Scope) -> bool:
        assert isinstance(scope, Run)
        runs = self.condition is None or self.condition.check(scope)
        scope.trace.append(self.ran if runs else self.skipped)
        return runs


class Fork(Action):
    """A branch of a chain, and through `otherwise` the later ones. Only the first whose condition holds runs."""

    __slots__ = ("condition", "otherwise", "then")

    def __init__(
        self, location: Location, condition: Evaluator | None, then: Action | None, otherwise: Fork | None
    ) -> None:
        super().__init__(location)
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def act(self, run: Run) -> Exit | None:
        fork: Fork | None = self
        while fork is not None:
            try:
                if fork.condition is None or fork.condition.check(run):
                    return perform(fork.then, run)
            except Fault as fault:
                raise failed_at(fork.location, fault) from None
            fork = fork.otherwise
        return None


class Leap(Action):
    __slots__ = ("chapter", "target")

    def __init__(self, location: Location, target: Evaluator, chapter: str) -> None:
        super().__init__(location)
        self.target = target
        self.chapter = chapter

    def act(self, run: Run) -> Exit:
        return Exit(self.target.text(run), self.chapter, self.location)


class Show(Action):
    __slots__ = ("part",)

    def __init__(self, location: Location, part: Maker) -> None:
        super().__init__(location)
        self.part = part

    def act(self, run: Run) -> None:
        run.parts.append(self.part.make(run))


class ShowText(Action):
    """Shows a text without class or markup."""

    __slots__ = ("template",)

    def __init__(self, location: Location, template: Evaluator) -> None:
        super().__init__(location)
        self.template = template

    def act(self, run: Run) -> None:
        run.parts.append(run.shown(self.template.text(run)))


class Present(Action):
    """Offers a choice without placeholders, which all scenes share."""

    __slots__ = ("offer",)

    def __init__(self, location: Location, offer: Offer) -> None:
        super().__init__(location)
        self.offer = offer

    def act(self, run: Run) -> None:
        run.offers.append(self.offer)


class FillAndPresent(Action):
    __slots__ = ("maker",)

    def __init__(self, location: Location, maker: OfferMaker) -> None:
        super().__init__(location)
        self.maker = maker

    def act(self, run: Run) -> None:
        run.offers.append(self.maker.offer(run))


def key_in(run: Run, name: str | Evaluator) -> str:
    """The key of a name that is to be set. One that is written out is its key already."""
    return name if isinstance(name, str) else run.made(name_key(name.text(run)))


class Assignment(Action):
    __slots__ = ("name", "value")

    def __init__(self, location: Location, name: str | Evaluator, value: Evaluator) -> None:
        super().__init__(location)
        self.name = name
        self.value = value


class SetState(Assignment):
    __slots__ = ()

    def act(self, run: Run) -> None:
        run.set_state(key_in(run, self.name), self.value.check(run))


class SetString(Assignment):
    __slots__ = ()

    def act(self, run: Run) -> None:
        key, text = key_in(run, self.name), self.value.text(run)
        checked_length(len(text))
        run.recent[key] = run.made(text)


class SetNumber(Assignment):
    """`bounds` are those that this step gives the name, each after the prefix of its key."""

    __slots__ = ("bounds",)

    def __init__(
        self, location: Location, name: str | Evaluator, value: Evaluator, bounds: list[tuple[str, Evaluator]]
    ) -> None:
        super().__init__(location, name, value)
        self.bounds = bounds

    def act(self, run: Run) -> None:
        key, number = key_in(run, self.name), self.value.number(run)
        for prefix, limit in [(prefix, bound.number(run)) for prefix, bound in self.bounds]:
            run.recent[prefix + key] = max(-LARGEST, min(limit, LARGEST))
        run.set_number(key, checked(number), MINIMUM + key, MAXIMUM + key)


class SetPlainNumber(Action):
    """The commonest step of all: the name is written out, and the step gives it no bounds."""

    __slots__ = ("key", "maximum_key", "minimum_key", "value")

    def __init__(self, location: Location, key: str, value: Evaluator) -> None:
        super().__init__(location)
        self.key = key
        self.minimum_key = sys.intern(MINIMUM + key)
        self.maximum_key = sys.intern(MAXIMUM + key)
        self.value = value

    def act(self, run: Run) -> None:
        run.set_number(self.key, checked(self.value.number(run)), self.minimum_key, self.maximum_key)
