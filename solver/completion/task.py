"""One search for a completion from listed values, and the facts that its methods go by."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from frenicle.models.constructions.hints import closest
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array, Number
from frenicle.models.problem import Problem
from frenicle.models.values import MAX_LISTED, Pool
from frenicle.solver.completion.blanks import Blanks, blanks_of
from frenicle.solver.presolve.deduction import unused
from frenicle.solver.runtime.stop import Stop

T = TypeVar("T")

MAX_SMALL_CELLS = 25
"""Grids of up to this many cells are first tried without a kernel, so few wait for a compile."""


@dataclass(frozen=True)
class Options:
    seed: int | None = None
    """With no seed a construction is preferred. With one, a random square is."""
    workers: int = 1
    avoid: Grid | None = None
    """The completion must differ from this in one of its given cells."""
    patience: float = math.inf
    """Give up, with LimitError, before a round with more effort than this."""
    tidy: bool = False
    """Of infinitely many completions, take the trouble to find one in small numbers."""
    engine: str = "auto"


class Turn(NamedTuple):
    """What a method is given for one attempt."""

    round: int
    effort: float
    """A number of steps, in units of about a second."""
    rng: np.random.Generator
    stop: Stop


class Task:
    """The problem's clues include the cells that were deduced, and `sums` are those known."""

    def __init__(self, problem: Problem, sums: dict[int, Number], options: Options) -> None:
        assert isinstance(problem.values, Pool)
        self.problem, self.pool, self.sums, self.options = problem, problem.values, sums, options
        if len(self.pool) > max(MAX_LISTED, 4 * problem.cells):
            raise InputError(
                f"the solver takes {MAX_LISTED:,} values at most, not {len(self.pool):,}"
            )
        blank = ~problem.clues.given
        self.count = int(blank.sum())
        self.roominess = self.count / max(problem.sides)
        """Blanks to a line. Completions are plentiful from about 4 on."""
        self.thickness = self.count / max(1, min(blank.any(axis=0).sum(), blank.any(axis=1).sum()))
        """Blanks to a line, among the rows that have any or the columns, whichever is more."""
        self.small = problem.cells <= MAX_SMALL_CELLS
        self.linear = bool(problem.constraints) and not problem.leftover and not problem.weighted
        self._kept: dict[object, Any] = {}

    def kept(self, prepare: Callable[["Task"], T]) -> T:
        """What a method prepares for one attempt serves its later ones too."""
        if prepare not in self._kept:
            self._kept[prepare] = prepare(self)
        return cast(T, self._kept[prepare])

    def spare(self) -> Array:
        """The values that the blanks may take."""
        return self.pool.array() if self.problem.repeats else unused(self.pool, self.problem.clues)

    @cached_property
    def whole(self) -> Blanks | None:
        """The blanks with all the values that they may take, so that a failure is a proof."""
        if not self.linear or (self.small and len(self.pool) > 1000):
            return None
        values = self.spare()
        if self.problem.repeats:
            if len(values) * self.count > 10**7:
                return None
            values = np.repeat(values, self.count)
        return blanks_of(self.problem, self.problem.clues, self.sums, values)

    @property
    def blanks(self) -> Blanks:
        """`whole`, for a method that gets a turn only where there is one."""
        assert self.whole is not None
        return self.whole

    @cached_property
    def system(self) -> System:
        return System(self.problem)

    @cached_property
    def hint(self) -> Array | None:
        return closest(self.problem)
