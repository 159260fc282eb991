"""What one version of a quest has by way of variables and once-only options."""

from collections.abc import Iterator

from questml.analysis import survey
from questml.analysis.stations import name_set_by
from questml.core.operations import BranchOp
from questml.core.program import Program
from questml.diagnostics import Location
from questml.expressions.nodes import HiddenName, Unary, Variable, written_key
from questml.model.quest import Quest
from questml.model.steps import Choice, Option, Setter, Station, walk


class Edition:
    """`setters` has the declaration or the first setter of each variable, and `once` the once-only offers by key."""

    def __init__(self, quest: Quest) -> None:
        self.quest = quest
        self.survey = survey(quest)
        self.declared = {written_key(each.setter.name) or "": each.setter for each in quest.main.declarations}
        self.setters: dict[str, Setter | Choice] = dict(self.declared)
        self.once: dict[str, Choice | Option] = {}
        self._around: dict[int, Option | Station] = {}  # By the id of a step.
        for site in self.survey.stations:
            for node in walk(site.authored.steps):
                self._around.setdefault(id(node), site.authored)
                if isinstance(node, Option):
                    self._around |= dict.fromkeys(map(id, walk(node.steps)), node)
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

    def outwards(self, offer: Choice | Option) -> Iterator[Choice | Option]:
        """The offer, then the options around it."""
        around: Choice | Option | Station = offer
        while not isinstance(around, Station):
            yield around
            around = self._around[id(around)]

    def beside(self, offer: Choice | Option) -> Iterator[Choice | Option]:
        """The offers of its kind that stand directly in the same option or station."""
        around = self._around[id(offer)]
        for node in walk(around.steps):
            if isinstance(node, type(offer)) and self._around[id(node)] is around:
                yield node
