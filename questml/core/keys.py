"""The keys of a game's memory. A variable's is its `name_key`. All others start with a space, as no name does."""

from typing import Final

from questml.model.quest import Place

MINIMUM: Final = " min "
MAXIMUM: Final = " max "
VISITS: Final = " visits "
ALL_VISITS: Final = " all visits"
# What a station remembers of itself: the counts of its marks, its taken options, and how far its variations are.
OWN: Final = " own "
# The part of a variation that a die has picked. It is unset again before that part runs.
PICKED: Final = " picked"


def own_key(place: Place, name: str) -> str:
    """`name` is one of `core.stable_names`, which holds no line feed."""
    return f"{OWN}{place.chapter}:{place.station}\n{name}"


def own_parts(key: str) -> tuple[Place, str]:
    place, _, name = key.removeprefix(OWN).rpartition("\n")
    return Place(*place.split(":", 1)), name


def visits_key(place: Place) -> str:
    return f"{VISITS}{place.chapter}:{place.station}"
