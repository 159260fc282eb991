"""Where a target leads, for those who only look ahead and leave its errors to the turn that takes it."""

from questml.diagnostics import ReadError
from questml.model.quest import Chapter, Place, Quest


def place_of(quest: Quest, target: str, asker: Chapter) -> Place | None:
    """None if there is no such station, or its chapter cannot be read."""
    try:
        found = quest.resolve(target, asker)
    except ReadError:
        return None
    return Place(found[0].name, found[1].id) if found else None
