"""A question as the lattice points of a cone.

Take `least` from every cell, so that the cells are nonnegative, and add the index (the sum or
the bound) as a last coordinate. If moving the index by a whole number clears every constant,
the squares are the lattice points of a cone. Otherwise they are those of a polyhedron, which is
the section at 1 of a cone with one more coordinate, and the question is called affine.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq_mat, fmpz_mat

from frenicle.models.lowering.algebra import echelon, from_flint
from frenicle.models.numbers import Array
from frenicle.solver.counting.series.question import Question
from frenicle.solver.counting.series.regions import as_rows

Cone: TypeAlias = dict[str, Any]
"""A cone or polyhedron as `worker` reads it."""


class Cones:
    """The squares of a question, and those among them in which given cells are equal."""

    def __init__(self, question: Question) -> None:
        n = self.cells = question.cells
        self.bounded = question.by == "bound"
        rows = as_rows(question.equations, question.cells)
        rows[:, -1] += question.least * rows[:, :n].sum(axis=1)
        # With the index first, one row at most of the echelon form holds it.
        rows = np.roll(echelon(np.hstack([rows[:, n : n + 1], np.delete(rows, n, 1)]))[0], -1, 1)
        rows[:, [-2, -1]] = rows[:, [-1, -2]]
        self.has_sum = bool(rows[:, n].any())
        if self.bounded and self.has_sum:
            rows = rows[1:]
        self.shift = question.least
        """What is added to the last coordinate to give the index."""
        if not self.bounded:
            self.shift = -rows[0, -1] // rows[0, n] if self.has_sum else 0
            rows[:, -1] += self.shift * rows[:, n]
        walls = self._moved(question.inequalities, question.least)
        moduli = np.array([row[-1] for row in question.congruences], dtype=object)[:, None]
        multiples = self._moved([row[:-1] for row in question.congruences], question.least) % moduli
        self.affine = any(part[:, -1].any() for part in (rows, walls, multiples))
        width = n + 1 + self.affine
        self.rows, self.walls = rows[:, :width], walls[:, :width]
        """The equations, and the question's own inequalities."""
        self._congruences = np.hstack([multiples[:, :width], moduli])
        self.lift = self._lift()
        """By how much the index grows if 1 is added to every cell, where that turns each square
        into another and the question is not affine. Otherwise 0."""

    def _moved(self, given: Sequence[Sequence[int]], least: int) -> Array:
        """Put rows over the cells, S and 1 in the cone's coordinates."""
        rows, n = as_rows(given, self.cells), self.cells
        rows[:, -1] += least * rows[:, :n].sum(axis=1) + self.shift * rows[:, n]
        return rows

    def _lift(self) -> int:
        n, rows = self.cells, np.vstack([self.rows, self.walls])
        totals, shares = rows[:, :n].sum(axis=1), rows[:, n]
        if self.affine or len(self._congruences) or (self.bounded and len(self.walls)):
            return 0
        if not (self.bounded or self.has_sum):
            return 0
        lift = 1 if self.bounded else -totals[0] // shares[0]
        return 0 if (totals + lift * shares).any() else max(int(lift), 0)

    def basis(self) -> Array:
        """A basis of the whole solutions, a vector to a column; its first rows are the cells.

        Where there is a `lift`, only of those whose first cell is 0. A bound is taken to be 0.
        """
        unit = np.identity(self.rows.shape[1], dtype=np.int64).astype(object)
        zeros = [place for place, wanted in ((0, self.lift), (self.cells, self.bounded)) if wanted]
        return _kernel(np.vstack([self.rows, unit[zeros]]))

    def merged(self, labels: Sequence[int] | Array) -> Cone:
        """The squares in which cells with the same label are equal."""
        names, block = np.unique(labels, return_inverse=True)
        blocks, width = len(names), len(names) + 1 + self.affine

        def merged(rows: Array) -> Array:
            own = np.zeros((len(rows), blocks), dtype=object)
            np.add.at(own.T, block, rows[:, : self.cells].T)
            return np.hstack([own, rows[:, self.cells :]])

        unit = np.identity(width, dtype=np.int64)
        sides = [unit[:blocks], unit[blocks] - unit[:blocks]] if self.bounded else [unit[:blocks]]
        return {
            "equations": merged(self.rows).tolist() or [[0] * width],
            "inequalities": np.vstack([*sides, merged(self.walls)]).tolist(),
            "congruences": merged(self._congruences).tolist(),
            "index": blocks,
            "affine": self.affine,
            "plain": not (len(self.walls) or len(self._congruences)),
        }


def endless(question: Question) -> Cone | None:
    """The ways in which squares can grow, or None if it is plain that each raises the sum.

    If the sum does not rise, the cells and −S are nonnegative. An equation in which those that
    are not yet known to be 0 have one sign makes them 0 too.
    """
    rows, n = as_rows(question.equations, question.cells)[:, :-1], question.cells
    signs, free = np.sign(rows) * ([1] * n + [-1]), np.ones(n + 1, dtype=bool)
    while free.any():
        positive, negative = (signs > 0) & free, (signs < 0) & free
        zeros = (positive | negative)[positive.any(axis=1) != negative.any(axis=1)]
        if not len(zeros):
            cells = np.identity(n + 1, dtype=np.int64)[:n].tolist()
            walls = cells + [list(row[:-1]) for row in question.inequalities]
            return {"equations": rows.tolist(), "inequalities": walls, "index": n, "affine": False}
        free &= ~zeros.any(axis=0)
    return None


def dimension(cone: Cone) -> int:
    """That of the equations' solutions. The inequalities may leave fewer."""
    equations = fmpz_mat(cone["equations"])
    return equations.ncols() - equations.rank()


def projector(cone: Cone) -> Array:
    """A multiple of the orthogonal projector onto the cells of a cone that is not affine."""
    n, rows = cone["index"], cone["equations"]
    if not any(row[n] for row in rows):
        rows = [*rows, [0] * n + [1]]
    vectors, count = fmpz_mat(rows).nullspace()
    cells = fmpz_mat(n, count, from_flint(vectors)[:n, :count].ravel().tolist())
    solved = fmpq_mat(cells.transpose() * cells).solve(fmpq_mat(cells.transpose()))
    return from_flint((fmpq_mat(cells) * solved).numer_denom()[0])


def keeps(equations: Sequence[Sequence[int]], moves: Array) -> bool:
    """Whether each of these permutations of the cells turns solutions into solutions."""
    if not len(equations):
        return True
    rows, n = np.array([[*map(int, row)] for row in equations], dtype=object), moves.shape[1]
    moved = [np.hstack([rows[:, move], rows[:, n:]]) for move in moves]
    return fmpz_mat(np.vstack([rows, *moved]).tolist()).rank() == fmpz_mat(rows.tolist()).rank()


def _kernel(rows: Array) -> Array:
    """A short basis, in columns, of the integer vectors that all the rows take to zero."""
    count, width = rows.shape
    both = np.hstack([rows.T, np.identity(width, dtype=np.int64).astype(object)])
    hermite = from_flint(fmpz_mat(both.tolist()).hnf())
    vectors = hermite[~(hermite[:, :count] != 0).any(axis=1), count:]
    return (from_flint(fmpz_mat(vectors.tolist()).lll()) if len(vectors) else vectors).T
