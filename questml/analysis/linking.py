"""Finds a quest's chapters, and where each link leads."""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from questml.analysis.neighbours import Neighbours
from questml.analysis.stations import StationLink, SurveyedStation, written_text
from questml.analysis.values.possible_strings import PossibleStrings, Shapes
from questml.analysis.values.shapes import ANYTHING, UNSET, VISITED, ShapeIndex, fits, is_open
from questml.diagnostics import Location, ReadError
from questml.expressions.values import name_key
from questml.model.quest import BACK, Chapter, Quest
from questml.model.steps import Mark, Option, Setter


class _Ends(NamedTuple):
    targets: tuple[SurveyedStation, ...] = ()
    missing: tuple[str, ...] = ()
    returns: bool = False
    unknown: bool = False
    marks: tuple[tuple[SurveyedStation, Mark | Option], ...] = ()


class Linker:
    """Surveys every chapter that a link may lead to, and fills in their links. `Survey` has the fields."""

    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        self.chapters: dict[str, Chapter] = {}
        self.references: dict[str, dict[str, Chapter]] = {}
        self.guessed: dict[str, Location] = {}
        self.unreadable: dict[str, ReadError] = {}
        self.stations: list[SurveyedStation] = []
        self.by_station: dict[int, SurveyedStation] = {}
        self._ends: dict[tuple[str, str], _Ends] = {}
        self._opened: dict[tuple[str, str], Chapter | None] = {}
        self._failed: set[tuple[str, str]] = set()
        self._add(quest.main)
        done = 0
        # A computed target may open a chapter, whose setters may give it more to lead to.
        while True:
            while done < len(self.stations):
                self._link_written(self.stations[done])
                done += 1
            self.strings = PossibleStrings(self.stations, self._guests(), quest.main.declarations)
            self.neighbours = Neighbours(quest.root, self.chapters.values())
            self._link_computed()
            if done == len(self.stations):
                break

    def _add(self, chapter: Chapter) -> None:
        if chapter.name not in self.chapters:
            self.chapters[chapter.name] = chapter
            self.references[chapter.name] = {}
            for station in chapter.stations:
                self.stations.append(self.by_station.setdefault(id(station), SurveyedStation(chapter, station)))

    def _open(self, reference: str, asker: Chapter) -> Chapter | None:
        """Take in the chapter that the `file` of a `file:id` means, if there is one and it can be read."""
        if (key := _from_folder(reference, asker)) not in self._opened:
            try:
                self._opened[key] = self.quest.find_chapter(reference, asker) if reference else None
            except ReadError as error:
                self._opened[key] = None
                self._failed.add(key)
                self.unreadable.setdefault(error.file or reference, error)
        if chapter := self._opened[key]:
            self._add(chapter)
            self.references[asker.name][reference] = chapter
        return chapter

    def _link_written(self, station: SurveyedStation) -> None:
        for link in station.links:
            if (target := written_text(link.target)) is not None:
                ends = _own_mark(target, station) or self._follow(target, station.chapter)
                link.targets, link.missing, link.returns, link.unknown, link.marks = ends
                link.how = "back" if link.returns else "written"

    def _follow(self, target: str, asker: Chapter) -> _Ends:
        if (key := (target, asker.name)) not in self._ends:
            self._ends[key] = self._find_ends(target, asker)
        return self._ends[key]

    def _find_ends(self, target: str, asker: Chapter) -> _Ends:
        if asker.means_back(target):
            return _Ends(returns=True)
        if not asker.destination(target):
            self._open(reference := _file_in(target), asker)
            if _from_folder(reference, asker) in self._failed:
                return _Ends(unknown=True)
        found = self.quest.resolve(target, asker)
        if found is None:
            return _Ends(missing=(target,))
        station = self.by_station[id(found.station)]
        return _Ends((station,), marks=((station, found.mark),) if found.mark else ())

    def _guests(self) -> set[SurveyedStation]:
        shared = [link for station in self.stations for link in station.links if link.kind == "shared"]
        if any(link.how != "written" for link in shared):
            return set(self.stations)
        waiting = [station for station in self.stations if station.authored.includes or station.authored.screen]
        waiting += [target for link in shared for target in link.targets]
        guests = set(waiting)
        while waiting:
            for link in waiting.pop().links:
                if not link.is_offer:
                    if link.how != "written":
                        return set(self.stations)
                    waiting += set(link.targets) - guests
                    guests.update(link.targets)
        return guests

    def _link_computed(self) -> None:
        by_chapter: dict[str, dict[int, tuple[Shapes, list[StationLink]]]] = defaultdict(dict)
        for station in self.stations:
            for link in station.links:
                if link.how == "computed":
                    shapes = self.strings.printed(link.target, station)
                    by_chapter[station.chapter.name].setdefault(id(shapes), (shapes, []))[1].append(link)
        for name, groups in by_chapter.items():
            self._link_groups(list(groups.values()), self.chapters[name])
        for station in (each for each in self.stations if each.has_marks):
            for link in station.links:
                if link.how == "computed":
                    _add_own_marks(link, station, self.strings.printed(link.target, station))

    def _link_groups(self, groups: list[tuple[Shapes, list[StationLink]]], asker: Chapter) -> None:
        """A group is the links of one chapter whose targets can come to the same shapes."""
        open_shapes: dict[str, Location] = {}
        for shapes, links in groups:
            for shape in sorted(filter(is_open, shapes - {VISITED})):
                open_shapes.setdefault(shape, links[0].node.location)
        fitting = self._fitting(open_shapes, asker) if open_shapes else {}
        for shapes, links in groups:
            ends = _merged([self._follow_shape(shape, asker, fitting) for shape in sorted(shapes)], ANYTHING in shapes)
            for link in links:
                link.targets, link.missing, link.returns, link.unknown, link.marks = ends

    def _follow_shape(self, shape: str, asker: Chapter, fitting: dict[str, _Ends]) -> _Ends:
        if shape == VISITED:
            return _Ends(returns=True)
        if is_open(shape):
            return fitting.get(name_key(shape), _Ends(unknown=True))
        ends = self._follow(shape.replace(UNSET, "0"), asker)
        return ends._replace(missing=()) if UNSET in shape else ends

    def _open_all(self, shapes: dict[str, Location], asker: Chapter) -> dict[str, list[Chapter]]:
        """Take in the chapters that open shapes may lead to. Gives those that the `file` of each may mean."""
        meant = {}
        for shape, location in shapes.items():
            if is_open(file := _file_in(shape)):
                meant[shape] = self._guess(self.neighbours.chapters_fitting(file, asker), asker, location)
            elif chapter := self._open(file.replace(UNSET, "0"), asker):
                meant[shape] = [chapter]
        # Of a target that cannot be told, such as `[exit [n]]`, the best guess is any string that the quest sets.
        if untold := [location for shape, location in shapes.items() if shape.startswith(ANYTHING)]:
            self._guess(self._stored_files(), asker, untold[0])
        return meant

    def _guess(self, references: list[str], asker: Chapter, location: Location) -> list[Chapter]:
        known = set(self.chapters)
        chapters = [chapter for reference in references if (chapter := self._open(reference, asker))]
        self.guessed |= {chapter.name: location for chapter in chapters if chapter.name not in known}
        return chapters

    def _stored_files(self) -> list[str]:
        """What stands before a colon in the strings that setters store."""
        setters = ((node, station) for station in self.stations for node in station.nodes if isinstance(node, Setter))
        values = (self.strings.printed(node.value, station) for node, station in setters if node.kind == "string")
        files = {_file_in(text).replace(UNSET, "0") for text in chain.from_iterable(values)}
        return sorted(file for file in files if not is_open(file))

    def _fitting(self, shapes: dict[str, Location], asker: Chapter) -> dict[str, _Ends]:
        """Where each open shape may lead, by its key. The location is that of a link that has it."""
        # A file has more spellings than the one that `target_for` gives, so in these chapters the id alone is matched.
        keys_by_id: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for shape, chapters in self._open_all(shapes, asker).items():
            for chapter in chapters:
                keys_by_id[chapter.name][name_key(shape.partition(":")[2])].append(name_key(shape))
        ids = {name: ShapeIndex(id_shapes) for name, id_shapes in keys_by_id.items()}
        targets = ShapeIndex(map(name_key, shapes))
        stations: dict[str, dict[SurveyedStation, None]] = defaultdict(dict)
        marks: dict[str, list[tuple[SurveyedStation, Mark | Option]]] = defaultdict(list)
        for station in self.stations:
            if station.chapter.find(station.authored.id) is not station.authored:
                continue
            for mark in (None, *station.marks.values()):
                ending = f".{mark.id}" if mark else ""
                keys = set(targets.fitting(name_key(self.quest.target_for(station.place, asker.name) + ending)))
                if index := ids.get(station.chapter.name):
                    for id_shape in index.fitting(name_key(station.authored.id + ending)):
                        keys.update(keys_by_id[station.chapter.name][id_shape])
                for key in keys:
                    stations[key][station] = None
                    marks[key] += [(station, mark)] if mark else []
        return {key: _Ends(tuple(each), unknown=True, marks=tuple(marks[key])) for key, each in stations.items()}


def _own_mark(target: str, station: SurveyedStation) -> _Ends | None:
    mark = station.marks.get(name_key(target)) if target.strip() != BACK else None
    return _Ends((station,), marks=((station, mark),)) if mark else None


def _add_own_marks(link: StationLink, station: SurveyedStation, shapes: Shapes) -> None:
    keys = [name_key(shape.replace(UNSET, "0")) for shape in shapes - {VISITED}]
    marks = station.marks
    if own := [(station, mark) for key, mark in marks.items() if any(fits(each, key) for each in keys)]:
        link.marks += tuple(own)
        link.targets += () if station in link.targets else (station,)
        link.missing = tuple(target for target in link.missing if name_key(target) not in marks)


def _file_in(target: str) -> str:
    """The `file` of a `file:id`, or nothing."""
    file, colon, _ = target.partition(":")
    return file.strip() if colon else ""


def _from_folder(reference: str, asker: Chapter) -> tuple[str, str]:
    """All that it depends on which file is meant. A hundred chapters of one folder may each lead to all the others."""
    return reference, asker.name.rpartition("/")[0]


def _merged(ends: list[_Ends], one_has_all: bool) -> _Ends:
    """Where it can, it shares the largest tuple of targets, as thousands of links may each lead anywhere."""
    targets = [each.targets for each in ends if each.targets] or [()]
    return _Ends(
        max(targets, key=len) if one_has_all or len(targets) == 1 else tuple(dict.fromkeys(chain(*targets))),
        tuple(target for each in ends for target in each.missing),
        any(each.returns for each in ends),
        any(each.unknown for each in ends),
        tuple(mark for each in ends for mark in each.marks),
    )
