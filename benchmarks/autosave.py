"""What saving adds to a move, early and late in a game: `python benchmarks/autosave.py`."""

import tempfile
import time
from pathlib import Path

import questml
from questml.engine.dice import SeededDice
from questml.terminal.autosave import Autosave
from questml.terminal.playthrough import Playthrough

MOVES_TIMED = 1000
ROUNDS = 5
QUEST = """\
start
    % n = [n] + 1
    _ flag [n]
    ->> start ? [n] < {variables}
    --> room
room
    % gold = [gold] + {{random 1, 6}}
    % counter {{random 1, {variables}}} = [gold]
    --> room
"""


def cost_of_saving(moves: int, variables: int, folder: Path) -> float:
    """Mean CPU seconds to save a move, over those that follow so many."""
    game = Playthrough(questml.loads(QUEST.format(variables=variables), "ql"), traced=False, keeps_time=True)
    game.begin(SeededDice(1), {}, None)
    for _ in range(moves):
        game.choose(1)
    autosave, spent = Autosave(folder / "save.json"), 0.0
    autosave.update(game)
    for _ in range(MOVES_TIMED):
        game.choose(1)
        started = time.process_time()
        autosave.update(game)
        spent += time.process_time() - started
    return spent / MOVES_TIMED


def main() -> None:
    cases = [(10, 10), (10_000, 10), (10, 10_000), (10_000, 10_000)]
    with tempfile.TemporaryDirectory() as folder:
        rounds = [[cost_of_saving(*case, Path(folder)) for case in cases] for _ in range(ROUNDS)]
    best = [min(costs) for costs in zip(*rounds, strict=True)]
    for (moves, variables), cost in zip(cases, best, strict=True):
        print(
            f"from move {moves:>6,}, {variables:>6,} variables: {cost * 1e6:4.0f} µs, {cost / best[0]:.2f} of the first"
        )


if __name__ == "__main__":
    main()
