"""A save that keeps up with a game: a snapshot that is written atomically, and a line appended for each turn."""

import os
from pathlib import Path

from questml.diagnostics import WriteError
from questml.engine.saves import Recorder
from questml.engine.saves_format import Save, journal_line, save_text
from questml.source import write_atomically
from questml.terminal.playthrough import Playthrough

# A new snapshot is written once the journal has this many more lines than the game has turns, as after much undoing.
_SPARE_LINES = 100


class Autosave:
    """No other process writes to its file, so it needs no lock. One that deletes it only causes a new snapshot."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._recorder: Recorder | None = None
        self._lines = 0
        self._can_append = False

    def update(self, game: Playthrough, *, whole: bool = False) -> None:
        """Raises WriteError, after which the file still holds an earlier turn."""
        if self._recorder is None or self._recorder.engine is not game.engine:
            self._recorder, self._can_append = Recorder(game.engine), False
        kept, turns = self._recorder.catch_up(game.snapshot()), self._recorder.turns
        appends = self._can_append and not whole and self._lines < len(turns) + _SPARE_LINES
        self._can_append = False  # Until the write is done: nothing may follow a line that was cut off.
        if appends and self._append(journal_line(kept, turns[kept:], game.seconds)):
            self._lines += 1
        else:
            write_atomically(self.path, save_text(Save(game.quest.title, game.seconds, turns)), replace=True)
            self._lines = 0
        self._can_append = True

    def _append(self, line: str) -> bool:
        try:
            with self.path.open("r+b") as file:
                file.seek(0, os.SEEK_END)
                file.write(line.encode())
        except FileNotFoundError:
            return False
        except OSError as error:
            raise WriteError(f'cannot write "{self.path}": {error.strerror}') from None
        return True
