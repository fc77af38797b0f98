"""Annealing the order in which lines are finished.

Each line has a rank, and the highest is finished first. A blank is filled with the first of its
lines, so it is *due* at the greatest of their ranks. The cost of an order is

    Σ prices[due] over blanks + Σ demand / leeway over lines,

where a line's *leeway* is Σ variances[due] over its blanks. A step exchanges the ranks of two
lines, which can change the dues of their own blanks only. Every order is valid, so a poor one costs
time and never an answer.
"""

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import helper, kernel
from frenicle.solver.runtime.helpers import next_congruential


@helper
def _update(line: int, costs: tuple[Array, ...], ranks: Array, dues: Array, leeway: Array) -> float:
    """Bring the blanks of a line up to date with `ranks`. Returns the change in cost."""
    members, lines, prices, variances, demands = costs
    change = 0.0
    for i in range(members.shape[1]):
        blank, due = members[line, i], 0
        if blank < 0:
            break
        for j in range(lines.shape[1]):
            due = max(due, ranks[lines[blank, j]])
        if due != dues[blank]:
            change += prices[due] - prices[dues[blank]]
            more = variances[due] - variances[dues[blank]]
            dues[blank] = due
            for j in range(lines.shape[1]):
                on = lines[blank, j]
                if on >= 0:
                    change -= demands[on] * more / (leeway[on] * (leeway[on] + more))
                    leeway[on] += more
    return change


@kernel
def anneal(
    costs: tuple[Array, ...],
    ranks: Array,
    dues: Array,
    leeway: Array,
    heat: float,
    steps: int,
    luck: int,
    flag: Array,
) -> None:
    """Cool from `heat` to 0, changing `ranks`, `dues` and `leeway` in place.

    `costs` are the arrays of a `Costs` in `line_order.py`. `ranks` ends in an extra 0, which the
    padding of a blank's lines picks.
    """
    count = len(leeway)
    for step in range(steps):
        if flag[0]:
            return
        luck = next_congruential(luck)
        one, other = (luck >> 48 & 0xFFFF) * count >> 16, (luck >> 32 & 0xFFFF) * count >> 16
        allowed = -heat * (1 - step / steps) * np.log(((luck >> 16 & 0xFFFF) + 1) / 2**16)
        for _ in range(2):  # the second pass undoes the first
            ranks[one], ranks[other] = ranks[other], ranks[one]
            change = _update(one, costs, ranks, dues, leeway)
            if change + _update(other, costs, ranks, dues, leeway) <= allowed:
                break
