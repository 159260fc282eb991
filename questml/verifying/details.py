"""What a complete search tells besides faults: what no player can see, and the range of each number.

To stay small, the first search leaves out branches that hold only text, and numbers that are only shown. Further
searches take those up, for as long as the meter allows.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from questml.analysis import SurveyedStation
from questml.analysis.values.shapes import ShapeIndex, shape_of
from questml.diagnostics import Diagnostic
from questml.engine.scene import Scene
from questml.model.quest import Quest
from questml.model.steps import Branch, Choice, Markup, Node, Setter, children
from questml.verifying.budget import Meter, OutOfBudgetError
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.verdict import ObservedRange
from questml.walks.coverage import is_for_playing_alone
from questml.walks.witness import Witness, play_witness

# A further search may take so many times the positions of the first, and at least so many.
_TIMES_THE_FIRST = 5
_FEWEST_POSITIONS = 1000


class Details:
    """`sites` are the stations that ran."""

    def __init__(self, quest: Quest, first: BreadthFirstSearch) -> None:
        self._quest = quest
        self._first = first
        self._survey = first.version.survey
        self._positions = max(_FEWEST_POSITIONS, _TIMES_THE_FIRST * first.explored)
        self.sites = [site for site in self._survey.stations if _has_run(first, site.authored)]

    def unreachable(self) -> list[SurveyedStation]:
        places = {site.place for site in self.sites}
        return [
            site for site in self._survey.stations if site.place not in places and self._survey.at(site.place) is site
        ]

    def unseen(self, witnesses: Iterable[Witness], meter: Meter) -> Iterator[Diagnostic]:
        """`witnesses` are games that are known already. Where something is not settled, a note says so."""
        for site in self.unreachable():
            if is_for_playing_alone(self._quest, site):
                continue
            why = "checks shut every way there" if site in self._survey.reachable else "nothing leads there"
            yield _warning(f'no player can ever get to "{site.place}": {why}', site.authored, "unreachable-station")
        ran = self._branches_run(witnesses, meter)
        for site in self.sites:
            jumps = any(link.kind == "jump" for link in site.links)
            yield from self._unseen_in(site.authored, ran, ", or a jump takes the player away" if jumps else "")
        if unsettled := [branch for branch in self._branches() if id(branch) not in ran]:
            others = f", nor {len(unsettled) - 1:,} more that only add text" if unsettled[1:] else ""
            message = f"it was not settled whether a player can see this branch{others}"
            yield Diagnostic(message, unsettled[0].location, "note", "not-settled")

    def ranges(self, meter: Meter) -> dict[str, ObservedRange]:
        watched = self._inexact()
        inexact = ShapeIndex(watched)
        seen = self._first.observations.ranges
        ranges = {key: ObservedRange(*ends, exact=True) for key, ends in seen.items() if not inexact.overlapping(key)}
        with suppress(OutOfBudgetError):
            while watched:
                watched = self._watch(watched, ranges, meter)
        names = self._survey.names
        return {names[key].spelling if key in names else key: ranges[key] for key in sorted(ranges)}

    def _watch(self, watched: list[str], ranges: dict[str, ObservedRange], meter: Meter) -> list[str]:
        """Add the ranges of these shapes. If they are too many for one search, give back all but the widest."""
        search, shapes = self._search(Focus(numbers=frozenset(watched)), meter), ShapeIndex(watched)
        search.run("finding ranges")
        counts = dict.fromkeys(watched, 0)
        for key, (low, high) in search.observations.ranges.items():
            for shape in shapes.overlapping(key):
                old, slot = ranges.get(key, ObservedRange(low, high, exact=False)), search.version.slots[key]
                ranges[key] = ObservedRange(min(low, old.low), max(high, old.high), search.is_complete)
                counts[shape] += len(slot.values) if slot else 0
        return [] if search.is_complete else sorted(watched, key=counts.__getitem__)[:-1]

    def _search(self, focus: Focus, meter: Meter) -> BreadthFirstSearch:
        return BreadthFirstSearch(self._quest, focus, meter.part(meter.left, self._positions))

    def _inexact(self) -> list[str]:
        """The shapes of the numbers whose values the first search did not keep exactly."""
        version = self._first.version
        numbers = [node for site in self.sites for node in site.nodes if isinstance(node, Setter)]
        numbers = [setter for setter in numbers if setter.kind == "number"]
        counting = version.liveness.ranges.counting
        cut_off = [
            key for key, slot in version.slots.items() if slot and slot.is_inexact and key[:1] != " " and counting(key)
        ]
        left_out = [
            shape_of(setter.name)
            for setter in numbers
            if id(setter) in version.liveness.inexact or id(setter) not in version.slice.present
        ]
        return sorted({*cut_off, *left_out, *self._first.observations.inexact_numbers})

    def _branches(self) -> list[Branch]:
        return [node for site in self.sites for node in site.nodes if isinstance(node, Branch)]

    def _branches_run(self, witnesses: Iterable[Witness], meter: Meter) -> dict[int, bool]:
        """Whether each branch can run, by its `id()`, as far as that can be settled."""
        branches, present = self._branches(), self._first.version.slice.present
        ran = {id(branch): _has_run(self._first, branch) for branch in branches if id(branch) in present}
        for witness in witnesses if len(ran) < len(branches) else ():
            scenes = [turn.outcome for turn in play_witness(self._quest, witness) if isinstance(turn.outcome, Scene)]
            ran.update((id(node), True) for scene in scenes for node, has_run in scene.trace if has_run)
        with suppress(OutOfBudgetError):
            for group in [branches, *([branch] for branch in branches)]:
                if sought := [branch for branch in group if id(branch) not in ran]:
                    ran.update(self._seek(sought, meter))
        return ran

    def _seek(self, branches: list[Branch], meter: Meter) -> dict[int, bool]:
        search = self._search(Focus(branches=frozenset(map(id, branches))), meter)
        search.run("looking for branches", until=lambda: all(_has_run(search, branch) for branch in branches))
        found = {id(branch): _has_run(search, branch) for branch in branches}
        return {branch: has_run for branch, has_run in found.items() if has_run or search.is_complete}

    def _unseen_in(self, holder: Node, ran: dict[int, bool], otherwise: str) -> Iterator[Diagnostic]:
        """Only the outermost: what is in a branch that never runs goes without saying."""
        offered = self._first.observations.offered
        for node in children(holder):
            if isinstance(node, Branch) and ran.get(id(node)) is False:
                why = "its check is never true there" if node.check else "a branch before it always runs"
                yield _warning(f"no player can ever see this branch: {why}{otherwise}", node, "unseen-branch")
            elif isinstance(node, Choice) and id(node) not in offered:
                why = (
                    "a check always hides it"
                    if node.check or isinstance(holder, Markup)
                    else "its scene is never shown"
                )
                yield _warning(f"no player is ever offered this choice: {why}{otherwise}", node, "unseen-choice")
            elif isinstance(node, Node):
                yield from self._unseen_in(node, ran, otherwise)


def _has_run(search: BreadthFirstSearch, node: Node) -> bool:
    return id(node) in search.observations.ran


def _warning(message: str, node: Node, code: str) -> Diagnostic:
    return Diagnostic(message, node.location, "warning", code)
