"""What to type into an input: what the quest compares it with, numbers near that, and awkward text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import cast

from questml.analysis import Site, survey
from questml.analysis.sites import written_text
from questml.engine.inspection import evaluator
from questml.engine.position import Position
from questml.engine.scene import Offer
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Call, Expression, Literal, Template, Variable
from questml.expressions.operators import COMPARISONS
from questml.expressions.values import Fault, Value, as_number, as_text, name_key, spelt_number
from questml.model.quest import Quest
from questml.model.steps import Choice, Jump, Node, Setter, expressions_of

# A wrong answer comes first, as the simplest. The rest are what players type to see what happens.
PLAIN = ("x", "", "0", "1", "-1")
AWKWARD = ("0.5", "1000000", "99999999999999999999", "false", "back", "two words", "[x] {y} <b>&'\"\\", "Ünï 語 🙂")
_LONGEST = 200
_MOST_CLUES = 60

# What an answer might be at a position, given the key under which it will be stored.
Clue = Callable[[Position, str], list[str]]


class Answers:
    """The answers worth trying at each input of a quest. `also` are expressions that watch it from outside."""

    def __init__(self, quest: Quest, also: Iterable[Expression] = ()) -> None:
        self._quest = quest
        self._also = list(also)
        self._survey = survey(quest)
        self._by_input: dict[tuple[str, str, str], list[Clue]] = {}
        self._by_key: dict[str, dict[Site | None, list[Clue]]] = {}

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
        near = [self._survey.site(station)] if station else []
        near += [target for site in near for link in site.links for target in link.targets[:_MOST_CLUES]]
        clues: list[Clue] = []
        for site in dict.fromkeys([None, *near, *by_site]):
            clues += by_site.get(site, ()) if len(clues) < _MOST_CLUES else ()
        return clues

    def _clues_by_site(self, key: str) -> dict[Site | None, list[Clue]]:
        holders, uses = [key], {}
        for holder in holders:
            for use in self._survey.names[holder].readers if holder in self._survey.names else ():
                uses[id(use.node)] = use
                name = written_text(use.node.name) if isinstance(use.node, Setter) else None
                if name is not None and name_key(name) not in holders:
                    holders.append(name_key(name))
        keys = set(holders)
        by_site: dict[Site | None, list[Clue]] = {
            None: [clue for each in self._also for clue in self._clues(each, keys)]
        }
        for site, node, *_ in uses.values():
            if isinstance(node, Node):
                clues = by_site.setdefault(site, [])
                for expression in expressions_of(node):
                    clues += self._clues(expression, keys)
                if site and isinstance(node, Choice | Jump) and _reads(node.target, keys):
                    ids = [target.station.id for link in site.links if link.node is node for target in link.targets]
                    clues.append(_fixed(_fillings(node.target, ids)))
        return by_site

    def _clues(self, expression: Expression, holders: set[str]) -> Iterator[Clue]:
        words = []
        for node in nodes.walk(expression):
            match node:
                case Call("contains" | "containsWord", (one, other)):
                    words += [as_text(other.value)] if isinstance(other, Literal) and _reads(one, holders) else []
                case Binary(operator, one, other) if operator in COMPARISONS:
                    pass
                case Binary("/" | "\\" | "mod", _, one):
                    other = Literal(0.0)
                case Variable(Template() as name) if _reads(name, holders):
                    yield _fixed(_fillings(name, list(self._survey.names)))
                    continue
                case _:
                    continue
            for typed, wanted in ((one, other), (other, one)):
                if _reads(typed, holders):
                    yield self._equal_to(typed, wanted)
        if len(words) > 1:
            pairs = [f"{one} {other}" for at, one in enumerate(words[:6]) for other in words[at + 1 : 6]]
            yield _fixed([" ".join(words), *pairs])

    def _equal_to(self, typed: Expression, wanted: Expression) -> Clue:
        evaluate, aim = evaluator(self._quest, typed), evaluator(self._quest, wanted)

        def result_of(number: float, position: Position, key: str) -> float:
            memory: dict[str, Value] = {**position.recent, key: number}
            return as_number(evaluate(Position(position.place, position.last, memory, position.older)))

        def clue(position: Position, key: str) -> list[str]:
            text = as_text(aim(position))
            number = spelt_number(text) if len(text) < 20 else None
            if number is None:
                return [text, *_fillings(typed, [text]), *(text.split() if " " in text else ())]
            numbers = [number]
            # Where the answer is worked on first, as in `[x] * 2 + 1 = 85`, take that to be a straight line.
            with suppress(Fault, ZeroDivisionError):
                first, second = result_of(1.0, position, key), result_of(2.0, position, key)
                numbers.insert(0, round(1 + (number - first) / (second - first), 9))
            return [*(as_text(each + step) for each in numbers for step in (0, -1, 1)), text]

        return clue


def _fixed(answers: list[str]) -> Clue:
    return lambda position, key: answers


def _reads(expression: Expression, keys: set[str]) -> bool:
    return any(isinstance(node, Variable) and node.key in (None, *keys) for node in nodes.walk(expression))


def _fillings(template: Expression, results: list[str]) -> list[str]:
    """What would have to stand between the written ends of a template, for it to give each of these results."""
    parts = template.parts if isinstance(template, Template) else (template,)
    start, end = ((written_text(part) or "").lower() for part in (parts[0], parts[-1]))
    fitting = (result for result in results if result.lower().startswith(start) and result.lower().endswith(end))
    return [result[len(start) : len(result) - len(end)] for result in fitting][:_MOST_CLUES]
