"""How much of a translation is done."""

from typing import NamedTuple

from questml.translating.binding import Binding


class TranslationProgress(NamedTuple):
    """Counts of entries. A `fuzzy` or `broken` one is not shown to players, and so is not `translated`."""

    language: str
    file: str
    units: int
    translated: int
    fuzzy: int
    broken: int

    @property
    def percent(self) -> int:
        """100 only if all is done."""
        return 100 * self.translated // self.units if self.units else 100

    def __str__(self) -> str:
        missing = self.units - self.translated - self.fuzzy - self.broken
        left = {"fuzzy": self.fuzzy, "broken": self.broken, "to do": missing}
        rest = "".join(f", {count:,} {word}" for word, count in left.items() if count)
        return f"{self.percent}% translated ({self.translated:,} of {self.units:,}{rest})"


def progress_of(binding: Binding) -> TranslationProgress:
    catalog, broken = binding.catalog, {(each.context, each.text) for each in binding.broken}
    units = {(each.context, each.text): each for each in binding.inventory.units}
    usable = sum(bool(catalog.usable(each)) for each in units.values())
    entries = filter(None, map(catalog.find, units.values()))
    fuzzy = sum(bool(each.fuzzy and each.msgstr and not each.obsolete) for each in entries)
    tag = binding.translation.language.tag
    return TranslationProgress(tag, catalog.source.name, len(units), usable - len(broken), fuzzy, len(broken))
