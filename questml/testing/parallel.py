"""Searching on several cores: one search for each quest, or several with other seeds if cores are left over."""

from __future__ import annotations

import math
import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any

from questml.diagnostics import QuestError
from questml.testing.search.phases import DEFAULT_RUNS
from questml.testing.trial import Findings, Plan, Trial
from questml.walks.witness import Witness

_SECONDS_BETWEEN_TICKS = 0.1
_SEED_STEP = 1 << 32

# In a worker: the share of its budget that each search has used, and whether to stop.
_shared: dict[str, Any] = {}


def search_all(
    trials: Sequence[Trial], jobs: int, tick: Callable[[Trial, float], None]
) -> Iterator[tuple[Trial, list[Findings]]]:
    """Each trial with its findings, in order. After Ctrl-C come those that had begun, as far as they got."""
    if jobs == 1 or not trials:
        for trial in trials:
            yield trial, [findings := trial.search(trial.known, partial(tick, trial))]
            if findings.interrupted:
                return
        return
    shares = max(1, jobs // len(trials))
    context = multiprocessing.get_context("spawn")
    used, stop = context.RawArray("d", len(trials) * shares), context.RawValue("b")
    with ProcessPoolExecutor(min(jobs, len(used)), context, _begin_work, (used, stop)) as pool:
        try:
            with _deaf_to_ctrl_c():
                futures = [
                    pool.submit(_work, _share_of(trial.plan, share, shares), trial.known, index * shares + share)
                    for index, trial in enumerate(trials)
                    for share in range(shares)
                ]
            for index, trial in enumerate(trials):
                own = slice(index * shares, (index + 1) * shares)
                if found := _await(futures[own], lambda: tick(trial, min(used[own])), stop):  # noqa: B023
                    yield trial, found
        except BrokenProcessPool:
            raise QuestError("a search was ended from outside, maybe for lack of memory; use fewer --jobs") from None
        finally:
            stop.value = True


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A worker that is started meanwhile inherits this, and so prints no traceback while it is still importing."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _share_of(plan: Plan, share: int, shares: int) -> Plan:
    runs = None if plan.seconds else math.ceil((DEFAULT_RUNS if plan.runs is None else plan.runs) / shares)
    games = plan.games and (plan.games + share) // shares
    return plan._replace(
        seed=plan.seed + share * _SEED_STEP,
        runs=runs,
        games=games,
        shares=shares,
        solver=None if share else plan.solver,
    )


def _await(futures: list[Future[Findings | None]], tick: Callable[[], None], stop: Any) -> list[Findings]:
    try:
        while wait(futures, _SECONDS_BETWEEN_TICKS).not_done:
            tick()
    except KeyboardInterrupt:
        stop.value = True
    found = [findings for future in futures if (findings := future.result())]
    return [findings._replace(interrupted=True) for findings in found] if stop.value else found


def _begin_work(used: Any, stop: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _shared.update(used=used, stop=stop)


def _work(plan: Plan, known: list[Witness], slot: int) -> Findings | None:
    parent = multiprocessing.parent_process()

    def tick(used: float) -> None:
        _shared["used"][slot] = used
        if _shared["stop"].value or (parent and not parent.is_alive()):
            raise KeyboardInterrupt

    return None if _shared["stop"].value else Trial(plan).search(known, tick)
