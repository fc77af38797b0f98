"""The rectangle of cells, with its rotations and reflections."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from frenicle.models.figures.figure import Figure, PrintedTotal, Shape
from frenicle.models.numbers import Array

TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "unchanged": lambda g: g,
    "mirrored left to right": lambda g: g[..., ::-1],
    "mirrored top to bottom": lambda g: g[..., ::-1, :],
    "turned half round": lambda g: g[..., ::-1, ::-1],
    "transposed": lambda g: g.swapaxes(-1, -2),
    "turned a quarter clockwise": lambda g: g.swapaxes(-1, -2)[..., ::-1],
    "turned a quarter anticlockwise": lambda g: g.swapaxes(-1, -2)[..., ::-1, :],
    "mirrored in the anti-diagonal": lambda g: g.swapaxes(-1, -2)[..., ::-1, ::-1],
}
"""The first four keep a rectangle's shape."""


def images(grids: Array) -> dict[str, Array]:
    """Return views of a grid, or a stack of grids, under each transform that keeps the shape."""
    count = 8 if grids.shape[-1] == grids.shape[-2] else 4
    return {name: move(grids) for name, move in list(TRANSFORMS.items())[:count]}


@dataclass(frozen=True)
class Rectangle(Figure):
    """A grid. Its values are held just as they stand."""

    is_grid = True
    shape: Shape
    printed: tuple[PrintedTotal, ...] = field(default=(), compare=False, repr=False)

    @cached_property
    def rows(self) -> tuple[int, ...]:  # type: ignore[override]
        return (self.shape[1],) * self.shape[0]

    @property
    def order(self) -> int | None:
        return self.shape[0] if self.shape[0] == self.shape[1] else None

    def __str__(self) -> str:
        return "{}×{}".format(*self.shape)

    @property
    def noun(self) -> str:
        return f"{self} grid"

    def position(self, cell: int) -> tuple[int, int]:
        row, column = divmod(int(cell), self.shape[1])
        return row + 1, column + 1

    def cell(self, row: int, column: int) -> int | None:
        inside = 0 < row <= self.shape[0] and 0 < column <= self.shape[1]
        return (row - 1) * self.shape[1] + column - 1 if inside else None

    def images(self, values: Array) -> dict[str, Array]:
        return images(values)

    def all_images(self, stack: Array) -> Iterable[Array]:
        return images(stack).values()

    def nested(self, values: Array) -> list[list[Any]]:
        rows: list[list[Any]] = values.tolist()
        return rows
