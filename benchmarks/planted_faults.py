"""How many planted faults `test --against` finds, beside uniform play: `python benchmarks/planted_faults.py [FOLDER…]`.

Each fault is one edit of a quest in quests/ or in the folders given. Both searches get the same CPU time, and stop at
the first difference. Where neither finds one, `questml verify` is asked whether a player could notice the edit at all.
Such edits are mostly shallow, so a second table has the faults of deep_faults.py.
"""

import argparse
import json
import math
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from deep_faults import print_deep_faults
from lxml import etree

import questml
from questml.checking.files import quests_among
from questml.files.folders import bundled
from questml.files.source import read_source
from questml.formats import read_document, write_document
from questml.formats.document import SETTER_TAGS, Element
from questml.testing.search.phases import Search
from questml.testing.search.player import Budget, SearchPlayer
from questml.walks.comparing import Against
from questml.walks.rules import Rules

KINDS = ("renamed target", "flipped check", "dropped setter", "changed constant")
CONSTANT = re.compile(r"(?<![\w.])\d+(?![\w.])(?![^\[]*\])")
LONGEST_RANDOM_GAME = 1000


class Result(NamedTuple):
    """`guided` and `uniform` are the moves of the walk that each found. `verdict` is visible, invisible or unknown."""

    kind: str
    guided: int | None
    uniform: int | None
    verdict: str


def places_for(kind: str, root: Element) -> list[tuple[Element, str]]:
    """Each element, with its attribute, at which a fault of this kind can be planted."""
    if kind == "renamed target":
        return [(each, "station") for each in root.iter("choice", "input", "choose")]
    if kind == "flipped check":
        return [(each, "check") for each in root.iter("*") if each.get("check", "").strip()]
    if kind == "dropped setter":
        return [(each, "name") for each in root.iter(*SETTER_TAGS)]
    return [
        (each, name)
        for each in root.iter("*")
        for name in ("check", "value", "min", "max")
        if each.tag != "string" and CONSTANT.search(each.get(name, ""))
    ]


def plant(kind: str, element: Element, name: str, random: Random) -> None:
    written = element.get(name, "")
    if kind == "renamed target":
        ids = {station.get("id", "") for station in element.getroottree().iter("station")}
        element.set(name, random.choice(sorted(ids - {written}) or ["nowhere"]))
    elif kind == "flipped check":
        element.set(name, f"not ({written})")
    elif kind == "dropped setter":
        element.tag = "dropped"
        etree.strip_elements(element.getroottree(), "dropped", with_tail=False)
    else:
        found = random.choice(list(CONSTANT.finditer(written)))
        number = abs(int(found[0]) + random.choice((-1, 1)))
        element.set(name, f"{written[: found.start()]}{number}{written[found.end() :]}")


def mutants(quests: list[Path], count: int, random: Random) -> Iterator[tuple[str, Path, int, str]]:
    """The kind, the quest, the line and the faulty QML of each. Kinds take turns, and each quest is as likely."""
    unused = {
        (kind, path): list(range(len(places_for(kind, read_document(read_source(path)).root))))
        for kind in KINDS
        for path in quests
    }
    for number in range(count):
        kind = KINDS[number % len(KINDS)]
        path = random.choice([path for path in quests if unused[kind, path]])
        document, indexes = read_document(read_source(path)), unused[kind, path]
        element, name = places_for(kind, document.root)[indexes.pop(random.randrange(len(indexes)))]
        line = document.locate(element).line
        plant(kind, element, name, random)
        yield kind, path, line, write_document(document, "qml").text


def shortest_difference(player: SearchPlayer) -> int | None:
    return min((spot.depth for mark, spot in player.best.items() if mark.kind == "difference"), default=None)


def guided(new: Path, old: Path, seed: int, seconds: float) -> int | None:
    budget = Budget(math.inf, seconds, clock=time.process_time)
    search = Search(questml.load(new), Rules(), Against(questml.load(old)), seed, budget)
    search.explore(stop_at="difference")
    search.shorten(["difference"])
    return shortest_difference(search.player)


def uniform(new: Path, old: Path, seed: int, seconds: float) -> int | None:
    budget = Budget(math.inf, seconds, clock=time.process_time)
    player = SearchPlayer(questml.load(new), Rules(), Against(questml.load(old)), seed, budget)
    while budget.used < 1 and shortest_difference(player) is None:
        player.play_at_random(LONGEST_RANDOM_GAME)
    return shortest_difference(player)


def verified(new: Path, old: Path, seconds: float) -> str:
    flags = ["--against", str(old), "--endless", "--json", "--time", str(seconds)]
    done = subprocess.run([sys.executable, "-m", "questml", "verify", new, *flags], capture_output=True, check=False)
    report = json.loads(done.stdout)
    if any(failure["kind"] == "difference" for failure in report["failures"]):
        return "visible"
    return "invisible" if report["complete"] else "unknown"


def trial(kind: str, old: Path, faulty: str, options: argparse.Namespace) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        # The other files of its folder may be its chapters.
        for each in old.parent.iterdir():
            if each.is_file() and each.stem != old.stem:
                shutil.copy(each, scratch)
        new = Path(scratch, f"{old.stem}.qml")
        new.write_text(faulty, "utf-8")
        found = guided(new, old, options.seed, options.seconds)
        verdict = "visible" if found is not None else verified(new, old, options.proof_seconds)
        by_chance = None if verdict == "invisible" else uniform(new, old, options.seed, options.seconds)
    return Result(kind, found, by_chance, verdict if by_chance is None else "visible")


def print_summary(results: list[Result]) -> None:
    print("\n| Fault | Planted | Proved invisible | Undecided | Visible | Found by `test` | Found by uniform play |")
    print("|---|---|---|---|---|---|---|")
    for kind in (*KINDS, "all"):
        own = [result for result in results if kind in (result.kind, "all")]
        verdicts = Counter(result.verdict for result in own)
        found = [sum(getattr(result, name) is not None for result in own) for name in ("guided", "uniform")]
        cells = [kind, len(own), verdicts["invisible"], verdicts["unknown"], verdicts["visible"], *found]
        print(f"| {' | '.join(map(str, cells))} |")
    both = [result for result in results if result.guided is not None and result.uniform is not None]
    print(f"\nMoves in the walks to the {len(both)} faults that both found:")
    for name in ("guided", "uniform") if both else ():
        lengths = [getattr(result, name) for result in both]
        print(
            f"  {name}: median {statistics.median(lengths):g}, mean {statistics.mean(lengths):.1f}, most {max(lengths)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="more quests to plant faults in")
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--deep", type=int, default=8, help="deep faults for each long game")
    parser.add_argument("--seconds", type=float, default=5, help="CPU time for each search")
    parser.add_argument("--proof-seconds", type=float, default=60, help="time for each proof")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    quests = quests_among([bundled("quests"), *options.folders])
    print(f"{options.faults} faults in {len(quests)} quests", flush=True)
    results = []
    for kind, path, line, faulty in mutants(quests, options.faults, Random(options.seed)):
        results.append(result := trial(kind, path, faulty, options))
        print(
            f"{path.name}:{line}: {kind}, {result.verdict}; test {result.guided}, uniform {result.uniform}", flush=True
        )
    print_summary(results)
    print_deep_faults(quests, options.deep, options.seed, options.seconds)


if __name__ == "__main__":
    main()
