"""How a game ends: with a title, at a dead end, or by accident because no choice is left."""

from collections.abc import Sequence
from typing import cast

from questml.analysis import survey
from questml.core import operations as ops
from questml.core.program import Program
from questml.diagnostics import Location
from questml.engine.run import Event
from questml.engine.scene import Scene
from questml.model.quest import Quest
from questml.model.steps import Mark


def end_operations(quest: Quest) -> list[ops.EndOp]:
    """Each `===` of the quest."""
    if end_operations not in quest.derived:
        routines = (Program.of(quest).routine(each.chapter, each.authored) for each in survey(quest).stations)
        quest.derived[end_operations] = [op for each in routines for op in each.code if isinstance(op, ops.EndOp)]
    return cast(list[ops.EndOp], quest.derived[end_operations])


def dead_end(scene: Scene) -> str | None:
    """Why a scene is a dead end, with the cure, if it is one."""
    why = None if scene.choices or scene.ending is not None else _why_play_stops(scene)
    return why and scene.quest.main.source.worded(why)


def _why_play_stops(scene: Scene) -> str | None:
    if any(not frame.shared for frame in scene.calls):
        return f'the game stops at "{scene.station}" inside a call; return with <-, or end the game with ==='
    if end_operations(scene.quest):
        return f'the game stops at "{scene.station}" with nothing to choose; add a way on, or end the game with ==='
    return None


def hidden_choice(scene: Scene) -> Location | None:
    """Where the station's own choices were hidden, greyed or used up, if the traced scene ends the game for that.

    A choice in a branch counts only if no later branch ran: an `else` without choices is an ending by design. So is
    whatever runs after a menu.
    """
    if scene.choices or scene.ending is not None:
        return None
    if scene.disabled:
        return scene.disabled[0].location
    routine = Program.of(scene.quest).at(scene.place)
    assert routine
    code, ran, menu_end = routine.code, {id(event.node): event.ran for event in scene.trace}, 0
    for at, op in enumerate(code):
        if isinstance(op, ops.MenuOp):
            menu_end = routine.after_menu(at)
            if _ran_last(code[at:menu_end], scene.trace):
                return op.origin.location
        elif at >= menu_end and isinstance(op, ops.BranchOp) and op.traced and ran.get(id(op.origin)) is False:
            last = code[op.otherwise - 1]
            has_else = isinstance(last, ops.BranchOp) and last.origin is op.origin and last.check is None
            others = code[op.otherwise : cast(ops.BranchOp, last).otherwise] if has_else else []
            offers = any(isinstance(each, ops.OfferOp) for each in code[at : op.otherwise])
            if offers and not any(ran.get(id(each.origin)) for each in others):
                return op.origin.location
    return None


def where_play_stopped(scene: Scene) -> Location:
    """The last step of the traced scene's own station that ran, or else the station."""
    routine = Program.of(scene.quest).at(scene.place)
    assert routine
    origins = (op.origin for op in routine.code)
    own = {id(node) for node in origins if not (isinstance(node, Mark) and node.location.is_implied)}
    return next((node for node, ran in reversed(scene.trace) if ran and id(node) in own), routine.station).location


def _ran_last(code: Sequence[ops.Operation], trace: Sequence[Event]) -> bool:
    last = next((node for node, ran in reversed(trace) if ran), None)
    return any(op.origin is last for op in code)
