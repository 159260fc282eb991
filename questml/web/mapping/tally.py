"""The book club's numbers. page/tally.js works out the same for the paths that are typed into the page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from questml.web.mapping.chart import Chart, MapStation
from questml.web.mapping.journeys import Journey, MapNote


class Parting(NamedTuple):
    """Where readers first chose differently: at which of their letters, and who took which."""

    at: MapStation
    position: int
    names: dict[str, list[str]]


class Tally:
    """A reader counts once for a station or a link, however often they passed it."""

    def __init__(self, chart: Chart, journeys: Sequence[Journey]) -> None:
        self.journeys = journeys
        self.at_stations = Counter(
            station for each in journeys for station in dict.fromkeys(hop.station for hop in each.hops)
        )
        self.on_links = Counter(
            link for each in journeys for link in dict.fromkeys(hop.link for hop in each.hops) if link
        )
        self.parting = _first_parting(journeys)
        self.endings: dict[MapStation, list[str]] = {
            station: [] for station in chart.stations if "ending" in station.traits or "may-end" in station.traits
        }
        for journey in journeys:
            for station in journey.endings:
                self.endings.setdefault(station, []).append(journey.reader.name)
        self.notes = Counter(note.station for journey in journeys for note in journey.notes if note.station)

    def as_json(self) -> dict[str, object]:
        parting = self.parting
        return {
            "readers": [
                {
                    "name": journey.reader.name,
                    "path": journey.reader.letters,
                    "stations": [station.id for station in journey.stations],
                    "ended": journey.ended,
                    "problem": journey.problem,
                    **({"notes": [_as_json(note) for note in journey.notes]} if journey.is_recorded else {}),
                }
                for journey in self.journeys
            ],
            "endings": {station.id: len(names) for station, names in self.endings.items() if names},
            "stations": {station.id: readers for station, readers in self.at_stations.items()},
            "choices": [
                {"station": link.source.id, "label": link.label, "line": link.line, "readers": readers}
                for link, readers in self.on_links.items()
                if link.kind in ("choice", "input", "option")
            ],
            "parted": parting and {"station": parting.at.id, "position": parting.position, "letters": parting.names},
        }


def _as_json(note: MapNote) -> dict[str, object]:
    return {"number": note.number, "station": note.name, "text": note.text}


def _first_parting(journeys: Sequence[Journey]) -> Parting | None:
    """Who has stopped has not parted from the others."""
    for index in count():
        journeys = [journey for journey in journeys if index < len(journey.moves)]
        names = defaultdict(list)
        for journey in journeys:
            names[journey.moves[index].letter].append(journey.reader.name)
        if len(names) > 1:
            return Parting(journeys[0].moves[index].at, index + 1, dict(sorted(names.items())))
        if not names:
            break
    return None
