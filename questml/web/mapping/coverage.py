"""How often random play comes by each station."""

from bisect import bisect_right
from collections import Counter
from random import Random
from typing import NamedTuple

from questml.diagnostics import TurnError, TurnLimitError
from questml.engine.turn import Engine
from questml.model.steps import Station
from questml.walks.heuristics.answers import Answers
from questml.walks.random_play import answering_at_random, random_game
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
    engine, random, answers = Engine.of(chart.quest, traced=True), Random(seed), Answers.of(chart.quest)

    visits, games, steps = Counter[MapStation](), 0, 0
    while games < _MOST_GAMES and steps < _MOST_STEPS:
        passed: set[MapStation | None] = set()
        for _, _, outcome in random_game(engine, random, answering_at_random(random, answers), _LONGEST_GAME):
            if isinstance(outcome, TurnError):
                steps += _MOST_STEPS // 100 if isinstance(outcome, TurnLimitError) else 1
            else:
                passed.update(chart.station_of(node) for node, _ in outcome.trace if isinstance(node, Station))
                steps += len(outcome.trace)
            if steps > _MOST_STEPS:
                break
        visits.update(filter(None, passed))
        games += 1
    return RandomVisits(games, visits)
