"""Appending operations to a routine, and the hidden variables that sugar is lowered to."""

from questml.core import operations as ops
from questml.core.keys import own_key
from questml.core.routine import Routine
from questml.core.stable_names import StableNames
from questml.expressions.nodes import Binary, Expression, HiddenName, Literal, Variable
from questml.model.steps import Node

_UNKNOWN = -1


class Assembler:
    """A branch is added before its end is known, and `land` fills that in."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.code = routine.code
        self.names = StableNames()

    @property
    def here(self) -> int:
        return len(self.code)

    def add(self, op: ops.Operation) -> int:
        self.code.append(op)
        return len(self.code) - 1

    def skip(self, origin: Node) -> int:
        return self.add(ops.BranchOp(origin, None, _UNKNOWN))

    def unless(self, origin: Node, check: Expression) -> int:
        """The branch to take if a check fails."""
        return self.add(ops.BranchOp(origin, check, _UNKNOWN))

    def gate(self, origin: Node, check: Expression | None) -> int | None:
        """The same for the node's own check, which is traced. A node without one is only traced."""
        at = self.add(ops.BranchOp(origin, check, self.here + 1, traced=True))
        return None if check is None else at

    def land(self, *branches: int | None) -> None:
        for at in branches:
            if at is not None:
                branch = self.code[at]
                assert isinstance(branch, ops.BranchOp)
                self.code[at] = ops.BranchOp(branch.origin, branch.check, self.here, traced=branch.traced)

    def empty_box(self, origin: Node, kind: str, *, traced: bool = False) -> None:
        self.add(ops.CloseOp(origin, self.add(ops.OpenOp(origin, kind, traced=traced))))

    def own(self, name: str) -> Variable:
        return Variable(HiddenName(own_key(self.routine.place, name)))

    def store(self, origin: Node, variable: Variable, value: Expression | int) -> None:
        """Storing 0 unsets it, so that positions which play alike are equal."""
        if isinstance(value, int) and not value:
            self.add(ops.SetOp(origin, "state", variable.name, Literal(False)))
        else:
            self.add(ops.SetOp(origin, "number", variable.name, number(value) if isinstance(value, int) else value))

    def count(self, origin: Node, variable: Variable) -> None:
        self.store(origin, variable, Binary("+", variable, number(1)))


def number(value: int) -> Literal:
    return Literal(float(value))
