"""A filled grid, as the public functions return it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import total_ordering
from typing import TYPE_CHECKING, Any

import numpy as np

from frenicle.formats.write.styles import grid_text
from frenicle.models.checking.arithmetic import reported_sum
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.grid import Grid
from frenicle.models.notation import Notation
from frenicle.models.numbers import Array, Number
from frenicle.models.problem import Problem
from frenicle.reports.notebook_figures import figure_html

if TYPE_CHECKING:
    from frenicle.reports.output import Output


@total_ordering
@dataclass(frozen=True, eq=False, repr=False)
class Square:
    """A filled grid. It indexes and compares like nested lists, and `numpy.asarray` takes it.

    Any other figure is its rows too, which may differ in length. As an array it is one row.
    """

    _numbers: Array
    sum: Number | None = None
    method: str | None = None
    """The construction that built it, if one did."""
    _figure: Figure | None = None
    """None stands for the rectangle of the numbers' own shape."""
    _notation: Notation = Notation.FRACTIONS
    _sum_noun: str = "sum"

    def __post_init__(self) -> None:
        self._numbers.flags.writeable = False

    @property
    def shape(self) -> tuple[int, int]:
        return self._numbers.shape[0], self._numbers.shape[1]

    @property
    def _layout(self) -> Figure:
        return self._figure or Rectangle(self.shape)

    @property
    def grid(self) -> list[list[Number]]:
        """The rows, as new lists."""
        return self.tolist()

    def tolist(self) -> list[list[Number]]:
        return self._layout.nested(self._numbers)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._numbers, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self._layout.rows)

    def __iter__(self) -> Iterator[list[Number]]:
        return (r.tolist() for r in self._numbers) if self._layout.is_grid else iter(self.tolist())

    def __getitem__(self, index: Any) -> Any:
        if not self._layout.is_grid:
            rows = self.tolist()
            return rows[index[0]][index[1]] if isinstance(index, tuple) else rows[index]
        found = self._numbers[index]
        return found.tolist() if isinstance(found, np.ndarray | np.generic) else found

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Square):
            mine, theirs = self._layout, other._layout
            return mine.rows == theirs.rows and np.array_equal(self._numbers, other._numbers)
        if isinstance(other, np.ndarray):
            return np.array_equal(self._numbers, other)
        if isinstance(other, list | tuple):
            return self.tolist() == [list(r) if isinstance(r, tuple) else r for r in other]
        return NotImplemented

    def __lt__(self, other: object) -> bool:
        """Squares sort as their rows do, which for canonical forms is Frénicle's order."""
        if isinstance(other, Square):
            return self.tolist() < other.tolist()
        return self.tolist() < other if isinstance(other, list) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._numbers.ravel().tolist()))

    def __str__(self) -> str:
        return grid_text(grid_of(self))

    def _repr_html_(self) -> str:
        notes = [self.method, _stated_sum(self)]
        return figure_html(grid_of(self), ", ".join(filter(None, notes)))

    def __repr__(self) -> str:
        if self._numbers.size > 1024:
            return f"<Square {self.shape[0]}×{self.shape[1]}, sum {self.sum}>"
        return f"Square({self.tolist()})"


def grid_of(square: Square) -> Grid:
    return Grid.filled(square._numbers, square._figure, square._notation)


def square_in(
    problem: Problem, numbers: Array, total: Number | None, method: str | None = None
) -> Square:
    """Make a square in a problem's figure, which is written as that problem's squares are."""
    return Square(numbers, total, method, problem.figure, problem.notation, problem.sum_noun)


def solution(problem: Problem, numbers: Array) -> Square:
    return square_in(problem, numbers, reported_sum(problem, numbers))


def _stated_sum(square: Square) -> str:
    if square.sum is None:
        return ""
    return f"{square._sum_noun} {square._notation.spelt(square.sum)}"


def show_construction(square: Square, out: "Output", draw: str | None) -> None:
    grid = grid_of(square)
    title = "{}, {}×{}".format(square.method, *square.shape)
    if square.sum is not None and draw != "stages":
        title += f", {_stated_sum(square)}"
    data = {"grid": grid, "method": square.method, "sum": square.sum}
    out.grid(grid, data=data, title=title, draw=draw, method=square.method)


class ClueRows(list[list[Number | None]]):
    """A grid as nested lists, which remember its figure and notation so that it can be written."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid.tolist())
        self.figure, self.notation = grid.figure, grid.notation
