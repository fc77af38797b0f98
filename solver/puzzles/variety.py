"""Other numbers for a puzzle than the plainest that a search finds."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count, islice

import numpy as np

from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import InputError, LimitError
from frenicle.models.notation import Notation
from frenicle.models.numbers import Array, compact, simplest
from frenicle.models.problem import Problem
from frenicle.models.values import Domain, Pool
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import MAX_SMALL_CELLS, Options
from frenicle.solver.runtime.stop import Stop

TRIES = 8
PATIENCE = 0.05
DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 12)
DECIMAL_DENOMINATORS = (2, 4, 5, 10)
SPARE_BASES = 3
"""How many more numbers there are to pick from than there are primes to replace."""
MAX_MULTIPLIER = 3
MAX_EXTRA_VALUES = 4


def varied(problem: Problem, square: Array, rng: np.random.Generator, stop: Stop) -> Array:
    """Give a solution fractions, or another product, if its problem allows that."""
    if problem.is_multiplicative and problem.values is Domain.POSITIVE and problem.sum is None:
        tries = (_with_other_factors(square, rng) for _ in range(TRIES))
    elif problem.values is Domain.RATIONALS and not (square % 1).any():
        tries = (_with_fractions(problem, square, rng, stop) for _ in range(TRIES))
    else:
        return square
    return next((other for other in tries if other is not None and solves(problem, other)), square)


def _with_other_factors(square: Array, rng: np.random.Generator) -> Array | None:
    """Replace each prime by a small number, and multiply every cell. Equal products stay equal."""
    from flint import fmpz

    factors = [[(int(p), int(k)) for p, k in fmpz(int(value)).factor()] for value in square.flat]
    primes = sorted({prime for own in factors for prime, _ in own})
    if not primes:
        return None
    # Among more than two, numbers with a common factor would often make two cells equal.
    suitable = (n for n in count(2) if len(primes) <= 2 or fmpz(n).is_prime())
    picked = rng.choice(list(islice(suitable, len(primes) + SPARE_BASES)), len(primes), False)
    # The least primes have the greatest exponents, so they get the least numbers.
    bases = dict(zip(primes, sorted(picked.tolist()), strict=True))
    multiplier = int(rng.integers(MAX_MULTIPLIER)) + 1
    values = [multiplier * math.prod(bases[p] ** k for p, k in own) for own in factors]
    return compact(values).reshape(square.shape)


def _with_fractions(
    problem: Problem, square: Array, rng: np.random.Generator, stop: Stop
) -> Array | None:
    """Divide a whole solution by a small number. None if no fraction comes of it.

    Where that would break a clue or the sum, go that part of the way to it from another solution,
    which keeps every linear equation.
    """
    decimals = problem.notation is Notation.DECIMALS
    part = Fraction(1, int(rng.choice(DECIMAL_DENOMINATORS if decimals else DENOMINATORS)))
    moved = square.astype(object) * part
    if not solves(problem, moved):
        other = _quickly_solved(problem, int(rng.integers(2**62)), stop)
        if other is None:
            return None
        moved += other.astype(object) * (1 - part)
    if not (moved % 1).any():
        return None
    return compact([simplest(value) for value in moved.flat]).reshape(square.shape)


def wider_values(problem: Problem, stop: Stop) -> Pool | None:
    """Find a slightly longer range of values that gives a small, impossible problem a solution."""
    items = problem.values.items if isinstance(problem.values, Pool) else None
    if not isinstance(items, range) or items.step != 1 or problem.cells > MAX_SMALL_CELLS:
        return None
    for extra in range(1, MAX_EXTRA_VALUES + 1):
        values = Pool(range(items.start, items.stop + extra))
        if _quickly_solved(replace(problem, values=values), None, stop) is not None:
            return values
    return None


def _quickly_solved(problem: Problem, seed: int | None, stop: Stop) -> Array | None:
    with suppress(LimitError, InputError):
        found = solve(problem, stop, Options(seed, patience=PATIENCE, tidy=True))
        if isinstance(found, Solved):
            return found.grid
    return None
