"""Reading and setting variables. QML's setter for each follows from all that the story ever puts in it."""

from questml.formats.ink import formulas
from questml.formats.ink.formulas import FALSE, TRUE, TRUTH, Formula, ValueKind
from questml.formats.ink.lowering.context import InkRefusal, InkVariable
from questml.formats.ink.lowering.lists import InkValue, ListItem, ListLowering, ListValue
from questml.formats.ink.steps import FlowBranch, FlowIf, FlowSet
from questml.formats.ink.tree import InkDeclaration, InkFlow
from questml.formats.tracing import join

NO_VALUE = Formula("0", frozenset([ValueKind.NOTHING]))


class VariableLowering(ListLowering):
    def find_variable(self, name: str) -> InkVariable | None:
        flow, station, bound = self.scope
        if name in bound:
            return found if isinstance(found := bound[name], InkVariable) else None
        if name in flow.temps:
            return self.temp(flow, station, name)
        declared = self.story.declarations.get(name)
        return self.global_variable(declared) if declared else None

    def global_variable(self, declared: InkDeclaration) -> InkVariable:
        if declared not in self.facts.variables:
            self.facts.variables[declared] = InkVariable(self.names.variable(declared, declared.name))
        return self.facts.variables[declared]

    def temp(self, flow: InkFlow, station: str, name: str) -> InkVariable:
        if (key := (flow, station, str(name))) not in self.facts.temps:
            found = InkVariable(self.names.variable(key, str(name), f"{name} in {station}"), station)
            found.referents = () if (name, True) in flow.parameters else None
            self.facts.temps[key] = found
        return self.facts.temps[key]

    def read(self, variable: InkVariable, written: str = "") -> InkValue:
        if variable.referents is not None:
            return self._read_referent(variable, variable.referents)
        if ValueKind.LIST not in variable.kinds:
            return formulas.variable(_spelt(variable, written), variable.kinds)
        items = {item: formulas.variable(self._state(variable, item), TRUTH) for item in _items_of(variable)}
        name = self._placeholder_name(variable)
        placeholder = formulas.variable(name, formulas.TEXT) if name else None
        return ListValue(items, lambda: self._read_origins(variable), placeholder)

    def _placeholder_name(self, variable: InkVariable) -> str | None:
        """Of the string that a variable of lists has if it can also be 0 or false."""
        if not formulas.may_be_number(variable.kinds):
            return None
        return self.names.variable((variable, "no list"), f"{variable.name} if no list")

    def _state(self, variable: InkVariable, item: ListItem) -> str:
        return self.names.variable((variable, item), f"{variable.name} has {self.item_name(item)}")

    def _origin_states(self, variable: InkVariable) -> dict[str, str]:
        names = sorted(each[0] for each in variable.kinds if type(each) is tuple)
        return {name: self.names.variable((variable, name), f"{variable.name} is from {name}") for name in names}

    def _read_origins(self, variable: InkVariable) -> dict[str, Formula]:
        if variable.name in self.lists and all(item.list == variable.name for item in _items_of(variable)):
            return {str(variable.name): TRUE}
        self.facts.widen(variable, frozenset([ValueKind.ORIGINS]))
        return {name: formulas.variable(state, TRUTH) for name, state in self._origin_states(variable).items()}

    def _read_referent(self, reference: InkVariable, referents: tuple[InkVariable, ...]) -> InkValue:
        if len(referents) == 1:
            return self.read(referents[0])
        copy = self.facts.variables.setdefault((reference,), InkVariable(self.names.own(f"value of {reference.name}")))
        branches = []
        for each in referents:
            with self.collecting() as steps:
                steps += self.settings(copy, self.read(each), is_new=True)
            branches.append(FlowBranch(self.at.implied(), _refers_to(reference, each), steps))
        self.steps += [FlowIf(self.at, branches)] if branches else []
        return self.kept_value(self.read(copy))

    def kept_value(self, value: InkValue) -> InkValue:
        if isinstance(value, Formula):
            return self.kept(value)
        items = {item: self.kept(has) for item, has in value.items.items()}
        return value._replace(items=items, placeholder=value.placeholder and self.kept(value.placeholder))

    def assign(self, variable: InkVariable, value: InkValue, written: str = "", *, is_new: bool = False) -> None:
        if variable.referents is not None:
            branches = []
            for each in variable.referents:
                with self.collecting() as steps:
                    self.assign(each, value)
                branches.append(FlowBranch(self.at.implied(), _refers_to(variable, each), steps))
            self.steps += [FlowIf(self.at, branches)] if len(branches) > 1 else branches[0].steps if branches else []
        else:
            self.steps += self.in_turn(self.settings(variable, value, written, is_new=is_new))

    def in_turn(self, settings: list[FlowSet]) -> list[FlowSet]:
        """Makes them act as if all were worked out before any is stored."""
        changed: set[object] = set()
        needed = [each for each in settings if each.value.text != f"[{each.name}]"]
        for each in needed:
            if not changed.isdisjoint(each.value.reads):
                each.value = self.kept(each.value)
            changed.add(str(each.name))
        return list(map(_shortened, needed))

    def refer(self, reference: InkVariable, referent: InkVariable) -> list[FlowSet]:
        """What makes a knot's `ref` stand for this variable."""
        known = reference.referents or ()
        new = tuple(each for each in referent.referents or [referent] if each not in known and each.referents is None)
        reference.referents, self.facts.has_grown = known + new, self.facts.has_grown or bool(new)
        self.result.passed_by_reference.add(referent.name)
        is_passed_on = referent.referents is not None
        name = formulas.variable(referent.name, formulas.TEXT) if is_passed_on else formulas.string(referent.name)
        return [self.setting(reference.name, "string", name, reference.station)]

    def settings(self, variable: InkVariable, value: InkValue, written: str = "", *, is_new: bool) -> list[FlowSet]:
        """A variable that `is_new` has no old value, whose lists an empty list would remember."""
        if isinstance(value, Formula):
            self.facts.widen(variable, value.kinds)
            if ValueKind.LIST not in variable.kinds:
                setter = formulas.setter_for(variable.kinds)
                value = self.printed(value) if setter == "string" else value
                return [self.setting(_spelt(variable, written), setter, value, variable.station)]
            if value.kinds - {ValueKind.NOTHING} and value.constant not in (0, ""):
                message = "holds both lists and other values, which cannot be translated; write () for an empty list"
                raise InkRefusal(f'"{variable.name}" {message}')
            words = formulas.string("false" if value.constant is False else "0") if value.constant == 0 else None
            value = ListValue({}, placeholder=words)
        return self._list_settings(variable, value, is_new=is_new)

    def _list_settings(self, variable: InkVariable, value: ListValue, *, is_new: bool) -> list[FlowSet]:
        kinds = frozenset[object]([ValueKind.LIST, *value.items])
        self.facts.widen(variable, kinds | formulas.WHOLE if value.placeholder else kinds)
        states = {self._state(variable, item): value.items.get(item, FALSE) for item in _items_of(variable)}
        if ValueKind.ORIGINS in variable.kinds:
            origins = self.origins_of(value) if is_new else self.origins_or(value, self._read_origins(variable))
            self.facts.widen(variable, frozenset((name,) for name in origins))
            states |= {state: origins.get(name, FALSE) for name, state in self._origin_states(variable).items()}
        found = [self.setting(name, "state", check, variable.station) for name, check in states.items()]
        if name := self._placeholder_name(variable):
            found.append(self.setting(name, "string", value.placeholder or formulas.string(""), variable.station))
        return found


def _spelt(variable: InkVariable, written: str) -> str:
    """The written name knows where it stands."""
    return written if written == variable.name else str(variable.name)


def _items_of(variable: InkVariable) -> list[ListItem]:
    return sorted(each for each in variable.kinds if isinstance(each, ListItem))


def _refers_to(reference: InkVariable, referent: InkVariable) -> Formula:
    return formulas.binary(formulas.variable(reference.name, formulas.TEXT), "=", formulas.string(referent.name))


def _shortened(step: FlowSet) -> FlowSet:
    """`x = x + 1` as `x += 1`."""
    for sign, operation in (("+", "add"), ("-", "subtract")):
        start = join("", ["[", step.name, "] ", sign, " "])
        if step.setter == "number" and step.value.size == 1 and step.value.text.startswith(start):
            step.value, step.operation = step.value._replace(text=step.value.text[len(start) :]), operation
    return step
