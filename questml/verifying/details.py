"""What a complete search tells besides faults: what no player can see, and the range of each number.

To stay small, the first search leaves out branches that hold only text, and numbers that are only shown. Further
searches take those up, all at once and then one by one, for as long as the meter allows.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from questml.analysis import Site
from questml.diagnostics import Diagnostic
from questml.model.quest import Quest
from questml.model.steps import Branch, Choice, Node, Setter, children
from questml.verifying.budget import Meter, OutOfBudgetError
from questml.verifying.liveness import Focus
from questml.verifying.names import Shapes, shape_of
from questml.verifying.report import Range
from questml.verifying.search import Search

Item = TypeVar("Item")

# A further search may take so many times the positions of the first, and at least so many.
_TIMES_THE_FIRST = 4
_FEWEST_POSITIONS = 5000


class Details:
    """`sites` are the stations that ran."""

    def __init__(self, quest: Quest, first: Search) -> None:
        self._quest = quest
        self._first = first
        self._survey = first.version.survey
        self._positions = max(_FEWEST_POSITIONS, _TIMES_THE_FIRST * first.explored)
        self.sites = [site for site in self._survey.sites if _has_run(first, site.station)]

    def unreachable(self) -> list[Site]:
        places = {site.place for site in self.sites}
        return [site for site in self._survey.sites if site.place not in places and self._survey.at(site.place) is site]

    def unseen(self, meter: Meter) -> Iterator[Diagnostic]:
        for site in self.unreachable():
            why = "checks shut every way there" if site in self._survey.reachable else "nothing leads there"
            yield _warning(f'no player can ever get to "{site.place}": {why}', site.station, "unreachable-station")
        ran = self._branches_run(meter)
        for site in self.sites:
            yield from self._unseen_in(site.station, ran)
        if unsettled := [branch for branch in self._branches() if id(branch) not in ran]:
            message = (
                f"it was not settled whether this branch can be seen, nor {len(unsettled) - 1} more with only text"
            )
            message = message if unsettled[1:] else message.partition(",")[0]
            yield Diagnostic(message, unsettled[0].location, "note", "not-settled")

    def ranges(self, meter: Meter) -> dict[str, Range]:
        blurred = self._blurred()
        shapes = Shapes(blurred)
        seen = self._first.sightings.ranges
        ranges = {key: Range(*ends, exact=True) for key, ends in seen.items() if not shapes.overlapping(key)}

        def follow(watched: list[str]) -> list[str]:
            search = self._search(Focus(numbers=frozenset(watched)), meter, "finding ranges")
            shapes = Shapes(watched)
            for key, (low, high) in search.sightings.ranges.items():
                old = ranges.get(key, Range(low, high, False))
                if shapes.overlapping(key) and not old.exact:
                    ranges[key] = Range(min(low, old.low), max(high, old.high), search.is_complete)
            return [] if search.is_complete else watched

        _together_then_alone(blurred, follow)
        names = self._survey.names
        return {names[key].spelling if key in names else key: ranges[key] for key in sorted(ranges)}

    def _search(self, focus: Focus, meter: Meter, activity: str) -> Search:
        search = self._prepared(focus, meter)
        search.run(activity)
        return search

    def _prepared(self, focus: Focus, meter: Meter) -> Search:
        return Search(self._quest, focus, meter.part(meter.left, self._positions))

    def _blurred(self) -> list[str]:
        """The shapes of the numbers whose values the first search did not keep exactly."""
        version = self._first.version
        setters = [node for site in self.sites for node in site.nodes if isinstance(node, Setter)]
        numbers = [setter for setter in setters if setter.kind == "number"]
        shapes = {
            shape_of(setter.name)
            for setter in numbers
            if id(setter) in version.liveness.blurred or id(setter) not in version.slice.present
        }
        keys = {key for key, slot in version.slots.items() if slot and slot.is_blurred}
        keys |= self._first.sightings.blurred_numbers
        set_as_numbers = Shapes(shape_of(setter.name) for setter in numbers)
        return sorted(shapes.union(filter(set_as_numbers.overlapping, keys)))

    def _branches(self) -> list[Branch]:
        return [node for site in self.sites for node in site.nodes if isinstance(node, Branch)]

    def _branches_run(self, meter: Meter) -> dict[int, bool]:
        """Whether each branch can run, by its `id()`, as far as that can be settled."""
        present = self._first.version.slice.present
        ran = {id(branch): _has_run(self._first, branch) for branch in self._branches() if id(branch) in present}

        def follow(branches: list[Branch]) -> list[Branch]:
            if branches := [branch for branch in branches if id(branch) not in ran]:
                search = self._prepared(Focus(branches=frozenset(map(id, branches))), meter)
                search.run("looking for branches", until=lambda: all(_has_run(search, each) for each in branches))
                settled = (each for each in branches if search.is_complete or _has_run(search, each))
                ran.update((id(branch), _has_run(search, branch)) for branch in settled)
            return [branch for branch in branches if id(branch) not in ran]

        _together_then_alone(self._branches(), follow)
        return ran

    def _unseen_in(self, holder: Node, ran: dict[int, bool]) -> Iterator[Diagnostic]:
        """Only the outermost: what is in a branch that never runs goes without saying."""
        copy, offered = self._first.version.slice.copy, self._first.sightings.offered
        for node in children(holder):
            if isinstance(node, Branch) and ran.get(id(node)) is False:
                why = "its check is never true there" if node.check else "one of the branches before it always runs"
                yield _warning(
                    f"no player can ever see this branch: {why}, or a jump comes first", node, "unseen-branch"
                )
            elif isinstance(node, Choice) and id(copy(node)) not in offered:
                why = "its check is never true there, or " if node.check else ""
                message = f"no player is ever offered this choice: {why}the scene is always left or replaced"
                yield _warning(message, node, "unseen-choice")
            elif isinstance(node, Node):
                yield from self._unseen_in(node, ran)


def _has_run(search: Search, node: Node) -> bool:
    return id(search.version.slice.copy(node)) in search.sightings.ran


def _warning(message: str, node: Node, code: str) -> Diagnostic:
    return Diagnostic(message, node.location, "warning", code)


def _together_then_alone(items: list[Item], follow: Callable[[list[Item]], list[Item]]) -> None:
    """`follow` gives back the items that it could not settle."""
    with suppress(OutOfBudgetError):
        left = follow(items) if items else []
        for item in left if len(items) > 1 else ():
            follow([item])
