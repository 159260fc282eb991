"""The turn that every search takes. It judges each, pays for it, and keeps the best way to all that it has seen."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from questml.analysis import survey
from questml.core.operations import SayOp
from questml.core.routine import Routine
from questml.diagnostics import TurnError, TurnLimitError
from questml.engine.offer import Offer
from questml.engine.position import Position
from questml.engine.run import Event
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions import nodes
from questml.model.quest import Quest
from questml.testing.search.relevance import Relevance
from questml.walks.comparing import Against
from questml.walks.dice import Faces, FittingDice
from questml.walks.endings import dead_end, hidden_choice, where_play_stopped
from questml.walks.heuristics.answers import Answers
from questml.walks.random_play import any_move, random_game
from questml.walks.rules import Rules
from questml.walks.screens import sample_screens, screens_at
from questml.walks.witness import Move, Outcome, Witness, gist, take_turn

# A turn costs one move, and one more for each so many steps, pieces of a long text, and names in memory.
_WORK_IN_A_MOVE = 60
_COST_OF_A_LIMIT = 300
_MOVES_BETWEEN_TICKS = 256
_MOST_SCREEN_POSITIONS = 200_000


class TurnFinding(NamedTuple):
    """Something that a turn came to: a kind of failure, a `goal`, an `ending`, or a rule `applied`; and which one."""

    kind: str
    which: Hashable


class SearchEdge(NamedTuple):
    """The last turn of a way. `choice` is the `id()` of the step that offered the move."""

    before: SearchEdge | None
    move: Move | None
    choice: int
    rolls: tuple[int, ...]


class SearchNode(NamedTuple):
    """Where a way has led. `scene` is None after a failed turn, and `old` once the two versions have differed."""

    scene: Scene | None
    old: Position | None
    last: SearchEdge | None
    depth: int
    findings: list[TurnFinding]

    @property
    def offers(self) -> tuple[Offer, ...]:
        return self.scene.choices if self.scene else ()

    @property
    def waiting_point(self) -> Hashable:
        """The station and the menu at which the game waits, or None if it is over."""
        return (self.scene.place, self.scene.menu) if self.scene and self.scene.choices else None

    def move_like(self, edge: SearchEdge) -> Move | None:
        """The same choice as was taken in another place of the search, if it is on offer here."""
        for number, offer in enumerate(self.offers, 1):
            if id(offer.step) == edge.choice and edge.move:
                return Move(number, edge.move.typed)
        return None

    @property
    def edges(self) -> list[SearchEdge]:
        edges, edge = [], self.last
        while edge:
            edges.append(edge)
            edge = edge.before
        return edges[::-1]

    @property
    def witness(self) -> Witness:
        edges = self.edges
        moves = tuple(edge.move for edge in edges if edge.move)
        return Witness(moves, tuple(roll for edge in edges for roll in edge.rolls))


# Before the first turn, whose move is None.
ROOT = SearchNode(None, None, None, -1, [])


class Budget:
    """So many moves or so many seconds, whichever runs out first. `tick` hears now and then how much is used."""

    def __init__(
        self,
        moves: float,
        seconds: float | None = None,
        tick: Callable[[float], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.moves = moves
        self.seconds = seconds or math.inf
        self._clock = clock
        self._tick = tick
        self.refill()

    def refill(self) -> None:
        self.spent = self._next_tick = 0
        self._started = self._clock()

    @property
    def used(self) -> float:
        """The share that is gone."""
        return max(self.spent / self.moves, (self._clock() - self._started) / self.seconds)

    def spend(self, moves: int) -> None:
        self.spent += moves
        if self._tick and self.spent >= self._next_tick:
            self._next_tick = self.spent + _MOVES_BETWEEN_TICKS
            self._tick(self.used)


class SearchPlayer:
    """Plays a quest, and its old version beside it, for all the parts of one search.

    `best` has the shortest way to each finding. `hits` counts events and taken choices, both by `id()`, and `first` has
    the first way to each of them.
    """

    def __init__(self, quest: Quest, rules: Rules, against: Against | None, seed: int, budget: Budget) -> None:
        self.quest = quest
        self.rules = rules
        self.against = against
        self.budget = budget
        self.random = Random(seed)
        self.engine = Engine.of(quest, traced=True)
        watched = [rule.expression for rule in rules if rule.expression]
        shown = against is not None and not against.ignore_text
        self.relevance = Relevance(quest, watched, shown=shown)
        self._answers = Answers(quest, watched)
        self.old_relevance = Relevance(against.old, shown=shown) if against else None
        old_constants = self.old_relevance.constants if self.old_relevance else ()
        self.faces = Faces([*self.relevance.constants, *old_constants], self.random)
        self.best: dict[TurnFinding, SearchNode] = {}
        self.hits: Counter[int] = Counter()
        self.first: dict[int, SearchNode] = {}
        self.events: dict[tuple[int, bool], Event] = {}
        self.moves = 0
        self.origin = ROOT  # Where games begin.
        self._extra_work: dict[int, int] = {}
        stations, lowered = survey(quest).stations, self.engine.program.routine
        self._routines_not_run = {id(each.authored): lowered(each.chapter, each.authored) for each in stations}
        self._at_rules = [rule for rule in rules if rule.kind == "at"]
        self._screen_findings: dict[int, list[TurnFinding]] = {}

    def turn(self, node: SearchNode, move: Move | None, dice: FittingDice) -> SearchNode:
        outcome = take_turn(self.engine, node.scene.position if node.scene else None, move, dice)
        return self._note(node, move, tuple(dice.shown), outcome)

    def play_at_random(self, most_moves: int) -> SearchNode:
        """One game as a player without any plan would have it: fair dice, any choice, any of the answers."""
        node = self.origin

        def choose(scene: Scene) -> Move:
            return any_move(self.random, scene.choices, partial(self.answers, node))

        for turn in random_game(self.engine, self.random, choose, most_moves, node.scene):
            node = self._note(node, *turn)
        return node

    def begin(self, dice: FittingDice) -> SearchNode:
        """The first scene of a new game."""
        return self.turn(ROOT, None, dice) if self.origin is ROOT else self.origin

    def key(self, node: SearchNode) -> Hashable:
        """The same for two nodes from which the game goes on alike."""
        old = node.old and self.old_relevance and self.old_relevance.key(node.old)
        return node.scene and self.relevance.key(node.scene.position), old

    def answers(self, node: SearchNode, number: int) -> list[str]:
        """What is worth typing into an input of this node, in either version."""
        assert node.scene
        answers = self._answers.at(node.scene.position, node.offers[number - 1])
        if self.against and node.old:
            answers += Answers.of(self.against.old).at(node.old, node.old.offers[number - 1])
        return list(dict.fromkeys(answers))

    def replay(self, witness: Witness) -> Iterable[SearchNode]:
        node, used = ROOT, 0
        for move in (None, *witness.moves):
            node = self.turn(node, move, dice := FittingDice(witness.rolls[used:]))
            used += dice.state
            yield node

    def _note(self, node: SearchNode, move: Move | None, rolls: tuple[int, ...], outcome: Outcome) -> SearchNode:
        offer = node.scene.choices[move.number - 1] if node.scene and move else None
        scene = outcome if isinstance(outcome, Scene) else None
        edge = SearchEdge(node.last, move, id(offer.step) if offer else 0, rolls)
        findings = self._judge(outcome)
        reached = SearchNode(scene, self._follow_old(node, edge, outcome, findings), edge, node.depth + 1, findings)
        if scene and screens_at(scene):
            findings += self._open_screens(reached, scene)
        for finding in findings:
            if finding not in self.best or reached.depth < self.best[finding].depth:
                self.best[finding] = reached
        self.moves += 1
        self._count(reached, scene.trace if scene else (), edge.choice)
        self.budget.spend(self._cost(outcome))
        return reached

    def _judge(self, outcome: Outcome) -> list[TurnFinding]:
        if isinstance(outcome, TurnError):
            return [_error_finding(outcome)]
        findings = []
        if rules := self.rules:
            findings += [TurnFinding("rule", (str(rule.location), why)) for rule, why in rules.broken_at(outcome)]
            findings += [TurnFinding("goal", at) for at, goal in enumerate(rules.goals) if goal.is_reached(outcome)]
            findings += [TurnFinding("applied", str(rule.location)) for rule in self._at_rules if rule.is_at(outcome)]
        if not outcome.choices:
            findings.append(TurnFinding("ending", (outcome.station, outcome.ending or "")))
            if dead_end(outcome):
                findings.append(TurnFinding("dead-end", (str(where_play_stopped(outcome)), dead_end(outcome))))
            elif not rules.endings and hidden_choice(outcome):
                findings.append(TurnFinding("hidden-choices", outcome.station))
        return findings

    def _open_screens(self, node: SearchNode, scene: Scene) -> list[TurnFinding]:
        """Once for all positions that play alike."""
        if (key := hash(self.relevance.key(scene.position))) not in self._screen_findings:
            if len(self._screen_findings) > _MOST_SCREEN_POSITIONS:
                self._screen_findings.clear()
            found = self._screen_findings[key] = []
            for _, _, outcome in sample_screens(scene):
                self.budget.spend(self._cost(outcome))
                if isinstance(outcome, TurnError):
                    found.append(_error_finding(outcome))
                else:
                    self._count(node, outcome.trace, 0)
        return self._screen_findings[key]

    def _follow_old(
        self, node: SearchNode, edge: SearchEdge, outcome: Outcome, findings: list[TurnFinding]
    ) -> Position | None:
        if self.against is None or (node.old is None and node is not ROOT):
            return None
        old = self.against.follow(node.old, edge.move, edge.rolls)
        self.budget.spend(self._cost(old) - 1)
        if message := self.against.difference(outcome, old):
            where = outcome.station if isinstance(outcome, Scene) else str(outcome.location)
            findings.append(TurnFinding("difference", (where, message)))
        return old.position if isinstance(old, Scene) and not message else None

    def _count(self, node: SearchNode, trace: Sequence[Event], choice: int) -> None:
        hits = self.hits
        known = len(hits)
        hits.update(map(id, trace))
        hits[choice] += 1
        if len(hits) > known:
            self.first.setdefault(choice, node)
            for event in trace:
                self.first.setdefault(id(event), node)
                self.events[id(event.node), event.ran] = event
                if routine := self._routines_not_run.pop(id(event.node), None):
                    self._extra_work.update(_long_texts(routine))

    def _cost(self, outcome: Outcome) -> int:
        if isinstance(outcome, TurnError):
            return _COST_OF_A_LIMIT if isinstance(outcome, TurnLimitError) else 1
        work = len(outcome.trace) + len(outcome.position.recent) + len(outcome.position.older) // 4
        if extra := self._extra_work:
            work += sum([extra.get(id(event.node), 0) for event in outcome.trace if event.ran])
        return 1 + work // _WORK_IN_A_MOVE


def _error_finding(error: TurnError) -> TurnFinding:
    return TurnFinding("error", (str(error.location), gist(error.message)))


def _long_texts(routine: Routine) -> dict[int, int]:
    """By the `id()` of a step, the pieces of its text, which are filled in one by one although it is one event."""
    work, step = Counter[int](), 0
    for op in routine.code:
        step = id(op.origin) if op.traced else step
        if isinstance(op, SayOp):
            work[step] += sum(1 for _ in nodes.walk(op.text))
    return {step: pieces for step, pieces in work.items() if pieces > _WORK_IN_A_MOVE}
