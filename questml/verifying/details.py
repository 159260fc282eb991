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
from questml.formats.ink.wording import worded_for
from questml.model.quest import Quest
from questml.model.steps import (
    Alternative,
    Branch,
    Choice,
    Mark,
    Markup,
    Node,
    Option,
    Setter,
    Variation,
    children,
    walk,
)
from questml.verifying.budget import Meter, OutOfBudgetError
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.verdict import ObservedRange
from questml.walks.coverage import is_for_playing_alone, items_of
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
        # What tells that the steps of an option ran, where that may happen without a move.
        options = (item for item in items_of(quest) if item.kind == "option" and _has_run(first, item.station.authored))
        self._triggers = {id(item.node): item.trigger for item in options if item.trigger}

    def unreachable(self) -> list[SurveyedStation]:
        places = {site.place for site in self.sites}
        return [
            site
            for site in self._survey.stations
            if site.place not in places and self._survey.at(site.place) is site
            if not site.authored.location.is_implied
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
        marks = self._triggers.values()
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

    def _unseen_in(self, holder: Node, ran: dict[int, bool], otherwise: str) -> Iterator[Diagnostic]:
        """Only the outermost: what is in a branch that never runs goes without saying, unless a mark leads in."""
        for node in children(holder):
            if not isinstance(node, Node):
                continue
            message, code = self._why_unseen(node, holder, ran)
            triggers = (self._triggers.get(id(each), each) for each in walk([node]))
            is_entered = message and any(isinstance(it, Mark) and it.id and ran.get(id(it), True) for it in triggers)
            if message and (not is_entered or isinstance(node, Option)):
                yield _warning(message + otherwise, node, code)
            if not message or is_entered:
                yield from self._unseen_in(node, ran, otherwise)

    def _why_unseen(self, node: Node, holder: Node, ran: dict[int, bool]) -> tuple[str, str]:
        """The message and its code, which are empty unless it is sure."""
        if node.location.is_implied:
            return "", ""
        never_runs = ran.get(id(self._triggers.get(id(node), node))) is False
        match node:
            case Option(label=()) if never_runs:
                why = "its menu always offers something else, or a check hides it"
                return f"this option without a label is never taken: {why}", "unseen-choice"
            case Option(label=()):
                pass
            case Choice() | Option() if id(node) not in self._first.observations.offered:
                why = "its scene is never shown"
                if node.needs and _has_run(self._first, node):
                    why = "it never has what it needs"
                elif node.check or isinstance(holder, Markup):
                    why = "a check always hides it"
                return f"no player is ever offered this {type(node).__name__.lower()}: {why}", "unseen-choice"
            case Branch() if never_runs:
                why = "its check is never true there" if node.check else "a branch before it always runs"
                return f"no player can ever see this branch: {why}", "unseen-branch"
            case Mark() if never_runs:
                return f'no player can ever come to the mark "{node.id}": no open way leads there', "unseen-mark"
            case Variation() if all(ran.get(id(part)) is False for part in node.parts):
                return f"no player can ever see this {{{node.kind} …}}: a check always hides it", "unseen-part"
            case Alternative() if never_runs and isinstance(holder, Variation):
                nth = next(at for at, part in enumerate(holder.parts, 1) if part is node)
                why = "its check never comes out that way" if holder.condition else "it is not shown often enough"
                return f"no player can ever see part {nth} of this {{{holder.kind} …}}: {why}", "unseen-part"
        return "", ""


def _has_run(search: BreadthFirstSearch, node: Node) -> bool:
    return id(node) in search.observations.ran


def _warning(message: str, node: Node, code: str) -> Diagnostic:
    return Diagnostic(worded_for(node.location, message), node.location, "warning", code)
