"""Estimates by sequential Monte Carlo, for squares too large for a thinned search to hit.

A population of random arrangements is cooled by steps. Each step reweights it by the change in
exp(−beta × energy), resamples it and stirs it. The product of the mean weights, times the share
that ends with no energy, is an unbiased estimate of the share of arrangements that are solutions.
That holds however badly the stirring mixes, provided that the steps were fixed beforehand.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from frenicle.models.lowering.algebra import cell_lattice, matrix
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.solver.estimation.estimator import Estimator
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.classes import Classes

MAX_ANNEALED_CELLS = 400
MAX_SPAN = 2**14
MAX_WEIGHT = 64
MEMBERS = 120
STEP = 0.35
"""The spread of the logarithms of the weights at each step."""
MAX_STEPS = 1500
SWEEPS = 1
"""Moves that are made, at each step, for each value."""
MAX_TRIES = 20
"""Moves that are tried, at each step, for each value."""


@dataclass(frozen=True)
class _Step:
    beta: float
    reach: int
    moves: int


class Annealer(Estimator):
    name = "annealing"

    @staticmethod
    def refusal(system: System) -> str | None:
        if not system.problem.distinct or system.problem.leftover:
            return "the values must be distinct, and the rules linear equations"
        if system.cells > MAX_ANNEALED_CELLS or system.codes[1][-1] >= MAX_SPAN:
            return f"the limits are {MAX_ANNEALED_CELLS} cells, and values {MAX_SPAN:,} steps apart"
        if any(max(map(abs, [*e.weights, e.share])) > MAX_WEIGHT for e in system.equations):
            return f"a weight may be {MAX_WEIGHT} at most"
        return None if cell_lattice(system) else "the equations must have a whole solution"

    def __init__(self, system: System, stop: Stop) -> None:
        empty = [cell for cell in range(system.cells) if cell not in system.clues]
        self._codes = np.array(sorted(Counter(system.codes[1]) - Counter(system.clues.values())))
        self._log_size = math.lgamma(len(self._codes) + 1)
        self._log_size -= math.lgamma(len(self._codes) - len(empty) + 1)
        self._system, self._empty, self._classes = system, empty, Classes(system)
        rows = _errors(system)
        self._start = rows[:, -1] + rows[:, list(system.clues)] @ np.array(
            [*system.clues.values()], int
        )
        self._effects = np.vstack([rows[:, empty].T, np.zeros(len(rows), dtype=np.int64)])
        touched = np.count_nonzero(self._effects, axis=1).max()
        self._rules = np.argsort(self._effects == 0, axis=1, kind="stable")[:, :touched].copy()
        self._factors = np.take_along_axis(self._effects, self._rules, axis=1)
        overlap = self._effects @ self._effects.T
        self._apart = overlap.diagonal()[:, None] + overlap.diagonal() - 2 * overlap
        self._steps: list[_Step] = []
        self.reaches_solutions = self._plan(np.random.default_rng(0), stop)

    def draw(self, random: np.random.Generator, stop: Stop) -> float:
        (places, errors), size, beta = self._population(random), self._log_size, 0.0
        for step in self._steps:
            chosen, gain = _resampled((beta - step.beta) * _energy(errors), random)
            places, errors, size, beta = places[chosen], errors[chosen], size + gain, step.beta
            self._stir(places, errors, step, random, stop)
        solved = places[_energy(errors) == 0]
        if not len(solved):
            return -math.inf
        return size + math.log((1 / self._class_sizes(solved)).sum() / MEMBERS)

    def _class_sizes(self, places: Array) -> Array:
        """Return the number of solutions in the class of each of these solutions."""
        system = self._system
        squares = np.zeros((len(places), system.cells), dtype=np.int64)
        squares[:, list(system.clues)] = list(system.clues.values())
        squares[:, self._empty] = self._codes[places.argsort(axis=1)[:, : len(self._empty)]]
        return self._classes.sizes(squares)

    def _plan(self, random: np.random.Generator, stop: Stop) -> bool:
        """Choose the steps from a trial run. Returns whether that run ended in solutions."""
        places, errors = self._population(random)
        beta, count, taken = 0.0, len(self._codes), 1.0
        gap = (self._codes[-1] - self._codes[0]) / max(1, count - 1)
        while ((energy := _energy(errors)) == 0).mean() < 0.3:
            if len(self._steps) == MAX_STEPS or beta > 20 or not energy.std():
                return False
            change = STEP / energy.std()
            beta += change
            reach = int(
                np.clip(1.5 / gap / math.sqrt(beta * self._apart.mean()), 1, count // 2 + 1)
            )
            step = _Step(beta, reach, math.ceil(count * min(MAX_TRIES, SWEEPS / taken)))
            self._steps.append(step)
            chosen, _ = _resampled(-change * energy, random)
            places, errors = places[chosen], errors[chosen]
            taken = (1 + self._stir(places, errors, step, random, stop)) / (step.moves * MEMBERS)
        return True

    def _population(self, random: np.random.Generator) -> tuple[Array, Array]:
        one = np.minimum(np.arange(len(self._codes), dtype=np.int32), len(self._effects) - 1)
        places = random.permuted(np.tile(one, (MEMBERS, 1)), axis=1)
        return places, np.array([self._start + self._codes @ self._effects[row] for row in places])

    def _stir(
        self, places: Array, errors: Array, step: _Step, random: np.random.Generator, stop: Stop
    ) -> int:
        from frenicle.solver.estimation.population_kernel import stir

        made = stir(
            places, errors, self._codes, self._rules, self._factors, self._apart,
            step.beta, step.reach, step.moves, int(random.integers(2**63)), stop.flag,
        )  # fmt: skip
        stop.check()
        return made


def _errors(system: System) -> Array:
    """Each rule's error as a row over the cells and 1, with every sum put in terms of those."""
    lattice, n = cell_lattice(system), system.cells
    assert lattice
    rows = matrix(system, system.rule_equations)
    sums = np.zeros((len(system.sums), n + 1), dtype=object)
    for form, total in zip(sums, system.sums, strict=True):
        cells = list(total.cells)
        if lattice.basis[:, cells].sum(axis=1).any():
            form[cells] = 1
        else:
            form[n] = lattice.origin[cells].sum()
    rows = (rows[:, [*range(n), -1]] + rows[:, n:-1] @ sums).astype(np.int64)
    if system.problem.uses_all_values:
        rows = rows[:-1]  # the values' total, which is right in every arrangement
    return np.asarray(rows)


def _energy(errors: Array) -> Array:
    return np.asarray(np.square(errors, dtype=float).sum(axis=1))


def _resampled(log_weights: Array, random: np.random.Generator) -> tuple[Array, float]:
    """Members chosen at even steps of weight, and the logarithm of the mean weight."""
    top, count = log_weights.max(), len(log_weights)
    running = np.cumsum(np.exp(log_weights - top))
    marks = (np.arange(count) + random.random()) * running[-1] / count
    return np.searchsorted(running[:-1], marks, side="right"), top + math.log(running[-1] / count)
