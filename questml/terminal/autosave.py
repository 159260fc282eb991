"""A save that keeps up with a game: a snapshot that is written atomically, and a line appended for each turn."""

from pathlib import Path

from questml.debugging.playthrough import Playthrough
from questml.engine.saves import Recorder
from questml.engine.saves_format import Save, journal_line, save_text, version_for
from questml.files.source import write_atomically
from questml.terminal.files import Stamp, append, stamp

# A new snapshot is written once the journal has this many more lines than the game has turns, as after much undoing.
_SPARE_LINES = 100


class Autosave:
    """It appends only to a file that is as it left it, and writes any other anew. So it needs no lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._recorder: Recorder | None = None
        self._lines = self._version = 0
        self._left_as: Stamp = None  # None while it may not be appended to.

    def update(self, game: Playthrough, *, whole: bool = False) -> None:
        """Raises WriteError, after which the file still holds an earlier turn."""
        if self._recorder is None or self._recorder.engine is not game.engine:
            self._recorder, self._left_as = Recorder(game.engine), None
        kept, turns = self._recorder.catch_up(game.snapshot()), self._recorder.turns
        is_ours = self._left_as is not None and self._left_as == stamp(self.path)
        self._left_as = None  # Until the write is done: nothing may follow a line that was cut off.
        fits = version_for(turns[kept:]) <= self._version
        if is_ours and fits and not whole and self._lines < len(turns) + _SPARE_LINES:
            append(self.path, journal_line(kept, turns[kept:], game.seconds))
            self._lines += 1
        else:
            write_atomically(self.path, save_text(Save(game.quest.original.title, game.seconds, turns)), replace=True)
            self._lines, self._version = 0, version_for(turns)
        self._left_as = stamp(self.path)
