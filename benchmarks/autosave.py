"""Prints what a turn with its autosave costs at move 10,000, with 10 and 10,000 variables, beside one at move 10."""

import statistics
import tempfile
import time
from pathlib import Path

import questml
from questml.debugging.playthrough import Playthrough
from questml.engine.dice import SeededDice
from questml.terminal.autosave import Autosave

MOVES_A_ROUND = 500
ROUNDS = 9
# Each turn changes another variable, which is the hardest case for a position's memory.
QUEST = """\
start
    % n = [n] + 1
    % counter [n] = 1
    ->> start ? [n] < {variables}
    --> room
room
    % gold = [gold] + {{random 1, 6}}
    % counter {{random 1, {variables}}} = [gold]
    --> room
"""


class SavedGame:
    def __init__(self, path: Path, variables: int, moves: int) -> None:
        self.game = Playthrough(questml.loads(QUEST.format(variables=variables)), traced=False, keeps_time=True)
        self.game.begin(SeededDice(1), {}, None)
        self.autosave = Autosave(path)
        self.play(moves)

    def play(self, moves: int) -> float:
        started = time.process_time()
        for _ in range(moves):
            self.game.choose(1)
            self.autosave.update(self.game)
        return time.process_time() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        late = [SavedGame(Path(folder, str(variables)), variables, 10_000) for variables in (10, 10_000)]
        rounds = [
            [game.play(MOVES_A_ROUND) for game in (SavedGame(Path(folder, "early"), 10, 10), *late)]
            for _ in range(ROUNDS)
        ]
    early, *others = map(statistics.median, zip(*rounds, strict=True))
    print(*(other / early for other in others))


if __name__ == "__main__":
    main()
