"""The quests that come with questml."""

import textwrap
from pathlib import Path

from questml.engine.game import Game
from questml.files.folders import bundled
from questml.formats import QUEST_EXTENSIONS
from questml.model.quest import Quest

_BLURB_WIDTH = 130


def bundled_quests() -> dict[str, Path]:
    """Their first files by their names, the largest quest first."""
    folder = bundled("quests")
    sizes = {path: path.stat().st_size for path in folder.glob("*") if path.suffix in QUEST_EXTENSIONS}
    for path in folder.glob("*/*.ql"):
        if path.stem == path.parent.name:
            chapters = (each for each in path.parent.rglob("*") if each.suffix in QUEST_EXTENSIONS)
            sizes[path] = sum(chapter.stat().st_size for chapter in chapters)
    return {path.stem: path for path in sorted(sizes, key=lambda path: (-sizes[path], path))}


def blurb(quest: Quest) -> str:
    """A format without an intro has its first words."""
    if quest.intro:
        return quest.intro
    return textwrap.shorten(Game(quest, seed=0).scene.text.partition("\n")[0], _BLURB_WIDTH, placeholder="…")
