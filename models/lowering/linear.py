"""A problem's equations as rows in its own values, however they were written.

A row is a polynomial that must be zero. Its variables are the cells and the sums: the sum number
`which` is the variable `SUM - which`. A total has a row for each of its groups, which are listed
only on demand. `system.py` puts the same rows into codes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from frenicle.models.checking.arithmetic import widened
from frenicle.models.constraints import Comparison, Total
from frenicle.models.grid import Grid
from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array, Number
from frenicle.models.polynomials import SUM, Polynomial, S
from frenicle.models.problem import Problem


@dataclass(frozen=True)
class Remainder:
    """What one total still asks: in each group, Σ blanks = need + share × (sum number `which`)."""

    blanks: Array
    """For each group, its cells' numbers among the blanks, or -1 for those that are filled."""
    needs: Array
    which: int
    share: Fraction
    """It is 0 if that sum is known."""


def remainders(problem: Problem, grid: Grid, sums: Mapping[int, Number]) -> Iterator[Remainder]:
    """Work out what each total without powers asks of the blanks of `grid`, at any size."""
    blank = ~grid.given
    index = np.where(blank, np.cumsum(blank, dtype=np.int32).reshape(blank.shape) - 1, -1)
    for rule in problem.totals:
        if rule.power == 1:
            heed_stop()
            target, share = rule.target(sums), Fraction(0)
            if target is None:
                target, share = rule.constant, rule.multiple
            given = rule.groups.add_up(widened(grid.numbers, rule.groups.size))
            needs = target - given.astype(object)
            yield Remainder(rule.groups.gather(index), needs, rule.which, share)


def rows_of(rule: Total) -> Iterator[Polynomial]:
    """Yield the row of each of a total's groups."""
    right = Polynomial.total([SUM - rule.which]) * -rule.multiple - rule.constant
    for cells in rule.groups.cells().tolist():
        heed_stop()
        if len(set(cells)) < len(cells):
            yield rule.added(cells) + right
        else:  # the terms are in order as they stand, which saves much on a large grid
            yield Polynomial((*right.terms, *(((cell,) * rule.power, 1) for cell in sorted(cells))))


def sum_row(problem: Problem) -> list[Polynomial]:
    """Return the row that gives S its number, if the problem has one."""
    return [] if problem.sum is None else [S - problem.sum]


def clue_rows(problem: Problem) -> list[Polynomial]:
    """Return a row for each clue."""
    return [Polynomial.total([cell]) - value for cell, value in problem.clues.entries().items()]


def equalities(problem: Problem) -> list[Polynomial]:
    """Return the statements that are equations, of any degree, as rows in the cells alone.

    One with a power of a long S is left out, since that would take long to multiply out.
    """
    gaps = [r.gap for r in problem.statements if isinstance(r, Comparison) and r.sign == "="]
    if not gaps or (meaning := problem.sum_meaning) is None:
        return gaps
    short = len(meaning.terms) <= 1
    kept = (gap for gap in gaps if short or all(m.count(SUM) < 2 for m, _ in gap.terms))
    return [gap.with_sum(meaning) for gap in kept]


def dense(rows: Sequence[Polynomial], width: int) -> Array:
    """Make a matrix of linear rows with whole factors. Variable k has column k, and 1 the last."""
    matrix = np.zeros((len(rows), width), dtype=object)
    for line, row in zip(matrix, rows, strict=True):
        for monomial, factor in row.terms:
            line[monomial[0] if monomial else -1] = factor
    return matrix


@lru_cache(maxsize=2)
def over_cells(problem: Problem) -> Array:
    """Make the matrix of the linear rules and the clues, over the cells, S, any other sums and 1.

    The problem's values are left out, and so is the number that it gives to S.
    """
    n, sums = problem.cells, 1 + max((rule.which for rule in problem.totals), default=0)
    rows = [row for rule in problem.totals if rule.power == 1 for row in rows_of(rule)]
    rows += [rule.gap for rule in problem.weighted] + clue_rows(problem)
    placed = (row.renamed(lambda v: v if v >= 0 else n + SUM - v) for row in rows)
    return dense([row.primitive() for row in placed], n + sums + 1)


def over_blanks(problem: Problem) -> Array:
    """Make the matrix of every equation that is linear in the blanks, over those and 1.

    An unknown sum is replaced by the first group that has it.
    """
    known = {} if problem.sum is None else {0: problem.sum}
    sums: dict[int, Polynomial] = {}
    rows = [Polynomial()]
    for rule in remainders(problem, problem.clues, known):
        for blanks, need in zip(rule.blanks, rule.needs, strict=True):
            heed_stop()
            row = Polynomial.total(blanks[blanks >= 0].tolist()) - need
            if rule.share:
                row -= sums.setdefault(rule.which, row * (1 / rule.share)) * rule.share
            if row.terms:
                rows.append(row * row.denominator)
    blank, clues = ~problem.clues.given, problem.clues.entries()
    numbers = np.cumsum(blank) - 1
    left = (gap.given(clues).renamed(numbers.item).primitive() for gap in equalities(problem))
    return dense([*rows, *(row for row in left if row.degree <= 1)], int(blank.sum()) + 1)
