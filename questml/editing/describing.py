"""What is told of a name under the pointer, as lines of plain text."""

from math import inf, isfinite

from questml.analysis import survey
from questml.analysis.stations import kind_of
from questml.analysis.values.shapes import shown
from questml.analysis.values.value_ranges import ValueRanges
from questml.analysis.variables import Name
from questml.diagnostics import brief, counted
from questml.editing.companions import is_companion
from questml.editing.ink.symbols import InkIndex
from questml.editing.symbols import Occurrence, Symbol, SymbolIndex
from questml.expressions.values import as_text, name_key
from questml.model.quest import Quest
from questml.model.steps import Setter

_MOST_LISTED = 8
_OPENING_LENGTH = 200


def describe(index: SymbolIndex, named: Occurrence, quest: Quest | None) -> list[str]:
    symbol, all_of = named.symbol, index.of(named.symbol)
    if symbol.kind == "variable":
        setters, readers = ([each for each in all_of if each.is_definition == sets] for sets in (True, False))
        name = named.name if isinstance(index, InkIndex) else f"[{index.variables.get(symbol.key, named.name)}]"
        # In ink, a second name that differs only in case has another name in play, as a temp may have.
        is_played = not symbol.station and index.variable(symbol.key) == symbol
        heading = name + (_values(quest, name_key(symbol.key)) if quest and is_played else "")
        return [heading, f"Set in: {_listed(index, setters)}", f"Read in: {_listed(index, readers)}"]
    home = index.files.get(symbol.file) if symbol.file else None
    if home is None or not any(each.role == "defines" for each in all_of):
        return []
    ways = f"Reached from: {_listed(index, [each for each in all_of if each.role == 'leads to'])}"
    summary = home.summaries.get(symbol.key) if symbol.kind == "station" else None
    if summary is None:
        return [f"{symbol.kind} {index.target(symbol, named.name)}", ways]
    heading = f"station {index.target(symbol, home.stations[symbol.key])}, {counted(summary.words, 'word')}"
    return [heading, *filter(None, [brief(shown(summary.opening), _OPENING_LENGTH)]), ways]


def _values(quest: Quest, key: str) -> str:
    name = survey(quest).names.get(key)
    kinds = sorted({kind_of(use) for use in name.setters}) if name else []
    if name and kinds == ["number"]:
        ends = [
            f"{word} {as_text(end)}"
            for word, end in zip(("from", "up to"), _range_of(quest, name), strict=True)
            if isfinite(end)
        ]
        return f": a number {' '.join(ends)}".rstrip()
    if kinds == ["string"] and (values := survey(quest).values(key)):
        return f": a string, one of {_shortened([f'“{brief(each, 40)}”' for each in sorted(values)])}"
    return f": a {' or '.join(kinds)}" if kinds else ""


def _range_of(quest: Quest, name: Name) -> tuple[float, float]:
    """Declared bounds hold for good, unless a setter gives others."""
    ranges = ValueRanges.of_quest(quest)
    held = ranges.held(name.key)
    setters = (use.node for use in name.setters if isinstance(use.node, Setter))
    bounded = [each for each in setters if each.minimum or each.maximum]
    if len(bounded) != 1 or not any(each.setter is bounded[0] for each in quest.main.declarations):
        return held.low, held.high
    low, high = bounded[0].minimum, bounded[0].maximum
    return max(held.low, ranges.of(low).low if low else -inf), min(held.high, ranges.of(high).high if high else inf)


def _listed(index: SymbolIndex, occurrences: list[Occurrence]) -> str:
    return _shortened(list(dict.fromkeys(_where(index, each) for each in occurrences))) or "nowhere"


def _shortened(items: list[str]) -> str:
    more = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _where(index: SymbolIndex, occurrence: Occurrence) -> str:
    file = occurrence.file
    if is_companion(file.path):
        return file.path.name
    if not (key := file.station_at(occurrence.start)):
        return "the top" if file.format == "ink" else "the declarations"
    return index.target(Symbol("station", key, file.path), file.stations[key])
