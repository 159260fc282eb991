"""What to type into an input: what the quest compares it with, numbers near that, and awkward text.

This finds the expressions that an answer may meet; `compared_values` reads each. `verifying.search` has another
job: it covers every way in which plain comparisons can go, where this guesses at any.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property, partial

from questml.analysis import SurveyedStation, survey
from questml.core.operations import Operation, SetOp
from questml.engine.offer import Offer
from questml.engine.position import Position
from questml.expressions import nodes
from questml.expressions.nodes import Expression
from questml.expressions.values import Fault
from questml.model.quest import Quest
from questml.walks.heuristics.compared_values import AnswerSource, ComparedValues, fitting, reads
from questml.walks.heuristics.path_conditions import (
    key_set_by,
    operations_of,
    own_expressions,
    path_conditions,
    put_in,
    with_value,
)

# A wrong answer comes first, as the simplest. The rest are what players type to see what happens.
PLAIN = ("x", "", "0", "1", "-1")
AWKWARD = ("0.5", "1000000", "99999999999999999999", "false", "back", "two words", "[x] {y} <b>&'\"\\", "Ünï 語 🙂")
# For a player who knows no solution: the first of these that the quest does not take for one.
WRONG_ANSWERS = ("wrong", "xyzzy", "42!")
_LONGEST = 200
_MOST_SOURCES = 60


class Answers:
    """The answers worth trying at each input of a quest. `also` are expressions that watch it from outside."""

    def __init__(self, quest: Quest, also: Iterable[Expression] = ()) -> None:
        self._quest = quest
        self._also = list(also)
        self._survey = survey(quest)
        self._compared = ComparedValues(quest)
        self._by_input: dict[tuple[str, str, str], list[AnswerSource]] = {}
        self._by_key: dict[str, dict[SurveyedStation | None, list[AnswerSource]]] = {}

    @classmethod
    def of(cls, quest: Quest) -> Answers:
        return quest.derive(cls, lambda: cls(quest))

    def at(self, position: Position, offer: Offer) -> list[str]:
        """Each once, the plainest and likeliest first."""
        key = offer.input_key or ""
        if (key, offer.chapter, offer.target) not in self._by_input:
            self._by_input[key, offer.chapter, offer.target] = self._nearest_sources(key, offer)
        found = [PLAIN[0]]
        for source in self._by_input[key, offer.chapter, offer.target]:
            with suppress(Fault):
                found += source(position, key)
        answers = (answer.strip() for answer in (*found, *PLAIN, *AWKWARD))
        return list(dict.fromkeys(answer for answer in answers if answer.isprintable() and len(answer) <= _LONGEST))

    def _nearest_sources(self, key: str, offer: Offer) -> list[AnswerSource]:
        """All the riddles of a quest may share one name, so those of the stations that follow come first."""
        if key not in self._by_key:
            self._by_key[key] = self._sources_by_station(key)
        by_station = self._by_key[key]
        chapter = self._survey.chapters.get(offer.chapter)
        found = chapter and chapter.destination(offer.target)
        near = [self._survey.station(found.station if found else offer.routine.station)] if chapter else []
        near += [target for station in near for link in station.links for target in link.targets[:_MOST_SOURCES]]
        sources: list[AnswerSource] = []
        for station in dict.fromkeys([None, *near, *by_station]):
            sources += by_station.get(station, ()) if len(sources) < _MOST_SOURCES else ()
        return list(dict.fromkeys(sources))

    def _sources_by_station(self, key: str) -> dict[SurveyedStation | None, list[AnswerSource]]:
        keys, readers = [key], dict[int, tuple[SurveyedStation, Operation]]()
        for holder in keys:
            for station, op in (*self._readers[holder], *self._readers[None]):
                readers[id(op)] = station, op
                keys += [name] if (name := key_set_by(op)) and name not in keys else []
        # The setters through which the answer passes, on its way to where it is compared.
        carriers = [(station, op) for station, op in readers.values() if isinstance(op, SetOp)]
        elsewhere = cache(lambda station: _carried(key, [op for home, op in carriers if home is not station]))
        earlier = cache(lambda station: {id(op): path.values for op, path in path_conditions(self._survey, station)})
        of_form = cache(partial(self._compared.of_form, key, set(keys)))

        def sources_of(*forms: Expression) -> list[AnswerSource]:
            return [source for form in dict.fromkeys(forms) for source in of_form(form)]

        by_station: dict[SurveyedStation | None, list[AnswerSource]] = defaultdict(list)
        for expression in self._also:
            by_station[None] += sources_of(expression, put_in(elsewhere(None), expression))
        for station, op in readers.values():
            for expression in own_expressions(op):
                own = put_in(earlier(station).get(id(op), {}), expression)
                carried = put_in(elsewhere(station), own) if len(carriers) <= _MOST_SOURCES else own
                by_station[station] += sources_of(expression, own, carried)
            if (target := getattr(op, "target", None)) and reads(target, set(keys)):
                ids = [each.authored.id for link in station.links if link.node is op.origin for each in link.targets]
                by_station[station].append(fitting(target, [*ids, *station.chapter.marks_in(station.authored)]))
        return by_station

    @cached_property
    def _readers(self) -> dict[str | None, list[tuple[SurveyedStation, Operation]]]:
        """The operations that read each key. Those that read a computed name are under None."""
        readers = defaultdict(list)
        for station in self._survey.stations:
            for op in operations_of(self._survey, station):
                below = (node for expression in own_expressions(op) for node in nodes.walk(expression))
                for key in {node.key for node in below if isinstance(node, nodes.Variable)}:
                    readers[key].append((station, op))
        return readers


def _carried(key: str, carriers: list[SetOp]) -> dict[str, Expression]:
    """What each variable holds in terms of the answer, going by the first setter that passes it on."""
    values: dict[str, Expression] = {}
    for op in carriers:
        if (name := key_set_by(op)) and name != key and name not in values:
            values = with_value(values, name, op.value)
    return values
