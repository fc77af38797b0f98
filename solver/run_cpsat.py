"""Running CP-SAT so that it can be stopped, and so that an enumeration is whole."""

from collections.abc import Callable, Sequence
from typing import Any

from ortools.sat.python import cp_model

from frenicle.models.errors import LimitError
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop


def solve(
    model: cp_model.CpModel,
    stop: Stop,
    callback: cp_model.CpSolverSolutionCallback | None = None,
    **parameters: Any,
) -> tuple[cp_model.CpSolverStatus, cp_model.CpSolver]:
    """The status, UNKNOWN if stopped first, and the solver to read values from."""
    solver = cp_model.CpSolver()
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
