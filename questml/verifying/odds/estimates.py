"""Odds for a quest with too many positions to count, from games played at random."""

import math
from contextlib import suppress

from questml.diagnostics import Diagnostic
from questml.model.quest import Quest
from questml.verifying.budget import Meter, OutOfBudgetError
from questml.verifying.verdict import Verdict
from questml.walks.judging import diagnose
from questml.walks.rules import Rules
from questml.walks.sampling import GameSample, random_games

# Enough for a margin of one point in a hundred.
_MOST_GAMES = 10_000
# Unless told how many games to play, it makes so many moves, or more after a long search.
_FEWEST_MOVES = 30_000
_POSITIONS_A_MOVE = 20


def add_estimates(quest: Quest, rules: Rules, games: int | None, meter: Meter, verdict: Verdict) -> None:
    """A fault in which one of the games ends is reported too, though a shorter way to it may exist."""
    endings = (ending for titles in verdict.titles.values() for ending in titles.values())
    is_counted = verdict.complete and all(ending.odds is not None for ending in endings)
    if is_counted or games == 0 or verdict.shortage == "patience":
        return
    most_moves = math.inf if games else max(_FEWEST_MOVES, verdict.states // _POSITIONS_A_MOVE)
    meter, sample = meter.part(meter.budget.seconds / (1 if games else 4)), GameSample()
    meter.activity = "estimating the odds"
    with suppress(OutOfBudgetError):
        for game in random_games(quest, each_move=meter.check):
            sample.add(game)
            if sample.games == (games or _MOST_GAMES) or sample.moves >= most_moves:
                break
    if games and sample.games < games:
        message = f"there was time for only {sample.games:,} of the {games:,} games; give more with --time"
        verdict.notes.append(Diagnostic(message, None, "note", "not-settled"))
    verdict.sample = sample if sample.games else None
    known = {failure.cause for failure in verdict.failures}
    for way in (*sample.failing_ways.values(), *sample.ways.values()):
        for failure in diagnose(quest, way, rules):
            if not (failure.is_warning or failure.cause in known):
                known.add(failure.cause)
                verdict.failures.append(failure)
