"""Places in a program, and the error that points at one."""

from __future__ import annotations

from questml.diagnostics import Diagnostic, Location, QuestError


class Place(Location):
    """Game-master's messages give `file:line`. The column only places the caret."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def text(self) -> str:
        """The whole line."""
        return self.source.line(self.line)

    def at(self, offset: int) -> Place:
        return Place(self.source, self.line, offset + 1)


class GameError(QuestError):
    """A line cannot be read, or its move is illegal. It printed nothing and left the game as it was."""

    def __init__(self, message: str, location: Location | None = None, note: Diagnostic | None = None) -> None:
        super().__init__(message, location)
        self.note = note

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return (*super().diagnostics, self.note) if self.note else super().diagnostics


def syntax_error(cause: str, place: Place) -> GameError:
    return GameError(f"bad syntax: {cause}", place)


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def quoted(text: str) -> str:
    """A piece of a program, fit for a message."""
    return f'"{shortened(text)}"'
