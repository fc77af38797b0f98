"""The series of many small cones, by triangulating each. `fans` is the caller.

Each cone is the part of a flat where no cell is negative, or where also none passes a bound.
Without a bound it may have further walls, which adding 1 to every cell does not cross.
The constant square lies in every flat. So a point is (y, z) or (y, z, b): y gives a square whose
first cell is 0, z is added to every cell, and b is the bound.

1. The double description method finds the extreme rays, and which inequalities each makes tight.
2. A face is the union of the pyramids from its first ray over its facets that miss that ray.
   The first rays of all are the apexes, those with y = 0. They are in every simplex and span the
   z and b axes, so they give one factor of the series, which is left to the caller, and what
   remains is a simplex of y alone.
3. A point on a wall goes to the simplex that it enters when moved by (ε, ε², ...), and first
   by the total of the rays if there are further walls, so that it stays inside those. Then each
   point is, in one way, a point of one simplex's half-open parallelepiped plus whole multiples
   of its rays: a term t^k / Π(1 − t^d).
4. With a bound, y → −y swaps the least cell and the greatest and keeps the degree. So only half
   the simplices are visited. The mirror image of one is open on the opposite walls, which turns
   each k into Σd − k. That too is left to the caller.

Nothing overflows: entries stay below LIMIT, sums have fewer than 32 products, and a call adds
fewer than 2^28 weights. Otherwise the kernel gives up on the cone. If it had begun, it goes
through the cone again with the opposite weight and stops at the same place, which leaves nothing.
"""

import math

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import helper, kernel
from frenicle.solver.runtime.native import lowest, popcount

LIMIT = 1 << 28
MAX_DIMENSION = 28
MAX_INEQUALITIES = 63
MAX_RAYS = 1024
MAX_DEGREE = 4096
MAX_WEIGHT = 1 << 33
MAX_KEYS = 1 << 15
MAX_POOL = 1 << 22
UNSEEN = -1
MAX_WORK = 1 << 27
"""What one cone may cost, and so about one call. A lattice point costs 1."""
SIMPLEX = 64
"""What a simplex costs."""


@kernel
def decompose(
    flats: Array,
    bases: Array,
    walls: Array,
    weights: Array,
    lift: int,
    keys: Array,
    pool: Array,
    used: Array,
) -> tuple[int, bool]:
    """Add up the weighted terms of the first few flats. A `lift` of 0 asks for a bound.

    `walls` holds each flat's further inequalities, in its own basis.
    A basis has a row for each cell and then one for the sum. A row of `keys` gets the rising d of
    a denominator, and where in `pool` its numerator's Σd + 1 coefficients start. `used` gets the
    lengths of those two. Returns how many flats were added, and whether the next was given up.
    """
    cells, e = flats.shape[1], bases.shape[2]
    apexes = 1 if lift else 2
    width = e + apexes
    further = walls.shape[1]
    forms = np.zeros((cells * apexes + further, width), dtype=np.int64)
    rays = np.zeros((MAX_RAYS, width), dtype=np.int64)
    tight, degrees = np.zeros(MAX_RAYS, dtype=np.int64), np.zeros(MAX_RAYS, dtype=np.int64)
    spare = np.zeros((3, MAX_RAYS), dtype=np.int64)
    faces = np.zeros((width + 1, MAX_RAYS), dtype=np.int64)
    sizes, pending = np.zeros(width + 1, dtype=np.int64), np.zeros(width + 1, dtype=np.int64)
    chosen, closures = np.zeros(width + 1, dtype=np.int64), np.zeros(64, dtype=np.int64)
    matrix, small = np.zeros((e, 2 * e), dtype=np.int64), np.zeros((5, e), dtype=np.int64)
    table = np.full(2 * MAX_KEYS, -1, dtype=np.int32)
    f, sign, spent = 0, 1, 0
    while f < len(flats):
        crowded = 2 * used[0] > MAX_KEYS or 2 * used[1] > MAX_POOL
        if f > 0 and sign > 0 and (crowded or spent > MAX_WORK // 8):
            break
        blocks = 0
        for i in range(cells):
            if flats[f, i] == i:
                for k in range(e):
                    forms[blocks, k] = bases[f, i, k]
                forms[blocks, e], forms[blocks, width - 1] = 1, lift != 0
                blocks += 1
        sides = blocks * apexes + further
        if sides > MAX_INEQUALITIES or e > MAX_DIMENSION or abs(weights[f]) > MAX_WEIGHT:
            return f, True
        for i in range(blocks * (apexes - 1)):
            for k in range(width):
                forms[blocks + i, k] = 1 if k == e + 1 else -forms[i, k]
        cutting = 0
        for i in range(sides - further, sides):
            forms[i, e] = 0
            for k in range(e):
                forms[i, k] = walls[f, i - blocks, k]
                cutting |= int(forms[i, k] != 0) << i
        count = _extreme_rays(forms, sides, rays, tight, spare)
        for r in range(count):
            cutting &= tight[r]
        if count < 0 or cutting:  # a wall that holds every ray leaves the cone too few dimensions
            return f, True
        for k in range(e):
            small[4, k] = 0
            for r in range(count if further else 0):
                small[4, k] += rays[r, k]
            if abs(small[4, k]) >= LIMIT:
                return f, True
        size = apexes
        for r in range(count):
            degree, moves = rays[r, width - 1] * max(lift, 1), False
            for k in range(e):
                degree += bases[f, cells, k] * rays[r, k]
                moves |= rays[r, k] != 0
            if moves:
                if not 0 < degree <= MAX_DEGREE:
                    return f, True
                degrees[r], at = degree, size
                while at > apexes and degrees[faces[0, at - 1]] > degree:
                    faces[0, at] = faces[0, at - 1]
                    at -= 1
                faces[0, at] = r
                size += 1
        for k in range(apexes):
            faces[0, k] = count + k
        lower = (1 << blocks) - 1
        tight[count], tight[count + 1] = ((1 << sides) - 1) ^ lower, lower
        depth, work, sizes[0], pending[0], wall = 0, 0, size, UNSEEN, 0
        while depth >= 0:
            if pending[depth] == UNSEEN:
                pending[depth] = _facets(faces[depth], sizes[depth], tight, closures)
                if 0 < depth < apexes:
                    pending[depth] &= -1 << blocks + wall
            if pending[depth] == 0:
                depth -= 1
                continue
            wall = lowest(pending[depth])
            pending[depth] &= pending[depth] - 1
            chosen[depth], size = faces[depth, 0], 0
            for k in range(sizes[depth]):
                faces[depth + 1, size] = faces[depth, k]
                size += tight[faces[depth, k]] >> wall & 1
            if depth + 1 < apexes or size > width - depth - 1:
                depth += 1
                sizes[depth], pending[depth] = size, UNSEEN
                continue
            for k in range(size):
                chosen[depth + 1 + k] = faces[depth + 1, k]
            for i in range(e):
                small[0, i] = degrees[chosen[apexes + i]]
                for k in range(e):
                    matrix[i, k], matrix[i, e + k] = rays[chosen[apexes + i], k], i == k
            volume = _invert(matrix)
            work += volume + SIMPLEX
            if volume == 0 or work > MAX_WORK:
                break
            start = _numerator(small, table, keys, pool, used)
            if start < 0:
                break
            _parallelepiped(matrix, volume, small, sign * weights[f], pool, start)
        if depth < 0:
            f, spent = f + 1, spent + work
        elif sign > 0:
            sign = -1
        else:
            return f, True
    return f, False


@helper
def _extreme_rays(forms: Array, inequalities: int, rays: Array, tight: Array, spare: Array) -> int:
    """The number of rays, or −1. The first rows are lines until inequalities have cut them all."""
    width = forms.shape[1]
    lines = count = width
    for r in range(width):
        for k in range(width):
            rays[r, k] = r == k
    for j in range(inequalities):
        pivot, above, below = -1, 0, 0
        for r in range(count):
            value = 0
            for k in range(width):
                value += forms[j, k] * rays[r, k]
            if abs(value) >= LIMIT:
                return -1
            spare[0, r] = value
            spare[1, above], spare[2, below] = r, r
            above += value > 0
            below += value < 0
            if r < lines and value != 0 and (pivot < 0 or abs(value) < abs(spare[0, pivot])):
                pivot = r
        if pivot >= 0:
            lines -= 1
            value, spare[0, pivot] = spare[0, pivot], spare[0, lines]
            for k in range(width):
                entry, rays[pivot, k] = rays[pivot, k], rays[lines, k]
                rays[lines, k] = entry if value > 0 else -entry
            for r in range(count):
                tight[r] |= 1 << j
                moved = r != lines and spare[0, r] != 0
                if moved and not _combine(rays, r, abs(value), r, -spare[0, r], lines):
                    return -1
            tight[lines] = (1 << j) - 1
            continue
        end = count
        for a in range(above):
            p = spare[1, a]
            for b in range(below):
                q = spare[2, b]
                shared = tight[p] & tight[q]
                if popcount(shared) < width - lines - 2:
                    continue
                holders = 0
                for r in range(lines, count):
                    holders += tight[r] & shared == shared
                if holders == 2:
                    if end + 2 >= MAX_RAYS:
                        return -1
                    if not _combine(rays, end, spare[0, p], q, -spare[0, q], p):
                        return -1
                    tight[end], spare[0, end] = shared, 0
                    end += 1
        count = lines
        for r in range(lines, end):
            if spare[0, r] >= 0:
                tight[count] = tight[r] | (spare[0, r] == 0) << j
                for k in range(width):
                    rays[count, k] = rays[r, k]
                count += 1
    return int(count)


@helper
def _combine(rays: Array, out: int, a: int, first: int, b: int, second: int) -> bool:
    """Write a × first + b × second in lowest terms, and say whether it is small enough."""
    common = largest = 0
    for k in range(rays.shape[1]):
        rays[out, k] = entry = a * rays[first, k] + b * rays[second, k]
        largest |= abs(entry)
        if common != 1:
            common = math.gcd(common, entry)
    if common > 1:
        for k in range(rays.shape[1]):
            rays[out, k] //= common
    return bool(largest < LIMIT)


@helper
def _facets(face: Array, size: int, tight: Array, closures: Array) -> int:
    """One inequality for each facet of a face that misses its first ray.

    The closure of an inequality is all those that are tight wherever it is, within the face.
    It gives a facet if no other's closure is smaller.
    """
    everywhere, somewhere = -1, 0
    for k in range(size):
        everywhere &= tight[face[k]]
        somewhere |= tight[face[k]]
    todo = somewhere & ~everywhere
    while todo:
        j, closure = lowest(todo), ~everywhere
        todo &= todo - 1
        for k in range(size):
            mask = tight[face[k]]
            closure &= mask | (mask >> j & 1) - 1
        closures[j] = closure
    facets, todo = 0, somewhere & ~tight[face[0]]
    while todo:
        j = lowest(todo)
        todo &= todo - 1
        others = closures[j]
        while others and closures[lowest(others)] == closures[j]:
            others &= others - 1
        if others == 0:
            facets |= 1 << lowest(closures[j])
    return int(facets)


@helper
def _invert(matrix: Array) -> int:
    """Turn [M | I] into [H | v M⁻¹], with H a triangular basis of the lattice of M's rows.

    Returns v = |det M|, or 0 if the numbers grow too large.
    """
    e, volume, largest = len(matrix), 1, 0
    for c in range(e):
        for r in range(c + 1, e):
            while matrix[r, c] != 0:
                times = matrix[c, c] // matrix[r, c]
                for k in range(c, 2 * e):
                    entry = matrix[c, k] - times * matrix[r, k]
                    matrix[c, k], matrix[r, k] = matrix[r, k], entry
                    largest |= abs(entry)
                if largest >= LIMIT:
                    return 0
        if matrix[c, c] < 0:
            for k in range(c, 2 * e):
                matrix[c, k] = -matrix[c, k]
        volume *= matrix[c, c]
        if volume >= LIMIT:
            return 0
    for r in range(e - 1, -1, -1):
        for k in range(e, 2 * e):
            entry = volume * matrix[r, k]
            for c in range(r + 1, e):
                entry -= matrix[r, c] * matrix[c, k]
            matrix[r, k] = entry if matrix[r, r] == 1 else entry // matrix[r, r]
            if abs(matrix[r, k]) >= LIMIT:
                return 0
    return volume


@helper
def _numerator(small: Array, table: Array, keys: Array, pool: Array, used: Array) -> int:
    """Where the numerator over the degrees small[0] starts, or −1 if there is no room for it."""
    e, code, length = small.shape[1], 0, 1
    for i in range(e):
        code = (code + small[0, i]) * 0x2545F4914F6CDD1D
        length += small[0, i]
    slot = code >> 32 & len(table) - 1
    while table[slot] >= 0:
        i = 0
        while i < e and keys[table[slot], i] == small[0, i]:
            i += 1
        if i == e:
            return int(keys[table[slot], e])
        slot = slot + 1 & len(table) - 1
    if used[0] == MAX_KEYS or used[1] + length > MAX_POOL:
        return -1
    table[slot] = used[0]
    for i in range(e):
        keys[used[0], i] = small[0, i]
    keys[used[0], e] = used[1]
    for k in range(used[1], used[1] + length):
        pool[k] = 0
    used[0] += 1
    used[1] += length
    return int(used[1] - length)


@helper
def _parallelepiped(
    matrix: Array, volume: int, small: Array, weight: int, pool: Array, at: int
) -> None:
    """Add a weight at the degree of each point of the half-open parallelepiped.

    The points with 0 ≤ y_r < H_rr are one of each coset of the rays' lattice. An odometer runs
    through them, the last wheel fastest. A wheel need not be turned back, as a whole turn is a
    step of the faster ones. small[1] holds a point's multiples of the rays, in units of
    1 / volume, less 1 where the wall is open. small[4] is the first direction of step 3.
    """
    e = len(matrix)
    for i in range(e):
        side = r = 0
        for k in range(e):
            side += small[4, k] * matrix[k, e + i]
        while side == 0:
            side, r = matrix[r, e + i], r + 1
        is_open = side < 0
        small[1, i] = volume - 1 if is_open else 0
        at += small[0, i] if is_open else 0
    for r in range(e):
        small[2, r] = small[3, r] = 0
        if matrix[r, r] > 1:
            for i in range(e):
                matrix[r, e + i] %= volume
                small[3, r] += matrix[r, e + i] * small[0, i]
            small[3, r] //= volume
    pool[at] += weight
    for _ in range(volume - 1):
        r = e - 1
        while small[2, r] == matrix[r, r] - 1:
            small[2, r] = 0
            r -= 1
        small[2, r] += 1
        at += small[3, r]
        for i in range(e):
            share = small[1, i] + matrix[r, e + i]
            over = (volume - 1 - share) >> 63
            small[1, i] = share - (volume & over)
            at -= small[0, i] & over
        pool[at] += weight
