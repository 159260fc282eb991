"""What is wrong with a quest while it is being written.

`check` of a long quest takes too long to wait for after each key. So its last findings are kept, and first only the
stations that have changed since are checked, in a copy of the quest that has little else.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from questml.analysis import survey
from questml.checking.checker import check_quest
from questml.checking.files import Opened, check_files, open_leniently
from questml.checking.rules import CODES, FATAL_CODES
from questml.diagnostics import Diagnostic, Location, ReadError, Severity, Source, did_you_mean, nearest
from questml.editing.companions import companions_of, is_companion
from questml.editing.ink.symbols import InkIndex
from questml.editing.sections import Section, SectionedText
from questml.editing.symbols import Symbol
from questml.editing.workspace import KeptChapters, Workspace
from questml.expressions.nodes import Literal
from questml.expressions.values import name_key
from questml.files.names import RULES, extension_of
from questml.files.source import unsaved_texts
from questml.model.quest import START, Chapter, Quest
from questml.model.steps import Jump, Setter, Station
from questml.walks.rules import condition_rule, read_rules, rule_of
from questml.walks.walk_format import read_walk

# What a station's own text and the ids of the others are enough to tell. `never-set` needs the names that are set.
_LOCAL_CODES = frozenset((
    *FATAL_CODES, "missing-station", "never-set", "unknown-visits", "plus-sign", "built-in-set", "dead-step",
    "misspelt-function", "braced-name", "star-in-word", "step-in-text", "comment-in-text", "duplicate-label",
    "plain-braces", "mistyped-sign", "split-menu",
))  # fmt: skip
_OTHER_CODES = frozenset(CODES) - _LOCAL_CODES
# The full check makes suggestions for the others.
_MOST_SLIPS = 4


class Problem(NamedTuple):
    """A finding, at offsets into its file. One that has only a place runs to the end of its line."""

    start: int
    end: int
    message: str
    severity: Severity
    code: str


Problems = dict[SectionedText, list[Problem]]


class FullCheck(NamedTuple):
    """`problems` has every file that was read. `chapters` has their names, and `variables` those that are set."""

    first: Path
    problems: Problems
    chapters: dict[Path, str]
    variables: list[str]


def _problem(finding: Diagnostic) -> Problem:
    start = end = 0
    if at := finding.location:
        start = min(at.offset, len(at.source.text)) if at.line < len(at.source.line_starts) else len(at.source.text)
        end = start + (getattr(at, "length", 0) or len(at.source.line(at.line)[at.column - 1 :].rstrip()))
    return Problem(start, end, finding.message, finding.severity, finding.code)


def _path_of(finding: Diagnostic, otherwise: Path) -> Path:
    return (finding.location and finding.location.source.path) or otherwise


def check_fully(workspace: Workspace, first: Path) -> FullCheck:
    """All that `check` finds, and what keeps the rules and the walks from being read."""
    paths, chapters, variables = [first], {}, []
    findings: list[Diagnostic] = []
    try:
        if is_companion(first):
            raise ReadError(f'no quest beside "{first.name}" has its name, so nothing reads it; rename it')
        opened = workspace.opened(first)
        paths += opened.files
        found = survey(opened.quest)
        chapters = {each.source.path: name for name, each in found.chapters.items() if each.source.path}
        chapters |= {each.path: "" for each in opened.quest.main.source.included if each.path}
        variables = [each.spelling for each in found.names.values() if each.is_set]
        is_playable = opened.quest.main.find(START) or not first.exists()
        findings += (opened.report(()) if is_playable else check_files([first])).findings
        paths += (companions := companions_of(first))
        for path in companions if not (opened.faults or found.unreadable) else ():
            findings += _companion_faults(workspace, opened.quest, path)
    except ReadError as error:
        findings += error.diagnostics
    by_path = defaultdict(list)
    for finding in findings:
        by_path[_path_of(finding, first)].append(_problem(finding))
    problems = {}
    for path in dict.fromkeys([*paths, *by_path]):
        with suppress(ReadError):
            problems[workspace.file(path)] = by_path[path]
    return FullCheck(first, problems, chapters, variables)


def _companion_faults(workspace: Workspace, quest: Quest, path: Path) -> Iterator[Diagnostic]:
    try:
        source = workspace.file(path).source
        if extension_of(path) == RULES:
            read_rules(quest, source)
            return
        for entry in read_walk(source):
            for words in entry.expectations:
                condition_rule(quest, "always", words)
            for kind, words in entry.rules:
                rule_of(quest, kind.text, words)
    except ReadError as error:
        yield from error.diagnostics


class QuickChecker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._chapters = KeptChapters()

    def check(self, last: FullCheck) -> Problems:
        """For each changed chapter that has sections: what is wrong in the changed ones, and what was in the others."""
        pairs = [(old, self._workspace.file(old.path)) for old in last.problems if old.path in last.chapters]
        changed = {new: _changed_sections(old, new) for old, new in pairs if old.text != new.text}
        changed = {file: sections for file, sections in changed.items() if len(file.sections) > 1}
        if not changed:
            return {}
        problems = {new: _carried_over(last.problems[old], old, new) for old, new in pairs if new in changed}
        if all(file.format == "ink" for file in changed):
            index = InkIndex(list(last.chapters), self._workspace.file)
            return {file: sorted([*own, *_in_ink(index, file, changed[file])]) for file, own in problems.items()}
        targets = _targets_in(each for sections in changed.values() for each in sections.values())
        unknown = sorted(each for each in targets if not any(each in new.keys for _, new in pairs))[:_MOST_SLIPS]
        excerpts = {new.path: _excerpt(new, changed.get(new, {}), targets, unknown) for _, new in pairs}
        with unsaved_texts({path: excerpt.text for path, excerpt in excerpts.items()}):
            opened = self._open(last, [last.chapters[file.path] for file in changed])
            findings = check_quest(opened.quest, _OTHER_CODES, opened.faults)
        for file, own in problems.items():
            for finding in (each for each in findings if each.location and each.location.source.path == file.path):
                problem = excerpts[file.path].in_file(_problem(finding), changed[file])
                own += [problem] if problem and problem not in own else []
            own.sort()
        return problems

    def _open(self, last: FullCheck, chapters: list[str]) -> Opened:
        """With one station more, which leads to the changed chapters and sets what the empty stations did."""

        def read(source: Source, format: str | None, name: str) -> tuple[Chapter, list[Diagnostic]]:
            chapter, faults = self._chapters.read(source, format, name)
            if name:
                return chapter, faults
            nowhere = Location(Source("", "<rest of the quest>"))
            links = [Jump(nowhere, None, Literal(f"{each}:{START}")) for each in chapters if each]
            setters = [Setter(nowhere, "state", Literal(each), Literal(True)) for each in last.variables]
            rest = Station(nowhere, "", False, (), (*setters, *links))
            return replace(chapter, stations=(*chapter.stations, rest)), faults

        return open_leniently(last.first, read)


def _in_ink(index: InkIndex, file: SectionedText, sections: dict[int, Section]) -> Iterator[Problem]:
    """The lines that cannot be parsed, and the names that mean nothing."""
    known = {*index.places.values(), *(Symbol("variable", name) for name in index.globals)}
    for shift, section in sections.items():
        for each in map(_problem, section.ink.faults):
            if " on line " not in each.message:  # That would be counted from the top of the section.
                yield each._replace(start=shift + each.start, end=shift + each.end)
        for symbol, _, name, _, start, end, _ in index.in_section(file, shift, section):
            if symbol.kind != "chapter" and not symbol.station and symbol not in known and name not in index.externals:
                what = "variable" if symbol.kind == "variable" else "knot, stitch or label"
                cure = did_you_mean(symbol.key, (name for name, _ in index.names_at(file, start)))
                yield Problem(start, end, f'there is no {what} "{symbol.key}"{cure}', "error", "syntax")


def _changed_sections(old: SectionedText, new: SectionedText) -> dict[int, Section]:
    known = {section.text for _, section in old.sections}
    return {offset: section for offset, section in new.sections if section.text not in known}


def _carried_over(problems: list[Problem], old: SectionedText, new: SectionedText) -> list[Problem]:
    offsets = {section.text: offset for offset, section in new.sections} if problems else {}
    carried = []
    for each in problems:
        start, section = old.section_at(each.start)
        if (moved := offsets.get(section.text)) is not None:
            carried.append(each._replace(start=each.start + moved - start, end=each.end + moved - start))
    return carried


class _Excerpt(NamedTuple):
    """Some of a file's stations. `offsets` has, by that of each whole section in the file, its offset here."""

    file: SectionedText
    text: str
    offsets: dict[int, int]

    def in_file(self, problem: Problem, changed: dict[int, Section]) -> Problem | None:
        for offset, section in changed.items():
            if 0 <= problem.start - (here := self.offsets[offset]) < len(section.text) + (section.text[-1:] != "\n"):
                lines = self.file.text.count("\n", 0, offset) - self.text.count("\n", 0, here)
                first, *rest = re.split(r"(?<= line )(\d+)", problem.message)
                message = first + "".join(str(int(each) + lines) if each.isdecimal() else each for each in rest)
                shift = offset - here
                return problem._replace(start=problem.start + shift, end=problem.end + shift, message=message)
        return None


def _targets_in(sections: Iterable[Section]) -> set[str]:
    """The keys of their targets, with and without any chapter."""
    named = (each for section in sections for each in section.names if each.kind == "station")
    return {key for each in named if each.role != "defines" for key in (each.key, name_key(each.key.split(":", 1)[-1]))}


def _excerpt(file: SectionedText, changed: dict[int, Section], targets: set[str], unknown: list[str]) -> _Excerpt:
    """A station stays whole if it has changed, if a target may name a mark of it, or if it may silence a finding.

    It stays as an id if a target names it, or is a slip for it.
    """
    holders = {name_key(each.rpartition(".")[0]) for each in targets}
    named = {START, *targets, *(nearest(each, file.keys) for each in unknown)}
    pieces, offsets, length = [], {}, 0
    for offset, section in file.sections:
        if offset in changed or section.may_silence or section.is_needed or section.key in holders:
            offsets[offset] = length
        elif section.key not in named:
            continue
        pieces.append(section.text if offset in offsets else section.emptied)
        length += len(pieces[-1])
    return _Excerpt(file, "".join(pieces), offsets)
