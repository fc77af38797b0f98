"""The lattice of whole solutions, against FLINT's own Hermite form of another construction."""

import random

import numpy as np
import pytest
from flint import fmpz_mat

from frenicle.models.lowering.algebra import integer_solutions


def hermite_kernel(rows):
    """The whole vectors that the rows annul, from the Hermite form of [rowsᵀ | identity]."""
    wide = np.hstack([rows.T, np.identity(rows.shape[1], dtype=object)])
    form = np.array(fmpz_mat(wide.tolist()).hnf().tolist(), dtype=object)
    return [[int(x) for x in row[len(rows) :]] for row in form if not any(row[: len(rows)])]


@pytest.mark.parametrize("seed", range(8))
def test_the_lattice_is_whole_and_in_hermite_form(seed):
    rng = random.Random(seed)
    for _ in range(50):
        unknowns = rng.randint(1, 8)
        entries = [rng.choices([-2, -1, 0, 0, 1, 1, 2, 3], k=unknowns + 1) for _ in range(3)]
        rows = np.array(entries[: rng.randint(1, 3)], dtype=object)
        order = rng.sample(range(unknowns), unknowns)
        wanted, found = hermite_kernel(rows[:, [-1, *order]]), integer_solutions(rows, order)
        if not wanted or wanted[0][0] != 1:
            assert found is None
        else:
            assert np.vstack([found.origin, found.basis])[:, order].tolist() == [
                row[1:] for row in wanted
            ]
