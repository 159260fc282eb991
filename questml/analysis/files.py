"""Checks files and folders, in which some files are quests and others only their chapters."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from questml.analysis.checking import check_quest
from questml.analysis.surveying import Survey, survey
from questml.diagnostics import Diagnostic, ReadError, Source
from questml.formats import Document, quest_files, read_leniently
from questml.loading import CHAPTER_EXTENSIONS, open_quest
from questml.model import Chapter, Quest, build_leniently
from questml.model.quest import START, About, Place
from questml.source import read_source

# In a chapter that several quests share, these are true only if they are true for each.
_UNUSED = ("unreachable-station", "never-read", "unused-silence")


class Report(NamedTuple):
    """`files` are the real paths of all that was read."""

    findings: list[Diagnostic]
    files: set[Path]


class _Opened(NamedTuple):
    """A quest with the faults that were passed over, which grow as its chapters are opened."""

    path: Path
    quest: Quest
    faults: list[Diagnostic]

    @property
    def files(self) -> set[Path]:
        found = survey(self.quest)
        sources = [chapter.source for chapter in found.chapters.values()]
        sources += [error.location.source for error in found.unreadable.values() if error.location]
        return {self.path.resolve(), *(source.path.resolve() for source in sources if source.path)}

    def report(self, ignore: Collection[str]) -> Report:
        return Report(check_quest(self.quest, ignore, self.faults), self.files)


def check_files(paths: Iterable[Path], ignore: Collection[str] = ()) -> Report:
    """Check each quest among these files and folders with its chapters, and no chapter as a quest of its own."""
    files = {file.resolve(): file for path in paths for file in quest_files(path)}
    reports: dict[Path, Report] = {}
    covered: set[Path] = set()
    for real, file in files.items():
        if real not in covered and (opened := _open_if_playable(file)):
            opened = _first_chapter(opened, files)
            # What was taken for a quest may turn out to be a chapter of this one.
            for chapter in opened.files:
                reports.pop(chapter, None)
            reports[opened.path.resolve()] = opened.report(ignore)
            covered |= opened.files
    for real, file in files.items():
        if real not in covered:
            reports[real] = _report_on_stray(file, ignore)
    return _joined(list(reports.values()))


def _open(path: Path) -> _Opened:
    readable, faults = read_leniently(read_source(path))
    broken_lines = {fault.location.line for fault in faults if fault.location}

    def build(document: Document, name: str) -> Chapter:
        chapter, found = build_leniently(document if name else readable, name)
        faults.extend(each for each in found if name or not (each.location and each.location.line in broken_lines))
        return chapter

    # The loader would refuse a faulty file, so it is handed a stand-in, and `build` takes what was read above.
    return _Opened(path, open_quest(Source(START, str(path), path), "ql", build), faults)


def _open_if_playable(path: Path) -> _Opened | None:
    with suppress(ReadError):
        if (opened := _open(path)).quest.main.find(START):
            return opened
    return None


def _first_chapter(opened: _Opened, files: dict[Path, Path]) -> _Opened:
    """Where chapters lead to each other and several have a start, the one that play most likely begins with."""
    found = survey(opened.quest)
    if len(found.chapters) == 1:
        return opened
    entered = _entered_at_start(found)
    best = min(
        (each for each in found.chapters.values() if each.source.path in files and each.find(START)),
        key=lambda each: (each.name in entered, each.about.title == About().title, each.name.count("/")),
        default=opened.quest.main,
    )
    other = _open_if_playable(files[best.source.path]) if best.name and best.source.path else None
    return other if other and opened.path.resolve() in other.files else opened


def _entered_at_start(found: Survey) -> set[str]:
    starts = {found.at(Place(name, START)) for name in found.chapters}
    return {
        target.chapter.name
        for site in found.sites
        for link in site.links
        for target in link.targets[:1]
        if target in starts and target.chapter is not site.chapter
    }


def _report_on_stray(path: Path, ignore: Collection[str]) -> Report:
    """A file that is no quest on its own. If it is a chapter of one near it, its share of that one's findings."""
    real = path.resolve()
    for other in _files_naming(path):
        if (opened := _open_if_playable(other)) and real in opened.files:
            return Report([each for each in opened.report(ignore).findings if _file_of(each) == real], {real})
    try:
        return _open(path).report(ignore)
    except ReadError as error:
        return Report(list(error.diagnostics), {real})


def _files_naming(path: Path) -> Iterator[Path]:
    """The quest files in its folder and the one above that may have a target in this file."""
    folders = [path.parent, Path(os.path.normpath(path.parent / ".."))] if path.is_file() else []
    near = sorted(each for folder in folders for each in folder.glob("*") if each.suffix.lower() in CHAPTER_EXTENSIONS)
    for other in near:
        with suppress(ReadError):
            if other.is_file() and other != path and f"{path.stem.lower()}:" in read_source(other).text.lower():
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
