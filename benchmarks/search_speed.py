"""Measures the search of `verify` beside the first release: `python benchmarks/search_speed.py PYTHON QUEST…`.

PYTHON has that release installed, built as this one is: both compiled, or both pure. The two take turns, and each
figure is the median of its rounds, in CPU time. It runs from the loaded quest and its rules to the end of the search
for traps, without the solver and the odds.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from run import Bench, printed

OURS = """
from questml.verifying.budget import Meter, ProofBudget as Budget
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch as Search
from questml.verifying.search.graph import PositionGraph as Graph
from questml.walks.rules import gather_rules
"""
THEIRS = """
from questml.testing.rules import gather_rules
from questml.verifying.budget import Budget, Meter
from questml.verifying.graph import Graph
from questml.verifying.liveness import Focus
from questml.verifying.search import Search
"""
SEARCH = """
import gc, sys, time
from questml import load
from questml.verifying.traps import find_traps

gc.set_threshold(100_000, 50, 10)  # As the command does.
quest = load(sys.argv[1])
focus, started = Focus(gather_rules(quest)), time.process_time()
search = Search(quest, focus, Meter(Budget(int(sys.argv[2]), seconds=3600)))
search.run("searching")
list(find_traps(search, Graph(search)))
print(search.explored / (time.process_time() - started))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, metavar="PYTHON")
    parser.add_argument("quests", nargs="+", type=Path, metavar="QUEST")
    parser.add_argument("--positions", type=int, default=200_000, help="where each stops (default: 200,000)")
    parser.add_argument("--rounds", type=int, default=3, help="how often each is taken (default: 3)")
    options = parser.parse_args()
    searches = [(sys.executable, "-c", OURS + SEARCH), (options.python.absolute(), "-c", THEIRS + SEARCH)]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.rounds)
        print("| Measure | This checkout and the release | Times as fast |\n|---|---|---|")
        for quest in options.quests:
            commands = [[*search, quest.absolute(), str(options.positions)] for search in searches]
            ours, theirs = map(printed, bench.in_turns(commands))
            figures = f"{ours:,.0f} and {theirs:,.0f} positions a second"
            print(f"| `verify` of {quest.name} | {figures} | {ours / theirs:.1f} |", flush=True)


if __name__ == "__main__":
    main()
