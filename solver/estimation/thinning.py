"""Estimates from an engine's own search, thinned at every level.

A level passes every n-th node from a random start, so each solution is reached with the same
chance: one in the product of the periods. Even spacing also cancels slow trends along a level,
which makes this much sharper than independent random paths.
"""

import math

import numpy as np

from frenicle.models.numbers import SAFE, Array
from frenicle.solver.counting.blocks.engine import BlocksEngine
from frenicle.solver.counting.cells.engine import CellsEngine
from frenicle.solver.counting.gates import open_gates
from frenicle.solver.counting.lines.engine import LinesEngine
from frenicle.solver.estimation.estimator import Estimator, logarithm
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import with_twins


def _orbits(stacks: list[Array]) -> int:
    """The total of an engine's tally rows."""
    return sum(int(rows[:, 2] @ (1 + rows[:, 1])) for rows in stacks)


class CellEstimator(Estimator):
    name = "cells"
    NODES = 10_000

    def __init__(self, engine: CellsEngine, stop: Stop) -> None:
        self._engine = engine
        route = engine.route
        self._periods = route.probe(stop, self.NODES).periods if route else []
        self.exact = math.prod(self._periods) == 1
        if route:
            even = engine.reckoning.classes.even
            self._search = route.sampler if even else route.compiled(range(route.depth), True)

    def draw(self, random: np.random.Generator, stop: Stop) -> float:
        route, classes, weight = (
            self._engine.route,
            self._engine.reckoning.classes,
            math.prod(self._periods),
        )
        if route is None:
            return -math.inf
        gates, stacks = open_gates(route.depth), list[Array]()
        gates[:, 0], gates[:, 1] = 1 + random.integers(self._periods), self._periods
        self._search(gates, stop, stacks.append)
        stop.check()
        if classes.even:
            return logarithm(_orbits(stacks), weight * route.group.order, classes.size())
        found = 0
        for rows in stacks:
            for squares in self._engine.wanted(with_twins(self._engine.system, rows)):
                stop.check()
                found += len(squares)
        return logarithm(found, weight)


class LineEstimator(Estimator):
    name = "lines"
    FIRST_ROWS, GROWTH = 100, 1.8
    """The nodes kept at the first level, and the factor at each next, where they cost less."""

    def __init__(self, engine: LinesEngine, stop: Stop) -> None:
        self._engine = engine
        self._periods = [1] * (2 * engine.n)
        self._periods[0] = max(1, len(engine.series.jobs) // self.FIRST_ROWS)
        for level in range(1, 2 * engine.n - 1):
            gates = np.array([(period // 2, period) for period in self._periods])
            gates[level] = SAFE
            self._run(gates, stop)
            seen = SAFE - int(gates[level, 0])
            self._periods[level] = max(1, round(seen / self.FIRST_ROWS / self.GROWTH**level))
        self.exact = math.prod(self._periods) == 1

    def _run(self, gates: Array, stop: Stop) -> int:
        stacks: list[Array] = []
        jobs = self._engine.series.jobs[gates[0, 0] :: gates[0, 1]]
        self._engine.run(jobs, gates, stop, stacks.append, visit=False)
        stop.check()
        return _orbits(stacks)

    def draw(self, random: np.random.Generator, stop: Stop) -> float:
        found = self._run(np.column_stack([random.integers(self._periods), self._periods]), stop)
        weight = math.prod(self._periods) * self._engine.group.order
        return logarithm(found, weight, self._engine.reckoning.classes.size())


class BlockEstimator(Estimator):
    """Lengthens paths a move at a time. Its periods depend only on the levels above."""

    name = "blocks"
    PATHS = 1000

    def __init__(self, engine: BlocksEngine, stop: Stop) -> None:
        self._engine = engine
        self.exact = self._walk(np.random.default_rng(0), stop)[1] == 1

    def _walk(self, random: np.random.Generator, stop: Stop) -> tuple[int, int]:
        paths, weight, _ = self._engine.thinned(self.PATHS, lambda n: int(random.integers(n)), stop)
        stacks: list[Array] = []
        self._engine.tally_below(paths, stop, stacks.append)
        stop.check()
        return _orbits(stacks), weight

    def draw(self, random: np.random.Generator, stop: Stop) -> float:
        found, weight = self._walk(random, stop)
        return logarithm(
            found, weight * self._engine.group.order, self._engine.reckoning.classes.size()
        )
