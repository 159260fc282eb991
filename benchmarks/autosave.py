"""Prints what a turn with its autosave costs late in a game, and with many variables, beside one at move 10."""

import statistics
import tempfile
import time
from pathlib import Path

import questml
from questml.engine.dice import SeededDice
from questml.terminal.autosave import Autosave
from questml.terminal.playthrough import Playthrough

QUEST = """start
    % n = [n] + 1
    % variable [n] = [n]
    ->> start ? [n] < VARIABLES
    ->> road
road
    % miles = [miles] + {random 1, 6}
    ---
        [miles] miles.
    --> road
"""
ROUNDS = 30
TURNS_A_ROUND = 10


class SavedGame:
    def __init__(self, folder: str, name: str, variables: int, moves: int) -> None:
        self.game = Playthrough(
            questml.loads(QUEST.replace("VARIABLES", str(variables))), traced=False, keeps_time=True
        )
        self.game.begin(SeededDice(1), {}, None)
        self.autosave = Autosave(Path(folder, name))
        self.play(moves)

    def play(self, moves: int) -> float:
        started = time.perf_counter()
        for _ in range(moves):
            self.game.choose(1)
            self.autosave.update(self.game)
        return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        late, crowded = SavedGame(folder, "late", 1, 10_000), SavedGame(folder, "crowded", 10_000, 10_000)
        rounds = [
            [game.play(TURNS_A_ROUND) for game in (SavedGame(folder, "early", 1, 5), late, crowded)]
            for _ in range(ROUNDS)
        ]
    early, *others = map(statistics.median, zip(*rounds, strict=True))
    print(*(other / early for other in others))


if __name__ == "__main__":
    main()
