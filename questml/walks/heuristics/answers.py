"""What to type into an input: what the quest compares it with, numbers near that, and awkward text.

This finds the expressions that an answer may meet; `compared_values` reads each. `verifying.search` has another
job: it covers every way in which plain comparisons can go, where this guesses at any.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from typing import cast

from questml.analysis import SurveyedStation, survey
from questml.engine.offer import Offer
from questml.engine.position import Position
from questml.expressions.nodes import Expression
from questml.expressions.values import Fault
from questml.model.quest import Quest
from questml.model.steps import Choice, Jump, Node, Setter, expressions_of
from questml.walks.heuristics.compared_values import AnswerSource, ComparedValues, fitting, reads
from questml.walks.heuristics.path_conditions import key_set_by, needs_of, put_in, with_value

# A wrong answer comes first, as the simplest. The rest are what players type to see what happens.
PLAIN = ("x", "", "0", "1", "-1")
AWKWARD = ("0.5", "1000000", "99999999999999999999", "false", "back", "two words", "[x] {y} <b>&'\"\\", "Ünï 語 🙂")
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
        if cls not in quest.derived:
            quest.derived[cls] = cls(quest)
        return cast(Answers, quest.derived[cls])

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
        station = chapter and chapter.find(offer.target)
        near = [self._survey.station(station)] if station else []
        near += [target for station in near for link in station.links for target in link.targets[:_MOST_SOURCES]]
        sources: list[AnswerSource] = []
        for station in dict.fromkeys([None, *near, *by_station]):
            sources += by_station.get(station, ()) if len(sources) < _MOST_SOURCES else ()
        return list(dict.fromkeys(sources))

    def _sources_by_station(self, key: str) -> dict[SurveyedStation | None, list[AnswerSource]]:
        readers = self._readers(key)
        # The setters through which the answer passes, on its way to where it is compared.
        carriers = [(station, node, name) for station, node in readers if (name := key_set_by(node))]
        keys = {key, *(name for *_, name in carriers)}
        by_station: dict[SurveyedStation | None, list[AnswerSource]] = {None: []}
        elsewhere = cache(lambda station: _carried(key, [each for each in carriers if each[0] is not station]))
        earlier = cache(lambda station: {id(need.node): need.values for need in needs_of(self._survey, station)})
        of_form = cache(partial(self._compared.of_form, key, keys))

        def sources_of(*forms: Expression) -> list[AnswerSource]:
            return [source for form in dict.fromkeys(forms) for source in of_form(form)]

        for expression in self._also:
            by_station[None] += sources_of(expression, put_in(elsewhere(None), expression))
        for station, node in readers:
            sources = by_station.setdefault(station, [])
            for expression in expressions_of(node):
                own = put_in(earlier(station).get(id(node), {}), expression) if station else expression
                carried = put_in(elsewhere(station), own) if len(carriers) <= _MOST_SOURCES else own
                sources += sources_of(expression, own, carried)
            if station and isinstance(node, Choice | Jump) and reads(node.target, keys):
                ids = [target.authored.id for link in station.links if link.node is node for target in link.targets]
                sources.append(fitting(node.target, ids))
        return by_station

    def _readers(self, key: str) -> list[tuple[SurveyedStation | None, Node]]:
        """Each step that reads the answer, or a variable that was set from it."""
        holders, found = [key], {}
        for holder in holders:
            for station, node, *_ in self._survey.names[holder].readers if holder in self._survey.names else ():
                if isinstance(node, Node):
                    found[id(node)] = station, node
                    holders += [name] if (name := key_set_by(node)) and name not in holders else []
        return list(found.values())


def _carried(key: str, carriers: list[tuple[SurveyedStation | None, Node, str]]) -> dict[str, Expression]:
    """What each variable holds in terms of the answer, going by the first setter that passes it on."""
    values: dict[str, Expression] = {}
    for _, node, name in carriers:
        if isinstance(node, Setter) and name != key and name not in values:
            values = with_value(values, name, node.value)
    return values
