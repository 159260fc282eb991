"""Checks files and folders, in which some files are quests and others only their chapters."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from questml.analysis.surveying import Survey, survey
from questml.checking.checker import check_quest
from questml.checking.context import CheckContext
from questml.checking.rules.content import named_media
from questml.diagnostics import Diagnostic, ReadError, Source
from questml.files.belonging import is_tested
from questml.files.folders import entries
from questml.files.names import extension_of, stem_of
from questml.files.source import peek, read_source
from questml.files.translations import quests_translated_by
from questml.formats import CHAPTER_EXTENSIONS, format_named_by, quest_files, read_leniently
from questml.formats.ink.includes import files_including
from questml.loading import open_quest
from questml.model import Chapter, Quest, build_leniently
from questml.model.quest import START, About, Place

Result = TypeVar("Result")
LenientReader = Callable[[Source, str | None, str], tuple[Chapter, list[Diagnostic]]]

# In a chapter that several quests share, these are true only if they are true for each.
_UNUSED = ("unreachable-station", "never-read", "unused-silence")
_PLACEHOLDER = r"\[.{1,80}?\]|\{.{1,80}?\}"


class Report(NamedTuple):
    """`files` are the real paths of all that was read."""

    findings: list[Diagnostic]
    files: set[Path]


class Opened(NamedTuple):
    """A quest with the faults that were passed over, which grow as its chapters are opened."""

    path: Path
    quest: Quest
    faults: list[Diagnostic]

    @property
    def files(self) -> set[Path]:
        found = survey(self.quest)
        sources = [chapter.source for chapter in found.chapters.values()]
        sources += self.quest.main.source.included
        sources += [error.location.source for error in found.unreadable.values() if error.location]
        return {self.path.resolve(), *(source.path.resolve() for source in sources if source.path)}

    def report(self, ignore: Collection[str]) -> Report:
        return Report(check_quest(self.quest, ignore, self.faults), self.files)


def check_files(paths: Iterable[Path], ignore: Collection[str] = ()) -> Report:
    """Check each quest among these files and folders with its chapters, and no chapter as a quest of its own."""
    named = [each for path in paths for each in quests_translated_by(path) or [path]]

    def report_on_quest(opened: Opened) -> Report:
        own = opened.report(ignore)
        # A chapter may have a start too, and alone it seems to read names that nothing sets.
        is_in_doubt = own.findings and opened.path in named
        return (_share_of_outer_quest(opened.path, own.files, ignore) if is_in_doubt else None) or own

    return _joined(_for_each_quest(named, report_on_quest, lambda path: _report_on_stray(path, ignore)))


def quests_among(paths: Iterable[Path]) -> list[Path]:
    """The files here that are no chapter of another here, whether or not they can be loaded."""
    return _for_each_quest(paths, lambda opened: opened.path, lambda path: path)


def first_file_of(path: Path) -> Path:
    """That of the quest which has this file as a chapter; or else the file itself."""
    others = list(files_leading_to(path))
    for quest in quests_among([path, *others]) if others else ():
        if (opened := _open_if_playable(quest)) and path.resolve() in opened.files:
            return quest
    return path


def file_to_play(path: Path) -> Path:
    """A chapter with a `start` of its own is played alone; any other stands for its quest."""
    first = first_file_of(path)
    return path if first == path or _open_if_playable(path) else first


def parts_of(paths: Iterable[Path]) -> Iterator[Path]:
    """The quests among these files and folders, with as many of their chapters and media as can be found."""
    for file in (file for path in paths for file in quest_files(path)):
        yield file
        with suppress(ReadError):
            opened = open_leniently(file)
            yield from opened.files
            media = named_media(CheckContext(opened.quest))
            yield from filter(None, (opened.quest.find_medium(source, chapter) for chapter, source, _ in media))


def _for_each_quest(
    paths: Iterable[Path], playable: Callable[[Opened], Result], stray: Callable[[Path], Result]
) -> list[Result]:
    """In the order of the files. Only the results are kept, so one quest at a time is in memory."""
    files = {Path(os.path.realpath(file)): file for path in paths for file in quest_files(path)}
    results: dict[Path, Result] = {}
    covered: set[Path] = set()
    for real, file in files.items():
        if real not in covered and (opened := _open_if_playable(file)):
            opened = _first_chapter(opened, files)
            # What was taken for a quest may turn out to be a chapter of this one.
            for chapter in opened.files:
                results.pop(chapter, None)
                covered.add(chapter)
            results[opened.path.resolve()] = playable(opened)
    results |= {real: stray(file) for real, file in files.items() if real not in covered}
    return [results[real] for real in files if real in results]


def read_chapter_leniently(source: Source, format: str | None, name: str) -> tuple[Chapter, list[Diagnostic]]:
    document, structural = read_leniently(source, format)
    chapter, found = build_leniently(document, name)
    broken_lines = {fault.location.line for fault in structural if fault.location}
    return chapter, structural + [each for each in found if not (each.location and each.location.line in broken_lines)]


def open_leniently(path: Path, read_chapter: LenientReader = read_chapter_leniently) -> Opened:
    faults: list[Diagnostic] = []

    def read(source: Source, format: str | None, name: str) -> Chapter:
        chapter, found = read_chapter(source, format, name)
        faults.extend(found)
        return chapter

    return Opened(path, open_quest(read_source(path), None, read), faults)


def _open_if_playable(path: Path) -> Opened | None:
    with suppress(ReadError):
        if (opened := open_leniently(path)).quest.main.find(START):
            return opened
    return None


def _first_chapter(opened: Opened, files: dict[Path, Path]) -> Opened:
    """Where chapters lead to each other and several have a start, the one that play most likely begins with."""
    found = survey(opened.quest)
    if len(found.chapters) == 1:
        return opened
    entered, counted = _entered_at_start(found), _entered_at_start(found, only_unknown=True)
    best = min(
        (each for each in found.chapters.values() if each.source.path in files and each.find(START)),
        key=lambda each: (each.name in entered, *_signs_of_a_later_chapter(each), each.name in counted),
        default=opened.quest.main,
    )
    other = _open_if_playable(files[best.source.path]) if best.name and best.source.path else None
    return other if other and opened.path.resolve() in other.files else opened


def _signs_of_a_later_chapter(chapter: Chapter) -> tuple[int, ...]:
    """The most telling first."""
    path = chapter.source.path or Path(chapter.source.name)
    return (
        not is_tested(path),
        chapter.about.title == About().title,
        not chapter.about.intro,
        stem_of(path).lower() != path.parent.name.lower(),
        len(path.parts),
    )


def _entered_at_start(found: Survey, *, only_unknown: bool = False) -> set[str]:
    """The chapters to whose start another has a link, or only one that cannot be told, such as `part[n]:start`."""
    starts = {found.at(Place(name, START)) for name in found.chapters}
    links = ((site, link) for site in found.stations for link in site.links if link.unknown or not only_unknown)
    ways = {id(link.targets): (site.chapter, link.targets) for site, link in links}
    return {
        target.chapter.name
        for chapter, targets in ways.values()
        for target in targets
        if target in starts and target.chapter is not chapter
    }


def _report_on_stray(path: Path, ignore: Collection[str]) -> Report:
    """A file that is no quest on its own."""
    real = Path(os.path.realpath(path))
    if path.exists() and (share := _share_of_outer_quest(path, {real}, ignore)):
        return share
    try:
        opened = open_leniently(path)
    except ReadError as error:
        return Report(list(error.diagnostics), {real})
    # Until a file that may lead here can be read, nothing but this one's syntax can be judged.
    return Report(opened.faults, {real}) if any(map(_is_faulty, files_leading_to(path))) else opened.report(ignore)


def _share_of_outer_quest(path: Path, files: set[Path], ignore: Collection[str]) -> Report | None:
    """If another quest near this file has these files as chapters, its findings in them."""
    for other in files_leading_to(path):
        if other.resolve() not in files and (outer := _open_if_playable(other)) and files <= outer.files:
            return Report([each for each in outer.report(ignore).findings if _file_of(each) in files], files)
    return None


def _is_faulty(path: Path) -> bool:
    try:
        return bool(open_leniently(path).faults)
    except ReadError:
        return True


def files_leading_to(path: Path) -> Iterator[Path]:
    seen, waiting = {path.resolve()}, [path]
    while waiting:
        for other in _files_naming(waiting.pop(), path):
            if other.resolve() not in seen:
                seen.add(other.resolve())
                waiting.append(other)
                yield other


def _files_naming(path: Path, origin: Path) -> Iterator[Path]:
    """The files in the origin's folder and the one above that may have a target in this file, or include it."""
    if format_named_by(path.name) == "ink":
        yield from files_including(path)
        return
    folders = [origin.parent, Path(os.path.normpath(origin.parent / ".."))] if path.is_file() else []
    near = sorted(each for folder in folders for each in entries(folder) if extension_of(each) in CHAPTER_EXTENSIONS)
    # A number in its name may be computed, as in `part[n]:start`.
    pieces = re.split(r"([0-9]+)", stem_of(path))
    reference = "".join(f"(?:{each}|{_PLACEHOLDER})" if each.isdecimal() else re.escape(each) for each in pieces)
    for other in near:
        with suppress(ReadError):
            if other.is_file() and re.search(f"{reference}:", peek(other), re.IGNORECASE):
                yield other


def _file_of(finding: Diagnostic) -> Path | None:
    return finding.location.source.path if finding.location else None


def _joined(reports: list[Report]) -> Report:
    if len(reports) == 1:
        return reports[0]

    def identity(finding: Diagnostic) -> tuple[object, ...]:
        return _file_of(finding), finding.location[1:] if finding.location else finding.message, finding.code

    readers = Counter[Path | None](file for report in reports for file in report.files)
    votes = Counter(each for report in reports for each in set(map(identity, report.findings)))
    findings, seen = [], set()
    for report in reports:
        for each in report.findings:
            is_agreed = each.code not in _UNUSED or votes[identity(each)] == readers[_file_of(each)]
            findings += [each] if is_agreed and identity(each) not in seen else []
        seen |= set(map(identity, report.findings))
    return Report(findings, {file for file in readers if file})
