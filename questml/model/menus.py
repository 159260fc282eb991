"""Finding the menus among a station's steps."""

from dataclasses import replace
from itertools import groupby

from questml.model.steps import Chain, Choice, Menu, Option, SharedMenu, Step, walk


def with_menus(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """Each run of steps that only offer becomes a Menu, if an option or a shared menu is among them."""
    grouped: list[Step] = []
    for offers, each in groupby(steps, _only_offers):
        run = tuple(each)
        if not offers:
            grouped += map(_with_inner_menus, run)
        elif any(isinstance(node, Option | SharedMenu) for node in walk(run)):
            grouped.append(Menu(run[0].location, run))
        else:
            grouped += run
    return tuple(grouped)


def _only_offers(step: Step) -> bool:
    if isinstance(step, Chain):
        return all(_only_offers(each) for branch in step.branches for each in branch.steps)
    return isinstance(step, Choice | Option | SharedMenu)


def _with_inner_menus(step: Step) -> Step:
    if not isinstance(step, Chain):
        return step
    return replace(step, branches=tuple(replace(each, steps=with_menus(each.steps)) for each in step.branches))
