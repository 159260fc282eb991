"""What the two versions have by way of variables and once-only options, and which may be the other's by a new name."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from questml.analysis import survey
from questml.analysis.stations import name_set_by
from questml.core.keys import own_parts
from questml.core.operations import BranchOp
from questml.core.program import Program
from questml.core.stable_names import written_words
from questml.diagnostics import Location
from questml.engine.saves.matching import Matcher
from questml.expressions.nodes import HiddenName, Unary, Variable, written_key
from questml.model.quest import Quest
from questml.model.steps import Choice, Markup, Option, Setter, walk

_ALIKE = 0.6  # Of two texts, by difflib's ratio.


class Edition:
    """`setters` has the declaration or the first setter of each variable, and `once` the once-only offers by key."""

    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        self.survey = survey(quest)
        self.declared = {written_key(each.setter.name) or "": each.setter for each in quest.main.declarations}
        self.setters: dict[str, Setter | Choice] = dict(self.declared)
        self.once: dict[str, Choice | Option] = {}
        for site in self.survey.stations:
            for node in walk(site.authored.steps):
                name = name_set_by(node)
                if isinstance(node, Setter | Choice) and name and (key := written_key(name)):
                    self.setters.setdefault(key, node)
            for op in Program.of(quest).routine(site.chapter, site.authored).code:
                match op:
                    case BranchOp(
                        origin=Choice() | Option() as node, check=Unary("not", Variable(HiddenName() as taken))
                    ):
                        self.once[str(taken.value)] = node

    def uses(self, key: str) -> bool:
        return key in self.declared or (key in self.survey.names and self.survey.names[key].is_read)

    def kind(self, key: str) -> str:
        setter = self.setters.get(key)
        return setter.kind if isinstance(setter, Setter) else "string"

    def stations_that_set(self, key: str) -> set[str]:
        uses = self.survey.names[key].written_setters if key in self.survey.names else ()
        return {use.station.authored.id for use in uses if use.station}

    def location_of(self, key: str) -> Location | None:
        return self.setters[key].location if key in self.setters else None


def returning_offers(old: Edition, new: Edition, matcher: Matcher) -> Iterator[tuple[str, Choice | Option]]:
    """The key of each once-only offer of the old version that the new one seems to have, but knows by another name."""
    carried = {key: matcher.own_key(*own_parts(key)) for key in old.once}
    fresh = {key: new.once[key] for key in new.once.keys() - carried.values()}
    for key, before in old.once.items():
        place = matcher.place(own_parts(key)[0])
        for other, now in sorted(fresh.items()) if carried[key] not in new.once else ():
            likeness = _likeness(label_of(before), label_of(now)), _likeness(_body(before), _body(now))
            if max(likeness) >= _ALIKE if place == own_parts(other)[0] else min(likeness) == 1:
                yield key, now


def label_of(node: Choice | Option) -> str:
    return " ".join(written_words(node.label or ([node.target] if isinstance(node, Choice) else ())).split())


def _body(node: Choice | Option) -> str:
    """What taking it leads to, in words."""
    if isinstance(node, Choice):
        return written_words([node.target])
    steps = (each for each in walk(node.steps) if isinstance(each, Markup | Setter))
    words = (written_words(each.content) if isinstance(each, Markup) else written_key(each.name) for each in steps)
    return " ".join(filter(None, words))[:300] or label_of(node)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower(), autojunk=False).ratio()
