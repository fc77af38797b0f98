"""A proof that a linear cost has no least value: a direction in which solutions go on for ever.

From any solution, go a whole number of steps along it. Equations, inequalities and lists still
hold, and so do congruences if that number is a multiple of their moduli. Two linear expressions
that differ at the start are equal at one place at most. So all but a few such places are solutions.
"""

from collections import defaultdict

from frenicle.models.constraints import Among, Comparison, Congruent, Different, Parity, Total
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.values import Domain
from frenicle.solver.optimisation.relaxing import linear_rules
from frenicle.solver.runtime.stop import Stop

MAX_STEP = 1000
MAX_FACTOR = 10**9
EFFORT = 2.0


def falls_for_ever(cost: Polynomial, problem: Problem, stop: Stop) -> bool:
    """Tell whether it is proved that, if there is a solution, there are ones of ever less cost."""
    from ortools.sat.python import cp_model

    from frenicle.solver.run_cpsat import solve

    values = problem.values
    if not isinstance(values, Domain) or values.is_sparse or not _is_linear(problem):
        return False
    model = cp_model.CpModel()
    least = -MAX_STEP if values.least is None else 0
    steps = {cell: model.new_int_var(least, MAX_STEP, "") for cell in range(problem.cells)}
    changes = defaultdict(lambda: model.new_int_var(-(MAX_STEP**2), MAX_STEP**2, ""), steps)
    equations, slacks = linear_rules(problem)
    rows = [*((row, 0, 0) for row in equations), *((row, 0, cp_model.INT_MAX) for row in slacks)]
    for row, low, high in [*rows, (cost.given(problem.clues.entries()), cp_model.INT_MIN, -1)]:
        weights = (row - row.constant).primitive().weights
        if any(abs(int(weight)) > MAX_FACTOR for weight in weights.values()):
            return False
        change = sum(int(weight) * changes[variable] for variable, weight in weights.items())
        model.add_linear_constraint(change, low, high)
    status, _ = solve(model, stop, max_deterministic_time=EFFORT, linearization_level=2)
    stop.check()
    return status == cp_model.OPTIMAL


def _is_linear(problem: Problem) -> bool:
    meaning = problem.sum_expression
    return (
        (meaning is None or meaning.degree <= 1)
        and problem.has_only((Total, Comparison, Among, Parity, Congruent, Different))
        and all(rule.power == 1 for rule in problem.totals)
        and all(each.degree <= 1 for rule in problem.statements for each in rule.expressions)
    )
