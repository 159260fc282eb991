"""Play, convert, test and prove branching stories.

What is named in `__all__`, here and in `questml.plot` and `questml.testing`, is public; docs/reference/library.md
lists the attributes that are. Each name is imported when first used, so that `import questml` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from questml.diagnostics import MoveError as MoveError
    from questml.diagnostics import QuestError as QuestError
    from questml.diagnostics import ReadError as ReadError
    from questml.diagnostics import TurnError as TurnError
    from questml.engine.clock import Moment as Moment
    from questml.engine.game import Game as Game
    from questml.engine.game import Snapshot as Snapshot
    from questml.engine.layout import Line as Line
    from questml.engine.layout import Span as Span
    from questml.engine.layout import Table as Table
    from questml.engine.offer import Offer as Offer
    from questml.engine.parts import Medium as Medium
    from questml.engine.scene import Scene as Scene
    from questml.loading import load as load
    from questml.loading import loads as loads
    from questml.model.quest import Quest as Quest
    from questml.translating.opening import in_language as in_language

_PUBLIC = {
    "loading": ("load", "loads"),
    "model.quest": ("Quest",),
    "translating.opening": ("in_language",),
    "engine.game": ("Game", "Snapshot"),
    "engine.scene": ("Scene",),
    "engine.offer": ("Offer",),
    "engine.layout": ("Line", "Span", "Table"),
    "engine.parts": ("Medium",),
    "engine.clock": ("Moment",),
    "diagnostics": ("QuestError", "ReadError", "TurnError", "MoveError"),
}
__all__ = [name for names in _PUBLIC.values() for name in names]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _PUBLIC.items():
            if name in names:
                value = globals()[name] = getattr(import_module(f"questml.{module}"), name)
                return value
        raise AttributeError(f"module 'questml' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
