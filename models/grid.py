"""The exact numbers in a grid or another figure, some of which may be blank."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from frenicle.models.errors import InputError, quoted
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.figure import Shape as Shape
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.notation import Notation
from frenicle.models.numbers import SAFE, Array, Number, compact, exact, item, whole

GridLike: TypeAlias = Any
"""Nested lists, an array, a square, text, or a `pathlib.Path` to read."""
Size: TypeAlias = int | str | tuple[int, int]

MAX_SIDE = 10_000


def as_shape(size: Size, what: str = "size") -> Shape:
    """Read rows and columns from `5`, `"5"`, `"4x6"` or `(4, 6)`."""
    sides: list[Any]
    if isinstance(size, str):
        if not re.fullmatch(r"\s*-?\d+\s*([xX×]\s*-?\d+\s*)?", size, re.ASCII):
            raise InputError(f"the {what} {quoted(size)} is not of the form 5 or 4x6")
        sides = re.split("[xX×]", size)
    else:
        sides = list(size) if isinstance(size, tuple | list) else [size]
    if len(sides) not in (1, 2):
        raise InputError(f"the {what} must be one number or two, not {quoted(size)}")
    rows, columns = (whole(side, f"the {what}") for side in (sides[0], sides[-1]))
    if max(rows, columns) > MAX_SIDE:
        raise InputError(f"the {what} {quoted(size)} is past the limit of {MAX_SIDE:,} a side")
    return rows, columns


@dataclass(frozen=True, eq=False, init=False)
class Grid:
    """The numbers of a figure's cells, and which of the cells are `given` rather than blank.

    `numbers` is a `compact` array that holds 0 wherever `given` is false.
    """

    numbers: Array
    given: Array
    figure: Figure
    notation: Notation

    def __init__(
        self,
        numbers: Array,
        given: Array,
        figure: Figure | None = None,
        notation: Notation = Notation.FRACTIONS,
    ) -> None:
        """Make a grid. With no `figure`, it is a rectangle of the numbers' own shape."""
        numbers.flags.writeable = given.flags.writeable = False
        figure = figure or Rectangle((numbers.shape[0], numbers.shape[1]))
        vars(self).update(numbers=numbers, given=given, figure=figure, notation=notation)

    @classmethod
    def filled(
        cls, numbers: Array, figure: Figure | None = None, notation: Notation = Notation.FRACTIONS
    ) -> "Grid":
        return cls(numbers, np.broadcast_to(True, numbers.shape), figure, notation)

    @classmethod
    def blank(cls, figure: Figure) -> "Grid":
        shape = figure.shape
        return cls(np.broadcast_to(np.int64(0), shape), np.broadcast_to(False, shape), figure)

    @classmethod
    def from_rows(cls, rows: Any) -> "Grid":
        """Make a grid of nested lists or an array. None, NaN and a masked entry are blanks."""
        if hasattr(rows, "mask") and isinstance(rows, np.ma.MaskedArray):  # np.ma is slow to load
            rows = rows.tolist()
        elif hasattr(rows, "__array__"):
            rows = np.asarray(rows)
            if rows.ndim != 2 or not rows.size:
                raise InputError(f"a grid has rows and columns, not the shape {rows.shape}")
            if rows.dtype.kind in "iu" and rows.min() > -SAFE and rows.max() < SAFE:
                as_shape(rows.shape)
                return cls.filled(rows.astype(np.int64))
        table = [listed(row, f"row {r}") for r, row in enumerate(listed(rows, "a grid"), 1)]
        if not table or not table[0]:
            raise InputError("the grid is empty")
        shape = as_shape((len(table), len(table[0])))
        numbers = np.zeros(shape, dtype=object)
        given, written = np.zeros(shape, dtype=bool), []
        for r, row in enumerate(table):
            if len(row) != shape[1]:
                raise InputError(f"row {r + 1} has {len(row)} cells, but row 1 has {shape[1]}")
            for c, value in enumerate(row):
                if value is None or (isinstance(value, float | np.floating) and np.isnan(value)):
                    continue
                numbers[r, c], given[r, c] = value, True
                if type(value) is not int or not -SAFE < value < SAFE:
                    numbers[r, c] = exact(value, f"row {r + 1}, column {c + 1}")
                    if numbers[r, c].denominator > 1:
                        written.append(value)
        return cls(compact(numbers), given, notation=Notation.of_cells(written))

    @property
    def shape(self) -> Shape:
        return self.numbers.shape[0], self.numbers.shape[1]

    @property
    def full(self) -> bool:
        return bool(self.given.all())

    @property
    def texts(self) -> dict[int, str]:
        """What is written in the blank cells that hold letters. A plain grid has none."""
        return {}

    def entries(self) -> dict[int, Number]:
        """Return the given numbers, by the cell's index in reading order."""
        return {int(cell): item(self.numbers.flat[cell]) for cell in np.flatnonzero(self.given)}

    def keeping(self, given: Array) -> "Grid":
        """Return this grid with every cell outside the mask `given` made blank."""
        given = given & self.given
        return Grid(np.where(given, self.numbers, 0), given, self.figure, self.notation)

    def tolist(self) -> list[list[Number | None]]:
        """Return the rows as lists, with None for a blank."""
        cells = self.numbers.astype(object)
        cells[~self.given] = None
        return self.figure.nested(cells)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Grid)
            and self.figure == other.figure
            and np.array_equal(self.given, other.given)
            and np.array_equal(self.numbers, other.numbers)
        )

    def __hash__(self) -> int:
        return hash((self.shape, self.given.tobytes()))


def listed(things: object, what: str) -> list[Any]:
    if isinstance(things, str | bytes | dict | set) or not isinstance(things, Iterable):
        raise InputError(f"{what} must be a list, not {quoted(things)}")
    return list(things)
