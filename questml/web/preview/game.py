"""The game in one open page, which outlasts edits."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from questml.analysis import survey
from questml.debugging.inspecting import Fact, report
from questml.debugging.playthrough import Playthrough, make_dice
from questml.diagnostics import Diagnostic, Location, MoveError, TurnError, brief
from questml.engine.scene import Scene
from questml.engine.snapshot import Snapshot
from questml.model.quest import Quest
from questml.model.steps import Station
from questml.web.preview.draft import Message, finding_data, line_data
from questml.web.preview.sentences import text_steps


class PreviewGame:
    """`history` may go on beyond `at`, the scene that is shown, until another move is made there.

    A save that is cut short may still be a quest. So the moves that it loses are kept, and tried at the next save.
    """

    def __init__(self) -> None:
        self.game: Playthrough | None = None
        self.history: list[Snapshot] = []
        self.at = 0
        self.note: Diagnostic | None = None
        self._wanted: Playthrough | None = None
        self._wanted_at = 0

    def play(self, quest: Quest, way: Mapping[str, Any] | None = None) -> None:
        """A new game. `way` has `moves` and `rolls` as `test --json` gives them, for which the clock stands still."""
        moves, rolls = (way["moves"], way["rolls"]) if way else ((), ())
        game, self.note = Playthrough(quest, traced=True, keeps_time=not moves), None
        has_begun = False
        try:
            game.begin(make_dice(None, rolls, run_out=False), {}, None)
            has_begun = True
            for number, _, typed in (move.partition(" ") for move in moves):
                _move(game, int(number), typed)
            if way and (screen := way.get("screen")):
                self.note = Diagnostic(f'Open the screen "{screen}" here.', severity="note")
        except (TurnError, MoveError) as error:
            self.note = error.diagnostics[0]
        if has_begun:
            self._keep(game)

    def follow(self, quest: Quest) -> None:
        """Make the same moves, with the same dice, in the quest as it is now."""
        if self._wanted is None:
            return self.play(quest)
        game = Playthrough(quest, traced=True, keeps_time=True)
        try:
            self.note = game.replay(self._wanted)
        except TurnError as error:
            self.game, self.note = None, error.diagnostics[0]
            return None
        self.game, self.history = game, game.snapshot().history()
        self._wanted = self._wanted if self.note else copy(game)
        self.at = min(self._wanted_at, len(self.history) - 1)
        game.restore(self.history[self.at])
        return None

    def choose(self, number: int, typed: str) -> None:
        if self.game:
            try:
                _move(self.game, number, typed)
            except (TurnError, MoveError) as error:
                self.note = error.diagnostics[0]
            else:
                self.note = None
                self._keep(self.game)

    def step_to(self, at: int) -> None:
        if self.game and 0 <= at < len(self.history):
            self.at = self._wanted_at = at
            self.note = None
            self.game.restore(self.history[at])

    def _keep(self, game: Playthrough) -> None:
        self.game, self._wanted, self.history = game, copy(game), game.snapshot().history()
        self.at = self._wanted_at = len(self.history) - 1

    def as_message(self) -> Message:
        """Without `turns` if the quest fails at its start."""
        message: Message = {"type": "game", "note": self.note and finding_data(self.note)}
        if self.game is None:
            return message
        scene = self.game.scene
        texts = [_line_fact(step.location) for step in text_steps(scene)]
        choices = [Fact(offer.label, location=offer.location) for offer in scene.choices]
        facts = report(self.game) | {"Choices": choices, "Text": texts}
        been = (name for each in self.history[: self.at + 1] for name in _stations_in(each.scene))
        return message | {
            "turns": [_turn_data(each) for each in self.history],
            "at": self.at,
            "been": list(dict.fromkeys(been)),
            "facts": {heading: [_fact_data(fact) for fact in each] for heading, each in facts.items() if each},
        }


def _move(game: Playthrough, number: int, typed: str) -> None:
    if typed:
        game.answer(number, typed)
    else:
        game.choose(number)


def _line_fact(at: Location) -> Fact:
    lines = (at.source.line(at.line + offset).strip() for offset in (0, 1))
    return Fact(brief(next((line for line in lines if not line.startswith("--")), "")), location=at)


def _stations_in(scene: Scene) -> list[str]:
    found = survey(scene.quest)
    return [*(str(found.station(node).place) for node, _ in scene.trace if isinstance(node, Station)), scene.station]


def _turn_data(snapshot: Snapshot) -> Message:
    scene = snapshot.scene
    move = {"number": snapshot.number, "typed": snapshot.typed, "label": snapshot.label}
    return {**move, "rolls": scene.rolls, "moment": scene.moment, "station": scene.station}


def _fact_data(fact: Fact) -> Message:
    return {"text": fact.text, "remark": fact.remark, "changed": fact.changed, **line_data(fact.location)}
