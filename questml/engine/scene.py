"""What a turn shows: a tree of parts, and the choices on offer."""

from __future__ import annotations

from collections.abc import Sequence

from questml.engine.clock import Moment
from questml.engine.dice import Roll
from questml.engine.layout import Block, lay_out, plain_text
from questml.engine.offer import Offer
from questml.engine.parts import Part, shown_parts, tags_in
from questml.engine.plain_parts import joined_plainly
from questml.engine.position import Position, Situation
from questml.engine.run import Event, Run


class Scene(Situation):
    """The outcome of a turn. Its text and its position are made only when asked for, as a game keeps every scene.

    `offers` has the greyed ones among the `choices`. `menu` is the index of the WaitOp, if the visit waits at a menu.
    `original_ending` is the `ending` in the source's language.
    """

    __slots__ = (
        "_parts",
        "_position",
        "_rolls",
        "calls",
        "choices",
        "ending",
        "menu",
        "moment",
        "offers",
        "original_ending",
        "quest",
        "trace",
    )

    def __init__(self, run: Run) -> None:
        super().__init__(run.place, run.last, run.recent, run.older, run.carried)
        self.quest = run.program.quest
        self.calls = run.calls
        self.menu = run.menu
        self.ending = self.original_ending = run.ending
        if run.ending and self.quest.translation:
            from questml.engine.translating.passages import translated_ending

            self.ending = translated_ending(run, run.ending)
        self.offers = self.choices = tuple(run.offers) if run.ending is None else ()
        if run.has_inactive_offers:
            self.choices = tuple([offer for offer in self.offers if offer.op.kind == "plain"])
            self.offers = tuple([offer for offer in self.offers if offer.op.kind != "fallback"])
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
    def disabled(self) -> tuple[Offer, ...]:
        """The greyed choices, which have no number."""
        return tuple([offer for offer in self.offers if offer.op.kind == "greyed"])

    @property
    def text(self) -> str:
        """Plain text: not wrapped, without media."""
        return joined_plainly(self._parts) or plain_text(self._parts)

    @property
    def tags(self) -> tuple[str, ...]:
        """Notes in the text for the program that shows it. Players do not see them."""
        return tuple(tags_in(self._parts))

    @property
    def parts(self) -> tuple[Part, ...]:
        if not self.quest.translation:
            return shown_parts(self._parts, self.carried)
        described = (each._replace(text=self.quest.shown_name("image", each.text)) for each in self.carried)
        return shown_parts(self._parts, tuple(described))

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
