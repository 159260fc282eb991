"""What a new name changes in a quest's PO files."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import polib

from questml.diagnostics import Diagnostic, Location, ReadError, counted
from questml.editing.rename_risks import warning
from questml.editing.written_text import Edit, WrittenText
from questml.expressions.references import PREFIX, SUFFIX
from questml.expressions.values import name_key
from questml.files.source import read_text, source_from_text
from questml.model.quest import Quest
from questml.translating.binding import CODE, Binding
from questml.translating.catalog import Catalog
from questml.translating.opening import binding_of, catalogs_of
from questml.translating.progress import progress_of
from questml.translating.units import Inventory, Unit

_NAME = re.compile(r"(?<!\\)\[([^\[\]]+)(?=\])")
_TARGET = re.compile(r"""(?i)(visits\s*\(\s*|<choice\s+station=["']|\[qml(?:Last)?Station\] (?:=|<>) ')([^()"']+)""")


def translation_edits(
    before: Quest, after: Quest, variable: tuple[str, str] | None, warnings: list[Diagnostic]
) -> Iterator[tuple[WrittenText, list[Edit]]]:
    """`variable` is the old key and the new name, if a variable is renamed."""
    for tag, path in catalogs_of(before).items():
        try:
            binding = binding_of(before, tag)
        except ReadError as error:
            warnings.append(warning(f"this file stays as it is: {error.message}", error.location, CODE))
            continue
        source = binding.catalog.source
        file = WrittenText(path, read_text(path), source.name)
        # One in a code page cannot be written back.
        edits = _edits(binding, Inventory.of(after), variable) if file.text == source.text else []
        edited = Catalog(source_from_text(file.edited(edits), verbatim=True)) if edits else binding.catalog
        left = progress_of(Binding(Inventory.of(after), edited, binding.translation.language)).translated
        if (lost := progress_of(binding).translated - left) > 0:
            cure = "run questml translate and questml check, and review what they mark"
            warnings.append(
                warning(f"the new name breaks {counted(lost, 'translation')}; {cure}", Location(source), CODE)
            )
        if edits:
            yield file, edits


def _edits(binding: Binding, after: Inventory, variable: tuple[str, str] | None) -> list[Edit]:
    catalog, edits = binding.catalog, list[Edit]()
    successors = {id(catalog.find(old)): new for old, new in _pairs(binding.inventory, after)}
    taken = set(catalog.entries)
    for key, entry in catalog.entries.items():
        context, text = key
        rename: Callable[[str], str] = partial(_with_variable, *variable) if variable else str
        if unit := successors.get(id(entry)):
            rename = rename if variable else partial(_with_targets, text, unit.text)
            context = context and unit.context
        if (new := (context, rename(text))) != key and new in taken:
            continue
        taken.add(new)
        if (new, wording := rename(entry.msgstr)) != (key, entry.msgstr) and not entry.msgid_plural:
            renamed = polib.POEntry(msgctxt=context, msgid=new[1], msgstr=wording, obsolete=entry.obsolete)
            edits.append(Edit(*catalog.span_of(entry), renamed.__unicode__(0).rstrip("\n")))
    return sorted(edits)


def _pairs(before: Inventory, after: Inventory) -> Iterator[tuple[Unit, Unit]]:
    """The units of the stations, before and after. A name in a list may have come or gone."""
    old, new = ([it for it in each.units if it.station and it.kind != "label"] for each in (before, after))
    return zip(old, new, strict=False) if len(old) == len(new) else iter(())


def _with_variable(key: str, new: str, text: str) -> str:
    def renamed(found: re.Match[str]) -> str:
        name = found[1].strip()
        if name_key(name) == key:
            return f"[{new}"
        start = prefix.end() if (prefix := PREFIX.match(name)) else 0
        end = suffix.start() if (suffix := SUFFIX.search(name)) else len(name)
        return f"[{name[:start]}{new}{name[end:]}" if name_key(name[start:end]) == key else found[0]

    return _NAME.sub(renamed, text)


def _with_targets(old: str, new: str, text: str) -> str:
    """The targets in a text, changed as they are from one source to the other."""
    pairs = zip(_TARGET.findall(old), _TARGET.findall(new), strict=False)
    targets = {name_key(one): other for (_, one), (_, other) in pairs}
    return _TARGET.sub(lambda found: found[1] + (targets.get(name_key(found[2])) or found[2]), text)
