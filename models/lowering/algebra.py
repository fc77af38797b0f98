"""Exact linear algebra, by FLINT, on arrays of Python's integers.

An equation is a row whose product with (unknowns..., 1) is zero.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.system import Equation, System
from frenicle.models.numbers import SAFE, Array


def matrix(system: System, equations: Sequence[Equation]) -> Array:
    """Equations as rows. The columns are the cells of each power in turn, the sums, and 1."""
    starts = {power: k * system.cells for k, power in enumerate(system.codes)}
    first_sum = len(starts) * system.cells
    rows = np.zeros((len(equations), first_sum + len(system.sums) + 1), dtype=object)
    for row, e in zip(rows, equations, strict=True):
        for cell, weight in zip(e.cells, e.weights, strict=True):
            row[starts[e.power] + cell] += weight
        if e.share:
            row[first_sum + e.which] = -e.share
        row[-1] = -e.constant
    return rows


def product_rows(system: System) -> Array:
    """The conditions on products, as rows over the cells' exponents and then each prime's 1."""
    products = system.products
    primes = len(products[0].exponents) if products else 0
    rows = np.zeros((len(products), system.cells + primes), dtype=object)
    for row, product in zip(rows, products, strict=True):
        row[system.cells :] = [-exponent for exponent in product.exponents]
        for cell, power in product.powers:
            row[cell] = power
    return rows


def _to_flint(rows: Array) -> Any:
    from flint import fmpz_mat

    heed_stop()
    return fmpz_mat(rows.shape[0], rows.shape[1], rows.ravel().tolist())


def from_flint(rows: Any) -> Array:
    heed_stop()
    entries = np.array([int(entry) for entry in rows.entries()], dtype=object)
    return entries.reshape(rows.nrows(), rows.ncols())


def lowest_terms(rows: Array) -> Array:
    """Each row divided by its common factor."""
    factors = np.array([math.gcd(*row) or 1 for row in rows], dtype=object)
    return np.asarray(rows // factors[:, None])


def echelon(rows: Array) -> tuple[Array, list[int]]:
    """The reduced echelon form, each row in lowest whole terms, and its pivot columns."""
    reduced, unit, rank = _to_flint(rows).rref()
    rows = lowest_terms(from_flint(reduced if unit > 0 else -reduced)[:rank])
    return rows, (rows != 0).argmax(axis=1).tolist()


def _null_space(rows: Array) -> tuple[Array, list[int]]:
    """A row for each column that is no pivot, and those columns. Among them, it is a multiple of
    the identity. Only they are read back from FLINT, for the pivots may be a thousand."""
    reduced, unit, rank = _to_flint(rows).rref()
    pivots, free = list[int](), list[int]()
    for column in range(rows.shape[1]):
        leads = len(pivots) < rank and reduced[len(pivots), column]
        (pivots if leads else free).append(column)
    basis: Array = np.zeros((len(free), rows.shape[1]), dtype=object)
    for row, column in zip(basis, free, strict=True):
        heed_stop()
        row[column], row[pivots] = int(unit), [-int(reduced[k, column]) for k in range(rank)]
    return basis // (math.gcd(*basis.flat) * (1 if unit > 0 else -1) or 1), free


def _small_null_space(rows: Array) -> Array | None:
    """A basis of the null space, if there are so many rows that it is the less to work with."""
    if 2 * len(rows) <= rows.shape[1]:
        return None
    basis = _known_null_space(rows.shape[1], tuple(rows.ravel().tolist()))
    return basis if 2 * len(basis) < rows.shape[1] else None


@lru_cache(maxsize=2)
def _known_null_space(width: int, entries: tuple[int, ...]) -> Array:
    """A problem's group and each of its lattices start from this, which is most of their cost."""
    return _null_space(np.array(entries, dtype=object).reshape(-1, width))[0]


def projector(rows: Array) -> Array:
    """A whole multiple of the orthogonal projector onto the space that the rows span or, if that
    is cheaper, onto the space that they annul. The two differ by a multiple of the identity."""
    if (basis := _small_null_space(rows)) is None:
        basis = echelon(rows)[0]
    own = _to_flint(basis)
    solved, _ = (own * own.transpose()).solve(own).numer_denom()
    right = from_flint(solved)
    if len(basis) * np.abs(basis).max(initial=0) * np.abs(right).max(initial=0) < SAFE:
        return np.asarray(basis.T.astype(np.int64) @ right.astype(np.int64))
    return from_flint(own.transpose() * solved)


@dataclass(frozen=True)
class Lattice:
    """The points origin + t @ basis, for every integer vector t, in Hermite form for some order.

    Taken in that order, each unknown either is a pivot and brings in the next t, or is fixed by
    the t before it. A pivot whose step is 1 is its t exactly, which the cells kernel relies on.
    """

    origin: Array
    basis: Array
    pivots: list[int]


def integer_solutions(rows: Array, order: Sequence[int] = ()) -> Lattice | None:
    """All the whole solutions, or None if there are none. `order` names the first unknowns."""
    one = rows.shape[1] - 1
    order = list(dict.fromkeys([one, *order, *range(one)]))
    if (basis := _small_null_space(rows)) is None:
        # With the columns reversed, each pivot is solved for in terms of the unknowns before it.
        steps, columns = _null_space(rows[:, order[::-1]])
        steps, free = steps[::-1, ::-1], [one - column for column in reversed(columns)]
    else:
        steps, free = echelon(basis[:, order])
        leads = steps[range(len(free)), free]
        steps = steps * (math.lcm(*leads) // leads)[:, None]
    if 0 not in free:
        return None
    steps = _whole_combinations(steps, steps[0, 0])
    for k, column in enumerate(free):
        above = np.flatnonzero(steps[:k, column])
        steps[above] -= np.outer(steps[above, column] // steps[k, column], steps[k])
    if steps[0, 0] > 1:
        return None
    steps = steps[:, np.argsort(order)[:-1]]
    return Lattice(steps[0], steps[1:], [order[column] for column in free[1:]])


def _whole_combinations(steps: Array, unit: int) -> Array:
    """A basis, as triangular as `steps`, of the whole vectors that the rows / unit add up to.

    Two rows with the same remainders have a whole difference. So only the last row of each kind
    needs a Hermite form, which would take seconds on a thousand rows.
    """
    if unit == 1:
        return steps
    left = steps % unit
    left = left[:, left.any(axis=0)]
    last = {tuple(row): k for k, row in enumerate(left)}
    kept = sorted(last.values())
    conditions = left[kept]
    if conditions.shape[1] > len(kept):  # as many as there are rows say the same
        conditions = from_flint(_to_flint(conditions.T).hnf())[: len(kept)].T % unit
    width = conditions.shape[1]
    wraps = np.identity(len(kept) + width, dtype=object)
    wraps[:width] *= unit
    wraps[width:, :width] = conditions
    whole = steps - steps[[last[tuple(row)] for row in left]]
    whole[kept] = from_flint(_to_flint(wraps).hnf())[width:, width:] @ steps[kept]
    return np.asarray(whole // unit)


def cell_lattice(system: System, order: Sequence[int] = ()) -> Lattice | None:
    """The cells' codes in every whole solution of the equations of power 1, if there is any."""
    n, rows = system.cells, matrix(system, [e for e in system.equations if e.power == 1])
    sums = [column for column in range(n, rows.shape[1] - 1) if rows[:, column].any()]
    found = integer_solutions(rows[:, [*range(n), *sums, -1]], order)
    return found and Lattice(found.origin[:n], found.basis[:, :n], found.pivots)
