"""What games that were really played have shown."""

from collections.abc import Hashable, Iterable, Sequence
from random import Random

from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.model.quest import Quest
from questml.verifying.budget import Meter
from questml.verifying.claims import Subject
from questml.walks.heuristics.answers import Answers
from questml.walks.judging import failures_at
from questml.walks.random_play import any_move, random_game
from questml.walks.rules import Rule, Rules
from questml.walks.witness import Failure, Move, Turn, Witness, play_witness, witness_of

_LONGEST_RANDOM_GAME = 1000
_MOST_RANDOM_GAMES = 100
_MOVES_TO_SHORTEN_A_WAY, _MOVES_TO_DROP_A_MOVE, _MOST_MOVES_TO_SHORTEN = 3000, 100, 20_000


class Evidence:
    """It keeps the shortest way to each of the `failures`, by cause, to the `goals` and to the `endings`.

    `ran` and `offered` have the `id()` of nodes.
    """

    def __init__(self, quest: Quest, rules: Rules, meter: Meter, seed: int = 0) -> None:
        self.quest = quest
        self.rules = rules
        self.meter = meter
        self.seed = seed
        self.failures: dict[Hashable, Failure] = {}
        self.goals: dict[Rule, Witness] = {}
        self.endings: dict[tuple[str, str], Witness] = {}
        self.ran: set[int] = set()
        self.offered: set[int] = set()

    def note(self, turns: Sequence[Turn]) -> None:
        """A traced game."""
        so_far: list[Turn] = []
        for turn in turns:
            so_far.append(turn)
            self.note_failures(failures_at(self.quest, so_far, self.rules))
            if isinstance(scene := turn.outcome, Scene):
                self.ran.update([id(node) for node, ran in scene.trace if ran])
                self.offered.update([id(offer.step) for offer in scene.choices])
                for goal in self.rules.goals:
                    if _is_shorter(so_far, self.goals.get(goal)) and goal.is_reached(scene):
                        self.goals[goal] = witness_of(so_far)
                if scene.ended and _is_shorter(so_far, self.endings.get(ending := (scene.station, scene.ending or ""))):
                    self.endings[ending] = witness_of(so_far)

    def note_failures(self, failures: Iterable[Failure]) -> None:
        for failure in failures:
            old = self.failures.get(failure.cause)
            if not failure.is_warning and (old is None or _cost(failure) < _cost(old)):
                self.failures[failure.cause] = failure

    def random_games(self, moves: int, start: Scene | None = None) -> Iterable[list[Turn]]:
        engine, random, answers = Engine.of(self.quest, traced=True), Random(self.seed), Answers.of(self.quest)

        def choose(scene: Scene) -> Move:
            self.meter.check()
            return any_move(
                random, scene.choices, lambda at: list(answers.at(scene.position, scene.choices[at - 1]))[:12]
            )

        for _ in range(_MOST_RANDOM_GAMES):
            if moves > 0:
                yield (turns := list(random_game(engine, random, choose, min(moves, _LONGEST_RANDOM_GAME), start)))
                # A turn that fails may have taken thousands of jumps.
                moves -= len(turns) + (0 if isinstance(turns[-1].outcome, Scene) else _LONGEST_RANDOM_GAME // 4)

    def explore(self, subject: Subject, moves: int, ways: Iterable[Witness]) -> None:
        """With the guided walker of `test`, which goes on from these ways too."""
        if isinstance(subject, str):
            self._search(Rules(), ways, moves, subject)
        else:
            rules = Rules(self.rules.endings if subject.kind == "ending" else [subject])
            self._search(rules, ways, moves, "goal" if rules.goals else "rule")

    def shorten(self, ways: Sequence[Witness]) -> None:
        if ways:
            moves = (max(_MOVES_TO_SHORTEN_A_WAY, _MOVES_TO_DROP_A_MOVE * len(way.moves)) for way in ways[:4])
            self._search(self.rules, ways, min(sum(moves), _MOST_MOVES_TO_SHORTEN), None)

    def _search(self, rules: Rules, ways: Iterable[Witness], moves: int, stop_at: str | None) -> None:
        from questml.testing.search.phases import FAILURES, Search
        from questml.testing.search.player import Budget

        search = Search(self.quest, rules, None, self.seed, Budget(moves, None, lambda _: self.meter.check()))
        try:
            search.go_along(ways)
            search.explore(stop_at) if stop_at else search.shorten([*FAILURES, "goal"], moves)
        finally:
            for node in list(search.player.best.values()):
                self.note(play_witness(self.quest, node.witness))


def _is_shorter(turns: Sequence[Turn], old: Witness | None) -> bool:
    return old is None or len(turns) - 1 < len(old.moves)


def _cost(failure: Failure) -> tuple[int, ...]:
    return failure.witness.cost if failure.witness else ()
