"""The turn that every search takes. It judges each, pays for it, and keeps the best way to all that it has seen."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import Final

from questml.analysis import survey
from questml.core.operations import SayOp
from questml.core.routine import Point, Routine
from questml.diagnostics import TurnError, TurnLimitError
from questml.engine.clock import stopped_clock
from questml.engine.run import Event, Run
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions import nodes
from questml.model.quest import Place, Quest
from questml.testing.search.nodes import ROOT, SearchEdge, SearchNode, TurnFinding
from questml.testing.search.relevance import NO_MEMORY, Relevance, plain_keys
from questml.testing.search.rule_watch import CourseRules, RuleWatch
from questml.testing.search.wordless import HARMLESS_SIZE, without_words
from questml.walks.comparing import Against
from questml.walks.dice import Faces, FittingDice
from questml.walks.endings import dead_end, hidden_choice, where_play_stopped
from questml.walks.heuristics.answers import Answers
from questml.walks.heuristics.path_conditions import operations_of, own_expressions
from questml.walks.rules import Rule, Rules
from questml.walks.sampling import WrongAnswers
from questml.walks.screens import sample_screens, screens_at
from questml.walks.witness import Move, Outcome, Witness, gist, plain_move, take_turn

# A turn costs one move, and one more for each so many steps, pieces of a long text, and names in memory.
_WORK_IN_A_MOVE: Final = 60
_COST_OF_A_LIMIT: Final = 300
_MOVES_BETWEEN_TICKS: Final = 256
_MOST_SCREEN_POSITIONS: Final = 20_000
_MOST_COURSES: Final = 20_000

# The `id()` of the choice, the station, the ending, and the `id()` of each event.
CourseKey = tuple[int, Place, str | None, tuple[int, ...]]


class _Course:
    """What all turns have in common that take one choice and run the same steps, and how many `times` one has."""

    __slots__ = ("has_screens", "number", "rules", "times", "work")

    def __init__(self, number: int, rules: CourseRules, work: int, *, has_screens: bool) -> None:
        self.number = number
        self.rules = rules
        self.work = work
        self.has_screens = has_screens
        self.times = 0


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

    def tick(self) -> None:
        """For work that takes no moves."""
        if self._tick:
            self._tick(self.used)

    def spend(self, moves: int) -> None:
        self.spent += moves
        if self._tick and self.spent >= self._next_tick:
            self._next_tick = self.spent + _MOVES_BETWEEN_TICKS
            self.tick()


class SearchPlayer:
    """Plays a quest, and its old version beside it, for all the parts of one search.

    `best` has the shortest way to each finding. `taken` counts the choices by `id()`, and `first` has the first way to
    each of those and to each event.
    """

    def __init__(self, quest: Quest, rules: Rules, against: Against | None, seed: int, budget: Budget) -> None:
        self.quest = quest
        self.rules = rules
        self.against = against
        self.budget = budget
        self.random = Random(seed)
        self._full_engine = self.engine = Engine.of(quest, traced=True)
        declared = self.engine.beginning.memory().values()
        if against is None and not any(isinstance(each, str) and len(each) > HARMLESS_SIZE for each in declared):
            self.engine = Engine(quest, traced=True, code_of=without_words)
        watched = [rule.expression for rule in rules if rule.expression]
        shown = against is not None and not against.ignore_text
        self.relevance = Relevance(quest, watched, shown=shown)
        self._answers = Answers(quest, watched)
        self.old_relevance = Relevance(against.old, shown=shown) if against else None
        old_constants = self.old_relevance.constants if self.old_relevance else ()
        self.faces = Faces([*self.relevance.constants, *old_constants], self.random)
        self.best: dict[TurnFinding, SearchNode] = {}
        self.taken: dict[int, int] = {}
        self.first: dict[int, SearchNode] = {}
        self.events: dict[tuple[int, bool], Event] = {}
        self.moves = 0
        self.on_turn: Callable[[SearchNode, SearchNode], None] | None = None  # Hears the nodes before and after each.
        self.origin = ROOT  # Where games begin.
        self._extra_work: dict[int, int] = {}
        stations, lowered = survey(quest).stations, self.engine.program.routine
        self._routines_not_run = {id(each.authored): lowered(each.chapter, each.authored) for each in stations}
        self._watch = RuleWatch(rules)
        self.blamed = self._watch.blamed
        self._courses: dict[CourseKey, _Course] = {}
        self._hits: Counter[int] = Counter()
        self._same_events: dict[int, int] = {}  # One step may be compiled more than once.
        self._screen_keys = _read_by_screens(quest, self.relevance)
        self._screen_findings: dict[Hashable, tuple[TurnFinding, ...]] = {}

    def turn(self, node: SearchNode, move: Move | None, dice: FittingDice) -> SearchNode:
        engine, start, choice = self.engine, node.scene, 0
        run = Run(engine.program, start or engine.beginning, dice, stopped_clock)
        try:
            if move:
                offer = node.offers[move.number - 1]
                choice = id(offer.op.origin)
                engine.play_on(run, engine.take(run, offer, move.typed))
            else:
                engine.play_on(run, Point(engine.routine_at(run.place)))
            if (run.made_length > HARMLESS_SIZE or len(run.trace) > HARMLESS_SIZE) and engine is not self._full_engine:
                self._take_in_words(start, move, dice.shown)
        except TurnError as error:
            outcome: Outcome = error
            edge = SearchEdge(node.last, move, choice, tuple(dice.shown))
            reached = SearchNode(None, edge, node.depth + 1, NO_MEMORY)
            reached.findings, cost = (_error_finding(error),), self._cost(error)
            self.first.setdefault(choice, reached)
        else:
            memory = self.relevance.after(node.memory, start, run)
            run.settle()
            outcome = scene = Scene(run)
            reached = SearchNode(scene, SearchEdge(node.last, move, choice, tuple(dice.shown)), node.depth + 1, memory)
            cost = self._judge(node, reached, scene, choice)
        if self.against and (node.old or node is ROOT):
            self._follow_old(self.against, node, reached, outcome)
        for finding in reached.findings:
            if finding not in self.best or reached.depth < self.best[finding].depth:
                self.best[finding] = reached
        self.taken[choice] = self.taken.get(choice, 0) + 1
        self.moves += 1
        if self.on_turn:
            self.on_turn(node, reached)
        self.budget.spend(cost)
        return reached

    @property
    def broken_rules(self) -> set[Rule]:
        return {rule for rule, _ in self.blamed}

    def hits(self) -> Counter[int]:
        """How often each event has happened and each choice was taken, by `id()`."""
        self._add_up_courses()
        hits = Counter(self.taken)
        for event, times in self._hits.items():
            hits[self._same_events[event]] += times
        return hits

    def play_at_random(self, most_moves: int, wrong: WrongAnswers | None = None) -> SearchNode:
        """One game as a player without any plan would have it: fair dice, any choice, and any answer or a wrong one."""
        fair = self.faces.fair
        node = self.begin(FittingDice((), fair))
        for _ in range(most_moves):
            if not (node.scene and node.offers):
                break
            node = self.turn(node, self.any_move(node, 0, wrong), FittingDice((), fair))
        return node

    def any_move(self, node: SearchNode, number: int = 0, wrong: WrongAnswers | None = None) -> Move:
        """The choice of this number, or else any. An input gets one of the answers."""
        number = number or int(self.random.random() * len(node.offers)) + 1
        if node.offers[number - 1].input_key is None:
            return plain_move(number)
        answers = wrong.at(node.scene, number) if wrong and node.scene else self.answers(node, number)
        return Move(number, self.random.choice(answers))

    def begin(self, dice: FittingDice) -> SearchNode:
        """The first scene of a new game."""
        return self.turn(ROOT, None, dice) if self.origin is ROOT else self.origin

    def key(self, node: SearchNode) -> Hashable:
        """The same for two nodes from which the game goes on alike."""
        old = node.old and self.old_relevance and self.old_relevance.key(node.old)
        return node.scene and self.relevance.key(node.scene.position, node.memory.values), old

    def answers(self, node: SearchNode, number: int) -> list[str]:
        """What is worth typing into an input of this node, in either version."""
        assert node.scene
        answers = self._answers.at(node.scene.position, node.offers[number - 1])
        if self.against and node.old:
            answers += Answers.of(self.against.old).at(node.old, node.old.offers[number - 1])
        return list(dict.fromkeys(answers))

    def replay(self, witness: Witness) -> Iterable[SearchNode]:
        node, used = ROOT, 0
        for move in [None, *witness.moves]:
            node = self.turn(node, move, dice := FittingDice(witness.rolls[used:]))
            used += dice.state
            yield node

    def _take_in_words(self, start: Scene | None, move: Move | None, rolls: list[int]) -> None:
        """Play a turn again with its words, which may fail it, and so all later ones."""
        self.engine = self._full_engine
        again = take_turn(self.engine, start.position if start else None, move, FittingDice(rolls))
        if isinstance(again, TurnError):
            raise again

    def _judge(self, before: SearchNode, node: SearchNode, scene: Scene, choice: int) -> int:
        """Fill in what a turn has come to. Gives its cost."""
        key = (choice, scene.place, scene.ending, tuple(map(id, scene.trace)))
        course = self._courses.get(key) or self._new_course(key, node, scene, choice)
        course.times += 1
        node.course = course.number
        self._watch.judge(before, node, scene, course.rules)
        if not node.offers:
            node.findings += (TurnFinding("ending", (scene.station, scene.ending or "")),)
            if why := dead_end(scene):
                node.findings += (TurnFinding("dead-end", (str(where_play_stopped(scene)), why)),)
            elif not self.rules.endings and hidden_choice(scene):
                node.findings += (TurnFinding("hidden-choices", scene.station),)
        if course.has_screens:
            node.findings += self._open_screens(node, scene)
        return 1 + (course.work + len(scene.recent) + len(scene.older) // 4) // _WORK_IN_A_MOVE

    def _new_course(self, key: CourseKey, node: SearchNode, scene: Scene, choice: int) -> _Course:
        if len(self._courses) > _MOST_COURSES:
            self._add_up_courses()
            self._courses.clear()
        self.first.setdefault(choice, node)
        self._note_events(node, scene.trace)
        rules, has_screens = self._watch.for_course(scene), bool(screens_at(scene))
        course = self._courses[key] = _Course(hash(key), rules, self._work(scene.trace), has_screens=has_screens)
        return course

    def _add_up_courses(self) -> None:
        for (_, _, _, events), course in self._courses.items():
            for event in events if course.times else ():
                self._hits[event] += course.times
            course.times = 0

    def _note_events(self, node: SearchNode, trace: Sequence[Event]) -> None:
        for event in trace:
            if id(event) not in self.first:
                self.first[id(event)] = node
                self._same_events[id(event)] = id(self.events.setdefault((id(event.node), event.ran), event))
                if routine := self._routines_not_run.pop(id(event.node), None):
                    self._extra_work.update(_long_texts(routine))

    def _open_screens(self, node: SearchNode, scene: Scene) -> tuple[TurnFinding, ...]:
        """Once for all positions at which they play alike."""
        values = node.memory.values
        key: Hashable = (scene.place, scene.last, tuple(values), tuple(values.values()))
        if self._screen_keys is not None:
            key = (scene.place.chapter, *map(values.get, self._screen_keys))
        if key not in self._screen_findings:
            if len(self._screen_findings) > _MOST_SCREEN_POSITIONS:
                self._screen_findings.clear()
            found = []
            for _, _, outcome in sample_screens(scene, self.engine):
                self.budget.spend(self._cost(outcome))
                if isinstance(outcome, TurnError):
                    found.append(_error_finding(outcome))
                else:
                    self._hits.update(map(id, outcome.trace))
                    self._note_events(node, outcome.trace)
            self._screen_findings[key] = tuple(found)
        return self._screen_findings[key]

    def _follow_old(self, against: Against, before: SearchNode, node: SearchNode, outcome: Outcome) -> None:
        assert node.last
        old = against.follow(before.old, node.last.move, node.last.rolls)
        self.budget.spend(self._cost(old) - 1)
        if message := against.difference(outcome, old):
            where = outcome.station if isinstance(outcome, Scene) else str(outcome.location)
            node.findings += (TurnFinding("difference", (where, message)),)
        elif isinstance(old, Scene):
            node.old = old.position

    def _cost(self, outcome: Outcome) -> int:
        if isinstance(outcome, TurnError):
            return _COST_OF_A_LIMIT if isinstance(outcome, TurnLimitError) else 1
        return 1 + (self._work(outcome.trace) + len(outcome.recent) + len(outcome.older) // 4) // _WORK_IN_A_MOVE

    def _work(self, trace: Sequence[Event]) -> int:
        extra = self._extra_work
        return len(trace) + (sum([extra.get(id(event.node), 0) for event in trace if event.ran]) if extra else 0)


def _read_by_screens(quest: Quest, relevance: Relevance) -> list[str] | None:
    """The keys that can steer any screen, unless more than plain variables can."""
    found = survey(quest)
    stations = [station for station in found.stations if station.authored.screen]
    for station in stations:
        for link in station.links:
            if not link.is_offer and (link.returns or link.unknown):
                return None
            stations += [target for target in link.targets if not link.is_offer and target not in stations]
    operations = [op for station in stations for op in operations_of(found, station)]
    keys = plain_keys(expression for op in operations for expression in own_expressions(op))
    return None if keys is None else [key for key in keys if relevance.counts(key)]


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
