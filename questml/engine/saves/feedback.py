"""A tester's file (docs/reference/saves.md): a save that also holds each turn ever played, and notes on them."""

import json
from typing import Any, NamedTuple

from questml.diagnostics import ReadError
from questml.engine.clock import stopped_clock
from questml.engine.saves.restoring import Restorer
from questml.engine.saves_format import NewerSaveError, Save, Turn, check_turns, read_save
from questml.engine.snapshot import Arrival
from questml.engine.turn import Engine
from questml.model.quest import Place

VERSION = 1


class LoggedTurn(NamedTuple):
    """`after` is the index of the turn that it went on from, or -1 at a game's start."""

    after: int
    turn: Turn


class TesterNote(NamedTuple):
    """`number` counts from 1, and `at` is the index of its turn in the log."""

    number: int
    at: int
    place: Place
    text: str


class Feedback(NamedTuple):
    """`at` is where the `save` stands in the `log`. A plain save has its own turns there, and no `tester`."""

    save: Save
    log: list[LoggedTurn]
    at: int
    tester: str | None
    notes: list[TesterNote]

    @staticmethod
    def of(save: Save) -> "Feedback":
        log = [LoggedTurn(index - 1, turn) for index, turn in enumerate(save.turns)]
        return Feedback(save, log, len(log) - 1, None, [])

    @property
    def game_ends(self) -> list[int]:
        """The last turn of each game. A restart begins another, and so does a new move after an undo or a load."""
        return [*(index - 1 for index, each in enumerate(self.log) if each.after != index - 1), len(self.log) - 1]

    @property
    def way(self) -> list[int]:
        """The turns that lead to `at`, from the first."""
        way = [self.at]
        while (after := self.log[way[-1]].after) >= 0:
            way.append(after)
        return way[::-1]

    def saved_at(self, index: int) -> "Feedback":
        moved = self._replace(at=index)
        return moved._replace(save=self.save._replace(turns=[self.log[each].turn for each in moved.way]))

    def restored(self, engine: Engine) -> list[Arrival | None]:
        """Each turn of the log as the quest shows it now, if it still plays. None of them is played twice."""
        branchings = {each.after for index, each in enumerate(self.log) if each.after != index - 1}
        waiting: dict[int, Restorer] = {}
        arrivals = []
        for index, (after, turn) in enumerate(self.log):
            if after < 0:
                restorer = Restorer(self.save._replace(turns=[turn]), engine, stopped_clock)
            else:
                restorer = restorer if after == index - 1 else waiting[after].copy()
                restorer.add(turn)
            if index in branchings:
                waiting[index] = restorer.copy()
            arrivals.append(None if restorer.lost else restorer.now)
        return arrivals


def read_feedback(text: str, name: str) -> Feedback:
    """From a tester's file or any other save. Raises ReadError."""
    save = read_save(text, name)
    beta = json.JSONDecoder().raw_decode(text.lstrip("\ufeff \t\r\n"))[0].get("beta")
    if beta is None:
        return Feedback.of(save)
    if isinstance(beta, dict) and type(beta.get("version")) is int and beta["version"] > VERSION:
        raise NewerSaveError(f"{name} has version {beta['version']} of a tester's file; update questml to read it")
    try:
        return _checked(beta, save)
    except ValueError as fault:
        raise ReadError(f"{name} is damaged: {fault}; ask the tester to download it again") from None


def _checked(beta: Any, save: Save) -> Feedback:
    import msgspec

    class Entry(msgspec.Struct):
        after: int
        turn: Any
        station: tuple[str, str] | None = None
        note: str = ""
        fault: str = ""

    class Whole(msgspec.Struct):
        version: int
        at: int
        log: list[Entry]
        tester: str = ""

    whole = msgspec.convert(beta, Whole)
    check_turns([each.turn for each in whole.log])
    if not (0 <= whole.at < len(whole.log) and all(-1 <= each.after < at for at, each in enumerate(whole.log))):
        raise ValueError("a turn of its log is missing")
    notes: list[TesterNote] = []
    for index, entry in enumerate(whole.log):
        for text in filter(str.strip, (entry.note, entry.fault and f"A move failed here: {entry.fault}")):
            notes.append(TesterNote(len(notes) + 1, index, Place(*(entry.station or entry.turn["to"])), text))
    log = [LoggedTurn(each.after, each.turn) for each in whole.log]
    return Feedback(save, log, whole.at, " ".join(whole.tester.split()), notes)
