"""What `verify` sets out to show, one claim at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from questml.diagnostics import Location
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Failure

# A rule, or a kind of failure.
Subject = Rule | str

_WORDS = {
    "error": "no turn fails",
    "dead-end": "no dead end",
    "trap": "every game can be finished",
    "difference": "it plays as the old version did",
}


class Obstacle(NamedTuple):
    """What kept a claim from being proved, and the rule that would probably settle it."""

    reason: str
    location: Location | None = None
    rule: str = ""


class Claim(NamedTuple):
    """`kind` is that of the failures that break it. Only an open one has an `obstacle`."""

    kind: str
    text: str
    status: Literal["proved", "broken", "open"]
    location: Location | None = None
    obstacle: Obstacle | None = None

    def as_json(self) -> dict[str, object]:
        reason, location, rule = self.obstacle or (None, None, None)
        location = location or self.location
        where = {"file": location and location.file, "line": location and location.line}
        return {
            "kind": self.kind,
            "text": self.text,
            "status": self.status,
            **where,
            "reason": reason,
            "rule": rule or None,
        }


def subjects_of(rules: Rules, *, endless: bool) -> list[Subject]:
    """The `ending` rules make one claim together, which the first stands for."""
    own = [rule for rule in rules if rule.kind != "ending" or rule is rules.endings[0]]
    return ["error", "dead-end", *([] if endless else ["trap"]), *own]


def breaks(failure: Failure, subject: Subject) -> bool:
    return failure.rule == subject.location if isinstance(subject, Rule) else failure.kind == subject


def claims_of(
    subjects: Sequence[Subject], rules: Rules, failures: Sequence[Failure], obstacles: Mapping[Subject, Obstacle]
) -> Iterator[Claim]:
    """A subject with neither a failure nor an obstacle is proved."""
    for subject in subjects:
        if isinstance(subject, Rule):
            kind = "unreached" if subject.kind == "reach" else "rule"
            claim = Claim(kind, _written(subject, rules), "proved", subject.location)
        else:
            claim = Claim(subject, _WORDS[subject], "proved")
        if any(breaks(failure, subject) for failure in failures):
            yield claim._replace(status="broken")
        else:
            yield claim._replace(status="open", obstacle=obstacles[subject]) if subject in obstacles else claim


def _written(rule: Rule, rules: Rules) -> str:
    if rule.kind == "ending":
        return f"ending {', '.join(each.text for each in rules.endings)}"
    return f"at {rule.target}: {rule.text}" if rule.kind == "at" else f"{rule.kind} {rule.text}"
