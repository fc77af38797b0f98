"""The one shape of an estimator, and what many samples say together."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from frenicle.solver.runtime.stop import Stop


class Estimator(ABC):
    """Draws independent numbers whose expectation is exactly the distinct count.

    Whatever an estimator tunes is fixed when it is made, from runs that are then thrown away.
    """

    name: str
    exact = False
    """Whether the problem is so small that every draw is the count itself."""

    @abstractmethod
    def draw(self, random: np.random.Generator, stop: Stop) -> float:
        """The logarithm of one such number. Raises LimitError if stopped."""


def logarithm(found: int, weight: int, share: int = 1) -> float:
    """log(found × weight / share), for integers of any size."""
    return math.log(found * weight) - math.log(share) if found else -math.inf


@dataclass(frozen=True)
class Summary:
    log_mean: float
    relative_error: float
    effective: float
    """(Σx)² / Σx²: how many equal samples would carry as much weight."""

    @classmethod
    def of(cls, logs: Sequence[float]) -> "Summary":
        top = max(logs, default=-math.inf)
        if top == -math.inf:
            return cls(top, math.inf, 0.0)
        x = np.exp(np.sort(logs) - top)
        spread = x.std(ddof=1) / x.mean() / math.sqrt(len(x)) if len(x) > 1 else math.inf
        return cls(top + math.log(x.mean()), float(spread), float(x.sum() ** 2 / (x @ x)))
