"""Settling each claim: by invariants that prove it, or by a game that breaks it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from questml.analysis import survey
from questml.diagnostics import Diagnostic, Location
from questml.engine.scene import Scene
from questml.model.quest import Place
from questml.model.steps import Choice, Node, Option, Station, walk
from questml.verifying.claims import Obstacle, Subject, breaks
from questml.verifying.reasoning.advice import not_followed, obstacle_at
from questml.verifying.reasoning.evidence import Evidence
from questml.verifying.reasoning.progress import ProgressProver
from questml.verifying.reasoning.prover import EFFORTS, QuestProver
from questml.verifying.symbolic.steps import DEAD_END, ENDING, ERROR
from questml.verifying.symbolic.system import Spot
from questml.verifying.traps import trap_message
from questml.verifying.unseen import UnseenParts
from questml.walks.judging import impossible_goal
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Failure, Turn, Witness, witness_of

_RANDOM_MOVES, _GUIDED_MOVES, _MOVES_TO_ESCAPE = 2000, 20_000, 500
_MOST_LINES, _MOST_DOUBTS, _MOST_GAMES_A_DOUBT = 12, 5, 3


def trap_doubts(prover: QuestProver, effort: int) -> Iterator[list[list[Spot]]]:
    risky = {step for step, _ in (*prover.spots_of(ERROR), *prover.lost)} | prover.jump_loops.diced
    barred = {step for step, _ in prover.jump_loops.endless}
    return ProgressProver(prover.invariants, risky, barred, effort).doubts()


class Settler:
    """A subject keeps its entry in `obstacles` until it is proved, so they are true whenever time runs out."""

    def __init__(self, evidence: Evidence, obstacles: dict[Subject, Obstacle]) -> None:
        self._evidence = evidence
        self._quest = evidence.quest
        self._meter = evidence.meter
        self._obstacles = obstacles
        self._meter.activity = "reasoning about the quest"
        self._prover = QuestProver(self._quest, evidence.rules, self._meter)

    def settle(self, walks: Sequence[Witness], scale: float) -> None:
        """With so many times the usual effort for what is hard."""
        efforts = [int(EFFORTS[0] * min(1, 4 * scale)), *(int(each * scale) for each in EFFORTS[1:])]
        evidence, known = self._evidence, set(self._evidence.failures)
        for turns in evidence.random_games(_RANDOM_MOVES):
            evidence.note(turns)
        for attempt, effort in enumerate(efforts):
            for subject in [each for each in self._obstacles if not attempt or self._is_open(each)]:
                if subject in (ERROR, DEAD_END):
                    self._settle_lines(subject, effort)
                elif isinstance(subject, Rule):
                    self._settle_rule(subject, effort)
            if self._is_open("trap"):
                self.settle_traps(effort)
            for subject in list(self._obstacles) if attempt == 1 else ():
                if subject not in ("trap", "difference") and self._is_open(subject):
                    self._meter.activity = "looking for ways"
                    evidence.explore(subject, int(_GUIDED_MOVES * scale) + 1, walks)
            # At once, as a claim that stays open may take all the time that is left.
            new = [each for cause, each in evidence.failures.items() if cause not in known and each.kind != "trap"]
            self._meter.activity = "shortening ways"
            evidence.shorten([each.witness for each in new if each.witness])
            known.update(evidence.failures)

    def greatest_distance(self) -> int:
        """Some step takes at least so many moves to come to."""
        steps, distances = deque([self._prover.system.first]), {self._prover.system.first: 0}
        while steps:
            for each in (step := steps.popleft()).transitions:
                if (distance := distances[step] + bool(each.move)) < distances.get(each.to, distance + 1):
                    distances[each.to] = distance
                    steps.append(each.to) if each.move else steps.appendleft(each.to)
        return max(distances.values())

    def _is_open(self, subject: Subject) -> bool:
        return subject in self._obstacles and not self._is_broken(subject)

    def _is_broken(self, subject: Subject) -> bool:
        return any(breaks(failure, subject) for failure in self._evidence.failures.values())

    def _conclude(self, subject: Subject, left: list[Spot]) -> bool:
        if left or self._prover.lost:
            is_lost = self._prover.lost and (not left or isinstance(subject, str))
            self._obstacles[subject] = (
                not_followed(self._prover) if is_lost else obstacle_at(self._prover, subject, left)
            )
            return False
        del self._obstacles[subject]
        return True

    def _doubted(self, subject: Subject) -> list[Spot]:
        """Its spots. The obstacle names one at once, in case time runs out over them."""
        if spots := self._prover.spots_of(subject):
            self._conclude(subject, spots)
        return spots

    def _pursue(self, spots: list[Spot], effort: int, is_found: Callable[[], bool]) -> list[Spot]:
        """Gives the spots that are not ruled out. A short search comes first, as a way makes guessing vain."""
        self._seek(spots, effort // 4, is_found)
        if not is_found():
            self._meter.activity = "looking for invariants"
            spots = self._prover.guesser.refute(spots, effort // 2)
            self._seek(spots, effort, is_found)
        return spots

    def _seek(self, spots: list[Spot], effort: int, is_found: Callable[[], bool]) -> None:
        self._meter.activity = "looking for ways"
        for turns in () if is_found() else self._prover.games_to(spots, effort, self._evidence.seed):
            self._evidence.note(turns)
            if is_found():
                return

    def _settle_lines(self, kind: str, effort: int) -> None:
        """Each line for itself, so that all that fail are reported."""
        lines: dict[Location | None, list[Spot]] = defaultdict(list)
        for spot in self._doubted(kind):
            lines[spot[1].location].append(spot)
        left = [spot for spots in list(lines.values())[_MOST_LINES:] for spot in spots]
        if left or self._prover.lost:
            left = self._pursue(left, effort, partial(self._is_broken, kind))
            self._seek(self._prover.lost, effort, partial(self._is_broken, ERROR))
        for location, spots in list(lines.items())[:_MOST_LINES]:
            is_found = partial(self._has_failed, kind, location, len(self._evidence.failures))
            left += self._pursue(spots, effort // min(len(lines), 3), is_found)
        self._conclude(kind, left)

    def _has_failed(self, kind: str, location: Location | None, old: int) -> bool:
        """At that line, or anew: the engine may blame another line than the formulas do."""
        failures = enumerate(self._evidence.failures.values())
        return any(each.kind == kind and (each.location == location or at >= old) for at, each in failures)

    def _settle_rule(self, rule: Rule, effort: int) -> None:
        def is_found() -> bool:
            return rule in self._evidence.goals or self._is_broken(rule)

        left = [] if is_found() else self._pursue(self._doubted(rule), effort, is_found)
        if rule in self._evidence.goals:
            del self._obstacles[rule]
        elif not is_found() and self._conclude(rule, left) and rule.kind == "reach":
            self._evidence.note_failures([impossible_goal(rule)])

    def settle_traps(self, effort: int) -> None:
        prover, left = self._prover, list[Spot]()
        self._meter.activity = "looking for traps"
        for at, doubt in enumerate(trap_doubts(prover, 2 * effort)):
            self._conclude("trap", left := left + doubt[0])
            if at == _MOST_DOUBTS:
                break
            if not any(self._finds_trap(spots, effort // len(doubt)) for spots in doubt):
                prover.guesser.refute(doubt[0], effort)
        if left and not self._is_broken("trap"):
            left = next(trap_doubts(prover, 2 * effort), [[]])[0]
        self._conclude("trap", left)

    def _finds_trap(self, spots: list[Spot], effort: int) -> bool:
        games = self._prover.games_to(spots, effort, self._evidence.seed)
        for _, turns in zip(range(_MOST_GAMES_A_DOUBT), games, strict=False):
            self._evidence.note(turns)
            if trap := self._first_trap(turns):
                known = (each for each in self._evidence.failures.values() if each.kind == "trap")
                self._evidence.note_failures([] if any(each.location == trap.location for each in known) else [trap])
                return True
        return False

    def _first_trap(self, turns: list[Turn]) -> Failure | None:
        """If the last scene is one. It goes back in longer and longer strides, and then halves them."""
        turns = [turn for turn in turns if isinstance(turn.outcome, Scene)]
        free, stuck, stride = -1, len(turns) - 1, 1
        trap = self._trap(turns) if turns else None
        while trap and free + 1 < stuck:
            tried = max(stuck - stride, (free + stuck) // 2)
            if earlier := self._trap(turns[: tried + 1]):
                trap, stuck, stride = earlier, tried, 2 * stride
            else:
                free = tried
        return trap

    def _trap(self, turns: list[Turn]) -> Failure | None:
        scene = turns[-1].outcome
        assert isinstance(scene, Scene)
        games = self._evidence.random_games(_MOVES_TO_ESCAPE, scene)
        if scene.ended or any(isinstance(last := game[-1].outcome, Scene) and last.ended for game in games):
            return None
        onward = QuestProver(self._quest, Rules(), self._meter, scene.position)
        if onward.lost or onward.guesser.refute(onward.spots_of(ENDING), EFFORTS[0]):
            return None
        is_hopeless = len(turns) == 1 and not turns[0].rolls
        message = trap_message(scene.place, is_hopeless=is_hopeless, may_fail=bool(onward.spots_of(ERROR)))
        site = survey(self._quest).at(scene.place)
        return Failure("trap", message, witness_of(turns), site.authored.location if site else None)

    def find_endings(self) -> None:
        self._meter.activity = "looking for endings"
        places = [each for each in self._prover.system.spots if isinstance(each, Place)]
        for place in places:
            is_found = partial(lambda name: any(at == name for at, _ in self._evidence.endings), str(place))
            self._seek(
                [] if is_found() else self._prover.spots_of(place), 4 * EFFORTS[0] // max(len(places), 4), is_found
            )

    def unseen(self) -> list[Diagnostic]:
        """Only what is proved never to be seen."""
        prover, evidence = self._prover, self._evidence
        self._meter.activity = "looking for what no player can see"
        if prover.lost:
            return []
        nodes = walk(site.authored for site in survey(self._quest).stations)
        missed = [it for it in nodes if isinstance(it, Station) and id(it) not in evidence.ran]
        nodes = walk(site.authored for site in survey(self._quest).stations)
        offers = [it for it in nodes if isinstance(it, Choice | Option) and id(it) not in evidence.offered]
        prover.guesser.refute([spot for node in (*offers, *missed) for spot in prover.spots_of(node)], EFFORTS[0])

        def may_run(node: Node) -> bool:
            return id(node) in evidence.ran or bool(prover.spots_of(node))

        def may_be_offered(node: Node) -> bool:
            return id(node) in evidence.offered or bool(prover.spots_of(node))

        return list(UnseenParts(self._quest, may_run, may_be_offered).warnings())
