"""A quest's folder in the user's data folder: autosaves, named saves, and the endings and achievements found."""

import hashlib
import os
import re
import time
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote

from questml.diagnostics import ReadError, WriteError, did_you_mean
from questml.engine.saves_format import NewerSaveError, Save, read_save
from questml.files.folders import as_on_disk, bundled
from questml.files.source import read_text, write_atomically

_AUTOSAVES_KEPT = 10
_LONGEST_NAME = 50
_ABANDONED_AFTER_SECONDS = 3600

Find = Literal["ending", "achievement"]


class Slot(NamedTuple):
    """A save's file. An autosave has no name."""

    path: Path
    modified: float
    name: str

    @property
    def when(self) -> str:
        moment = datetime.fromtimestamp(self.modified)
        day = {0: "today", 1: "yesterday"}.get((date.today() - moment.date()).days, f"{moment:%Y-%m-%d}")
        return f"{day} {moment:%H:%M}"


def saves_home() -> Path:
    if chosen := os.environ.get("QUESTML_SAVES"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("questml", appauthor=False) / "saves"


def folder_name(quest_file: Path) -> str:
    """From the path without its extension, so that edits and conversions keep it, as does reinstalling questml."""
    identity = quest_file.resolve().with_suffix("")
    with suppress(ValueError):
        identity = identity.relative_to(bundled("quests").resolve())
    digest = hashlib.sha256(os.fsencode(os.path.normcase(identity))).hexdigest()[:10]
    return f"{re.sub('[^A-Za-z0-9_-]+', '-', identity.name)[:40]}-{digest}"


class SaveFolder:
    def __init__(self, quest_file: Path) -> None:
        self.path = saves_home() / folder_name(as_on_disk(quest_file))
        # Saves may also lie under the path as it was typed, where the file system ignores case.
        self._folders = {self.path, saves_home() / folder_name(quest_file)}

    def slots(self) -> list[Slot]:
        """The newest first."""
        found = []
        for path in self._files("*.json"):
            kind, _, name = path.stem.partition("-")
            with suppress(OSError):
                if kind in ("auto", "named"):
                    found.append(Slot(path, path.stat().st_mtime, unquote(name) if kind == "named" else ""))
        return sorted(found, key=lambda slot: slot.modified, reverse=True)

    def named(self, name: str) -> Slot:
        slots = {slot.name: slot for slot in self.slots() if slot.name}
        for known, slot in slots.items():
            if known.casefold() == name.casefold():
                return slot
        raise ReadError(f'there is no save called "{name[:_LONGEST_NAME]}"{did_you_mean(name, slots)}')

    def read(self, slot: Slot) -> Save:
        """Raises ReadError. A damaged save is first renamed, so that nothing overwrites it."""
        text = read_text(slot.path)
        try:
            return read_save(text, f'the save "{slot.name}"' if slot.name else f"the autosave of {slot.when}")
        except NewerSaveError:
            raise
        except ReadError as error:
            aside = slot.path.with_name(f"{slot.path.name}.damaged-{os.urandom(3).hex()}")
            try:
                slot.path.rename(aside)
            except OSError:
                raise error from None
            raise ReadError(f'{error.message}; it has been set aside as "{aside}"') from None

    def write(self, name: str, text: str) -> None:
        """Replaces a save of that name, unless that one cannot be read."""
        if not 0 < len(name) <= _LONGEST_NAME:
            raise WriteError(f"give the save a name of 1 to {_LONGEST_NAME} characters")
        spelt = re.sub(r'[\x00-\x1f%/\\:*?"<>|]', lambda found: f"%{ord(found[0]):02X}", name)
        path = self.path / f"named-{spelt}.json"
        for slot in self.slots():
            if slot.name.casefold() == name.casefold():
                path = slot.path
                try:
                    self.read(slot)
                except ReadError as error:
                    if path.exists():
                        raise WriteError(f"{error.message}; save under another name") from None
        try:
            write_atomically(path, text, replace=True)
        except UnicodeError:
            raise WriteError("this system cannot name a file so; give a name of plain letters") from None

    def new_autosave(self) -> Path:
        """Each game has a file of its own, so two players at once cannot disturb each other."""
        return self.path / f"auto-{os.urandom(6).hex()}.json"

    def tidy(self, superseded: Slot | None) -> None:
        """Delete old autosaves, the one that a game went on from unless it has grown since, and what kills left."""
        autosaves = [slot for slot in self.slots() if not slot.name]
        for at, slot in enumerate(autosaves):
            with suppress(OSError, ReadError):
                if slot == superseded or (at >= _AUTOSAVES_KEPT and self.read(slot)):
                    slot.path.unlink()
        for draft in self._files(".questml-*.tmp"):
            with suppress(OSError):
                if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                    draft.unlink()

    def found(self, kind: Find) -> set[str]:
        """Endings by title or station, and achievements by the keys of their states."""
        found = set()
        for path in self._files(f"{kind}-*.txt"):
            with suppress(ReadError):
                found.add(read_text(path))
        return found

    def add_found(self, kind: Find, name: str) -> None:
        """A file each, so that two players at once lose none."""
        data = name.encode(errors="replace")
        write_atomically(self.path / f"{kind}-{hashlib.sha256(data).hexdigest()[:12]}.txt", data, replace=True)

    def _files(self, pattern: str) -> list[Path]:
        try:
            return [path for folder in self._folders for path in folder.glob(pattern)]
        except OSError:
            return []
