"""What a turn shows: a tree of parts, and the choices on offer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from questml.engine.dice import Roll
from questml.engine.layout import Block, lay_out, plain_text
from questml.engine.parts import Box, Part, shown_parts
from questml.engine.parts import Medium as Medium

if TYPE_CHECKING:
    from questml.engine.clock import Moment
    from questml.engine.position import Position
    from questml.engine.run import Run
    from questml.model import steps


class Offer:
    """A choice or an input of a scene. One whose words never change is made once and shared by all scenes."""

    __slots__ = ("chapter", "classes", "content", "inline", "input_key", "label", "setters", "step", "target")

    def __init__(
        self,
        step: steps.Choice,
        chapter: str,
        inline: bool,
        setters: Callable[[Run], object] | None,
        target: str,
        input_key: str | None,
        classes: str,
        content: tuple[Part, ...],
    ) -> None:
        self.step = step
        self.chapter = chapter
        self.inline = inline
        self.setters = setters
        self.target = target
        self.input_key = input_key
        self.classes = classes
        self.content = content
        self.label = plain_text(content if len(content) < 2 else [Box("text", "", content)])

    @property
    def input(self) -> bool:
        """Whether it asks for typed text."""
        return self.input_key is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Offer) and self._words() == other._words() and self.step == other.step

    def __hash__(self) -> int:
        return hash(self._words())

    def __repr__(self) -> str:
        return f"<Offer {self.label!r}>"

    def _words(self) -> tuple[object, ...]:
        return self.chapter, self.target, self.input_key, self.label


class Event(NamedTuple):
    """A station, include, branch or step that a traced turn came to, and whether its check let it run."""

    node: steps.Node
    ran: bool


class Scene:
    """The outcome of a turn. Its text is put together only when asked for."""

    __slots__ = ("_parts", "_rolls", "choices", "moment", "position", "trace")

    def __init__(self, position: Position, run: Run) -> None:
        self.position = position
        self.choices = position.offers
        self.trace: Sequence[Event] = run.trace
        self.moment: Moment | None = run.moment  # None unless the turn looked at the clock.
        self._parts = run.parts
        self._rolls = run.rolls

    @property
    def station(self) -> str:
        """The station's id; outside the first chapter, `file:id`."""
        return str(self.position.place)

    @property
    def ended(self) -> bool:
        return not self.choices

    @property
    def text(self) -> str:
        """Plain text: not wrapped, without media."""
        return plain_text(self._parts)

    @property
    def parts(self) -> tuple[Part, ...]:
        return shown_parts(self._parts, self.position.carried)

    @property
    def blocks(self) -> tuple[Block, ...]:
        """Lines of styled spans, tables and media, from top to bottom."""
        return lay_out(self.parts, [number for number, offer in enumerate(self.choices, 1) if offer.inline])

    @property
    def rolls(self) -> tuple[Roll, ...]:
        """The dice that fell in this turn."""
        return tuple(map(Roll._make, self._rolls))

    def __repr__(self) -> str:
        return f"<Scene {self.station!r}: {self.text[:40]!r}, {len(self.choices)} choices>"
