"""A choice, an input or an option, as a scene offers it."""

from __future__ import annotations

from typing import cast

from questml.core.operations import OfferOp
from questml.core.routine import Calls, Point, Routine
from questml.diagnostics import Location
from questml.engine.layout import plain_text
from questml.engine.parts import Box, Part, tags_in
from questml.model.steps import Choice, Option


class Offer:
    """One whose words never change is made once and shared by all scenes outside calls.

    `target` is as `routine` wrote it, and `point` is where it leads, once that is known for good. `calls` were in
    progress where it was offered. `default_label` stands in for an empty one. Only a greyed offer has a `hint`.
    """

    __slots__ = (
        *("op", "then", "routine", "target", "point", "calls"),
        *("input_key", "classes", "content", "label", "hint"),
    )

    def __init__(
        self,
        op: OfferOp,
        routine: Routine,
        target: str,
        input_key: str | None,
        classes: str,
        content: tuple[Part, ...],
        default_label: str,
        calls: Calls = (),
    ) -> None:
        self.op = op
        self.then = op.then  # Every move asks, and an operation is slow to read from compiled code.
        self.routine = routine
        self.target = target
        self.input_key = input_key
        self.classes = classes
        self.calls = calls
        self.point: Point | None = None
        self.hint = ""
        if op.kind == "greyed" and content and isinstance(hint := content[-1], Box) and hint.kind == "hint":
            self.hint, content = _words(hint.children), content[:-1]
        label = _words(content)
        self.label = label or default_label
        self.content = content if label else (*content, default_label)

    @property
    def input(self) -> bool:
        """Whether it asks for typed text."""
        return self.input_key is not None

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(tags_in(self.content))

    @property
    def inline(self) -> bool:
        return self.op.inline

    @property
    def step(self) -> Choice | Option:
        return cast("Choice | Option", self.op.origin)

    @property
    def location(self) -> Location:
        return self.op.origin.location

    @property
    def chapter(self) -> str:
        return self.routine.chapter.name

    def within(self, calls: Calls) -> Offer:
        return Offer(self.op, self.routine, self.target, self.input_key, self.classes, self.content, self.label, calls)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Offer) and self._identity() == other._identity() and self.step == other.step

    def __hash__(self) -> int:
        return hash(self._identity())

    def __deepcopy__(self, memo: object) -> Offer:
        return self  # It never changes.

    def __repr__(self) -> str:
        return f"<Offer {self.label!r}>"

    def _identity(self) -> tuple[object, ...]:
        option = (self.routine.place, self.op.then) if self.op.target is None else None
        return self.chapter, self.target, self.input_key, self.label, option, self.calls


def _words(content: tuple[Part, ...]) -> str:
    return plain_text(content if len(content) < 2 else (Box("text", "", content),))
