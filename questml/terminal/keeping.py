"""What a sitting leaves on disk: its autosave, the endings and achievements found, a transcript and a walk."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from questml.core.program import Program
from questml.debugging.playthrough import Playthrough
from questml.diagnostics import Diagnostic, WriteError, printable
from questml.engine.saves.feedback import Feedback
from questml.engine.snapshot import Snapshot
from questml.expressions.values import is_true, name_key
from questml.files.names import WALK, stem_of
from questml.files.source import write_atomically
from questml.model.quest import Quest
from questml.terminal.autosave import Autosave
from questml.terminal.files import append, stamp
from questml.terminal.lines import title_text
from questml.terminal.loaded_games import transcript_passages
from questml.terminal.narration import endings_text, scene_text
from questml.terminal.storage import Find, SaveFolder, Slot, saves_home


class Keeper:
    """With `automatic`, games, endings and achievements are kept in the quest's save folder.

    A `save_path` takes the games instead. A write that fails is a warning and never stops the game.
    """

    def __init__(
        self,
        quest_file: Path | None = None,
        *,
        automatic: bool = False,
        save_path: Path | None = None,
        transcript_path: Path | None = None,
        walk_path: Path | None = None,
    ) -> None:
        self.quest_file = quest_file
        self.automatic = automatic
        self.save_path = save_path
        self.transcript_path = transcript_path
        self.walk_path = walk_path
        self.endings_line = ""
        self._autosave = Autosave(save_path) if save_path else None
        self._game: Playthrough | None = None  # The one that the autosave is to hold.
        self._is_saved = False
        self._is_tidy = False
        self._superseded: Slot | None = None
        self._found: dict[Find, set[str]] = {"ending": set(), "achievement": set()}
        self._transcript_begun = False
        self.loaded: Feedback | None = None  # What the transcript is to catch up with.
        self.walk_notes: dict[Snapshot, list[str]] = {}

    @property
    def folder(self) -> SaveFolder:
        if self.quest_file is None:
            raise WriteError("this quest was not read from a file, so it has no saves")
        return SaveFolder(self.quest_file)

    @property
    def offers_to_continue(self) -> bool:
        return self.automatic and not self.walk_path

    @property
    def can_be_continued(self) -> bool:
        """Whether the next start will offer a game of this sitting that has not ended."""
        game = self._game
        return bool(self._is_saved and not self.save_path and game and game.can_undo and not game.scene.ended)

    def turn_to_new_game(self, superseded: Slot | None) -> None:
        """The game so far keeps its autosave, so a restart or a load loses nothing.

        `superseded` is the autosave that the new game goes on from.
        """
        if not self.save_path:
            self._autosave = self._game = None
            self._superseded, self._is_tidy = superseded, False

    def update(self, game: Playthrough, what: str, *, worth_saving: bool) -> list[Diagnostic]:
        warnings = []
        if self._saves(worth_saving):
            warnings += _warned("this turn is not saved", lambda: self._save(game))
        if self.transcript_path:
            warnings += _warned("the transcript lacks this turn", lambda: self._transcribe(game, what))
        if game.scene.ended:
            name = game.scene.original_ending or game.scene.station
            warnings += _warned("this ending is not remembered", lambda: self._count_ending(name))
        return warnings

    def close(self, game: Playthrough) -> list[Diagnostic]:
        """Write the walk, and fold the journal into its snapshot. Raises WriteError for a file that was asked for."""
        try:
            if self.walk_path:
                from questml.walks.walk_format import as_line, walk_of_game, write_walk

                walk = walk_of_game(game.snapshot())
                for entry, moment in zip(walk, game.snapshot().history(), strict=True):
                    entry.comments += map(as_line, self.walk_notes.get(moment, ()))
                _keep_walk(self.walk_path, write_walk(walk))
        finally:
            warnings = self._fold_journal()
        return warnings

    def _fold_journal(self) -> list[Diagnostic]:
        was_saved = self._is_saved
        try:
            if self._game:
                self._save(self._game, whole=True)
        except WriteError as error:
            self._is_saved = was_saved  # Then the journal still has all of it.
            if not was_saved and self.save_path:
                raise
            if not was_saved:
                return [Diagnostic(f"the game is not saved: {error.message}", severity="warning")]
        return []

    def _saves(self, worth_saving: bool) -> bool:
        """A game that is not worth saving replaces no save, but a file that was asked for is always made."""
        if self.save_path:
            return worth_saving or not stamp(self.save_path)
        return worth_saving and self.automatic

    def _save(self, game: Playthrough, *, whole: bool = False) -> None:
        self._game, self._is_saved = game, False
        self._autosave = self._autosave or Autosave(self.folder.new_autosave())
        self._autosave.update(game, whole=whole)
        self._is_saved = True
        if not self._is_tidy and not self.save_path:
            self.folder.tidy(self._superseded)
            self._is_tidy = True

    def _transcribe(self, game: Playthrough, what: str) -> None:
        assert self.transcript_path
        passages, now = [f"> {what}" if what else title_text(game.quest)], scene_text(game.snapshot())
        if loaded := self.loaded:
            self.loaded = None
            passages += transcript_passages(loaded, game.engine)
            if now != next(each for each in reversed(passages) if not each.startswith("# Note ")):
                passages += ["=== Play goes on from here ===", now]
        else:
            passages.append(now)
        text = printable("".join(f"{each}\n\n" for each in passages))
        if self._transcript_begun and stamp(self.transcript_path):
            append(self.transcript_path, text)
        else:
            write_atomically(self.transcript_path, text, replace=True)
            self._transcript_begun = True

    def found(self, kind: Find) -> set[str]:
        """In this sitting and, if that is kept, in earlier ones."""
        return self._found[kind] | (self.folder.found(kind) if self.automatic else set())

    def achievements(self, quest: Quest) -> dict[str, str]:
        """The texts of those that were ever earned, also under a former name, by the keys of their states."""
        found = self.found("achievement")
        declared = Program.of(quest).declared.items()
        return {
            key: quest.shown_name("achievement", each.achievement)
            for key, each in declared
            if each.achievement and found & {key, *map(name_key, each.was)}
        }

    def record_achievements(self, game: Playthrough, *, announce: bool) -> list[Diagnostic]:
        notices = []
        for key, declaration in game.engine.program.declared.items():
            is_news = declaration.achievement and key not in self._found["achievement"]
            if is_news and is_true(game.scene.position.get(key)):
                if key not in self.achievements(game.quest):
                    if announce:
                        text = game.quest.shown_name("achievement", declaration.achievement)
                        notices.append(Diagnostic(f"achievement: {text}", severity="note"))
                    notices += _warned("this achievement is not remembered", partial(self._add, "achievement", key))
                self._found["achievement"].add(key)
        return notices

    def _count_ending(self, name: str) -> None:
        found = self.found("ending")
        self.endings_line = endings_text(len(found | {name}), name not in found)
        if name not in found:
            self._add("ending", name)

    def _add(self, kind: Find, name: str) -> None:
        self._found[kind].add(name)
        if self.automatic:
            self.folder.add_found(kind, name)


def _keep_walk(path: Path, text: str) -> None:
    """A game cannot be played again from memory, so a walk that cannot go to its file goes to another."""
    try:
        write_atomically(path, text, replace=True)
    except WriteError as error:
        name = f"{stem_of(path)}-{os.urandom(3).hex()}{WALK}"
        for spare in (path.with_name(name), saves_home() / name):
            try:
                write_atomically(spare, text, replace=False)
            except WriteError:
                continue
            raise WriteError(f'{error.message}; the walk is in "{spare}" instead') from None
        raise WriteError(f"{error.message}; copy the walk from here:\n{text}") from None


def _warned(consequence: str, write: Callable[[], None]) -> list[Diagnostic]:
    try:
        write()
    except WriteError as error:
        return [Diagnostic(f"{consequence}: {error.message}", severity="warning")]
    return []
