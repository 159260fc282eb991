"""Rules on the course of a station's steps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from questml.analysis.flow import always_jumps
from questml.analysis.stations import SurveyedStation, written_text
from questml.analysis.values.conditions import Conditions, all_of, negated
from questml.checking.context import CheckContext, Finding
from questml.diagnostics import brief
from questml.expressions.nodes import Expression
from questml.model.steps import Chain, Choice, Content, Jump, Markup, Media, Node, Step

_MOST_JUMPS = 8


def _first_sure_jump(steps: Sequence[Step]) -> int | None:
    return next((at for at, step in enumerate(steps) if always_jumps(step)), None)


def dead_step(context: CheckContext) -> Iterator[Finding]:
    for station in dict.fromkeys(station for station, jump in context.all(Jump) if jump.check is None):
        yield from _dead_steps(station.authored.steps)


def _dead_steps(steps: Sequence[Step]) -> Iterator[Finding]:
    at = _first_sure_jump(steps)
    for step in steps if at is None else steps[: at + 1]:
        for branch in step.branches if isinstance(step, Chain) else ():
            yield from _dead_steps(branch.steps)
    if at is not None and steps[at + 1 :]:
        line = steps[at].location.line
        cause = (
            f"the jump on line {line} always fires"
            if isinstance(steps[at], Jump)
            else f"every branch from line {line} jumps"
        )
        yield Finding(
            steps[at + 1].location, f"this step never runs, as {cause}; move it before that, or give the jump a check"
        )


def dropped_text(context: CheckContext) -> Iterator[Finding]:
    reported = set()
    for station in dict.fromkeys(station for station, _ in context.all(Jump)):
        for step, jump in _dropped(station.authored.steps, None, context):
            if id(jump) not in reported:
                reported.add(id(jump))
                what, line = "choice" if isinstance(step, Choice) else step.kind, jump.location.line
                cause = f"the jump on line {line}" if always_jumps(jump) else f"one of the jumps up to line {line}"
                cure = f"make the jump a choice, or move the {what} to its target"
                message = f"this {what} is never shown, as {cause} always drops the scene so far; {cure}"
                yield Finding(step.location, message)


def _dropped(
    steps: Sequence[Step], later: Node | None, context: CheckContext
) -> Iterator[tuple[Markup | Choice | Media, Node]]:
    """Each step that shows something, with the step by which a jump is sure to have followed it."""
    at = _first_sure_jump(steps)
    if at is None and context.is_whole:
        at = _end_of_covering_jumps(steps, context.survey.conditions)
    jump = later if at is None else steps[at]
    for step in steps if at is None else steps[: at + 1]:
        if isinstance(step, Chain):
            for branch in step.branches:
                yield from _dropped(branch.steps, jump, context)
        elif jump and isinstance(step, Markup | Choice | Media) and _only_shows(step):
            yield step, jump


def _end_of_covering_jumps(steps: Sequence[Step], conditions: Conditions) -> int | None:
    """Where a row of jumps ends whose checks cover every case between them, as `[key]` and `not [key]` do."""
    checks: list[Expression] = []
    for at, step in enumerate(steps):
        if isinstance(step, Jump) and step.check:
            checks.append(step.check)
        elif isinstance(step, Chain) and all(any(map(always_jumps, each.steps)) for each in step.branches):
            checks += [each.check for each in step.branches if each.check]
        else:
            checks = []
        if 1 < len(checks) <= _MOST_JUMPS and True not in conditions.results(all_of(map(negated, checks)), None):
            return at
    return None


def _only_shows(step: Markup | Choice | Media) -> bool:
    """A default image or music outlasts a jump, and so does the end of one."""
    if isinstance(step, Media):
        return not step.carries_on and (written_text(step.source) or "").lower() != "none"
    return isinstance(step, Choice) or bool(step.content)


def hidden_choices(context: CheckContext) -> Iterator[Finding]:
    for station in context.sample.silent_endings(set(filter(_should_lead_on, context.survey.endings))):
        what = "choice" if _has_choices(station) else "jump"
        cause = f'checks can hide every {what} of "{brief(station.authored.id)}", and the game then just stops'
        yield Finding(station.authored.location, f"{cause}; add a {what} without a check, or a text for that case")


def _should_lead_on(station: SurveyedStation) -> bool:
    """A text with jumps under checks is how an ending leads to its variants."""
    return _has_choices(station) or (
        bool(station.links) and not any(isinstance(each, Markup) for each in station.nodes)
    )


def _has_choices(station: SurveyedStation) -> bool:
    return any(link.kind != "jump" for link in station.links)


def duplicate_label(context: CheckContext) -> Iterator[Finding]:
    """Reported only where one choice is sure to be offered whenever the other is."""
    for station in context.survey.stations:
        by_label = defaultdict(list)
        for choice, guards in _choices(station.authored.steps, ()):
            if (label := _words(choice.label)) is not None and (label or not (choice.letter or choice.area)):
                by_label[label.strip().lower(), choice.input_name is None].append((choice, guards))
        for alike in by_label.values():
            first_under = {guards: choice for choice, guards in reversed(alike)}
            for choice, guards in alike if len(alike) > 1 else ():
                others = (first_under.get(guards[:length]) for length in range(len(guards) + 1))
                if other := next((each for each in others if each and each is not choice), None):
                    first, second = sorted((choice, other), key=lambda each: each.location[1:])
                    yield Finding(second.location, _same_label(first))


def _same_label(first: Choice) -> str:
    if label := brief(_words(first.label) or ""):
        return f'the choice on line {first.location.line} also reads "{label}"; word one of them differently'
    return f"neither this choice nor the one on line {first.location.line} has a label, so they look alike; add labels"


def _choices(steps: Sequence[Step], guards: tuple[object, ...]) -> Iterator[tuple[Choice, tuple[object, ...]]]:
    """The listed choices, each with the branches around it and its check."""
    for step in steps:
        if isinstance(step, Choice):
            yield step, guards if step.check is None else (*guards, step.check)
        elif isinstance(step, Chain):
            for branch in step.branches:
                yield from _choices(branch.steps, (*guards, id(branch)))


def _words(content: Sequence[Content]) -> str | None:
    """None if it has a placeholder or an image."""
    text = ""
    for part in content:
        words = (
            _words(part.content) if isinstance(part, Markup) else None if isinstance(part, Node) else written_text(part)
        )
        if words is None:
            return None
        text += words
    return text
