"""The map in Graphviz's DOT language, for other tools to lay out."""

from questml.diagnostics import printable
from questml.web.mapping.chart import Arrow, Chart, MapStation
from questml.web.mapping.coverage import RandomVisits
from questml.web.mapping.reader_lines import COLOURS, readers_on_legs
from questml.web.mapping.svg import light_colours
from questml.web.mapping.tally import Tally

_TIPS = {
    "choice": "normal",
    "jump": "normalnormal",
    "goto": "vee",
    "call": "normal",
    "shared": "odot",
    "computed": "odiamond",
    "include": "box",
}
# Graphviz cannot read a much longer string.
_LONGEST_LABEL = 1000

Attributes = dict[str, str]


def write_dot(chart: Chart, tally: Tally, coverage: RandomVisits | None) -> str:
    """Nodes are numbered, and have the stations' ids as labels."""
    colours = light_colours()
    lines = [
        f"graph {_listed({'label': chart.title, 'labelloc': 't', 'fontname': 'Helvetica'})}",
        f"node {_listed({'shape': 'box', 'style': 'rounded,filled', 'fillcolor': 'white', 'fontname': 'Helvetica'})}",
        f"edge {_listed({'fontname': 'Helvetica', 'fontsize': '10'})}",
    ]
    for station in chart.stations:
        attributes = _station_attributes(station, colours)
        if coverage and station is not chart.start:
            attributes["fillcolor"] = colours[f"shade-{coverage.shade(station)}"]
        if tally.at_stations[station]:
            attributes["xlabel"] = str(tally.at_stations[station])
        lines.append(f"n{station.number} {_listed(attributes)}")
    legs = readers_on_legs(chart, tally.journeys)
    for index, arrow in enumerate(chart.arrows):
        attributes = _arrow_attributes(arrow, colours)
        if readers := legs.get(index):
            attributes["color"] = ":".join(colours[f"reader-{reader % COLOURS}"] for reader in readers)
            attributes["label"] = f"{attributes['label']} ({len(readers)})".strip()
        lines.append(f"n{arrow.source.number} -> n{arrow.target.number} {_listed(attributes)}")
    return "digraph quest {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _station_attributes(station: MapStation, colours: dict[str, str]) -> Attributes:
    looks = {
        "include": {"style": "filled", "fillcolor": colours["include-fill"], "color": colours["include"]},
        "screen": {"shape": "tab", "style": "filled", "color": colours["accent"]},
        "may-end": {"color": colours["ending"], "penwidth": "2"},
        "ending": {"peripheries": "2", "fillcolor": colours["ending-fill"], "color": colours["ending"]},
        "unreachable": {"style": "rounded,filled,dotted", "fontcolor": colours["soft"]},
        "missing": {"style": "rounded,filled,dashed", "color": colours["missing"], "fontcolor": colours["missing"]},
        "start": {"fillcolor": colours["ink"], "fontcolor": "white"},
    }
    label = "\n".join([station.id, *(f"“{title}”" for title in station.titles)])
    attributes = {"label": label} | ({"class": " ".join(station.traits)} if station.traits else {})
    for trait, look in looks.items():
        attributes |= look if trait in station.traits else {}
    return attributes


def _arrow_attributes(arrow: Arrow, colours: dict[str, str]) -> Attributes:
    return {
        "label": " ".join(link.letter for link in arrow.links if link.letter),
        "tooltip": "\n".join(
            f"{link.label or (link.within or link).label} {link.condition}".strip() for link in arrow.links
        ),
        "color": colours[arrow.kind],
        "arrowhead": _TIPS[arrow.kind],
        "dir": "both" if arrow.kind == "call" else "",
        "arrowtail": "empty" if arrow.kind == "call" else "",
        "style": "dashed" if arrow.conditional else "",
    }


def _listed(attributes: Attributes) -> str:
    return "[" + ", ".join(f"{name}={_quoted(value)}" for name, value in attributes.items() if value) + "]"


def _quoted(text: str) -> str:
    """Graphviz would obey backslashes and HTML entities in a label."""
    text = printable(text[:_LONGEST_LABEL]).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return '"' + text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") + '"'
