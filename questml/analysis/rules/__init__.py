"""The rules of `check`, in one table. docs/check.md has an example of each."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from questml.analysis.review import Finding, Review
from questml.analysis.rules import checks, content, links, names, steps, text
from questml.diagnostics import Severity


class Rule(NamedTuple):
    """A rule that `needs_whole` reasons about values or plays, so it waits until the quest has no syntax error."""

    find: Callable[[Review], Iterable[Finding]]
    severity: Severity = "warning"
    needs_whole: bool = False


RULES = {
    "missing-start": Rule(links.missing_start, "error"),
    "missing-station": Rule(links.missing_station, "error"),
    "endless-jumps": Rule(links.endless_jumps, "error", needs_whole=True),
    "missing-target": Rule(links.missing_target, needs_whole=True),
    "duplicate-station": Rule(links.duplicate_station),
    "unreachable-station": Rule(links.unreachable_station),
    "unmatched-include": Rule(links.unmatched_include),
    "unknown-visits": Rule(links.unknown_visits),
    "back-from-start": Rule(links.back_from_start, needs_whole=True),
    "back-loop": Rule(links.back_loop, needs_whole=True),
    "never-set": Rule(names.never_set),
    "never-read": Rule(names.never_read),
    "similar-names": Rule(names.similar_names),
    "negated-state": Rule(names.negated_state),
    "mixed-kinds": Rule(names.mixed_kinds),
    "plus-sign": Rule(names.plus_sign),
    "built-in-set": Rule(names.built_in_set),
    "dropped-text": Rule(steps.dropped_text),
    "dead-step": Rule(steps.dead_step),
    "constant-check": Rule(checks.constant_check, needs_whole=True),
    "shadowed-branch": Rule(checks.shadowed_branch, needs_whole=True),
    "hidden-choices": Rule(steps.hidden_choices, needs_whole=True),
    "duplicate-label": Rule(steps.duplicate_label),
    "missing-media": Rule(content.missing_media),
    "unknown-class": Rule(content.unknown_class),
    "misspelt-function": Rule(text.misspelt_function),
    "braced-name": Rule(text.braced_name),
    "step-in-text": Rule(text.step_in_text),
}

# A quest with one of these cannot be loaded, so they cannot be ignored or silenced.
FATAL_CODES = ("syntax", "unknown-function", "wrong-arguments", "missing-start")
UNUSED_SILENCE = "unused-silence"
CODES = tuple(dict.fromkeys((*FATAL_CODES, *RULES, "missing-event", UNUSED_SILENCE)))
