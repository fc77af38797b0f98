"""Having CP-SAT confirm filled grids, by pinning them into the problem's model."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from ortools.sat.python import cp_model

from frenicle.models.errors import LimitError
from frenicle.models.lowering.cpsat import Model
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.problem import Problem, copies
from frenicle.models.values import Domain
from frenicle.solver.run_cpsat import solve
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop

NO_CODE = -1
"""What a cell is pinned to when its number is not among the values. Codes start at 0."""


def confirmations(problem: Problem, grids: Array, stop: Stop) -> Iterator[bool]:
    """For each grid of a stack, whether the model has it as a solution."""
    if isinstance(problem.values, Domain):
        # The model needs a finite list, and only the values that are used can matter.
        used = np.unique(grids)
        values = used[copies(problem.values, used) > 0].tolist() or [2]
        problem = replace(problem, values=as_values(values))
    system = call(lambda _: System(problem), stop)
    built = call(lambda _: Model(system), stop)
    codes = {system.scales[1].number(code): code for code in system.codes[1]}
    for grid in grids:
        model = built.model.clone()
        for cell, number in zip(built.cells, grid.ravel().tolist(), strict=True):
            pinned = codes.get(number, NO_CODE)
            model.add_linear_constraint(cell, pinned, pinned)
        status, _ = solve(model, stop)
        if status == cp_model.UNKNOWN:
            raise LimitError(stop.reason)
        yield status != cp_model.INFEASIBLE
