"""A figure that is no grid: cells in rows of any lengths, each with its place in a picture."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from frenicle.models.figures.figure import Figure, Shape
from frenicle.models.numbers import Array

MAX_FIGURE_CELLS = 10_000


@dataclass(frozen=True, kw_only=True)
class Sketch:
    """Where a figure's cells and lines go, in a picture and in text."""

    points: tuple[complex, ...]
    """Each cell's centre, and then any other points. The imaginary axis points down."""
    columns: tuple[float, ...]
    """How far along its line each cell stands in text, where neighbours are 1 apart or more."""
    strokes: tuple[tuple[int, ...], ...] = ()
    """For each line that is drawn, the points that it runs through."""
    dashed: int = 0
    """How many of the last lines are drawn in dashes."""
    tile: Literal["disc", "hexagon", "triangle"] = "disc"
    paragraph: int = 0
    """In text, an empty line follows every so many rows."""


@dataclass(frozen=True)
class Drawing(Figure):
    """A figure that is no grid. Its values are held as one row, in reading order."""

    is_grid = False
    shape: Shape
    _: KW_ONLY
    rows: tuple[int, ...]
    generators: tuple[tuple[int, ...], ...]
    """Permutations whose products are its rotations and reflections."""
    sketch: Sketch = field(compare=False)
    family: str | None = None
    size: int | None = None
    step: int | None = None
    names: tuple[str, ...] = ()
    places: tuple[str, ...] = field(default=(), compare=False)

    def __str__(self) -> str:
        if self.size is not None:
            return str(self.size)
        return "of 1 cell" if self.cells == 1 else f"of {self.cells} cells"

    @property
    def noun(self) -> str:
        return f"{self.family or 'figure'} {self}"

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(self.rows)]

    @cached_property
    def cells_by_name(self) -> dict[str, int]:
        return {name: cell for cell, name in enumerate(self.names)}

    def position(self, cell: int) -> tuple[int, int]:
        row = bisect_right(self._starts, cell)
        return row, int(cell) - self._starts[row - 1] + 1

    def cell(self, row: int, column: int) -> int | None:
        inside = 0 < row <= len(self.rows) and 0 < column <= self.rows[row - 1]
        return self._starts[row - 1] + column - 1 if inside else None

    def place(self, cell: int) -> str:
        return self.places[cell] if self.places else "row {}, cell {}".format(*self.position(cell))

    def images(self, values: Array) -> dict[str, Array]:
        moved = {f"symmetry {k}": values[..., move] for k, move in enumerate(self.generators, 1)}
        return {"unchanged": values} | moved


def spread(rows: Sequence[Sequence[float]]) -> tuple[float, ...]:
    """Move and scale places along rows, so that the first is 0 and the nearest two are 1 apart."""
    left = min(min(row) for row in rows)
    gap = min((b - a for row in rows for a, b in pairwise(row)), default=1)
    return tuple(round((x - left) / gap, 6) for row in rows for x in row)


def straight(
    points: Sequence[complex], groups: Sequence[Sequence[int]]
) -> Iterator[tuple[int, ...]]:
    """Yield the groups that lie on a line with no other cell, each in order from end to end."""
    at = np.array(points)
    for group in groups:
        ends = sorted(group, key=lambda cell: (points[cell].imag, points[cell].real))
        along = (at - at[ends[0]]) / (at[ends[-1]] - at[ends[0]])
        on = (np.abs(along.imag) < 0.03) & (np.abs(along.real - 0.5) < 0.501)
        if np.flatnonzero(on).tolist() == sorted(group):
            yield tuple(ends)
