"""The chance that a walk through a Markov chain ends in a win, with a bound on the error.

The chances solve a sparse linear system. Each of three methods fails on some quests, so they are tried in turn until
the residual shows that one is right:

| Method | Good at | Fails where |
|---|---|---|
| LU factors (SciPy) | small loops, corridors and grids | a large loop is densely linked: the factors fill the memory |
| BiCGSTAB (SciPy) | large, densely linked loops | games are long, as in a walk along 2,000 rooms |
| state elimination | games so long that rounding spoils the others | there are many paths, as in a grid: it is slow |
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, tril
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, bicgstab, splu

from questml.verifying.budget import Meter
from questml.verifying.search.graph import Chances, ways_toward

TOLERANCE = 1e-8

_ROUNDING = 2e-16
# Factoring is quick and sure where loops are small. Otherwise it may fill the memory, and cannot be interrupted.
_MOST_FILL = 2e7
_MOST_FACTORED = 60_000
_ITERATIONS = 400
_BYTES_AN_ENTRY = 200

_Solver = Callable[[Chances], Chances]


def winning_chances(steps: Any, wins: Chances, losses: Chances, meter: Meter) -> tuple[Chances, float]:
    """From each node, and the most by which they are off. Raises OutOfBudgetError.

    `steps` is a sparse matrix of the chances of going from node to node. With `wins` and `losses`, each row makes 1.
    """
    edges = steps.tocoo()
    onward = ways_toward(np.flatnonzero(wins).astype(np.int32), edges.row, edges.col, len(wins))
    losses = losses + steps @ (onward < 0)
    # In this order a node mostly depends on those before it, which makes one sweep go far.
    nodes = np.argsort(connected_components(steps, connection="strong")[1], kind="stable")
    nodes = nodes[onward[nodes] >= 0]
    chances = np.zeros(len(wins))
    if not len(nodes):
        return chances, 0.0
    steps = steps[nodes][:, nodes]
    # Staying put changes nothing. Adding up the rest, and not taking it from 1, keeps small chances exact.
    steps = csr_array(steps - diags_array(steps.diagonal()))
    scale = 1 / (steps.sum(axis=1) + wins[nodes] + losses[nodes])
    chances[nodes], error = _solve(
        csr_array(diags_array(scale) @ steps), wins[nodes] * scale, losses[nodes] * scale, meter
    )
    return chances.clip(0, 1), error


def _solve(steps: Any, wins: Chances, losses: Chances, meter: Meter) -> tuple[Chances, float]:
    system, ones = (eye_array(len(wins)) - steps).tocsc(), np.ones(len(wins))
    for solve in _solvers(system, meter):
        meter.check()
        with np.errstate(all="ignore"):
            chances, lengths = solve(wins), solve(ones)
            # What is off in one step adds up over the steps of a game, of which `lengths` has at least half.
            if np.abs(system @ lengths - ones).max() < 0.5:
                error = 2 * lengths.max() * (np.abs(system @ chances - wins).max() + _ROUNDING)
                if error <= TOLERANCE:
                    return chances, float(error)
    return _eliminated(steps, wins, losses, meter), len(wins) * _ROUNDING


def _solvers(system: Any, meter: Meter) -> Iterator[_Solver]:
    loops = connected_components(system, connection="strong")[1]
    sizes = np.bincount(loops).astype(np.float64)
    # Factors fill in only within a loop, and in the rows that lead into one.
    is_easy = sizes @ sizes + (np.diff(system.indptr) * sizes[loops]).sum() <= _MOST_FILL
    if not is_easy:
        yield _iterating(system, _ITERATIONS, meter)
    if is_easy or system.shape[0] <= _MOST_FACTORED:
        with suppress(RuntimeError):  # It is singular, as far as rounding can tell.
            yield _factored(system, "NATURAL" if is_easy else "COLAMD")
    else:
        yield _iterating(system, 100 * _ITERATIONS, meter)


def _factored(system: Any, order: str) -> _Solver:
    solve: _Solver = splu(system, permc_spec=order, diag_pivot_thresh=0, relax=1, panel_size=1).solve
    return solve


def _iterating(system: Any, iterations: int, meter: Meter) -> _Solver:
    sweep = _factored(tril(system, format="csc"), "NATURAL")
    preconditioner = LinearOperator(system.shape, sweep, dtype=np.float64)

    def solve(sums: Chances) -> Chances:
        found: Chances = sweep(sums)
        # Solving again for what is left over gets past a breakdown, and past the rounding of the first go.
        for _ in range(3):
            rest = sums - system @ found
            if (largest := np.abs(rest).max()) <= 8 * _ROUNDING * np.abs(found).max() or not np.isfinite(largest):
                break
            more, state = bicgstab(
                system,
                rest / largest,
                rtol=1e-9,
                maxiter=iterations,
                M=preconditioner,
                callback=lambda _: meter.check(),
            )
            found = found + more * largest
            if state > 0:
                break
        return found

    return solve


def _eliminated(steps: Any, wins: Chances, losses: Chances, meter: Meter) -> Chances:
    """Takes out one node after another. It is slow, but never subtracts, so it is right however long games are."""
    size = len(wins)
    win, loss = size, size + 1
    rows = [{win: float(one), loss: float(other)} for one, other in zip(wins, losses, strict=True)]
    entering: list[set[int]] = [set() for _ in range(size + 2)]
    edges = steps.tocoo()
    for source, target, chance in zip(edges.row.tolist(), edges.col.tolist(), edges.data.tolist(), strict=True):
        rows[source][target] = chance
        entering[target].add(source)
    entries = edges.nnz
    for node in reversed(range(size)):
        meter.check(entries * _BYTES_AN_ENTRY)
        rows[node].pop(node, None)
        total = sum(rows[node].values()) or 1.0
        row = rows[node] = {target: chance / total for target, chance in rows[node].items()}
        for source in (each for each in entering[node] if each < node):
            through, before = rows[source].pop(node), len(rows[source])
            for target, chance in row.items():
                rows[source][target] = rows[source].get(target, 0.0) + through * chance
                entering[target].add(source)
            entries += len(rows[source]) - before
    chances = [0.0] * size + [1.0, 0.0]
    for node, row in enumerate(rows):
        chances[node] = sum(chance * chances[target] for target, chance in row.items())
    return np.array(chances[:size])
