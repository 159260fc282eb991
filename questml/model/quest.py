"""A quest: its first chapter, and the way to the others and to its media."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from questml.diagnostics import Diagnostic, Location, ReadError, Source, did_you_mean, nearest
from questml.expressions.nodes import Expression, Literal, Template
from questml.expressions.values import Value, name_key, visible
from questml.files.folders import Root, is_url
from questml.files.names import WORDS, stem_of
from questml.files.source import read_source
from questml.formats import CHAPTER_EXTENSIONS, format_of
from questml.languages import Language, language_named
from questml.languages.tags import broader_tags
from questml.model.steps import Choice, Declaration, Include, Mark, Option, Pattern, Station, fits_pattern, walk
from questml.records import record

if TYPE_CHECKING:
    from questml.model.translation import Translation

START = "start"
BACK = "back"
_HINTS_KEPT = 10_000
INK_ENDS = ("END", "DONE")


class Place(NamedTuple):
    """A station, by its chapter's name and its id."""

    chapter: str
    station: str

    def __str__(self) -> str:
        return f"{self.chapter}:{self.station}" if self.chapter else self.station


class About(NamedTuple):
    """The title page. `cover` is the source of an image."""

    title: str = "Untitled"
    author: str = "Anonymous"
    intro: str = ""
    date: str = ""
    email: str = ""
    homepage: str = ""
    cover: str = ""


@record
class StyleClass:
    location: Location = field(compare=False, repr=False)
    name: str
    inherits: tuple[str, ...]
    css: Expression


@dataclass(frozen=True)
class Chapter:
    """One file. The first chapter's `name` is empty; any other's is its path from there, without the extension.

    `style` has what is set of the page's look, under keys such as `background.color` and `font.size`.
    """

    name: str
    about: About
    language: str
    debug: bool
    style: dict[str, str]
    classes: tuple[StyleClass, ...]
    stations: tuple[Station, ...]
    source: Source = field(compare=False, repr=False)
    warnings: tuple[Diagnostic, ...] = field(compare=False, repr=False)
    declarations: tuple[Declaration, ...] = ()

    @cached_property
    def includes(self) -> tuple[tuple[Station, Include], ...]:
        return tuple((station, include) for station in self.stations for include in station.includes)

    @cached_property
    def screens(self) -> tuple[Station, ...]:
        return tuple(station for station in self.stations if station.screen)

    @cached_property
    def _by_id(self) -> dict[str, Station]:
        return {station.id: station for station in reversed(self.stations)}

    @cached_property
    def _by_key(self) -> dict[str, Station]:
        return {name_key(station.id): station for station in reversed(self.stations)}

    @cached_property
    def unlabelled_targets(self) -> frozenset[str]:
        """Of each choice without a label, the target as far as it is written out."""
        targets = (each.target for each in walk(self.stations) if isinstance(each, Choice) and not each.label)
        starts = (each.parts[0] if isinstance(each, Template) else each for each in targets)
        return frozenset(str(each.value).strip() for each in starts if isinstance(each, Literal))

    @cached_property
    def did_you_mean(self) -> Callable[[str], str]:
        """The hint for an id that is not here. It is remembered, as a search takes one dangling link many times."""
        return lru_cache(_HINTS_KEPT)(partial(did_you_mean, candidates=[station.id for station in self.stations]))

    def find(self, station_id: str) -> Station | None:
        """The first station with exactly this id, or else the first whose id is equal as a name."""
        return self._by_id.get(station_id) or self._by_key.get(name_key(station_id))

    @cached_property
    def _marks(self) -> dict[int, dict[str, Mark | Option]]:
        return {}

    def marks_in(self, station: Station) -> dict[str, Mark | Option]:
        """Its marks and its options with an id, by `name_key`. Of two with one key, the first."""
        if id(station) not in self._marks:
            marks = [node for node in walk(station.steps) if isinstance(node, Mark | Option) and node.id]
            self._marks[id(station)] = {name_key(mark.id): mark for mark in reversed(marks)}
        return self._marks[id(station)]

    def destination(self, target: str) -> Destination | None:
        """The station with this id, or else the mark that `station.mark` means."""
        if station := self.find(target):
            return Destination(self, station)
        station_id, _, mark_id = target.rpartition(".")
        station = self.find(station_id.strip()) if station_id else None
        mark = station and self.marks_in(station).get(name_key(mark_id))
        return Destination(self, station, mark) if station and mark else None

    def means_back(self, target: str) -> bool:
        """`back` always does; `Back` only where no station has that name."""
        return target.strip() == BACK or (name_key(target) == BACK and self.find(target) is None)


class Destination(NamedTuple):
    """Where a target leads: a station's start, or a mark in it."""

    chapter: Chapter
    station: Station
    mark: Mark | Option | None = None


# Given a reference and the chapter that makes it. Raises ReadError for a file that cannot be read.
ChapterOpener = Callable[[str, Chapter], Chapter | None]


_Derived = TypeVar("_Derived")


class Midway(NamedTuple):
    """Where games begin in place of the start, with what memory, and the `flags` with which `play` begins there."""

    place: Place
    at: int
    last: Place | None
    was_shown: bool
    memory: dict[str, Value]
    flags: tuple[str, ...]


class Quest:
    """A loaded quest. It never changes, so any number of games can share it. Chapters are read when first needed."""

    def __init__(self, main: Chapter, open_chapter: ChapterOpener | None = None, root: Root | None = None) -> None:
        self.main = main
        self.root = root
        self.translation: Translation | None = None
        self.midway: Midway | None = None
        self.original = self  # Without the translation.
        # What later stages have worked out from this quest and keep for as long as it lives.
        self.derived: dict[object, object] = {}
        self._open_chapter = open_chapter
        self._chapters = {"": main}
        self._references: dict[tuple[str, str], Chapter | None] = {}
        self._stem = stem_of(main.source.name)
        self._languages: dict[str, Language] = {}

    def derive(self, key: object, make: Callable[[], _Derived]) -> _Derived:
        """What `make` gives, worked out once for each key."""
        if key not in self.derived:
            self.derived[key] = make()
        return cast(_Derived, self.derived[key])

    def with_main(self, main: Chapter) -> Quest:
        return Quest(main, self._open_chapter, self.root)

    def translated(self, translation: Translation) -> Quest:
        """The same chapters, shown in another language."""
        twin = Quest(self.main, self._open_chapter, self.root)
        twin.translation, twin.original, twin.midway = translation, self.original, self.midway
        return twin

    def shown_name(self, kind: str, name: str) -> str:
        """The title, the intro, or the name of a screen or an achievement, as players read it."""
        return self.translation.names[kind].get(name, name) if self.translation else name

    def reader_language(self, chapter: Chapter) -> Language:
        """That of the players' own words. Whatever a check can see stays in `language_of`."""
        return self.translation.language if self.translation else self.language_of(chapter)

    def __deepcopy__(self, memo: object) -> Quest:
        return self  # It never changes.

    def __repr__(self) -> str:
        return f"<Quest {self.title!r} from {self.main.source.name}>"

    @property
    def title(self) -> str:
        return self.shown_name("title", self.main.about.title)

    @property
    def heading(self) -> str:
        """The title, for which the file's name stands in if it is missing."""
        return self._stem if self.main.source.path and self.title == About().title else self.title

    @property
    def author(self) -> str:
        return self.main.about.author

    @property
    def intro(self) -> str:
        return self.shown_name("intro", self.main.about.intro)

    def language_of(self, chapter: Chapter) -> Language:
        """A chapter that does not say otherwise is in the language of the first."""
        return self.language_named(self.main.language if chapter.language == "english" else chapter.language)

    def language_named(self, name: str) -> Language:
        """With the author's own words for it. Raises ReadError if their file has a fault."""
        if name not in self._languages:
            language = language_named(name)
            if path := self.words_file(language.tag):
                from questml.languages.own_words import with_own_words

                shown = Path(self.main.source.name).with_name(path.name)
                language = with_own_words(language, read_source(path, str(shown)))
            self._languages[name] = language
        return self._languages[name]

    def words_file(self, tag: str) -> Path | None:
        found = (self.find_medium(f"./{self._stem}.{each}{WORDS}", self.main) for each in broader_tags(tag))
        return next(filter(None, found), None)

    def chapter(self, name: str) -> Chapter | None:
        """The chapter that a Place names."""
        return self._chapters.get(name) or self.find_chapter(name, self.main)

    def chapter_or_main(self, name: str) -> Chapter:
        return self.chapter(name) or self.main

    def find_chapter(self, reference: str, asker: Chapter) -> Chapter | None:
        """The chapter that the `file` of a `file:id` target means."""
        if name_key(reference) == name_key(self._path_from(asker.name, "")):
            return self.main
        if (key := (reference, asker.name)) not in self._references:
            opened = self._open_chapter
            found = (opened(reference, asker) or opened(visible(reference), asker)) if opened else None
            self._references[key] = found and self._chapters.setdefault(found.name, found)
        return self._references[key]

    def resolve(self, target: str, asker: Chapter, station: Station | None = None) -> Destination | None:
        """Where a target leads, as written in this station. Raises ReadError if that is a file that cannot be read."""
        if station and (mark := asker.marks_in(station).get(name_key(target))):
            return Destination(asker, station, mark)
        if found := asker.destination(target):
            return found
        reference, colon, rest = target.partition(":")
        chapter = self.find_chapter(reference.strip(), asker) if colon and reference.strip() else None
        return chapter.destination(rest) if chapter else None

    def includes_at(self, chapter: Chapter, station: Station) -> Iterator[tuple[Destination, Include, list[Pattern]]]:
        """Each include that may fire at a station, in order, after its holder and before its patterns that match."""
        for home in [self.main, chapter] if chapter.name else [chapter]:
            for holder, include in home.includes:
                may_fire = holder is not station and (home is chapter or include.everywhere)
                if may_fire and (patterns := self.patterns_at(include, chapter, station)):
                    yield Destination(home, holder), include, patterns

    def patterns_at(self, include: Include, chapter: Chapter, station: Station) -> list[Pattern]:
        """Those of an include's patterns that match a station. None do where it makes an exception."""
        fits = partial(self._fits, chapter=chapter, key=name_key(station.id), by_chapter=include.everywhere)
        patterns = [each for each in include.patterns if fits(each.pattern)]
        return [] if patterns and any(map(fits, include.exceptions)) else patterns

    def _fits(self, pattern: str, chapter: Chapter, key: str, *, by_chapter: bool) -> bool:
        file, colon, rest = pattern.partition(":")
        if by_chapter and colon and fits_pattern(file.strip(), name_key(chapter.name or self._stem)):
            return fits_pattern(rest.strip(), key)
        return fits_pattern(pattern, key)

    def place_of(self, target: str, asker: Chapter) -> Place | None:
        """For those who leave a target's errors to the turn that takes it: None also if its chapter cannot be read."""
        try:
            found = self.resolve(target, asker)
        except ReadError:
            return None
        return Place(found[0].name, found[1].id) if found else None

    def why_missing(self, target: str, asker: Chapter, advice: str = "; add it, or correct the name") -> str:
        """The message for a target that `resolve` cannot find. It ends with `advice` if no name is close."""
        if overlong := self.overlong_target(target, asker):
            return f'there is no station "{target[:200]}"; {overlong[1]}'
        if advice and target in INK_ENDS:
            return f'there is no station "{target}"; to end the game, write === in place of the arrow'
        reference, colon, station_id = target.partition(":")
        chapter = self.find_chapter(reference.strip(), asker) if colon and reference.strip() else None
        if chapter:
            cure = chapter.did_you_mean(station_id) or "; add it there, or correct the name"
            return f'there is no station "{station_id[:200]}" in {chapter.source.name}{cure}'
        cure = asker.did_you_mean(target) or advice
        stem, _, extension = reference.strip()[:200].rpartition(".")
        if colon and stem and f".{extension.lower()}" in CHAPTER_EXTENSIONS:
            cure = f'; name a chapter without its extension, as in "{stem}:{station_id[:200]}"'
        also = f', and no chapter "{reference[:200]}" in the quest\'s folder' if colon else ""
        return f'there is no station "{target[:200]}"{also}{cure}'

    def overlong_target(self, target: str, asker: Chapter) -> tuple[str, str] | None:
        """The target that was meant and the cure, if a label or a comment follows it on its line of QL."""
        for gap in reversed(list(re.finditer(r"[\s:,;|–—-]*\s", target[:200]))):
            meant, rest = target[: gap.start()], target[gap.end() :]
            if not (asker.means_back(meant) or self.place_of(meant, asker)) or format_of(asker.source) != "ql":
                continue
            if rest.startswith("//"):
                return meant, "put the comment on a line of its own"
            starts = asker.unlabelled_targets
            is_unlabelled = target in starts or any(target.startswith(each) for each in starts if each[len(meant) :])
            if is_unlabelled and any(map(str.isalpha, rest)):
                close = nearest(target, [each.id for each in asker.stations]) if rest[0].islower() else None
                if close is None or name_key(close) == name_key(meant):
                    return meant, f'if you mean "{meant}", the label "{rest[:80]}" goes on the next line, indented'
        return None

    def target_for(self, place: Place, asker: str) -> str:
        """How the chapter named `asker` would write a target that leads to this place."""
        return place.station if place.chapter == asker else f"{self._path_from(asker, place.chapter)}:{place.station}"

    def find_medium(self, source: str, asker: Chapter) -> Path | None:
        """The file of an image, music or embed, if it is inside the root."""
        if self.root is None or asker.source.path is None or is_url(source):
            return None
        return self.root.find(source, asker.source.path)

    def _path_from(self, asker: str, chapter: str) -> str:
        # Names start with `..` only in the original layout, where the first chapter's folder is `quest`.
        return posixpath.relpath(f"/quest/{chapter or self._stem}", posixpath.dirname(f"/quest/{asker}"))
