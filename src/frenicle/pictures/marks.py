"""A grid or another figure, with all that a picture is to show on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from frenicle.models.checking.faults import Violation
from frenicle.models.grid import Grid
from frenicle.models.notation import Notation
from frenicle.models.numbers import Array, Number
from frenicle.pictures.markup import number_width

MAX_NUMBERED = 40
"""A grid with a longer side is drawn in shades, from light for the least value to dark."""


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
    lit: Sequence[tuple[int, int]] = ()
    """Cells to light up, such as the line of a step, counted from 1."""
    black: bool = False
    """Whether it is drawn for print, in black and with no shade behind the clues."""
    denominator: int = 1
    """If this is more than 1, every fraction is written over it."""
    least_width: float = 0
    """Boards that share this `word_width` have numbers of one size."""

    def spelt(self, value: Number) -> str:
        if value.denominator == 1 or self.denominator % value.denominator:
            return self.grid.notation.spelt(value).replace("-", "−")
        sign, top = "−" if value < 0 else "", abs(int(value * self.denominator))
        if self.grid.notation is Notation.MIXED and top > self.denominator:
            return "{}{} {}/{}".format(sign, *divmod(top, self.denominator), self.denominator)
        return f"{sign}{top}/{self.denominator}"

    @property
    def numbered(self) -> bool:
        return not self.grid.figure.is_grid or max(self.grid.shape) <= MAX_NUMBERED

    @cached_property
    def words(self) -> list[list[str]]:
        if self.letters is not None:
            return [list(row) for row in self.letters]
        rows = self.grid.tolist() if self.numbered else []
        words = [["" if n is None else self.spelt(n) for n in row] for row in rows]
        for cell, text in self.grid.texts.items() if words else ():
            row, column = self.grid.figure.position(cell)
            words[row - 1][column - 1] = text.replace("-", "−")
        return words

    @cached_property
    def word_width(self) -> float:
        """The width of the widest word, in bold, over the size of its type."""
        widths = (1.1 * number_width(word) for row in self.words for word in row)
        return max(1, self.least_width, *widths)
