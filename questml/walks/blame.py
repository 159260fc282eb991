"""Which step of a turn is to blame for a broken rule."""

from questml.core import operations as ops
from questml.core.routine import Routine
from questml.engine.position import Position
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions.nodes import written_key
from questml.model.steps import Setter
from questml.walks.dice import FittingDice
from questml.walks.rules import Rule
from questml.walks.witness import Move, take_turn

_MOST_SUSPECTS = 8


def setters_of(rule: Rule, scene: Scene) -> list[Setter]:
    """The steps of a traced turn that set a variable of the rule, the last one first."""
    variables = rule.variables
    setters = (node for node, ran in reversed(scene.trace) if ran and isinstance(node, Setter))
    return list({id(setter): setter for setter in setters if written_key(setter.name) in variables}.values())


def blamed_setter(rule: Rule, start: Position | None, move: Move | None, scene: Scene) -> Setter | None:
    """The last of them without which the rule would hold, or else the last.

    So a purchase is blamed for a debt, and not the wage that is paid after it.
    """
    suspects = setters_of(rule, scene)
    for setter in suspects[:_MOST_SUSPECTS] if len(suspects) > 1 else ():
        dice = FittingDice([roll.result for roll in scene.rolls])
        outcome = take_turn(_engine_without(setter, scene), start, move, dice)
        if isinstance(outcome, Scene) and not rule.complaint(outcome):
            return setter
    return suspects[0] if suspects else None


def _engine_without(setter: Setter, scene: Scene) -> Engine:
    def code_of(routine: Routine) -> list[ops.Operation]:
        return [ops.BranchOp(setter, None, at + 1) if op.origin is setter else op for at, op in enumerate(routine.code)]

    return Engine(scene.quest, traced=True, code_of=code_of)
