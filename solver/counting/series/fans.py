"""The series of flats that hold the constant square, without Normaliz.

Adding 1 to every cell raises the index by `lift`, which gives a factor 1 / (1 − t^lift). A bound
may also be raised alone, which gives another 1 / (1 − t). `fans_kernel` finds the rest, or with a
bound half of it: the other half has the same numerators reversed.
"""

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.counting.series.cones import Cones
from frenicle.solver.counting.series.fans_kernel import (
    LIMIT,
    MAX_KEYS,
    MAX_POOL,
    MAX_WEIGHT,
    decompose,
)
from frenicle.solver.counting.series.flats import FlatOrbits
from frenicle.solver.counting.series.tallies import add_pooled
from frenicle.solver.runtime.stop import Stop


def add_flats(
    tally: dict[str, int], cones: Cones, run: FlatOrbits, bases: Array, stop: Stop
) -> list[int]:
    """Add the flats' weighted series to "raw". Returns the places of those that were too large."""
    apexes, lift = ([1, 1], 0) if cones.bounded else ([cones.lift], cones.lift)
    weights = np.clip(run.weights, -2 * MAX_WEIGHT, 2 * MAX_WEIGHT).astype(np.int64)
    keys = np.empty((MAX_KEYS, run.dimension + 1), dtype=np.int64)
    pool, at, left = np.empty(MAX_POOL, dtype=np.int64), 0, []
    walls = cones.walls.astype(np.int64) @ bases
    if np.abs(walls).max(initial=0) >= LIMIT:
        return list(range(len(weights)))
    while at < len(weights):
        stop.check()
        used = np.zeros(2, dtype=np.int64)
        done, gave_up = decompose(
            run.flats[at:], bases[at:], walls[at:], weights[at:], lift, keys, pool, used
        )
        left += [at + done] * gave_up
        at += done + gave_up
        rows = keys[: used[0]].tolist()
        terms = [(start, start + sum(d) + 1, sorted(apexes + d)) for *d, start in rows]
        if cones.bounded:
            for start, end, _ in terms:
                pool[start:end] += pool[start:end][::-1]
        add_pooled(tally, "raw", pool[: used[1]], terms)
    return left
