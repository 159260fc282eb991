"""From a game's history to the turns of a save, and back, in a quest that may have been edited in between."""

from questml.engine.saves.recording import Recorder
from questml.engine.saves.restoring import restore

__all__ = ["Recorder", "restore"]
