"""How a run of steps can turn out, going by which steps have checks and not by what the checks say."""

from collections.abc import Iterable
from enum import Flag, auto

from questml.model.steps import Chain, Choice, Jump, Markup, Node


class Outcome(Flag):
    JUMP = auto()
    OFFERS = auto()  # A scene with a choice or an input.
    NO_OFFER = auto()


_NONE = Outcome(0)


def outcomes(steps: Iterable[object]) -> Outcome:
    result = Outcome.NO_OFFER
    for step in steps:
        if isinstance(step, Chain | Choice | Jump | Markup):
            result = _followed_by(result, outcomes_of(step))
    return result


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
    if second is Outcome.NO_OFFER or first is Outcome.JUMP:
        return first
    if first is Outcome.NO_OFFER or second is Outcome.JUMP:
        return second
    offers = (first | second) & (Outcome.JUMP | Outcome.OFFERS)
    return offers | (first & second & Outcome.NO_OFFER)
