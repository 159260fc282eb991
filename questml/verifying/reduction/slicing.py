"""Code without the operations that cannot matter to a search. It rolls as many dice as the whole, in the same order."""

from dataclasses import replace

from questml.core import operations as ops
from questml.core.routine import Routine
from questml.expressions.nodes import Call, Literal
from questml.verifying.reduction.liveness import Liveness, is_hidden


class Slice:
    """`present` has the `id()` of each node whose traced operation runs whenever it would in the whole quest."""

    def __init__(self, liveness: Liveness) -> None:
        self._liveness = liveness
        self.present: set[int] = set()
        routines = dict.fromkeys(entrance.routine for entrance in liveness.graph.blocks)
        self._absent: set[int] = set()
        self._code = {routine: self._sliced(routine) for routine in routines}
        self.present -= self._absent  # A label that may be greyed is in the code twice.

    def code_of(self, routine: Routine) -> list[ops.Operation]:
        return self._code.get(routine, routine.code)

    def _sliced(self, routine: Routine) -> list[ops.Operation]:
        liveness, code, join = self._liveness, list[ops.Operation](), 0
        for at, op in enumerate(routine.code):
            if at < join:
                self._absent.update([id(op.origin)] * op.traced)
                code.append(ops.BranchOp(op.origin, None, join))
            elif isinstance(op, ops.BranchOp) and op.check is not None and not liveness.decides(routine, at):
                join = liveness.joins(routine)[at]
                check = op.check if id(op) in liveness.kept else None
                code.append(ops.BranchOp(op.origin, check, join, traced=id(op) in liveness.timed))
            else:
                self.present.update([id(op.origin)] * op.traced)
                pruned = self._pruned(op, routine, at)
                code.append(replace(pruned, traced=True) if id(op) in liveness.timed else pruned)
        return code

    def _pruned(self, op: ops.Operation, routine: Routine, at: int) -> ops.Operation:
        liveness = self._liveness
        if isinstance(op, ops.OfferOp) and op.label and not (liveness.focus.text or liveness.reader.acts(op.label)):
            return replace(op, label=Literal(""))
        if isinstance(op, ops.SetOp) and id(op) in liveness.idle_dice and isinstance(op.value, Call):
            return replace(op, value=replace(op.value, arguments=op.value.arguments[:1] * 2))
        # A writer's setter stays even if nothing reads it, for the range of its number.
        stays = isinstance(op, ops.BranchOp) or (isinstance(op, ops.SetOp) and not is_hidden(op))
        if stays or liveness.matters(routine.code[op.opener] if isinstance(op, ops.CloseOp) else op):
            return op
        return ops.BranchOp(op.origin, None, at + 1)
