"""Writing a catalog for the quest as it is now. Whatever a translator wrote stays in it."""

import os
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from pathlib import Path, PurePath

import polib
from rapidfuzz import fuzz, process

from questml.diagnostics import Source
from questml.languages.plurals import categories_of
from questml.translating.catalog import Catalog, Entry, Key, has_translation, key_of_entry, wordings_of
from questml.translating.comments import comments_in
from questml.translating.units import Inventory, Kind, Unit

# How alike, in percent, an edited text must be to an old one of its station, or of any other.
_ALIKE_IN_STATION, _ALIKE_ELSEWHERE = 50, 80
_REMARKS: dict[Kind, str] = {
    "choice": "A choice.",
    "hint": "The hint of a greyed choice.",
    "string": "The value of a string, which is shown inside other texts.",
    "ending": "The title of an ending.",
    "image": "The description of an image.",
    "station": "The name of this station, which is shown.",
    "answer": "An answer that players type. To accept several, write: one | another",
    "title": "The title.",
    "intro": "The text of the title page.",
    "screen": "The name of a screen.",
    "achievement": "An achievement.",
    "label": "A name in a list.",
}


def renewed(inventory: Inventory, old: Catalog | None, tag: str) -> str:
    """The text of the PO file."""
    old = old or Catalog(Source(""))
    units: dict[Key, list[Unit]] = defaultdict(list)
    for unit in inventory.units:
        units[unit.context, unit.text].append(unit)
    own = {key: entry for key, (first, *_) in units.items() if (entry := old.find(first))}
    used = set(map(id, own.values()))
    left = [each for each in old.entries.values() if id(each) not in used and (has_translation(each) or each.tcomment)]
    edited = _former_entries([key for key in units if key not in own], left, old)
    used |= {id(each) for each in edited.values()}
    po = _with_header(old, inventory, tag)
    notes = _Notes(inventory)
    for key, alike in units.items():
        entry = _carried(own.get(key) or edited.get(key), is_edited=key not in own)
        entry.msgctxt, entry.msgid = key  # type: ignore[assignment]  # The stubs lack None.
        entry.comment = "\n".join(dict.fromkeys(line for unit in alike for line in notes.on(unit)))
        entry.occurrences = list(dict.fromkeys((notes.file_of(unit), str(unit.location.line)) for unit in alike))
        po.append(entry)
    for entry in (copy(each) for each in left if id(each) not in used):
        entry.obsolete = True
        po.append(entry)
    _keep_as_comments(old.duplicates, po)
    return str(po)


def _carried(old: Entry | None, *, is_edited: bool) -> Entry:
    if old is None:
        return polib.POEntry()
    wording, *plurals = wordings_of(old) or [""]
    comment = "\n".join(filter(None, [old.tcomment, *map(_also, plurals)]))
    # msgfmt wants both texts to start and end alike.
    entry = polib.POEntry(msgstr=wording.strip("\n"), tcomment=comment, flags=list(old.flags))
    if old.fuzzy:
        entry.previous_msgctxt, entry.previous_msgid = old.previous_msgctxt, old.previous_msgid
    if plurals or (is_edited and wording):
        entry.flags = list(dict.fromkeys(["fuzzy", *entry.flags]))
    if is_edited and wording and entry.previous_msgid is None:
        entry.previous_msgctxt, entry.previous_msgid = old.msgctxt, old.msgid
    return entry


def _former_entries(new: list[Key], left: list[Entry], old: Catalog) -> dict[Key, Entry]:
    """For units without an entry, the one that each was most likely edited, moved or copied from."""
    found: dict[Key, Entry] = {}
    taken: set[int] = set()

    def take(pairs: Iterable[tuple[Key, Entry]]) -> None:
        for key, entry in pairs:
            if key not in found and id(entry) not in taken:
                found[key] = entry
                taken.add(id(entry))

    def rest() -> tuple[list[Key], list[Entry]]:
        return [key for key in new if key not in found], [each for each in left if id(each) not in taken]

    by_text = defaultdict[str, list[Entry]](list)
    for entry in left:
        by_text[entry.msgid].append(entry)
    take((key, entry) for key in new for entry in by_text[key[1]][:100])
    for keys, entries in _by_station(*rest()):
        take(_likest(keys, entries, _ALIKE_IN_STATION))
    take(_likest(*rest(), _ALIKE_ELSEWHERE))
    # A text that was written anew in the place of one that is gone.
    for keys, entries in _by_station(*rest()):
        current = [each for each in entries if not each.obsolete]
        if len(keys) == len(current):
            take(zip(keys, current, strict=True))
    elsewhere = {each.msgid: each for each in old.entries.values() if has_translation(each) and not each.obsolete}
    return found | {key: elsewhere[key[1]] for key in rest()[0] if key[1] in elsewhere}


def _by_station(keys: list[Key], entries: list[Entry]) -> Iterator[tuple[list[Key], list[Entry]]]:
    groups = defaultdict[str | None, tuple[list[Key], list[Entry]]](lambda: ([], []))
    for key in keys:
        groups[key[0]][0].append(key)
    for entry in entries:
        groups[key_of_entry(entry)[0]][1].append(entry)
    return iter(groups.values())


def _likest(keys: list[Key], entries: list[Entry], least: int) -> list[tuple[Key, Entry]]:
    """Pairs that are at least so alike, the best first."""
    texts = [each.msgid for each in entries]
    pairs = [
        (score, key, entries[index])
        for key in (keys if entries else ())
        for _, score, index in process.extract(key[1], texts, scorer=fuzz.ratio, score_cutoff=least)
    ]
    return [(key, entry) for _, key, entry in sorted(pairs, key=lambda each: -each[0])]


def _also(wording: str) -> str:
    return f"Also translated as: {wording}"


def _keep_as_comments(duplicates: list[Entry], po: polib.POFile) -> None:
    """gettext allows no second entry for a text, even an obsolete one."""
    by_key = {key_of_entry(each): each for each in po}
    for entry in duplicates:
        lines = [entry.tcomment, *map(_also, wordings_of(entry))]
        if first := by_key.get(key_of_entry(entry)):
            first.tcomment = "\n".join(filter(None, [first.tcomment, *lines]))
        else:
            po.append(by_key.setdefault(key_of_entry(entry), copy(entry)))
            po[-1].obsolete = True


def _with_header(old: Catalog, inventory: Inventory, tag: str) -> polib.POFile:
    po = polib.POFile(wrapwidth=0)
    forms = "|".join(f"{each}: …" for each in categories_of(tag))
    po.header = old.po.header or "\n".join(
        [
            "Texts are QL. Keep [names] and the words that start a {…} as they are, and translate the rest.",
            f"You may add any variable, {{if [name] = 1: …|…}} and {{plural [name]: {forms}}}.",
        ]
    )
    defaults = {
        "Project-Id-Version": " ".join(inventory.quest.heading.split()),
        "PO-Revision-Date": time.strftime("%Y-%m-%d %H:%M%z"),
        "Last-Translator": "",
        "Language-Team": "",
        "Language": tag.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Transfer-Encoding": "8bit",
    }
    po.metadata = defaults | old.po.metadata | {"Content-Type": "text/plain; charset=UTF-8"}
    po.metadata_is_fuzzy = old.po.metadata_is_fuzzy
    return po


class _Notes:
    def __init__(self, inventory: Inventory) -> None:
        chapters = inventory.survey.chapters.values()
        self._folder = Path(inventory.quest.main.source.name).parent
        self._comments = {each.source: comments_in(each.source) for each in chapters if _may_have_comments(each.source)}

    def on(self, unit: Unit) -> list[str]:
        """A comment above a station goes to its first unit."""
        comments = self._comments.get(unit.location.source, {})
        above = comments.pop(unit.station.authored.location[1:], []) if unit.station else []
        remark = [_REMARKS[unit.kind]] if unit.kind in _REMARKS else []
        return [*above, *comments.get(unit.location[1:], ()), *remark]

    def file_of(self, unit: Unit) -> str:
        """From the catalog's folder, so that the file is the same wherever it is made."""
        return PurePath(os.path.relpath(unit.location.file, self._folder)).as_posix()


def _may_have_comments(source: Source) -> bool:
    return re.search("//|<!--|<comment|/\\*", source.text) is not None
