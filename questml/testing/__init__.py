"""Testing quests. What `__all__` names is public, and is imported when first used, as Hypothesis takes its time.

The rest serves `questml test`, and may change. `trial.Trial` is the way in: it replays walks and runs a `search`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from questml.testing.machine import QuestMachine
    from questml.testing.strategies import Playthrough, playthroughs

__all__ = ["Playthrough", "QuestMachine", "playthroughs"]
_MODULES = {"Playthrough": "strategies", "QuestMachine": "machine", "playthroughs": "strategies"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'questml.testing' has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__.copy()
