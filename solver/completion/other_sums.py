"""Short searches for a built square that must have another sum in whole numbers."""

from contextlib import suppress
from dataclasses import replace

from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import InputError, LimitError
from frenicle.models.numbers import Array
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.problem import Problem
from frenicle.models.values import Domain
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import Options
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.presolve.space import space_of
from frenicle.solver.runtime.stop import Stop

MAX_REARRANGED_CELLS = 250_000
MAX_CELLS_FOR_ALGEBRA = 144
"""Up to this size, algebra is asked whether whole numbers can make a sum at all."""
PATIENCE = 0.1


def rearranged(numbers: Array, problem: Problem, stop: Stop) -> Array | None:
    """Look briefly for an arrangement of these numbers that solves the problem."""
    if numbers.size > MAX_REARRANGED_CELLS:
        return None
    listed = replace(problem, values=as_values(numbers.ravel().tolist()))
    with suppress(LimitError, InputError):
        found = solve(listed, stop, Options(patience=PATIENCE))
        if isinstance(found, Solved) and solves(problem, found.grid):
            return found.grid
    stop.check()
    return None


def needs_fractions(problem: Problem, stop: Stop) -> bool:
    """Tell whether the equations alone show that distinct whole numbers cannot solve it."""
    if problem.cells > MAX_CELLS_FOR_ALGEBRA:
        return False
    return isinstance(space_of(replace(problem, values=Domain.INTEGERS), stop), Impossible)
