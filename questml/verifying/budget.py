"""How much a search may spend, and the meter that points it."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

# Is told what is going on, and the share of the time that has gone.
Watcher = Callable[[str, float], None]


class ProofBudget(NamedTuple):
    """Without `positions`, only time and memory count."""

    positions: int | None = None
    seconds: float = 40.0
    megabytes: float = 2000.0


class OutOfBudgetError(Exception):
    """`resource` is a field of ProofBudget, or `patience` after Ctrl-C."""

    def __init__(self, resource: str) -> None:
        super().__init__(resource)
        self.resource = resource


class Meter:
    """A budget whose time has begun to run."""

    def __init__(self, budget: ProofBudget, watcher: Watcher | None = None) -> None:
        self.budget = budget
        self.most_positions = math.inf if budget.positions is None else budget.positions
        self.activity = "reading the quest"
        self.watcher = watcher
        self._started = time.monotonic()

    @property
    def spent(self) -> float:
        return time.monotonic() - self._started

    @property
    def left(self) -> float:
        return self.budget.seconds - self.spent

    def part(self, seconds: float, positions: int | None = None) -> "Meter":
        """A meter for one task, which starts now."""
        return Meter(ProofBudget(positions or self.budget.positions, seconds, self.budget.megabytes), self.watcher)

    def check(self, bytes_held: int = 0) -> None:
        """Raises OutOfBudgetError."""
        if (spent := self.spent) >= self.budget.seconds:
            raise OutOfBudgetError("seconds")
        if bytes_held > self.budget.megabytes * 1e6:
            raise OutOfBudgetError("megabytes")
        if self.watcher:
            self.watcher(self.activity, spent / self.budget.seconds)
