"""Which parts of a position can steer a game, so that a search does not take two for different that play alike.

This only saves effort. A test makes no claim about what it did not play, so nothing rests on it being exact.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from questml.analysis import survey
from questml.analysis.stations import written_text
from questml.core.keys import ALL_VISITS, MAXIMUM, MINIMUM, VISITS, visits_key
from questml.engine.position import Memory, Position
from questml.expressions import nodes
from questml.expressions.nodes import Binary, BuiltIn, Call, Expression, Literal, Variable, Visits, is_die, reads_states
from questml.expressions.operators import DIVISIONS
from questml.expressions.values import LARGEST, spelt_number
from questml.model.quest import Chapter, Place, Quest
from questml.model.steps import Choice, Markup, Media, Node, expressions_of
from questml.walks.heuristics.path_conditions import key_set_by

_ANY_NAME = " any name"
_ANY_VISITS = " any visits"
_LAST = " last"


class Relevance:
    """`also` are expressions that are watched from outside. With `shown`, what is only printed counts too."""

    def __init__(self, quest: Quest, also: Iterable[Expression] = (), *, shown: bool = False) -> None:
        self._quest = quest
        self._shown = shown
        self.constants: set[float] = set()
        wanted = {key for expression in also for key in self._read_by(expression, quest.main)}
        for chapter in survey(quest).chapters.values() if shown else ():
            wanted.update(key for each in chapter.classes for key in self._read_by(each.css, quest.main))
        feeds: dict[str, set[str]] = defaultdict(set)
        for station in survey(quest).stations:
            wanted.update(_LAST for link in station.links if link.returns or link.unknown)
            for node in station.nodes:
                for expression in expressions_of(node):
                    if read := set(self._read_by(expression, station.chapter)):
                        fed = key_set_by(node)
                        if shown or _may_fail(expression) or (fed is None and _steers(node, expression)):
                            wanted |= read
                        elif fed is not None:
                            feeds[fed] |= read
        wanted = _with_sources(wanted, feeds)
        self._keys = {prefix + key for key in wanted for prefix in ("", MINIMUM, MAXIMUM)}
        self._is_listed = not wanted & {_ANY_NAME, _ANY_VISITS}

    def memory(self, position: Position) -> Memory:
        """What counts of a position's memory."""
        whole, keys = position.older.copy() | position.recent if position.older else position.recent, self._keys
        if self._is_listed:
            return {key: value for key, value in whole.items() if key in keys and value is not None}
        return {
            key: value
            for key, value in whole.items()
            if value is not None
            and (key in keys or (_ANY_VISITS if key.startswith((VISITS, ALL_VISITS)) else _ANY_NAME) in keys)
        }

    def key(self, position: Position) -> Hashable:
        offers = tuple([(id(offer.step), offer.target) for offer in position.offers])
        last = position.last if _LAST in self._keys else None
        return position.place, last, offers, self._shown and position.carried, frozenset(self.memory(position).items())

    def _read_by(self, expression: Expression, chapter: Chapter) -> Iterator[str]:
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
                    yield self._visits_key(written_text(station), chapter)

    def _visits_key(self, station: str | None, chapter: Chapter) -> str:
        if station is None or station == "*":
            return ALL_VISITS if station else _ANY_VISITS
        return visits_key(self._quest.place_of(station, chapter) or Place("", station))


def _with_sources(keys: set[str], feeds: dict[str, set[str]]) -> set[str]:
    """These keys, and all from which their values come. `feeds` has what the setters of each key read."""
    found, waiting = set(keys), list(keys)
    while waiting:
        key = waiting.pop()
        sources = set().union(*feeds.values()) if key == _ANY_NAME else feeds.get(key, set())
        waiting += sources - found
        found |= sources
    return found


def _steers(node: Node, expression: Expression) -> bool:
    if isinstance(node, Choice):
        return any(expression is each for each in (node.check, node.target, node.input_name))
    return expression is node.check if isinstance(node, Markup | Media) else True


def _may_fail(expression: Expression) -> bool:
    return any(
        (isinstance(node, Binary) and node.operator in ("*", "^", *DIVISIONS))
        or (isinstance(node, Call) and (is_die(node) or node.row.lengthens))
        for node in nodes.walk(expression)
    )
