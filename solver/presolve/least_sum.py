"""A proved lower bound on S, from the linear equations and inequalities alone.

Linear programming mixes the rules into one that reads S ≥ bound. It works in floating point, so its
mixture is rounded to fractions and checked exactly, and is used only if that check passes.
"""

from collections.abc import Iterator
from fractions import Fraction

from frenicle.models.constraints import Among, Comparison
from frenicle.models.lowering.linear import rows_of
from frenicle.models.numbers import Number
from frenicle.models.polynomials import SUM, Polynomial, S
from frenicle.models.problem import Problem
from frenicle.models.values import Domain

MAX_DENOMINATOR = 10**5


def lower_bound(problem: Problem) -> Number | None:
    """Return a number that S is never below, or None if the linear rules give none."""
    from ortools.linear_solver import pywraplp

    clues = problem.clues.entries()
    equations = [row for rule in problem.totals if rule.power == 1 for row in rows_of(rule)]
    equations += [rule.gap for rule in problem.weighted]
    rows = [row.given(clues) for row in [*equations, *_slacks(problem)]]
    solver = pywraplp.Solver.CreateSolver("GLOP")
    endless = solver.infinity()
    shares = [
        solver.NumVar(-endless if k < len(equations) else 0, endless, "") for k in range(len(rows))
    ]
    # Σ share × row must be S − bound, so every other variable cancels.
    balances = {SUM: solver.Constraint(1, 1)}
    scale = max([1, *(abs(row.constant.numerator) for row in rows)])
    for row, share in zip(rows, shares, strict=True):
        solver.Objective().SetCoefficient(share, float(Fraction(row.constant) / scale))
        for variable, weight in row.weights.items():
            if variable not in balances:
                balances[variable] = solver.Constraint(0, 0)
            balances[variable].SetCoefficient(share, float(weight))
    if solver.Solve() != solver.OPTIMAL:
        return None
    exact = [
        Fraction(share.solution_value()).limit_denominator(MAX_DENOMINATOR) for share in shares
    ]
    mixture = Polynomial.of(
        (monomial, share * factor)
        for row, share in zip(rows, exact, strict=True)
        for monomial, factor in row.terms
    )
    proved = mixture - mixture.constant == S and min(exact[len(equations) :], default=0) >= 0
    return -mixture.constant if proved else None


def _slacks(problem: Problem) -> Iterator[Polynomial]:
    """Yield linear expressions that are never negative."""
    values = problem.values
    least = values.least if isinstance(values, Domain) else values.items[0]
    for cell in range(problem.cells) if least is not None else ():
        yield Polynomial.total([cell]) - (least or 0)
    for rule in problem.statements:
        if isinstance(rule, Comparison) and "<" in rule.sign and rule.gap.degree == 1:
            yield rule.gap
        elif isinstance(rule, Among) and (expression := rule.expressions[0]).degree == 1:
            yield expression - rule.values[0]
            yield expression * -1 + rule.values[-1]
