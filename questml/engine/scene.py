"""What a turn shows: a tree of parts, and the choices on offer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from questml.engine.dice import Roll
from questml.engine.layout import Block, lay_out
from questml.engine.parts import Box, Medium, Part, shown_parts
from questml.engine.position import Position, Situation
from questml.languages import language_named
from questml.model.steps import Choice, Node
from questml.model.white_space import collapse

if TYPE_CHECKING:
    from questml.diagnostics import Location
    from questml.engine.actions import Action
    from questml.engine.clock import Moment
    from questml.engine.rooms import Room
    from questml.engine.run import Run


class Exit:
    """A target, as the chapter named `chapter` wrote it. `room` is where it leads, once that is known for good."""

    __slots__ = ("chapter", "location", "room", "target")

    def __init__(self, target: str, chapter: str, location: Location) -> None:
        self.target = target
        self.chapter = chapter
        self.location = location
        self.room: Room | None = None


class Offer(Exit):
    """A choice or an input of a scene. One whose words never change is made once and shared by all scenes."""

    __slots__ = ("classes", "content", "inline", "input_key", "label", "setters", "step")

    def __init__(
        self,
        step: Choice,
        chapter: str,
        language: str,
        setters: Action | None,
        target: str,
        input_key: str | None,
        classes: str,
        content: tuple[Part, ...],
        inline: bool,
    ) -> None:
        super().__init__(target, chapter, step.location)
        self.step = step
        self.setters = setters
        self.input_key = input_key
        self.classes = classes
        self.inline = inline
        label = _plain_text(content if len(content) < 2 else (Box("text", "", content),))
        self.label = label or language_named(language).default_label
        self.content = content if label else (*content, self.label)

    @property
    def input(self) -> bool:
        """Whether it asks for typed text."""
        return self.input_key is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Offer) and self._words() == other._words() and self.step == other.step

    def __hash__(self) -> int:
        return hash(self._words())

    def __deepcopy__(self, memo: object) -> Offer:
        return self  # It never changes.

    def __repr__(self) -> str:
        return f"<Offer {self.label!r}>"

    def _words(self) -> tuple[object, ...]:
        return self.chapter, self.target, self.input_key, self.label


class Event(NamedTuple):
    """A station, include, branch or step that a traced turn came to, and whether its check let it run."""

    node: Node
    ran: bool


class Scene(Situation):
    """The outcome of a turn. Its text and its position are made only when asked for, as a game keeps every scene."""

    __slots__ = ("_parts", "_position", "_rolls", "choices", "moment", "quest", "trace")

    def __init__(self, run: Run) -> None:
        super().__init__(run.place, run.last, run.recent, run.older, run.carried)
        self.quest = run.quest
        self.choices = tuple(run.offers)
        self.trace: Sequence[Event] = run.trace or ()
        self.moment: Moment | None = run.moment  # None unless the turn looked at the clock.
        self._parts = tuple(run.parts)
        self._rolls = tuple(run.rolls)
        self._position: Position | None = None

    @property
    def position(self) -> Position:
        if self._position is None:
            self._position = Position(self.place, self.last, self.recent, self.older, self.choices, self.carried)
        return self._position

    @property
    def station(self) -> str:
        """The station's id; outside the first chapter, `file:id`."""
        return str(self.place)

    @property
    def ended(self) -> bool:
        return not self.choices

    @property
    def text(self) -> str:
        """Plain text: not wrapped, without media."""
        return _plain_text(self._parts)

    @property
    def parts(self) -> tuple[Part, ...]:
        return shown_parts(self._parts, self.carried)

    @property
    def blocks(self) -> tuple[Block, ...]:
        """Lines of styled spans, tables and media, from top to bottom."""
        return lay_out(self.parts, [number for number, offer in enumerate(self.choices, 1) if offer.inline])

    @property
    def rolls(self) -> tuple[Roll, ...]:
        """The dice that fell in this turn."""
        return tuple(map(Roll._make, self._rolls))

    def __deepcopy__(self, memo: object) -> Scene:
        return self  # It never changes.

    def __repr__(self) -> str:
        return f"<Scene {self.station!r}: {self.text[:40]!r}, {len(self.choices)} choices>"


def _plain_text(parts: tuple[Part, ...]) -> str:
    """Plain texts need no layout, and a lone one has had its white space collapsed already."""
    if len(parts) == 1 and isinstance(only := parts[0], str):
        return only.strip()
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts):
        return collapse(" ".join(texts)).strip()
    return "\n".join([block.text for block in lay_out(parts, repeat(0)) if not isinstance(block, Medium)]).strip()
