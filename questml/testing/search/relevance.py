"""Which parts of a position can steer a game, so that a search does not take two for different that play alike.

This only saves effort. A test makes no claim about what it did not play, so nothing rests on it being exact.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Final, assert_never

from questml.analysis import survey
from questml.analysis.stations import written_text
from questml.core import operations as ops
from questml.core.keys import ALL_VISITS, MAXIMUM, MINIMUM, OWN, VISITS
from questml.core.program import Program
from questml.core.routine import Routine
from questml.engine.position import NOTHING, Memory, Position, Situation
from questml.engine.run import Run
from questml.expressions import nodes
from questml.expressions.nodes import Binary, BuiltIn, Call, Expression, Literal, Variable, Visits, is_die, reads_states
from questml.expressions.operators import DIVISIONS
from questml.expressions.values import LARGEST, spelt_number
from questml.model.quest import Quest
from questml.walks.heuristics.path_conditions import key_set_by, operations_of, own_expressions

_ANY_NAME: Final = " any name"
_ANY_VISITS: Final = " any visits"
_LAST: Final = " last"
_FALLIBLE_OPERATORS: Final = ("*", "^", *DIVISIONS)


class RelevantMemory:
    """What counts of a memory, and the keys that the last turn has `changed` in it.

    `states` is how many states are true and options taken, and `which_states` is a hash of them.
    """

    __slots__ = ("changed", "states", "values", "which_states")

    def __init__(self, values: Memory, changed: Sequence[str], states: int, which_states: int) -> None:
        self.values = values
        self.changed = changed
        self.states = states
        self.which_states = which_states

    def with_changes(self, changes: Memory) -> "RelevantMemory":
        values, states, which_states = self.values.copy(), self.states, self.which_states
        for key, value in changes.items():
            before = values.pop(key, None) if value is None else values.get(key)
            if value is not None:
                values[key] = value
            if key[0] == " " and key.startswith(OWN):
                step = (value is not None) - (before is not None)
            else:
                step = (value is True) - (before is True)
            if step:
                states, which_states = states + step, which_states ^ hash(key)
        return RelevantMemory(values, list(changes), states, which_states)


NO_MEMORY = RelevantMemory({}, (), 0, 0)


class Relevance:
    """`also` are expressions that are watched from outside. With `shown`, what is only printed counts too."""

    def __init__(self, quest: Quest, also: Iterable[Expression] = (), *, shown: bool = False) -> None:
        self._program = program = Program.of(quest)
        self._shown = shown
        self.constants: set[float] = set()
        wanted = {key for expression in also for key in self._read_by(expression, program.outside)}
        for chapter in survey(quest).chapters.values() if shown else ():
            wanted.update(key for each in chapter.classes for key in self._read_by(each.css, program.outside))
        feeds: dict[str, set[str]] = defaultdict(set)
        for station in survey(quest).stations:
            wanted.update(_LAST for link in station.links if link.returns or link.unknown)
            routine = program.routine(station.chapter, station.authored)
            for op in operations_of(survey(quest), station):
                for expression in own_expressions(op):
                    if read := set(self._read_by(expression, routine)):
                        fed = key_set_by(op)
                        if shown or _may_fail(expression) or (fed is None and _steers(op, expression)):
                            wanted |= read
                        elif fed is not None:
                            feeds[fed] |= read
        wanted = _with_sources(wanted, feeds)
        self._keys = {prefix + key for key in wanted for prefix in ("", MINIMUM, MAXIMUM)}
        self._counted: dict[str, bool] = {}

    def memory(self, position: Situation | Run) -> Memory:
        """What counts of a position's memory."""
        whole, counts = position.older.copy() | position.recent, self.counts
        return {key: value for key, value in whole.items() if value is not None and counts(key)}

    def after(self, known: RelevantMemory, start: Situation | None, run: Run) -> RelevantMemory:
        """That of a turn that has not settled yet, from that of its `start`. Mostly only `recent` need be looked at."""
        values, counted = known.values, self._counted
        if start and run.older is start.older and start.recent.keys() <= run.recent.keys():
            latest, before = run.recent, start.recent
        else:
            latest, before = {**dict.fromkeys(values), **self.memory(run)}, NOTHING
        changes = {}
        for key, value in latest.items():
            if before.get(key, 0) is not value and (counted[key] if key in counted else self.counts(key)):
                old = values.get(key)
                if old != value or type(old) is not type(value):
                    changes[key] = value
        if changes:
            return known.with_changes(changes)
        return RelevantMemory(values, (), known.states, known.which_states) if known.changed else known

    def key(self, position: Position, memory: Memory | None = None) -> Hashable:
        """`memory` is what counts of the position's, if that is at hand."""
        offers = tuple([(id(offer.op.origin), offer.target, offer.calls) for offer in position.offers])
        last = position.last if _LAST in self._keys else None
        values = frozenset((self.memory(position) if memory is None else memory).items())
        return position.place, last, offers, self._shown and position.carried, values

    def counts(self, key: str) -> bool:
        if key not in self._counted:
            is_count = key.startswith((VISITS, ALL_VISITS, OWN))
            self._counted[key] = key in self._keys or (_ANY_VISITS if is_count else _ANY_NAME) in self._keys
        return self._counted[key]

    def _read_by(self, expression: Expression, asker: Routine) -> Iterator[str]:
        """The keys that an expression reads. It notes the constants that it passes."""
        for node in nodes.walk(expression):
            match node:
                case Literal(value):
                    number = spelt_number(value) if isinstance(value, str) and len(value) < 20 else value
                    if isinstance(number, float) and abs(number) <= LARGEST:
                        self.constants.update((number, -number))
                case Variable():
                    yield node.key or _ANY_NAME
                case Call() if reads_states(node):
                    yield _ANY_NAME
                case BuiltIn("qmlLastStation"):
                    yield _LAST
                case Visits(station):
                    written = written_text(station)
                    yield _ANY_VISITS if written is None else self._program.counter(written, asker) or ""


def plain_keys(expressions: Iterable[Expression]) -> tuple[str, ...] | None:
    """The variables that these read, unless they depend on more, such as the station or a computed name."""
    keys: dict[str, None] = {}
    for node in (node for expression in expressions for node in nodes.walk(expression)):
        if isinstance(node, Variable) and node.key:
            keys[node.key] = None
        elif isinstance(node, Variable | BuiltIn | Visits) or reads_states(node):
            return None
    return tuple(keys)


def _with_sources(keys: set[str], feeds: dict[str, set[str]]) -> set[str]:
    """These keys, and all from which their values come. `feeds` has what the setters of each key read."""
    found, waiting = set(keys), list(keys)
    while waiting:
        key = waiting.pop()
        sources = set().union(*feeds.values()) if key == _ANY_NAME else feeds.get(key, set())
        waiting += sources - found
        found |= sources
    return found


def _steers(op: ops.Operation, expression: Expression) -> bool:
    match op:
        case ops.OfferOp():
            return expression is op.target or expression is op.input_name
        case ops.SayOp() | ops.ShowOp() | ops.OpenOp() | ops.CloseOp() | ops.ForgetOp() | ops.MenuOp() | ops.WaitOp():
            return False
        case ops.SetOp() | ops.BranchOp() | ops.GoOp() | ops.CallOp() | ops.ReturnOp() | ops.IncludeOp() | ops.EndOp():
            return True
        case _:
            assert_never(op)


def _may_fail(expression: Expression) -> bool:
    return any(
        (isinstance(node, Binary) and node.operator in _FALLIBLE_OPERATORS)
        or (isinstance(node, Call) and (is_die(node) or node.row.lengthens))
        for node in nodes.walk(expression)
    )
