"""Completion by CP-SAT, which takes every problem and needs no compile."""

from typing import TYPE_CHECKING, Any

import numpy as np

from frenicle.models.constraints import EVERY_KIND
from frenicle.models.grid import Grid
from frenicle.models.lowering.system import MAX_SOLVER_CELLS, System
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.stop import Stop

if TYPE_CHECKING:
    from frenicle.models.lowering.cpsat import Model

MAX_EXPANDED = 100
"""Up to this many values, all-different may be spelled out in Booleans."""
PERIOD, SHARE = 2, 30
"""An attempt that runs out is wasted, so it has a turn only every other round, and a long one."""
SMALL_PERIOD, SMALL_SHARE = 3, 20
"""The period and the share of effort on a small grid whose rules are lines with known sums."""
SIDE_SHARE = 3
"""Its share of a round's effort where roomy lines have side rules, which it may refute."""
ARRANGING_SHARE = 1 / 6
"""Its share where all the values are to be arranged on lines, which it does poorly."""
LATE_SHARE = 0.2
"""What is left of that in late rounds, if the lines are plain and roomy."""
MIN_ARRANGING_EFFORT = 0.5
MODEL_EFFORT_A_CELL, ARRANGING_EFFORT_A_CELL = 1e-4, 1e-3
"""It waits for a round that pays this for each cell: to build the model, or to arrange values."""


def _full_budget(task: Task, this_round: Round) -> float:
    return 0 if this_round.number % PERIOD else SHARE * this_round.effort


def _small_budget(task: Task, this_round: Round) -> float:
    if not task.is_small:
        return 0
    if task.whole is None:
        return _full_budget(task, this_round)
    has_spare_values = not task.problem.uses_all_values and not task.problem.repeats
    if this_round.number % SMALL_PERIOD or (has_spare_values and this_round.number == 0):
        return 0
    return SMALL_SHARE * this_round.effort


def _large_budget(task: Task, this_round: Round) -> float:
    """Take less effort the more structure the rules have, since it makes no use of that."""
    cells, effort = task.problem.cells, this_round.effort
    if task.is_small or this_round.number % PERIOD:
        return 0
    if not task.is_regular and not task.has_side_rules:
        return _full_budget(task, this_round)  # on a huge grid, the attempt then tells the user why
    if cells > MAX_SOLVER_CELLS or effort <= MODEL_EFFORT_A_CELL * cells:
        return 0
    if task.has_side_rules:
        return SIDE_SHARE * effort if task.is_roomy else SHARE * effort
    if task.whole is None or not task.problem.uses_all_values:
        return effort
    if effort <= max(MIN_ARRANGING_EFFORT, ARRANGING_EFFORT_A_CELL * cells):
        return 0
    if this_round.is_late and task.is_plain_and_roomy:
        effort *= LATE_SHARE
    return ARRANGING_SHARE * effort


def attempt(task: Task, turn: Turn) -> Outcome | None:
    """Run CP-SAT on one worker. Effort is in its deterministic seconds, so a run repeats."""
    from frenicle.models.lowering.cpsat import Model

    system, options, rng = task.system, task.options, turn.rng
    small_lines = options.engine == "auto" and task.is_small and task.whole is not None
    style = turn.round // SMALL_PERIOD + 1 if small_lines else turn.round // PERIOD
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


def _style(style: int, system: System) -> dict[str, Any]:
    """Choose the settings. None is always best, so successive runs take them in turn."""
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


ALONE = Method(name="sat", attempt=attempt, kinds=EVERY_KIND, budget=_full_budget)
FOR_SMALL = Method(name="sat", attempt=attempt, kinds=EVERY_KIND, budget=_small_budget)
FOR_LARGE = Method(name="sat", attempt=attempt, kinds=EVERY_KIND, budget=_large_budget)
