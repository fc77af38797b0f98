"""All the ways to meet a problem's linear rules, whatever the values, by exact algebra."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.lowering.algebra import Lattice, echelon, integer_solutions
from frenicle.models.lowering.linear import over_blanks
from frenicle.models.numbers import Array, Number, compact, simplest
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem, copies
from frenicle.models.values import Domain, Values
from frenicle.solver.presolve.proofs import Impossible, NotWhole, Twins, Unavailable
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop

MAX_BLANKS = 1024


@dataclass(frozen=True)
class Space:
    """The blanks, in reading order, hold (origin + t @ basis) / unit.

    For whole values the unit is 1 and whole t give every solution. Otherwise t may be fractions.
    """

    problem: Problem
    lattice: Lattice
    unit: int
    equations: Array
    """Over the blanks, in units, and 1."""

    @property
    def forced(self) -> Array:
        """A mask of the blanks that are the same throughout."""
        mask = ~self.problem.clues.given
        mask[mask] = ~(self.lattice.basis != 0).any(axis=0)
        return mask

    @property
    def sum(self) -> Number | None:
        """The sum, if it is the same throughout."""
        meaning = self.problem.sum_expression
        if meaning is None or meaning.degree > 1:
            return None
        total, step = self.values_of(meaning)
        return None if step else total

    def values_of(self, meaning: Polynomial) -> tuple[Number, Number]:
        """Return one value that whole t give a linear expression, and the step between all such."""
        unit, blanks = meaning.denominator, np.flatnonzero(~self.problem.clues.given).tolist()
        weights = meaning.weights
        slopes = self.lattice.basis @ np.array([weights.get(c, 0) * unit for c in blanks], object)
        cells, grid = list(weights), self.grid(self.lattice.origin)
        here = meaning.given(dict(zip(cells, grid.flat[cells].tolist(), strict=True))).constant
        return here, simplest(Fraction(math.gcd(*map(int, slopes)), unit * self.unit))

    def grid(self, point: Array) -> Array:
        numbers = self.problem.clues.numbers.astype(object)
        numbers[~self.problem.clues.given] = point * Fraction(1, self.unit)
        return compact(numbers)


def space_of(problem: Problem, stop: Stop) -> Space | Impossible:
    """The solutions, or why none of them can have the problem's values."""
    blanks = int((~problem.clues.given).sum())
    if blanks > MAX_BLANKS:
        raise InputError(
            f"with endless values a grid may have {MAX_BLANKS:,} blanks at most, not {blanks:,}: "
            f"give the values as a range, such as 1..{2 * problem.cells}"
        )
    problem.refuse_oversized()
    return call(lambda _: _space(problem, blanks), stop)


def _space(problem: Problem, blanks: int) -> Space | Impossible:
    equations = over_blanks(problem)
    rows, pivots = echelon(equations)
    if blanks in pivots:
        return Impossible()
    for row, pivot in zip(rows, pivots, strict=True):
        value = simplest(Fraction(-row[-1], row[pivot]))
        if np.count_nonzero(row[:-1]) == 1 and not copies(problem.values, compact([value]))[0]:
            cell = np.flatnonzero(~problem.clues.given)[pivot]
            return Impossible(Unavailable(None, cell, value))
    units = [1]
    if _has_fractions(problem.values):
        own = math.lcm(*(value.denominator for value in problem.clues.entries().values()))
        units = [own, math.lcm(own, *(row[k] for row, k in zip(rows, pivots, strict=True)))]
    for unit in units:
        scaling = np.array([1] * blanks + [unit], dtype=object)
        if lattice := integer_solutions(rows * scaling):
            space = Space(problem, lattice, unit, equations * scaling)
            return (problem.distinct and _twins(space)) or space
    return Impossible(NotWhole())


def _has_fractions(values: Values) -> bool:
    if isinstance(values, Domain):
        return values is Domain.RATIONALS
    return not isinstance(values.items, range) and any(v.denominator > 1 for v in values.items)


def _twins(space: Space) -> Impossible | None:
    """Two cells that are equal throughout. If there are none, some solution repeats no value."""
    problem, lattice = space.problem, space.lattice
    values = space.grid(lattice.origin).ravel().tolist()
    slopes = dict(zip(np.flatnonzero(~problem.clues.given), lattice.basis.T.tolist(), strict=True))
    seen: dict[tuple[Number, ...], int] = {}
    for cell, value in enumerate(values):
        slope = slopes[cell] if any(slopes.get(cell, ())) else []
        twin = seen.setdefault((value, *slope), cell)
        if twin != cell:
            return Impossible(Twins(twin, cell, None if slope else value))
    return None
