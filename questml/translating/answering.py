"""Finding the riddles that the reader of a translation cannot answer."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from questml.analysis import SurveyedStation
from questml.diagnostics import Location
from questml.engine.translating.phrases import accepted_at, passes, understood
from questml.expressions import nodes
from questml.translating.binding import Binding
from questml.translating.riddles import Input, Riddles, RiddleSolution


class LostAnswer(NamedTuple):
    asked: Input
    message: str
    location: Location


def lost_answers(binding: Binding) -> Iterator[LostAnswer]:
    """A riddle that is still wholly in the source's language has lost nothing."""
    inventory, catalog = binding.inventory, binding.catalog
    translated: set[SurveyedStation | None] = {each.station for each in inventory.units if catalog.usable(each)}
    judged: set[int] = set()
    for asked, nearby in [*inventory.riddles.nearby, *_far_riddles(inventory.riddles)]:
        for group in _alternatives(nearby):
            reasons = [_why_lost(binding, asked, each, nearby) for each in group]
            unit = inventory.answers[id(group[0])]
            is_begun = asked.station in translated or catalog.usable(unit)
            if all(reasons) and is_begun and id(group[0]) not in judged:
                judged.add(id(group[0]))
                location = catalog.locate(entry) if (entry := catalog.find(unit)) else unit.location
                riddle = f'in "{binding.translation.language.tag}", nobody can answer "{unit.text}"'
                yield LostAnswer(asked, f'{riddle} at "{asked.station.place}": {reasons[0]}', location)


def _far_riddles(riddles: Riddles) -> Iterator[tuple[Input, list[RiddleSolution]]]:
    """For the checks that stand far from every input, the first input that they may read."""
    first = {each.key: each for each in reversed(riddles.inputs)}
    for (_, key), own in groupby(riddles.far, lambda each: (each.station, min(each.keys))):
        yield first[key], list(own)


def _alternatives(solutions: list[RiddleSolution]) -> list[list[RiddleSolution]]:
    """Groups of which one word is enough."""
    groups: dict[object, list[RiddleSolution]] = defaultdict(list)
    for each in solutions:
        needs_all = any(isinstance(it, nodes.Binary) and it.operator == "and" for it in nodes.walk(each.check))
        is_alone = (needs_all and each.test != "=") or each.written is not each.node
        groups[id(each) if is_alone else (id(each.node), id(each.check))].append(each)
    return list(groups.values())


def _why_lost(binding: Binding, asked: Input, solution: RiddleSolution, nearby: list[RiddleSolution]) -> str:
    """Empty if one of its translations gets through."""
    accepted = accepted_at(binding.translation, str(asked.station.place), asked.key)
    earlier = nearby[: next(at for at, each in enumerate(nearby) if each is solution)]
    rivals = [each for each in earlier if each.node is not solution.node and each.station is solution.station]
    rivals = [each for each in rivals if not passes(each.test, solution.word, each.word)]
    reason = "the riddle is translated, and this word is not; translate it too, or copy it if it stays the same"
    for word in binding.accepted_for(solution):
        answer = understood(accepted, word.translated)
        taken_for = next((each.word for each in rivals if passes(each.test, answer, each.word)), None)
        if passes(solution.test, answer, solution.word) and taken_for is None:
            return ""
        reason = f'"{word.translated}" is taken for "{taken_for or answer}"; give the two different translations'
    return reason
