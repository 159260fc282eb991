"""Which catalogs belong to a quest: `cave.fr.po` beside `cave.ql`."""

import os
from pathlib import Path

from questml.diagnostics import Diagnostic, ReadError
from questml.files.folders import Root, entries, is_same_file
from questml.files.names import CATALOG, QUEST_EXTENSIONS, extension_of, folded, stem_of
from questml.files.source import refuse_broken_link, warn
from questml.languages.tags import tag_of


def catalog_files(quest: Path) -> dict[str, Path]:
    """By language tag. Raises ReadError for two of one language, or for a link that leads out of the folder."""
    found: dict[str, Path] = {}
    for path in (each for each in entries(quest.parent) if extension_of(each) == CATALOG):
        if (tag := _tag_in(path, quest)) is None:
            if not quests_translated_by(path):
                cure = (
                    f'if it translates "{quest.name}", name it with a language tag, as in "{catalog_for(quest).name}"'
                )
                warn(Diagnostic(f'"{path}" is not read; {cure}', None, "warning", "unread-file"))
        elif not is_same_file(found.setdefault(tag, path), path) and found[tag] != path:
            raise ReadError(f'"{found[tag]}" and "{path}" are for the same language; keep one')
        else:
            refuse_broken_link(path)
            if not Path(os.path.realpath(path)).is_relative_to(Root(quest).path):
                raise ReadError(f'"{path}" is a link that leads out of the quest\'s folder; put the file itself there')
    return found


def quests_translated_by(path: Path) -> list[Path]:
    """None, unless it is a catalog."""
    neighbours = entries(path.parent) if extension_of(path) == CATALOG else []
    return [each for each in neighbours if extension_of(each) in QUEST_EXTENSIONS and _tag_in(path, each)]


def catalog_for(quest: Path, tag: str = "fr") -> Path:
    """Where a new one goes."""
    return quest.with_name(f"{stem_of(quest)}.{tag}{CATALOG}")


def _tag_in(catalog: Path, quest: Path) -> str | None:
    stem, _, tag = stem_of(catalog).rpartition(".")
    return tag_of(tag) if folded(stem) in (folded(stem_of(quest)), folded(quest.name)) else None
