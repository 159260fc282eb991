"""The book club's numbers. page/tally.js works out the same for the paths that are typed into the page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from questml.web.mapping.chart import Chart, Stop
from questml.web.mapping.following import Journey


class Parting(NamedTuple):
    """Where readers first chose differently: at which of their letters, and who took which."""

    at: Stop
    position: int
    names: dict[str, list[str]]


class Tally:
    """A reader counts once for a stop or a way, however often they passed it."""

    def __init__(self, chart: Chart, journeys: Sequence[Journey]) -> None:
        self.journeys = journeys
        self.at_stops = Counter(stop for each in journeys for stop in dict.fromkeys(hop.stop for hop in each.hops))
        self.on_ways = Counter(way for each in journeys for way in dict.fromkeys(hop.way for hop in each.hops) if way)
        self.parting = _first_parting(journeys)
        self.endings: dict[Stop, list[str]] = {
            stop: [] for stop in chart.stops if "ending" in stop.traits or "may-end" in stop.traits
        }
        for journey in journeys:
            if journey.ended:
                self.endings.setdefault(journey.hops[-1].stop, []).append(journey.reader.name)

    def as_json(self) -> dict[str, object]:
        parting = self.parting
        return {
            "readers": [
                {
                    "name": journey.reader.name,
                    "path": journey.reader.letters,
                    "stations": [hop.stop.id for hop in journey.hops],
                    "ended": journey.ended,
                    "problem": journey.problem,
                }
                for journey in self.journeys
            ],
            "endings": {stop.id: len(names) for stop, names in self.endings.items() if names},
            "stations": {stop.id: readers for stop, readers in self.at_stops.items()},
            "choices": [
                {"station": way.source.id, "label": way.label, "line": way.line, "readers": readers}
                for way, readers in self.on_ways.items()
                if way.kind != "jump"
            ],
            "parted": parting and {"station": parting.at.id, "position": parting.position, "letters": parting.names},
        }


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
