"""Pairings of the blanks, in which two mates add up to the least value plus the greatest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from frenicle.models.grid import Grid
from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks, blanks_of, incidence_of
from frenicle.solver.completion.task import Task
from frenicle.solver.presolve.deduction import unused


class Pairing(NamedTuple):
    blanks: Blanks
    mates: Array
    """For each blank, its mate."""


def required(blanks: Blanks) -> Pairing | None:
    """Return the pairing that the rules ask for, if they ask for one."""
    values = blanks.values
    incidence = incidence_of(blanks.lines, len(blanks.need))
    pairs = incidence[(blanks.sizes == 2) & (blanks.need == values[-1])]
    pairs = np.unique(pairs.nonzero()[1].reshape(-1, 2), axis=0)
    if not _symmetric(values) or not np.array_equal(np.sort(pairs.ravel()), range(len(blanks))):
        return None
    mates = np.empty(len(blanks), dtype=np.intp)
    mates[pairs] = pairs[:, ::-1]
    return Pairing(blanks, mates)


def assumed(task: Task, rng: np.random.Generator) -> Pairing | None:
    """Find a pairing that takes lines to lines and suits the clues, and fill in their mates."""
    problem, values = task.problem, task.pool.array()
    if not _symmetric(values):
        return None
    groups = [rule.groups.cells() for rule in problem.totals]
    lines = {frozenset(line) for each in groups for line in each.tolist()}
    for mates in _torus_pairings(*problem.shape, rng):
        if any(frozenset(line) not in lines for each in groups for line in mates[each].tolist()):
            continue
        if (grid := _with_mates(problem.clues, mates, values)) is None:
            continue
        spare, blank = unused(task.pool, grid), ~grid.given.ravel()
        if 0 < len(spare) == blank.sum() and (blanks := blanks_of(problem, grid, task.sums, spare)):
            return Pairing(blanks, (np.cumsum(blank) - 1)[mates[blank]])
    return None


def _symmetric(values: Array) -> bool:
    return bool((values + values[::-1] == values[0] + values[-1]).all())


def _torus_pairings(height: int, width: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield each cell's mate: half way round the torus, and then opposite about each point."""
    cells = np.arange(height * width).reshape(height, width)
    if height % 2 == width % 2 == 0:
        yield np.roll(cells, (height // 2, width // 2), (0, 1)).ravel()
    for shift in rng.permutation(cells.size).tolist():
        yield np.roll(cells[::-1, ::-1], divmod(shift, width), (0, 1)).ravel()


def _with_mates(clues: Grid, mates: Array, values: Array) -> Grid | None:
    """Add the clues' complements, and the middle value in a cell that is its own mate."""
    numbers = clues.numbers.astype(np.result_type(values, clues.numbers)).ravel()
    given, total = clues.given.flatten(), values[0] + values[-1]
    alone = (mates == np.arange(len(mates))) & ~given
    numbers[alone], given[alone] = values[len(values) // 2], True
    new = given[mates] & ~given
    numbers[new], given[new] = total - numbers[mates[new]], True
    distinct = len(np.unique(numbers[given])) == given.sum()
    if not distinct or (numbers + numbers[mates] != total)[given].any():
        return None
    return Grid(numbers.reshape(clues.shape), given.reshape(clues.shape))
