"""Lints a quest."""

from questml.analysis.surveying import survey
from questml.diagnostics import Diagnostic
from questml.model.quest import Quest


def check_quest(quest: Quest) -> list[Diagnostic]:
    """Every finding in a quest and its chapters that the source does not silence, in the order of the files."""
    found = survey(quest)
    findings = [each for error in found.unreadable.values() for each in error.diagnostics]
    for site in found.sites:
        for link in site.links:
            if link.how == "written" and link.missing:
                message = quest.why_missing(link.missing[0], site.chapter)
                findings.append(Diagnostic(message, link.node.location, "error", "missing-station"))
    return findings
