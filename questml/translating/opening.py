"""A quest's translations, by language."""

from pathlib import Path
from typing import cast

from questml.diagnostics import Diagnostic, ReadError, counted
from questml.files.shell import command_line, file_argument
from questml.files.source import warn
from questml.files.translations import catalog_files, catalog_for
from questml.languages.tags import broader_tags, tag_of, why_no_tag
from questml.loading import collector_paused
from questml.model.quest import Quest
from questml.translating.binding import CODE, Binding
from questml.translating.catalog import read_catalog
from questml.translating.units import Inventory


def catalogs_of(quest: Quest) -> dict[str, Path]:
    """By language tag. Raises ReadError."""
    path = quest.main.source.path
    return dict(sorted(catalog_files(path).items())) if path else {}


def shown_path(quest: Quest, catalog: Path) -> Path:
    """As the user would name it."""
    return Path(quest.main.source.name).with_name(catalog.name)


def require_tag(language: str) -> str:
    if (tag := tag_of(language)) is None:
        raise ReadError(why_no_tag(language))
    return tag


def binding_of(quest: Quest, tag: str) -> Binding:
    """For one of `catalogs_of`. Raises ReadError."""
    quest = quest.original
    if (Binding, tag) not in quest.derived:
        path = catalogs_of(quest)[tag]
        with collector_paused():
            catalog = read_catalog(path, str(shown_path(quest, path)))
            quest.derived[Binding, tag] = Binding(Inventory.of(quest), catalog, quest.language_named(tag))
    return cast(Binding, quest.derived[Binding, tag])


def in_language(quest: Quest, language: str) -> Quest:
    """The same quest, shown in the language of one of its PO files, or in its own. Raises ReadError."""
    quest, wanted = quest.original, require_tag(language)
    own, tags = quest.language_of(quest.main).tag, list(catalogs_of(quest))
    narrower = [each for each in (own, *tags) if wanted in broader_tags(each)]
    tag = next((each for each in (*broader_tags(wanted), *narrower) if each in tags or each == own), None)
    name = quest.main.source.name
    if tag is None:
        command = command_line(["questml", "translate", file_argument(name), wanted])
        others = f", only into {', '.join(tags)}" if tags else ""
        file = catalog_for(Path(name), wanted)
        raise ReadError(f'there is no translation into "{wanted}"{others}; start "{file}" with: {command}')
    if tag not in tags:
        return quest
    binding = binding_of(quest, tag)
    if errors := [each for each in binding.findings if each.severity == "error"]:
        more = f"; questml check lists {counted(len(errors) - 1, 'more such mistake')}" if errors[1:] else ""
        warn(Diagnostic(f"{errors[0].message}. The source is shown instead{more}", errors[0].location, "warning", CODE))
    return quest.translated(binding.translation)
