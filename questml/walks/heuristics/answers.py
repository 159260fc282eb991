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
from questml.walks.heuristics.compared_values import Clue, Clues, fitting, reads
from questml.walks.heuristics.path_conditions import key_set_by, needs_of, put_in, with_value

# A wrong answer comes first, as the simplest. The rest are what players type to see what happens.
PLAIN = ("x", "", "0", "1", "-1")
AWKWARD = ("0.5", "1000000", "99999999999999999999", "false", "back", "two words", "[x] {y} <b>&'\"\\", "Ünï 語 🙂")
_LONGEST = 200
_MOST_CLUES = 60


class Answers:
    """The answers worth trying at each input of a quest. `also` are expressions that watch it from outside."""

    def __init__(self, quest: Quest, also: Iterable[Expression] = ()) -> None:
        self._quest = quest
        self._also = list(also)
        self._survey = survey(quest)
        self._clues = Clues(quest)
        self._by_input: dict[tuple[str, str, str], list[Clue]] = {}
        self._by_key: dict[str, dict[SurveyedStation | None, list[Clue]]] = {}

    @classmethod
    def of(cls, quest: Quest) -> Answers:
        if cls not in quest.derived:
            quest.derived[cls] = cls(quest)
        return cast(Answers, quest.derived[cls])

    def at(self, position: Position, offer: Offer) -> list[str]:
        """Each once, the plainest and likeliest first."""
        key = offer.input_key or ""
        if (key, offer.chapter, offer.target) not in self._by_input:
            self._by_input[key, offer.chapter, offer.target] = self._nearest_clues(key, offer)
        found = [PLAIN[0]]
        for clue in self._by_input[key, offer.chapter, offer.target]:
            with suppress(Fault):
                found += clue(position, key)
        answers = (answer.strip() for answer in (*found, *PLAIN, *AWKWARD))
        return list(dict.fromkeys(answer for answer in answers if answer.isprintable() and len(answer) <= _LONGEST))

    def _nearest_clues(self, key: str, offer: Offer) -> list[Clue]:
        """All the riddles of a quest may share one name, so those of the stations that follow come first."""
        if key not in self._by_key:
            self._by_key[key] = self._clues_by_site(key)
        by_site = self._by_key[key]
        chapter = self._survey.chapters.get(offer.chapter)
        station = chapter and chapter.find(offer.target)
        near = [self._survey.station(station)] if station else []
        near += [target for site in near for link in site.links for target in link.targets[:_MOST_CLUES]]
        clues: list[Clue] = []
        for site in dict.fromkeys([None, *near, *by_site]):
            clues += by_site.get(site, ()) if len(clues) < _MOST_CLUES else ()
        return list(dict.fromkeys(clues))

    def _clues_by_site(self, key: str) -> dict[SurveyedStation | None, list[Clue]]:
        readers = self._readers(key)
        # The setters through which the answer passes, on its way to where it is compared.
        carriers = [(site, node, name) for site, node in readers if (name := key_set_by(node))]
        keys = {key, *(name for *_, name in carriers)}
        by_site: dict[SurveyedStation | None, list[Clue]] = {None: []}
        elsewhere = cache(lambda site: _carried(key, [each for each in carriers if each[0] is not site]))
        earlier = cache(lambda site: {id(need.node): need.values for need in needs_of(self._survey, site)})
        of_form = cache(partial(self._clues.of_form, key, keys))

        def clues_of(*forms: Expression) -> list[Clue]:
            return [clue for form in dict.fromkeys(forms) for clue in of_form(form)]

        for expression in self._also:
            by_site[None] += clues_of(expression, put_in(elsewhere(None), expression))
        for site, node in readers:
            clues = by_site.setdefault(site, [])
            for expression in expressions_of(node):
                own = put_in(earlier(site).get(id(node), {}), expression) if site else expression
                carried = put_in(elsewhere(site), own) if len(carriers) <= _MOST_CLUES else own
                clues += clues_of(expression, own, carried)
            if site and isinstance(node, Choice | Jump) and reads(node.target, keys):
                ids = [target.authored.id for link in site.links if link.node is node for target in link.targets]
                clues.append(fitting(node.target, ids))
        return by_site

    def _readers(self, key: str) -> list[tuple[SurveyedStation | None, Node]]:
        """Each step that reads the answer, or a variable that was set from it."""
        holders, found = [key], {}
        for holder in holders:
            for site, node, *_ in self._survey.names[holder].readers if holder in self._survey.names else ():
                if isinstance(node, Node):
                    found[id(node)] = site, node
                    holders += [name] if (name := key_set_by(node)) and name not in holders else []
        return list(found.values())


def _carried(key: str, carriers: list[tuple[SurveyedStation | None, Node, str]]) -> dict[str, Expression]:
    """What each variable holds in terms of the answer, going by the first setter that passes it on."""
    values: dict[str, Expression] = {}
    for _, node, name in carriers:
        if isinstance(node, Setter) and name != key and name not in values:
            values = with_value(values, name, node.value)
    return values
