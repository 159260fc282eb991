"""The words in a station's box, and how large the box must be for them."""

import re
from functools import cache
from typing import NamedTuple

from questml.web.mapping.chart import Chart, MapStation

# These sizes are those of page/drawing.css.
TITLE_SIZE, TITLE_LINE = 14, 17
NOTE_SIZE, NOTE_LINE = 11.5, 14
PADDING = 9
_TITLE_WIDTH, _NOTE_WIDTH = 124, 176
# In a larger quest, only a number needs the first words of the text to tell what it stands for.
_SMALL_QUEST, _LARGE_BOOK = 24, 200
_MEDIUM = re.compile(r"\((?:image|music|embed): [^)]*\)")


class Caption(NamedTuple):
    title: list[str]
    note: list[str]
    width: float
    height: float


def caption_of(station: MapStation, chart: Chart) -> Caption:
    name = station.id
    if "/" in name[:-1] and ":" not in name and text_width(name, TITLE_SIZE) > _TITLE_WIDTH:
        name = "…/" + name.rpartition("/")[2]
    title = _wrapped(name, TITLE_SIZE, _TITLE_WIDTH, 2) or [""]
    note = _wrapped(_note(station, len(chart.stations)), NOTE_SIZE, _NOTE_WIDTH, 2)
    widths = [text_width(line, TITLE_SIZE) * 1.08 for line in title] + [text_width(line, NOTE_SIZE) for line in note]
    height = len(title) * TITLE_LINE + len(note) * NOTE_LINE + 2 * PADDING
    return Caption(title, note, round(max(*widths, 18) + 2.6 * PADDING), height)


def _note(station: MapStation, stations: int) -> str:
    if "chapter" in station.traits:
        return station.passages[0].text
    if "missing" in station.traits:
        return "no text" if "ending" in station.traits else "missing"
    if "include" in station.traits:
        return "in " + ", ".join(link.target for link in station.links if link.kind == "include")
    if station.screen:
        return f"screen: {station.screen}"
    if station.titles:
        return ", ".join(f"“{title}”" for title in station.titles)
    if stations > (_LARGE_BOOK if station.id.isdecimal() else _SMALL_QUEST):
        return ""
    text = _MEDIUM.sub("", " ".join(passage.text[:300] for passage in station.passages[:3]))
    # "Event 12." says no more than the title does.
    return "" if station.id in text and len(text.split()) < 3 else text


def text_width(text: str, size: float) -> float:
    """About that of Arial, and on the wide side."""
    return size * sum(map(_ems, text))


@cache
def _ems(character: str) -> float:
    if not character.isascii() and character not in "…—":
        from wcwidth import wcwidth

        return (0, 0.72 if character.isupper() else 0.6, 1.05)[max(wcwidth(character), 0)]
    if character in " ijlftI.,:;!'|/[]()r-":
        return 0.3
    return 0.9 if character in "mwMW@%…—" else 0.7 if character.isupper() else 0.56


def _wrapped(text: str, size: float, width: float, most_lines: int) -> list[str]:
    rest = " ".join(text[:400].split())
    lines: list[str] = []
    while rest and len(lines) < most_lines:
        used, fits = 0.0, 0
        while fits < len(rest) and (used := used + size * _ems(rest[fits])) <= width:
            fits += 1
        if fits < len(rest):
            fits = max(rest.rfind(" ", 3, fits + 1), rest.rfind("-", 3, fits), rest.rfind(":", 3, fits)) + 1 or fits
        lines.append(rest[:fits].strip())
        rest = rest[fits:].strip()
    if rest:
        lines[-1] = lines[-1].rstrip(".,;:") + "…"
    return lines
