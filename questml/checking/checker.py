"""Runs the rules on a quest."""

import re
from collections.abc import Collection, Iterator, Sequence

from questml.checking.context import CheckContext, line_start
from questml.checking.rules import CODES, FATAL_CODES, RULES, UNUSED_SILENCE
from questml.checking.silencing import Silences
from questml.diagnostics import Diagnostic, Location, did_you_mean
from questml.loading import collector_paused
from questml.model.quest import Quest

# The rules that hold for ink too.
_ABOUT_PLAY = ("endless-jumps", "dead-end", "options-run-out", "return-without-call", "call-without-return")
_ABOUT_STEPS = (
    "unreachable-station",
    "unused-mark",
    "dead-step",
    "constant-check",
    "shadowed-branch",
    "duplicate-label",
)


def check_quest(quest: Quest, ignore: Collection[str] = (), faults: Sequence[Diagnostic] = ()) -> list[Diagnostic]:
    """Every finding in a quest and its chapters that is not ignored or silenced, by file and line.

    `faults` are the errors that a lenient reading of it passed over, to which opening a chapter may add. They are
    among the findings, and what may only follow from them is not.
    """
    with collector_paused():
        context = CheckContext(quest, faults)
        chapters = context.survey.chapters.values()
        silences = Silences(source for chapter in chapters for source in (chapter.source, *chapter.source.included))
        findings = [*context.faults, *context.unreadable]
        for finding, element in _findings(context, ignore):
            is_fatal, places = finding.code in FATAL_CODES, (element, finding.location or element)
            follows_a_fault = any(line_start(each) in context.faulty_lines for each in places)
            if is_fatal or not (silences.covers(finding.code, *places) or follows_a_fault):
                findings.append(finding)
        if context.is_whole and UNUSED_SILENCE not in ignore:
            findings += _unused(silences, ignore)
    files = {chapter.source.name: number for number, chapter in enumerate(chapters)}

    def position(finding: Diagnostic) -> tuple[object, ...]:
        at = finding.location
        return (files.get(at.file, len(files)), at.file, at.line, at.column) if at else (len(files), "")

    return sorted(dict.fromkeys(findings), key=position)


def _findings(context: CheckContext, ignore: Collection[str]) -> Iterator[tuple[Diagnostic, Location]]:
    """Each with the place where its element starts."""
    for chapter in context.survey.chapters.values():
        for warning in chapter.warnings:
            if warning.location and warning.code not in ignore:
                yield warning, warning.location
    for code, rule in RULES.items():
        if code not in ignore and (context.is_whole or not rule.needs_whole):
            for location, message, at in rule.find(context):
                if location.source.format != "ink" or _holds_for_ink(code, location, message):
                    yield Diagnostic(location.source.worded(message), at or location, rule.severity, code), location


def _holds_for_ink(code: str, location: Location, message: str) -> bool:
    """Not what is about QL's spelling, or about steps and variables that the reader has added."""
    if code == "never-read":
        return re.match(r'"\w+"', message) is not None and not location.is_implied
    return code in FATAL_CODES or code in _ABOUT_PLAY or (code in _ABOUT_STEPS and not location.is_implied)


def _unused(silences: Silences, ignore: Collection[str]) -> Iterator[Diagnostic]:
    for code, location in silences.unused():
        if not code:
            message = 'this comment names no finding; add its code, as in "check: ignore never-read"'
        elif code not in CODES:
            message = (
                f'there is no code "{code[:80]}"{did_you_mean(code, CODES) or "; a code stands in [ ] after a finding"}'
            )
        else:
            message = f"there is no {code} finding to ignore here; delete the comment, or move it above that line"
        if code not in ignore and not silences.covers(UNUSED_SILENCE, location):
            yield Diagnostic(message, location, "warning", UNUSED_SILENCE)
