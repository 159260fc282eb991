"""The map as one HTML file. The shape of its data is described in page/story.js."""

from collections.abc import Iterable
from pathlib import PurePath

from questml.diagnostics import Location
from questml.web.mapping.chart import Stop, Way
from questml.web.mapping.drawing import Drawing
from questml.web.mapping.following import Hop, Journey, Turn, table_of_turns
from questml.web.mapping.svg import ASSETS, sheet_for
from questml.web.mapping.tally import Tally
from questml.web.mapping.trails import COLOURS, SHAPES
from questml.web.page import Html, assemble_page

_LONGEST_SOURCE_LINE = 160


def write_page(drawing: Drawing, tally: Tally, seed: int) -> str:
    legend = (
        f'<li><svg viewBox="0 0 40 26" aria-hidden="true">{sample}</svg>{meaning}</li>'
        for sample, meaning in drawing.legend()
    )
    return assemble_page(
        ASSETS / "map.html",
        styles=[ASSETS / name for name in ("colours.css", "drawing.css", "map.css")],
        script=ASSETS / "main.js",
        data=_data(drawing, tally),
        fields={
            "title": drawing.chart.title,
            "seed": str(seed),
            "drawing": Html(drawing.markup()),
            "legend": Html("".join(legend)),
        },
        allow={"img-src": ["data:", "blob:"]},
    )


def _data(drawing: Drawing, tally: Tally) -> dict[str, object]:
    chart, layout, turns = drawing.chart, drawing.layout, table_of_turns(drawing.chart)
    groups = {id(way.targets): way.targets for way in chart.ways}
    group_numbers = {key: number for number, key in enumerate(groups)}
    return {
        "name": PurePath(chart.quest.main.source.name).stem,
        "intro": chart.quest.intro,
        "width": layout.width,
        "height": layout.height,
        "farArrows": len(layout.far),
        "start": chart.start.number,
        "stops": [_stop(stop, drawing) for stop in chart.stops],
        "ways": [_way(way, group_numbers[id(way.targets)]) for way in chart.ways],
        "groups": [[stop.number for stop in group] for group in groups.values()],
        "arrows": [
            {
                "from": arrow.source.number,
                "to": arrow.target.number,
                "ways": [way.number for way in arrow.ways],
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


def _stop(stop: Stop, drawing: Drawing) -> dict[str, object]:
    box = drawing.layout.boxes[stop.number]
    return {
        "id": stop.id,
        "traits": stop.traits,
        "passages": stop.passages,
        # Without the folders, which are nobody's business once the page is shared.
        "where": f"{PurePath(stop.location.file).name}:{stop.location.line}",
        "source": _source_line(stop.location),
        "box": [*_pairs([box.centre]), box.width, box.height],
        "games": drawing.coverage.visits[stop] if drawing.coverage else 0,
    }


def _source_line(location: Location) -> str:
    """From the column on, as a whole quest in XML may be one line."""
    start = location.source.line_starts[location.line - 1] + location.column - 1
    line = location.source.text[start : start + _LONGEST_SOURCE_LINE + 1].partition("\n")[0]
    return line if len(line) <= _LONGEST_SOURCE_LINE else line[:-1] + "…"


def _way(way: Way, group: int) -> dict[str, object]:
    words = {"label": way.label, "letter": way.letter, "condition": way.condition, "target": way.target}
    always = {"from": way.source.number, "kind": way.kind, "line": way.line, "group": group}
    return always | {key: text for key, text in words.items() if text}


def _way_number(way: Way | None) -> int:
    return way.number if way else -1


def _hops(hops: list[Hop]) -> list[tuple[int, int]]:
    return [(_way_number(way), stop.number) for way, stop in hops]


def _turn(turn: Turn) -> dict[str, object]:
    offers = [(letter, _way_number(way), following) for letter, (way, following) in turn.offers.items()]
    return {"hops": _hops(turn.hops), "offers": offers} | ({"fault": turn.fault} if turn.fault else {})


def _journey(journey: Journey) -> dict[str, object]:
    return {
        "name": journey.reader.name,
        "letters": journey.reader.letters,
        "hops": _hops(journey.hops),
        "moves": [(move.at.number, move.letter) for move in journey.moves],
        "ended": journey.ended,
        "problem": journey.problem,
    }
