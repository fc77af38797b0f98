"""Taking a grid from a caller."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from os import PathLike
from typing import Any

import numpy as np

from frenicle.formats.read import Expected, Source, letters
from frenicle.formats.read.cell_texts import cell, is_word
from frenicle.formats.read.figure_rows import Sought, figures_in, from_lists
from frenicle.formats.read.text_table import TextTable
from frenicle.models.checking.arithmetic import obey
from frenicle.models.errors import InputError, quoted
from frenicle.models.grid import Grid, GridLike, listed
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem, copies
from frenicle.reports.square import Square, grid_of


def as_source(given: "GridLike | Source") -> Source | None:
    """Return the text or the file that a caller has given, or None if it is neither."""
    if isinstance(given, str):
        return Source.of_text(_as_text(given))
    if isinstance(given, PathLike):
        return Source.of_file(given)
    return given if isinstance(given, Source) else None


def as_grid(grid: GridLike, expected: Expected = None, lettered: bool = False) -> Grid:
    if source := as_source(grid):
        return source.grid(expected, lettered)
    if isinstance(grid, Square | Grid):
        return grid_of(grid) if isinstance(grid, Square) else grid
    if isinstance(expected, Sought):
        found, *others = figures_in([_table(grid)], expected, lettered)
        if others:
            raise InputError(f"these rows hold {len(others) + 1:,} figures, and one is wanted")
        return found
    rows = grid if lettered and isinstance(grid, list | tuple) and all(map(_is_row, grid)) else ()
    if any(isinstance(value, str) and is_word(cell(value)) for row in rows for value in row):
        return letters.grid_of(_table(grid).rows)
    return Grid.from_rows(grid)


def _table(rows: GridLike) -> TextTable:
    return from_lists(listed(row, f"row {r}") for r, row in enumerate(listed(rows, "a figure"), 1))


def _as_text(text: str) -> str:
    if re.fullmatch(r"[^\n]{1,200}\.[A-Za-z]{2,4}", text):
        raise InputError(f"{quoted(text)} looks like a file's name: use frenicle.read to open it")
    return text


def filled(grid: Grid, name: str = "the square") -> Grid:
    if not grid.full:
        where = grid.figure.place(int(grid.given.argmin()))
        raise InputError(f"{name} has a blank at {where}. To fill blanks, use complete")
    return grid


def each_grid(grids: GridLike | Iterable[GridLike], expected: Expected = None) -> Iterator[Grid]:
    """Yield the grids in what may be one grid or several, reading them as they are needed."""
    if source := as_source(grids):
        return iter(source.grids(expected))
    single = isinstance(grids, Square | Grid) or getattr(grids, "ndim", 3) != 3
    if single or not isinstance(grids, Iterable):
        return iter([as_grid(grids, expected)])
    rest = iter(grids)
    first = list(islice(rest, 1))
    if first and _is_row(first[0]):
        return iter([as_grid([*first, *rest], expected)])
    return (as_grid(grid, expected) for grid in chain(first, rest))


def _is_row(thing: Any) -> bool:
    if isinstance(thing, list | tuple | range):
        return not thing or isinstance(thing[0], str) or not isinstance(thing[0], Iterable)
    return getattr(thing, "ndim", 2) == 1


def stacked(grids: Iterable[Grid]) -> list[tuple[Grid, list[int], Array]]:
    """Filled grids in one stack for each figure, with the first of them and all their indexes."""
    alike: dict[object, tuple[Grid, dict[int, Array]]] = {}
    for index, grid in enumerate(grids):
        _, found = alike.setdefault(grid.figure, (grid, {}))
        found[index] = filled(grid, f"square {index + 1}").numbers
    return [(one, list(found), np.array(list(found.values()))) for one, found in alike.values()]


def blanked(grid: Grid, problem: Problem) -> Grid:
    """In a grid of clues that has no blank, blank out the number that plainly stands for one.

    That is 0, if it is not among the values. Or it is -1, if that is the only negative number, is
    there more often than it may be, and leaves a rule broken.
    """
    if not grid.full or grid.shape != problem.shape:
        return grid
    zeros, negative = grid.numbers == 0, grid.numbers < 0
    zero_allowed, minus_ones = copies(problem.values, np.array([0, -1]))
    repeated = negative.sum() > max(1, minus_ones) and not (minus_ones and problem.repeats)
    marking = repeated and (grid.numbers[negative] == -1).all()
    if marking and not obey(problem.constraints, grid.numbers[None])[0]:
        return grid.keeping(~negative)
    return grid.keeping(~zeros) if zeros.any() and not zero_allowed else grid
