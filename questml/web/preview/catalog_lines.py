"""Which lines of a PO file translate which line of the quest."""

from collections import defaultdict
from collections.abc import Iterable

from questml.diagnostics import Location
from questml.translating.binding import Binding


class CatalogLines:
    def __init__(self, binding: Binding) -> None:
        catalog = binding.catalog
        self.source = catalog.source
        self._by_line: dict[Location, list[Location]] = defaultdict(list)
        self._by_last_line: dict[int, Location] = {}
        for unit in binding.inventory.units:
            if entry := catalog.find(unit):
                first, last = catalog.locate(entry).line, self.source.line_and_column(catalog.span_of(entry)[1])[0]
                at = Location(unit.location.source, unit.location.line)
                self._by_line[at] += (Location(self.source, line) for line in range(first, last + 1))
                self._by_last_line.setdefault(last, at)

    def translating(self, lines: Iterable[Location]) -> list[Location]:
        return [each for line in lines for each in self._by_line.get(line, ())]

    def translated_at(self, line: int) -> Location | None:
        """The quest's line for the entry that this line of the PO file lies in, or stands above."""
        return self._by_last_line.get(min((last for last in self._by_last_line if last >= line), default=0))
