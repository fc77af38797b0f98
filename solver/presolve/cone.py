"""Integers from a floor up: which cells are bounded, and a search that needs no list of values.

By Tucker's theorem, for the directions V in which solutions can move there are a ray y ≥ 0 in V and
weights w ≥ 0 orthogonal to V such that each cell has one of the two positive. Adding y makes its
cells as large as we like. Since w · x is the same for every solution x, the others are bounded.
CP-SAT finds both in integers, so the split is exact.
"""

from dataclasses import dataclass

import numpy as np
from ortools.sat.python import cp_model

from frenicle.models.errors import InputError, LimitError
from frenicle.models.grid import Grid
from frenicle.models.lowering.algebra import Lattice, integer_solutions
from frenicle.models.numbers import Array
from frenicle.models.values import Domain
from frenicle.solver import run_cpsat
from frenicle.solver.presolve.space import Space
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop

WEIGHT_LIMITS = 10**3, 10**6
MAX_CEILING = 10**13


@dataclass(frozen=True)
class Cone:
    ray: Array
    ceilings: dict[int, int]
    """For each blank where the ray is 0, a value that it cannot pass."""


def floor_of(space: Space) -> int:
    assert isinstance(space.problem.values, Domain)
    return space.problem.values.floor


def cone_of(space: Space, stop: Stop) -> Cone:
    # CP-SAT can creep through a wide domain step by step, so small weights are tried first.
    for most in WEIGHT_LIMITS:
        if cone := _cone_within(space, most, stop):
            return cone
    raise InputError("cannot tell which cells are bounded: give the values as a range")


def _cone_within(space: Space, most: int, stop: Stop) -> Cone | None:
    model, factors = cp_model.CpModel(), space.equations[:, :-1]
    mix = [model.new_int_var(-most, most, "") for _ in factors]
    ray = [model.new_int_var(0, most, "") for _ in factors.T]
    weights = [model.new_int_var(0, most, "") for _ in ray]
    for equation in factors:
        model.add(_combined(ray, equation) == 0)
    for column, grows, weight in zip(factors.T, ray, weights, strict=True):
        model.add(weight == _combined(mix, column))
        model.add(grows + weight >= 1)
    model.minimize(sum(ray) + sum(weights))
    solver = _solved(model, stop, linearization_level=2, stop_after_first_solution=True)
    if solver is None:
        return None
    found, floor = [solver.value(weight) for weight in weights], floor_of(space)
    slack = sum(w * (x - floor) for w, x in zip(found, space.lattice.origin, strict=True))
    ceilings = {blank: floor + slack // w for blank, w in enumerate(found) if w}
    return Cone(np.array([solver.value(grows) for grows in ray], dtype=object), ceilings)


def settle_bounded(space: Space, cone: Cone, avoid: Grid | None, stop: Stop) -> Lattice | None:
    """Fix the bounded cells. Returns the solutions that keep them so, or None if there are none.

    The other cells need no test, except that two which move together must already differ.
    """
    problem, ceilings = space.problem, cone.ceilings
    if min(ceilings.values(), default=1) < floor_of(space):
        return None
    if not ceilings:
        return space.lattice
    order = [*ceilings, *np.flatnonzero(cone.ray).tolist()]
    lattice = call(lambda _: integer_solutions(space.equations, order), stop)
    assert lattice
    pivots = lattice.pivots
    used = sum(pivot in ceilings for pivot in pivots)
    head, rest = lattice.basis[:used], lattice.basis[used:]
    model = cp_model.CpModel()

    def number(low: int, high: int) -> cp_model.IntVar:
        if max(-low, high) > MAX_CEILING:
            raise InputError("the clues or the sum are too large for a search in positive integers")
        return model.new_int_var(low, high, "")

    reach, steps = abs(lattice.origin), []
    for direction, pivot in zip(head, pivots, strict=False):
        most = (ceilings[pivot] + reach[pivot]) // direction[pivot]
        steps.append(number(-most, most))
        reach = reach + most * abs(direction)
    clues = [number(int(v), int(v)) for v in problem.clues.entries().values()]
    together, cells = {(0,) * len(rest): clues}, []
    for blank, start in enumerate(lattice.origin):
        cell = number(
            *(
                (floor_of(space), ceilings[blank])
                if blank in ceilings
                else (-reach[blank], reach[blank])
            )
        )
        number(-reach[blank], reach[blank])
        model.add(cell == start + _combined(steps, head[:, blank]))
        together.setdefault(tuple(rest[:, blank]), []).append(cell)
        cells.append(cell)
    for group in together.values() if problem.distinct else ():
        model.add_all_different(group)
    if avoid is not None and not len(rest):
        changed = [model.new_bool_var("") for _ in cells]
        blank_cells = ~problem.clues.given
        for cell, change, value in zip(cells, changed, avoid.numbers[blank_cells], strict=True):
            model.add(cell != int(value)).only_enforce_if(change)
        model.add_bool_or(
            [c for c, on in zip(changed, avoid.given[blank_cells], strict=True) if on]
        )
    if (solver := _solved(model, stop)) is None:
        return None
    return Lattice(
        np.array([solver.value(cell) for cell in cells], dtype=object), rest, pivots[used:]
    )


def _combined(variables: list[cp_model.IntVar], factors: Array) -> cp_model.LinearExpr:
    used = np.flatnonzero(factors).tolist()
    return cp_model.LinearExpr.weighted_sum([variables[k] for k in used], factors[used].tolist())


def _solved(model: cp_model.CpModel, stop: Stop, **parameters: object) -> cp_model.CpSolver | None:
    status, solver = run_cpsat.solve(model, stop, **parameters)  # type: ignore[arg-type]
    if status == cp_model.UNKNOWN:
        raise LimitError(stop.reason)
    return None if status == cp_model.INFEASIBLE else solver
