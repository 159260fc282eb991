"""`questml translate`."""

import argparse
from pathlib import Path

from questml.analysis import survey
from questml.checking.files import first_file_of
from questml.cli.output import Status, say
from questml.diagnostics import QuestError, ReadError, Source, counted
from questml.files.source import read_bytes, write_atomically
from questml.files.translations import catalog_for
from questml.loading import collector_paused, load
from questml.model.quest import Quest
from questml.translating.binding import Binding
from questml.translating.catalog import Catalog, read_catalog
from questml.translating.opening import catalogs_of, require_tag, shown_path
from questml.translating.progress import progress_of
from questml.translating.renewing import renewed
from questml.translating.units import Inventory


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quest", metavar="QUEST", type=Path, help="a quest in any format")
    parser.add_argument("languages", metavar="TAG", nargs="*", help="a language, as fr or pt-BR (default: all begun)")
    parser.epilog = """examples:
  questml translate cave.ql fr           write cave.fr.po, to fill in with Poedit or any editor
  questml translate cave.ql              bring all its translations up to date after an edit
  questml play cave.ql --language fr     play one"""


def run(options: argparse.Namespace) -> Status:
    tags = list(dict.fromkeys(map(require_tag, options.languages)))
    quest = load(first_file_of(options.quest))
    if faults := survey(quest).faults:
        raise ReadError.of(faults)
    catalogs = {tag: shown_path(quest, path) for tag, path in catalogs_of(quest).items()}
    if not (tags or catalogs):
        raise QuestError(f'"{quest.main.source.name}" has no translation yet; name a language after it, such as fr')
    with collector_paused():
        # All are read before any is written.
        old = {tag: read_catalog(path, str(path)) for tag, path in catalogs.items() if tag in (tags or catalogs)}
        for tag in tags or catalogs:
            _renew(quest, tag, catalogs.get(tag) or catalog_for(Path(quest.main.source.name), tag), old.get(tag))
    return Status.OK


def _renew(quest: Quest, tag: str, path: Path, old: Catalog | None) -> None:
    inventory = Inventory.of(quest)
    text = renewed(inventory, old, tag)
    new = Catalog(Source(text, str(path), path))
    if old and b"\r\n" in read_bytes(path):
        text = text.replace("\n", "\r\n")
    is_same = old is not None and read_bytes(path) == text.encode()
    if not is_same:
        write_atomically(path, text, replace=old is not None)
    done = progress_of(Binding(inventory, new, quest.language_named(tag)))
    say(f"{path} is up to date: {done}." if is_same else f"{'Renewed' if old else 'Wrote'} {path}: {done}.")
    if obsolete := len(new.po.obsolete_entries()):
        say(f"It keeps {counted(obsolete, 'translation')} of texts that are gone, marked #~ at its end.")
