"""The tables that the lines kernel searches: series, first rows and diagonals."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np

from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.symmetry.complement import complement_holds


@dataclass(frozen=True)
class LineTable:
    masks: Array
    """By sum, and then by lowest bit."""
    jobs: Array
    """One for each first row, as the kernel takes them."""
    codes: Array
    """The value that each bit stands for."""


def line_table(system: System) -> LineTable:
    problem, count = system.problem, len(system.codes[1])
    n, spare = problem.shape[0], count - system.cells
    twins = not spare and count % 2 == 1 and complement_holds(system)
    values = list(range(count))
    if twins:
        values.insert(0, values.pop(count // 2))
    codes = np.array([np.array(codes)[values] for codes in system.codes.values()])
    masks, totals = _subsets(codes, n)
    for which in range(len(system.sums)):
        if (wanted := system.sum_choices(which)) is not None:
            kept = totals[which] == wanted[0] if wanted else slice(0)
            masks, totals = masks[kept], totals[:, kept]
    low = np.bitwise_count(masks ^ masks - np.uint64(1)) - 1
    masks = masks.astype(np.int32 if count < 32 else np.int64)
    mirrors = _mirrored(masks, count) if twins else masks
    ranked = np.lexsort([masks, np.minimum(masks, mirrors), masks == mirrors, low, *totals[::-1]])
    masks, mirrors, low, totals = masks[ranked], mirrors[ranked], low[ranked], totals[:, ranked]
    edges = np.flatnonzero((np.diff(totals, prepend=-1, append=-1) != 0).any(axis=0))
    first = np.flatnonzero((low <= spare) & (masks <= mirrors))
    kind = np.searchsorted(edges, first, side="right")
    complement = np.where(masks != mirrors, mirrors, 0)[first]
    jobs = np.column_stack([edges[kind - 1], edges[kind], first, totals[0, first], complement])
    return LineTable(masks, jobs[jobs[:, 1] - jobs[:, 0] >= 2 * n], codes[0])


def _subsets(codes: Array, n: int) -> tuple[Array, Array]:
    """The mask of every set of n values, and its total in each row of `codes`."""
    masks, totals = np.zeros(1, dtype=np.uint64), np.zeros((len(codes), 1), dtype=np.int64)
    for size in range(n):
        # The masks rise, so those that use only lower bits come first.
        below = [(bit, math.comb(bit, size)) for bit in range(codes.shape[1])]
        masks = np.concatenate([masks[:k] | np.uint64(1 << bit) for bit, k in below])
        totals = np.hstack([totals[:, :k] + codes[:, [bit]] for bit, k in below])
    return masks, totals


def _mirrored(masks: Array, count: int) -> Array:
    """The complements, where bit 0 is the middle value and the others are in order."""
    mirrors = masks & 1
    for bit in range(1, count):
        mirrors |= (masks >> bit & 1) << count - bit
    return np.asarray(mirrors)


@cache
def diagonal_table(n: int) -> Array:
    """For a diagonal's code, two bit sets of permutations: itself, and those it can pair with.

    The code is the row that it has in each column but the last, in base n.
    """
    every = np.array(list(permutations(range(n))))
    same = np.arange(n)
    involutions = [p for p in every if (p[p] == same).all() and (p == same).sum() == n % 2]
    digits = n ** np.arange(n - 2, -1, -1)
    codes, numbers = every[:, :-1] @ digits, np.arange(len(every))
    table = np.zeros((n ** (n - 1), 2, -(-len(every) // 64)), dtype=np.int64)
    table[codes, 0, numbers >> 6] = 1 << (numbers & 63)
    for involution in involutions:
        table[codes, 1] |= table[every[:, involution][:, :-1] @ digits, 0]
    return table
