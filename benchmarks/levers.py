"""How fast `verify` goes through positions, and how much memory each takes, beside a bare Python search.

    python benchmarks/levers.py            16 levers: 1,048,577 positions
    python benchmarks/levers.py 12 --print > levers.ql

The puzzle is a round gallery with a lever in each bay, and a hatch that opens when all are down. No lever ever stops
mattering, so no reduction helps: n levers make n * 2^n positions, and the ending.
"""

import argparse
import multiprocessing
import sys
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple


class Measure(NamedTuple):
    positions: int
    seconds: float
    bytes_held: int | None

    @property
    def rate(self) -> float:
        return self.positions / self.seconds


def gallery(levers: int) -> str:
    lines = ['"The Round Gallery", The questml contributors', "start", "    ->> bay 1"]
    for bay in range(1, levers + 1):
        lines += [f"bay {bay}", "    ---", f"        Bay {bay} has a lever in its wall."]
        lines += [f"    --> bay {bay}", "        Move the lever", f"        _ down {bay} = not [down {bay}]"]
        lines += [f"    --> bay {bay % levers + 1}", "        Go round"]
        if bay == 1:
            all_down = " and ".join(f"[down {each}]" for each in range(1, levers + 1))
            lines += [f"    --> roof ? {all_down}", "        Climb through the hatch"]
    return "\n".join([*lines, "roof", "    ---", "        Fresh air.", ""])


def bare_search(levers: int) -> Callable[[], int]:
    """What one would write by hand for this puzzle alone. It keeps a way back from each position, and no more."""

    def search() -> int:
        start, roof, all_down = (0, 0), (-1, 0), (1 << levers) - 1
        came_from, waiting = {start: start}, deque([start])
        while waiting:
            bay, down = position = waiting.popleft()
            if position == roof:
                continue
            onward = [(bay, down ^ 1 << bay), ((bay + 1) % levers, down)]
            if bay == 0 and down == all_down:
                onward.append(roof)
            for after in onward:
                if after not in came_from:
                    came_from[after] = position
                    waiting.append(after)
        return len(came_from)

    return search


def questml_verify(levers: int) -> Callable[[], int]:
    """All of it: reading, the search, traps, odds and witnesses."""
    from questml import loads
    from questml.verifying.budget import ProofBudget
    from questml.verifying.proving import verify

    def search() -> int:
        report = verify(loads(gallery(levers)), budget=ProofBudget(seconds=3600, megabytes=100_000))
        assert report.complete and not report.failures and report.endings["roof"].best_odds == 1
        return report.states

    return search


def _peak_memory() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _measure_here(prepare: Callable[[int], Callable[[], int]], levers: int) -> Measure:
    search = prepare(levers)
    before, started = _peak_memory(), time.process_time()
    positions = search()
    seconds, after = time.process_time() - started, _peak_memory()
    return Measure(positions, seconds, None if before is None or after is None else after - before)


def measure(prepare: Callable[[int], Callable[[], int]], levers: int) -> Measure:
    """CPU time and the growth of peak memory, in a fresh process that has done its imports."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_measure_here, (prepare, levers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("levers", type=int, nargs="?", default=16)
    parser.add_argument("--print", action="store_true", help="print the puzzle as QL, and measure nothing")
    options = parser.parse_args()
    if options.print:
        print(gallery(options.levers), end="")
        return
    bare, ours = (measure(prepare, options.levers) for prepare in (bare_search, questml_verify))
    assert bare.positions == ours.positions == options.levers * 2**options.levers + 1
    print(f"{ours.positions:,} positions")
    for name, each in (("bare Python search", bare), ("questml verify", ours)):
        memory = "" if each.bytes_held is None else f", {each.bytes_held / each.positions:.0f} bytes a position"
        print(f"{name:20}{each.rate:10,.0f} positions a second{memory}")
    print(f"{'ratio':20}{ours.rate / bare.rate:10.2f}")


if __name__ == "__main__":
    main()
