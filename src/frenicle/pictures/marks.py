"""A grid or another figure, with all that a picture is to show on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from frenicle.models.checking.faults import Violation
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array

MAX_NUMBERED = 40
"""A grid with a longer side is drawn in shades, from light for the least value to dark."""
LABELLED_CELL = 0.5
"""The inches that a cell needs for its name to be legible."""


@dataclass(frozen=True)
class MarkedGrid:
    """A grid and what to mark on it. The arrays have the grid's shape."""

    grid: Grid
    title: str = ""
    notes: Sequence[str] = ()
    """Lines to go under the grid."""
    clues: Array | None = None
    conflicts: Array | None = None
    faults: Sequence[Violation] = ()
    rings: Sequence[tuple[int, int]] = ()
    """Cells to circle, counted from 1."""
    tints: Array | None = None
    """An index into `TINTS` for each cell, or −1."""
    letters: Array | None = None
    """Text to show in place of the numbers."""
    path: bool = False
    """Whether a line joins the values in rising order."""
    labelled: bool = False
    """Whether each cell of a figure that is no grid shows its name, such as r2c3."""

    @property
    def numbered(self) -> bool:
        return not self.grid.figure.is_grid or max(self.grid.shape) <= MAX_NUMBERED

    @cached_property
    def words(self) -> list[list[str]]:
        if self.letters is not None:
            return [list(row) for row in self.letters]
        rows = self.grid.tolist() if self.numbered else []
        spelt = self.grid.notation.spelt
        words = [["" if n is None else spelt(n).replace("-", "−") for n in row] for row in rows]
        for cell, text in self.grid.texts.items() if words else ():
            row, column = self.grid.figure.position(cell)
            words[row - 1][column - 1] = text
        return words

    @cached_property
    def digits(self) -> int:
        return max([2, *(len(word) for row in self.words for word in row)])
