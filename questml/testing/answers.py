"""What to type into an input: what the quest compares it with, numbers near that, and awkward text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice, pairwise
from typing import cast

from questml.analysis import Site, survey
from questml.analysis.sites import written_text
from questml.engine.inspection import evaluator
from questml.engine.position import Position
from questml.engine.scene import Offer
from questml.expressions import nodes
from questml.expressions.nodes import Binary, Call, Expression, Literal, Template, Variable
from questml.expressions.operators import COMPARISONS
from questml.expressions.values import Fault, Value, as_number, as_text, is_true, spelt_number
from questml.model.quest import Quest
from questml.model.steps import Choice, Jump, Node, Setter, expressions_of
from questml.testing.gaps import root_of
from questml.testing.needs import key_set_by, needs_of, put_in, with_value

# A wrong answer comes first, as the simplest. The rest are what players type to see what happens.
PLAIN = ("x", "", "0", "1", "-1")
AWKWARD = ("0.5", "1000000", "99999999999999999999", "false", "back", "two words", "[x] {y} <b>&'\"\\", "Ünï 語 🙂")
_LONGEST = 200
_MOST_CLUES = 60
_COUNTED = [*(half / 2 for half in range(200)), *map(float, range(100, 10_000))]
# For a whole quest, as a check that never turns is counted through to the end.
_MOST_COUNTED = 100_000

# What an answer might be at a position, given the key under which it will be stored.
Clue = Callable[[Position, str], list[str]]


class Answers:
    """The answers worth trying at each input of a quest. `also` are expressions that watch it from outside."""

    def __init__(self, quest: Quest, also: Iterable[Expression] = ()) -> None:
        self._quest = quest
        self._also = list(also)
        self._survey = survey(quest)
        self._counts_left = _MOST_COUNTED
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
        return list(dict.fromkeys(clues))

    def _clues_by_site(self, key: str) -> dict[Site | None, list[Clue]]:
        readers = self._readers(key)
        # The setters through which the answer passes, on its way to where it is compared.
        carriers = [(site, node, name) for site, node in readers if (name := key_set_by(node))]
        keys = {key, *(name for *_, name in carriers)}
        by_site: dict[Site | None, list[Clue]] = {None: []}
        elsewhere = cache(lambda site: _carried(key, [each for each in carriers if each[0] is not site]))
        earlier = cache(lambda site: {id(need.node): need.values for need in needs_of(self._survey, site)})
        of_form = cache(partial(self._clues_of_form, key, keys))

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
            if site and isinstance(node, Choice | Jump) and _reads(node.target, keys):
                ids = [target.station.id for link in site.links if link.node is node for target in link.targets]
                clues.append(_fixed(_fillings(node.target, ids)))
        return by_site

    def _readers(self, key: str) -> list[tuple[Site | None, Node]]:
        """Each step that reads the answer, or a variable that was set from it."""
        holders, found = [key], {}
        for holder in holders:
            for site, node, *_ in self._survey.names[holder].readers if holder in self._survey.names else ():
                if isinstance(node, Node):
                    found[id(node)] = site, node
                    holders += [name] if (name := key_set_by(node)) and name not in holders else []
        return list(found.values())

    def _clues_of_form(self, key: str, holders: set[str], form: Expression) -> list[Clue]:
        """A form is an expression as it is written, or with what its variables were set to put in."""
        return [
            *self._clues(form, holders),
            *([self._turning_points(form)] if _is_arithmetic_riddle(form, key) else ()),
        ]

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

        def clue(position: Position, key: str) -> list[str]:
            text = as_text(aim(position))
            number = spelt_number(text) if len(text) < 20 else None
            if number is None:
                return [text, *_fillings(typed, [text]), *(text.split() if " " in text else ())]

            def gap(answer: float) -> float:
                answered = _answered(position, key, answer)
                return as_number(evaluate(answered)) - as_number(aim(answered))

            numbers = [number]
            with suppress(Fault, ZeroDivisionError):
                numbers.insert(0, root_of(gap))
            return [*(as_text(each + step) for each in numbers for step in (0, -1, 1)), text]

        return clue

    def _turning_points(self, check: Expression) -> Clue:
        """The first numbers that change the outcome of a check. They are found once, by counting up."""
        evaluate, found = evaluator(self._quest, check), dict[str, list[str]]()

        def outcomes(position: Position, key: str) -> Iterator[tuple[float, bool]]:
            for number in _COUNTED[: self._counts_left]:
                self._counts_left -= 1
                with suppress(Fault):
                    yield number, is_true(evaluate(_answered(position, key, number)))

        def clue(position: Position, key: str) -> list[str]:
            if key not in found:
                turns = (now for before, now in pairwise(outcomes(position, key)) if before[1] != now[1])
                found[key] = [as_text(number) for number, _ in islice(turns, 2)]
            return found[key]

        return clue


def _answered(position: Position, key: str, number: float) -> Position:
    memory: dict[str, Value] = {**position.recent, key: number}
    return Position(position.place, position.last, memory, position.older)


def _carried(key: str, carriers: list[tuple[Site | None, Node, str]]) -> dict[str, Expression]:
    """What each variable holds in terms of the answer, going by the first setter that passes it on."""
    values: dict[str, Expression] = {}
    for _, node, name in carriers:
        if isinstance(node, Setter) and name != key and name not in values:
            values = with_value(values, name, node.value)
    return values


def _is_arithmetic_riddle(expression: Expression, key: str) -> bool:
    """A check whose answers may lie between its constants, or far from them: it has remainders, or a range."""
    below = [node for node in nodes.walk(expression) if isinstance(node, Binary) and _reads(node, {key})]
    operators = [node.operator for node in below]
    has_range = sum(operator in ("<", ">") for operator in operators) > 1
    return has_range or bool({"mod", "\\"} & {*operators} and {*COMPARISONS} & {*operators})


def _fixed(answers: list[str]) -> Clue:
    return lambda position, key: answers


def _reads(expression: Expression, keys: set[str]) -> bool:
    return any(isinstance(node, Variable) and node.key in (None, *keys) for node in nodes.walk(expression))


def _fillings(template: Expression, results: list[str]) -> list[str]:
    """What would have to stand between the written ends of a template, for it to give each of these results."""
    parts = _parts(template)
    start, end = ((written_text(part) or "").lower() for part in (parts[0], parts[-1]))
    fitting = (result for result in results if result.lower().startswith(start) and result.lower().endswith(end))
    return [result[len(start) : len(result) - len(end)] for result in fitting][:_MOST_CLUES]


def _parts(text: Expression) -> Sequence[Expression]:
    if isinstance(text, Binary) and text.operator == "&":
        return [*_parts(text.left), *_parts(text.right)]
    return text.parts if isinstance(text, Template) else (text,)
