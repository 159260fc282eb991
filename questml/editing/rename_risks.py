"""Where a new name could change play, though every mention of the old one is changed with it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from questml.analysis import survey
from questml.analysis.stations import SurveyedStation, kind_of, written_text
from questml.analysis.values.shapes import UNSET, VISITED, fits, is_open
from questml.diagnostics import Diagnostic, Location, QuestError, Source
from questml.editing.symbols import Symbol, SymbolIndex
from questml.expressions import nodes
from questml.expressions.nodes import Binary, BuiltIn, Expression, Literal, Variable, Visits
from questml.expressions.operators import ARITHMETIC, COMPARISONS
from questml.expressions.values import is_wording, name_key
from questml.files.names import WALK, extension_of
from questml.model.quest import Place, Quest
from questml.model.steps import Node, Setter, expressions_of
from questml.walks.replaying import check_walk, follow
from questml.walks.rules import Rules
from questml.walks.walk_format import read_walk
from questml.walks.witness import Failure

_CURE = "look whether it still works"


def warning(message: str, location: Location | None, code: str) -> Diagnostic:
    return Diagnostic(message, location, "warning", code)


def _expressions(quest: Quest) -> Iterator[tuple[SurveyedStation, Node, Expression]]:
    stations = survey(quest).stations
    return ((station, node, each) for station in stations for node in station.nodes for each in expressions_of(node))


def variable_risks(quest: Quest, old: str, new: str) -> Iterator[Diagnostic]:
    variables = survey(quest).variables
    known = variables.names.get(name_key(old))
    may_be_state = known is None or any(kind_of(use) == "state" for use in known.setters)
    for shape, uses in [*variables.computed_setters.items(), *variables.computed_readers.items()]:
        if name := next((each for each in (old, new) if fits(shape, name_key(each))), None):
            for use in uses:
                if not nodes.reads_states(use.expression):
                    message = f'a name is computed here, and may come to "{name}"; {_CURE}'
                    yield warning(message, use.node.location, "computed-name")
                elif may_be_state:
                    message = f'states are listed or counted here by their names, "{name}" among them; {_CURE}'
                    yield warning(message, use.node.location, "printed-name")


def first_value(quest: Quest, key: str) -> tuple[str, str, Location | None]:
    """The kind and the value of a declaration that plays as no value does, and where 0 would not, if anywhere.

    A name without a value acts as 0, except that it equals the empty text. A false state is just the same as none.
    """
    kind = kind_of(survey(quest).names[key].setters[0])
    doubt = None if kind == "state" or _is_set_at_once(quest, key) else next(_text_comparisons(quest, key), None)
    return ("state", "false", doubt) if kind == "state" or doubt else (kind, "0", None)


def _is_set_at_once(quest: Quest, key: str) -> bool:
    start = survey(quest).start
    if start is None or any(each.authored.resets and each is not start for each in survey(quest).stations):
        return False
    first = list(takewhile(lambda step: isinstance(step, Setter), start.authored.steps))
    if any(isinstance(each, Variable) for step in first for own in expressions_of(step) for each in nodes.walk(own)):
        return False
    is_preceded = any(include.process != "after" for _, include in quest.main.includes)
    return not is_preceded and any(isinstance(each, Setter) and nodes.written_key(each.name) == key for each in first)


def _text_comparisons(quest: Quest, key: str) -> Iterator[Location]:
    def reads(node: Expression) -> bool:
        if isinstance(node, Binary) and node.operator in ARITHMETIC:
            return False
        return (isinstance(node, Variable) and node.key == key) or any(map(reads, nodes.operands(node)))

    def tells_apart(other: Expression, operator: str) -> bool:
        if isinstance(other, Literal):
            return is_wording(other.value) and not (operator in ("=", "<>") and other.value.strip())
        if isinstance(other, Variable) and (name := survey(quest).names.get(other.key or "")):
            return any(kind_of(use) == "string" for use in name.setters)
        return not (isinstance(other, Visits) or nodes.is_die(other) or getattr(other, "operator", "") in ARITHMETIC)

    for _, node, expression in _expressions(quest):
        for each in nodes.walk(expression):
            if isinstance(each, Binary) and each.operator in COMPARISONS:
                sides = ((each.left, each.right), (each.right, each.left))
                if any(reads(one) and tells_apart(other, each.operator) for one, other in sides):
                    yield node.location


def place_risks(before: Quest, after: Quest, symbol: Symbol, old: str, new: str) -> Iterator[Diagnostic]:
    """For a station or a mark."""
    found = survey(before)
    home = next(each for each in found.chapters.values() if each.source.path == symbol.file)
    for station, node, expression in _expressions(before):
        visited = [each.station for each in nodes.walk(expression) if isinstance(each, Visits)]
        is_target = expression is getattr(node, "target", None)
        for target in [*visited, *[expression] * is_target]:
            if written_text(target) is None:
                shapes = found.strings.keys(target, station) - {VISITED}
                for name in (old, new):
                    place = Place(home.name, f"{symbol.station}.{name}" if symbol.station else name)
                    spellings = (name, place.station, before.target_for(place, station.chapter.name))
                    if any(_may_name(shape, spellings) for shape in shapes):
                        message = f'a target is computed here, and may come to "{name}"; {_CURE}'
                        yield warning(message, node.location, "computed-name")
                        break
        if symbol.kind == "station" and _uses_station_id(expression, is_target=is_target):
            message = f'the id of a station is shown or stored here, and may be "{old}"; {_CURE}'
            yield warning(message, node.location, "printed-name")
    if symbol.kind == "station":
        yield from _changed_includes(before, after, {name_key(old), name_key(new)})


def _may_name(shape: str, spellings: tuple[str, ...]) -> bool:
    if is_open(shape):
        shapes = (shape, shape.rpartition(".")[0], shape.partition(":")[2])
        return any(fits(each, name_key(spelling)) for each in shapes for spelling in spellings)
    part = rf"(?:^|[:.] ?){re.escape(name_key(spellings[0]))}(?:$| ?\.)"
    return re.search(part, shape.replace(UNSET, "0")) is not None


def _is_station_id(node: Expression) -> bool:
    return isinstance(node, BuiltIn) and node.name.endswith("Station")


def _is_quoted(node: Expression) -> bool:
    return isinstance(node, Literal) and isinstance(node.value, str)


def _uses_station_id(node: Expression, *, is_target: bool = False) -> bool:
    """Other than to go there, to count its visits, or to compare it with an id."""
    if _is_station_id(node):
        return not is_target
    operands = nodes.operands(node)
    is_comparison = isinstance(node, Binary) and node.operator in ("=", "<>")
    if is_comparison and all(_is_station_id(each) or _is_quoted(each) for each in operands):
        return False
    is_whole = isinstance(node, Visits) or (is_target and isinstance(node, nodes.Template) and len(operands) == 1)
    return any(_uses_station_id(each, is_target=is_whole) for each in operands)


def _changed_includes(before: Quest, after: Quest, keys: set[str]) -> Iterator[Diagnostic]:
    def fitting(quest: Quest, station: SurveyedStation) -> dict[tuple[int, int], Location]:
        """The includes here, by the numbers of their holders and their own, which a rename does not change."""
        found = {}
        for holder, include, patterns in quest.includes_at(station.chapter, station.authored):
            number = survey(quest).stations.index(survey(quest).station(holder.station))
            for index, pattern in enumerate(each for own in holder.station.includes for each in own.patterns):
                if any(pattern is each for each in patterns):
                    found[number, index] = include.location
        return found

    for old, new in zip(survey(before).stations, survey(after).stations, strict=False):
        if name_key(old.authored.id) in keys:
            was, now = fitting(before, old), fitting(after, new)
            for key in sorted(was.keys() ^ now.keys()):
                change = f'no longer fits "{new.place}"' if key in was else f'comes to fit "{new.place}"'
                location = was.get(key) or survey(before).stations[key[0]].authored.location
                yield warning(f"a pattern of this include {change}; change the pattern", location, "computed-name")


def broken_walks(before: Quest, old: SymbolIndex, after: Quest, new: SymbolIndex) -> Iterator[Diagnostic]:
    """Those that pass only before the rename, as one does that shows the name in a line of text."""

    def first_failure(quest: Quest, source: Source) -> Diagnostic | Failure | None:
        try:
            walk = read_walk(source)
            return next(check_walk(quest, walk, follow(quest, walk), Rules()), None)
        except QuestError as error:
            return error.diagnostics[0]

    for path, file in new.files.items():
        failure = first_failure(after, file.source) if extension_of(path) == WALK else None
        if failure and not first_failure(before, old.files[path].source):
            message = f"this walk fails after the rename: {failure.message}"
            yield warning(message, failure.location or Location(file.source), "walk")
