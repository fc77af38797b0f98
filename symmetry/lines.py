"""Groups that move whole rows and columns, for engines that know their own symmetry."""

from collections.abc import Sequence

import numpy as np

from frenicle.models.grid import Shape
from frenicle.models.numbers import Array
from frenicle.symmetry.group import Chain

Swaps = Sequence[tuple[int, int]]


def _move(shape: Shape, rows: Swaps = (), columns: Swaps = ()) -> Array:
    cells = np.arange(shape[0] * shape[1]).reshape(shape)
    for view, swaps in ((cells, rows), (cells.T, columns)):
        for a, b in swaps:
            view[[a, b]] = view[[b, a]]
    return cells.ravel()


def _chain(shape: Shape, levels: list[list[Array]]) -> Chain:
    """The levels, each with the identity added, and then transposition on a square."""
    same = _move(shape)
    if shape[0] == shape[1]:
        levels = [*levels, [same.reshape(shape).T.ravel()]]
    return Chain(len(same), [np.array([same, *level]) for level in levels if level])


def _shuffles(shape: Shape, step: int) -> list[list[Array]]:
    """Every order of the rows that are a multiple of `step` apart, and of the columns."""
    height, width = shape
    return [
        *([_move(shape, [(i, k)]) for k in range(i + step, height, step)] for i in range(height)),
        *([_move(shape, (), [(j, k)]) for k in range(j + step, width, step)] for j in range(width)),
    ]


def semimagic_group(n: int) -> Chain:
    return _chain((n, n), _shuffles((n, n), 1))


def magic_group(n: int) -> Chain:
    """Move rows and columns alike, keeping opposite ones opposite; mirror; transpose."""
    shape, last = (n, n), n - 1
    levels = []
    for i in range(n // 2):
        moves = [[(i, k), (last - i, last - k)] for k in range(i + 1, n // 2)]
        levels.append([_move(shape, swaps, swaps) for swaps in moves])
    levels += [[_move(shape, [(i, last - i)], [(i, last - i)])] for i in range(n // 2)]
    return _chain(shape, [*levels, [_move(shape, [(i, last - i) for i in range(n // 2)])]])


def blocks_group(shape: Shape) -> Chain:
    """Reorder lines of one parity; exchange the parities along an even side; transpose."""
    pairs = [[(k, k + 1) for k in range(0, side, 2)] if side % 2 == 0 else [] for side in shape]
    exchanges = [
        [_move(shape, pairs[0])] if pairs[0] else [],
        [_move(shape, (), pairs[1])] if pairs[1] else [],
    ]
    return _chain(shape, _shuffles(shape, 2) + exchanges)
