"""What stands at the top of a quest's page or map."""

from pathlib import PurePath

from questml.model.quest import About, Quest


def heading_of(quest: Quest) -> str:
    """As in the terminal, the file's name stands in for a title that is missing."""
    return PurePath(quest.main.source.name).stem if quest.title == About().title else quest.title
