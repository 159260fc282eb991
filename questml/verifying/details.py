"""What a complete search tells besides faults: what no player can see, and the range of each number.

To stay small, the first search leaves out branches that hold only text, and numbers that are only shown. Further
searches take those up, for as long as the meter allows.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from questml.analysis import SurveyedStation
from questml.analysis.values.shapes import ShapeIndex, shape_of
from questml.diagnostics import Diagnostic
from questml.engine.scene import Scene
from questml.model.quest import Quest
from questml.model.steps import Alternative, Branch, Choice, Mark, Node, Option, Setter, Station, walk
from questml.verifying.budget import Meter, OutOfBudgetError
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.unseen import UnseenParts, triggers_in
from questml.verifying.verdict import ObservedRange
from questml.walks.witness import Witness, play_witness

# A further search may take so many times the positions of the first, so many for each block of code, or so many.
_TIMES_THE_FIRST = 5
_POSITIONS_A_BLOCK = 20
_FEWEST_POSITIONS = 1000


class Details:
    """`sites` are the stations that ran."""

    def __init__(self, quest: Quest, first: BreadthFirstSearch) -> None:
        self._quest = quest
        self._first = first
        self._survey = first.version.survey
        blocks = len(first.version.graph.blocks)
        self._positions = max(_TIMES_THE_FIRST * first.explored, _POSITIONS_A_BLOCK * blocks, _FEWEST_POSITIONS)
        self.sites = [site for site in self._survey.stations if _has_run(first, site.authored)]
        self._triggers = triggers_in(quest)

    def unreachable(self) -> list[SurveyedStation]:
        return self._parts({}).unreachable()

    def _parts(self, ran: dict[int, bool]) -> UnseenParts:
        def may_run(node: Node) -> bool:
            is_sure = isinstance(node, Station | Choice | Option)
            return _has_run(self._first, node) if is_sure else ran.get(id(node), True)

        return UnseenParts(self._quest, may_run, lambda node: id(node) in self._first.observations.offered)

    def unseen(self, witnesses: Iterable[Witness], meter: Meter) -> Iterator[Diagnostic]:
        """`witnesses` are games that are known already. Where something is not settled, a note says so."""
        ran = self._branches_run(witnesses, meter)
        yield from self._parts(ran).warnings()
        if unsettled := [branch for branch in self._branches() if id(branch) not in ran]:
            what = {Branch: "branch", Alternative: "part of a text"}.get(type(unsettled[0]), "mark")
            others = f", nor {len(unsettled) - 1:,} more that only add text" if unsettled[1:] else ""
            message = f"it was not settled whether a player can see this {what}{others}"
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

    def _branches(self) -> list[Node]:
        """All that may run or not, and that the first search may have left out: parts and marks too."""
        nodes = (self._triggers.get(id(node), node) for site in self.sites for node in walk(site.authored.steps))
        marks = (self._triggers[id(it)] for site in self.sites for it in site.nodes if id(it) in self._triggers)
        named = (node for node in nodes if isinstance(node, Branch | Alternative) or (type(node) is Mark and node.id))
        return list({id(node): node for node in (*named, *marks) if not node.location.is_implied}.values())

    def _branches_run(self, witnesses: Iterable[Witness], meter: Meter) -> dict[int, bool]:
        """Whether each branch can run, by its `id()`, as far as that can be settled."""
        branches, present = self._branches(), self._first.version.slice.present
        ran = {id(branch): _has_run(self._first, branch) for branch in branches if id(branch) in present}
        for witness in witnesses if len(ran) < len(branches) else ():
            scenes = [turn.outcome for turn in play_witness(self._quest, witness) if isinstance(turn.outcome, Scene)]
            ran.update((id(node), True) for scene in scenes for node, has_run in scene.trace if has_run)
        groups = deque([branches])
        with suppress(OutOfBudgetError):
            while groups:
                if sought := [branch for branch in groups.popleft() if id(branch) not in ran]:
                    ran.update(self._seek(sought, meter))
                    # Fewer branches ask about fewer variables, which makes their search smaller.
                    left = [branch for branch in sought if id(branch) not in ran]
                    groups += (left[: len(left) // 2], left[len(left) // 2 :]) if len(sought) > 1 else ()
        return ran

    def _seek(self, branches: list[Node], meter: Meter) -> dict[int, bool]:
        search = self._search(Focus(branches=frozenset(map(id, branches))), meter)
        search.run("looking for branches", until=lambda: all(_has_run(search, branch) for branch in branches))
        found = {id(branch): _has_run(search, branch) for branch in branches}
        return {branch: has_run for branch, has_run in found.items() if has_run or search.is_complete}


def _has_run(search: BreadthFirstSearch, node: Node) -> bool:
    return id(node) in search.observations.ran
