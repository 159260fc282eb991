"""Rules on checks whose result is known before play."""

from collections.abc import Iterator
from typing import NamedTuple

from questml.analysis.stations import written_text
from questml.analysis.values.conditions import all_of, negated
from questml.checking.context import CheckContext, Finding
from questml.checking.spelling import Speller
from questml.diagnostics import brief
from questml.expressions.nodes import Binary, BuiltIn, Expression, Literal, Variable, Visits, walk
from questml.expressions.operators import COMPARISONS
from questml.expressions.values import spelt_number
from questml.model.steps import Chain

_EARLIER_BRANCHES = 6
_MOST_VALUES = 6
_CURE = "correct it, or delete it"


class _Verdict(NamedTuple):
    message: str
    always_passes: bool = False


def constant_check(context: CheckContext) -> Iterator[Finding]:
    verdicts: dict[int, _Verdict | None] = {}
    stations = Speller(station.authored.id for station in context.survey.stations)
    # The last of several branches often spells out "all the rest" where an else would do.
    last_branches = {id(chain.branches[-1]) for _, chain in context.all(Chain) if len(chain.branches) > 1}
    for station in context.survey.stations:
        for node in station.nodes:
            if (check := getattr(node, "check", None)) is None:
                continue
            if id(check) not in verdicts:
                verdicts[id(check)] = _constant_whole(check, context) or _constant_part(check, context, stations)
            if (verdict := verdicts[id(check)]) and not (verdict.always_passes and id(node) in last_branches):
                yield Finding(node.location, verdict.message)


def _constant_whole(check: Expression, context: CheckContext) -> _Verdict | None:
    results = context.survey.conditions.results(check, None)
    if len(results) != 1:
        return None
    passes = True in results
    return _Verdict(f"this check is always {str(passes).lower()}{_why_constant(check, context)}", passes)


def _constant_part(check: Expression, context: CheckContext, stations: Speller) -> _Verdict | None:
    """A comparison with a misspelt text, even if the rest of the check can go either way."""
    for part, subject, value in _comparisons(check):
        text, why = written_text(value) or "", ""
        if part.operator not in ("=", "<>") or not text.strip() or spelt_number(text) is not None:
            continue
        if isinstance(subject, BuiltIn) and subject.name in ("qmlStation", "qmlLastStation"):
            if ":" not in text and not stations.knows(text):
                why = f': there is no station "{brief(text)}"; {stations.cure(text, "correct the name")}'
        elif isinstance(subject, Variable) and len(context.survey.conditions.results(part, None)) == 1:
            why = _what_it_holds(subject.key or "", value, context)
        if why:
            what = "this check" if part is check else "a part of this check"
            return _Verdict(f"{what} is always {'false' if part.operator == '=' else 'true'}{why}")
    return None


def _why_constant(check: Expression, context: CheckContext) -> str:
    for node in walk(check):
        if isinstance(node, Binary) and node.operator in ("and", "or") and isinstance(node.right, Literal):
            return f': "{node.operator}" joins two whole checks, as in [a] = 1 {node.operator} [a] = 2'
    if text := written_text(check):
        return f": it is a text; for the variable, write [{brief(text)}]"
    for part, subject, value in _comparisons(check):
        if len(context.survey.conditions.results(part, None)) == 1:
            if isinstance(subject, Visits):
                return f": visits count from 0 and in whole numbers; {_CURE}"
            if isinstance(subject, Variable) and (why := _what_it_holds(subject.key or "", value, context)):
                return why
    return f"; {_CURE}"


def _comparisons(check: Expression) -> Iterator[tuple[Binary, Expression, Literal]]:
    """Each comparison of something with a constant."""
    for node in walk(check):
        if isinstance(node, Binary) and node.operator in COMPARISONS and isinstance(node.right, Literal):
            yield node, node.left, node.right


def _what_it_holds(key: str, compared: Literal, context: CheckContext) -> str:
    values = sorted(context.survey.values(key) or (), key=lambda each: (spelt_number(each) or 0, each))
    if not values or key not in context.survey.names:
        return ""
    spelt = [each if spelt_number(each) is not None else f"'{brief(each)}'" for each in values]
    listed = ", ".join(spelt if len(spelt) <= _MOST_VALUES else [*spelt[:2], "…", spelt[-1]])
    cure = Speller(values).cure(text, "correct the check") if (text := written_text(compared)) else "correct the check"
    return f": [{brief(context.survey.names[key].spelling)}] is only ever set to {listed}; {cure}"


def shadowed_branch(context: CheckContext) -> Iterator[Finding]:
    results = context.survey.conditions.results
    for station, chain in context.all(Chain):
        for at, branch in enumerate(chain.branches[1:], 1):
            earlier = chain.branches[max(0, at - _EARLIER_BRANCHES) : at]
            # An else that only catches the impossible is good practice, and a constant check has its own finding.
            checks = [each.check for each in earlier if each.check]
            if not branch.check or True in results(all_of([branch.check, *map(negated, checks)]), station):
                continue
            if all(len(results(check, station)) == 2 for check in (branch.check, *checks)):
                cause = "whenever its check is true, so is one above it, and only the first true branch runs"
                yield Finding(branch.location, f"this branch never runs: {cause}; put the narrowest check first")
