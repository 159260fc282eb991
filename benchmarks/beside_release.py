"""Measures this checkout beside an earlier release: `python benchmarks/beside_release.py PYTHON [QUEST…]`.

PYTHON has that release installed, built as this one is: both compiled, or both pure. The two take turns, and each
figure is the median of its rounds, in CPU time. `test` is timed from the loaded quest to the end of its search, without
the solver, on a game of stats and on each QUEST, which both must be able to read.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from run import BENCHMARKS, Bench, Row, printed, seconds

SEARCH = """
import gc, pathlib, sys, time
from questml.testing.trial import Plan, Trial

gc.set_threshold(100_000, 50, 10)  # As the command does.
trial = Trial(Plan(pathlib.Path(sys.argv[1]), 1))
started = time.process_time()
moves = trial.search([]).moves
print(moves / (time.process_time() - started))
"""


def rows(bench: Bench, pythons: list[Path], quests: list[Path]) -> Iterator[Row]:
    for quest in (bench.story("stats", 10), *quests):
        ours, theirs = map(printed, bench.in_turns([[python, "-c", SEARCH, quest] for python in pythons]))
        yield f"`test` of {quest.name}", f"{ours:,.0f} and {theirs:,.0f} moves a second", f"{ours / theirs:.2f}"
    maze = bench.story("ql", 1000)
    ours, theirs = bench.in_spells([[python, BENCHMARKS / "random_play.py", "questml", maze] for python in pythons])
    yield "Random play, 1,000 rooms", f"{ours:,.0f} and {theirs:,.0f} steps a second", f"{ours / theirs:.2f}"
    maze = bench.story("ql", 10_000)
    ours, theirs = map(seconds, bench.in_turns([[each, "-m", "questml", "play", "--json", maze] for each in pythons]))
    yield "Source to first scene, 10,000 rooms", f"{ours:.1f} and {theirs:.1f} s", f"{theirs / ours:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, metavar="PYTHON")
    parser.add_argument("quests", nargs="*", type=Path, metavar="QUEST")
    parser.add_argument("--rounds", type=int, default=3, help="how often each is taken (default: 3)")
    options = parser.parse_args()
    pythons, quests = [Path(sys.executable), options.python.absolute()], [each.absolute() for each in options.quests]
    with tempfile.TemporaryDirectory() as folder:
        print("| Measure | This checkout and the release | Times as fast |\n|---|---|---|")
        for row in rows(Bench(Path(folder), options.rounds), pythons, quests):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
