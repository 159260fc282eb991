"""Which includes may fire where."""

from collections import defaultdict
from collections.abc import Hashable

from questml.analysis.stations import StationLink, SurveyedStation
from questml.analysis.values.shapes import ANYTHING, ShapeIndex
from questml.expressions.values import name_key
from questml.model.quest import Quest
from questml.model.steps import Include, Pattern


class Inclusions:
    """They are grouped by pattern, as a thousand may each match every station."""

    def __init__(self, quest: Quest, stations: list[SurveyedStation]) -> None:
        self.groups: dict[Hashable, list[StationLink]] = defaultdict(list)
        self.hosts: dict[Hashable, list[SurveyedStation]] = defaultdict(list)
        self.groups_at: dict[SurveyedStation, list[list[StationLink]]] = defaultdict(list)
        self._keys: dict[int, Hashable] = {}
        # By chapter, or None for all, and by the shape of the ids that may match: one pattern of each group.
        samples: dict[str | None, dict[str, list[tuple[Include, Pattern]]]] = defaultdict(lambda: defaultdict(list))
        for station in stations:
            for include in station.authored.includes:
                scope = None if include.everywhere and not station.chapter.name else station.chapter.name
                for pattern in include.patterns:
                    key = self._keys[id(pattern)] = scope, include.everywhere, pattern.pattern, include.exceptions
                    if key not in self.groups:
                        names_chapter = include.everywhere and ":" in pattern.pattern
                        samples[scope][ANYTHING if names_chapter else _shape(pattern)].append((include, pattern))
                    is_checked = (include.check or pattern.check) is not None
                    self.groups[key].append(StationLink(include, "include", is_checked, targets=(station,)))
        for scope, by_shape in samples.items():
            index = ShapeIndex(by_shape)
            for station in (each for each in stations if scope in (None, each.chapter.name)):
                for shape in index.fitting(name_key(station.authored.id)):
                    for include, pattern in by_shape[shape]:
                        if pattern in quest.patterns_at(include, station.chapter, station.authored):
                            self.hosts[self._keys[id(pattern)]].append(station)
                            self.groups_at[station].append(self.groups[self._keys[id(pattern)]])

    def at(self, station: SurveyedStation) -> list[StationLink]:
        links = [link for group in self.groups_at.get(station, ()) for link in group if link.targets[0] is not station]
        links.sort(key=lambda link: (link.targets[0].chapter.name, link.node.location[1:], not link.conditional))
        return list({id(link.node): link for link in links}.values())

    def matching(self, pattern: Pattern) -> list[SurveyedStation]:
        return self.hosts.get(self._keys[id(pattern)], [])


def _shape(pattern: Pattern) -> str:
    text, core = pattern.pattern, pattern.pattern.strip("*")
    return ANYTHING * text.startswith("*") + core + ANYTHING * (text.endswith("*") and core != "")
