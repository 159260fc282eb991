"""The order in which to read a quest from cover to cover."""

from collections.abc import Iterator
from heapq import heappop, heappush

from questml.analysis.stations import SurveyedStation
from questml.analysis.surveying import Survey


def chapters_in_reading_order(surveyed: Survey) -> list[list[SurveyedStation]]:
    """The order of the files, except that a station waits until one that leads to it has come. Chapters stay whole."""
    chapters: dict[str, list[SurveyedStation]] = {}
    for station in dict.fromkeys([*_as_reached(surveyed), *surveyed.stations]):
        chapters.setdefault(station.chapter.name, []).append(station)
    return list(chapters.values())


def _as_reached(surveyed: Survey) -> Iterator[SurveyedStation]:
    numbers = {station: number for number, station in enumerate(surveyed.stations)}
    waiting = [numbers[surveyed.start]] if surveyed.start else []
    seen, followed = set(waiting), set()
    while waiting:
        yield (station := surveyed.stations[heappop(waiting)])
        for link in station.links:
            if link.kind != "include" and id(link.targets) not in followed:
                followed.add(id(link.targets))
                for number in {numbers[each] for each in link.targets} - seen:
                    seen.add(number)
                    heappush(waiting, number)
