"""`random_play.py ENGINE STORY [STEPS]` plays at random through the engine's public library.

For each line on standard input it plays one spell, and prints the steps and the CPU seconds of it. A step builds the
scene's text and takes a choice. Starting each new game is timed, and loading is not. With STEPS, every game must be
that long.
"""

import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

SPELL_SECONDS = 0.25

# Plays one game with this source of chance, and says how many steps it took.
Player = Callable[[Callable[[], float]], int]


def with_questml(story: str) -> Player:
    import questml

    quest = questml.load(story)

    def play(chance: Callable[[], float]) -> int:
        game = questml.Game(quest, seed=int(chance() * 2**32))
        scene, steps = game.scene, 0
        while scene.text is not None and (count := len(scene.choices)):
            scene = game.choose(int(chance() * count) + 1)
            steps += 1
        return steps

    return play


def with_inkcpp(story: str) -> Player:
    import inkcpp_py

    inkcpp_py.compile_json(story, story + ".bin")
    loaded = inkcpp_py.Story.from_file(story + ".bin")

    def play(chance: Callable[[], float]) -> int:
        runner, steps = loaded.new_runner(), 0
        while runner.getall() is not None and (count := runner.num_choices()):
            runner.choose(int(chance() * count))
            steps += 1
        return steps

    return play


def with_bink(story: str) -> Player:
    from bink.story import Story

    loaded = Story(Path(story).read_text("utf-8-sig"))

    def play(chance: Callable[[], float]) -> int:
        loaded.reset_state()
        steps = 0
        while loaded.continue_maximally() is not None and (count := len(loaded.choices)):
            loaded.choose_choice_index(int(chance() * count))
            steps += 1
        return steps

    return play


def spell(play: Player, chance: Callable[[], float], lengths: list[int]) -> tuple[int, float]:
    steps, started = 0, time.process_time()
    while (spent := time.process_time() - started) < SPELL_SECONDS:
        taken = play(chance)
        if lengths and taken not in lengths:
            sys.exit(f"a game took {taken} steps, not {lengths[0]}, so the engines are not doing the same work")
        steps += taken
    return steps, spent


if __name__ == "__main__":
    engines = {"questml": with_questml, "inkcpp-py": with_inkcpp, "bink": with_bink}
    player, seeded = engines[sys.argv[1]](sys.argv[2]), random.Random(1).random
    for _ in sys.stdin:
        print(*spell(player, seeded, list(map(int, sys.argv[3:]))), flush=True)
