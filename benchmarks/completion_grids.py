"""Random magic squares, and grids cut from them, made without frenicle's own searches.

A square starts as a random arrangement and is put right one line at a time, by one or two exchanges
with lines that come later. So it has none of the structure that a construction or a search could
recognise. The two pandiagonal squares are the exception, since that method cannot make them.
"""

from functools import cache

import numpy as np

PANDIAGONAL = {
    7: [
        [6, 45, 11, 38, 14, 15, 46],
        [44, 5, 10, 43, 22, 27, 24],
        [35, 31, 33, 25, 30, 20, 1],
        [29, 32, 16, 7, 48, 9, 34],
        [21, 13, 39, 2, 41, 40, 19],
        [37, 23, 49, 18, 8, 36, 4],
        [3, 26, 17, 42, 12, 28, 47],
    ],
    8: [
        [6, 33, 31, 61, 10, 41, 29, 49],
        [18, 23, 53, 22, 25, 40, 16, 63],
        [55, 20, 27, 48, 11, 13, 30, 56],
        [4, 39, 45, 64, 19, 46, 35, 8],
        [54, 5, 7, 15, 50, 58, 47, 24],
        [51, 60, 62, 1, 34, 12, 3, 37],
        [28, 42, 26, 17, 52, 36, 57, 2],
        [44, 38, 9, 32, 59, 14, 43, 21],
    ],
}
"""Found by the tabu search from a random start. Unlike a construction, neither has its complements
in a pattern, or base-n digits that are magic by themselves."""


def _fix(flat, line, partners, target, rng):
    """Give the cells `line` the total `target`. `partners(at)` picks a cell to trade with each."""
    for _ in range(1000):
        error = target - flat[line].sum()
        if not error:
            return True
        at = rng.integers(len(line), size=max(1000, 4 * len(line)))
        mine, theirs = line[at], partners(at)
        gain = flat[theirs] - flat[mine]
        if abs(error) > len(flat):
            k = np.abs(error - gain)[:100].argmin()
            flat[[mine[k], theirs[k]]] = flat[[theirs[k], mine[k]]]
            continue
        _, firsts, seconds = np.intersect1d(gain, error - gain, return_indices=True)
        apart = (mine[firsts] != mine[seconds]) & (theirs[firsts] != theirs[seconds])
        if apart.any():
            pick = rng.choice(np.flatnonzero(apart))
            chosen = [firsts[pick], seconds[pick]]
        else:
            chosen = [np.abs(error - gain)[: len(line)].argmin(), 0][: 1 + (rng.random() < 0.3)]
        for k in chosen:
            flat[[mine[k], theirs[k]]] = flat[[theirs[k], mine[k]]]
    return False


def _try(n, rng):
    flat, target = rng.permutation(n * n) + 1, n * (n * n + 1) // 2
    cells = np.arange(n * n).reshape(n, n)
    diagonals = [cells.diagonal(), cells[:, ::-1].diagonal()]
    loose = ~np.isin(cells, diagonals)
    for diagonal in diagonals:
        own = diagonal[2 * diagonal != n * n - 1]
        rest, others = target - flat[np.setdiff1d(diagonal, own)].sum(), cells[loose]
        if not _fix(flat, own, lambda at, others=others: rng.choice(others, len(at)), rest, rng):
            return None
    for along_rows in (True, False):
        lines, free = (cells, loose) if along_rows else (cells.T, loose.T)
        order = rng.permutation(n)
        for done, index in enumerate(order[:-1], 1):
            places, later = np.flatnonzero(free[index]), order[done:]

            def partners(at, own=lines[index], places=places, later=later, rows=along_rows):
                across = rng.integers(n, size=len(at)) if rows else places[at]
                line = rng.choice(later, len(at))
                picked = cells[line, across] if rows else cells[across, line]
                return np.where(loose.flat[picked], picked, own[places[at]])

            rest = target - flat[lines[index][~free[index]]].sum()
            if not _fix(flat, lines[index][places], partners, rest, rng):
                return None
    return flat.reshape(n, n)


@cache
def random_square(n, seed):
    """Make a random magic square of 1..n², for n of 7 or more."""
    rng = np.random.default_rng([n, seed])
    while (square := _try(n, rng)) is None:
        pass
    sums = {*square.sum(0), *square.sum(1), square.trace(), square[::-1].trace()}
    assert len(sums) == 1 and len(np.unique(square)) == n * n
    return square


def planted(n, share, seed):
    """Mask all but `share` of the cells of a random square."""
    given = np.random.default_rng([n, seed, 1]).permutation(n * n) < round(share * n * n)
    return np.ma.array(random_square(n, seed), mask=~given.reshape(n, n))


def planted_pandiagonal(n, count, seed):
    """Keep a few cells of a pandiagonal square, shifted round the torus."""
    rng = np.random.default_rng([n, count, seed, 3])
    square = np.roll(PANDIAGONAL[n], rng.integers(n, size=2), (0, 1))
    return np.ma.array(square, mask=rng.permutation(n * n).reshape(n, n) >= count)


def scattered(n, count, seed):
    """Put a few different numbers of 1..n² in random cells. They are cut from no square."""
    rng = np.random.default_rng([n, count, seed, 2])
    numbers, places = (rng.permutation(n * n).reshape(n, n) for _ in range(2))
    return np.ma.array(numbers + 1, mask=places >= count)


SIDE_RULES = ["None", "Redundant", "Inequality", "Tight", "Weighted", "Product", "Several"]


def side_rules(kind, square, clues, seed):
    """Write rules of one of the `SIDE_RULES` about random blanks, such that `square` keeps them."""
    n = len(square)
    blanks = np.arange(n * n) if clues is None else np.flatnonzero(clues.mask)
    cells = np.random.default_rng([n, seed, 4]).choice(blanks, 6, replace=False)
    cells = cells[square.flat[cells].argsort()]
    a, b, c, d, e, f = (f"r{cell // n + 1}c{cell % n + 1}" for cell in cells)
    u, v, w, x, y, z = square.flat[cells].tolist()
    parity = "odd" if y % 2 else "even"
    return {
        "None": [],
        "Redundant": ["r1c1 != r1c2"],
        "Inequality": [f"{a} < {b}"],
        "Tight": [f"{f} - {a} >= {z - u}"],
        "Weighted": [f"{a} + 2*{b} - 3*{c} = {u + 2 * v - 3 * w}"],
        "Product": [f"{c} * {d} = {w * x}"],
        "Several": [f"{a} < {b}", f"{b} < {c}", f"{d} in [{x}, {y}, {z}]", f"{parity}({e})"],
    }[kind]
