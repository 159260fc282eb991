"""`questml check`."""

import argparse
import os
import sys
from pathlib import Path

from questml.checking.files import check_files
from questml.checking.rules import CODES, FATAL_CODES
from questml.cli.arguments import no_quest_in
from questml.cli.output import Status, paint, print_json, render, report
from questml.diagnostics import Diagnostic, counted, did_you_mean, printable
from questml.files.source import warnings_to


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quests", nargs="+", type=Path, metavar="QUEST", help="a file, or a folder of them")
    parser.add_argument("--strict", action="store_true", help="let warnings fail the check too")
    parser.add_argument(
        "--ignore", type=_codes, action="extend", default=[], metavar="CODE", help="leave out the findings of a code"
    )
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--json", action="store_true", help="print the findings as one JSON object")
    style.add_argument("--brief", action="store_true", help="print one line for each finding")
    style.add_argument("--github", action="store_true", help="print annotations for GitHub Actions")
    parser.epilog = """examples:
  questml check cave.ql                  check a quest and its chapters
  questml check . --strict               check every quest here and below; any finding fails
  questml check cave.ql --ignore never-read,unknown-class

To silence one finding, put a comment on the line above it:
  // check: ignore never-read            in QML: <!-- check: ignore never-read -->

exit status: 0 no errors, 1 errors (with --strict, any finding), 2 a wrong call or file"""


def _codes(text: str) -> list[str]:
    codes = text.lower().replace(",", " ").split()
    for code in codes:
        if code in FATAL_CODES:
            raise argparse.ArgumentTypeError(f"{code} cannot be ignored, as such a quest cannot be played")
        if code not in CODES:
            cure = did_you_mean(code, CODES) or f"; there are {', '.join(CODES[len(FATAL_CODES) :])}"
            raise argparse.ArgumentTypeError(f'there is no code "{code}"{cure}')
    return codes


def run(options: argparse.Namespace) -> Status:
    with warnings_to(None):  # They are among the findings.
        findings, files = check_files(options.quests, options.ignore)
    if not files:
        raise no_quest_in(options.quests[0])
    report(*(finding for finding in findings if finding.location is None))
    if options.json:
        print_json({"findings": [_as_json(finding) for finding in findings]})
    else:
        for finding in findings:
            if options.github:
                print(_annotation(finding))
            elif finding.location:
                print(_as_text(finding, brief=options.brief))
        if any(file.exists() for file in files):
            print(_summary(findings, len(files)))
    if any(finding.code in FATAL_CODES for finding in findings):
        return Status.REFUSED
    return Status.FAULT if any(options.strict or each.severity == "error" for each in findings) else Status.OK


def _as_json(finding: Diagnostic) -> dict[str, object]:
    at = finding.location
    where = {"file": at and at.file, "line": at and at.line, "column": at and at.column}
    where |= {"end_line": at and at.end.line, "end_column": at and at.end.column}
    return {"code": finding.code, "severity": finding.severity, "message": finding.message, **where}


def _as_text(finding: Diagnostic, *, brief: bool) -> str:
    text = render(finding._replace(message=f"{' '.join(finding.message.split())} [{finding.code}]"), sys.stdout)
    return text.partition("\n")[0] if brief else f"{text}\n"


def _annotation(finding: Diagnostic) -> str:
    """A workflow command, which GitHub shows at that line of a pull request."""

    def escaped(text: str, special: str) -> str:
        return printable("".join(f"%{ord(each):02X}" if each in special else each for each in text))

    fields = {"title": finding.code}
    if at := finding.location:
        path = Path(at.file).resolve()
        top = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
        file = (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()
        fields = {"file": file, "line": str(at.line), "col": str(at.column), **fields}
    properties = ",".join(name + "=" + escaped(value, "%\r\n:,") for name, value in fields.items())
    return f"::{finding.severity} {properties}::" + escaped(finding.message, "%\r\n")


def _summary(findings: list[Diagnostic], files: int) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    amounts = [
        counted(number, noun) for number, noun in ((errors, "error"), (len(findings) - errors, "warning")) if number
    ]
    role = "error" if errors else "warning" if findings else "good"
    return paint(f"{' and '.join(amounts) or 'No mistakes found'} in {counted(files, 'file')}.", role, sys.stdout)
