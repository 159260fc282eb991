"""How often random play comes by each station."""

from bisect import bisect_right
from collections import Counter
from random import Random
from typing import NamedTuple

from questml.diagnostics import TurnError, TurnLimitError
from questml.engine.dice import SeededDice
from questml.engine.turn import Engine
from questml.model.steps import Station
from questml.walks.heuristics.answers import Answers
from questml.web.mapping.chart import Chart, MapStation

SHADES = ("never", "under 1%", "1–5%", "5–20%", "20–50%", "50% or more")
_BOUNDS = (0.01, 0.05, 0.2, 0.5)
_MOST_GAMES = 2000
_LONGEST_GAME = 300
# Work is counted in steps run, not in seconds, so that a seed gives the same shades on every machine.
_MOST_STEPS = 3_000_000


class RandomVisits(NamedTuple):
    """`visits` counts the games in which each station ran."""

    games: int
    visits: Counter[MapStation]

    def shade(self, station: MapStation) -> int:
        """An index into SHADES."""
        return self.visits[station] and 1 + bisect_right(_BOUNDS, self.visits[station] / self.games)


def play_at_random(chart: Chart, seed: int) -> RandomVisits:
    """Each choice is as likely as any other. An input gets one of the answers that `test` would try."""
    engine, dice, random = Engine.of(chart.quest, traced=True), SeededDice(seed), Random(seed)
    visits, games, steps = Counter[MapStation](), 0, 0
    while games < _MOST_GAMES and steps < _MOST_STEPS:
        passed: set[MapStation | None] = set()
        try:
            scene = engine.start(dice)
            for _ in range(_LONGEST_GAME):
                passed.update(chart.station_of(node) for node, _ in scene.trace if isinstance(node, Station))
                steps += len(scene.trace)
                if scene.ended or steps > _MOST_STEPS:
                    break
                offer = random.choice(scene.choices)
                typed = random.choice(Answers.of(chart.quest).at(scene.position, offer)) if offer.input else ""
                scene = engine.turn(scene.position, offer, typed, dice)
        except TurnError as error:
            steps += _MOST_STEPS // 100 if isinstance(error, TurnLimitError) else 1
        visits.update(filter(None, passed))
        games += 1
    return RandomVisits(games, visits)
