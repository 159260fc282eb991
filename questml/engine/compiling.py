"""From the operations of a routine to its actions."""

import sys
from collections.abc import Sequence
from typing import Final, assert_never

from questml.core import operations as ops
from questml.core.keys import MAXIMUM, MINIMUM
from questml.core.routine import Routine
from questml.engine import actions
from questml.engine.actions import Action, Assignment
from questml.engine.offer import Offer
from questml.expressions.compiling import Compiler
from questml.expressions.evaluators import Evaluator
from questml.expressions.nodes import Expression, Literal, written_key
from questml.expressions.values import as_text
from questml.model.passage_layout import PASSAGE
from questml.model.white_space import collapse, collapse_poem

_MOST_JOINED: Final = 16


def _is_plain_box(op: ops.OpenOp) -> bool:
    return op.classes is None and op.kind != PASSAGE


class ActionCompiler:
    """Compiles the routines of one chapter. With `traced`, they also note in the run's trace what they reach."""

    def __init__(self, chapter: str, default_label: str, *, traced: bool) -> None:
        self.chapter = chapter
        self.default_label = default_label
        self.traced = traced
        self.expressions = Compiler(chapter)

    def compile(self, routine: Routine, code: Sequence[ops.Operation]) -> list[Action]:
        """The action at each index. They are made from the end, as each is linked to later ones."""
        made: dict[int, Action] = {}
        for at in range(len(code) - 1, -1, -1):
            op = code[at]
            if isinstance(op, ops.BranchOp):
                action = made[op.otherwise]
                if op.check is not None:
                    made[at] = self._check(op, self.expressions.compile(op.check), made[at + 1], action)
                    continue
            elif isinstance(op, ops.OpenOp) and _is_plain_box(op) and isinstance(code[at + 1], ops.CloseOp):
                action = actions.AddEmptyBox(op)
                action.next = made[at + 2]
            else:
                action = self._action(op, routine, code, at)
                action.next = made.get(at + 1)
            if op.traced and self.traced:
                traced = actions.Trace(op)
                traced.next = action
                action = _joined(op, traced)
            made[at] = action
        return [made[at] for at in range(len(code))]

    def _check(self, op: ops.BranchOp, condition: Evaluator, then: Action, otherwise: Action) -> Action:
        is_traced = op.traced and self.traced
        check = actions.TracedCheck(op, condition, otherwise) if is_traced else actions.Check(op, condition, otherwise)
        check.next = then
        return check

    def _action(self, op: ops.Operation, routine: Routine, code: Sequence[ops.Operation], at: int) -> Action:
        assert not isinstance(op, ops.BranchOp)
        match op:
            case ops.OfferOp():
                return self._offer(op, routine)
            case ops.SayOp():
                return actions.Say(op, self.expressions.template(op.text, collapse_poem if op.poem else collapse))
            case ops.SetOp():
                return self._set(op)
            case ops.WaitOp():
                return actions.Control(op, routine, at, None, [])
            case ops.OpenOp():
                return actions.Open(op, self._text(op.classes))
            case ops.CloseOp():
                opener = code[op.opener]
                if isinstance(opener, ops.OpenOp):
                    return actions.ClosePassage(opener) if opener.kind == PASSAGE else actions.Close(opener)
                assert isinstance(opener, ops.OfferOp)
                return actions.FinishOffer(opener, routine, self.default_label)
            case ops.GoOp() | ops.ReturnOp() | ops.IncludeOp() | ops.CallOp():
                arguments = [self._assignment(each) for each in op.arguments] if isinstance(op, ops.CallOp) else []
                return actions.Control(op, routine, at, self._target(op.target), arguments)
            case ops.EndOp():
                return actions.Control(op, routine, at, self._text(op.title), [])
            case ops.ShowOp():
                source = self.expressions.template(op.source, collapse)
                return actions.Show(op, self.chapter, source, self._text(op.classes), self._text(op.text))
            case ops.MenuOp():
                return actions.StartMenu(op)
            case ops.ForgetOp():
                return actions.Forget(op)
            case _:
                assert_never(op)

    def _set(self, op: ops.SetOp) -> Action:
        if op.kind == "number" and op.minimum is None and op.maximum is None:
            name = self._name(op.name)
            if isinstance(name, str):
                return actions.SetPlainNumber(op, name, self.expressions.compile(op.value))
        return self._assignment(op)

    def _assignment(self, op: ops.SetOp) -> Assignment:
        name = self._name(op.name)
        if op.kind == "string":
            return actions.SetString(op, name, self.expressions.template(op.value))
        value = self.expressions.compile(op.value)
        if op.kind == "state":
            return actions.SetState(op, name, value)
        given = [(MINIMUM, op.minimum), (MAXIMUM, op.maximum)]
        bounds = [(prefix, self.expressions.compile(bound)) for prefix, bound in given if bound is not None]
        return actions.SetNumber(op, name, value, bounds)

    def _name(self, name: Expression) -> str | Evaluator:
        """Its key, if it is written out. Interned, so that a memory finds it without comparing letters."""
        key = written_key(name)
        return self.expressions.template(name) if key is None else sys.intern(key)

    def _offer(self, op: ops.OfferOp, routine: Routine) -> Action:
        input_name = None if op.input_name is None else self._name(op.input_name)
        target, label = Literal("") if op.target is None else op.target, op.label
        is_plain = op.kind == "plain" and op.classes is None
        if (
            is_plain
            and isinstance(target, Literal)
            and isinstance(label, Literal)
            and not isinstance(input_name, Evaluator)
        ):
            words = collapse(as_text(label.value))
            content = (words,) if words else ()
            return actions.Present(
                Offer(op, routine, as_text(target.value), input_name, "", content, self.default_label)
            )
        finish = actions.FinishOffer(op, routine, self.default_label)
        return actions.BeginOffer(
            finish, self._target(op.target), input_name, self._text(op.classes), self._text(label)
        )

    def _target(self, template: Expression | None) -> Evaluator | None:
        return None if template is None else self.expressions.template(template)

    def _text(self, template: Expression | None) -> Evaluator | None:
        return None if template is None else self.expressions.template(template, collapse)


def _joined(op: ops.Operation, first: actions.Trace) -> Action:
    """One action for this and the constant ones that follow. Each index has its own, so their length is bounded."""
    events, offers = [first.event], list[Offer]()
    action = first.next
    while len(events) < _MOST_JOINED:
        if isinstance(action, actions.Trace):
            events.append(action.event)
        elif isinstance(action, actions.Present):
            offers.append(action.offer)
        elif isinstance(action, actions.Constants):
            events, offers = events + action.events, offers + action.offers
        else:
            break
        action = action.next
    if action is first.next:
        return first
    joined = actions.Constants(op, events, offers)
    joined.next = action
    return joined
