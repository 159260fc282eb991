"""Finding a quest's screens, which may stand in chapters that play has not opened."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from questml.diagnostics import ReadError
from questml.expressions.nodes import Literal, Template
from questml.expressions.values import name_key
from questml.model.quest import Chapter, Destination, Quest
from questml.model.steps import CallStep, Choice, Jump, ReturnStep, SharedMenu, walk

_LINKS = (Choice, Jump, CallStep, ReturnStep, SharedMenu)


def screens_in(chapters: Iterable[Chapter]) -> dict[str, Destination]:
    """By the `name_key` of their names. Of two with one name, the first."""
    found: dict[str, Destination] = {}
    for chapter in chapters:
        for station in chapter.screens:
            found.setdefault(name_key(station.screen), Destination(chapter, station))
    return found


def linked_chapters(quest: Quest, here: Chapter) -> Iterator[Chapter]:
    """The first chapter, this one, and all that a target of theirs spells out, each read only when it is asked for.

    One that cannot be read is left to the turn that goes there.
    """
    chapters = {"": quest.main, here.name: here}
    yield from (askers := list(chapters.values()))
    for asker in askers:
        for file in quest.derive((_files_named, asker.name), partial(_files_named, asker)):
            with suppress(ReadError):
                if (chapter := quest.find_chapter(file, asker)) and chapter.name not in chapters:
                    askers.append(chapters.setdefault(chapter.name, chapter))
                    yield chapter


def _files_named(chapter: Chapter) -> list[str]:
    steps = (each for each in walk(chapter.stations) if isinstance(each, _LINKS))
    starts = (each.target.parts[0] if isinstance(each.target, Template) else each.target for each in steps)
    targets = (str(each.value) for each in starts if isinstance(each, Literal))
    files = (each.partition(":")[0].strip() for each in targets if ":" in each and not chapter.find(each))
    return list(dict.fromkeys(filter(None, files)))
