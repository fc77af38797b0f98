"""Listing the solutions of a small problem with repeats, cell by cell in NumPy.

A list of strips is one array for each cell, which holds the numbers of its values, from 0.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.conditions import Apart, Condition, Product, Satisfied
from frenicle.models.lowering.evaluating import met
from frenicle.models.lowering.system import Equation, System
from frenicle.models.numbers import Array
from frenicle.models.parsing.reach import NotLocalError
from frenicle.models.problem import Problem

MAX_STRIPS = 5_000_000
"""No list is longer than this, even of strips that are partly filled."""
MAX_STRIP_ENTRIES = 200_000_000
"""The most for a list's length times its number of cells, or times the number of values."""
CHUNK = 1 << 18

Picked: TypeAlias = Callable[[int], Array]
"""It returns the numbers of the values that some strips have in one cell."""


class _Test(NamedTuple):
    cells: frozenset[int]
    passed: Callable[[Picked], Array]


class Lister:
    """The tests of one problem, on many strips at once."""

    def __init__(self, problem: Problem) -> None:
        self.system = system = System(problem)
        self._codes = {power: np.array(codes) for power, codes in system.codes.items()}
        self._tests = [
            _Test(frozenset([*each.cells, *self._sum_cells(each)]), partial(self._balances, each))
            for each in system.equations
        ]
        self._tests += [
            _Test(_cells_of(each), partial(self._meets, each)) for each in system.conditions
        ]

    def solutions(self) -> list[Array]:
        """List all solutions. The next cell is always one of the test that is nearest its end."""
        placed, waiting, length = dict[int, Array](), self._tests, 1
        while len(placed) < self.system.cells:
            lacking = [left for test in waiting if (left := test.cells.difference(placed))]
            rest = frozenset(range(self.system.cells)).difference(placed)
            nearest = min(lacking, key=len, default=rest)
            cell = min(nearest)
            known = {*placed, cell}
            due = [test for test in waiting if test.cells <= known]
            waiting = [test for test in waiting if not test.cells <= known]
            placed = self._extended(placed, length, cell, due)
            length = len(placed[cell])
        return [placed[cell] for cell in range(self.system.cells)]

    def solves(self, strips: Sequence[Array]) -> Array:
        """Tell which strips are solutions."""
        return _passed(self._tests, strips.__getitem__, len(strips[0]))

    def sum_codes(self, strips: Sequence[Array]) -> Array:
        """Return the code of each strip's sum."""
        found = np.empty(len(strips[0]), dtype=np.int64)
        for at in range(0, len(found), CHUNK):
            heed_stop()
            numbers = np.stack([each[at : at + CHUNK] for each in strips], axis=1)
            found[at : at + CHUNK] = self.system.sum_codes(self._codes[1][numbers])
        return found

    def _extended(
        self, placed: Mapping[int, Array], length: int, cell: int, due: Sequence[_Test]
    ) -> dict[int, Array]:
        values = len(self._codes[1])
        if length * values > MAX_STRIP_ENTRIES:
            raise _too_many(length)
        kind, kept, count = np.min_scalar_type(values - 1), [np.empty(0, dtype=np.int64)], 0
        most = min(MAX_STRIPS, MAX_STRIP_ENTRIES // self.system.cells)
        for at in range(0, length * values, CHUNK):
            tried = np.arange(at, min(at + CHUNK, length * values))
            picked = cache(partial(_picked, placed, *np.divmod(tried, values)))
            kept.append(tried[_passed(due, picked, len(tried))])
            if (count := count + len(kept[-1])) > most:
                raise _too_many(most)
        parents, own = np.divmod(np.concatenate(kept), values)
        return {other: each[parents] for other, each in placed.items()} | {cell: own.astype(kind)}

    def _sum_cells(self, equation: Equation) -> tuple[int, ...]:
        return self.system.sums[equation.which].cells if equation.share else ()

    def _balances(self, equation: Equation, picked: Picked) -> Array:
        pairs = zip(equation.cells, equation.weights, strict=True)
        codes = self._codes[equation.power]
        gap = sum((codes * weight)[picked(cell)] for cell, weight in pairs)
        if equation.share:
            codes = self._codes[self.system.sums[equation.which].power] * equation.share
            gap = gap - sum(codes[picked(cell)] for cell in self._sum_cells(equation))
        return np.asarray(gap == equation.constant)

    def _meets(self, condition: Condition, picked: Picked) -> Array:
        return met(condition, self.system.coding, lambda cell: self._codes[1][picked(cell)])


def numbered(columns: Iterable[Array]) -> Array:
    """Number the different rows of a table from 0. Its entries are from 0 up, and below 2³¹."""
    keys, room = np.zeros((), dtype=np.int64), 1
    for column in columns:
        heed_stop()
        radix = int(column.max(initial=0)) + 1
        if room * radix >= 2**63:
            keys, room = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, room = keys * radix + column, room * radix
    if room > 4 * keys.size:
        return np.unique(keys, return_inverse=True)[1]
    used = np.zeros(room, dtype=bool)
    used[keys] = True
    return np.asarray((np.cumsum(used) - 1)[keys])


def _picked(placed: Mapping[int, Array], parents: Array, newest: Array, cell: int) -> Array:
    return placed[cell][parents] if cell in placed else newest


def _passed(tests: Iterable[_Test], picked: Picked, length: int) -> Array:
    passed = np.ones(length, dtype=bool)
    heed_stop()
    for test in tests:
        passed &= test.passed(picked)
        heed_stop()
    return passed


def _cells_of(condition: Condition) -> frozenset[int]:
    if isinstance(condition, Product):
        return frozenset(cell for cell, _ in condition.powers)
    if isinstance(condition, Apart | Satisfied):
        return frozenset(cell for each in condition.polynomials for cell in each.variables)
    return frozenset(condition.polynomial.variables)


def _too_many(count: int) -> NotLocalError:
    return NotLocalError(f"there are too many strips to list ({count:,} or more)")
