"""Which includes may fire where."""

from collections import defaultdict

from questml.analysis.shapes import ANYTHING, ShapeIndex
from questml.analysis.sites import Link, Site
from questml.expressions.values import name_key
from questml.model.steps import Pattern


class Inclusions:
    """They are grouped by pattern, as a thousand may each match every station."""

    def __init__(self, sites: list[Site]) -> None:
        self.groups: dict[tuple[str, str], list[Link]] = defaultdict(list)
        self.hosts: dict[tuple[str, str], list[Site]] = defaultdict(list)
        self.groups_at: dict[Site, list[list[Link]]] = defaultdict(list)
        shapes: dict[str, list[str]] = defaultdict(list)
        for site in sites:
            for include in site.station.includes:
                for pattern in include.patterns:
                    link = Link(include, "include", (include.check or pattern.check) is not None, targets=(site,))
                    self.groups[site.chapter.name, _shape(pattern)].append(link)
                    shapes[site.chapter.name].append(_shape(pattern))
        indexes = {name: ShapeIndex(each) for name, each in shapes.items()}
        for site in sites:
            if index := indexes.get(site.chapter.name):
                for shape in index.fitting(name_key(site.station.id)):
                    self.hosts[site.chapter.name, shape].append(site)
                    self.groups_at[site].append(self.groups[site.chapter.name, shape])

    def at(self, site: Site) -> list[Link]:
        links = [link for group in self.groups_at.get(site, ()) for link in group if link.targets[0] is not site]
        links.sort(key=lambda link: (link.node.location[1:], not link.conditional))
        return list({id(link.node): link for link in links}.values())

    def matching(self, pattern: Pattern, holder: Site) -> list[Site]:
        return self.hosts.get((holder.chapter.name, _shape(pattern)), [])


def _shape(pattern: Pattern) -> str:
    text, core = pattern.pattern, pattern.pattern.strip("*")
    return ANYTHING * text.startswith("*") + core + ANYTHING * (text.endswith("*") and core != "")
