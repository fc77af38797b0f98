"""The best completion so far and the proved bound, which outlive a search that is stopped."""

import math
import threading
from collections.abc import Callable
from typing import TypeAlias

from frenicle.models.numbers import Array, Number
from frenicle.solver.optimisation.objective import Objective

Progress: TypeAlias = Callable[[Number | None, Number | None], object]
"""It is told the objective's best value and its proved bound, whenever either improves."""


class Record:
    """What is known so far. It holds costs, which are to be made least."""

    def __init__(self, objective: Objective, progress: Progress | None = None) -> None:
        self.objective, self._progress = objective, progress
        self.best: tuple[Number, Array] | None = None
        """The least cost that was seen, and its grid."""
        self.bound: Number | None = None
        """It is proved that no solution costs less."""
        self._changing = threading.Lock()

    @property
    def cost(self) -> Number | None:
        return None if self.best is None else self.best[0]

    @property
    def is_optimal(self) -> bool:
        return self.best is not None and self.bound == self.cost

    def is_beaten_by(self, cost: Number) -> bool:
        return self.best is None or cost < self.best[0]

    def keep(self, cost: Number, grid: Array) -> None:
        """Keep a solution, if it is the best so far."""
        with self._changing:
            if self.bound is not None and cost < self.bound:
                raise RuntimeError(f"a completion beats the proved bound on {self.objective.name}")
            if self.is_beaten_by(cost):
                self.best = cost, grid
                self._tell()

    def prove(self, bound: Number) -> None:
        """Note that no solution beats both this cost and the best so far."""
        with self._changing:
            bound = bound if self.best is None else min(bound, self.best[0])
            if bound > (-math.inf if self.bound is None else self.bound):
                self.bound = bound
                self._tell()

    def _tell(self) -> None:
        if self._progress:
            self._progress(self.objective.value(self.cost), self.objective.value(self.bound))
