"""Reports as JUnit's XML, which CI services show: a suite for each quest, with a case for each walk and each rule."""

import re
from collections.abc import Iterable, Sequence

from lxml import etree

from questml.diagnostics import QuestError
from questml.testing.trial import Trial, TrialReport
from questml.walks.describing import describe
from questml.walks.witness import Failure

_NOT_IN_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_SEARCHES = {
    "error": "no turn fails",
    "dead-end": "no dead end",
    "difference": "plays as the old version does",
    "coverage": "enough is covered",
}


def junit_xml(reports: Iterable[tuple[Trial, TrialReport]], unreadable: Iterable[tuple[str, QuestError]]) -> bytes:
    root = etree.Element("testsuites", name="questml")
    for trial, report in reports:
        suite = _add(root, "testsuite", name=str(trial.plan.path))
        for name, failures in _cases(trial, report):
            case = _add(suite, "testcase", classname=str(trial.plan.path), name=name)
            if failures:
                text = "\n\n".join(describe(trial.quest, failure) for failure in failures)
                tag = "skipped" if failures[0].is_warning else "failure"  # A goal that is neither met nor ruled out.
                _add(case, tag, text, message=failures[0].message, type=failures[0].kind)
    for name, error in unreadable:
        case = _add(_add(root, "testsuite", name=name), "testcase", classname=name, name="can be read")
        _add(case, "error", str(error), message=error.message)
    for element in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _cases(trial: Trial, report: TrialReport) -> Iterable[tuple[str, Sequence[Failure]]]:
    for walk in trial.walks:
        yield walk.path.relative_to(trial.folder).as_posix(), [each for each in walk.failures if not each.is_warning]
    for rule in trial.rules:
        written = rule.location.source.line(rule.location.line).strip()
        name = f"{rule.kind} {written}" if rule.is_flag else written
        own = [failure for failure in report.failures if failure.rule == rule.location]
        yield name, [failure for failure in own if not failure.is_warning or failure.kind == "not-reached"]
    if trial.upgrade_from:
        yield "old saves play on", [failure for failure in report.errors if failure.kind == "upgrade"]
    for kind, name in _SEARCHES.items():
        failures = [failure for failure in report.errors if failure.kind == kind]
        if failures or kind == "error" or (kind == "difference" and trial.against):
            yield name, failures


def _add(parent: etree._Element, tag: str, text: str = "", **attributes: str) -> etree._Element:
    element = etree.SubElement(parent, tag, {key: _NOT_IN_XML.sub("\ufffd", each) for key, each in attributes.items()})
    element.text = _NOT_IN_XML.sub("\ufffd", text) or None
    return element
