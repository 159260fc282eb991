"""Which includes may fire where."""

from collections import defaultdict

from questml.analysis.stations import StationLink, SurveyedStation
from questml.analysis.values.shapes import ANYTHING, ShapeIndex
from questml.expressions.values import name_key
from questml.model.steps import Pattern


class Inclusions:
    """They are grouped by pattern, as a thousand may each match every station."""

    def __init__(self, stations: list[SurveyedStation]) -> None:
        self.groups: dict[tuple[str, str], list[StationLink]] = defaultdict(list)
        self.hosts: dict[tuple[str, str], list[SurveyedStation]] = defaultdict(list)
        self.groups_at: dict[SurveyedStation, list[list[StationLink]]] = defaultdict(list)
        shapes: dict[str, list[str]] = defaultdict(list)
        for station in stations:
            for include in station.authored.includes:
                for pattern in include.patterns:
                    link = StationLink(
                        include, "include", (include.check or pattern.check) is not None, targets=(station,)
                    )
                    self.groups[station.chapter.name, _shape(pattern)].append(link)
                    shapes[station.chapter.name].append(_shape(pattern))
        indexes = {name: ShapeIndex(each) for name, each in shapes.items()}
        for station in stations:
            if index := indexes.get(station.chapter.name):
                for shape in index.fitting(name_key(station.authored.id)):
                    self.hosts[station.chapter.name, shape].append(station)
                    self.groups_at[station].append(self.groups[station.chapter.name, shape])

    def at(self, station: SurveyedStation) -> list[StationLink]:
        links = [link for group in self.groups_at.get(station, ()) for link in group if link.targets[0] is not station]
        links.sort(key=lambda link: (link.node.location[1:], not link.conditional))
        return list({id(link.node): link for link in links}.values())

    def matching(self, pattern: Pattern, holder: SurveyedStation) -> list[SurveyedStation]:
        return self.hosts.get((holder.chapter.name, _shape(pattern)), [])


def _shape(pattern: Pattern) -> str:
    text, core = pattern.pattern, pattern.pattern.strip("*")
    return ANYTHING * text.startswith("*") + core + ANYTHING * (text.endswith("*") and core != "")
