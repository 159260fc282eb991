"""Who sets and who reads each name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from questml.analysis.stations import SurveyedStation, Use, written_text
from questml.analysis.values.possible_strings import PossibleStrings, outline
from questml.analysis.values.shapes import ANYTHING, ShapeIndex, is_exact
from questml.expressions.nodes import BuiltIn, Call, Expression, Form, Literal, Variable, Visits, operands, reads_states
from questml.expressions.values import as_text
from questml.model.quest import Chapter, StyleClass
from questml.model.steps import Node, expressions_of

# A placeholder, what of it is read, and whether that is only the meaning of a form whose whole name is set.
_Reading = tuple[Expression, Expression, bool]


class Name:
    """A variable. `key` is how names compare; `spelling` is how the quest first writes it."""

    __slots__ = ("computed_readers", "computed_setters", "key", "spelling", "written_readers", "written_setters")

    def __init__(self, key: str, spelling: str) -> None:
        self.key = key
        self.spelling = " ".join(spelling.split())
        self.written_setters: list[Use] = []
        self.written_readers: list[Use] = []
        # Groups of uses, each shared by all the names that it may mean.
        self.computed_setters: list[list[Use]] = []
        self.computed_readers: list[list[Use]] = []

    def __repr__(self) -> str:
        return f"<Name {self.spelling}>"

    @property
    def is_set(self) -> bool:
        return bool(self.written_setters or self.computed_setters)

    @property
    def is_read(self) -> bool:
        return bool(self.written_readers or self.computed_readers)

    @property
    def setters(self) -> list[Use]:
        """Every setter and input that may set it, the written ones first."""
        return _flattened(self.written_setters, self.computed_setters)

    @property
    def readers(self) -> list[Use]:
        """Every placeholder that may read it, the written ones first. `{states …}` counts as computed."""
        return _flattened(self.written_readers, self.computed_readers)


def _flattened(written: list[Use], groups: list[list[Use]]) -> list[Use]:
    return [*written, *{(id(use.node), id(use.expression)): use for group in groups for use in group}.values()]


class Variables:
    """`names` by key. `computed_setters` and `computed_readers` by each shape that their names may take."""

    def __init__(
        self, chapters: Iterable[Chapter], stations: Iterable[SurveyedStation], strings: PossibleStrings
    ) -> None:
        self.names: dict[str, Name] = {}
        self.built_ins: dict[str, list[Use]] = defaultdict(list)
        self.computed_setters: dict[str, list[Use]] = defaultdict(list)
        self.computed_readers: dict[str, list[Use]] = defaultdict(list)
        self._strings = strings
        self._readings: dict[int, list[_Reading]] = {}
        self._note_setters()
        self._set_shapes = ShapeIndex(self.computed_setters)
        for chapter in chapters:
            for style in chapter.classes:
                self._note_readers(None, style, style.css)
        for station in stations:
            for node in station.nodes:
                for expression in expressions_of(node):
                    if not isinstance(expression, Literal):
                        self._note_readers(station, node, expression)
        read_shapes = ShapeIndex(self.computed_readers)
        for key, name in self.names.items():
            name.computed_setters += [self.computed_setters[each] for each in self._set_shapes.fitting(key)]
            name.computed_readers += [self.computed_readers[each] for each in read_shapes.fitting(key)]

    def _name(self, key: str, spelling: str) -> Name:
        return self.names.get(key) or self.names.setdefault(key, Name(key, spelling))

    def _note_setters(self) -> None:
        for key, uses in self._strings.written_setters.items():
            self._name(key, written_text(uses[0].expression) or key).written_setters = uses
        for uses in self._strings.computed_setters.values():
            for use in uses:
                for shape in sorted(self._strings.keys(use.expression, use.station)):
                    self.computed_setters[shape].append(use)
                    if is_exact(shape):
                        self._name(shape, shape)

    def _note_readers(self, station: SurveyedStation | None, node: Node | StyleClass, expression: Expression) -> None:
        if id(expression) not in self._readings:
            self._readings[id(expression)] = list(self._find_readings(expression, None, spare=False))
        for placeholder, read, spare in self._readings[id(expression)]:
            if isinstance(read, BuiltIn | Visits):
                name = read.name if isinstance(read, BuiltIn) else "qmlVisits"
                self.built_ins[name].append(Use(station, node, read))
            elif isinstance(read, Variable) and not spare and (key := read.key) is not None:
                variable = self.names.get(key) or self._name(key, outline(read.name))
                readers = variable.written_readers
                occurrence = readers[-1].occurrence + 1 if readers and readers[-1].node is node else 0
                readers.append(Use(station, node, placeholder, True, key, occurrence))
            else:
                for shape in self._shapes_read(read, station):
                    self.computed_readers[shape].append(Use(station, node, placeholder, written=False))

    def _shapes_read(self, read: Expression, station: SurveyedStation | None) -> list[str]:
        if isinstance(read, Variable):
            return sorted(self._strings.keys(read.name, station))
        start = operands(read)[0]
        by_words = isinstance(read, Call) and read.function != "states"
        gap = " " * (by_words or (isinstance(start, Literal) and as_text(start.value)[-1:].isspace()))
        keys = self._strings.keys(start, station)
        return sorted((key + gap if key and is_exact(key) else key) + ANYTHING for key in keys)

    def _find_readings(self, node: Expression, form: Form | None, *, spare: bool) -> Iterator[_Reading]:
        if isinstance(node, Form):
            key = node.whole.key
            is_set = key is not None and bool(key in self.names and self.names[key].written_setters)
            if is_set or key is None or self._set_shapes.fitting(key):
                yield form or node, node.whole, spare or not is_set
            yield from self._find_readings(node.meaning, form or node, spare=spare or is_set)
            return
        if isinstance(node, Variable | BuiltIn | Visits) or reads_states(node):
            yield form or node, node, spare
            form, spare = None, False
        for operand in operands(node):
            if not isinstance(operand, Literal):
                yield from self._find_readings(operand, form, spare=spare)
