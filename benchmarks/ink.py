"""Measures random play of an ink story beside ink's own engines, and its loading beside the inkjs compiler.

It installs the checkout and the peers as run.py does. The story should be one in which every game ends.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from run import Bench, Command, Row, play_beside_peers, seconds


def first_scene(bench: Bench, story: Path) -> Iterator[Row]:
    commands: list[Command] = [[bench.questml, "play", "--json", story], [*bench.ink_compiler, "-o", "out.json", story]]
    ours, theirs = map(seconds, bench.in_turns(commands, repeat=3))
    measure = f"{story.name} from source to first scene, beside inkjs compiling it"
    yield measure, f"{ours:.2f} and {theirs:.2f} s", f"{theirs / ours:.1f} × as fast"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("story", type=Path, help="an .ink file, such as inkle's The Intercept")
    parser.add_argument("--rounds", type=int, default=3, help="how often each measure is taken (default: 3)")
    parser.add_argument("--folder", type=Path, help="install here, or use what an earlier run has installed here")
    options = parser.parse_args()
    story = options.story.resolve(strict=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(options.folder or folder).resolve(), options.rounds)
        bench.install()
        print("| Measure | Figures | Ratio |\n|---|---|---|")
        for row in (*play_beside_peers(bench, story.name, story, story), *first_scene(bench, story)):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
