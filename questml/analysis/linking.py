"""Finds a quest's chapters, and where each link leads."""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from questml.analysis.shapes import ANYTHING, UNSET, VISITED, ShapeIndex, is_exact, is_open
from questml.analysis.sites import Link, Site, written_text
from questml.analysis.strings import Shapes, Strings
from questml.diagnostics import ReadError
from questml.expressions.values import name_key
from questml.model.quest import Chapter, Quest
from questml.model.steps import Include, Pattern


class _Ends(NamedTuple):
    targets: tuple[Site, ...] = ()
    missing: tuple[str, ...] = ()
    returns: bool = False
    unknown: bool = False


class Linker:
    """Makes the sites of every chapter that a link names, and fills in their links."""

    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        self.chapters: dict[str, Chapter] = {}
        self.unreadable: dict[str, ReadError] = {}
        self.sites: list[Site] = []
        self.by_station: dict[int, Site] = {}
        self._ends: dict[tuple[str, str], _Ends] = {}
        self._failed: set[tuple[str, str]] = set()
        self._add(quest.main)
        done = 0
        # A computed target may open a chapter, whose setters may give it more to lead to.
        while done < len(self.sites):
            while done < len(self.sites):
                self._link_written(self.sites[done])
                done += 1
            self.strings = Strings(self.sites, self._guests())
            self._link_computed()

    def _add(self, chapter: Chapter) -> None:
        if chapter.name not in self.chapters:
            self.chapters[chapter.name] = chapter
            for station in chapter.stations:
                self.sites.append(self.by_station.setdefault(id(station), Site(chapter, station)))

    def _link_written(self, site: Site) -> None:
        for link in site.links:
            assert not isinstance(link.node, Include)
            if (target := written_text(link.node.target)) is not None:
                link.targets, link.missing, link.returns, link.unknown = self._follow(target, site.chapter)
                link.how = "back" if link.returns else "written"

    def _follow(self, target: str, asker: Chapter) -> _Ends:
        if (key := (target, asker.name)) not in self._ends:
            if asker.means_back(target):
                self._ends[key] = _Ends(returns=True)
            elif not asker.find(target) and not self._opens(target, asker):
                self._ends[key] = _Ends(unknown=True)
            elif found := self.quest.resolve(target, asker):
                self._ends[key] = _Ends((self.by_station[id(found[1])],))
            else:
                self._ends[key] = _Ends(missing=(target,))
        return self._ends[key]

    def _opens(self, target: str, asker: Chapter) -> bool:
        """Take in the chapter that a target names, if any. False if that cannot be read."""
        reference, colon, _ = (each.strip() for each in target.partition(":"))
        if colon and reference and is_exact(reference) and (reference, asker.name) not in self._failed:
            try:
                self._add(self.quest.find_chapter(reference, asker) or asker)
            except ReadError as error:
                self._failed.add((reference, asker.name))
                self.unreadable.setdefault(error.file or reference, error)
        return not colon or (reference, asker.name) not in self._failed

    def _guests(self) -> set[Site]:
        guests = set(waiting := [site for site in self.sites if site.station.includes])
        while waiting:
            for link in waiting.pop().links:
                if link.kind == "jump":
                    if link.how != "written":
                        return set(self.sites)
                    waiting += set(link.targets) - guests
                    guests.update(link.targets)
        return guests

    def _link_computed(self) -> None:
        by_chapter: dict[str, dict[int, tuple[Shapes, list[Link]]]] = defaultdict(dict)
        for site in self.sites:
            for link in site.links:
                if link.how == "computed" and not isinstance(link.node, Include):
                    shapes = self.strings.printed(link.node.target, site)
                    by_chapter[site.chapter.name].setdefault(id(shapes), (shapes, []))[1].append(link)
        for name, groups in by_chapter.items():
            asker = self.chapters[name]
            fitting = self._fitting(
                {each for shapes, _ in groups.values() for each in shapes if is_open(each)} - {VISITED}, asker
            )
            for shapes, links in groups.values():
                ends = _merged(
                    [self._follow_shape(shape, asker, fitting) for shape in sorted(shapes)], ANYTHING in shapes
                )
                for link in links:
                    link.targets, link.missing, link.returns, link.unknown = ends

    def _follow_shape(self, shape: str, asker: Chapter, fitting: dict[str, tuple[Site, ...]]) -> _Ends:
        if shape == VISITED:
            return _Ends(returns=True)
        if is_open(shape):
            return _Ends(fitting.get(name_key(shape), ()), unknown=True)
        ends = self._follow(shape.replace(UNSET, "0"), asker)
        return ends._replace(missing=()) if UNSET in shape else ends

    def _fitting(self, shapes: set[str], asker: Chapter) -> dict[str, tuple[Site, ...]]:
        """The stations whose ids, as this chapter would write them, fit each shape."""
        fitting: dict[str, list[Site]] = defaultdict(list)
        for shape in sorted(shapes):
            self._opens(shape, asker)
        index = ShapeIndex(map(name_key, shapes))
        for site in self.sites if shapes else ():
            if site.chapter.find(site.station.id) is site.station:
                for shape in index.fitting(name_key(self.quest.target_for(site.place, asker.name))):
                    fitting[shape].append(site)
        return {shape: tuple(sites) for shape, sites in fitting.items()}


def _merged(ends: list[_Ends], one_has_all: bool) -> _Ends:
    """Where it can, it shares the largest tuple of targets, as thousands of links may each lead anywhere."""
    targets = [each.targets for each in ends if each.targets] or [()]
    return _Ends(
        max(targets, key=len) if one_has_all or len(targets) == 1 else tuple(dict.fromkeys(chain(*targets))),
        tuple(target for each in ends for target in each.missing),
        any(each.returns for each in ends),
        any(each.unknown for each in ends),
    )


class Inclusions:
    """Which includes may fire where. They are grouped by pattern, as a thousand may each match every station."""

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
