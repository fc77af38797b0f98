"""Completing a grid in terms of its own letters, by solving its linear equations."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from frenicle.models.constraints import Comparison, Total
from frenicle.models.letter_text import expression_text
from frenicle.models.lowering.algebra import echelon
from frenicle.models.lowering.linear import dense, over_cells
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered

MAX_CELLS_IN_LETTERS = 400


@dataclass(frozen=True)
class InLetters:
    """What the equations make of a grid, as text in the letters that they leave free."""

    cells: tuple[str | None, ...]
    """None where the letters do not settle a cell."""
    sum: str | None
    relations: tuple[str, ...]
    """Each other letter, as in "b = 2a"."""
    fills: bool
    """Whether it settles a blank, or there is none."""


def in_letters(problem: Problem, grid: Lettered | None) -> InLetters | None:
    """Solve for the cells. Returns None if no letter is free, or an equation is not linear."""
    if grid is None or problem.cells > MAX_CELLS_IN_LETTERS or _has_other_equations(problem):
        return None
    rules, letters = over_cells(problem), sorted(grid.letters, reverse=True)
    # The columns are the cells, the sums, the letters and 1. So the first letters stay free.
    first = rules.shape[1] - 1
    column = {letter: first + k for k, letter in enumerate(letters)}
    more = [
        Polynomial.total([at]) - own.renamed(column.__getitem__) for at, own, _ in grid.expressions
    ]
    if problem.sum is not None:
        more.append(Polynomial.total([problem.cells]) - problem.sum)
    widened = np.insert(rules, [first] * len(letters), 0, axis=1)
    rows, pivots = echelon(
        np.vstack([widened, dense([r.primitive() for r in more], widened.shape[1])])
    )
    if first + len(letters) in pivots or set(column.values()) <= set(pivots):
        return None
    solved: dict[int, str] = {}
    for row, pivot in zip(rows, pivots, strict=True):
        factors = [Fraction(-factor, row[pivot]) for factor in row]
        factors[pivot] = Fraction(0)
        if not any(factors[:first]):
            terms = zip([*([letter] for letter in letters), []], factors[first:], strict=True)
            solved[pivot] = expression_text(Polynomial.of(terms), problem.notation)
    blanks = [at for at in np.flatnonzero(~problem.clues.given).tolist() if at not in grid.texts]
    return InLetters(
        tuple(map(solved.get, range(problem.cells))),
        solved.get(problem.cells) if problem.has_sum else None,
        tuple(f"{chr(v)} = {solved[column[v]]}" for v in letters[::-1] if column[v] in solved),
        not blanks or any(at in solved for at in blanks),
    )


def _has_other_equations(problem: Problem) -> bool:
    return any(
        isinstance(rule, Total) or (isinstance(rule, Comparison) and rule.sign == "=")
        for rule in problem.leftover
    )
