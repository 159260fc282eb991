"""The keys of a game's memory. A variable's is its `name_key`. All others start with a space, as no name does."""

from typing import Final

from questml.model.quest import Place

MINIMUM: Final = " min "
MAXIMUM: Final = " max "
VISITS: Final = " visits "
ALL_VISITS: Final = " all visits"


def visits_key(place: Place) -> str:
    return f"{VISITS}{place.chapter}:{place.station}"
