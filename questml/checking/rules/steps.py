"""Rules on the course of a station's steps."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from questml.analysis.stations import SurveyedStation, written_text
from questml.checking.context import CheckContext, Finding, line_start
from questml.core import operations as ops
from questml.diagnostics import brief
from questml.model.steps import (
    Chain,
    Choice,
    Content,
    EndStep,
    Jump,
    Mark,
    Markup,
    Media,
    Menu,
    Node,
    Option,
    ReturnStep,
    Step,
)

_LEAVING: dict[type[Node], str] = {Jump: "jump", ReturnStep: "return", EndStep: "ending"}


def dead_step(context: CheckContext) -> Iterator[Finding]:
    leaving = (pair for kind in _LEAVING for pair in context.all(kind))
    for station in dict.fromkeys(station for station, step in leaving if getattr(step, "check", None) is None):
        running = {id(op.origin) for _, op in context.survey.courses.of(station).running() if op.traced}
        for steps in station.step_lists():
            for before, step in pairwise(filter(_does_something, steps)):
                if id(_first_node(before)) in running and id(_first_node(step)) not in running:
                    yield Finding(step.location, f"this step never runs, as {_why_dead(before)}")


def _does_something(step: Step) -> bool:
    return not ((isinstance(step, Markup) and step.kind == "paragraph") or (isinstance(step, Mark) and not step.id))


def _first_node(step: Step) -> Node:
    return step.branches[0] if isinstance(step, Chain) else step


def _why_dead(before: Step) -> str:
    line = before.location.line
    if isinstance(before, Menu):
        return f"every option from line {line} leads elsewhere; move it before the menu, or into an option"
    if isinstance(before, Chain):
        return f"every branch from line {line} jumps; move it before that, or give the jump a check"
    what = _LEAVING[type(before)]
    return f"the {what} on line {line} always fires; move it before that, or give the {what} a check"


def dropped_text(context: CheckContext) -> Iterator[Finding]:
    jumps = [(station, jump) for station, jump in context.all(Jump) if not jump.keeps_scene]
    counts = Counter(station for station, _ in jumps)
    # A lone jump with a check drops nothing for sure, so its station need not be lowered.
    for station in dict.fromkeys(station for station, jump in jumps if jump.check is None or counts[station] > 1):
        course, reported = context.survey.courses.of(station), set()
        shown, verdicts = course.conditions_to(_shows_scene), {}
        for at, op in course.running():
            step = op.origin
            if not (op.traced and isinstance(step, Markup | Choice | Media) and _only_shows(step)):
                continue
            if id(when := shown[at]) not in verdicts:
                verdicts[id(when)] = when is None or (context.is_whole and not course.may_hold(when, at))
            if not verdicts[id(when)]:
                continue
            way = list(course.default_way(at))
            jump = course.code[way[-1]].origin
            if when is not None:
                jump = next(each.origin for each in course.code[way[-1] :: -1] if isinstance(each, ops.GoOp))
            if id(jump) not in reported and line_start(jump.location) not in context.faulty_lines:
                reported.add(id(jump))
                what, line = "choice" if isinstance(step, Choice) else step.kind, jump.location.line
                cause = f"the jump on line {line}" if when is None else f"one of the jumps up to line {line}"
                cure = f"make the jump a choice, or move the {what} to its target"
                message = f"this {what} is never shown, as {cause} always drops the scene so far; {cure}"
                yield Finding(step.location, message)


def _shows_scene(op: ops.Operation) -> bool | None:
    """Whether the scene so far may be shown, here or where this leads."""
    return (op.keeps_scene if isinstance(op, ops.GoOp) else True) if isinstance(op, ops.ControlOp) else None


def _only_shows(step: Markup | Choice | Media) -> bool:
    """A default image or music outlasts a jump, and so does the end of one."""
    if isinstance(step, Media):
        return not step.carries_on and (written_text(step.source) or "").lower() != "none"
    return isinstance(step, Choice) or bool(step.content)


def hidden_choices(context: CheckContext) -> Iterator[Finding]:
    """Where there is a `===`, `dead-end` reports these, and `options-run-out` those with a menu."""
    survey = context.survey
    suspects = (each for each in survey.stations if not (survey.has_end_steps or each.has_options or each.has_marks))
    for station in context.sample.silent_endings(
        {each for each in suspects if survey.may_stop(each) and _should_lead_on(each)}
    ):
        what = "choice" if _has_choices(station) else "jump"
        cause = f'checks can hide every {what} of "{brief(station.authored.id)}", and the game then just stops'
        yield Finding(station.authored.location, f"{cause}; add a {what} without a check, or a text for that case")


def _should_lead_on(station: SurveyedStation) -> bool:
    """A text with jumps under checks is how an ending leads to its variants."""
    return _has_choices(station) or (
        bool(station.links) and not any(isinstance(each, Markup) for each in station.nodes)
    )


def _has_choices(station: SurveyedStation) -> bool:
    return any(link.is_offer for link in station.links)


def duplicate_label(context: CheckContext) -> Iterator[Finding]:
    """Reported only where one choice is sure to be offered whenever the other is."""
    stations = (station.authored.steps for station in context.survey.stations)
    for steps in chain(stations, (menu.steps for _, menu in context.all(Menu))):
        by_label = defaultdict(list)
        for choice, guards in _choices(steps, ()):
            is_continue = isinstance(choice, Choice) and not (choice.letter or choice.area)
            if (label := _words(choice.label)) is not None and (label or is_continue):
                by_label[label.strip().lower(), getattr(choice, "input_name", None) is None].append((choice, guards))
        for alike in by_label.values():
            first_under = {guards: choice for choice, guards in reversed(alike)}
            for choice, guards in alike if len(alike) > 1 else ():
                others = (first_under.get(guards[:length]) for length in range(len(guards) + 1))
                if other := next((each for each in others if each and each is not choice), None):
                    first, second = sorted((choice, other), key=lambda each: each.location[1:])
                    yield Finding(second.location, _same_label(first))


def _same_label(first: Choice | Option) -> str:
    if label := brief(_words(first.label) or ""):
        return f'the choice on line {first.location.line} also reads "{label}"; word one of them differently'
    return f"neither this choice nor the one on line {first.location.line} has a label, so they look alike; add labels"


def _choices(steps: Sequence[Step], guards: tuple[object, ...]) -> Iterator[tuple[Choice | Option, tuple[object, ...]]]:
    """The listed choices, each with the branches around it and its check."""
    for step in steps:
        if isinstance(step, Choice | Option):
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
