"""Expressions. QML has no functions of the writer's, so a call becomes steps that run before its value is used."""

from collections import deque
from typing import NamedTuple

from questml.diagnostics import counted, did_you_mean
from questml.formats.ink import formulas, tree
from questml.formats.ink.formulas import FALSE, TRUE, Formula, ValueKind
from questml.formats.ink.lowering.arithmetic import ARITHMETIC
from questml.formats.ink.lowering.context import InkFacts, InkRefusal, InkScope, InkVariable
from questml.formats.ink.lowering.functions import InkFunctions
from questml.formats.ink.lowering.lists import LIST_FUNCTIONS, InkValue, ListValue
from questml.formats.ink.lowering.places import PlaceLowering
from questml.formats.ink.lowering.variables import NO_VALUE
from questml.formats.ink.steps import FlowBranch, FlowIf, FlowLink, FlowPlace, FlowSet
from questml.formats.ink.tree import InkFlow, InkNode

CHOICE_COUNT, TURNS = "choices so far", "turns so far"
# How many arguments each takes.
BUILT_IN_FUNCTIONS = {
    **ARITHMETIC,
    **LIST_FUNCTIONS,
    **{"CHOICE_COUNT": 0, "TURNS": 0, "TURNS_SINCE": 1, "READ_COUNT": 1, "SEED_RANDOM": 1},
}
_UNKNOWN = Formula("0", frozenset())


class FunctionCopy(NamedTuple):
    """A function has a station for each way to call it: by the variables for its `ref`s and the kinds of the rest."""

    scope: InkScope
    place: FlowPlace
    is_capturing: bool


class ExpressionLowering(PlaceLowering):
    def __init__(self, facts: InkFacts, functions: InkFunctions) -> None:
        super().__init__(facts)
        self.functions = functions
        self.copies: dict[FlowPlace, FunctionCopy] = {}
        self.waiting: deque[FunctionCopy] = deque()

    def content(self, nodes: list[InkNode]) -> None:
        raise NotImplementedError

    def captured(self, nodes: list[InkNode]) -> Formula:
        raise NotImplementedError

    def value(self, node: InkNode) -> InkValue:
        """One that is refused is reported, so that all else is still looked at."""
        outer, self.at = self.at, node.at
        try:
            found = self._value(node)
            return self.small(found) if isinstance(found, Formula) else found
        except InkRefusal as refusal:
            self.refuse(str(refusal), node.at)
            return _UNKNOWN
        finally:
            self.at = outer

    def _value(self, node: InkNode) -> InkValue:
        match node:
            case tree.InkConstant(value=bool()):
                return TRUE if node.value else FALSE
            case tree.InkConstant():
                if isinstance(node.value, float):
                    self.note_decimals()
                return formulas.number(node.value)
            case tree.InkString():
                return self.captured(node.content)
            case tree.InkAddress():
                return self.address(self.place_at(node.path))
            case tree.InkName():
                return self._named(node.path, is_check=False)
            case tree.InkItems():
                return self._items(node)
            case tree.InkOperation():
                return self._operation(node)
        assert isinstance(node, tree.InkCall)
        return self._call(node)

    def check(self, node: InkNode) -> Formula:
        """The value as a condition."""
        try:
            found = self._tested(node)
            return self.is_filled(found) if isinstance(found, ListValue) else self.as_check(found)
        except InkRefusal as refusal:
            self.refuse(str(refusal), node.at)
            return _UNKNOWN

    def _tested(self, node: InkNode) -> InkValue:
        """A value of which only the truth matters, so that a place needs no count of its visits."""
        node = node.names[0] if isinstance(node, tree.InkItems) and len(node.names) == 1 else node
        if isinstance(node, tree.InkOperation) and node.operator == "not":
            self._warn_of_strings(node)
            return self.small(formulas.negation(self.check(node.operands[0])._replace(constant=None)))
        return self._named(node.path, is_check=True) if isinstance(node, tree.InkName) else self.value(node)

    def values(self, nodes: list[InkNode], *, as_checks: bool = False) -> list[InkValue]:
        """From left to right: a call does not change the values before it."""
        found: list[InkValue] = []
        kept = 0
        for node in nodes:
            effects = self.effects
            with self.collecting() as steps:
                value = self.check(node) if as_checks else self.value(node)
            if self.effects > effects:
                found[kept:], kept = map(self.kept_value, found[kept:]), len(found)
            self.steps += steps
            found.append(value)
        return found

    def _named(self, path: list[str], *, is_check: bool) -> InkValue:
        if len(path) == 1:
            if isinstance(bound := self.scope.bound.get(path[0]), Formula | ListValue):
                return bound
            if variable := self.find_variable(path[0]):
                return self.read(variable, path[0])
        if item := self.find_item(path):
            return ListValue({item: TRUE})
        return self.tally(self.place_at(path, "variable, "), "seen" if is_check else "visits", path)

    def _items(self, node: tree.InkItems) -> InkValue:
        items = [self.find_item(each.path) for each in node.names]
        if items == [None]:
            return self.value(node.names[0])
        if None in items:
            raise InkRefusal(f'no list has an item "{".".join(node.names[items.index(None)].path)}"')
        return ListValue(dict.fromkeys(sorted(filter(None, items)), TRUE))

    def _operation(self, node: tree.InkOperation) -> InkValue:
        if node.operator == "not":
            self._warn_of_strings(node)
            if isinstance(operand := self._tested(node.operands[0]), ListValue):  # ink gives 1 or 0 here.
                return formulas.either(self.is_filled(operand), formulas.number(0), formulas.number(1))
            return formulas.negation(self.as_check(operand)._replace(constant=None))
        if node.operator in ("and", "or"):
            self._warn_of_strings(node)
            checks = [each for each in self.values(node.operands, as_checks=True) if isinstance(each, Formula)]
            return formulas.binary(checks[0], node.operator, checks[1])
        left, *others = self.values(node.operands)
        if others:
            return self.operate(left, node.operator, others[0])
        return self.negative(self.scalar(left, "-"))

    def _warn_of_strings(self, node: tree.InkOperation) -> None:
        for each in node.operands:
            held = self.find_variable(each.path[0]) if isinstance(each, tree.InkName) else None
            kinds = held.kinds if held and ValueKind.LIST not in held.kinds else frozenset()
            if formulas.may_be_string(kinds) and not formulas.may_be_number(kinds):
                self.warn(f'ink stops with an error at "{node.operator}" of a string; compare it with ""', each.at)

    def operate(self, left: InkValue, operator: str, right: InkValue) -> InkValue:
        if isinstance(left, Formula) and isinstance(right, Formula):
            is_known = left.kinds and right.kinds
            return self.operation(left, operator, right) if is_known or operator not in ("?", "!?", "^") else _UNKNOWN
        if any(isinstance(each, Formula) and not each.kinds for each in (left, right)):
            return _UNKNOWN
        return self.list_operation(left, operator, right)

    def scalar(self, value: InkValue, user: str) -> Formula:
        if isinstance(value, ListValue):
            raise InkRefusal(f'"{user}" does not take a list')
        return value

    def _call(self, node: tree.InkCall) -> InkValue:
        name = str(node.name)
        if name in BUILT_IN_FUNCTIONS:
            _count_arguments(name, BUILT_IN_FUNCTIONS[name], node.arguments)
            return self._built_in(name, self.values(node.arguments))
        if name in self.lists and len(node.arguments) < 2:
            return self.numbered(name, [self.scalar(each, name) for each in self.values(node.arguments)])
        if name in self.functions.all:
            return self._call_function(self.functions.all[name], node)
        if name in self.scope.bound or self.find_variable(name):
            return self._call_value(node)
        if name in self.story.externals:
            return _UNKNOWN
        cure = did_you_mean(name, [*self.functions.all, *BUILT_IN_FUNCTIONS])
        raise InkRefusal(f'there is no function "{name}"{cure}')

    def _built_in(self, name: str, arguments: list[InkValue]) -> InkValue:
        if name in ("CHOICE_COUNT", "TURNS"):
            self.facts.learn(self.facts.calls, name)
            return formulas.variable(self.names.own(TURNS if name == "TURNS" else CHOICE_COUNT), formulas.WHOLE)
        if name == "SEED_RANDOM":
            self.note_once("SEED_RANDOM does nothing here; to roll the same dice again, play with --seed")
            return NO_VALUE
        if name in ("READ_COUNT", "TURNS_SINCE"):
            return self.tally_of_value(arguments[0], "visits" if name == "READ_COUNT" else "turns since", name)
        if name in ARITHMETIC:
            return self.built_in(name, [self.scalar(each, name) for each in arguments])
        if isinstance(first := arguments[0], ListValue):
            return self.list_function(name, first, arguments[1:])
        if first.kinds:
            raise InkRefusal(f"{name} needs a list")
        return _UNKNOWN

    def arguments(self, flow: InkFlow, nodes: list[InkNode]) -> list[InkValue | InkVariable]:
        _count_arguments(flow.path, len(flow.parameters), nodes)
        pairs = list(zip(flow.parameters, nodes, strict=True))
        values = iter(self.values([node for parameter, node in pairs if not parameter.is_reference]))
        return [self._referent(node) if parameter.is_reference else next(values) for parameter, node in pairs]

    def _referent(self, node: InkNode) -> InkVariable:
        if isinstance(node, tree.InkName) and len(node.path) == 1 and (found := self.find_variable(node.path[0])):
            return found
        raise InkRefusal('a "ref" parameter takes the name of a variable')

    def passing(self, flow: InkFlow, station: str, arguments: list[InkValue | InkVariable]) -> list[FlowSet]:
        settings = []
        for parameter, argument in zip(flow.parameters, arguments, strict=True):
            if not isinstance(argument, InkVariable):
                settings += self.settings(self.temp(flow, station, parameter.name), argument, is_new=True)
            elif not flow.is_function:
                settings += self.refer(self.temp(flow, station, parameter.name), argument)
        return settings

    def _call_function(self, function: InkFlow, node: tree.InkCall) -> InkValue:
        arguments = self.arguments(function, node.arguments)
        bound = {each.name: argument for each, argument in zip(function.parameters, arguments, strict=True)}
        body = None if self.counting(function) else self.functions.short_body(function)
        if body is not None:
            return self._in_place(function, body, bound)
        if any(isinstance(each, Formula) and not each.kinds for each in arguments) and self.facts.has_grown:
            return _UNKNOWN  # The next round knows more.
        copy = self._copy(function, bound)
        self.effects += 1
        self.enter(self.names.places[function])
        settings = self.passing(function, copy.place.station, arguments)
        self.steps.append(FlowLink(node.at, "function", [copy.place], arguments=settings, written=[node.name]))
        result = self.result_of(copy.scope)
        return NO_VALUE if result.kinds == NO_VALUE.kinds else self.read(result)

    def _call_value(self, node: tree.InkCall) -> InkValue:
        """A variable may hold a function, as `-> name`."""
        held = self.scalar(self._named([node.name], is_check=False), node.name)
        result = self.facts.variables.setdefault(node, InkVariable(self.names.variable(node, f"result of {node.name}")))
        branches = []
        for place in self.places_in(held, "a call"):
            function = self.names.meanings[place][0]
            if isinstance(function, InkFlow) and function.is_function:
                with self.collecting() as steps:
                    self.assign(result, self._call_function(function, node), is_new=True)
                branches.append(FlowBranch(node.at.implied(), self.is_at(held, place), steps))
        if held.kinds and not branches:
            raise InkRefusal(f'"{node.name}" is called, and never holds a function')
        self.effects += 1
        self.steps += [FlowIf(node.at, branches)] if branches else []
        return NO_VALUE if result.kinds == NO_VALUE.kinds else self.kept_value(self.read(result))

    def _in_place(self, function: InkFlow, body: list[InkNode], bound: dict[str, InkValue | InkVariable]) -> InkValue:
        given: dict[str, object] = {
            name: self.kept(each) if isinstance(each, Formula) and formulas.DICE in each.reads else each
            for name, each in bound.items()
        }
        outer, self.scope = self.scope, InkScope(function, self.scope.station, given)
        try:
            if body and isinstance(only := body[0], tree.InkLogic) and only.kind == "return":
                return self.value(only.value) if only.value else NO_VALUE
            self.effects += 1
            self.content(body)
            return NO_VALUE
        finally:
            self.scope = outer

    def _copy(self, function: InkFlow, bound: dict[str, InkValue | InkVariable]) -> FunctionCopy:
        references = {name: each for name, each in bound.items() if isinstance(each, InkVariable)}
        for variable in references.values():
            self.result.passed_by_reference.add(variable.name)
            if variable.station and any(
                key[0] is function and place.station == variable.station for key, place in self.facts.copies.items()
            ):
                raise InkRefusal(f'"{function.name}" passes a temp of its own to itself by "ref"; return the value')
        is_capturing = self.is_capturing and function in self.functions.showing_text
        key = (function, is_capturing, *map(_sort_of, bound.values()))
        if key not in self.facts.copies:
            words = [function.name, *(each.name for each in references.values())]
            if is_capturing:
                words.append("as text")
            is_first = len(words) == 1 and self.names.places[function] not in self.facts.copies.values()
            self.facts.copies[key] = self.names.places[function] if is_first else self.names.station(" ".join(words))
            self.facts.has_grown |= self.count_copies(function) == 2
        place = self.facts.copies[key]
        if place not in self.copies:
            self.copies[place] = FunctionCopy(InkScope(function, place.station, {**references}), place, is_capturing)
            self.waiting.append(self.copies[place])
        return self.copies[place]

    def count_copies(self, function: InkFlow) -> int:
        return sum(key[0] is function for key in self.facts.copies)

    def result_of(self, scope: InkScope) -> InkVariable:
        name = self.names.own(f"result of {scope.station}")
        return self.facts.variables.setdefault(name, InkVariable(name))


def _sort_of(argument: InkValue | InkVariable) -> object:
    """Arguments of one sort are treated alike."""
    if not isinstance(argument, Formula):
        return argument if isinstance(argument, InkVariable) else ValueKind.LIST
    return formulas.setter_for(argument.kinds), ValueKind.DECIMAL in argument.kinds


def _count_arguments(name: str, wanted: int, arguments: list[InkNode]) -> None:
    if len(arguments) != wanted:
        raise InkRefusal(f'"{name}" takes {counted(wanted, "argument")}, and not {len(arguments)}')
