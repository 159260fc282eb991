"""The once-only offers that the new version seems to have too, but that an old save does not know as taken."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from questml.core.keys import own_parts
from questml.core.stable_names import former_labels, renames_in, spellings_of, written_words
from questml.engine.saves.matching import Matcher
from questml.expressions.nodes import written_key
from questml.expressions.values import name_key
from questml.model.steps import Choice, Markup, Option, Setter, walk
from questml.testing.upgrading.versions import Edition

_ALIKE = 0.6  # Of two texts, by difflib's ratio.

_Offer = Choice | Option
_Renamed = list[tuple[_Offer, _Offer]]


class Returning(NamedTuple):
    """`renamed` pairs the old and the new of each offer that needs `@ was`. It is empty if that would not help."""

    key: str
    before: _Offer
    now: _Offer
    renamed: _Renamed


def returning_offers(old: Edition, new: Edition, matcher: Matcher) -> Iterator[Returning]:
    """The likeliest pairs, with no offer in two of them."""
    paired: set[int] = set()
    heirs: dict[int, _Offer] = {}
    for _, found in sorted(_candidates(old, new, matcher), key=lambda each: -each[0]):
        if paired.isdisjoint(both := (id(found.before), id(found.now))):
            paired.update(both)
            # Of the two halves of a split option, only one can have its name.
            is_curable = all(heirs.setdefault(id(before), now) is now for before, now in found.renamed)
            yield found if is_curable else found._replace(renamed=[])


def _candidates(old: Edition, new: Edition, matcher: Matcher) -> Iterator[tuple[float, Returning]]:
    carried = {key: matcher.own_key(*own_parts(key)) for key in old.once}
    fresh = [(own_parts(key)[0], new.once[key]) for key in sorted(new.once.keys() - carried.values())]
    words = {id(now): _words(now) for _, now in fresh}
    for key, before in old.once.items():
        if carried[key] in new.once:
            continue
        place, said = matcher.place(own_parts(key)[0]), _words(before)
        for other_place, now in fresh:
            if other_place != place:
                if said == words[id(now)]:
                    yield 2, Returning(key, before, now, [])
                continue
            likeness, renamed = _likeness(before, now), _renamed(before, now, old, new)
            is_reworded = renamed and all(max(_likeness(*pair)) >= _ALIKE for pair in renamed)
            if is_reworded or min(likeness) >= _ALIKE:
                yield sum(likeness) + bool(is_reworded), Returning(key, before, now, renamed)


def _renamed(before: _Offer, now: _Offer, old: Edition, new: Edition) -> _Renamed:
    """A save knows an offer by its label and those of the options around it, as far out as the first with an id."""
    renamed: _Renamed = []
    for was, has in zip_longest(old.outwards(before), new.outwards(now)):
        if was is None or has is None or type(was) is not type(has):
            return []
        if not _answers_to(has, was, new):
            stays = any(_answers_to(each, was, new) for each in new.beside(has))
            is_known = any(_answers_to(has, each, new) for each in old.beside(was))
            if stays or is_known or not name_of(was):
                return []
            renamed.append((was, has))
        if getattr(was, "id", ""):
            break
    return renamed


def _answers_to(now: _Offer, before: _Offer, new: Edition) -> bool:
    if getattr(before, "id", ""):
        names = [getattr(now, "id", ""), *now.was]
    else:
        renames = renames_in(new.quest.main.declarations)
        names = [label_of(now), *spellings_of(now.label, renames), *former_labels(now.was)]
    return name_key(name_of(before)) in map(name_key, names)


def name_of(node: _Offer) -> str:
    """What `@ was` has to say of it."""
    return getattr(node, "id", "") or label_of(node)


def label_of(node: _Offer) -> str:
    return " ".join(written_words(node.label or ([node.target] if isinstance(node, Choice) else ())).split())


def _words(node: _Offer) -> tuple[str, str]:
    """Its label, and what taking it leads to."""
    if isinstance(node, Choice):
        body = written_words([node.target])
    else:
        steps = (each for each in walk(node.steps) if isinstance(each, Markup | Setter))
        words = (written_words(each.content) if isinstance(each, Markup) else written_key(each.name) for each in steps)
        body = " ".join(filter(None, words))[:300] or label_of(node)
    return label_of(node).lower(), body.lower()


def _likeness(before: _Offer, now: _Offer) -> list[float]:
    pairs = zip(_words(before), _words(now), strict=True)
    return [SequenceMatcher(None, one, other, autojunk=False).ratio() for one, other in pairs]
