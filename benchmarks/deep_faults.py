"""Faults that lie deep in a game, for planted_faults.py.

Each is an `at` rule that forbids what one long random game has come to: up to four of its rarest states and two exact
numbers, at its last choice. So it can be broken, but hardly by chance.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from stories import school_year, stats_game

import questml
from questml.engine.scene import Scene
from questml.engine.turn import Engine
from questml.expressions.values import as_text
from questml.model.quest import Quest
from questml.testing.search.phases import Search
from questml.testing.search.player import Budget, SearchPlayer
from questml.walks.heuristics.answers import Answers
from questml.walks.random_play import any_move, random_game
from questml.walks.rules import Rules, parse_rule
from questml.walks.witness import Move

GAMES = 300
LONGEST_GAME = 400
FEWEST_MOVES = 25
MOST_STATES = 4
MOST_NUMBERS = 2
# The shares of the games in which its facts hold must multiply to less than this.
RARE = 1e-4


def last_choices(quest: Quest, seed: int) -> Iterator[Scene]:
    """Of each random game that is long enough."""
    random, answers = Random(seed), Answers.of(quest)

    def choose(scene: Scene) -> Move:
        return any_move(random, scene.choices, lambda number: answers.at(scene.position, scene.choices[number - 1]))

    for _ in range(GAMES):
        scenes = [turn.outcome for turn in random_game(Engine.of(quest), random, choose, LONGEST_GAME)]
        if len(scenes) > FEWEST_MOVES:
            yield scenes[-2]


def facts_at(scene: Scene) -> list[str]:
    values = scene.position.variables().items()
    states = [f"[{key}]" for key, value in values if value is True]
    return states + [f"[{key}] = {as_text(value)}" for key, value in values if isinstance(value, float)]


def deep_faults(quest: Quest, seed: int) -> Iterator[Rules]:
    scenes = list(last_choices(quest, seed))
    times = Counter(fact for scene in scenes for fact in facts_at(scene))
    for scene in scenes:
        facts = sorted(facts_at(scene), key=times.__getitem__)
        chosen = [fact for fact in facts if fact.endswith("]")][:MOST_STATES]
        chosen += [fact for fact in facts if not fact.endswith("]")][:MOST_NUMBERS]
        if math.prod(times[fact] / len(scenes) for fact in chosen) < RARE:
            yield Rules([parse_rule(quest, "at", f"{scene.station}: not ({' and '.join(chosen)})")])


def is_broken(player: SearchPlayer) -> bool:
    return any(finding.kind == "rule" for finding in player.best)


def found_by(quest: Quest, rules: Rules, seed: int, seconds: float) -> tuple[bool, bool]:
    """Whether the search of `test` finds it, without the solver; and whether uniform play does."""
    search = Search(quest, rules, None, seed, Budget(math.inf, seconds, clock=time.process_time))
    search.explore(stop_at="rule")
    player = SearchPlayer(quest, rules, None, seed, budget := Budget(math.inf, seconds, clock=time.process_time))
    while budget.used < 1 and not is_broken(player):
        player.play_at_random(LONGEST_GAME)
    return is_broken(search.player), is_broken(player)


def print_deep_faults(paths: list[Path], count: int, seed: int, seconds: float) -> None:
    quests = {
        "Stats, 60 scenes": questml.loads(stats_game(10), "ql"),
        "School, 40 days": questml.loads(school_year(40), "ql"),
    }
    quests |= {path.name: questml.load(path) for path in paths}
    print("\n| Deep faults in | Planted | Found by `test` | Found by uniform play |\n|---|---|---|---|")
    for name, quest in quests.items():
        if found := [found_by(quest, rules, seed + 1, seconds) for rules in islice(deep_faults(quest, seed), count)]:
            guided, uniform = map(sum, zip(*found, strict=True))
            print(f"| {name} | {len(found)} | {guided} | {uniform} |", flush=True)
