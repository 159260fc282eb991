"""Measures questml beside its peers, and prints tables for the docs. Needs Linux, node and a C compiler.

The checkout and the peers are installed into a scratch folder; the checkout twice, compiled and as pure Python.
Contestants take turns, and each figure is the median of its rounds, in CPU time.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

BENCHMARKS = Path(__file__).resolve().parent
PYTHON_PEERS = ("inkcpp-py==0.1.12", "bink==0.7.1")
INKJS = "inkjs@2.4.0"
WARM_SPELLS, SPELLS = 8, 16

Command = Sequence[str | Path]
Row = tuple[str, str, str]  # The measure, the figures, and their ratio.


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class Bench:
    def __init__(self, folder: Path, rounds: int) -> None:
        self.folder = folder
        self.rounds = rounds
        self.python = folder / "venv/bin/python"
        self.pure_python = folder / "pure/bin/python"
        self.environment = {**os.environ, "NODE_PATH": str(folder / "node_modules")}
        self.questml = folder / "venv/bin/questml"
        self.ink_compiler: Command = ["node", folder / "node_modules/inkjs/bin/inkjs-compiler.js"]

    def install(self) -> None:
        """A folder that has been used before is taken as it is."""
        self.folder.mkdir(exist_ok=True)
        if (self.folder / "node_modules").exists():
            return
        for python, wish, peers in ((self.python, "always", PYTHON_PEERS), (self.pure_python, "never", ())):
            self.run([sys.executable, "-m", "venv", python.parents[1]])
            pip: Command = [python, "-m", "pip", "install", "--quiet", BENCHMARKS.parent, *peers]
            self.run(["env", f"QUESTML_COMPILE={wish}", *pip])
        self.run(["npm", "install", "--silent", "--no-package-lock", "--prefix", ".", INKJS])

    def story(self, kind: str, size: int) -> Path:
        path = self.folder / f"{kind}-{size}.{'ink' if kind == 'ink' else 'ql'}"
        # In a process of its own, as a child's peak memory starts from that of its parent.
        with path.open("wb") as file:
            subprocess.run([sys.executable, BENCHMARKS / "stories.py", kind, str(size)], stdout=file, check=True)
        return path

    def run(self, command: Command) -> Cost:
        with tempfile.TemporaryFile() as output:
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, cwd=self.folder, env=self.environment
            )
            _, child.returncode, usage = os.wait4(child.pid, 0)
            if child.returncode:
                sys.exit(f"this failed: {' '.join(map(str, command))}")
            output.seek(0)
            return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read(1000).decode("latin-1"))

    def in_turns(self, commands: Sequence[Command], repeat: int = 1) -> list[Sequence[Cost]]:
        """Each command's costs, one a round."""
        rounds = [[self.run(command) for command in commands] for _ in range(self.rounds * repeat)]
        return list(zip(*rounds, strict=True))

    def in_spells(self, commands: Sequence[Command]) -> list[float]:
        """Each player's steps a second. Their spells are short, so that all meet the same changes of speed."""
        with ExitStack() as stack:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            start = partial(subprocess.Popen, cwd=self.folder, env=self.environment, **pipes)
            players = [stack.enter_context(start(command)) for command in commands]
            spells = [list(map(spell_of, players)) for _ in range(WARM_SPELLS + SPELLS * self.rounds)][WARM_SPELLS:]
        totals = [map(sum, zip(*own, strict=True)) for own in zip(*spells, strict=True)]
        return [steps / spent for steps, spent in totals]


def spell_of(player: subprocess.Popen[str]) -> tuple[float, ...]:
    print(file=player.stdin, flush=True)
    if not (player.stdout and (answer := player.stdout.readline())):
        sys.exit(f"this failed: {player.args}")
    return tuple(map(float, answer.split()))


def seconds(costs: Sequence[Cost]) -> float:
    return statistics.median(cost.seconds for cost in costs)


def printed(costs: Sequence[Cost], index: int = 0) -> float:
    return statistics.median(float(cost.output.split()[index]) for cost in costs)


def play_beside_peers(bench: Bench, name: str, story: Path, ink: Path, *arguments: str) -> Iterator[Row]:
    """questml plays `story`, and the peers the same in `ink`. All players get the `arguments`."""
    bench.run([*bench.ink_compiler, "-o", "story.json", ink])
    script = BENCHMARKS / "random_play.py"
    players: dict[str, Command] = {
        "compiled": [bench.python, script, "questml", story],
        "pure Python": [bench.pure_python, script, "questml", story],
        "inkcpp-py": [bench.python, script, "inkcpp-py", "story.json"],
        "bink": [bench.python, script, "bink", "story.json"],
        "inkjs": ["node", BENCHMARKS / "random_play.cjs", "story.json"],
    }
    speeds = dict(zip(players, bench.in_spells([[*each, *arguments] for each in players.values()]), strict=True))
    builds = {build: speeds.pop(build) for build in ("compiled", "pure Python")}
    for (build, ours), (peer, theirs) in product(builds.items(), speeds.items()):
        figures = f"{ours:,.0f} and {theirs:,.0f} steps a second"
        yield f"Random play of {name}, {build}, beside {peer}", figures, f"{ours / theirs:.1f} × as fast"


def random_play(bench: Bench) -> Iterator[Row]:
    return play_beside_peers(bench, "1,000 rooms", bench.story("ql", 1000), bench.story("ink", 1000), "200")


def first_scene(bench: Bench) -> Iterator[Row]:
    play: Command = [bench.questml, "play", "--json", bench.story("ql", 10_000)]
    compile_ink = [*bench.ink_compiler, "-o", "large.json", bench.story("ink", 10_000)]
    ours, theirs = map(seconds, bench.in_turns([play, compile_ink]))
    measure = "Source to first scene, 10,000 rooms, beside inkjs compiling them"
    yield measure, f"{ours:.1f} and {theirs:.1f} s", f"{theirs / ours:.1f} × as fast"


def start_up(bench: Bench) -> Iterator[Row]:
    play: Command = [bench.questml, "play", bench.story("ql", 10)]
    ours, theirs = map(seconds, bench.in_turns([play, [bench.python, "-c", "import pyparsing, lxml.etree"]], repeat=7))
    measure = "Piped `play` of 10 rooms, beside importing pyparsing and lxml"
    yield measure, f"{ours * 1000:.0f} and {theirs * 1000:.0f} ms", f"{ours / theirs:.2f} × the time"


def proving(bench: Bench) -> Iterator[Row]:
    (costs,) = bench.in_turns([[bench.python, BENCHMARKS / "levers.py"]])
    figures = [map(int, re.findall(r"(\d+) (?:positions a|bytes)", cost.output.replace(",", ""))) for cost in costs]
    theirs, _, ours, size = map(statistics.median, zip(*figures, strict=True))
    measure = "`verify` of 1,048,577 positions, beside a bare Python search"
    yield measure, f"{ours:,.0f} and {theirs:,.0f} a second; {size:.0f} bytes each", f"{ours / theirs:.2f} × as fast"


def autosave(bench: Bench) -> Iterator[Row]:
    (costs,) = bench.in_turns([[bench.python, BENCHMARKS / "autosave.py"]])
    for index, when in enumerate(("at move 10,000", "at move 10,000 with 10,000 variables")):
        yield f"A turn and its autosave {when}, beside move 10", "", f"{printed(costs, index):.1f} × the time"


def growth(bench: Bench) -> Iterator[Row]:
    trials = [("ql", "rooms", (1000, 10_000, 100_000), command) for command in ("play", "check", "convert")]
    trials += [("choices", "choices in a station", (1000, 10_000), command) for command in ("play", "check")]
    trials += [("includes", "includes", (1000, 10_000), command) for command in ("play", "check")]
    for kind, noun, sizes, command in trials:
        costs = bench.in_turns([[bench.questml, command, bench.story(kind, size)] for size in sizes])
        times, memories = list(map(seconds, costs)), [max(cost.megabytes for cost in each) for each in costs]
        measure = f"`{command}` of {' / '.join(f'{size:,}' for size in sizes)} {noun}"
        figures = " / ".join(f"{time:.1f}" for time in times) + " s, " + " / ".join(f"{m:,.0f}" for m in memories)
        last_step = f"{times[-1] / times[-2]:.1f} × the time, {memories[-1] / memories[-2]:.1f} × the memory"
        yield measure, f"{figures} MB", last_step


MEASURES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    measure.__name__.replace("_", "-"): measure
    for measure in (random_play, first_scene, start_up, proving, autosave, growth)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=MEASURES, help="take just this measure; may be repeated")
    parser.add_argument("--rounds", type=int, default=3, help="how often each is taken (default: 3)")
    parser.add_argument("--folder", type=Path, help="install here, or use what an earlier run has installed here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(options.folder or folder).resolve(), options.rounds)
        bench.install()
        print("| Measure | Figures | Ratio |\n|---|---|---|")
        for name in options.only or MEASURES:
            for row in MEASURES[name](bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
