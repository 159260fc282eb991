"""Holds the prover against naive search on generated quests: python -m fuzz.prover FIRST_SEED COUNT"""

import sys
import traceback
from collections import Counter
from random import Random

from questml import limits
from questml.verifying.budget import OutOfBudgetError
from tests.verifying.reasoning.comparing import compare
from tests.verifying.small_long_games import LongGameWriter
from tests.verifying.small_quests import writer_for


def main(first: int, count: int) -> int:
    limits.JUMPS = limits.JUMPS._replace(most=12)  # So that naive search gets through loops of jumps.
    counts = Counter[str]()
    for seed in range(first, first + count):
        writer = (LongGameWriter if seed % 2 else writer_for)(Random(seed))
        source, rule = writer.quest(), writer.rule()
        try:
            proved, true = compare(source, [rule], most_turns=300, effort=60_000, seconds=2)
        except OutOfBudgetError:
            counts["too slow to compare"] += 1
        except Exception:
            print(f"Seed {seed}, {rule}:\n{source}\n{traceback.format_exc(-3)}", flush=True)
            counts["disagreements"] += 1
        else:
            counts.update(
                {"quests": 1, "proofs": len(proved), "true claims": len(true), "of those proved": len(true & proved)}
            )
        if (seed - first + 1) % 100 == 0:
            print(dict(counts), flush=True)
    print(dict(counts))
    return bool(counts["disagreements"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
