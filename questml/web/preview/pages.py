"""The preview's page, and its two frames, which hold the published player and the map."""

from collections.abc import Collection
from pathlib import Path

from questml.web.mapping.chart import Chart
from questml.web.mapping.drawing import MapDrawing
from questml.web.mapping.svg import ASSETS
from questml.web.mapping.tally import Tally
from questml.web.mapping.webpage import map_data
from questml.web.page import Html, assemble_page
from questml.web.preview.draft import Draft
from questml.web.publishing.publication import PLAYER

_PAGE = Path(__file__).parent / "page"


def preview_page() -> str:
    return assemble_page(
        _PAGE / "preview.html",
        styles=[ASSETS / "colours.css", _PAGE / "preview.css"],
        script=_PAGE / "main.js",
        data=None,
        fields={},
        allow={"img-src": ["data:"], "frame-src": ["'self'"], "connect-src": ["'self'"]},
    )


def game_frame(draft: Draft) -> str:
    """It is sent each draft's story, and is loaded anew only if a draft's media need another policy."""
    return assemble_page(
        _PAGE / "game_frame.html",
        styles=[PLAYER / "page.css", _PAGE / "game_frame.css"],
        script=_PAGE / "game_frame.js",
        data=None,
        fields={},
        allow=draft.allowed,
    )


def map_frame(draft: Draft, folded: Collection[str]) -> str:
    drawing = MapDrawing(Chart(draft.quest.original, folded))
    places = [(station.location.file, station.location.line) for station in drawing.chart.stations]
    boxes = {str(site.place): drawing.chart.station_of(site.authored) for site in draft.survey.stations}
    numbers = [(name, (box or drawing.chart.start).number) for name, box in boxes.items()]
    return assemble_page(
        _PAGE / "map_frame.html",
        styles=[*(ASSETS / name for name in ("colours.css", "drawing.css", "map.css")), _PAGE / "map_frame.css"],
        script=_PAGE / "map_frame.js",
        data=map_data(drawing, Tally(drawing.chart, [])) | {"places": places, "boxes": numbers},
        fields={"drawing": Html(drawing.markup())},
    )
