"""The map as one HTML file. The shape of its data is described in page/story.js."""

from collections.abc import Iterable
from pathlib import PurePath

from questml.diagnostics import Location
from questml.web.mapping.chart import MapLink, MapStation
from questml.web.mapping.drawing import LegendEntry, MapDrawing
from questml.web.mapping.journeys import Hop, Journey, TurnRow, table_of_turns
from questml.web.mapping.reader_lines import COLOURS, SHAPES
from questml.web.mapping.svg import ASSETS, sheet_for
from questml.web.mapping.tally import Tally
from questml.web.page import Html, assemble_page

_LONGEST_SOURCE_LINE = 160


def write_page(drawing: MapDrawing, tally: Tally, seed: int) -> str:
    shades = _listed(drawing.shades())
    return assemble_page(
        ASSETS / "map.html",
        styles=[ASSETS / name for name in ("colours.css", "drawing.css", "map.css")],
        script=ASSETS / "main.js",
        data=map_data(drawing, tally),
        fields={
            "title": drawing.chart.title,
            "seed": str(seed),
            "drawing": Html(drawing.markup()),
            "legend": Html(_listed(drawing.legend())),
            "shades": Html(shades and f'<li class="soft">Games that came by:</li>{shades}'),
        },
        allow={"img-src": ["data:", "blob:"]},
    )


def _listed(entries: Iterable[LegendEntry]) -> str:
    return "".join(
        f'<li><svg viewBox="0 0 40 26" aria-hidden="true">{sample}</svg>{meaning}</li>' for sample, meaning in entries
    )


def map_data(drawing: MapDrawing, tally: Tally) -> dict[str, object]:
    chart, layout, turns = drawing.chart, drawing.layout, table_of_turns(drawing.chart)
    groups = {id(link.targets): link.targets for link in chart.links}
    group_numbers = {key: number for number, key in enumerate(groups)}
    return {
        "name": PurePath(chart.quest.main.source.name).stem,
        "intro": chart.quest.intro,
        "language": drawing.language.tag,
        "direction": drawing.language.direction,
        "width": layout.width,
        "height": layout.height,
        "farArrows": len(layout.far),
        "start": chart.start.number,
        "stations": [_station(station, drawing) for station in chart.stations],
        "links": [_link(link, group_numbers[id(link.targets)]) for link in chart.links],
        "groups": [[station.number for station in group] for group in groups.values()],
        "arrows": [
            {
                "from": arrow.source.number,
                "to": arrow.target.number,
                "links": [link.number for link in arrow.links],
                "letters": drawing.letters(arrow),
                "label": _pairs([label]),
                "end": _pairs(curve[-2:]),
            }
            for arrow, label, curve in zip(chart.arrows, drawing.labels, layout.curves, strict=True)
        ],
        "games": drawing.coverage.games if drawing.coverage else 0,
        "turns": turns and [_turn(turn) for turn in turns],
        "journeys": [_journey(journey) for journey in tally.journeys],
        "colours": COLOURS,
        "shapes": SHAPES,
        "sheet": sheet_for(drawing)._asdict(),
    }


def _pairs(points: Iterable[complex]) -> list[float]:
    return [round(value, 1) for point in points for value in (point.real, point.imag)]


def _station(station: MapStation, drawing: MapDrawing) -> dict[str, object]:
    box = drawing.layout.boxes[station.number]
    return {
        "id": station.id,
        "traits": station.traits,
        "passages": station.passages,
        "screen": station.screen,
        # Without the folders, which are nobody's business once the page is shared.
        "where": f"{PurePath(station.location.file).name}:{station.location.line}",
        "source": _source_line(station.location),
        "box": [*_pairs([box.centre]), box.width, box.height],
        "games": drawing.coverage.visits[station] if drawing.coverage else 0,
    }


def _source_line(location: Location) -> str:
    """From the column on, as a whole quest in XML may be one line."""
    start = location.source.line_starts[location.line - 1] + location.column - 1
    line = location.source.text[start : start + _LONGEST_SOURCE_LINE + 1].partition("\n")[0]
    return line if len(line) <= _LONGEST_SOURCE_LINE else line[:-1] + "…"


def _link(link: MapLink, group: int) -> dict[str, object]:
    words = {"label": link.label, "letter": link.letter, "condition": link.condition, "target": link.target}
    always = {"from": link.source.number, "kind": link.kind, "line": link.line, "group": group}
    always |= {"within": link.within.number} if link.within else {}
    return always | {key: text for key, text in (words | {"passages": link.passages}).items() if text}


def _link_number(link: MapLink | None) -> int:
    return link.number if link else -1


def _hops(hops: list[Hop]) -> list[tuple[int, int]]:
    return [(_link_number(link), station.number) for link, station in hops]


def _turn(turn: TurnRow) -> dict[str, object]:
    offers = [(letter, _link_number(link), following) for letter, (link, following) in turn.offers.items()]
    return {"hops": _hops(turn.hops), "offers": offers} | ({"fault": turn.fault} if turn.fault else {})


def _journey(journey: Journey) -> dict[str, object]:
    return {
        "name": journey.reader.name,
        "letters": journey.reader.letters,
        "hops": _hops(journey.hops),
        "moves": [(move.at.number, move.letter) for move in journey.moves],
        "ended": journey.ended,
        "problem": journey.problem,
    } | (_recorded(journey) if journey.is_recorded else {})


def _recorded(journey: Journey) -> dict[str, object]:
    return {
        "endings": [station.number for station in journey.endings],
        "notes": [note._asdict() | {"station": note.station.number if note.station else -1} for note in journey.notes],
    }
