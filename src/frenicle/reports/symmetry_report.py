"""A problem's group of symmetries as text and JSON, with each generator in words."""

from dataclasses import asdict, dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from frenicle.formats.write.figure_text import as_text
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.rectangle import images
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem

if TYPE_CHECKING:
    from frenicle.reports.output import Output

MAX_DRAWN_CELLS = 200
"""A larger figure's pictures could run to a gigabyte, and its cycles say as much."""


@dataclass(frozen=True)
class Generator:
    """A permutation of cells: what becomes of the grid 1, 2, 3... in reading order."""

    grid: tuple[tuple[int, ...], ...]
    description: str


@dataclass(frozen=True)
class Group:
    """The permutations of cells that keep a problem's rules and clues."""

    order: int
    generators: tuple[Generator, ...]
    complement: bool
    """Whether replacing each value v by least + greatest − v is known to keep them too."""


def generator_of(move: Array, problem: Problem) -> Generator:
    """Describe a flat permutation of a problem's cells."""
    grid = problem.filled(move.reshape(problem.shape) + 1)
    words = _described(grid.numbers - 1) if problem.is_grid else _cycles(move, problem.figure)
    return Generator(tuple(tuple(map(int, filter(None, row))) for row in grid.tolist()), words)


def show_group(found: Group, problem: Problem, out: "Output") -> None:
    doubt = "is not known to keep" if problem.statements else "breaks"
    lines = [
        str(problem),
        f"The group of cell permutations has order {found.order:,}.",
        f"Complementing the values {'keeps' if found.complement else doubt} the problem.",
    ]
    drawn = problem.is_grid or problem.cells <= MAX_DRAWN_CELLS
    if found.generators and drawn:
        lines.append("Each generator is shown on the grid 1, 2, 3...; a dot is a cell that stays.")
    for generator in found.generators:
        if drawn:
            lines += ["", f"{generator.description}:", *_picture(generator, problem)]
        else:
            lines.append(generator.description)
    out.report(text="\n".join(lines), data=asdict(found))


def _picture(generator: Generator, problem: Problem) -> list[str]:
    homes = enumerate(chain(*generator.grid), 1)
    width = len(str(problem.cells))
    words = [("." if cell == home else str(cell)).rjust(width) for home, cell in homes]
    return [as_text(problem.figure, words)]


def _described(move: Array) -> str:
    """Say what a move does to a grid. Each place in `move` has the cell that it takes, from 0."""
    cells = np.arange(move.size).reshape(move.shape)
    for name, image in images(cells).items():
        if np.array_equal(image, move):
            return name
    starts = {"": cells}
    if cells.shape == cells.T.shape:
        starts["transposed, then "] = cells.T
    for opening, start in starts.items():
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


def _cycles(move: Array, figure: Figure) -> str:
    """Write a flat permutation as a problem file does."""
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
