"""Rules on the course of a station's steps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from questml.analysis.conditions import all_of, negated
from questml.analysis.flow import always_jumps
from questml.analysis.review import Finding, Review, brief
from questml.analysis.sites import Site, written_text
from questml.analysis.spelling import Speller
from questml.expressions.nodes import Binary, Expression, Literal, Variable, Visits, walk
from questml.expressions.values import spelt_number
from questml.model.steps import Chain, Choice, Content, Jump, Markup, Media, Node, Setter, Step

_EARLIER_BRANCHES = 6
_MOST_VALUES = 6


def _jumping_sites(review: Review) -> list[Site]:
    return list(dict.fromkeys(site for site, jump in review.all(Jump) if jump.check is None))


def _first_sure_jump(steps: Sequence[Step]) -> int | None:
    return next((at for at, step in enumerate(steps) if always_jumps(step)), None)


def dead_step(review: Review) -> Iterator[Finding]:
    for site in _jumping_sites(review):
        yield from _dead_steps(site.station.steps)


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


def dropped_text(review: Review) -> Iterator[Finding]:
    reported = set()
    for site in _jumping_sites(review):
        for step, jump in _dropped(site.station.steps, None):
            if id(jump) not in reported:
                reported.add(id(jump))
                what = "choice" if isinstance(step, Choice) else step.kind
                cause = f"the jump on line {jump.location.line} always drops the scene so far"
                cure = f"make the jump a choice, or move the {what} to its target"
                yield Finding(step.location, f"this {what} is never shown, as {cause}; {cure}")


def _dropped(steps: Sequence[Step], later: Node | None) -> Iterator[tuple[Markup | Choice | Media, Node]]:
    """Each step that shows something, with the step that is sure to jump after it."""
    at = _first_sure_jump(steps)
    jump = later if at is None else steps[at]
    for step in steps if at is None else steps[: at + 1]:
        if isinstance(step, Chain):
            for branch in step.branches:
                yield from _dropped(branch.steps, jump)
        elif jump and not isinstance(step, Setter | Jump) and _only_shows(step):
            yield step, jump


def _only_shows(step: Markup | Choice | Media) -> bool:
    """A default image or music outlasts a jump, and so does the end of one."""
    if isinstance(step, Media):
        return not step.carries_on and (written_text(step.source) or "").lower() != "none"
    return isinstance(step, Choice) or bool(step.content)


def constant_check(review: Review) -> Iterator[Finding]:
    results: dict[int, set[bool]] = {}
    # The last of several branches often spells out "all the rest" where an else would do.
    last_branches = {id(chain.branches[-1]) for _, chain in review.all(Chain) if len(chain.branches) > 1}
    for site in review.survey.sites:
        for node in site.nodes:
            if (check := getattr(node, "check", None)) is None:
                continue
            if id(check) not in results:
                results[id(check)] = review.survey.conditions.results(check, None)
            if results[id(check)] == {False} or (results[id(check)] == {True} and id(node) not in last_branches):
                result = "true" if True in results[id(check)] else "false"
                yield Finding(node.location, f"this check is always {result}{_why_constant(check, review)}")


def _why_constant(check: Expression, review: Review) -> str:
    for node in walk(check):
        if isinstance(node, Binary) and node.operator in ("and", "or") and isinstance(node.right, Literal):
            return f': "{node.operator}" joins two whole checks, as in [a] = 1 {node.operator} [a] = 2'
    if text := written_text(check):
        return f": it is a text; for the variable, write [{brief(text)}]"
    if any(isinstance(node, Visits) for node in walk(check)):
        return ": visits count from 0 and in whole numbers; correct it, or delete it"
    if isinstance(check, Binary) and isinstance(check.left, Variable) and isinstance(check.right, Literal):
        return _what_it_holds(check.left.key or "", check.right, review) or "; correct it, or delete it"
    return "; correct it, or delete it"


def _what_it_holds(key: str, compared: Literal, review: Review) -> str:
    values = sorted(review.survey.values(key) or (), key=lambda each: (spelt_number(each) or 0, each))
    if not values or key not in review.survey.names:
        return ""
    spelt = [each if spelt_number(each) is not None else f"'{brief(each)}'" for each in values]
    listed = ", ".join(spelt if len(spelt) <= _MOST_VALUES else [*spelt[:2], "…", spelt[-1]])
    cure = Speller(values).cure(text, "correct the check") if (text := written_text(compared)) else "correct the check"
    return f": [{brief(review.survey.names[key].spelling)}] is only ever set to {listed}; {cure}"


def shadowed_branch(review: Review) -> Iterator[Finding]:
    results = review.survey.conditions.results
    for site, chain in review.all(Chain):
        for at, branch in enumerate(chain.branches[1:], 1):
            earlier = chain.branches[max(0, at - _EARLIER_BRANCHES) : at]
            # An else that only catches the impossible is good practice, and a constant check has its own finding.
            checks = [each.check for each in earlier if each.check]
            if not branch.check or True in results(all_of([branch.check, *map(negated, checks)]), site):
                continue
            if all(len(results(check, site)) == 2 for check in (branch.check, *checks)):
                cause = "whenever its check is true, so is one above it, and only the first true branch runs"
                yield Finding(branch.location, f"this branch never runs: {cause}; put the narrowest check first")


def hidden_choices(review: Review) -> Iterator[Finding]:
    for site in review.sample.silent_endings(set(filter(_should_lead_on, review.survey.endings))):
        what = "choice" if _has_choices(site) else "jump"
        cause = f'checks can hide every {what} of "{brief(site.station.id)}", and the game then just stops'
        yield Finding(site.station.location, f"{cause}; add a {what} without a check, or a text for that case")


def _should_lead_on(site: Site) -> bool:
    """A text with jumps under checks is how an ending leads to its variants."""
    return _has_choices(site) or (bool(site.links) and not any(isinstance(each, Markup) for each in site.nodes))


def _has_choices(site: Site) -> bool:
    return any(link.kind != "jump" for link in site.links)


def duplicate_label(review: Review) -> Iterator[Finding]:
    """Reported only where one choice is sure to be offered whenever the other is."""
    for site in review.survey.sites:
        by_label = defaultdict(list)
        for choice, guards in _choices(site.station.steps, ()):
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
