"""The game in one open page, which outlasts edits."""

from collections import deque
from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from questml.analysis import survey
from questml.core.stable_names import written_words
from questml.debugging.inspecting import Fact, report
from questml.debugging.playthrough import Playthrough
from questml.diagnostics import Diagnostic, MoveError, TurnError, brief
from questml.engine.dice import SeededDice
from questml.engine.game import fresh_seed
from questml.engine.scene import Scene
from questml.engine.snapshot import Snapshot
from questml.model.quest import Quest
from questml.model.steps import Station
from questml.walks.witness import Move, Witness
from questml.web.preview.draft import Message, finding_data, line_data
from questml.web.preview.lines import shown_lines, text_steps


class _GivenFirstDice:
    """The results in `given` come first, as long as they fit. Unlike the others, each comes only once."""

    def __init__(self) -> None:
        self.state = SeededDice(fresh_seed()).state
        self.given = deque[int]()

    def roll(self, low: int, high: int) -> int:
        seeded = SeededDice(self.state)
        result, self.state = seeded.roll(low, high), seeded.state
        return self.given.popleft() if self.given and low <= self.given[0] <= high else result


class _FailedMove(NamedTuple):
    label: str
    typed: str
    rolls: tuple[int, ...]


class PreviewGame:
    """`history` may go on beyond `at`, the scene that is shown, until another move is made there.

    A save that is cut short may still be a quest. So the moves that it loses are kept, and tried at the next save.
    So is a move that has failed.
    """

    def __init__(self) -> None:
        self.game: Playthrough | None = None
        self.history: list[Snapshot] = []
        self.at = 0
        self.note: Diagnostic | None = None
        self._dice = _GivenFirstDice()
        self._wanted: Playthrough | None = None
        self._wanted_at = 0
        self._failed: _FailedMove | None = None
        self._way = Witness()

    def play(self, quest: Quest, way: Witness) -> None:
        """A new game. Along a way that a search has found, the clock stands still, as it did there."""
        game = Playthrough(quest, traced=True, keeps_time=not way.moves)
        self._dice, self._way, self._failed, self.note = _GivenFirstDice(), way, None, None
        self._dice.given += way.rolls
        try:
            game.begin(self._dice, {}, None)
        except TurnError as error:
            self.game, self._wanted, self.note = None, None, error.diagnostics[0]
            return
        if all(self._try(game, move) for move in way.moves) and way.screen:
            self.note = Diagnostic(f'Open the screen "{way.screen}" here.', severity="note")
        self._dice.given.clear()
        self._keep(game)

    def follow(self, quest: Quest) -> None:
        """Make the same moves, with the same dice, in the quest as it is now."""
        if self._wanted is None:
            self.play(quest, self._way)
            return
        game = Playthrough(quest, traced=True, keeps_time=True)
        try:
            self.note = game.replay(self._wanted)
        except TurnError as error:
            self.game, self.note = None, error.diagnostics[0]
            return
        self.game, self.history = game, game.snapshot().history()
        self._wanted = self._wanted if self.note else copy(game)
        self.at = min(self._wanted_at, len(self.history) - 1)
        game.restore(self.history[self.at])
        labels = [offer.label for offer in game.scene.choices]
        if self._failed and self.at == self._wanted_at and self._failed.label in labels:
            self.choose(Move(labels.index(self._failed.label) + 1, self._failed.typed))

    def choose(self, move: Move) -> None:
        """The move that was made here before leads where it did, and the moves after it stay."""
        if self.game is None:
            return
        if [Move(each.number, each.typed) for each in self.history[self.at + 1 :][:1]] == [move]:
            self.step_to(self.at + 1)
            return
        if self._failed and self._failed.label == _label(self.game.scene, move):
            self._dice.given += self._failed.rolls
        if self._try(self.game, move):
            self._keep(self.game)
        self._dice.given.clear()

    def step_to(self, at: int) -> None:
        if self.game and 0 <= at < len(self.history):
            self.at = self._wanted_at = at
            self.note = self._failed = None
            self.game.restore(self.history[at])

    def _try(self, game: Playthrough, move: Move) -> bool:
        rolls = tuple(self._dice.given)
        try:
            if move.typed:
                game.answer(*move)
            else:
                game.choose(move.number)
        except (TurnError, MoveError) as error:
            self.note, self._failed = error.diagnostics[0], _FailedMove(_label(game.scene, move), move.typed, rolls)
            self._wanted_at = self.at
            return False
        self.note = self._failed = None
        return True

    def _keep(self, game: Playthrough) -> None:
        self.game, self._wanted, self.history = game, copy(game), game.snapshot().history()
        self.at = self._wanted_at = len(self.history) - 1

    def as_message(self) -> Message:
        """Without `turns` if the quest fails at its start."""
        message: Message = {"type": "game", "note": self.note and finding_data(self.note)}
        if self.game is None:
            return message
        scene = self.game.scene
        choices = [Fact(offer.label, location=offer.location) for offer in scene.choices]
        texts = [Fact(brief(written_words(each.content)), location=each.location) for each in text_steps(scene)]
        facts = report(self.game) | {"Choices": choices, "Text": [each for each in texts if each.text.strip()]}
        return message | {
            "turns": [_turn_data(each) for each in self.history],
            "at": self.at,
            "failed": self._failed and self._failed.label,
            "been": _stations_in(each.scene for each in self.history[: self.at + 1]),
            "shown": [line_data(each) for each in shown_lines(scene)],
            "facts": {heading: [_fact_data(fact) for fact in each] for heading, each in facts.items() if each},
        }


def _label(scene: Scene, move: Move) -> str:
    return scene.choices[move.number - 1].label if 0 < move.number <= len(scene.choices) else ""


def _stations_in(scenes: Iterable[Scene]) -> list[str]:
    """Also those that play only passed through."""
    names: dict[str, None] = {}
    for scene in scenes:
        ran = (survey(scene.quest.original).station(node) for node, _ in scene.trace if isinstance(node, Station))
        names |= dict.fromkeys([*(str(each.place) for each in ran), scene.station])
    return list(names)


def _turn_data(snapshot: Snapshot) -> Message:
    scene = snapshot.scene
    move = {"number": snapshot.number, "typed": snapshot.typed, "label": snapshot.label}
    return {**move, "rolls": scene.rolls, "moment": scene.moment, "station": scene.station}


def _fact_data(fact: Fact) -> Message:
    remark = f"{fact.remark}; {fact.values}" if fact.values else fact.remark
    return {"text": fact.text, "remark": remark, "changed": fact.changed, **line_data(fact.location)}
