"""Playing an older version of a quest beside it, and telling whether a player would see a difference."""

import difflib
from collections.abc import Iterable, Iterator, Sequence

from questml.diagnostics import TurnError
from questml.engine.position import Position
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.model.quest import About, Quest
from questml.walks.dice import FittingDice
from questml.walks.notation.appearance import appearance, look_alike, screen_lines
from questml.walks.witness import Move, Outcome, Turn, take_turn

_DIFF_LINES = 40


class Against:
    """The old version. With `ignore_text`, stations and the number of choices stand in for all that is shown."""

    def __init__(self, old: Quest, *, ignore_text: bool = False) -> None:
        self.old = old
        self.ignore_text = ignore_text
        self.engine = Engine.of(old, traced=True)
        # A draft that gains its first title page has changed nothing that was there.
        self._title_page = old.main.about != About()

    def follow(self, position: Position | None, move: Move | None, rolls: Sequence[int]) -> Outcome:
        """The old version's turn, with the results that the new one rolled. Without a move, its first."""
        return take_turn(self.engine, position, move, FittingDice(rolls))

    def follow_all(self, turns: Iterable[Turn]) -> Iterator[Outcome]:
        """What each turn of a game comes to in the old version. Past a difference, its moves may not be on offer."""
        position = None
        for turn in turns:
            yield (old := self.follow(position, turn.move, turn.rolls))
            position = old.position if isinstance(old, Scene) else None

    def difference(self, new: Outcome, old: Outcome) -> str | None:
        """What a player would notice first, as a message. Two turns that both fail do not differ."""
        if isinstance(new, TurnError):
            return None if isinstance(old, TurnError) else "this turn fails, and did not in the old version"
        if isinstance(old, TurnError):
            return "this turn failed in the old version, and no longer does"
        if new.rolls != old.rolls:
            return "the dice differ from the old version's"
        if self.ignore_text and new.station != old.station:
            return "the station differs from the old version's"
        if not self.ignore_text and new.text != old.text:
            return "the text differs from the old version's"
        if self._choices(new) != self._choices(old):
            return "the choices differ from the old version's"
        if self.ignore_text or look_alike(new, old, title_page=self._title_page):
            return None
        if (new.ending or "") != (old.ending or ""):
            return "the ending's title differs from the old version's"
        if self._title_page and new.quest.main.about != self.old.main.about and not new.position.last:
            return "the title page differs from the old version's"
        if screen_lines(new, set()) != screen_lines(old, set()):
            return "the screens differ from the old version's"
        return "the styles, links or media differ from the old version's"

    def diff(self, new: Outcome, old: Outcome) -> tuple[str, ...]:
        return diff_lines(self._lines(old), self._lines(new))

    def _choices(self, scene: Scene) -> list[object]:
        return [(offer.input, offer.op.kind, self.ignore_text or (offer.label, offer.hint)) for offer in scene.offers]

    def _lines(self, outcome: Outcome) -> list[str]:
        if isinstance(outcome, TurnError):
            return [failed_line(outcome)]
        dice = [f"(rolls a die from {roll.low} to {roll.high})" for roll in outcome.rolls]
        if not self.ignore_text:
            return [*dice, *appearance(outcome, title_page=self._title_page)]
        choices = [
            f"{number}. ({f'to {offer.target}' if offer.target else 'an option'}){' (typed)' * offer.input}"
            for number, offer in enumerate(outcome.choices, 1)
        ]
        return [*dice, f"(at {outcome.station})", *["(greyed)"] * len(outcome.disabled), *(choices or ["(the end)"])]


def failed_line(error: TurnError) -> str:
    return f"(fails: {error.message})"


def diff_lines(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    """The lines that went, after `- `, and those that came, after `+ `, with one that stayed on either side."""
    changes = list(difflib.unified_diff(old, new, n=1, lineterm=""))[3:]
    lines = ["  …" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in changes]
    return (*lines[:_DIFF_LINES], "  …") if len(lines) > _DIFF_LINES else tuple(lines)
