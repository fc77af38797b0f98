"""Making a puzzle: taking clues out of a square for as long as it is their only completion.

While the square is the only completion, any other that appears when a clue is taken out must differ
in that very cell. So each step is one search, for a completion with another value there.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from frenicle.models.checking.arithmetic import reported_sum
from frenicle.models.errors import ImpossibleError, LimitError
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem
from frenicle.solver.completion.alternatives import is_only
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import Options
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.puzzles.variety import varied
from frenicle.solver.runtime.stop import Stop

TRIES = 60
"""Times that a square is thinned in search of a given number of clues."""
TRIES_A_SQUARE = 6
MAX_FAIR_CELLS = 9
"""A larger problem is not even looked at for a fair sample, which needs a count."""
PATIENCES = (0.02, 1.0)
"""For a given number of clues: a removal that is hard to prove is put off, and in the end left."""


@dataclass(frozen=True)
class Thinned:
    """A square, and the mask of its cells that are clues."""

    square: Array
    given: Array
    minimal: bool
    """Whether every clue, the problem's own aside, was seen to be needed."""
    unique: bool = True


class Unseeded(np.random.Generator):
    """Chance that no seed has fixed. A seed must go on giving the puzzles that it always has."""


def _fair_draw(problem: Problem, rng: np.random.Generator, stop: Stop) -> Array | None:
    """Draw a solution with the same chance for each, if there is one and no kernel is needed."""
    from frenicle.solver.counting.cells.tiny import is_tiny
    from frenicle.solver.counting.request import Request
    from frenicle.solver.sampling.draws import sampled

    request = Request(problem, "none").restated
    if request.lattice is None or not is_tiny(request.system, request.lattice):
        return None
    with suppress(ImpossibleError):
        (codes,) = sampled(request, "auto", 1, int(rng.integers(2**62)), 1, stop)
        return np.asarray(request.system.grids(codes)[0])
    return None


def drawn(
    problem: Problem, rng: np.random.Generator, workers: int, stop: Stop
) -> Array | Impossible:
    """Draw a random solution to make a puzzle from."""
    cheap = problem.cells <= MAX_FAIR_CELLS and problem.uses_all_values and problem.distinct
    fairly = cheap and isinstance(rng, Unseeded)
    if fairly and (fair := _fair_draw(problem, rng, stop)) is not None:
        return fair
    # Where any sum will do, a tidy solution would always have the least values.
    tidy = problem.sum is not None or bool(problem.leftover)
    for _ in range(TRIES):
        found = solve(problem, stop, Options(int(rng.integers(2**62)), workers, tidy=tidy))
        if isinstance(found, Impossible):
            return found
        if (square := found.grid).min() < square.max():  # one number everywhere is a last resort
            break
    return varied(problem, square, rng, stop)


def emptied(
    problem: Problem, rng: np.random.Generator, workers: int, stop: Stop
) -> Thinned | Impossible:
    """Make a puzzle with no clue but a sum that can be reached, in one way or in several."""
    if isinstance(square := drawn(problem, rng, workers, stop), Impossible):
        return square
    unique = is_only(replace(problem, sum=reported_sum(problem, square)), square, stop)
    return Thinned(square, np.zeros(problem.shape, dtype=bool), True, bool(unique))


def thinned(
    problem: Problem,
    givens: int | None,
    rng: np.random.Generator,
    workers: int,
    stop: Stop,
    hide_sum: bool = False,
) -> Thinned | Impossible:
    """Make a puzzle with `givens` clues, or a minimal one. The problem's own clues stay."""
    fewest, told = problem.cells, replace(problem, sum=None) if hide_sum else problem
    for turn in range(TRIES):
        if turn % TRIES_A_SQUARE == 0:
            if isinstance(chosen := drawn(problem, rng, workers, stop), Impossible):
                return chosen
            square = chosen
            start = best = np.ones(problem.shape, dtype=bool)
        found = thin(told, square, start.copy(), givens, rng, workers, stop)
        count = int(found.given.sum())
        if givens is None or count == givens:
            return found
        # Put two clues back into the best puzzle so far, and thin it again in another order.
        best, fewest = found.given if count <= best.sum() else best, min(fewest, count)
        start = best.copy()
        start.flat[rng.permutation(np.flatnonzero(~best))[:2]] = True
    asked = "1 clue" if givens == 1 else f"{givens} clues"
    raise LimitError(f"found no puzzle with {asked} in {TRIES} tries: the fewest was {fewest}")


def thin(
    problem: Problem,
    square: Array,
    given: Array,
    givens: int | None,
    rng: np.random.Generator,
    workers: int,
    stop: Stop,
) -> Thinned:
    """Take cells out of the mask `given`, in place, until `givens` are left or none can go."""
    full = problem.filled(square)
    waiting = rng.permutation(np.flatnonzero(given & ~problem.clues.given)).tolist()
    for patience in (math.inf,) if givens is None else PATIENCES:
        undecided = []
        for cell in waiting:
            if given.sum() == givens:
                return Thinned(square, given, minimal=False)
            alone = (np.arange(problem.cells) == cell).reshape(problem.shape)
            fewer = replace(problem, clues=full.keeping(given & ~alone))
            try:
                other = solve(fewer, stop, Options(None, workers, full.keeping(alone), patience))
            except LimitError:
                stop.check()
                undecided.append(cell)
            else:
                given.flat[cell] = not isinstance(other, Impossible)
        waiting = undecided
    return Thinned(square, given, minimal=not waiting)
