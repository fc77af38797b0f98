"""Completion by CP-SAT, which takes every problem and needs no compile."""

from typing import TYPE_CHECKING, Any

import numpy as np

from frenicle.models.errors import LimitError
from frenicle.models.grid import Grid
from frenicle.models.lowering.system import System
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import Task, Turn
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.stop import Stop

if TYPE_CHECKING:
    from frenicle.models.lowering.cpsat import Model

MAX_EXPANDED = 100
"""Up to this many values, all-different may be spelled out in Booleans."""


def attempt(task: Task, turn: Turn) -> Outcome | None:
    """One run on one worker. Its effort is in CP-SAT's deterministic seconds, so a run repeats."""
    from frenicle.models.lowering.cpsat import Model

    system, options, rng = task.system, task.options, turn.rng
    beside_batches = options.engine == "auto" and task.small and task.whole is not None
    style = turn.round // 3 + 1 if beside_batches else turn.round // 2
    built, parameters = Model(system), _style(style, system)
    parameters["random_seed"] = int(rng.integers(2**31))
    if options.avoid is not None:
        _differ(built, options.avoid)
    if options.seed is not None and style == 0:
        codes = rng.choice(system.codes[1], system.cells, len(system.codes[1]) < system.cells)
        for cell in rng.permutation(system.cells).tolist():
            if cell not in system.clues:
                built.model.add_hint(built.cells[cell], int(codes[cell]))
        parameters["cp_model_presolve"] = False
    elif options.avoid is None and task.hint is not None:
        built.hint(task.hint)
    return _solved(built, turn.stop, max_deterministic_time=turn.effort, **parameters)


def least_sum(system: System, stop: Stop) -> Outcome:
    """A completion with the least sum."""
    from frenicle.models.lowering.cpsat import Model

    built = Model(system)
    built.model.minimize(built.sums[0])
    if (outcome := _solved(built, stop)) is None:
        raise LimitError("the time limit was reached")
    return outcome


def _style(style: int, system: System) -> dict[str, Any]:
    """No one setting is best, so successive runs take turns."""
    styles: list[dict[str, Any]] = [{"linearization_level": 0}, {"linearization_level": 1}]
    if len(system.codes[1]) <= MAX_EXPANDED:
        styles.append({"max_alldiff_domain_size": MAX_EXPANDED, "linearization_level": 0})
    return styles[style % len(styles)]


def _differ(built: "Model", avoid: Grid) -> None:
    changes = []
    for cell, value in avoid.entries().items():
        changes.append(built.model.new_bool_var(""))
        code = built.system.scales[1].code(value)
        if code.denominator == 1:
            built.model.add(built.cells[cell] != int(code)).only_enforce_if(changes[-1])
    built.model.add_bool_or(changes)


def _solved(built: "Model", stop: Stop, **parameters: Any) -> Outcome | None:
    from ortools.sat.python import cp_model

    from frenicle.solver.run_cpsat import solve

    status, solver = solve(built.model, stop, **parameters)
    if status != cp_model.OPTIMAL:
        return Impossible() if status == cp_model.INFEASIBLE else None
    return Solved(built.system.grids(np.array([[solver.value(cell) for cell in built.cells]]))[0])
