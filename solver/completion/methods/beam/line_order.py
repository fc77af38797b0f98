"""The order in which the beam finishes the lines.

The beam spends the extreme values first, and its hardest part is the end, when few are left to
choose from. So the last lines should cross one another in many blanks, and a line whose need is far
from the average should have its blanks filled early, while there are values that can meet it. The
constants were tuned on the planted grids of `benchmarks/completion.py`.
"""

from typing import NamedTuple

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks, incidence_of
from frenicle.solver.completion.turns import Turn

HEAT = 0.18
DEMAND = 0.22
"""Weight on lines with an unusual need, against that on crossings."""
MAX_STEPS_TO_A_LINE = 20_000


class Costs(NamedTuple):
    """What an order costs, as the kernel takes it."""

    members: Array
    """For each line, its blanks, padded with -1."""
    lines: Array
    prices: Array
    """For each rank, the cost of filling a blank that early. It rises fastest near the end."""
    variances: Array
    """For each rank, the share of the values' variance that is left by then."""
    demands: Array
    """For each line, the square of how far its need is from the average."""


def ranks_of(blanks: Blanks, turn: Turn) -> Array:
    """Give each line a rank. The highest is to be finished first."""
    from frenicle.solver.completion.methods.beam.line_order_kernel import anneal

    _, effort, rng, stop = turn
    count = len(blanks.need)
    incidence = incidence_of(blanks.lines, count)
    costs = _costs(blanks, incidence)
    ranks = np.append(rng.permutation(count), 0)
    dues = ranks[blanks.lines].max(axis=1)
    leeway = np.einsum("lb,b->l", incidence, costs.variances[dues])
    nanoseconds = 50 * blanks.sizes.mean() * blanks.lines.shape[1]
    steps = int(min(effort * 1e9 / nanoseconds, MAX_STEPS_TO_A_LINE * count))
    anneal((*costs,), ranks, dues, leeway, HEAT, steps, int(rng.integers(2**62)), stop.flag)
    return ranks[:-1]


def _costs(blanks: Blanks, incidence: Array) -> Costs:
    members = np.full((len(incidence), blanks.sizes.max()), -1, dtype=np.int32)
    for own, row in zip(members, map(np.flatnonzero, incidence), strict=True):
        own[: len(row)] = row
    ranks = np.arange(len(incidence))
    prices = np.cumsum((1 + ranks / 9) ** -1.2)
    variances = ((ranks + 5) / (len(ranks) + 5)) ** 1.5
    off = blanks.need - blanks.sizes * (blanks.need.sum() / blanks.sizes.sum())
    demands = DEMAND * off**2 / (blanks.values.var() + 1)
    return Costs(members, blanks.lines, prices / prices[:16].max(), variances, demands)
