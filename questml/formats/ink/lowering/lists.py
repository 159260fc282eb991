"""ink's lists. A value has a check for each item that it may hold, and a variable has a state for each."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from questml.formats.ink import formulas
from questml.formats.ink.formulas import FALSE, SIGNED, TRUE, WHOLE, Formula, binary, either, negation, number
from questml.formats.ink.lowering.arithmetic import ArithmeticLowering
from questml.formats.ink.lowering.context import InkRefusal
from questml.formats.ink.steps import FlowSet, when

# Beyond the number of any item.
_FAR = 10**15
# How many arguments each takes.
LIST_FUNCTIONS = {
    **dict.fromkeys(("LIST_COUNT", "LIST_VALUE", "LIST_MIN", "LIST_MAX", "LIST_ALL", "LIST_INVERT", "LIST_RANDOM"), 1),
    "LIST_RANGE": 3,
}


class ListItem(NamedTuple):
    """They sort as ink prints them."""

    number: int
    folded_list: str
    list: str
    name: str


class ListValue(NamedTuple):
    """`origins` tells which lists it is from: those of its items or, while it is empty, those that it remembers."""

    items: dict[ListItem, Formula]
    origins: Callable[[], dict[str, Formula]] | None = None
    placeholder: Formula | None = None  # "0" or "false" while the value is that, and no list. Otherwise "".


InkValue = Formula | ListValue


class ListLowering(ArithmeticLowering):
    @cached_property
    def lists(self) -> dict[str, list[ListItem]]:
        return {
            str(name): [ListItem(value, name.lower(), str(name), str(item)) for item, value in each.numbers.items()]
            for name, each in self.story.declarations.items()
            if each.keyword == "LIST"
        }

    @cached_property
    def _items_by_name(self) -> dict[str, list[ListItem]]:
        found: dict[str, list[ListItem]] = {}
        for item in (each for items in self.lists.values() for each in items):
            for name in (item.name, f"{item.list}.{item.name}"):
                found.setdefault(name, []).append(item)
        return found

    def find_item(self, path: list[str]) -> ListItem | None:
        first, *others = self._items_by_name.get(".".join(path), [None])
        if first and others:
            raise InkRefusal(f'several lists have an item "{first.name}"; write {first.list}.{first.name}, or another')
        return first

    def item_name(self, item: ListItem) -> str:
        return item.name if len(self._items_by_name[item.name]) == 1 else f"{item.list}.{item.name}"

    def some(self, checks: Iterable[Formula]) -> Formula:
        found = FALSE
        for check in checks:
            found = self.small(formulas.any_of([found, check]))
        return found

    def every(self, checks: Iterable[Formula]) -> Formula:
        found = TRUE
        for check in checks:
            found = self.small(formulas.all_of([found, check]))
        return found

    def is_filled(self, value: ListValue) -> Formula:
        return self.some(value.items.values())

    def origins_of(self, value: ListValue) -> dict[str, Formula]:
        if value.origins:
            return value.origins()
        names = sorted({item.list for item in value.items})
        return {name: self.some(has for item, has in value.items.items() if item.list == name) for name in names}

    def origins_or(self, value: ListValue, remembered: dict[str, Formula]) -> dict[str, Formula]:
        own, is_empty = self.origins_of(ListValue(value.items)), self.repeatable(negation(self.is_filled(value)))
        return {
            name: formulas.any_of([own.get(name, FALSE), formulas.all_of([is_empty, remembered.get(name, FALSE)])])
            for name in sorted({*own, *remembered})
        }

    def _made(self, items: dict[ListItem, Formula], source: ListValue | None = None) -> ListValue:
        made = ListValue({item: self.repeatable(has) for item, has in sorted(items.items()) if has is not FALSE})
        return made._replace(origins=lambda: self.origins_or(made, self.origins_of(source))) if source else made

    def list_operation(self, left: InkValue, operator: str, right: InkValue) -> InkValue:
        if isinstance(left, ListValue) and isinstance(right, ListValue):
            return self._between_lists(left, operator, right)
        if isinstance(left, ListValue) and isinstance(right, Formula) and operator in ("+", "-"):
            return self._shifted(left, self.negative(right) if operator == "-" else self.as_number(right, "+"))
        raise InkRefusal(f'ink has no "{operator}" between a list and another kind of value')

    def _between_lists(self, left: ListValue, operator: str, right: ListValue) -> InkValue:
        pairs = {
            item: (left.items.get(item, FALSE), right.items.get(item, FALSE))
            for item in sorted({*left.items, *right.items})
        }
        match operator:
            case "+":
                return self._made({item: formulas.any_of(pair) for item, pair in pairs.items()}, left)
            case "-":
                return self._made({item: formulas.all_of([a, negation(b)]) for item, (a, b) in pairs.items()}, left)
            case "^":
                return self._made({item: formulas.all_of(pair) for item, pair in pairs.items()})
            case "==" | "!=":
                found = self.every(_alike(*pair) for pair in pairs.values())
            case "?" | "!?":
                held = self.every(formulas.any_of([a, negation(b)]) for a, b in pairs.values())
                found = formulas.all_of([self.is_filled(right), held])
            case "<" | ">" | "<=" | ">=":
                found = self._above(left, right, operator) if ">" in operator else self._above(right, left, operator)
            case _:
                raise InkRefusal(f'ink has no "{operator}" between two lists')
        return negation(found) if operator[0] == "!" else found

    def _above(self, upper: ListValue, lower: ListValue, operator: str) -> Formula:
        if "=" in operator:
            ends = [binary(self._extreme(upper, end), ">=", self._extreme(lower, end)) for end in ("min", "max")]
            is_above = formulas.any_of([negation(self.is_filled(lower)), self.every(ends)])
        else:
            is_above = binary(self._extreme(upper, "min"), ">", self._extreme(lower, "max"))
        return self.every([self.is_filled(upper), is_above])

    def _extreme(self, value: ListValue, end: str, if_empty: Formula | None = None) -> Formula:
        found = if_empty or number(_FAR if end == "min" else -_FAR)
        for item in sorted(value.items, reverse=end == "min"):
            found = self.small(either(value.items[item], number(item.number), found))
        return found

    def _shifted(self, value: ListValue, by: Formula) -> ListValue:
        by, items = self.repeatable(by), {}
        for name in sorted({item.list for item in value.items}):
            held = {item: has for item, has in value.items.items() if item.list == name}
            for new in self._by_number(name):
                items[new] = self.some(
                    formulas.all_of([has, _is(by, new.number - old.number)]) for old, has in held.items()
                )
        return self._made(items)

    def _by_number(self, name: str) -> Iterable[ListItem]:
        """Of items with one number, the first."""
        return {item.number: item for item in reversed(self.lists[name])}.values()

    def numbered(self, name: str, arguments: list[Formula]) -> ListValue:
        """`name(3)` or `name()`."""
        if not arguments:
            return ListValue({}, lambda: {name: TRUE})
        wanted = self.repeatable(self.as_number(arguments[0], name))
        return self._made({item: _is(wanted, item.number) for item in self._by_number(name)})

    def list_function(self, name: str, value: ListValue, others: list[InkValue]) -> InkValue:
        match name:
            case "LIST_COUNT":
                return self._count_items(value)
            case "LIST_VALUE":
                return self._extreme(value, "max", number(0))._replace(kinds=SIGNED)
            case "LIST_MIN" | "LIST_MAX":
                if len({item.number for item in value.items}) < len(value.items):
                    self.note_once(f"of two items with one number, {name} may give another than in ink")
                return self._made(self._first(sorted(value.items.items(), reverse=name == "LIST_MAX")))
            case "LIST_RANDOM":
                return self._made(self._any_one(value))
            case "LIST_RANGE":
                low, high = self._bound(others[0], "min", 0), self._bound(others[1], "max", _FAR)
                inside = {
                    item: self.every([has, _at_most(low, number(item.number)), _at_most(number(item.number), high)])
                    for item, has in value.items.items()
                }
                return self._made(inside, ListValue(value.items))
        origins = {name: self.repeatable(check) for name, check in self.origins_of(value).items()}
        held = value.items if name == "LIST_INVERT" else {}
        everything = (item for origin in origins for item in self.lists[origin])
        return self._made(
            {item: formulas.all_of([origins[item.list], negation(held.get(item, FALSE))]) for item in everything}
        )

    def _bound(self, value: InkValue, end: str, if_empty: int) -> Formula:
        return self.repeatable(self._extreme(value, end, number(if_empty)) if isinstance(value, ListValue) else value)

    def _count_items(self, value: ListValue) -> Formula:
        count = number(sum(has is TRUE for has in value.items.values()))
        for has in (each for each in value.items.values() if each is not TRUE):
            count = self.small(binary(count, "+", has, WHOLE))
        return count

    def _first(self, items: list[tuple[ListItem, Formula]]) -> dict[ListItem, Formula]:
        index = number(0)
        for at, (_, has) in reversed(list(enumerate(items, 1))):
            index = self.small(either(has, number(at), index))
        index = self.kept(index)
        return {item: _is(index, at) for at, (item, _) in enumerate(items, 1)}

    def _any_one(self, value: ListValue) -> dict[ListItem, Formula]:
        """The die is moved on past each item that is not held."""
        faces = formulas.function("max", WHOLE, self._count_items(value), number(1))
        index = self.nth_of(faces, [negation(has) for has in value.items.values()])
        return {item: _is(index, at) for at, item in enumerate(value.items, 1)}

    def nth_of(self, faces: Formula, are_skipped: list[Formula]) -> Formula:
        """One of the numbers from 1 on that are not skipped, of which there are `faces`."""
        index = self.kept(formulas.function("random", WHOLE, number(1), faces))
        for at, is_skipped in enumerate(are_skipped, 1):
            step = formulas.all_of([is_skipped, binary(index, ">=", number(at))])
            if step is not FALSE:
                self.steps.append(FlowSet(self.at, "number", index.text[1:-1], binary(index, "+", step, WHOLE)))
        return index

    def list_words(self, value: ListValue) -> Formula:
        if value.placeholder:
            return formulas.concatenation([value.placeholder, self.list_words(ListValue(value.items))])
        if all(has is TRUE for has in value.items.values()):
            return formulas.string(", ".join(item.name for item in sorted(value.items)))
        name = self.scratch()
        words = formulas.variable(name, formulas.TEXT)
        self.steps.append(self.setting(name, "string", formulas.string(""), self.scope.station))
        comma = either(binary(words, "=", formulas.string("")), formulas.string(""), formulas.string(", "))
        for item, has in sorted(value.items.items()):
            longer = formulas.concatenation([words, comma, formulas.string(item.name)])
            self.steps.append(when(self.at, has, FlowSet(self.at, "string", name, longer)))
        return words


def _alike(one: Formula, other: Formula) -> Formula:
    if one.constant is not None:
        one, other = other, one
    return binary(one, "=", other) if other.constant is None else one if other.constant else negation(one)


def _is(value: Formula, wanted: int) -> Formula:
    return binary(value, "=", number(wanted)) if value.constant is None else TRUE if value.constant == wanted else FALSE


def _at_most(one: Formula, other: Formula) -> Formula:
    if isinstance(one.constant, int) and isinstance(other.constant, int):
        return TRUE if one.constant <= other.constant else FALSE
    return binary(one, "<=", other)
