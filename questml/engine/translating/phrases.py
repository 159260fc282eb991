"""Finding the phrase that a string was made from, and reading an answer that was typed in a translation's language."""

from collections.abc import Iterator, Sequence

from questml import limits
from questml.expressions.functions import CALLABLE
from questml.expressions.values import Fault, caseless, compare, spelt_number
from questml.model.translation import ANYWHERE, COMPUTED_NAME, FAR, AcceptedWord, Phrase, Translation

Match = tuple[Phrase, list[str]]


class PhraseFinder:
    """Serves one passage, as it counts its steps. Raises Fault past the limit."""

    def __init__(self, translation: Translation) -> None:
        self._translation = translation
        self._found: dict[tuple[str, str], Match | None] = {}
        self._steps = 0

    def step(self) -> None:
        self._steps += 1
        if self._steps > limits.PHRASE_STEPS.most:
            raise Fault(limits.PHRASE_STEPS.exceeded_by("the translation of a string"))

    def find(self, key: str, value: str, depth: int = 0) -> Match | None:
        """The phrase, and what stands in its holes."""
        if depth > limits.NESTING.most:
            raise Fault(limits.NESTING.exceeded_by("this string"))
        if (key, value) not in self._found:
            self._found[key, value] = None  # Two variables may be copied into each other.
            self._found[key, value] = next(self._matches(key, value, depth), None)
        return self._found[key, value]

    def _matches(self, key: str, value: str, depth: int) -> Iterator[Match]:
        phrases, folded = self._translation.phrases, caseless(value)
        for phrase in (*phrases.get(key, ()), *phrases.get(COMPUTED_NAME, ())):
            if not phrase.holes:
                if phrase.texts[0] == folded:
                    yield phrase, []
            elif value.startswith(phrase.texts[0]) and value.endswith(phrase.texts[-1]):
                yield from ((phrase, each) for each in self._fillings(phrase, value[len(phrase.texts[0]) :], 0, depth))

    def _fillings(self, phrase: Phrase, rest: str, index: int, depth: int) -> Iterator[list[str]]:
        key, after, is_last = phrase.holes[index], phrase.texts[index + 1], index + 1 == len(phrase.holes)
        end = rest.find(after, max(0, len(rest) - len(after)) if is_last else 0)
        while end >= 0:
            self.step()
            if self._may_hold(key, rest[:end], depth):
                others = [[]] if is_last else self._fillings(phrase, rest[end + len(after) :], index + 1, depth)
                yield from ([rest[:end], *each] for each in others)
            end = rest.find(after, end + 1)

    def _may_hold(self, key: str, value: str, depth: int) -> bool:
        is_free = key not in self._translation.phrases or key in self._translation.inputs
        return is_free or spelt_number(value) is not None or self.find(key, value, depth + 1) is not None


def passes(test: str, typed: str, word: str) -> bool:
    compute = None if test == "=" else CALLABLE[test].compute
    return bool(compute(typed, word)) if compute else compare(typed, word) == 0


def understood(accepted: Sequence[AcceptedWord], typed: str) -> str:
    """The answer as the quest's checks get it: `egg` for `œuf`, and `un œuf (egg)` where they look for a part.

    A save holds this, and so goes on alike in every language.
    """
    answer = typed = typed.strip()
    for word, test, translated, translated_test in accepted:
        if not passes(translated_test, typed, translated):
            continue
        if test == "=" and (answer == typed or answer == f"{typed} ({word})"):
            return typed if passes(test, typed, word) else word
        if test != "=" and not passes(test, answer, word):
            answer += f" ({word})"
    return answer


def as_typed(translation: Translation, answer: str) -> str:
    """The other way, for showing it."""
    accepted = [each for words in translation.accepted.values() for each in words]
    while added := next((each.word for each in accepted if answer.endswith(f" ({each.word})")), None):
        answer = answer.removesuffix(f" ({added})")
    return next((each.translated for each in accepted if each.test == "=" and each.word == answer), answer)


def accepted_at(translation: Translation, station: str, key: str) -> Sequence[AcceptedWord]:
    is_riddle = (station, key) in translation.accepted
    places = ((station, key), (FAR if is_riddle else ANYWHERE, key), (ANYWHERE, COMPUTED_NAME))
    return [word for place in places for word in translation.accepted.get(place, ())]
