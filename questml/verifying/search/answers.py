"""What to type into an input: one text for each way in which the questions ahead can be answered."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, combinations, count, pairwise
from math import inf, isfinite, nextafter

from questml.expressions.functions import FUNCTIONS
from questml.expressions.values import Value, as_number, as_text, caseless, compare, is_true, is_wording
from questml.verifying.reduction.facts import Question
from questml.walks.heuristics.answers import WRONG_ANSWERS

# Each of the words that a text is searched for may be in it or not, so their number doubles the texts to try.
_MOST_SOUGHT = 10
_SEARCHES = {name: row.text_use for name, row in FUNCTIONS.items() if row.searches}

_Probe = tuple[str, Value]


def first_uncovered(questions: Sequence[Question]) -> Question | None:
    """A question that `answers` may fail to answer in every possible way."""
    sought = _sought(questions)
    for question in questions:
        words = [each for each in question.constants if is_wording(each)]
        # A number has endless spellings, which differ in what they contain and in where they stand among words.
        asks_number = question.kind in ("order", "truth") or len(words) < len(question.constants)
        if question.kind in _SEARCHES:
            spaced = _SEARCHES[question.kind] == "part" and any(word != word.strip() for word in words)
            if len(sought) > _MOST_SOUGHT or spaced:
                return question
        elif question.kind == "other" or (question.kind == "order" and words) or (sought and asks_number):
            return question
    return None


def answers(questions: Sequence[Question]) -> list[str]:
    """No two of them answer all the questions alike. The first is a wrong answer."""
    probes = [(question.kind, each) for question in questions for each in question.constants]
    probes += [("truth", None)] if any(question.kind == "truth" for question in questions) else []
    filler = _filler([constant for _, constant in probes])
    wrong = next((text for text in WRONG_ANSWERS if not _is_recognised(text, probes)), filler)
    texts = chain([wrong], _compared(probes), _containing(_sought(questions)[:_MOST_SOUGHT], filler))
    by_answers: dict[tuple[Value, ...], str] = {}
    for text in texts:
        if len(text.strip().splitlines()) <= 1:
            by_answers.setdefault(tuple(_answer(text.strip(), *probe) for probe in probes), text.strip())
    return list(by_answers.values())


def _sought(questions: Iterable[Question]) -> list[tuple[str, str]]:
    searches = (question for question in questions if question.kind in _SEARCHES)
    return sorted({(question.kind, as_text(each)) for question in searches for each in question.constants})


def _answer(text: str, kind: str, constant: Value) -> Value:
    if kind in _SEARCHES and (search := FUNCTIONS[kind].compute):
        return search(text, constant)
    if kind == "truth":
        return is_true(text)
    return compare(text, constant) if kind == "order" else compare(text, constant) == 0


def _is_recognised(text: str, probes: Iterable[_Probe]) -> bool:
    return any(kind not in ("order", "truth") and _answer(text, kind, constant) for kind, constant in probes)


def _filler(constants: Iterable[Value]) -> str:
    """A character that ends no word and is in no constant."""
    used = set(caseless("".join(map(as_text, constants))))
    return next(each for each in chain("~#_@", map(chr, count(0x4E00))) if each not in used)


def _compared(probes: Sequence[_Probe]) -> Iterator[str]:
    """Each constant, and something in each gap between two, both among numbers and among words."""
    constants = [constant for kind, constant in probes if kind not in _SEARCHES]
    yield from (constant for constant in constants if isinstance(constant, str))
    numbers = sorted({number for number in map(as_number, constants) if isfinite(number)})
    between = [low + 1 if low < low + 1 < high else (low + high) / 2 for low, high in pairwise(numbers)]
    if numbers:
        between += [_beyond(numbers[0], -1), _beyond(numbers[-1], 1)]
    for number in (*numbers, *between):
        yield as_text(number) if number.is_integer() else f"{Decimal(repr(number)):f}"
    yield from ("", "!", "true", "false")
    yield from (f"{as_text(constant).strip()} x" for kind, constant in probes if kind == "order")


def _beyond(number: float, step: int) -> float:
    """A step further or, if the number is too large for that to change it, the next there is."""
    return nextafter(number, step * inf) if number + step == number else number + step


def _containing(sought: Sequence[tuple[str, str]], filler: str) -> Iterator[str]:
    """For each selection, the plain words, and then the same kept apart so that nothing else is found by chance."""
    for size in range(1, len(sought) + 1):
        for chosen in combinations(sought, size):
            yield " ".join(word for _, word in chosen)
            pieces = (word if _SEARCHES[kind] == "part" else f" {word.strip()} " for kind, word in chosen)
            yield f"{filler}{filler.join(pieces)}{filler}"
