"""Short searches round a completion: is there another, and would other values allow one?"""

import math
from contextlib import suppress
from dataclasses import replace

from frenicle.models.checking.arithmetic import solves
from frenicle.models.constructions.hints import variants
from frenicle.models.errors import InputError, LimitError
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem
from frenicle.models.values import Domain, Pool
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import MAX_SMALL_CELLS, ROOMY, Options, longest_line
from frenicle.solver.completion.turns import FIRST_EFFORT
from frenicle.solver.presolve.deduction import deduce
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.presolve.space import space_of
from frenicle.solver.runtime.stop import Stop

MAX_COMPARED_CELLS = 100
"""In a larger figure no second completion is looked for."""
SHORT_PATIENCE = 0.05


def is_only(problem: Problem, grid: Array, stop: Stop) -> bool | None:
    """Tell whether there is no other completion, or return None if a short search cannot."""
    if problem.cells > MAX_COMPARED_CELLS:
        return None
    if any((image != grid).any() and solves(problem, image) for image in variants(problem, grid)):
        return False
    few = ROOMY * max(longest_line(problem), math.isqrt(problem.cells))
    if problem.cells <= MAX_SMALL_CELLS or (~problem.clues.given).sum() <= few:
        with suppress(LimitError, InputError):
            other = solve(problem, stop, Options(avoid=Grid.filled(grid), patience=SHORT_PATIENCE))
            return isinstance(other, Impossible)
    return None


def loosened(problem: Problem, any_values: bool, stop: Stop) -> Problem | None:
    """Loosen a small problem that is impossible, in the first way that allows a completion."""
    looser = []
    if any_values and isinstance(problem.values, Pool):
        looser.append(replace(problem, values=Domain.INTEGERS))
    if problem.distinct:
        looser.append(replace(problem, repeats=True))
    if problem.values in (Domain.INTEGERS, Domain.POSITIVE, Domain.NONNEGATIVE):
        looser.append(replace(problem, values=Domain.RATIONALS))
    for other in looser if problem.cells <= MAX_SMALL_CELLS else ():
        with suppress(LimitError, InputError):
            if isinstance(solve(other, stop, Options(patience=FIRST_EFFORT)), Solved):
                return other
    return None


def misses_sum(bare: Problem, stop: Stop) -> bool:
    """Tell whether a problem's whole values plainly cannot make the sum that it asks for."""
    with suppress(LimitError):
        if bare.sum is not None:
            broken = any((rule.target({0: bare.sum}) or 0) % 1 for rule in bare.totals[:1])
            return broken or isinstance(deduce(bare, stop), Impossible)
    return False


def misses_ties(problem: Problem, stop: Stop) -> bool:
    """Tell whether a short search shows that a problem cannot be solved in its values."""
    with suppress(LimitError):
        return isinstance(solve(problem, stop, Options(patience=SHORT_PATIENCE)), Impossible)
    return False


def with_endless_values(bare: Problem, clues: Grid, stop: Stop) -> Problem:
    """Give a problem the narrowest endless values that can meet its rules, or else the widest."""
    for repeats in (True,) if bare.repeats else (False, True):
        for values in (Domain.INTEGERS, Domain.RATIONALS):
            with suppress(InputError, LimitError):
                posed = replace(bare, values=values, repeats=repeats).with_clues(clues)
                if not isinstance(space_of(posed, stop), Impossible):
                    return posed
    return replace(bare, values=Domain.RATIONALS, repeats=True).with_clues(clues)
