"""A beam search that keeps the partial grids with the most completions to expect.

The blanks are filled in levels, as in `trees/kernel.py`: the first cell of a level takes a value x,
and each of the others is forced to base + slope × x. A grid is kept only if those values are in
stock and every need is still within reach, which for a full line means 0. So whatever passes the
last level is a completion. The scores only choose what to keep, and a failure proves nothing.

They come from a model in which the blanks are independent normal numbers about a `centre`, each
with a variance v of its own. If r is the needs less what the centre would give them, and C is the
covariance of the lines' totals over the blanks left, the *strain* is r·C⁻¹r. Unlike a sum over
lines, it knows that two lines which cross cannot pull their blank both ways. If the values left
have the variance σ² and k lines are open, the log of the chance that all needs are met is near

    -(strain / σ² + k log σ²) / 2,

and that is the score, with a weight on each term. It favours spending the extreme values early
while the needs stay balanced, which leaves the last lines with values that can meet them.

C depends on the order alone. Given the needs, a cell is normal about `likely` = centre + gain·r
with the variance `doubt`, and by Bayes' rule putting x in it changes the strain by

    (x - likely)² / doubt - (x - centre)² / v.

For a forced cell the first term is 0. So scoring a move needs no matrix.

A partial grid is stored as the needs of its open lines, and then its values left, rising.
"""

from typing import Any

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import helper, kernel
from frenicle.solver.runtime.helpers import copy, finer_log, narrowed

SLACK = 1e-7
"""The variance of a line with no blanks. It keeps the covariance invertible."""
NOISE = 1024
X_BITS = 32
"""A move is one number: the parent's place in the beam, and then x in this many bits."""
X_MASK = 2**X_BITS - 1


@helper
def _add(target: Array, source: Array, times: float) -> None:
    for i in range(len(target)):
        target[i] += times * source[i]


@kernel
def forecast(
    lines: Array, closed: Array, variances: Array, gains: Array, doubts: Array, flag: Array
) -> Array:
    """Fill in each cell's gain and doubt, and return C⁻¹ for all the blanks.

    Going from the last cell to the first, each adds a matrix of rank 1 to C, so the formula of
    Sherman and Morrison updates the inverse.
    """
    count = gains.shape[1]
    inverse = np.zeros((count, count))
    for line in range(count):
        inverse[line, line] = 1 / SLACK
    for cell in range(len(lines) - 1, -1, -1):
        if flag[0]:
            break
        gain, shut, total = gains[cell], closed[cell], 1 / variances[cell]
        for j in range(lines.shape[1]):
            if lines[cell, j] >= 0:
                _add(gain[shut:], inverse[lines[cell, j], shut:], 1.0)
        for j in range(lines.shape[1]):
            if lines[cell, j] >= 0:
                total += gain[lines[cell, j]]
        doubts[cell] = 1 / total
        for line in range(shut, count):
            if gain[line]:
                _add(inverse[line, shut:], gain[shut:], -gain[line] / total)
        for line in range(shut, count):
            gain[line] /= total
    return inverse


@helper
def _fill(d: int, x: int, order: tuple[Array, ...], needs: Array, placed: Array) -> None:
    """Put x in the first cell of level d and what that forces in the rest, and update the needs."""
    levels, forcing, lines = order[0], order[1], order[2]
    for cell in range(levels[d], levels[d + 1]):
        placed[cell] = x if cell == levels[d] else needs[forcing[cell]]
        for j in range(lines.shape[1]):
            if lines[cell, j] >= 0:
                needs[lines[cell, j]] -= placed[cell]


@helper
def _range(needs: Array, tilts: Array, blanks: Array, held: Array, reach: Array) -> tuple[int, int]:
    """The least and the greatest x that leave each need + tilt × x within reach of the values."""
    most = len(held) - 1
    for k in range(min(len(held), reach.shape[1] - 1)):
        reach[0, k + 1], reach[1, k + 1] = reach[0, k] + held[k], reach[1, k] + held[most - k]
    low, high = int(held[0]), int(held[most])
    for line in range(len(needs)):
        n = np.uint32(blanks[line])
        below, above = reach[0, n] - needs[line], reach[1, n] - needs[line]
        low, high = narrowed(low, high, tilts[line], below, above)
        if low > high:
            break
    return low, high


@helper
def _in_stock(x: int, bases: Array, slopes: Array, stock: Array) -> bool:
    for cell in range(1, len(bases)):
        value = bases[cell] + slopes[cell] * x
        if value < 0 or value >= len(stock):
            return False
        left = int(stock[value])
        for earlier in range(cell):
            left -= bases[earlier] + slopes[earlier] * x == value
        if left <= 0:
            return False
    return True


@helper
def _choices(
    held: Array, low: int, high: int, bases: Array, slopes: Array, stock: Array, choices: Array
) -> int:
    """List each x from `low` to `high` for which a level's values are all held, and count them.

    `stock` is all 0 before and after.
    """
    many, previous = 0, -1
    for i in range(len(held)):
        x = choices[many] = held[i]
        many += (low <= x) & (x <= high) & (x != previous)
        previous = x
    if len(bases) == 1:
        return many
    for i in range(len(held)):
        stock[np.uint32(held[i])] += 1
    # Most fail at the first forced cell, so that is tried first, with no branch.
    tried, many, base, slope, top = many, 0, bases[1], slopes[1], len(stock) - 1
    for i in range(tried):
        x = choices[many] = choices[i]
        many += stock[np.uint32(min(max(base + slope * x, 0), top))] > 0
    tried, many = many, 0
    for i in range(tried):
        x = choices[many] = choices[i]
        many += _in_stock(x, bases, slopes, stock)
    for i in range(len(held)):
        stock[np.uint32(held[i])] = 0
    return many


@helper
def _strain(
    likely: float, doubt: float, centre: float, bases: Array, slopes: Array, variances: Array
) -> tuple[float, float, float]:
    """What a level adds to the strain, as the coefficients of 1, x and x²."""
    q0, q1, q2 = likely * likely / doubt, -2 * likely / doubt, 1 / doubt
    for cell in range(len(bases)):
        off, slope, weight = bases[cell] - centre, slopes[cell], 1 / variances[cell]
        q0 -= off * off * weight
        q1 -= 2 * off * slope * weight
        q2 -= slope * slope * weight
    return q0, q1, q2


@helper
def _spread(held: Array, bases: Array, slopes: Array) -> tuple[float, float, float]:
    """The variance of the values that a level leaves, as the coefficients of 1, x and x²."""
    total, squares = 0, 0
    for i in range(len(held)):
        total, squares = total + held[i], squares + held[i] * held[i]
    p0, p1, r0, r1, r2 = float(total), 0.0, float(squares), 0.0, 0.0
    for cell in range(len(bases)):
        base, slope = float(bases[cell]), float(slopes[cell])
        p0, p1 = p0 - base, p1 - slope
        r0, r1, r2 = r0 - base * base, r1 - 2 * base * slope, r2 - slope * slope
    each = 1 / max(len(held) - len(bases), 1)
    p0, p1 = p0 * each, p1 * each
    return r0 * each - p0 * p0, r1 * each - 2 * p0 * p1, r2 * each - p1 * p1


@helper
def _cut(scores: Array, moves: Array, count: int, keep: int) -> tuple[int, float]:
    """Keep about the best `keep` of `count` moves, and no more, in their order.

    Returns how many are kept, and the score that they reach.
    """
    if count <= keep:
        return count, -np.inf
    low, high = np.inf, -np.inf
    for i in range(count):
        low, high = min(low, scores[i]), max(high, scores[i])
    for _ in range(40):
        middle, above = (low + high) / 2, 0
        for i in range(count):
            above += scores[i] > middle
        if above < keep - keep // 16:
            high = middle
        else:
            low = middle
            if above <= keep:
                break
    kept = 0
    for i in range(count):
        score = scores[i]
        scores[kept], moves[kept] = score, moves[i]
        kept += (score >= low) & (kept < keep)
    return kept, low


@helper
def _without(held: Array, taken: Array, spare: Array, target: Array) -> None:
    """Copy rising values to `target`, but for those taken."""
    for k in range(len(taken)):
        fewer = target if k + 1 == len(taken) else spare[k & 1, : len(held) - 1]
        value = np.int32(taken[k])
        for i in range(len(fewer)):
            this, following = held[i], held[i + 1]
            fewer[i] = this if this < value else following
        held = fewer


@helper
def _replay(
    at: int, history: Array, starts: Array, order: tuple[Array, ...], needs: Array, found: Array
) -> None:
    """Fill `found` with the grid that has the place `at` in the last beam."""
    levels, need = order[0], order[4]
    for d in range(len(levels) - 2, -1, -1):
        move = history[starts[d] + at]
        found[levels[d]], at = move & X_MASK, move >> X_BITS
    copy(need, needs)
    for d in range(len(levels) - 1):
        _fill(d, found[levels[d]], order, needs, found)


@helper
def _allowed(found: Array, avoid: Array) -> bool:
    given, same = 0, 0
    for cell in range(len(found)):
        given, same = given + (avoid[cell] >= 0), same + (avoid[cell] == found[cell])
    return not given or same < given


@kernel
def search(
    order: tuple[Array, ...],
    outlook: tuple[Any, ...],
    values: Array,
    widths: Array,
    noise: Array,
    avoid: Array,
    found: Array,
    flag: Array,
) -> bool:
    """Whether a completion was put in `found`, keeping widths[d] grids after level d.

    `method.py` describes the `Order` and the `Outlook`. `noise`, of length NOISE + len(values), is
    added to the scores. A completion that has all the values in `avoid`, where -1 stands for none,
    is passed over.
    """
    levels, _, lines, slopes, need, sizes, closed = order
    centre, strain, variances, gains, doubts, stiffness, eagerness = outlook
    depth, count, room, width, longest = len(levels) - 1, len(need), 0, 1, 0
    starts = np.zeros(depth + 1, np.int64)
    for d in range(depth):
        starts[d + 1], width, end = starts[d] + widths[d], max(width, widths[d]), levels[d + 1]
        room = max(room, widths[d] * (count - closed[end] + len(values) - end))
    for line in range(count):
        longest = max(longest, sizes[line])
    grids = np.empty((2, room + count + len(values)), np.int32)
    strains, curves = np.empty(width), np.empty((width, 3))
    scores = np.empty(2 * width + len(values) + 1, np.float32)
    moves, history = np.empty(len(scores), np.int64), np.empty(starts[depth], np.int64)
    merits, spare = np.empty(len(values), np.float32), np.empty((2, len(values)), np.int32)
    tilts, blanks, needs = np.zeros(count, np.int64), sizes.copy(), np.zeros(count, np.int64)
    reach, stock = np.zeros((2, longest + 1), np.int64), np.zeros(values[-1] + 1, np.int16)
    copy(need, grids[0, :count])
    copy(values, grids[0, count : count + len(values)])
    strains[0], alive, drawn, choices = strain, 1, 0, spare[0]
    for d in range(depth):
        first, end, old, new = levels[d], levels[d + 1], grids[d & 1], grids[~d & 1]
        shut, expected = closed[first], centre
        for line in range(shut, count):
            expected -= centre * blanks[line] * gains[first, line]
            tilts[line] = 0
        _fill(d, 1, order, tilts, found)
        for cell in range(first, end):
            for j in range(lines.shape[1]):
                if lines[cell, j] >= 0:
                    blanks[lines[cell, j]] -= 1
        own, gain, turns, ahead = needs[shut:], gains[first, shut:], tilts[shut:], blanks[shut:]
        placed, rates, scatter = found[first:end], slopes[first:end], variances[first:end]
        size, stiff, eager = len(own) + len(values) - first, stiffness[d], eagerness[d]

        # Score every move of every grid, and keep the best.
        offered, bar = 0, -np.inf
        for parent in range(alive):
            if flag[0]:
                return False
            grid = old[parent * size : (parent + 1) * size]
            held, likely = grid[len(own) :], expected
            for line in range(len(own)):
                own[line] = grid[line]
                likely += gain[line] * grid[line]
            _fill(d, 0, order, needs, found)
            low, high = _range(own, turns, ahead, held, reach)
            many = _choices(held, low, high, placed, rates, stock, choices) if low <= high else 0
            if not many:
                continue
            q0, q1, q2 = _strain(likely, doubts[first], centre, placed, rates, scatter)
            s0, s1, s2 = _spread(held, placed, rates)
            q0 += strains[parent]
            curves[parent, 0], curves[parent, 1], curves[parent, 2] = q0, q1, q2
            drawn = (drawn + many) % NOISE
            luck = noise[drawn:]
            for i in range(many):
                y = float(choices[i])
                spread = max(s0 + (s1 + s2 * y) * y, 0.0) + 0.25
                tension = stiff * (q0 + (q1 + q2 * y) * y) / spread
                merits[i] = luck[i] - tension - eager * finer_log(spread)
            for i in range(many):
                scores[offered], moves[offered] = merits[i], (parent << X_BITS) + choices[i]
                offered += merits[i] > bar
            if offered > 2 * widths[d]:
                offered, bar = _cut(scores, moves, offered, widths[d])
        alive, bar = _cut(scores, moves, offered, widths[d])

        # Make those moves.
        still = count - closed[end]
        smaller = still + len(values) - end
        for child in range(alive):
            history[starts[d] + child] = moves[child]
            parent, x = moves[child] >> X_BITS, moves[child] & X_MASK
            strains[child] = curves[parent, 0] + (curves[parent, 1] + curves[parent, 2] * x) * x
            grid = old[parent * size : (parent + 1) * size]
            made = new[child * smaller : (child + 1) * smaller]
            copy(grid, own)
            _fill(d, x, order, needs, found)
            copy(needs[count - still :], made[:still])
            _without(grid[len(own) :], placed, spare, made[still:])
    for survivor in range(alive):
        _replay(survivor, history, starts, order, needs, found)
        if _allowed(found, avoid):
            return True
    return False
