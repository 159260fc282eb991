"""The odds of a quest's endings, estimated from games played at random. `test` and `verify` share it."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random
from statistics import NormalDist
from typing import NamedTuple, TypeVar

from questml.diagnostics import Location
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions.values import caseless
from questml.model.quest import Quest
from questml.walks.heuristics.answers import WRONG_ANSWERS, Answers
from questml.walks.random_play import any_move, random_game
from questml.walks.witness import Move, Turn, Witness, witness_of

CONFIDENCE = 0.95
# A game that is still going after so many moves is given up.
LONGEST_GAME = 10_000

_DEVIATIONS = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

Key = TypeVar("Key")


class Estimate(NamedTuple):
    """The `share` of the games that ended so. The true chance is from `low` to `high`, with `CONFIDENCE`."""

    share: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.share - self.low, self.high - self.share)

    def as_json(self) -> dict[str, object]:
        return {name: round(value, 6) for name, value in (*self._asdict().items(), ("margin", self.margin))}


@dataclass
class GameSample:
    """`endings` counts games by station and title, which may be empty, and `ways` has the shortest of each.

    Of the other games, some `failed` in a turn, and the rest were given up `unfinished`. `moves` were made in all.
    `failing_ways` has the shortest game to each line that failed.
    """

    endings: Counter[tuple[str, str]] = field(default_factory=Counter)
    ways: dict[tuple[str, str], Witness] = field(default_factory=dict)
    failing_ways: dict[Location | None, Witness] = field(default_factory=dict)
    failed: int = 0
    unfinished: int = 0
    moves: int = 0

    @property
    def games(self) -> int:
        return self.endings.total() + self.failed + self.unfinished

    def add(self, game: list[Turn]) -> None:
        self.moves += len(game) - 1
        if not isinstance(scene := game[-1].outcome, Scene):
            self.failed += 1
            _keep_shortest(self.failing_ways, scene.location, game)
        elif not scene.ended:
            self.unfinished += 1
        else:
            self.endings[ending := (scene.station, scene.ending or "")] += 1
            _keep_shortest(self.ways, ending, game)

    def add_counts(self, other: "GameSample") -> None:
        self.endings += other.endings
        self.failed += other.failed
        self.unfinished += other.unfinished

    def estimate(self, count: int) -> Estimate:
        """For an ending that `count` games came to. Each unfinished game might have come there too."""
        games = self.games
        return Estimate(
            count / games, wilson_interval(count, games)[0], wilson_interval(count + self.unfinished, games)[1]
        )

    def as_json(self) -> dict[str, object]:
        endings = [
            {"station": station, "title": title, "games": count, **self.estimate(count).as_json()}
            for (station, title), count in self.endings.most_common()
        ]
        others = {"failed": self.failed, "unfinished": self.unfinished}
        return {"games": self.games, "confidence": CONFIDENCE, **others, "endings": endings}


def _keep_shortest(ways: dict[Key, Witness], key: Key, game: list[Turn]) -> None:
    if key not in ways or len(game) - 1 < len(ways[key].moves):
        ways[key] = witness_of(game)


def wilson_interval(count: int, games: int) -> tuple[float, float]:
    weight = _DEVIATIONS**2
    middle = count + weight / 2
    spread = _DEVIATIONS * math.sqrt(count * (games - count) / games + weight / 4)
    low, high = ((middle + side) / (games + weight) for side in (-spread, spread))
    return low if count else 0.0, high if count < games else 1.0


class WrongAnswers:
    """What a player types who knows no answer."""

    def __init__(self) -> None:
        self._known: dict[int, str] = {}

    def at(self, scene: Scene, number: int) -> list[str]:
        if id((offer := scene.choices[number - 1]).op) not in self._known:
            right = set(map(caseless, Answers.of(scene.quest).at(scene.position, offer)))
            self._known[id(offer.op)] = min(WRONG_ANSWERS, key=right.__contains__)
        return [self._known[id(offer.op)]]


def random_games(quest: Quest, seed: int = 0, each_move: Callable[[], object] = lambda: None) -> Iterator[list[Turn]]:
    """Without end, by a player who picks among the choices evenly and types only wrong answers.

    `each_move` may raise to stop a game halfway.
    """
    engine, random, wrong = Engine.of(quest), Random(seed), WrongAnswers()

    def choose(scene: Scene) -> Move:
        each_move()
        return any_move(random, scene.choices, lambda number: wrong.at(scene, number))

    while True:
        yield list(random_game(engine, random, choose, LONGEST_GAME))
