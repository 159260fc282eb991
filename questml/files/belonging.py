"""Which rules, walks and chapters belong to a quest. What only nearly does gets a warning."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from questml.diagnostics import Diagnostic, ReadError, nearest
from questml.files.folders import entries, is_same_file, visible_files
from questml.files.names import ADDED, QUEST_EXTENSIONS, RULES, WALK, WALKS, extension_of, folded, is_hidden, stem_of
from questml.files.source import refuse_broken_link, warn

_BACKUPS = (".bak", ".orig", ".old", ".tmp")


def rules_file(quest: Path) -> Path | None:
    """It may be unreadable, which its reader will say. Raises ReadError if there are two."""
    return _companion(quest, RULES)


def walks_folder(quest: Path) -> Path:
    """Where walks are looked for and saved. It need not exist. Raises ReadError for two, or for a file."""
    folder = _companion(quest, WALKS)
    if folder and not folder.is_dir():
        refuse_broken_link(folder)
        raise ReadError(f'"{folder}" is no folder; make a folder of that name, with a {WALK} file for each walk')
    return folder or quest.with_name(stem_of(quest) + WALKS)


def walk_files(quest: Path) -> list[Path]:
    """Sorted. Raises ReadError."""
    found = sorted(visible_files(walks_folder(quest), follow_links=True))
    for path in (path for path in found if not is_walk(path)):
        if path.suffix.lower() not in (".md", *_BACKUPS) and path.stem.lower() != "readme":
            _warn_of_near_miss(f'"{path}" is not replayed; if it is a walk, end its name with {WALK}')
    return list(filter(is_walk, found))


def is_walk(path: Path) -> bool:
    return extension_of(path) == WALK and not is_hidden(path.name) and os.path.lexists(path) and not path.is_dir()


def is_tested(quest: Path) -> bool:
    """Whether it has rules or walks."""
    return any(_belongs(path, quest, kind) for path in entries(quest.parent) for kind in (RULES, WALKS))


def quests_of(path: Path) -> list[Path]:
    """The quests that a rules file, a folder of walks or a walk in one belongs to. Anything else has none."""
    own = next((each for each in path.parents if extension_of(each) == WALKS), path) if is_walk(path) else path
    if (kind := extension_of(own)) not in (RULES, WALKS) or not os.path.lexists(own):
        return []
    quests = (each for each in entries(own.parent) if extension_of(each) in QUEST_EXTENSIONS)
    return [quest for quest in quests if _belongs(own, quest, kind)]


def rival_chapters(chapter: Path) -> Iterator[Path]:
    """Other files that a link to this chapter may as well mean. Its conversion to another format is none."""
    for other in entries(chapter.parent):
        if folded(stem_of(other)) == folded(stem_of(chapter)) and not is_same_file(other, chapter):
            has_added = other.suffix.lower() == ADDED and extension_of(other) in QUEST_EXTENSIONS
            if has_added or extension_of(other) == extension_of(chapter):
                yield other


def _belongs(path: Path, quest: Path, kind: str) -> bool:
    """`story.ql` and `story.ql.txt` have `story.rules`, or `story.ql.rules`."""
    stem = folded(stem_of(quest))
    return extension_of(path) == kind and folded(stem_of(path)) in (stem, stem + extension_of(quest))


def _companion(quest: Path, kind: str) -> Path | None:
    found: list[Path] = []
    for path in entries(quest.parent):
        if _belongs(path, quest, kind):
            found += [] if any(is_same_file(path, each) for each in found) else [path]
        elif _nearly_belongs(path, quest, kind):
            cure = f'{"name it" if path.is_dir() or kind == RULES else "move it into"} "{stem_of(quest)}{kind}"'
            _warn_of_near_miss(f'"{path}" is not read; if it holds {kind[1:]} of "{quest.name}", {cure}')
    if len(found) > 1:
        names = " and ".join(f'"{path}"' for path in found)
        raise ReadError(f'it is ambiguous which {kind[1:]} belong to "{quest.name}": there are {names}; keep one')
    return found[0] if found else None


def _nearly_belongs(path: Path, quest: Path, kind: str) -> bool:
    """As `story.rule` and `story-rules.txt` do, and `stroy.rules` or `story (1).rules` without a quest."""
    stem, name = folded(stem_of(quest)), folded(path.name)
    if extension_of(path) == kind:
        is_close = nearest(stem_of(path), [stem]) or re.match(rf"{re.escape(stem)}[\W_]", name)
        return bool(is_close) and not quests_of(path)
    if not name.startswith(stem) or extension_of(path) in (*QUEST_EXTENSIONS, RULES, WALKS, *_BACKUPS):
        return False
    return any(nearest(word, [kind[1:]]) for word in re.findall(r"[a-z]{4,}", name.removeprefix(stem)))


def _warn_of_near_miss(message: str) -> None:
    warn(Diagnostic(message, None, "warning", "unread-file"))
