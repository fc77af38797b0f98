"""Short searches round a completion: is there another, and would other values allow one?"""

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
from frenicle.solver.completion.task import MAX_SMALL_CELLS, Options
from frenicle.solver.presolve.deduction import deduce
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.presolve.space import space_of
from frenicle.solver.runtime.stop import Stop


def is_only(problem: Problem, grid: Array, stop: Stop) -> bool | None:
    """Whether there is no other completion, if a short search can tell."""
    if problem.cells > 4 * MAX_SMALL_CELLS:
        return None
    if any((image != grid).any() and solves(problem, image) for image in variants(problem, grid)):
        return False
    if problem.cells <= MAX_SMALL_CELLS or (~problem.clues.given).sum() <= 4 * max(problem.sides):
        with suppress(LimitError, InputError):
            other = solve(problem, stop, Options(avoid=Grid.filled(grid), patience=0.05))
            return isinstance(other, Impossible)
    return None


def loosened(problem: Problem, any_values: bool, stop: Stop) -> Problem | None:
    """A small problem that is impossible, on the first looser terms that allow a completion."""
    looser = []
    if any_values and isinstance(problem.values, Pool):
        looser.append(replace(problem, values=Domain.INTEGERS))
    if problem.distinct:
        looser.append(replace(problem, repeats=True))
    if problem.values in (Domain.INTEGERS, Domain.POSITIVE, Domain.NONNEGATIVE):
        looser.append(replace(problem, values=Domain.RATIONALS))
    for other in looser if problem.cells <= MAX_SMALL_CELLS else ():
        with suppress(LimitError, InputError):
            if isinstance(solve(other, stop, Options(patience=0.01)), Solved):
                return other
    return None


def misses_sum(bare: Problem, stop: Stop) -> bool:
    """Whether a problem's whole values plainly cannot make the sum that it asks for."""
    with suppress(LimitError):
        if bare.sum is not None:
            broken = any((rule.target({0: bare.sum}) or 0) % 1 for rule in bare.totals[:1])
            return broken or isinstance(deduce(bare, stop), Impossible)
    return False


def misses_ties(problem: Problem, stop: Stop) -> bool:
    """Whether a short search shows that its values do not suit it."""
    with suppress(LimitError):
        return isinstance(solve(problem, stop, Options(patience=0.05)), Impossible)
    return False


def with_endless_values(bare: Problem, clues: Grid, stop: Stop) -> Problem:
    """The problem with the narrowest endless values whose rules can be met, or else the widest."""
    for repeats in (True,) if bare.repeats else (False, True):
        for values in (Domain.INTEGERS, Domain.RATIONALS):
            with suppress(InputError, LimitError):
                posed = replace(bare, values=values, repeats=repeats).with_clues(clues)
                if not isinstance(space_of(posed, stop), Impossible):
                    return posed
    return replace(bare, values=Domain.RATIONALS, repeats=True).with_clues(clues)
