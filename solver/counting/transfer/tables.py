"""Any condition on a few cells as a total, by trying it on all their values.

The cells' codes are the digits of one number. That number is a weighted total, and the condition
holds just where it is in a list. So products, `or`, `min` and `max` need no layers of their own.
"""

from itertools import chain

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.conditions import (
    NEVER,
    Apart,
    Coding,
    Condition,
    OneOf,
    Product,
    Satisfied,
)
from frenicle.models.lowering.evaluating import met
from frenicle.models.polynomials import Polynomial

MAX_ROWS, MAX_ALL_ROWS = 20_000, 5_000_000
"""In one table, which is enough for a 3×3 block of three values, and in those of a problem."""


def rows_in_table(condition: Condition, coding: Coding) -> int:
    """Return the number of rows that a condition's table would have."""
    return int(_radix(coding) ** len(_cells(condition)))


def tabulated(condition: Condition, coding: Coding) -> Condition:
    """Return a condition on a total that says the same."""
    heed_stop()
    cells, codes = _cells(condition), np.array(coding.codes)
    columns = dict(zip(cells, np.meshgrid(*[codes] * len(cells), indexing="ij"), strict=True))
    weights = {cell: _radix(coding) ** k for k, cell in enumerate(cells)}
    totals = np.asarray(sum(weights[cell] * columns[cell] for cell in cells))
    holds = np.broadcast_to(met(condition, coding, columns.__getitem__), totals.shape)
    if not holds.any():
        return NEVER
    number = Polynomial.of(((cell,), weight) for cell, weight in weights.items())
    return OneOf(number, tuple(np.sort(totals[holds]).tolist()))


def _radix(coding: Coding) -> int:
    return max(2, coding.codes[-1] - coding.codes[0] + 1)


def _cells(condition: Condition) -> list[int]:
    if isinstance(condition, Product):
        return [cell for cell, _ in condition.powers]
    if isinstance(condition, Apart | Satisfied):
        return sorted(set(chain.from_iterable(each.variables for each in condition.polynomials)))
    return sorted(condition.polynomial.variables)
