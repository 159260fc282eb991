"""How a run of steps can turn out."""

from collections.abc import Iterable
from enum import Flag, auto

from questml.analysis.stations import SurveyedStation, Use, written_text
from questml.analysis.values.conditions import Conditions, all_of, negated
from questml.analysis.values.possible_strings import Shapes
from questml.expressions.nodes import Binary, Expression, Literal, Variable, reads_states, walk
from questml.expressions.values import name_key
from questml.model import steps as model
from questml.model.steps import Chain, Choice, Jump, Markup, Node, Setter


class Outcome(Flag):
    JUMP = auto()
    OFFERS = auto()  # A scene with a choice or an input.
    NO_OFFER = auto()


_NONE = Outcome(0)
_MOST_CHECKS = 60


def outcomes(steps: Iterable[object]) -> Outcome:
    """It goes by which steps have checks, not by what the checks say."""
    result = Outcome.NO_OFFER
    for step in steps:
        if isinstance(step, Chain | Choice | Jump | Markup):
            result = _followed_by(result, outcomes_of(step))
    return result


def always_jumps(step: Node) -> bool:
    if isinstance(step, Chain):
        return step.branches[-1].check is None and all(any(map(always_jumps, each.steps)) for each in step.branches)
    return isinstance(step, Jump) and step.check is None


def outcomes_of(step: Node) -> Outcome:
    result = _NONE
    if isinstance(step, Chain):
        for branch in step.branches:
            result |= outcomes(branch.steps)
            if branch.check is None:
                return result
    elif isinstance(step, Choice | Jump | Markup):
        result = Outcome.JUMP if isinstance(step, Jump) else Outcome.OFFERS
        result = outcomes(step.content) if isinstance(step, Markup) else result
        if step.check is None:
            return result
    return result | Outcome.NO_OFFER


def _followed_by(first: Outcome, second: Outcome) -> Outcome:
    if second is Outcome.NO_OFFER or first is second or first is Outcome.JUMP:
        return first
    if first is Outcome.NO_OFFER or second is Outcome.JUMP:
        return second
    offers = (first | second) & (Outcome.JUMP | Outcome.OFFERS)
    return offers | (first & second & Outcome.NO_OFFER)


def may_offer_nothing(station: SurveyedStation, conditions: Conditions) -> bool:
    """False if the station's checks cover every case between them, as `[key]` and `not [key]` do."""
    checks = [check for node in station.nodes if (check := getattr(node, "check", None))]
    known = _known_at_checks(station, conditions) if 0 < len(checks) <= _MOST_CHECKS else None
    return known is None or True in conditions.results(_without_exit(station.authored.steps), station, known)


def _without_exit(steps: Iterable[object]) -> Expression:
    """The check under which these steps neither jump nor offer anything."""
    parts: list[Expression] = []
    for step in steps:
        if not isinstance(step, Node) or outcomes_of(step) is Outcome.NO_OFFER:
            continue
        if isinstance(step, Chain):
            rest: Expression = Literal(True)
            for branch in reversed(step.branches):
                check = branch.check or Literal(True)
                rest = Binary("or", all_of([check, _without_exit(branch.steps)]), all_of([negated(check), rest]))
            parts.append(rest)
        elif isinstance(step, Choice | Jump | Markup):
            inside = _without_exit(step.content) if isinstance(step, Markup) else Literal(False)
            parts.append(Binary("or", negated(step.check or Literal(True)), inside))
    return all_of(dict.fromkeys(parts))


def _known_at_checks(station: SurveyedStation, conditions: Conditions) -> dict[str, Shapes] | None:
    """What the station stores before its checks read it. None if it changes something between two that read it."""
    known: dict[str, Shapes] = {}
    read: set[str | None] = set()
    changed: set[str | None] = set()
    always = set(map(id, station.authored.steps))
    in_choices = {id(setter) for node in station.nodes if isinstance(node, Choice) for setter in node.setters}
    for node in model.walk(station.authored.steps):
        if check := getattr(node, "check", None):
            keys = _keys_read(check)
            if keys & changed or None in changed or (changed and None in keys):
                return None
            read |= keys
        if isinstance(node, Setter) and id(node) not in in_choices:
            name = written_text(node.name)
            key = None if name is None else name_key(name)
            if key is None or key in read or None in read:
                changed.add(key)
            elif id(node) in always and not conditions.strings.has_bounds(key):
                known[key] = conditions.strings.stored(Use(station, node, node.name))
            else:
                known.pop(key, None)
    return known


def _keys_read(check: Expression) -> set[str | None]:
    """None stands for any name."""
    keys = {each.key for each in walk(check) if isinstance(each, Variable)}
    return keys | {None for each in walk(check) if reads_states(each)}
