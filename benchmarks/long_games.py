"""How long `verify` and `solve` take on games with too many positions to count, and whether they are right.

python -m benchmarks.long_games [--saga PATH/make_saga.py] [--seed N]
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from questml import Quest, load, loads
from questml.verifying.proving import verify
from questml.verifying.solving import solve
from questml.walks.rules import Rules, gather_rules, parse_rule
from tests.verifying.reasoning.shapes import SHAPES

_SIZE = 24
_FAULTS = {"overdraft": "rule", "gap": "rule", "trap": "trap", "ghost": "rule", "zero": "error", "crown": "unreached"}

# Its name, the outcome that is right, and how to get the outcome.
Case = tuple[str, str, Callable[[], str]]


def verified(quest: Quest, rules: Rules) -> str:
    verdict = verify(quest, rules, games=None)
    return "proved" if verdict.proved else " ".join(sorted({each.kind for each in verdict.failures})) or "open"


def solved(quest: Quest, goal: str) -> str:
    witness, is_proved, _ = solve(quest, parse_rule(quest, "reach", goal))
    return "found" if witness else "impossible" if is_proved else "open"


def shape_cases() -> Iterator[Case]:
    for make in SHAPES:
        source, written, slips = make(_SIZE)
        for old, new, wanted in [("", "", "proved"), *slips]:
            quest = loads(source.replace(old, new), "ql")
            rules = Rules(parse_rule(quest, *each) for each in written)
            yield f"verify {make.__name__}", wanted, partial(verified, quest, rules)


def saga_cases(generator: str, seed: int, folder: str) -> Iterator[Case]:
    for chapters, fault in [(10, ""), (100, ""), *((10, each) for each in _FAULTS)]:
        flags = ["--chapters", str(chapters), "--seed", str(seed), *(["--fault", fault] if fault else [])]
        subprocess.run([sys.executable, generator, folder, *flags], check=True)
        name, read = f"saga of {chapters} {fault}", partial(load, Path(folder, "saga.ql"))
        yield f"verify {name}", _FAULTS.get(fault, "proved"), lambda read=read: verified(it := read(), gather_rules(it))
        if chapters == 10 and fault in ("", "crown"):
            yield f"solve {name}", "impossible" if fault else "found", lambda read=read: solved(read(), "end crown")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--saga", help="measure the games of this generator, in place of the four shapes")
    parser.add_argument("--seed", type=int, default=1)
    options, wrong = parser.parse_args(), 0
    with TemporaryDirectory() as folder:
        for name, wanted, run in saga_cases(options.saga, options.seed, folder) if options.saga else shape_cases():
            started = time.process_time()
            outcome = run()
            wrong += (is_wrong := wanted not in outcome.split())
            print(
                f"{name:30}{outcome:16}{time.process_time() - started:6.1f} s{f'  NOT {wanted}' * is_wrong}", flush=True
            )
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
