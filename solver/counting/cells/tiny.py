"""The cells kernel's search in NumPy, a whole level at a time and with no symmetry.

It is for counts so small that finding the group and compiling would take longer than the search.
"""

import numpy as np

from frenicle.models.lowering.algebra import Lattice
from frenicle.models.lowering.system import System
from frenicle.models.numbers import SAFE, Array

MAX_ENTRIES = 1_000_000
"""Cells, in all the grids that come of giving each free cell each value."""


def is_tiny(system: System, lattice: Lattice) -> bool:
    if len(system.copies) ** len(lattice.basis) * system.cells > MAX_ENTRIES:
        return False
    return not system.problem.leftover and _reach(system, lattice) < SAFE


def _reach(system: System, lattice: Lattice) -> int:
    """No number in the search is greater."""
    top, reach = system.codes[1][-1], abs(lattice.origin)
    for step, pivot in zip(lattice.basis, lattice.pivots, strict=True):
        reach = reach + (1 + (top + reach[pivot]) // step[pivot]) * abs(step)
    return int(max(reach) + top)


def every_solution(system: System, lattice: Lattice) -> Array:
    narrow = np.min_scalar_type(-1 - _reach(system, lattice))
    codes, copies = np.array(system.codes[1], dtype=narrow), np.array(system.copies)
    basis, points = lattice.basis.astype(narrow), lattice.origin.astype(narrow)[:, None]
    known: list[int] = []
    for level in range(len(basis) + 1):
        if level:
            step, pivot = basis[level - 1], lattice.pivots[level - 1]
            times, left = np.divmod(codes - points[pivot, :, None], step[pivot])
            used = (points[known, None] == codes[:, None]).sum(axis=0, dtype=np.int16).T
            parent, value = np.nonzero((left == 0) & (used < copies))
            points = points.take(parent, axis=1) + step[:, None] * times[parent, value]
            known.append(pivot)
        for cell in np.flatnonzero(~basis[level:].any(axis=0)).tolist():
            if cell not in known:
                rank = np.minimum(np.searchsorted(codes, points[cell]), len(codes) - 1)
                used = (points[known] == points[cell]).sum(axis=0, dtype=np.int16)
                points = points.compress(
                    (codes[rank] == points[cell]) & (used < copies[rank]), axis=1
                )
                known.append(cell)
    return points.T.astype(np.int64)
