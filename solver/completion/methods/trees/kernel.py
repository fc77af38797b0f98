"""Filling blanks in a fixed order, by an exhaustive search.

The blanks lie on lines, and each line has a *need*: what its blanks must add up to. The order is
cut into levels. The first cell of a level takes any value x that is left, and each of the others
is the last blank of some line, which forces it. So after a level each forced value and each need
is base + slope × x, where the slopes depend on the level alone. That a line's need must lie between
the totals of the least and of the greatest values left bounds x, and settles a line that is full.

`exhaust` tries every x, depth first, so it proves that there is no completion. It takes the
arrays of an `Order` and a `Supply`, which `method.py` describes.
"""

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import helper, kernel
from frenicle.solver.runtime.helpers import copy, first_from, narrowed

FOUND, NONE, GAVE_UP = 1, 0, -1


@helper
def _bases(first: int, end: int, forcing: Array, lines: Array, need: Array, base: Array) -> None:
    """Fill a level with x = 0, which leaves the bases in `need` and `base`."""
    base[first] = 0
    for cell in range(first + 1, end):
        base[cell] = need[forcing[cell]]
        for j in range(lines.shape[1]):
            if lines[cell, j] >= 0:
                need[lines[cell, j]] -= base[cell]


@helper
def _enter(first: int, end: int, lines: Array, slopes: Array, tilt: Array, blanks: Array) -> None:
    """Work out the slope of each line's need, and take the level's cells off `blanks`."""
    for line in range(len(tilt)):
        tilt[line] = 0
    for cell in range(first, end):
        for j in range(lines.shape[1]):
            if lines[cell, j] >= 0:
                tilt[lines[cell, j]] -= slopes[cell]
                blanks[lines[cell, j]] -= 1


@helper
def _range(
    need: Array, tilt: Array, blanks: Array, values: Array, stock: Array, reach: Array
) -> tuple[int, int]:
    """The least and the greatest x that leave every need within reach."""
    for side in range(2):
        count, at = 0, side * (len(values) - 1)
        while count + 1 < reach.shape[1] and 0 <= at < len(values):
            for _ in range(min(stock[at], reach.shape[1] - 1 - count)):
                reach[side, count + 1] = reach[side, count] + values[at]
                count += 1
            at += 1 - 2 * side
    low, high = 0, values[-1]
    for line in range(len(need)):
        below, above = reach[0, blanks[line]] - need[line], reach[1, blanks[line]] - need[line]
        low, high = narrowed(low, high, tilt[line], below, above)
        if low > high:
            break
    return low, high


@helper
def _take(
    first: int,
    end: int,
    x: int,
    base: Array,
    slopes: Array,
    rank: Array,
    stock: Array,
    ranks: Array,
) -> bool:
    """Take a level's values from the stock, if they are all there."""
    for cell in range(first, end):
        value = base[cell] + slopes[cell] * x
        if value < 0 or value >= len(rank) or rank[value] < 0 or not stock[rank[value]]:
            _give_back(first, cell, stock, ranks)
            return False
        ranks[cell] = rank[value]
        stock[ranks[cell]] -= 1
    return True


@helper
def _give_back(first: int, end: int, stock: Array, ranks: Array) -> None:
    for cell in range(first, end):
        stock[ranks[cell]] += 1


@helper
def _avoided(ranks: Array, avoid: Array, end: int) -> bool:
    """Whether the cells before `end` hold all that is to be avoided."""
    some = False
    for cell in range(len(avoid)):
        if avoid[cell] >= 0:
            if cell >= end or ranks[cell] != avoid[cell]:
                return False
            some = True
    return some


@kernel
def exhaust(order: tuple[Array, ...], supply: tuple[Array, ...], nodes: int, flag: Array) -> int:
    """FOUND, NONE, or GAVE_UP after `nodes` nodes."""
    levels, forcing, lines, slopes, need, sizes = order
    values, stock, rank, avoid, found = supply
    depth, count = len(levels) - 1, len(need)
    needs, tilts = np.zeros((depth, count), np.int64), np.zeros((depth, count), np.int64)
    blanks = np.zeros((depth, count), np.int64)
    base, reach = np.zeros(len(forcing), np.int64), np.zeros((2, _largest(sizes) + 1), np.int64)
    cursor, ceiling = np.zeros(depth, np.int64), np.zeros(depth, np.int64)
    last_avoided = -1
    for d in range(depth):
        copy(blanks[d - 1] if d else sizes, blanks[d])
        _enter(levels[d], levels[d + 1], lines, slopes, tilts[d], blanks[d])
        for cell in range(levels[d], levels[d + 1]):
            if avoid[cell] >= 0:
                last_avoided = d
    copy(need, needs[0])
    d, fresh = 0, True
    while d >= 0:
        first, end = levels[d], levels[d + 1]
        if fresh:
            nodes -= 1
            if nodes < 0 or flag[0]:
                return GAVE_UP
            _bases(first, end, forcing, lines, needs[d], base)
            low, ceiling[d] = _range(needs[d], tilts[d], blanks[d], values, stock, reach)
            cursor[d] = first_from(values, low) if low <= ceiling[d] else len(values)
        else:
            _give_back(first, end, stock, found)
        at, fresh = cursor[d], False
        while not fresh and at < len(values) and values[at] <= ceiling[d]:
            if stock[at] and _take(first, end, values[at], base, slopes, rank, stock, found):
                fresh = d != last_avoided or not _avoided(found, avoid, end)
                if not fresh:
                    _give_back(first, end, stock, found)
            at += 1
        cursor[d] = at
        if not fresh:
            d -= 1
        elif d + 1 == depth:
            return FOUND
        else:
            for line in range(count):
                needs[d + 1, line] = needs[d, line] + tilts[d, line] * values[at - 1]
            d += 1
    return NONE


@helper
def _largest(numbers: Array) -> int:
    most = 0
    for i in range(len(numbers)):
        most = max(most, numbers[i])
    return most
