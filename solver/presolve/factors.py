"""Where cells multiply to a known product, only its divisors can stand in them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from heapq import heappop, heappush
from itertools import accumulate
from operator import mul

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.lowering.algebra import echelon
from frenicle.models.lowering.linear import equalities
from frenicle.models.numbers import SAFE, Number, simplest
from frenicle.models.problem import Problem, copies
from frenicle.models.values import Domain, primes

MAX_DIVISORS = 20_000
MAX_MULTIPLIED_CELLS = 2_500
"""In a larger figure the algebra of its products would take gigabytes, and could not be stopped."""


def known_product(problem: Problem) -> Number | None:
    """What S is, if it is a product of positive cells that the rules and the clues fix."""
    meaning, clues = problem.sum_expression, problem.clues.entries()
    if problem.sum is not None or not problem.is_multiplicative or meaning is None:
        return problem.sum
    if not isinstance(problem.values, Domain) or not problem.values.least:
        return None
    if problem.cells > MAX_MULTIPLIED_CELLS:
        return None
    # In logarithms each equation is linear. The columns are the blanks, S, and known numbers.
    equal = [gap.given(clues).terms for gap in equalities(problem)]
    pairs = [pair for pair in equal if len(pair) == 2]
    pairs.append((((problem.cells,), -1), meaning.given(clues).terms[0]))
    ratios = [-Fraction(a) / b for (_, a), (_, b) in pairs]
    rows = np.zeros((len(pairs), problem.cells + 1), dtype=object)
    for row, ((first, _), (second, _)) in zip(rows, pairs, strict=True):
        np.add.at(row, list(second), 1)
        np.add.at(row, list(first), -1)
    reduced, pivots = echelon(np.hstack([rows, np.identity(len(rows), dtype=object)]))
    if problem.cells not in pivots or min(ratios) <= 0:
        return None
    root, *powers = reduced[pivots.index(problem.cells), problem.cells :]
    raised = math.prod(ratio**power for ratio, power in zip(ratios, powers, strict=True))
    return simplest(Fraction(*(_root(part, root) for part in raised.as_integer_ratio())))


def _root(number: int, degree: int) -> int:
    """Rounded down: a root that is not whole has no completion, and neither has this."""
    from flint import fmpz

    return int(fmpz(number).root(degree))


def divisors(number: int) -> list[int]:
    from flint import fmpz

    if number >= SAFE:
        raise InputError(f"the product {number} is too large to factorise: list the values")
    factors = [(int(prime), times) for prime, times in fmpz(number).factor()]
    if math.prod(times + 1 for _, times in factors) > MAX_DIVISORS:
        raise InputError(f"the product {number} has over {MAX_DIVISORS:,} divisors")
    found = [1]
    for prime, times in factors:
        found = [divisor * prime**k for divisor in found for k in range(times + 1)]
    return sorted(found)


def least_of_their_kinds() -> Iterator[int]:
    """The numbers 2ᵃ3ᵇ5ᶜ... with a ≥ b ≥ c..., rising: the products of primorials."""
    primorials = list(accumulate(primes(2, 100), mul))
    waiting = [(1, 0)]
    while True:
        number, first = heappop(waiting)
        yield number
        for index in range(first, len(primorials)):
            heappush(waiting, (number * primorials[index], index))


def possible_factors(problem: Problem) -> list[Number] | None:
    """Among endless whole values, all that a blank can hold, if each is in a known product."""
    if not problem.statements or problem.values is Domain.RATIONALS:
        return None
    clues, found = problem.clues.entries(), set[int]()
    blanks = set(range(problem.cells)) - set(clues)
    for gap in equalities(replace(problem, sum=known_product(problem))):
        if len(terms := gap.given(clues).terms) == 2 and not terms[0][0] and gap.degree > 1:
            (_, constant), (cells, factor) = terms
            product = abs(Fraction(constant) / factor)
            found.update(divisors(product.numerator) if product.denominator == 1 else ())
            blanks -= set(cells)
    if blanks:
        return None
    signed = np.array(sorted({*found, *(-divisor for divisor in found)}), dtype=np.int64)
    return list(signed[copies(problem.values, signed) > 0].tolist())
