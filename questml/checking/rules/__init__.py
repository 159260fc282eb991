"""The rules of `check`, in one table. docs/reference/check.md lists them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from questml.checking.context import CheckContext, Finding
from questml.checking.rules import (
    checks,
    content,
    dead_ends,
    links,
    marks,
    names,
    prose,
    ql_lines,
    steps,
    text,
    translations,
)
from questml.diagnostics import Severity


class CheckRule(NamedTuple):
    """A rule that `needs_whole` reasons about values or plays, so it waits until the quest has no syntax error."""

    find: Callable[[CheckContext], Iterable[Finding]]
    severity: Severity = "warning"
    needs_whole: bool = False


RULES = {
    "missing-start": CheckRule(links.missing_start, "error"),
    "missing-station": CheckRule(links.missing_station, "error"),
    "endless-jumps": CheckRule(links.endless_jumps, "error", needs_whole=True),
    "missing-target": CheckRule(links.missing_target, needs_whole=True),
    "duplicate-station": CheckRule(links.duplicate_station),
    "unreachable-station": CheckRule(links.unreachable_station),
    "unmatched-include": CheckRule(links.unmatched_include),
    "unknown-visits": CheckRule(links.unknown_visits),
    "back-from-start": CheckRule(links.back_from_start, needs_whole=True),
    "back-loop": CheckRule(links.back_loop, needs_whole=True),
    "unused-mark": CheckRule(marks.unused_mark, needs_whole=True),
    "runs-past-choice": CheckRule(marks.runs_past_choice, needs_whole=True),
    "dead-end": CheckRule(dead_ends.dead_end, needs_whole=True),
    "options-run-out": CheckRule(dead_ends.options_run_out, needs_whole=True),
    "return-without-call": CheckRule(dead_ends.return_without_call, needs_whole=True),
    "call-without-return": CheckRule(dead_ends.call_without_return, needs_whole=True),
    "menu-in-include": CheckRule(dead_ends.menu_in_include),
    "never-set": CheckRule(names.never_set),
    "never-read": CheckRule(names.never_read),
    "similar-names": CheckRule(names.similar_names),
    "negated-state": CheckRule(names.negated_state),
    "mixed-kinds": CheckRule(names.mixed_kinds),
    "plus-sign": CheckRule(names.plus_sign),
    "built-in-set": CheckRule(names.built_in_set),
    "dropped-text": CheckRule(steps.dropped_text),
    "dead-step": CheckRule(steps.dead_step),
    "constant-check": CheckRule(checks.constant_check, needs_whole=True),
    "shadowed-branch": CheckRule(checks.shadowed_branch, needs_whole=True),
    "hidden-choices": CheckRule(steps.hidden_choices, needs_whole=True),
    "duplicate-label": CheckRule(steps.duplicate_label),
    "missing-media": CheckRule(content.missing_media),
    "unknown-class": CheckRule(content.unknown_class),
    "misspelt-function": CheckRule(text.misspelt_function),
    "braced-name": CheckRule(text.braced_name),
    "plain-braces": CheckRule(text.plain_call),
    "star-in-word": CheckRule(text.star_in_word),
    "step-in-text": CheckRule(ql_lines.step_in_text),
    "mistyped-sign": CheckRule(prose.mistyped_sign),
    "split-menu": CheckRule(prose.split_menu),
    "comment-in-text": CheckRule(ql_lines.comment_in_text),
    "translation": CheckRule(translations.translation, needs_whole=True),
}

# A quest with one of these cannot be loaded, so they cannot be ignored or silenced.
FATAL_CODES = ("syntax", "unknown-function", "wrong-arguments", "missing-start")
UNUSED_SILENCE = "unused-silence"
CODES = tuple(dict.fromkeys((*FATAL_CODES, *RULES, "missing-event", "encoding", "ambiguous-chapter", UNUSED_SILENCE)))
