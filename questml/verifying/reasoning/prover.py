"""One quest as formulas, with what is known of it: it rules spots out, or finds games that come to them."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from questml.engine.position import Position
from questml.model.quest import Quest
from questml.model.steps import Node
from questml.verifying.budget import Meter
from questml.verifying.reasoning.guessing import InvariantGuesser
from questml.verifying.reasoning.intervals import Intervals
from questml.verifying.reasoning.invariants import Invariants
from questml.verifying.reasoning.jump_loops import JumpLoops, find_jump_loops
from questml.verifying.reasoning.routes.dominance import DominanceSearch
from questml.verifying.reasoning.routes.novelty import NoveltySearch
from questml.verifying.reasoning.routes.replaying import played
from questml.verifying.reasoning.routes.slices import slices_for
from questml.verifying.reasoning.routes.unrolling import Unrolled
from questml.verifying.reasoning.solver import Example, TermSolver
from questml.verifying.symbolic.building import build_system
from questml.verifying.symbolic.steps import ERROR, LOST, ON_A_SCREEN
from questml.verifying.symbolic.system import Spot
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Turn

# In steps of the solver, of which a few million take a second. What is left open is tried again with the next.
EFFORTS = (1_500_000, 8_000_000, 40_000_000)
# How often a way may go round each loop.
_ROUNDS = (0, 1, 2, 3, 5, 8, 12, 18, 27, 40, 64, 100, 160, 256, 400)
_MOST_ROUTES = 4
# A long game takes more, even where nothing is hard.
_EFFORT_A_TRANSITION = 1000


class QuestProver:
    """From a scene, or else from the beginning. All that it does may raise OutOfBudgetError.

    Nothing at all is proved while play may come to a `lost` spot, from which the formulas cannot follow it.
    """

    def __init__(self, quest: Quest, rules: Rules, meter: Meter, start: Position | None = None) -> None:
        self.quest = quest
        self.system = build_system(quest, rules, meter, start)
        self.solver = TermSolver(meter)
        intervals = Intervals(self.system, meter)
        self.invariants = Invariants(self.system, intervals, self.solver)
        self.invariants.try_guesses(self.system.hints)
        self.guesser = InvariantGuesser(self.invariants)
        self._jump_loops: JumpLoops | None = None
        self.lost = self.guesser.refute(self.system.spots[LOST], EFFORTS[0])

    @property
    def jump_loops(self) -> JumpLoops:
        self._jump_loops = self._jump_loops or find_jump_loops(self.invariants)
        return self._jump_loops

    def spots_of(self, subject: Hashable | Node) -> list[Spot]:
        """Where a node may run or be offered, a rule be broken or reached, and so on, as far as is known."""
        keys = [id(subject), (ON_A_SCREEN, id(subject))] if isinstance(subject, Node) else [subject]
        if isinstance(subject, Rule) and subject.kind in ("reach", "never") and subject.expression is None:
            keys += [id(node) for node in (subject.station, subject.mark) if node]
        spots = self.guesser.left_of([spot for key in keys for spot in self.system.spots.get(key, ())])
        return spots + self.jump_loops.endless if subject == ERROR else spots

    def games_to(self, spots: Sequence[Spot], effort: int, seed: int) -> Iterator[list[Turn]]:
        """Traced, and played by the engine. As the formulas allow more than play, one may not get there after all."""
        effort += self.system.size * _EFFORT_A_TRANSITION
        solver, last = self.solver, self.solver.effort_spent + effort
        slices = list(slices_for(self.system, spots)) if spots else []
        focus = slices[0].kept if slices else {}
        for rounds in _ROUNDS:
            for part in list(slices):
                if (left := last - solver.effort_spent) <= 0:
                    return
                unrolled = Unrolled(part, self.invariants.intervals, solver, rounds)
                example = solver.example(unrolled.formula, max(left // (4 if rounds else 3), effort // 16), seed)
                if isinstance(example, Example):
                    yield played(self.quest, unrolled.route(example), example)
                if not unrolled.can_grow and (rounds or example is False):
                    slices.remove(part)
            for part in slices if rounds == 0 else ():
                for search, share in ((DominanceSearch(part, solver), 4), (NoveltySearch(part, focus), 2)):
                    for route in islice(search.routes(solver, (last - solver.effort_spent) // share), _MOST_ROUTES):
                        yield played(self.quest, route, solver.any_example())
