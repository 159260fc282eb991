"""The table of odds that were estimated from random games."""

import math
from collections import Counter

from questml.cli.output import print_table, say
from questml.diagnostics import counted
from questml.walks.sampling import CONFIDENCE, LONGEST_GAME, GameSample


def print_estimates(sample: GameSample) -> None:
    uses = Counter(title or station for station, title in sample.endings)
    counts = [
        (f"{title} ({station})" if title and uses[title] > 1 else title or station, count)
        for (station, title), count in sample.endings.most_common()
    ]
    counts += [("(a failed turn)", sample.failed)] if sample.failed else []
    rows = []
    for name, count in counts:
        _, low, high = sample.estimate(count)
        span = f"{math.floor(low * 1000) / 1000:.1%} to {math.ceil(high * 1000) / 1000:.1%}"
        rows.append((name, f"{count:,}", f"about {count / sample.games:.1%}", span))
    print_table(("Ending", "Games", "Estimate at random", f"Range ({CONFIDENCE:.0%} sure)"), rows, numbers=True)
    games = f"{counted(sample.games, 'game')} played at random"
    left = f"{sample.unfinished:,} had not ended after {LONGEST_GAME:,} moves"
    if not rows:
        say(f"The odds could not be estimated: of {games}, {left}.\n")
    else:
        left = f", of which {left}" if sample.unfinished else ""
        say(f"These are estimates from {games}{left}; a larger --games narrows them.\n")
