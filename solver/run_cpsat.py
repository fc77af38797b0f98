"""Running CP-SAT so that it can be stopped, and so that an enumeration is whole."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ortools.sat.python import cp_model

from frenicle.models.errors import LimitError
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop

MAX_EXACT = 2**52
"""CP-SAT gives its bounds in floating point, which holds whole numbers below this exactly."""


def solve(
    model: cp_model.CpModel,
    stop: Stop,
    callback: cp_model.CpSolverSolutionCallback | None = None,
    on_bound: Callable[[float], None] | None = None,
    **parameters: Any,
) -> tuple[cp_model.CpSolverStatus, cp_model.CpSolver]:
    """The status, UNKNOWN if stopped first, and the solver to read values from."""
    solver = cp_model.CpSolver()
    solver.best_bound_callback = on_bound
    # Left to itself CP-SAT swallows Ctrl-C, and expands all-different into n⁴ Booleans.
    defaults = {"catch_sigint_signal": False, "max_alldiff_domain_size": 1, "num_workers": 1}
    for name, value in (defaults | parameters).items():
        setattr(solver.parameters, name, value)
    try:
        status = call(lambda _: solver.solve(model, callback), stop, lambda _: solver.stop_search())
    except LimitError:
        return cp_model.UNKNOWN, solver
    if status == cp_model.MODEL_INVALID:
        raise RuntimeError(
            f"CP-SAT refused the model: {model.validate() or solver.solution_info()}"
        )
    return status, solver


class _Reporter(cp_model.CpSolverSolutionCallback):
    def __init__(
        self, variables: Sequence[cp_model.IntVar], report: Callable[[list[int]], None]
    ) -> None:
        super().__init__()
        self._variables, self._report = variables, report

    def on_solution_callback(self) -> None:
        self._report([self.value(variable) for variable in self._variables])


def enumerate_all(
    model: cp_model.CpModel,
    variables: Sequence[cp_model.IntVar],
    report: Callable[[list[int]], None],
    stop: Stop,
) -> bool:
    """Report the variables' values in every solution. Returns whether that was all of them.

    With more than one worker CP-SAT loses solutions and may still say OPTIMAL, so this uses
    one. To go parallel, split the problem.
    """
    reporter = _Reporter(variables, report)
    status, _ = solve(model, stop, reporter, enumerate_all_solutions=True, linearization_level=0)
    return status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)


def minimise(
    model: cp_model.CpModel,
    variables: Sequence[cp_model.IntVar],
    report: Callable[[list[int]], None],
    prove: Callable[[int], None],
    stop: Stop,
    **parameters: Any,
) -> bool:
    """Report ever better solutions, and prove ever higher bounds on a whole objective.

    Returns whether it is proved that no solution beats those that were reported.
    """
    own, errors = Stop(parent=stop), list[Exception]()

    def guarded(action: Callable[[Any], None], found: object) -> None:
        """Keep an error back, since one that is raised in CP-SAT's own threads ends the process."""
        try:
            action(found)
        except Exception as error:
            errors.append(error)
            own.set()

    def on_bound(bound: float) -> None:
        if abs(bound) < MAX_EXACT:
            guarded(prove, math.floor(bound + 0.5))

    reporter = _Reporter(variables, partial(guarded, report))
    status, _ = solve(model, own, reporter, on_bound, absolute_gap_limit=0, **parameters)
    if errors:
        raise errors[0]
    return status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
