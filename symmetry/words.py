"""Saying in words what a permutation of cells does."""

import numpy as np

from frenicle.models.figures.figure import Figure
from frenicle.models.figures.rectangle import images
from frenicle.models.numbers import Array


def describe(move: Array) -> str:
    """`move` is a grid that says which cell, in reading order from 0, each place takes."""
    cells = np.arange(move.size).reshape(move.shape)
    for name, image in images(cells).items():
        if np.array_equal(image, move):
            return name
    starts = {"": cells, "transposed, then ": cells.T}
    for opening, start in list(starts.items())[: 1 + (cells.shape == cells.T.shape)]:
        rows, columns = np.divmod(np.argsort(start, axis=None)[move], move.shape[1])
        if (rows == rows[:, :1]).all() and (columns == columns[0]).all():
            parts = _lines("rows", rows[:, 0]), _lines("columns", columns[0])
            return opening + ", and ".join(filter(None, parts))
    moved = np.flatnonzero(move != cells)
    if (move.flat[move.flat[moved]] != moved).any() or len(moved) > 8:
        return f"{len(moved)} cells moved"
    names = [f"({row + 1},{column + 1})" for row, column in np.ndindex(move.shape)]
    pairs = [
        f"{names[cell]} with {names[move.flat[cell]]}" for cell in moved if cell < move.flat[cell]
    ]
    return "cells exchanged: " + ", ".join(pairs)


def cycles(move: Array, figure: Figure) -> str:
    """A flat permutation as a problem file writes it."""
    goes_to, seen, found = move.argsort().tolist(), set[int](), []
    for cell in np.flatnonzero(move != np.arange(len(move))).tolist():
        cycle = []
        while cell not in seen:
            seen.add(cell)
            cycle.append(figure.symbol(cell))
            cell = goes_to[cell]
        if cycle:
            found.append(f"({' '.join(cycle)})")
    return "".join(found)


def _lines(kind: str, order: Array) -> str:
    moved = np.flatnonzero(order != np.arange(len(order))) + 1
    if len(moved) == 2:
        return f"{kind} {moved[0]} and {moved[1]} exchanged"
    return f"{kind} in the order {' '.join(map(str, order + 1))}" if len(moved) else ""
