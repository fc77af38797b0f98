"""The strategy that is CP-SAT's own optimisation, from the best solution so far as a hint."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.lowering.system import System
from frenicle.models.problem import Problem
from frenicle.solver.completion.methods.sat import MAX_EXPANDED, MODEL_EFFORT_A_CELL
from frenicle.solver.completion.turns import FIRST_EFFORT
from frenicle.solver.optimisation.search import Search
from frenicle.solver.optimisation.walking import MAX_FREEDOM

SHARE = 150
"""Its effort, in deterministic seconds, for each unit of the round's patience."""
WALKABLE_SHARE = 30
"""Its share where so few cells are free that a counting engine may be quicker."""
MAX_LONE_EFFORT = 2.0
"""A longer turn uses all the workers, so which of the best solutions it finds may vary."""


def branch(search: Search, patience: float) -> None:
    """Give CP-SAT a turn, if the values can be listed."""
    listed, effort = search.listed, SHARE * patience
    if search.freedom <= MAX_FREEDOM:
        if not search.is_small and patience == FIRST_EFFORT:
            return  # rigid rules mostly fall to the sifted search
        effort = WALKABLE_SHARE * patience
    if listed is not None and patience >= MODEL_EFFORT_A_CELL * listed.cells:
        with suppress(InputError):  # its values are too many, or too large
            minimise(search, listed, effort)


def minimise(search: Search, listed: Problem, effort: float) -> None:
    from frenicle.models.lowering.cpsat import Model
    from frenicle.solver import run_cpsat

    record, system = search.record, System(listed)
    built = Model(system)
    coded, scale = system.coding.valued(search.cost.in_cells)
    cost = built.minimise(coded)
    if record.bound is not None:
        low, high, _ = system.coding.reach(coded)
        built.model.add(cost >= min(high + 1, max(low, math.ceil(scale.code(record.bound)))))
    if record.best is not None:
        built.hint(record.best[1])
    if run_cpsat.minimise(
        built.model,
        built.cells,
        lambda codes: search.offer(system.grids(np.array([codes]))[0]),
        lambda code: search.prove(scale.number(code)),
        search.stop,
        **_parameters(search, system, effort),
    ):
        search.exhausted()
    search.stop.check()


def _parameters(search: Search, system: System, effort: float) -> dict[str, Any]:
    chosen: dict[str, Any] = {"max_deterministic_time": effort}
    chosen["random_seed"] = (search.options.seed or 0) % 2**31
    if effort > MAX_LONE_EFFORT:
        chosen["num_workers"] = search.options.workers
    if len(system.codes[1]) <= MAX_EXPANDED:
        chosen["max_alldiff_domain_size"] = MAX_EXPANDED
    return chosen
