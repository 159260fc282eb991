"""One sitting at a quest: the game, and all that follows each change of it. Every player drives one."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from questml.debugging import inspecting
from questml.debugging.playthrough import Playthrough, make_dice
from questml.diagnostics import Diagnostic, Location, MoveError, QuestError, ReadError, WriteError, counted
from questml.engine.dice import Dice
from questml.engine.position import Memory, Position
from questml.engine.saves.feedback import Feedback, read_feedback
from questml.engine.snapshot import Snapshot
from questml.files.folders import is_same_file
from questml.files.source import read_text
from questml.loading import load
from questml.model.quest import Quest
from questml.model.screens import linked_chapters
from questml.terminal.keeping import Keeper
from questml.terminal.lines import make_move
from questml.terminal.loaded_games import chosen_from, contents, notes_by_turn, replayed
from questml.terminal.narration import VALUE, how_reached
from questml.terminal.storage import Slot
from questml.terminal.watching import Watcher


@dataclass(frozen=True)
class Settings:
    """How games begin. With `rolls_run_out`, a die beyond the given `rolls` is an error instead of random."""

    seed: int | None = None
    rolls: Sequence[int] | None = None
    rolls_run_out: bool = False
    start: str | None = None
    assignments: Sequence[str] = ()
    debug: bool = False
    announces: bool = True  # Achievements.


class Session:
    """Its actions raise QuestError and then have changed nothing; `attempt` makes a notice of that.

    `listeners` are told of each change, in the words of the move or command that made it.
    """

    def __init__(
        self, quest: Quest, settings: Settings, keeper: Keeper | None = None, watcher: Watcher | None = None
    ) -> None:
        self.settings = settings
        self.keeper = keeper or Keeper()
        self.watcher = watcher
        self.listeners: list[Callable[[str], None]] = []
        self.notices: list[Diagnostic] = []
        self.file_faults: Sequence[Diagnostic] = ()  # They stand until the file is mended.
        self.begun = False
        self.game = self._blank_game(quest)
        self._before_edits: Playthrough | None = None  # Kept until the next move, so a mended slip costs no moves.

    @property
    def quest(self) -> Quest:
        return self.game.quest

    @property
    def can_debug(self) -> bool:
        return self.settings.debug or self.quest.main.debug

    def attempt(self, action: Callable[..., object], *arguments: Any) -> bool:
        try:
            action(*arguments)
        except QuestError as error:
            self.notices += error.diagnostics
            if self.watcher:
                self.watcher.add_file_of(error.location)
            return False
        return True

    def note(self, message: str, code: str = "note") -> None:
        self.notices.append(Diagnostic(message, severity="note", code=code))

    def take_notices(self) -> list[Diagnostic]:
        notices, self.notices = self.notices, []
        return notices

    def begin(self) -> None:
        """A new game, in place of any other."""
        game = self._blank_game(self.quest)
        game.begin(self._dice(), self._values(game.engine.beginning), self.settings.start)
        self._switch_to(game, "restart", worth_saving=self.keeper.save_path is not None)

    def move(self, number: int, typed: str = "") -> None:
        make_move(self.game, number, typed)
        self._changed(how_reached(self.game.snapshot()))

    def undo(self) -> None:
        self.game.undo()
        self._changed("undo")

    def save(self, name: str) -> None:
        self.keeper.folder.write(name, self.game.save())
        self.note(f'saved as "{name}"')

    def record(self) -> dict[str, list[str]]:
        """What earlier games have found, by heading, for the title page."""
        earned = self.keeper.achievements(self.quest)
        total = sum(bool(each.achievement) for each in self.game.engine.program.declared.values())
        endings = (self.quest.shown_name("ending", each) for each in self.keeper.found("ending"))
        lists = {
            f"Achievements, {len(earned)} of {total}": list(earned.values()),
            "Endings found": sorted(endings, key=str.casefold),
        }
        return {heading: names for heading, names in lists.items() if names}

    def latest_autosave(self) -> tuple[Slot, str] | None:
        """The one to offer, and what to say of it. Damaged ones are set aside on the way, with a notice."""
        for slot in self.keeper.folder.slots() if self.keeper.offers_to_continue else ():
            try:
                if not slot.name:
                    moves = len(self.keeper.folder.read(slot).turns) - 1
                    return (slot, f"{counted(moves, 'move')}, {slot.when}") if moves else None
            except ReadError as error:
                self.notices.append(Diagnostic(error.message, severity="warning"))
        return None

    def load(self, slot: Slot) -> None:
        self._resume(Feedback.of(self.keeper.folder.read(slot)), None if slot.name else slot)

    def load_named(self, name: str) -> None:
        """The save with this name or, if there is none, the file."""
        try:
            slot = self.keeper.folder.named(name)
        except ReadError:
            if not (os.path.isfile(name) or name.endswith(".json")):  # noqa: PTH113 (Path raises for a long name)
                raise
            self.load_file(Path(name))
        else:
            self.load(slot)

    def load_file(self, path: Path, *, game: int | None = None, note: int | None = None) -> None:
        """From a tester's file, an earlier `game` can be had, or the scene of a `note`."""
        feedback = chosen_from(read_feedback(read_text(path), f'"{path}"'), f'"{path}"', game=game, note=note)
        if feedback.tester is not None and self.keeper.save_path and is_same_file(path, self.keeper.save_path):
            raise WriteError(f'saving into "{path}" would lose the tester\'s notes; give --save-to another file')
        self._resume(feedback)
        for text in notes_by_turn(feedback)[feedback.at]:
            self.note(text)
        if not (game or note) and (more := contents(feedback)):
            self.note(more)

    def evaluate(self, expression: str) -> None:
        self.note(inspecting.evaluate(expression, self.quest, self.game.scene.position), VALUE)

    def assign(self, assignment: str) -> None:
        self._refuse_while_recording()
        self.game.set_values(inspecting.assignment(assignment, self.quest, self.game.scene.position))
        self._changed(how_reached(self.game.snapshot()))

    def go_to(self, station: str) -> None:
        self._refuse_while_recording()
        self.game.go_to(self.game.find(station))
        self._changed(how_reached(self.game.snapshot()))

    def reload(self) -> None:
        """Read the quest anew and make the same moves in it. While it cannot be played, the old one goes on."""
        assert self.watcher
        old = self._before_edits or self.game
        try:
            quest = load(self.quest.main.source.name)
            if translation := self.quest.translation:
                from questml.translating.opening import in_language

                quest = in_language(quest, translation.language.tag)
            game = self._blank_game(quest)
            stop = game.replay(old)
        except QuestError as error:
            self.file_faults, self.notices = error.diagnostics, []
            self.watcher.add_file_of(error.location)
            return
        self.game, self.file_faults = game, ()
        self.notices = [stop or Diagnostic("reloaded", severity="note")]
        self.watcher.add_file_of(self.notices[0].location)
        self._watch_files_of(game.snapshot().history())
        # Moves that could not be replayed stay in the autosave, for when the slip is mended.
        self._changed("reload", worth_saving=stop is None and game.can_undo)
        self._before_edits = old

    def _resume(self, feedback: Feedback, autosave: Slot | None = None) -> None:
        game, settings, save = self._blank_game(self.quest), self.settings, feedback.save
        first = not self.begun  # What the command line asks for applies to a save that it names.
        note = game.resume(save, self._dice() if first and settings.rolls is not None else None)
        if first and settings.assignments:
            game.set_values(self._values(game.scene.position))
        if first and settings.start:
            game.go_to(game.find(settings.start))
        if self.keeper.walk_path:
            now, self.keeper.walk_notes, warning = replayed(feedback, game.engine)
            now.dice, note = game.snapshot().dice, warning or None
            game.restore(now)
        self.keeper.loaded = feedback
        self.notices += self.keeper.record_achievements(game, announce=False)
        # A game that had to go back stays as it was saved, in case its station returns.
        self._switch_to(game, "load", worth_saving=note is None, superseded=None if note else autosave)
        if save.cut_off:
            self.notices.append(Diagnostic("the last move was cut off while it was being saved", severity="warning"))
        if note:
            self.notices.append(Diagnostic(note, severity="warning"))

    def _blank_game(self, quest: Quest) -> Playthrough:
        traced = self.settings.debug or quest.main.debug or self.watcher is not None
        return Playthrough(quest, traced=traced, keeps_time=self.settings.rolls is None)

    def _dice(self) -> Dice:
        return make_dice(self.settings.seed, self.settings.rolls, run_out=self.settings.rolls_run_out)

    def _values(self, position: Position) -> Memory:
        values: Memory = {}
        for assignment in self.settings.assignments:
            values |= inspecting.assignment(assignment, self.quest, position)
        return values

    def _refuse_while_recording(self) -> None:
        if self.keeper.walk_path:
            raise MoveError("a walk is being recorded, which can hold only moves from the start")

    def _switch_to(self, game: Playthrough, what: str, *, worth_saving: bool, superseded: Slot | None = None) -> None:
        self.keeper.turn_to_new_game(superseded)
        self.game, what, self.begun = game, what if self.begun else "", True
        self._watch_files_of(game.snapshot().history())
        self._changed(what, worth_saving=worth_saving)

    def _watch_files_of(self, snapshots: Iterable[Snapshot]) -> None:
        if self.watcher:
            self.watcher.add_file_of(*map(Location, self.quest.main.source.included))
            self.watcher.add_file_of(Location(own.file) if (own := self.quest.translation) else None)
            # The search for screens reads them all, and an edit after that must not be missed.
            self.watcher.add_file_of(
                *(Location(each.source) for each in linked_chapters(self.quest, self.game.chapter))
            )
            self.watcher.add_file_of(*(event.node.location for each in snapshots for event in each.scene.trace))

    def _changed(self, what: str, *, worth_saving: bool = True) -> None:
        self._before_edits = None
        self._watch_files_of([self.game.snapshot()])
        self.notices += self.keeper.update(self.game, what, worth_saving=worth_saving)
        self.notices += self.keeper.record_achievements(self.game, announce=self.settings.announces)
        for listener in self.listeners:
            listener(what)
