"""The map as an SVG file, with its title, its legend and its readers."""

import re
from pathlib import Path
from typing import NamedTuple

from questml.web.mapping.captions import text_width
from questml.web.mapping.drawing import MapDrawing, directed, escaped, moved_to
from questml.web.mapping.reader_lines import KEY_LINE, draw_key, draw_readers
from questml.web.mapping.tally import Tally

ASSETS = Path(__file__).parent / "page"
_MARGIN = 28
_NARROWEST = 560


class Sheet(NamedTuple):
    """What surrounds the drawing in a file. The page exports with the same. The drawing goes at `left` and `top`."""

    heading: str
    width: int
    left: int
    top: int


def light_colours() -> dict[str, str]:
    css = (ASSETS / "colours.css").read_text(encoding="utf-8")
    return dict(re.findall(r"--([\w-]+): ([^;]+);", css.partition("@media")[0]))


def sheet_for(drawing: MapDrawing) -> Sheet:
    colours, title = light_colours(), drawing.chart.title
    # Drawing programs do not know CSS variables.
    css = re.sub(r"var\(--([\w-]+)\)", lambda found: colours[found[1]], (ASSETS / "drawing.css").read_text("utf-8"))
    width = max(drawing.layout.width, _NARROWEST, round(text_width(title, 26)) + 2 * _MARGIN)
    parts = [
        f"<title>{escaped(title)}</title><style>{css}</style>",
        f'<rect width="100%" height="100%" fill="{colours["paper"]}"/>',
        f'<text class="heading" x="{_MARGIN}" y="46">{escaped(*directed([title], drawing.language.direction))}</text>',
    ]
    x, y = _MARGIN + 0.0, 60
    shades = [
        (sample, f"In {share} of games" if shade else "In no game")
        for shade, (sample, share) in enumerate(drawing.shades())
    ]
    for sample, meaning in [*drawing.legend(), *shades]:
        room = 64 + text_width(meaning, 13)
        if x + room > width:
            x, y = _MARGIN, y + 28
        parts.append(
            f'<g {moved_to(complex(x, y))}>{sample}<g class="key"><text x="45" y="19">{meaning}</text></g></g>'
        )
        x += room
    return Sheet("\n".join(parts), width, (width - drawing.layout.width) // 2, y + 28)


def write_svg(drawing: MapDrawing, tally: Tally) -> str:
    heading, width, left, top = sheet_for(drawing)
    bottom = top + drawing.layout.height
    height = bottom + KEY_LINE * (len(tally.journeys) + 1)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
{heading}
<g {moved_to(complex(left, top))}>{drawing.markup(*draw_readers(drawing, tally))}</g>
{draw_key(tally.journeys, complex(_MARGIN, bottom))}
</svg>
"""
