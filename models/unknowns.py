"""Letters in a grid: what they ask of the cells, and their values once it is filled."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from frenicle.models.constraints import Comparison
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array, Number, simplest
from frenicle.models.polynomials import Polynomial


@dataclass(frozen=True, eq=False)
class Lettered(Grid):
    """A grid some of whose cells hold expressions in letters. Those cells count as blank."""

    expressions: tuple[tuple[int, Polynomial, str], ...] = ()
    """Each such cell, its expression, and the text of that. A variable is a letter's code point."""

    @cached_property
    def texts(self) -> dict[int, str]:
        return {cell: text for cell, _, text in self.expressions}

    def among(self, cells: Array) -> "Lettered":
        """Return this grid with letters only in the cells of a mask."""
        return replace(self, expressions=tuple(e for e in self.expressions if cells.flat[e[0]]))

    @cached_property
    def letters(self) -> list[int]:
        return list(dict.fromkeys(v for _, each, _ in self.expressions for v in each.variables))

    @cached_property
    def _solved(self) -> tuple[Array, list[int]]:
        """The equations "expression = cell" in echelon form, and their pivots.

        The columns are the letters, then the cells from last to first, then the constant.
        """
        from frenicle.models.lowering.algebra import echelon

        count, first = len(self.expressions), len(self.letters)
        rows = np.zeros((count, first + count + 1), dtype=object)
        for k, (row, (_, each, _)) in enumerate(zip(rows, self.expressions, strict=True)):
            unit = each.denominator
            row[:first] = [int(each.weights.get(letter, 0) * unit) for letter in self.letters]
            row[-2 - k], row[-1] = -unit, int(each.constant * unit)
        return echelon(rows)

    def _in_cells(self, row: Array) -> Polynomial:
        cells = [(cell,) for cell, _, _ in reversed(self.expressions)]
        return Polynomial.of(zip([*cells, ()], row[len(self.letters) :], strict=True))

    @cached_property
    def ties(self) -> list[Comparison]:
        """The equations among the cells that are left when the letters are eliminated."""
        texts, found = self.texts, []
        if not texts:
            return []
        for row, pivot in zip(*self._solved, strict=True):
            if pivot >= len(self.letters):
                gap = self._in_cells(row)
                name = "the cells " + " and ".join(texts[cell] for cell in gap.variables)
                found.append(Comparison((gap, Polynomial()), "=", name=name, labels=(name, "0")))
        return found[::-1]

    def values(self, filled: Array) -> dict[str, Number | None]:
        """Find each letter's value in the filled grid, or None if the cells do not fix it."""
        found: dict[str, Number | None] = dict.fromkeys(map(chr, sorted(self.letters)))
        cells = dict(enumerate(filled.ravel().tolist()))
        for row, pivot in zip(*self._solved, strict=True):
            if np.count_nonzero(row[: len(self.letters)]) == 1:
                rest = self._in_cells(row).given(cells).constant
                found[chr(self.letters[pivot])] = simplest(Fraction(-rest) / row[pivot])
        return found


def cell_expressions(grid: Lettered) -> list[Polynomial]:
    """List what each cell holds. A blank is refused."""
    held = {at: Polynomial.number(value) for at, value in grid.entries().items()}
    held |= {at: expression for at, expression, _ in grid.expressions}
    for at in range(grid.figure.cells):
        if at not in held:
            where = grid.figure.place(at)
            raise InputError(f"the square has a blank at {where}. To fill blanks, use complete")
    return [held[at] for at in range(grid.figure.cells)]
